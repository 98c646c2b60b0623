//! GraphML. Nested graphs are flattened, and ports stand for their nodes.

use quick_xml::events::BytesStart;

use super::attribute::{Line, Owner, Type};
use super::document::{Document, Key};
use super::xml::{Dialect, attributes, is_directed, keep_built_in, walk};
use crate::error::{Cause, Fault, malformed};
use crate::format::Format;
use crate::graph::{Answer, Request};
use crate::stream::Stream;
use crate::text::shown;

#[derive(Clone, Copy, Default)]
enum Scope {
    #[default]
    Outside,
    Root,
    /// With whether its edges are directed, and whether it is the outermost.
    Graph(Option<bool>, bool),
    /// With the attribute that it declares for each [`Owner`].
    Key([Option<Key>; 3]),
    Default([Option<Key>; 3]),
    Item(Owner, usize),
    Data(Key, usize),
    /// Inside yEd's drawing of a node or an edge.
    Drawing(Owner, usize),
    Caption(Owner, usize),
    Other,
}

struct GraphMl<'a> {
    document: Document<'a>,
    has_graph: bool,
    /// The ids of yEd's keys for drawings.
    drawings: Vec<String>,
}

pub(crate) fn read(stream: Stream, request: Request) -> Result<Answer, Fault> {
    let document = Document::new(request, Format::GraphMl);
    let mut reader = GraphMl { document, has_graph: false, drawings: Vec::new() };
    walk(stream, request.run, &mut reader)?;
    // igraph, Cytoscape and yEd number their nodes, and keep the names elsewhere.
    let GraphMl { document, drawings, .. } = reader;
    let is_numbered = |(at, id): (usize, &str)| id.strip_prefix('n') == Some(&at.to_string());
    let is_named =
        document.has_node_attribute("SUID") || document.ids.iter().enumerate().all(is_numbered);
    let is_drawn = !drawings.is_empty()
        && document.ids.iter().all(|id| {
            id.split("::")
                .all(|part| part.strip_prefix('n').is_some_and(|it| it.parse::<u32>().is_ok()))
        });
    let naming = [is_named.then_some("name"), is_drawn.then_some("label")];
    document.finish(&Vec::from_iter(naming.into_iter().flatten()))
}

impl GraphMl<'_> {
    fn declare(&mut self, tag: &BytesStart) -> Result<Scope, Cause> {
        let [id, name, domain, kind, drawing] =
            attributes(tag, ["id", "attr.name", "for", "attr.type", "yfiles.type"])?;
        if !drawing.is_empty() {
            self.drawings.push(id.into());
            return Ok(Scope::Other);
        }
        let mut keys = [None; 3];
        for owner in Owner::ALL.into_iter().filter(|it| [it.name(), "all", ""].contains(&&*domain))
        {
            keys[owner as usize] =
                Some(self.document.key_of(owner, &id, &name, Type::called(&kind))?);
        }
        Ok(Scope::Key(keys))
    }

    #[inline]
    fn data(&mut self, owner: Owner, item: usize, tag: &BytesStart) -> Result<Scope, Cause> {
        let [id] = attributes(tag, ["key"])?;
        Ok(match self.drawings.iter().any(|drawing| *drawing == id) {
            true => Scope::Drawing(owner, item),
            // Gephi has left some keys undeclared.
            false => Scope::Data(self.document.key_of(owner, &id, "", Type::Text)?, item),
        })
    }
}

impl Dialect for GraphMl<'_> {
    type Scope = Scope;

    fn enter(&mut self, parent: Scope, tag: &BytesStart, _: Line) -> Result<Scope, Cause> {
        Ok(match (parent, tag.local_name().into_inner()) {
            (Scope::Graph(default, _), "edge") => {
                let [source, target, directed] = attributes(tag, ["source", "target", "directed"])?;
                let edge =
                    self.document.add_edge(&source, &target, is_directed(&directed).or(default))?;
                keep_built_in(&mut self.document.kept, Owner::Edge, edge, tag, ["id"])?;
                Scope::Item(Owner::Edge, edge)
            }
            (Scope::Item(owner, item), "data") => self.data(owner, item, tag)?,
            (Scope::Graph(_, true), "data") if self.document.kept.is_some() => {
                self.data(Owner::Graph, 0, tag)?
            }
            (Scope::Graph(..), "node") => {
                Scope::Item(Owner::Node, self.document.declare(&attributes(tag, ["id"])?[0])?)
            }
            (Scope::Drawing(owner, item), "NodeLabel" | "EdgeLabel") => Scope::Caption(owner, item),
            (Scope::Drawing(owner, item), "Geometry" | "Fill") => {
                keep_built_in(&mut self.document.kept, owner, item, tag, ["x", "y", "color"])?;
                Scope::Other
            }
            (Scope::Drawing(..), _) => parent,
            (Scope::Outside, "graphml") => Scope::Root,
            (Scope::Outside, root) => {
                return Err(malformed!("the root is {}, not graphml", shown(root)));
            }
            (Scope::Root, "key") => self.declare(tag)?,
            (Scope::Key(keys), "default") => Scope::Default(keys),
            (Scope::Root, "graph") if std::mem::replace(&mut self.has_graph, true) => {
                return Err(malformed!("a second graph starts; save one a file"));
            }
            (Scope::Root | Scope::Item(..), "graph") => {
                let default = is_directed(&attributes(tag, ["edgedefault"])?[0]);
                let outermost = &mut self.document.edges.default_direction;
                *outermost = outermost.or(default);
                Scope::Graph(default, matches!(parent, Scope::Root))
            }
            (Scope::Graph(..), "hyperedge") => {
                return Err(malformed!("a hyperedge cannot be read; list its pairs as edges"));
            }
            (Scope::Graph(..) | Scope::Item(..), "locator") => {
                return Err(malformed!(
                    "part of the graph is in another file, which is never loaded; merge the files"
                ));
            }
            _ => Scope::Other,
        })
    }

    fn wants_text(scope: Scope) -> bool {
        matches!(scope, Scope::Default(_) | Scope::Data(..) | Scope::Caption(..))
    }

    fn text(&mut self, scope: Scope, text: &str, line: Line) -> Result<(), Cause> {
        match scope {
            Scope::Data(key, item) => self.document.set(key, Some(item), text, line),
            Scope::Default(keys) => keys
                .into_iter()
                .flatten()
                .try_for_each(|key| self.document.set(key, None, text, line)),
            Scope::Caption(owner, item) => {
                self.document.set_caption(owner, item, text.trim_ascii())
            }
            _ => Ok(()),
        }
    }
}

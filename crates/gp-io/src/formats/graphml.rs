//! GraphML. Nested graphs are flattened, and ports stand for their nodes.

use gp_graph::NodeId;
use quick_xml::events::BytesStart;

use super::document::{Document, Key};
use super::xml::{Dialect, attributes, check_ends, walk};
use crate::Cause;
use crate::error::{Fault, malformed};
use crate::graph::{Answer, Request};
use crate::names::{Texts, checked};
use crate::stream::Stream;
use crate::text::shown;

/// What a `<key>` declares.
#[derive(Clone, Copy)]
struct Declared {
    node: Option<Key>,
    edge: Option<Key>,
    is_float: bool,
}

#[derive(Clone, Copy, Default)]
enum Scope {
    #[default]
    Outside,
    Root,
    Graph,
    Key(Declared),
    Default(Declared),
    Node(NodeId),
    Edge(usize),
    NodeData(NodeId, Declared),
    EdgeData(usize, Declared),
    Other,
}

struct GraphMl<'a> {
    document: Document<'a>,
    key_ids: Texts,
    keys: Vec<Declared>,
    has_graph: bool,
}

pub(crate) fn read(stream: Stream, request: Request) -> Result<Answer, Fault> {
    let document = Document::new(request);
    let mut reader =
        GraphMl { document, key_ids: Texts::default(), keys: Vec::new(), has_graph: false };
    walk(stream, request.run, &mut reader)?;
    // igraph and Cytoscape number their nodes, and keep the names in an attribute.
    let name_attributes: &[&str] = if reader.document.has_made_up_ids() { &["name"] } else { &[] };
    reader.document.finish(name_attributes)
}

impl GraphMl<'_> {
    fn declare(
        &mut self,
        id: &str,
        name: &str,
        owner: &str,
        kind: &str,
    ) -> Result<Declared, Cause> {
        let name = if name.is_empty() { id } else { name };
        let is_for = |what| [what, "all", ""].contains(&owner);
        let declared = Declared {
            node: is_for("node").then(|| self.document.node_key(name, id)).transpose()?,
            edge: is_for("edge").then(|| self.document.edge_key(name)).transpose()?,
            is_float: matches!(kind, "float" | "double"),
        };
        let at = self
            .key_ids
            .intern(checked(id.as_bytes()).map_err(|_| malformed!("the key has no id"))?);
        match self.keys.get_mut(at) {
            // Some programs use one id for a key of nodes and a key of edges.
            Some(known) => {
                (known.node, known.edge) =
                    (known.node.or(declared.node), known.edge.or(declared.edge))
            }
            None => self.keys.push(declared),
        }
        Ok(declared)
    }

    /// The key of a `<data>`. Gephi has left some undeclared.
    fn key(&mut self, tag: &BytesStart) -> Result<Declared, Cause> {
        let [id] = attributes(tag, ["key"])?;
        match self.key_ids.find(id.as_bytes()) {
            Some(at) => Ok(self.keys[at]),
            None => self.declare(&id, "", "", ""),
        }
    }
}

impl Dialect for GraphMl<'_> {
    type Scope = Scope;

    fn enter(
        &mut self,
        parent: Scope,
        tag: &BytesStart,
        _: &dyn Fn() -> u64,
    ) -> Result<Scope, Cause> {
        Ok(match (parent, tag.local_name().into_inner()) {
            (Scope::Graph, "edge") => {
                let [source, target] = attributes(tag, ["source", "target"])?;
                check_ends(&source, &target)?;
                Scope::Edge(self.document.add_edge(&source, &target)?)
            }
            (Scope::Edge(edge), "data") => Scope::EdgeData(edge, self.key(tag)?),
            (Scope::Graph, "node") => {
                Scope::Node(self.document.declare(&attributes(tag, ["id"])?[0])?)
            }
            (Scope::Node(node), "data") => Scope::NodeData(node, self.key(tag)?),
            (Scope::Outside, "graphml") => Scope::Root,
            (Scope::Outside, root) => {
                return Err(malformed!("the root is {}, not graphml", shown(root)));
            }
            (Scope::Root, "key") => {
                let [id, name, owner, kind] =
                    attributes(tag, ["id", "attr.name", "for", "attr.type"])?;
                Scope::Key(self.declare(&id, &name, &owner, &kind)?)
            }
            (Scope::Key(declared), "default") => Scope::Default(declared),
            (Scope::Root, "graph") if std::mem::replace(&mut self.has_graph, true) => {
                return Err(malformed!("a second graph starts; save one a file"));
            }
            (Scope::Root | Scope::Node(_) | Scope::Edge(_), "graph") => Scope::Graph,
            (Scope::Graph, "hyperedge") => {
                return Err(malformed!("a hyperedge cannot be read; list its pairs as edges"));
            }
            (Scope::Graph | Scope::Node(_), "locator") => {
                return Err(malformed!(
                    "part of the graph is in another file, which is never loaded; merge the files"
                ));
            }
            _ => Scope::Other,
        })
    }

    fn wants_text(scope: Scope) -> bool {
        matches!(scope, Scope::Default(_) | Scope::NodeData(..) | Scope::EdgeData(..))
    }

    fn text(&mut self, scope: Scope, text: &str, line: &dyn Fn() -> u64) -> Result<(), Cause> {
        let (node, edge, declared) = match scope {
            Scope::NodeData(node, declared) => (Some(Some(node)), None, declared),
            Scope::EdgeData(edge, declared) => (None, Some(Some(edge)), declared),
            Scope::Default(declared) => (Some(None), Some(None), declared),
            _ => return Ok(()),
        };
        if let Some((edge, key)) = edge.zip(declared.edge) {
            self.document.set_edge(key, edge, text, line);
        }
        match node.zip(declared.node) {
            Some(_) if declared.is_float && text.eq_ignore_ascii_case("nan") => Ok(()),
            Some((node, key)) => self.document.set_node(key, node, text),
            None => Ok(()),
        }
    }
}

//! GEXF, versions 1.0 to 1.3. Hierarchies are flattened, and times are ignored.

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
    /// The root, the graph, or a list of nodes or edges.
    Container,
    Attributes(Owner),
    Attribute(Key),
    Default(Key),
    Item(Owner, usize),
    Other,
}

struct Gexf<'a>(Document<'a>);

pub(crate) fn read(stream: Stream, request: Request) -> Result<Answer, Fault> {
    let mut reader = Gexf(Document::new(request, Format::Gexf));
    walk(stream, request.run, &mut reader)?;
    reader.0.finish(&[])
}

impl Dialect for Gexf<'_> {
    type Scope = Scope;

    fn enter(&mut self, parent: Scope, tag: &BytesStart, line: Line) -> Result<Scope, Cause> {
        let document = &mut self.0;
        Ok(match (parent, tag.local_name().into_inner()) {
            (Scope::Container, "edge") => {
                let [source, target, weight, direction, label, kind] =
                    attributes(tag, ["source", "target", "weight", "type", "label", "kind"])?;
                let edge = document.add_edge(&source, &target, is_directed(&direction))?;
                keep_built_in(&mut document.kept, Owner::Edge, edge, tag, ["id"])?;
                // Gephi declares weights that change with time as an attribute with this id.
                if !weight.is_empty() {
                    let key = document.key_of(Owner::Edge, "weight", "", Type::Float)?;
                    document.set(key, Some(edge), &weight, line)?;
                }
                if !kind.is_empty() {
                    let key = document.key(Owner::Edge, "kind", Type::Text)?;
                    document.set(key, Some(edge), &kind, line)?;
                }
                if !label.is_empty() {
                    document.set_caption(Owner::Edge, edge, &label)?;
                }
                Scope::Item(Owner::Edge, edge)
            }
            (Scope::Container | Scope::Item(Owner::Node, _), "node") => {
                let [id, label] = attributes(tag, ["id", "label"])?;
                let node = document.declare(&id)?;
                document.set_caption(Owner::Node, node, &label)?;
                Scope::Item(Owner::Node, node)
            }
            (Scope::Item(..), "attvalues") => parent,
            (Scope::Item(owner, item), "attvalue") => {
                // Version 1.0 says `id` for `for`.
                let [id, old_id, text] = attributes(tag, ["for", "id", "value"])?;
                let key = document.key_of(
                    owner,
                    if id.is_empty() { &old_id } else { &id },
                    "",
                    Type::Text,
                )?;
                document.set(key, Some(item), &text, line)?;
                Scope::Other
            }
            (Scope::Item(owner, item), "position" | "color") => {
                let names = ["x", "y", "z", "r", "g", "b", "a", "hex"];
                keep_built_in(&mut document.kept, owner, item, tag, names)?;
                Scope::Other
            }
            (Scope::Item(owner, item), "size") => {
                let [size] = attributes(tag, ["value"])?;
                document.kept.iter_mut().for_each(|kept| kept.built_in(owner, item, "size", &size));
                Scope::Other
            }
            (Scope::Container, "graph") => {
                document.edges.default_direction =
                    is_directed(&attributes(tag, ["defaultedgetype"])?[0]);
                Scope::Container
            }
            (Scope::Outside, "gexf")
            | (Scope::Container | Scope::Item(Owner::Node, _), "nodes" | "edges") => {
                Scope::Container
            }
            (Scope::Outside, root) => {
                return Err(malformed!("the root is {}, not gexf", shown(root)));
            }
            (Scope::Container, "attributes") => {
                let [class] = attributes(tag, ["class"])?;
                Owner::ALL
                    .into_iter()
                    .find(|owner| owner.name() == class)
                    .map_or(Scope::Other, Scope::Attributes)
            }
            (Scope::Attributes(owner), "attribute") => {
                let [id, title, kind] = attributes(tag, ["id", "title", "type"])?;
                Scope::Attribute(document.key_of(owner, &id, &title, Type::called(&kind))?)
            }
            (Scope::Attribute(key), "default") => Scope::Default(key),
            _ => Scope::Other,
        })
    }

    fn wants_text(scope: Scope) -> bool {
        matches!(scope, Scope::Default(_))
    }

    fn text(&mut self, scope: Scope, text: &str, line: Line) -> Result<(), Cause> {
        let Scope::Default(key) = scope else { return Ok(()) };
        self.0.set(key, None, text.trim_ascii(), line)
    }
}

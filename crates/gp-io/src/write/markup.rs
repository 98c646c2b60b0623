//! What writing GraphML and GEXF have in common.

use std::borrow::Cow;

use gp_graph::{Graph, NodeId, Run};

use super::blocks::{owned_by, write_blocks};
use super::error::WriteError;
use super::output::Output;
use crate::formats::attribute::Owner;
use crate::formats::entities;
use crate::formats::kept::{BUILT_IN, KeptAttributes};
use crate::names::Names;

/// Something that every node has.
pub struct NodeAttribute<'a> {
    /// Its name.
    pub name: String,
    /// Its value at each node.
    pub values: NodeValues<'a>,
}

/// The values of a [`NodeAttribute`].
pub enum NodeValues<'a> {
    /// Text.
    Text(Box<dyn Fn(NodeId) -> &'a str + Sync + 'a>),
    /// Finite numbers.
    Number(Box<dyn Fn(NodeId) -> f64 + Sync + 'a>),
}

/// A node, an edge or the graph, with its texts escaped.
#[derive(Default)]
pub(super) struct Item<'a> {
    /// Its place among the nodes or the listed edges, or else those of its ends.
    pub place: [usize; 2],
    /// Empty if it has none.
    pub id: Cow<'a, str>,
    pub ends: [Cow<'a, str>; 2],
    /// Whether it is an undirected edge among directed ones.
    pub is_undirected: bool,
    /// The places of its fields, and its values.
    pub values: Vec<(usize, Cow<'a, str>)>,
}

/// The elements of one format.
pub(super) trait Markup: Sync {
    /// What stands between the nodes and the edges, and after the edges.
    const JOINTS: [&str; 2];

    /// All that comes before the first node. `direction` is `directed` or `undirected`.
    fn start(&self, direction: &str, graph: &Item) -> Result<String, WriteError>;
    fn node(&self, node: &Item, text: &mut String);
    fn edge(&self, edge: &Item, text: &mut String);
}

/// All that goes into a file.
pub(super) struct Contents<'a, 'v> {
    pub graph: &'a Graph,
    pub ids: &'a Names,
    /// Its last fields of nodes are those of `added`.
    pub kept: &'a KeptAttributes,
    pub added: &'a [NodeAttribute<'v>],
    /// The field of edges that takes the graph's weights, if one does.
    pub weight: Option<usize>,
}

impl<'a> Contents<'a, '_> {
    pub fn write<M: Markup>(
        &self,
        markup: &M,
        output: Output,
        run: &Run,
    ) -> Result<(), WriteError> {
        let (nodes, listed) = (self.graph.node_count(), self.kept.edges.as_ref());
        let is_directed = listed.is_some_and(|listed| listed.has_directions() == Some(true));
        let mut graph = Item::default();
        self.fill(&mut graph, Owner::Graph, 0)?;
        let start = markup.start(if is_directed { "directed" } else { "undirected" }, &graph)?;
        let [of_nodes, of_edges, _] = &self.kept.tables;
        let id_field = of_edges.find(&format!("{BUILT_IN}id"));

        output.write_with(|sink| {
            sink.write(start.as_bytes())?;
            write_blocks(sink, nodes, 1 + of_nodes.fields.len(), run, |block| {
                let (mut text, mut item) = (String::new(), Item::default());
                for node in block.map(NodeId::new) {
                    self.fill(&mut item, Owner::Node, node.index())?;
                    item.id = self.id(node)?;
                    for (at, added) in (of_nodes.fields.len() - self.added.len()..).zip(self.added)
                    {
                        item.values.push(match &added.values {
                            NodeValues::Text(of) => (at, xml(of(node))?),
                            NodeValues::Number(of) => (at, float(of(node))),
                        });
                    }
                    markup.node(&item, &mut text);
                }
                Ok(text.into_bytes())
            })?;
            sink.write(M::JOINTS[0].as_bytes())?;
            write_blocks(sink, listed.map_or(nodes, |it| it.pairs.len()), 16, run, |block| {
                let (mut text, mut item) = (String::new(), Item::default());
                let mut write = |item: &mut Item<'a>, [a, b]: [NodeId; 2], weight| {
                    item.ends = [self.id(a)?, self.id(b)?];
                    item.values.extend(self.weight.map(|field| (field, float(weight))));
                    markup.edge(item, &mut text);
                    Ok::<_, WriteError>(())
                };
                for at in block {
                    if let Some(listed) = listed {
                        self.fill(&mut item, Owner::Edge, at)?;
                        let id = item.values.iter().position(|value| Some(value.0) == id_field);
                        item.id = id.map(|id| item.values.remove(id).1).unwrap_or_default();
                        item.is_undirected = is_directed && listed.is_directed(at) != Some(true);
                        let weight = listed.weights.as_ref().map_or(1.0, |weights| weights[at]);
                        write(&mut item, listed.pairs[at], weight)?;
                        continue;
                    }
                    for edge in owned_by(self.graph, NodeId::new(at)) {
                        item.values.clear();
                        item.place = [at, edge.target.index()];
                        write(&mut item, [edge.source, edge.target], edge.weight)?;
                    }
                }
                Ok(text.into_bytes())
            })?;
            sink.write(M::JOINTS[1].as_bytes())
        })
    }

    fn fill(&self, item: &mut Item<'a>, owner: Owner, at: usize) -> Result<(), WriteError> {
        item.place = [at, 0];
        item.values.clear();
        for (field, text) in self.kept.tables[owner as usize].row(at) {
            item.values.push((field, xml(text)?));
        }
        Ok(())
    }

    fn id(&self, node: NodeId) -> Result<Cow<'a, str>, WriteError> {
        match self.ids.name(node) {
            Cow::Borrowed(name) => xml(name),
            number => Ok(number),
        }
    }
}

fn float(number: f64) -> Cow<'static, str> {
    zmij::Buffer::new().format(number).to_owned().into()
}

pub(super) fn xml(text: &str) -> Result<Cow<'_, str>, WriteError> {
    let is_forbidden = |c| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    if text.contains(is_forbidden) {
        return Err(WriteError::NotXml(text.to_owned()));
    }
    Ok(entities::escape(text))
}

/// The end of the tag that declares a field in an element `tag`, with its default.
pub(super) fn end_with_default(tag: &str, default: Option<&str>) -> Result<String, WriteError> {
    Ok(match default {
        Some(default) => format!("><default>{}</default></{tag}>\n", xml(default)?),
        None => "/>\n".into(),
    })
}

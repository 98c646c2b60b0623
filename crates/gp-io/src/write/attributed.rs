//! Writes a graph with the attributes of its file, and ours beside them.

use gp_graph::{Graph, NodeId, Run};

use super::blocks::WeightColumn;
use super::error::WriteError;
use super::free_names::free_name;
use super::gexf::Gexf;
use super::graphml::GraphMl;
use super::markup::{Contents, NodeAttribute, NodeValues};
use super::output::Output;
use crate::formats::attribute::Type;
use crate::formats::kept::{BUILT_IN, Ids, KeptAttributes, Naming, Table};
use crate::names::Names;

/// Writes GraphML, whatever the output's extension. A node's id is its name.
///
/// # Errors
/// When a text has a character that XML forbids, the system refuses, or the run is cancelled.
///
/// # Panics
/// When `names` has fewer nodes than `graph`.
pub fn write_graphml(
    output: Output,
    graph: &Graph,
    names: &Names,
    weights: WeightColumn,
    attributes: &[NodeAttribute],
    run: &Run,
) -> Result<(), WriteError> {
    let kept = KeptAttributes::default();
    write_as(false, output, (graph, names, weights), kept, attributes, run)
}

/// Writes GEXF if the output's extension says so, and otherwise GraphML, with what was `kept` of
/// the graph's file. The `added` attributes come last, each under its [`free_name`].
///
/// # Errors
/// As for [`write_graphml`].
///
/// # Panics
/// When `names` has fewer nodes than `graph`, or `kept` is of another graph.
pub fn write_attributed(
    output: Output,
    graph: &Graph,
    names: &Names,
    weights: WeightColumn,
    kept: KeptAttributes,
    added: &[NodeAttribute],
    run: &Run,
) -> Result<(), WriteError> {
    write_as(output.extension() == "gexf", output, (graph, names, weights), kept, added, run)
}

fn write_as(
    is_gexf: bool,
    output: Output,
    (graph, names, weights): (&Graph, &Names, WeightColumn),
    mut kept: KeptAttributes,
    added: &[NodeAttribute],
    run: &Run,
) -> Result<(), WriteError> {
    let [nodes, edges, _] = &mut kept.tables;
    let ids = kept.ids.take().and_then(|ids| own_ids(ids, names, nodes, is_gexf));
    let theirs = nodes.fields.iter().map(|field| field.name.trim_start_matches(BUILT_IN));
    // In GEXF every node has a caption, which is called `label`.
    let taken = Vec::from_iter(theirs.chain(is_gexf.then_some("label")).map(String::from));
    for NodeAttribute { name, values } in added {
        let kind = if matches!(values, NodeValues::Text(_)) { Type::Text } else { Type::Float };
        nodes.push(free_name(name, &taken), kind);
    }
    let has_weights = kept.edges.as_ref().map_or(weights.is_in(graph), |it| it.weights.is_some());
    let weight = (has_weights && edges.like("weight").is_none())
        .then(|| edges.declare("weight", Type::Float));
    kept.tables.iter_mut().for_each(Table::sort);

    let contents =
        Contents { graph, ids: ids.as_ref().unwrap_or(names), kept: &kept, added, weight };
    match is_gexf {
        true => contents.write(&Gexf::new(&kept)?, output, run),
        false => contents.write(&GraphMl::new(&kept.tables), output, run),
    }
}

/// The file's own ids, with one more for each node that was added, if reading them back gives the
/// same `names`. Otherwise they become an attribute.
fn own_ids(
    Ids { mut ids, attribute, naming }: Ids,
    names: &Names,
    nodes: &mut Table,
    is_gexf: bool,
) -> Option<Names> {
    let caption = format!("{BUILT_IN}{attribute}");
    let attribute = if nodes.find(&attribute).is_some() { attribute } else { caption };
    let kind = nodes.find(&attribute).map_or(Type::Text, |at| nodes.fields[at].kind);
    for node in ids.len()..names.len() {
        nodes.set(&attribute, kind, Some(node), &names.name(NodeId::new(node)));
    }
    if naming == Naming::Once || naming == Naming::GraphMl && is_gexf {
        let name =
            free_name("original_id", &Vec::from_iter(nodes.fields.iter().map(|it| &it.name)));
        for node in 0..ids.len() {
            nodes.set(&name, Type::Text, Some(node), &ids.name(NodeId::new(node)));
        }
        return None;
    }
    let mut number = ids.len();
    while ids.len() < names.len() {
        // An id that is taken is refused, and the next one tried.
        _ = ids.push(&format!("n{number}"));
        number += 1;
    }
    Some(ids)
}

//! Writes a graph as a symmetric matrix in Matrix Market.

use gp_graph::{Graph, NodeId, Run};

use super::blocks::{owned_by, write_blocks};
use super::error::WriteError;
use super::output::Output;
use crate::formats::entities;
use crate::formats::market::{NAME_MARK, NAMES_FOLLOW};
use crate::names::Names;

/// The format numbers its rows from 1, so any other names go into comments.
pub(super) fn write(
    output: Output,
    graph: &Graph,
    names: &Names,
    has_weights: bool,
    run: &Run,
) -> Result<(), WriteError> {
    let nodes = graph.node_count();
    let field = if has_weights { "real" } else { "pattern" };
    output.write_with(|sink| {
        sink.write(format!("%%MatrixMarket matrix coordinate {field} symmetric\n").as_bytes())?;
        if graph.nodes().any(|node| names.name(node) != (node.0 + 1).to_string()) {
            sink.write(format!("{NAMES_FOLLOW}\n").as_bytes())?;
            write_blocks(sink, nodes, 1, run, |block| {
                let mut text = String::new();
                for node in block.map(NodeId::new) {
                    text.extend([NAME_MARK, "\"", &entities::escape(&names.name(node)), "\"\n"]);
                }
                Ok(text.into_bytes())
            })?;
        }
        sink.write(format!("{nodes} {nodes} {}\n", graph.edge_count()).as_bytes())?;
        write_blocks(sink, nodes, 3, run, |block| {
            let (mut text, mut integer, mut float) =
                (String::new(), itoa::Buffer::new(), zmij::Buffer::new());
            // A symmetric matrix stores its lower triangle.
            for edge in block.flat_map(|node| owned_by(graph, NodeId::new(node))) {
                text.extend([integer.format(edge.target.0 + 1), " "]);
                text.push_str(integer.format(edge.source.0 + 1));
                if has_weights {
                    text.extend([" ", float.format(edge.weight)]);
                }
                text.push('\n');
            }
            Ok(text.into_bytes())
        })
    })
}

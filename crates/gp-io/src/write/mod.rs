//! Writes tables, graphs and label files.

mod cells;
mod draft;
mod error;
pub(crate) mod free_names;
mod graphml;
mod market;
mod output;

use std::ops::Range;

pub use cells::Cells;
pub use error::WriteError;
pub use free_names::free_name;
use gp_graph::{Edge, Graph, Labels, NodeId, Run};
pub use graphml::{NodeAttribute, NodeValues, write_graphml};
pub use output::Output;
use output::Sink;
use rayon::prelude::*;

use crate::Names;

/// About how many cells one thread formats at a time, if an item is a row.
const BLOCK_CELLS: usize = 1 << 14;
const BLOCKS_PER_THREAD: usize = 4;

/// Writes a header, and then the rows that `fill` makes of each item in `0..items`, in order.
///
/// Cells are separated by commas when the path ends in `.csv`, and otherwise by tabs. An item may
/// give any number of whole rows. Blocks of items are formatted and compressed on all threads; the
/// bytes do not depend on how many there are.
///
/// # Errors
/// When the path's extension promises another format, the system refuses, or the run is cancelled.
///
/// # Panics
/// When `fill` leaves a row unfinished.
pub fn write_table(
    output: Output,
    columns: &[impl AsRef<str>],
    items: usize,
    run: &Run,
    fill: impl Fn(usize, &mut Cells) + Sync,
) -> Result<(), WriteError> {
    output.check_table()?;
    let (width, is_csv) = (columns.len(), output.extension() == "csv");
    let is_terminal = output.is_terminal();
    output.write_with(|sink| {
        let mut header = Cells::new(width, is_csv).on_terminal(is_terminal);
        for name in columns {
            header.text(name.as_ref());
        }
        sink.write(&header.into_bytes())?;
        write_blocks(sink, items, width, run, |block| {
            let mut cells = Cells::new(width, is_csv).on_terminal(is_terminal);
            for item in block {
                fill(item, &mut cells);
                assert!(cells.is_between_rows(), "item {item} did not fill all {width} columns");
            }
            Ok(cells.into_bytes())
        })
    })
}

/// Writes what `format` makes of each block of `0..items`, in order. An item has about `cells`.
fn write_blocks(
    sink: &mut Sink,
    items: usize,
    cells: usize,
    run: &Run,
    format: impl Fn(Range<usize>) -> Result<Vec<u8>, WriteError> + Sync,
) -> Result<(), WriteError> {
    let (block, compress) = (BLOCK_CELLS.div_ceil(cells.max(1)), sink.compress);
    let encode = |first: usize| {
        let bytes = format(first..items.min(first + block))?;
        Ok::<_, WriteError>(compress.map(|compress| compress(&bytes)).unwrap_or(bytes))
    };
    let batch = block * BLOCKS_PER_THREAD * rayon::current_num_threads();
    for first in (0..items).step_by(batch) {
        run.report("writing", first as u64, items as u64)?;
        let firsts = (first..items.min(first + batch)).into_par_iter().step_by(block);
        for bytes in firsts.map(encode).collect::<Vec<_>>() {
            sink.write_compressed(&bytes?)?;
        }
    }
    Ok(run.report("writing", items as u64, items as u64)?)
}

/// Writes a graph in the format of the output's extension: `.mtx`, `.graphml`, `.parquet`, or else
/// that of [`write_edge_list`]. Reading the file gives the same names, edges and weights.
///
/// # Errors
/// When the extension promises a format that is not written, GraphML cannot hold a name, the
/// system refuses, or the run is cancelled.
///
/// # Panics
/// When `names` has fewer nodes than `graph`.
pub fn write_graph(
    output: Output,
    graph: &Graph,
    names: &Names,
    weights: WeightColumn,
    run: &Run,
) -> Result<(), WriteError> {
    output.check_graph()?;
    match output.extension().as_str() {
        "mtx" | "mm" => market::write(output, graph, names, weights.is_in(graph), run),
        "graphml" => write_graphml(output, graph, names, weights, &[], run),
        #[cfg(feature = "parquet")]
        "parquet" | "pq" => {
            crate::parquet::write_edges(output, graph, names, weights.is_in(graph), run)
        }
        _ => write_edge_list(output, graph, names, weights, run),
    }
}

/// The edges from `node` to higher nodes, so that each edge has one owner.
fn owned_by(graph: &Graph, node: NodeId) -> impl Iterator<Item = Edge> {
    graph.edges_at(node).filter(move |edge| edge.target > node)
}

/// The same, or a loop of weight 0 that keeps an isolated node in an edge list.
pub(crate) fn listed_at(graph: &Graph, node: NodeId) -> impl Iterator<Item = Edge> {
    let keeper = Edge { source: node, target: node, weight: 0.0 };
    owned_by(graph, node).chain((graph.degree(node) == 0).then_some(keeper))
}

/// Whether a graph is written with its weights.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WeightColumn {
    /// Even when every weight is 1.
    Always,
    /// Only when some weight is not 1.
    IfWeighted,
}

impl WeightColumn {
    fn is_in(self, graph: &Graph) -> bool {
        self == Self::Always || graph.is_weighted()
    }
}

/// Writes each edge once, and each isolated node as a self-loop, so that reading the file gives
/// the same names, edges and weights.
///
/// # Errors
/// When the system refuses, or the run is cancelled.
///
/// # Panics
/// When `names` has fewer nodes than `graph`.
pub fn write_edge_list(
    output: Output,
    graph: &Graph,
    names: &Names,
    weights: WeightColumn,
    run: &Run,
) -> Result<(), WriteError> {
    let has_weights = weights.is_in(graph);
    let columns = &["source", "target", "weight"][..2 + usize::from(has_weights)];
    let like_header = [names.node("source"), names.node("target")];
    write_table(output, columns, graph.node_count(), run, |node, cells| {
        for Edge { source: a, target: b, weight } in listed_at(graph, NodeId::new(node)) {
            let (a, b) = if [Some(a), Some(b)] == like_header { (b, a) } else { (a, b) };
            cells.node(names, a).node(names, b);
            if has_weights {
                cells.float(weight);
            }
        }
    })
}

/// Writes a row for each node whose class is known. `classes` has the name of each class.
///
/// # Errors
/// When the system refuses, or the run is cancelled.
///
/// # Panics
/// When a known node or its class has no name.
pub fn write_labels(
    output: Output,
    labels: &Labels,
    names: &Names,
    classes: &[String],
    run: &Run,
) -> Result<(), WriteError> {
    write_table(output, &["node", "label"], labels.node_count(), run, |node, cells| {
        let node = NodeId::new(node);
        if let Some(class) = labels[node] {
            cells.node(names, node).text(&classes[class]);
        }
    })
}

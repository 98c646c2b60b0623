//! Writes tables, graphs and label files.

mod attributed;
mod blocks;
mod cells;
mod draft;
mod error;
pub(crate) mod free_names;
mod gexf;
mod graphml;
mod market;
mod markup;
mod output;

pub use attributed::{write_attributed, write_graphml};
pub use blocks::WeightColumn;
pub(crate) use blocks::listed_at;
use blocks::write_blocks;
pub use cells::Cells;
pub use error::WriteError;
pub use free_names::free_name;
use gp_graph::{Edge, Graph, Labels, NodeId, Run};
pub use markup::{NodeAttribute, NodeValues};
pub use output::Output;

use crate::Names;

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

/// Writes a graph in the format of the output's extension: `.mtx`, `.graphml`, `.gexf`, `.parquet`, or
/// else that of [`write_edge_list`]. Reading the file gives the same names, edges and weights.
///
/// # Errors
/// When the extension promises a format that is not written, XML cannot hold a name, the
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
        "graphml" | "gexf" => {
            write_attributed(output, graph, names, weights, Default::default(), &[], run)
        }
        #[cfg(feature = "parquet")]
        "parquet" | "pq" => {
            crate::parquet::write_edges(output, graph, names, weights.is_in(graph), run)
        }
        _ => write_edge_list(output, graph, names, weights, run),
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

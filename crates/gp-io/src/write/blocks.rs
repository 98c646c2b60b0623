//! Formats blocks of rows or edges on all threads.

use std::ops::Range;

use gp_graph::{Edge, Graph, NodeId, Run};
use rayon::prelude::*;

use super::error::WriteError;
use super::output::Sink;

/// About how many cells one thread formats at a time, if an item is a row.
const BLOCK_CELLS: usize = 1 << 14;
const BLOCKS_PER_THREAD: usize = 4;

/// Writes what `format` makes of each block of `0..items`, in order. An item has about `cells`.
pub(super) fn write_blocks(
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

/// The edges from `node` to higher nodes, so that each edge has one owner.
pub(super) fn owned_by(graph: &Graph, node: NodeId) -> impl Iterator<Item = Edge> {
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
    pub(super) fn is_in(self, graph: &Graph) -> bool {
        self == Self::Always || graph.is_weighted()
    }
}

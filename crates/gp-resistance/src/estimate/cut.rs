//! The resistance-weighted cut size, as the mean number of cut edges in a random spanning tree.
//!
//! A tree's edges are negatively correlated, so their count obeys Chernoff's bounds, and a large
//! cut needs only a few trees.

use gp_graph::{Cancelled, Edge, Graph, Labels, Run};
use gp_trees::{TreeKind, TreeSampler};
use rayon::prelude::*;

use super::Accuracy;
use crate::error::Result;
use crate::exact::is_cut;

const BATCH: usize = 4;

/// Estimates [`resistance_cut`](crate::resistance_cut).
///
/// # Guarantee
/// With probability `1 − delta`, the error is at most `epsilon` times the true value, or times 1 if
/// that is more.
///
/// # Complexity
/// About `2 ln(2 / delta) / epsilon²` random trees, divided by the true value if that is above 1.
/// They are drawn four at a time.
///
/// # Errors
/// When the labelling belongs to another graph, or `run` is cancelled.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", sections 1.6.2 and 3.2.
///
/// # Example
/// ```
/// use gp_resistance::gp_graph::{Graph, Labels, Run};
/// use gp_resistance::{Accuracy, cut_by_trees};
///
/// let triangle = Graph::from_edges(3, [(0, 1), (1, 2), (2, 0)])?;
/// let labels = Labels::from_known(3, [(0, 0), (1, 0), (2, 1)])?;
/// let found = cut_by_trees(&triangle, &labels, Accuracy::new(0.1, 0.01)?, &Run::seeded(7))?;
/// assert!((found / (4.0 / 3.0) - 1.0).abs() < 0.1); // The three trees cut 1, 1 and 2 edges.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn cut_by_trees(graph: &Graph, labels: &Labels, accuracy: Accuracy, run: &Run) -> Result<f64> {
    labels.check_fits(graph)?;
    if !graph.edges().any(|edge| is_cut(labels, edge.source, edge.target)) {
        return Ok(0.0);
    }
    let enough = enough_edges(accuracy);
    let sampler = TreeSampler::new(graph, TreeKind::Random);
    let count = |tree| -> std::result::Result<usize, Cancelled> {
        let forest = sampler.sample(&run.child("tree", tree))?;
        Ok(forest.edges().filter(|edge| is_cut(labels, edge.source, edge.target)).count())
    };
    let (mut trees, mut seen) = (0, 0);
    while (seen.max(trees) as f64) < enough {
        run.report("drawing trees", seen.max(trees) as u64, enough as u64)?;
        seen +=
            (trees..trees + BATCH).into_par_iter().map(count).try_reduce(|| 0, |a, b| Ok(a + b))?;
        trees += BATCH;
    }
    Ok(seen as f64 / trees as f64)
}

/// About how many trees [`cut_by_trees`] takes for these `cut` edges.
pub(crate) fn usual_cut_trees(
    graph: &Graph,
    cut: impl Iterator<Item = Edge>,
    accuracy: Accuracy,
) -> f64 {
    // An edge is in a tree about as often as one of its ends would choose it.
    let total = |node| graph.edges_at(node).map(|edge| edge.weight).sum::<f64>();
    let totals = Vec::from_iter(graph.nodes().map(total));
    let share = |edge: Edge| edge.weight / totals[edge.source] + edge.weight / totals[edge.target];
    enough_edges(accuracy) / cut.map(|edge| share(edge).min(1.0)).sum::<f64>().max(1.0)
}

/// The trees stop once they hold so many cut edges, or are so many themselves.
fn enough_edges(accuracy: Accuracy) -> f64 {
    let epsilon = accuracy.epsilon;
    (accuracy.exponent(1) / (epsilon.ln_1p() - epsilon / (1.0 + epsilon))).ceil()
}

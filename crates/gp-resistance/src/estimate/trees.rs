//! The resistances of all edges, from random spanning trees.
//!
//! An edge is in a random tree with probability weight × resistance, its *share*. Counting how often
//! is noisy. Instead, note that given the rest of a rooted tree, a node's parent is drawn by weight
//! from its neighbours that are not its descendants. So each tree gives every edge, in it or not,
//! the probability that one end would choose the other. The mean is the same, the variance is far
//! less, and a bridge always gets exactly 1.
//!
//! Sampling stops once an empirical Bernstein bound holds for every edge. It rests on Fan's
//! inequality: for samples `x` in [0, 1], each with a guess `g` in [0, 1] made before it, and any
//! `λ` in (0, 1), the sum of `λ(x − mean) + (λ + ln(1 − λ))(x − g)²` ever passes `t` with a
//! probability of at most `exp(−t)`.

use gp_graph::{Edge, Graph, Run, memory};
use gp_trees::{TreeKind, TreeSampler};

use super::Accuracy;
use super::batch::{BATCH, Batch, Real, Tally};
use crate::error::{ResistanceError, Result, check_finite};
use crate::weights::WeightRange;

/// The values of `λ` that are tried. Small ones suit small errors.
const BETS: [f64; 10] = [0.95, 0.85, 0.7, 0.5, 0.3, 0.15, 0.07, 0.03, 0.01, 0.003];
/// An accuracy that would usually take more trees than this is refused.
const MAX_TREES: u64 = 1 << 24;
/// The variance of an edge's samples is seldom more.
const USUAL_VARIANCE: f64 = 0.125;

/// What [`edges_by_trees`] found.
#[derive(Debug, Clone, PartialEq)]
pub struct Estimates {
    /// The resistance of each edge, in the order of [`Graph::edges`].
    pub resistances: Vec<f64>,
    /// The number of trees that it took.
    pub trees: usize,
}

/// Estimates the resistance of every edge.
///
/// # Guarantee
/// With probability `1 − delta`, weight × resistance is within `epsilon` for all edges at once.
/// Bridges are exact.
///
/// # Complexity
/// Each tree takes a draw and two sweeps over the edges. With `t = ln(20 · edges / delta)`, the
/// trees number from `t / epsilon` to about `t / (2 · epsilon²)`, by the variance found; twice that
/// with weights. Memory is 16 bytes an edge and about 200 a node.
///
/// # Errors
/// At once when the accuracy would take some 2²⁴ trees. Also when a resistance overflows, or
/// `run` is cancelled.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 1.6.2, for the chance that an edge is in a random
/// tree.
///
/// # Example
/// ```
/// use gp_resistance::gp_graph::{Graph, Run};
/// use gp_resistance::{Accuracy, edges_by_trees};
///
/// let kite = Graph::from_edges(4, [(0, 1), (1, 2), (2, 0), (2, 3)])?;
/// let found = edges_by_trees(&kite, Accuracy::new(0.1, 0.01)?, &Run::seeded(7))?;
/// assert!((found.resistances[0] - 2.0 / 3.0).abs() < 0.1); // An edge of the triangle.
/// assert_eq!(found.resistances[3], 1.0); // The bridge.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn edges_by_trees(graph: &Graph, accuracy: Accuracy, run: &Run) -> Result<Estimates> {
    if graph.edge_count() > 0 && usual_trees(graph, accuracy) > MAX_TREES as f64 {
        return Err(ResistanceError::TooAccurate { what: "trees", limit: MAX_TREES });
    }
    if graph.is_weighted() {
        estimate::<f64>(graph, accuracy, run)
    } else {
        estimate::<f32>(graph, accuracy, run)
    }
}

fn estimate<T: Real>(graph: &Graph, accuracy: Accuracy, run: &Run) -> Result<Estimates> {
    let scale = WeightRange::of(graph).scale()?;
    let (range, exponent) = range_and_exponent(graph, accuracy);
    let trees_needed = |scatter: f64| {
        let total_error = |bet: f64| (exponent - (bet + (-bet).ln_1p()) * scatter) / bet;
        BETS.map(total_error).into_iter().fold(f64::MAX, f64::min) * range / accuracy.epsilon
    };

    let total = |node| graph.edges_at(node).map(|edge| edge.weight * scale).sum::<f64>();
    let floors: Vec<_> = graph.nodes().map(|node| scale / total(node)).collect();
    // Until the first trees replace it, a sum is the guess: what no descendant would change.
    let guess = |edge: Edge| {
        (edge.weight * floors[edge.source] + edge.weight * floors[edge.target]).min(range)
    };
    let mut tallies: Vec<Tally> = memory::collect(graph.edges().map(|edge| [guess(edge), 0.0]));

    let sampler = TreeSampler::new(graph, TreeKind::Random);
    let mut batch = Batch::<T>::new(graph, scale);
    let (mut trees, mut needed) = (0, trees_needed(0.0));
    while (trees as f64) < needed && !tallies.is_empty() {
        run.report("drawing trees", trees as u64, needed as u64)?;
        batch.draw(&sampler, trees, run)?;
        needed = trees_needed(batch.tally(&mut tallies, trees) / (range * range));
        trees += BATCH;
    }

    // No resistance is above the edge's own, or below that of all the edges at one end together.
    let resistances = graph.edges().zip(tallies).map(|(edge, [sum, _])| {
        let resistance = sum / trees as f64 / edge.weight;
        resistance.max(floors[edge.source]).max(floors[edge.target]).min(edge.weight.recip())
    });
    let resistances = memory::collect(resistances);
    check_finite(&resistances)?;
    Ok(Estimates { resistances, trees })
}

/// About how many trees [`edges_by_trees`] takes.
pub(crate) fn usual_trees(graph: &Graph, accuracy: Accuracy) -> f64 {
    let (range, exponent) = range_and_exponent(graph, accuracy);
    exponent / accuracy.epsilon * (range + 2.0 * USUAL_VARIANCE / accuracy.epsilon)
}

/// The most that a sample can be, and what the exponent of each bound must reach.
fn range_and_exponent(graph: &Graph, accuracy: Accuracy) -> (f64, f64) {
    // Both ends may be nearly sure to choose one edge, but only when weights differ.
    let range = if graph.is_weighted() { 2.0 } else { 1.0 };
    (range, accuracy.exponent(graph.edge_count() * BETS.len()))
}

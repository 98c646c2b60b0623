//! The resistance of one pair, from random walks.
//!
//! A commute from `a` to `b` and back takes `total degree × R` steps on average, of which
//! `degree(a) × R` leave from `a`, all on the way out. Counting only those halves the walking, and
//! the count is geometric, so its tails are known exactly. The length of a commute has no such bound.

use gp_graph::{Graph, NodeId, Run, Stream};
use rand::RngExt;
use rayon::prelude::*;

use super::Accuracy;
use super::core::Bridges;
use crate::error::{ResistanceError, Result, check_finite, check_pairs};
use crate::weights::WeightRange;

/// The steps allowed in all: a few minutes of one thread.
const MAX_STEPS: u64 = 1 << 34;
/// The walks are dealt to this many streams, each with its share of the steps.
const STREAMS: u64 = 64;
const REPORT_STEPS: u64 = 1 << 22;
const TOO_LONG: ResistanceError = ResistanceError::TooAccurate { what: "steps", limit: MAX_STEPS };

/// Estimates the resistance between two nodes.
///
/// # Guarantee
/// With probability `1 − delta`, the relative error is at most `epsilon`. Bridges add no error.
///
/// # Complexity
/// About `2 ln(2 / delta) / epsilon²` walks from one node to the other.
///
/// # Errors
/// When a node does not exist, the walks take more than 2³⁴ steps, or `run` is cancelled.
///
/// # Reference
/// S. Janson, "Tail bounds for sums of geometric and exponential variables", 2018, for the number
/// of walks.
///
/// # Example
/// ```
/// use gp_resistance::gp_graph::{Graph, NodeId, Run};
/// use gp_resistance::{Accuracy, pair_by_walks};
///
/// let square = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3), (3, 0)])?;
/// let accuracy = Accuracy::new(0.1, 0.01)?;
/// let across = pair_by_walks(&square, NodeId(0), NodeId(2), accuracy, &Run::seeded(7))?;
/// assert!((across - 1.0).abs() < 0.1); // 2 in parallel with 2.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn pair_by_walks(
    graph: &Graph,
    a: NodeId,
    b: NodeId,
    accuracy: Accuracy,
    run: &Run,
) -> Result<f64> {
    check_pairs(graph, &[(a, b)])?;
    let (bridges, core) = Bridges::split(graph)?;
    let Some(route) = bridges.route(a, b) else { return Ok(f64::INFINITY) };
    let (a, b) = route.ends;
    let resistance =
        route.bridges + if a == b { 0.0 } else { in_core(&core, a, b, accuracy, run)? };
    check_finite(&[resistance])?;
    Ok(resistance)
}

fn in_core(graph: &Graph, a: NodeId, b: NodeId, accuracy: Accuracy, run: &Run) -> Result<f64> {
    let scale = WeightRange::of(graph).scale()?;
    let running_sums = |node| {
        graph.edges_at(node).scan(0.0, |sum, edge| {
            *sum += edge.weight * scale;
            Some(*sum)
        })
    };
    let sums: Vec<f64> = graph.nodes().flat_map(running_sums).collect();
    let degree = |node| sums[graph.row(node).end - 1];
    let step = |node, stream: &mut Stream| {
        let (row, chance) = (graph.row(node), stream.random::<f64>() * degree(node));
        let rank = match graph.is_weighted() {
            true => sums[row.clone()].partition_point(|&sum| sum <= chance),
            false => chance as usize,
        };
        graph.targets()[row.start + rank.min(row.len() - 1)]
    };
    // The busier node is found sooner, and the other has the count of less variance.
    let (start, goal) = if degree(a) <= degree(b) { (a, b) } else { (b, a) };

    // Janson's bound for sums of geometric variables.
    let walks = accuracy.exponent(1) / (accuracy.epsilon - accuracy.epsilon.ln_1p());
    if walks > MAX_STEPS as f64 {
        return Err(TOO_LONG);
    }
    let walks_each = (walks as u64).div_ceil(STREAMS);
    let departures = (0..STREAMS as usize).into_par_iter().map(|index| {
        let mut stream = run.seed.child("walks", index).stream();
        let (mut node, mut arrivals, mut departures) = (start, 0, 0u64);
        for steps in 0..MAX_STEPS / STREAMS {
            if steps % REPORT_STEPS == 0 {
                run.report("walking", index as u64, STREAMS)?;
            }
            departures += u64::from(node == start);
            node = step(node, &mut stream);
            if node == goal {
                (node, arrivals) = (start, arrivals + 1);
                if arrivals == walks_each {
                    return Ok(departures);
                }
            }
        }
        Err(TOO_LONG)
    });
    let departures = departures.try_reduce(|| 0, |a, b| Ok(a + b))?;
    Ok(departures as f64 / (walks_each * STREAMS) as f64 / degree(start) * scale)
}

//! The edge-swap chain of Anari, Liu, Oveis Gharan, Vinzant and Vuong (2021).
//!
//! A swap adds a uniformly random edge from outside the forest, and drops an edge of the cycle that
//! this closes with probability proportional to its resistance. With `k` edges outside, each swap
//! shrinks the relative entropy to the exact distribution by a factor `1 - 1/k`, whatever the
//! weights (Cryan, Guo and Mousa, 2021). The chain starts at the likeliest of at most `2^m` forests,
//! where that entropy is at most `m ln 2`. By Pinsker's inequality, `k ln(m ln 2 / (2 ε²))` swaps
//! are then within `ε` in total variation.
//!
//! Edges that are far lighter than another way between their ends are left out first.

use std::f64::consts::LN_2;

use gp_graph::{Cancelled, DisjointSets, Edge, Graph, NodeId, Run};
use rand::RngExt;

use super::link_cut::{LinkCut, Resistor};
use crate::Forest;
use crate::resistance::Resistance;

/// The most by which the probability of any set of forests can be wrong: for stopping the chain,
/// and for the edges left out.
const TOTAL_VARIATION: f64 = 9e-4;
const LEFT_OUT: f64 = 1e-4;
const REPORT_SWAPS: u64 = 1 << 16;

/// The state that every run of the chain starts from.
#[derive(Debug)]
pub(crate) struct Swaps {
    inside: LinkCut,
    outside: Vec<Resistor>,
    count: u64,
}

impl Swaps {
    /// `forest` is the minimum-resistance forest of `graph`.
    pub(crate) fn new(graph: &Graph, forest: &Forest) -> Self {
        let resistance = Resistance::fitting(graph.weights());
        let resistor = |edge: Edge| Resistor {
            ends: [edge.source, edge.target],
            resistance: resistance.of(edge.weight),
        };
        let outside: Vec<_> = contenders(graph, forest).into_iter().map(resistor).collect();
        let count = swaps_for(graph, outside.len());
        let inside = LinkCut::new(graph.node_count(), forest.edges().map(resistor));
        Self { inside, outside, count }
    }

    /// The number of swaps in a run.
    pub(crate) fn count(graph: &Graph, forest: &Forest) -> u64 {
        swaps_for(graph, contenders(graph, forest).len())
    }

    /// The edges of a random forest.
    pub(crate) fn sample(&self, run: &Run) -> Result<Vec<[NodeId; 2]>, Cancelled> {
        let mut stream = run.seed.stream();
        let (mut inside, mut outside) = (self.inside.clone(), self.outside.clone());
        for done in 1..=self.count {
            let pick = stream.random_range(0..outside.len());
            outside[pick] = inside.swap(outside[pick], stream.random());
            if done % REPORT_SWAPS == 0 {
                run.report("swapping edges", done, self.count)?;
            }
        }
        Ok(inside.into_edges())
    }
}

fn swaps_for(graph: &Graph, outside: usize) -> u64 {
    let entropy = graph.edge_count().max(1) as f64 * LN_2;
    (outside as f64 * (entropy / (2.0 * TOTAL_VARIATION * TOTAL_VARIATION)).ln()).ceil() as u64
}

/// The edges outside `forest` that have a chance worth counting.
///
/// An edge is drawn with a chance of its weight times the resistance between its ends. If edges of
/// at least `gap` times its weight join those, that chance is below `nodes / gap`.
fn contenders(graph: &Graph, forest: &Forest) -> Vec<Edge> {
    let in_forest = |a, b| forest.parents()[a] == b || forest.parents()[b] == a;
    let mut outside: Vec<_> = graph.edges().filter(|e| !in_forest(e.source, e.target)).collect();
    let gap = graph.node_count() as f64 * graph.edge_count() as f64 / LEFT_OUT;
    let mut inside: Vec<_> = forest.edges().collect();
    for edges in [&mut inside, &mut outside] {
        edges.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    }
    let (mut inside, mut sets) =
        (inside.into_iter().peekable(), DisjointSets::singletons(graph.node_count()));
    outside.retain(|edge| {
        while let Some(heavy) = inside.next_if(|heavy| heavy.weight / gap >= edge.weight) {
            sets.join(heavy.source, heavy.target);
        }
        sets.root(edge.source) != sets.root(edge.target)
    });
    outside
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::min_resistance::min_resistance;

    #[test]
    fn only_an_edge_with_a_far_heavier_way_round_is_left_out() {
        let heavy = [(0, 1, 1e20), (1, 2, 1e20), (2, 3, 2.0)];
        let graph =
            Graph::from_weighted_edges(4, heavy.into_iter().chain([(0, 2, 1.0), (0, 3, 1.0)]));
        let graph = graph.unwrap();
        let kept = contenders(&graph, &min_resistance(&graph).with_weights_of(&graph));
        assert_eq!(kept, [Edge { source: NodeId(0), target: NodeId(3), weight: 1.0 }]);
    }
}

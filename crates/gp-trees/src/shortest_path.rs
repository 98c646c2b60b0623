//! The shortest-path tree of least diameter.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};

use gp_graph::{Cancelled, Graph, NodeId, Run, memory};
use rand::seq::index;
use rayon::prelude::*;

use crate::Forest;
use crate::resistance::Resistance;
use crate::traversal::{Growth, Members};

/// A thread reports its progress whenever it has reached this many more nodes.
const REPORT_NODES: usize = 1 << 16;

/// The roots that [`TreeKind::ShortestPath`](crate::TreeKind::ShortestPath) tries in each
/// component. They are tried in parallel, and of equally good ones the lowest wins.
///
/// # Complexity
/// One search for each root: `O(m log n)` with weights, and `O(m)` without.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 3.7.
///
/// # Example
/// ```
/// use gp_trees::gp_graph::{Graph, NodeId, Run};
/// use gp_trees::{Roots, TreeKind, TreeSampler};
///
/// // Only node 3 touches all others, so only its tree has a diameter of 2.
/// let graph = Graph::from_edges(5, [(0, 1), (1, 2), (3, 0), (3, 1), (3, 2), (3, 4)])?;
/// let sampler = TreeSampler::new(&graph, TreeKind::ShortestPath).with_roots(Roots::All);
/// assert!(sampler.sample(&Run::default())?.roots().eq([NodeId(3)]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Roots {
    /// This many random nodes, or all nodes of a smaller component. The default is 8.
    Sample(NonZeroUsize),
    /// Every node, as in the thesis. A component of `n` nodes and `m` edges costs `O(n m log n)`.
    All,
}

impl Default for Roots {
    fn default() -> Self {
        Self::Sample(const { NonZeroUsize::new(8).unwrap() })
    }
}

pub(crate) fn shortest_path(
    graph: &Graph,
    members: &Members,
    roots: Roots,
    run: &Run,
) -> Result<Forest, Cancelled> {
    let mut stream = run.seed.stream();
    let mut trials = Vec::new();
    for nodes in members.iter() {
        let trial = |root| Trial { component: nodes[0], diameter: 0, root };
        match roots {
            Roots::Sample(count) if count.get() < nodes.len() => {
                let picks = index::sample(&mut stream, nodes.len(), count.get());
                trials.extend(picks.iter().map(|pick| trial(nodes[pick])));
            }
            _ => trials.extend(nodes.iter().copied().map(trial)),
        }
    }

    let resistance = Resistance::fitting(graph.weights());
    let (total, done) = (trials.len() as u64, AtomicU64::new(0));
    // Dealing the trials out in turn shares every component among all threads.
    let threads = rayon::current_num_threads().min(trials.len());
    let hands = (0..threads).into_par_iter().map(|thread| {
        let mut search = Search::new(graph, resistance);
        let mut hand: Vec<_> = trials[thread..].iter().step_by(threads).copied().collect();
        let mut unreported = 0;
        for trial in &mut hand {
            search.grow(trial.root);
            unreported += search.growth.order.len();
            trial.diameter = search.take_diameter().to_bits();
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            if unreported >= REPORT_NODES {
                unreported = 0;
                run.report("trying roots", done, total)?;
            }
        }
        Ok(hand)
    });
    let mut trials = hands.collect::<Result<Vec<_>, Cancelled>>()?.concat();
    trials.sort_unstable();
    trials.dedup_by_key(|trial| trial.component);

    let mut search = Search::new(graph, resistance);
    trials.iter().for_each(|best| search.grow(best.root));
    Ok(search.growth.finish())
}

/// Sorts the best root of each component first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Trial {
    /// The lowest node of the component.
    component: NodeId,
    /// The bits of a float, which sort as it does.
    diameter: u64,
    root: NodeId,
}

/// Scratch space for searches, each of which touches only its own component.
struct Search<'g> {
    graph: &'g Graph,
    resistance: Resistance,
    growth: Growth,
    /// The least distance found to each node, or 0 before the first.
    distances: Vec<f64>,
    /// The resistance of each node's edge to its parent.
    lengths: Vec<f64>,
    heap: BinaryHeap<Reverse<(u64, NodeId)>>,
}

impl<'g> Search<'g> {
    fn new(graph: &'g Graph, resistance: Resistance) -> Self {
        let nodes = graph.node_count();
        let (distances, lengths) = (memory::zeroed(nodes), memory::zeroed(nodes));
        let (growth, heap) = (Growth::new(nodes), BinaryHeap::new());
        Self { graph, resistance, growth, distances, lengths, heap }
    }

    /// Dijkstra's algorithm, or a breadth-first visit when there are no weights.
    fn grow(&mut self, root: NodeId) {
        let Self { graph, resistance, growth, distances, lengths, heap } = self;
        if !graph.is_weighted() {
            return growth.flood(graph, root, |_| ());
        }
        growth.parents[root] = root;
        heap.push(Reverse((0, root)));
        while let Some(Reverse((_, node))) = heap.pop() {
            if growth.has(node) {
                continue;
            }
            growth.attach(node, growth.parents[node]);
            for edge in graph.edges_at(node) {
                let (other, length) = (edge.target, resistance.of(edge.weight));
                let distance = distances[node] + length;
                if !growth.has(other) && (distances[other] == 0.0 || distance < distances[other]) {
                    (distances[other], lengths[other]) = (distance, length);
                    growth.parents[other] = node;
                    heap.push(Reverse((distance.to_bits(), other)));
                }
            }
        }
    }

    /// The diameter of the one tree grown, which is then forgotten.
    fn take_diameter(&mut self) -> f64 {
        let Self { graph, growth, distances: heights, lengths, .. } = self;
        growth.order.iter().for_each(|&node| heights[node] = 0.0);
        let mut diameter: f64 = 0.0;
        for &node in growth.order[1..].iter().rev() {
            let length = if graph.is_weighted() { lengths[node] } else { 1.0 };
            let branch = std::mem::take(&mut heights[node]) + length;
            let tallest = &mut heights[growth.parents[node]];
            diameter = diameter.max(*tallest + branch);
            *tallest = tallest.max(branch);
        }
        heights[growth.order[0]] = 0.0;
        growth.clear();
        diameter
    }
}

//! The minimum-resistance forest, by Borůvka's algorithm on a filtered list of edges.
//!
//! The heaviest few edges a node already join most of a dense graph. So they go first, and of the
//! others only those that still lie between two trees are ever listed. Nothing is sorted.

use std::cmp::Reverse;
use std::hint::select_unpredictable;

use gp_graph::{Graph, NodeId, memory};
use rayon::prelude::*;

use crate::Forest;

const HEAVY_EDGES_PER_NODE: usize = 2;
const SAMPLED_ENTRIES: usize = 1024;
const NODES_PER_TASK: usize = 1 << 17;

/// An edge between two different trees.
#[derive(Clone, Copy)]
struct Candidate {
    /// The bits of the weight, which sort as it does.
    weight: u64,
    /// The lower end first, so that they sort as `Graph::edges` does.
    ends: [NodeId; 2],
    trees: [u32; 2],
}

/// The trees found so far.
struct Trees {
    count: usize,
    of: Vec<u32>,
    edges: Vec<[NodeId; 2]>,
}

pub(crate) fn min_resistance(graph: &Graph) -> Forest {
    let nodes = graph.node_count();
    let mut trees = Trees { count: nodes, of: Vec::new(), edges: memory::with_capacity(nodes) };
    // In the first round a tree is a node, and its edges are already side by side.
    let mut heaviest = memory::with_capacity(nodes);
    let ids = (0..nodes).into_par_iter().map(NodeId::new);
    ids.map(|node| heaviest_neighbor(graph, node).0).collect_into_vec(&mut heaviest);
    trees.of = trees.merge(heaviest, |node, other| [NodeId::new(node), NodeId(other)]);

    let mut giant = None;
    if let Some((Reverse(least), last)) = last_heavy_rank(graph) {
        let is_heavy = |weight, source| weight >= least + u64::from(source > last);
        let rows = if graph.is_weighted() { nodes } else { last.index() + 1 };
        trees.join(trees.candidates(graph, rows, None, is_heavy));
        giant = trees.largest();
    }
    trees.join(trees.candidates(graph, nodes, giant, |_, _| true));
    Forest::from_acyclic(nodes, trees.edges)
}

/// The first neighbour of the greatest weight, or the node itself when it has none.
fn heaviest_neighbor(graph: &Graph, node: NodeId) -> NodeId {
    if !graph.is_weighted() {
        return graph.neighbors(node).first().copied().unwrap_or(node);
    }
    let edges = graph.edges_at(node).map(|edge| (edge.weight.to_bits(), edge.target));
    edges.fold((0, node), |best, edge| select_unpredictable(edge.0 > best.0, edge, best)).1
}

/// The weight and lower end of about the last heavy edge, unless most edges would be heavy.
fn last_heavy_rank(graph: &Graph) -> Option<(Reverse<u64>, NodeId)> {
    // Equal edges go in the order of their rows, and whole rows join the trees sooner.
    let heavy = if graph.is_weighted() { HEAVY_EDGES_PER_NODE } else { 1 } * graph.node_count();
    if graph.edge_count() <= 2 * heavy {
        return None;
    }
    let entries = graph.targets().len();
    let rank = |entry| {
        let source = NodeId::new(graph.offsets().partition_point(|&start| start <= entry) - 1);
        (Reverse(graph.weight_at(entry).to_bits()), source.min(graph.targets()[entry]))
    };
    let mut sample: Vec<_> =
        (0..entries).step_by(entries / SAMPLED_ENTRIES + 1).map(rank).collect();
    let place = sample.len() * heavy / graph.edge_count();
    Some(*sample.select_nth_unstable(place).1)
}

impl Trees {
    fn largest(&self) -> Option<u32> {
        let mut sizes = vec![0u32; self.count];
        self.of.iter().for_each(|&tree| sizes[tree as usize] += 1);
        (0..self.count as u32).max_by_key(|&tree| sizes[tree as usize])
    }

    /// The wanted edges between different trees in the first `rows`, in batches. Those of the `giant`
    /// tree are not read: its edges to other trees are found from their other ends.
    fn candidates(
        &self,
        graph: &Graph,
        rows: usize,
        giant: Option<u32>,
        wanted: impl Fn(u64, NodeId) -> bool + Sync,
    ) -> Vec<Vec<Candidate>> {
        let batch = |first: usize| {
            let sources = first..rows.min(first + NODES_PER_TASK);
            let mut batch = memory::with_capacity(2 * HEAVY_EDGES_PER_NODE * sources.len());
            // Writing every edge and advancing past the good ones spares a branch that is a toss-up.
            let mut row = Vec::new();
            for source in sources.map(NodeId::new).filter(|&node| Some(self.of[node]) != giant) {
                if row.len() < graph.degree(source) {
                    row.resize(graph.degree(source), (0, source));
                }
                let mut kept = 0;
                for edge in graph.edges_at(source) {
                    row[kept] = (edge.weight.to_bits(), edge.target);
                    let is_ours = (source < edge.target)
                        | giant.is_some_and(|tree| self.of[edge.target] == tree);
                    kept += usize::from(is_ours & wanted(row[kept].0, source));
                }
                for &(weight, target) in &row[..kept] {
                    let trees = [self.of[source], self.of[target]];
                    batch.push(Candidate {
                        weight,
                        ends: [source.min(target), source.max(target)],
                        trees,
                    });
                    batch.truncate(batch.len() - usize::from(trees[0] == trees[1]));
                }
            }
            batch
        };
        (0..rows).into_par_iter().step_by(NODES_PER_TASK).map(batch).collect()
    }

    /// Joins each tree along its heaviest edge, round after round, until no candidate is left.
    fn join(&mut self, mut batches: Vec<Vec<Candidate>>) {
        let mut renamings = Vec::new();
        while batches.iter().any(|batch| !batch.is_empty()) {
            let mut best = memory::filled(self.count, (0, None::<&Candidate>));
            for candidate in batches.iter().flatten() {
                for tree in candidate.trees {
                    let (best, rival) =
                        (&mut best[tree as usize], (candidate.weight, Some(candidate)));
                    if rival.0 != best.0 {
                        *best = select_unpredictable(rival.0 > best.0, rival, *best);
                    } else if best.1.is_some_and(|best| candidate.ends < best.ends) {
                        *best = rival;
                    }
                }
            }
            let chosen = |tree: usize| {
                let alone = ([tree as u32; 2], [NodeId(0); 2]);
                let ([a, b], ends) = best[tree].1.map_or(alone, |best| (best.trees, best.ends));
                (a ^ b ^ tree as u32, ends)
            };
            let (above, ends): (_, Vec<_>) = (0..self.count).into_par_iter().map(chosen).unzip();
            let renamed = self.merge(above, |tree, _| ends[tree]);
            batches.par_iter_mut().for_each(|batch| {
                let mut kept = 0;
                for place in 0..batch.len() {
                    let trees = batch[place].trees.map(|tree| renamed[tree as usize]);
                    batch[kept] = Candidate { trees, ..batch[place] };
                    kept += usize::from(trees[0] != trees[1]);
                }
                batch.truncate(kept);
            });
            renamings.push(renamed);
        }
        // From the last round back, so that the long list of nodes is rewritten only once.
        let chain = renamings.iter_mut().rev().chain([&mut self.of]);
        chain.reduce(|later, earlier| {
            earlier.par_iter_mut().for_each(|tree| *tree = later[*tree as usize]);
            earlier
        });
    }

    /// Joins each tree to the one `above` it, by the edge that `ends` gives for the two, and returns
    /// the trees' new numbers. The only cycles are pairs that chose the same edge.
    fn merge(&mut self, mut above: Vec<u32>, ends: impl Fn(usize, u32) -> [NodeId; 2]) -> Vec<u32> {
        let mut numbers = memory::zeroed(above.len());
        self.count = 0;
        for tree in 0..above.len() {
            let other = above[tree];
            let is_top = above[other as usize] == tree as u32;
            above[tree] = select_unpredictable(is_top, tree as u32, other);
            numbers[tree] = self.count as u32;
            self.count += usize::from(is_top);
            self.edges.push(ends(tree, other));
            self.edges.truncate(self.edges.len() - usize::from(is_top));
        }
        // Each pass at least halves every tree's distance to its top.
        let mut moved = true;
        while std::mem::take(&mut moved) {
            for tree in 0..above.len() {
                let higher = above[above[above[tree] as usize] as usize];
                moved |= std::mem::replace(&mut above[tree], higher) != higher;
            }
        }
        above.iter_mut().for_each(|top| *top = numbers[*top as usize]);
        above
    }
}

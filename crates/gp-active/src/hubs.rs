//! The spanning forest that selection works best on, by Borůvka's algorithm.
//!
//! Scores are worked out as rows are read, so no second copy of the edges is made.

use gp_graph::{Cancelled, Graph, NodeId, Run, memory};
use gp_trees::Forest;
use rand::RngExt;
use rayon::prelude::*;

use crate::likeness::Likeness;

/// The seed changes each pull by up to this share, so that a mesh gives a bushy tree, not a comb.
const JITTER: f32 = 0.1;
/// Weights count as at least this share of the largest, which keeps sums and products in range.
const FAINTEST: f64 = 1e-30;
const AHEAD: usize = 48;
const NODES_PER_TASK: usize = 4096;

/// A spanning forest in which nodes hang from their local hubs, and hubs from each other. It has
/// unit weights. A graph that is a forest gives its own edges.
///
/// A node's *pull* is what it receives when every node shares out one unit among its neighbours, in
/// proportion to the weights. Unlike the degree, it is as high at the centre of a sparse region as
/// at that of a dense one. The forest has the largest sum of `√weight × pull × pull × likeness`
/// over its edges. The *likeness* is high inside a community, so a hub that touches all communities
/// does not gather them all. It is left out above two million edges.
///
/// # Complexity
/// About four passes over the edges and six for the likeness, and `O(edges · log nodes)` at worst.
///
/// # Errors
/// When the listener of `run` cancels it.
///
/// # Example
/// ```
/// use gp_active::gp_graph::{NodeId, Run, generate};
/// use gp_active::hub_forest;
///
/// // Two triangles, joined by the edge 2-3.
/// let tree = hub_forest(&generate::barbell(3, 0)?.graph, &Run::seeded(7))?;
/// assert_eq!(tree.edges().count(), 5);
/// assert_eq!(tree.to_graph().weight(NodeId(2), NodeId(3)), Some(1.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn hub_forest(graph: &Graph, run: &Run) -> Result<Forest, Cancelled> {
    let rows = Rows::of(graph);
    let likeness = Likeness::new(graph, |weight| rows.relative(weight), run.seed);
    let mut trees = Trees::new(&rows.pulls(run));
    for round in 0.. {
        run.report("joining hubs", round, 0)?;
        if !trees.join(&rows, &likeness) {
            break;
        }
    }
    Ok(Forest::from_parents(&trees.parents, None).expect("only different trees were joined"))
}

pub(crate) struct Rows<'g> {
    graph: &'g Graph,
    heaviest: f64,
}

impl<'g> Rows<'g> {
    pub fn of(graph: &'g Graph) -> Self {
        Self { graph, heaviest: graph.max_weight() }
    }

    #[inline]
    pub fn relative(&self, weight: f64) -> f64 {
        (weight / self.heaviest).max(FAINTEST)
    }

    /// Each neighbour of `node`, with the relative weight of the edge and its entry of `values`.
    #[inline]
    fn read<T: Copy>(&self, node: NodeId, values: &[T]) -> impl Iterator<Item = (NodeId, f64, T)> {
        let (targets, weights) = (self.graph.targets(), self.graph.weights());
        self.graph.row(node).map(move |entry| {
            if let Some(later) = targets.get(entry + AHEAD) {
                memory::prefetch(values, later.index());
            }
            let weight = weights.map_or(1.0, |all| self.relative(all[entry]));
            (targets[entry], weight, values[targets[entry]])
        })
    }

    pub fn pulls(&self, run: &Run) -> Vec<f32> {
        let for_all = |value: &(dyn Fn(NodeId) -> f64 + Sync)| {
            let mut values = memory::with_capacity(self.graph.node_count());
            let ids = (0..self.graph.node_count()).into_par_iter().with_min_len(NODES_PER_TASK);
            ids.map(|node| value(NodeId::new(node)) as f32).collect_into_vec(&mut values);
            values
        };
        let shares = for_all(&|node| match self.graph.weights() {
            Some(all) => {
                all[self.graph.row(node)].iter().map(|&w| self.relative(w)).sum::<f64>().recip()
            }
            None => (self.graph.degree(node) as f64).recip(),
        });
        let mut pulls = for_all(&|node| {
            self.read(node, &shares).map(|(_, weight, share)| weight * f64::from(share)).sum()
        });
        let mut stream = run.seed.child("hubs", 0).stream();
        pulls.iter_mut().for_each(|pull| *pull *= 1.0 + JITTER * stream.random::<f32>());
        pulls
    }
}

#[derive(Clone, Copy)]
struct Member {
    tree: u32,
    pull: f32,
}

/// The best edge from a node or a tree to another tree. A score of 0 means that there is none.
#[derive(Clone, Copy, Default)]
struct Offer {
    score: f64,
    from: NodeId,
    to: NodeId,
}

impl Offer {
    /// The same from both ends, and different for any two edges, so that offers form no cycle.
    fn rank(&self) -> (u64, NodeId, NodeId) {
        (self.score.to_bits(), self.from.min(self.to), self.from.max(self.to))
    }
}

/// The trees found so far.
struct Trees {
    members: Vec<Member>,
    sizes: Vec<u32>,
    parents: Vec<Option<NodeId>>,
    /// Each node's last offer, which stays its best for as long as it leads to another tree.
    offers: Vec<Offer>,
}

impl Trees {
    fn new(pulls: &[f32]) -> Self {
        let (nodes, ids) = (pulls.len(), (0..pulls.len()).map(NodeId::new));
        Self {
            members: memory::collect(ids.clone().map(|id| Member { tree: id.0, pull: pulls[id] })),
            sizes: memory::filled(nodes, 1),
            parents: memory::filled(nodes, None),
            offers: memory::collect(ids.map(|id| Offer { score: 1.0, from: id, to: id })),
        }
    }

    /// Hangs every tree but the largest from its best edge. Returns whether any had one.
    fn join(&mut self, rows: &Rows, likeness: &Likeness) -> bool {
        let best = self.best_offers(rows, likeness);
        let mut above: Vec<_> = (0..best.len() as u32).collect();
        for (tree, offer) in best.iter().enumerate().filter(|(_, offer)| offer.score > 0.0) {
            let other = self.members[offer.to].tree;
            if above[other as usize] != tree as u32 {
                above[tree] = other;
                // Turning round the path to the old root makes the edge's end the new one.
                let (mut node, mut parent) = (offer.from, offer.to);
                while let Some(next) = self.parents[node].replace(parent) {
                    (node, parent) = (next, node);
                }
            }
        }
        self.renumber(above);
        self.sizes.len() < best.len()
    }

    /// Each tree's offer. The largest makes none, so most rows are not read again.
    fn best_offers(&mut self, rows: &Rows, likeness: &Likeness) -> Vec<Offer> {
        let largest = (0..self.sizes.len() as u32).max_by_key(|&tree| self.sizes[tree as usize]);
        let members = &self.members[..];
        self.offers.par_iter_mut().with_min_len(NODES_PER_TASK).for_each(|offer| {
            let Member { tree, pull } = members[offer.from];
            if offer.score > 0.0 && Some(tree) != largest && members[offer.to].tree == tree {
                let later = rows.graph.targets().get(rows.graph.row(offer.from).start + AHEAD..);
                let mut later = later.unwrap_or_default().iter();
                let scored = rows.read(offer.from, members).map(|(to, weight, other)| {
                    later.next().inspect(|&&node| likeness.prefetch(node));
                    let tie = if weight < 1.0 { weight.sqrt() } else { 1.0 };
                    let pulls = f64::from(pull) * f64::from(other.pull);
                    let score = tie * pulls * likeness.between(offer.from, to);
                    (score.to_bits() * u64::from(other.tree != tree), to)
                });
                let later_best = |best: (u64, _), next: (u64, _)| {
                    std::hint::select_unpredictable(next.0 >= best.0, next, best)
                };
                let (score, to) = scored.fold((0, offer.from), later_best);
                (offer.score, offer.to) = (f64::from_bits(score), to);
            }
        });
        let mut best = memory::filled(self.sizes.len(), Offer::default());
        for (offer, member) in self.offers.iter().zip(members) {
            let best = &mut best[member.tree as usize];
            if Some(member.tree) != largest && offer.rank() > best.rank() {
                *best = *offer;
            }
        }
        best
    }

    /// Merges each tree into the one `above` it, and numbers the results from 0.
    fn renumber(&mut self, mut above: Vec<u32>) {
        let (mut numbers, mut count) = (vec![0; above.len()], 0);
        for (tree, number) in numbers.iter_mut().enumerate() {
            *number = count;
            count += u32::from(above[tree] as usize == tree);
        }
        // Each pass at least halves every tree's distance to its top.
        let mut moved = true;
        while std::mem::take(&mut moved) {
            for tree in 0..above.len() {
                let higher = above[above[tree] as usize];
                moved |= std::mem::replace(&mut above[tree], higher) != higher;
            }
        }
        self.sizes = vec![0; count as usize];
        for member in &mut self.members {
            member.tree = numbers[above[member.tree as usize] as usize];
            self.sizes[member.tree as usize] += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use gp_graph::Seed;
    use gp_graph::generate::{PlantedPartition, grid, with_random_weights};
    use gp_trees::{TreeKind, TreeSampler};

    use super::*;

    #[test]
    fn it_is_the_heaviest_forest_under_its_scores() {
        let sparse =
            PlantedPartition { nodes: 3000, edges: 4000, hubs: true, ..Default::default() };
        let sparse = sparse.generate(Seed(1)).unwrap().graph;
        let weighted = with_random_weights(&sparse, 3.0, Seed(2)).unwrap();
        for graph in [sparse, weighted, grid(40, 40, 2, Seed(3)).unwrap().graph] {
            let run = Run::seeded(4);
            let rows = Rows::of(&graph);
            let pulls = rows.pulls(&run);
            let likeness = Likeness::new(&graph, |weight| rows.relative(weight), run.seed);
            let total = |node| graph.edges_at(node).map(|edge| edge.weight).sum::<f64>();
            for node in graph.nodes().filter(|&node| graph.degree(node) > 0) {
                let plain: f64 = graph.edges_at(node).map(|e| e.weight / total(e.target)).sum();
                assert!((0.999..1.101).contains(&(f64::from(pulls[node]) / plain)));
            }
            let scored = graph.edges().map(|edge| {
                let [a, b] = [edge.source, edge.target].map(|end| f64::from(pulls[end]));
                let tie = edge.weight.sqrt() * likeness.between(edge.source, edge.target);
                (edge.source.index(), edge.target.index(), tie * a * b)
            });
            let scored = Graph::from_weighted_edges(graph.node_count(), scored).unwrap();
            let heaviest = TreeSampler::new(&scored, TreeKind::MinResistance).sample(&run).unwrap();
            let ours = hub_forest(&graph, &run).unwrap();
            assert!(ours.to_graph() == heaviest.with_unit_weights().to_graph());
        }
    }
}

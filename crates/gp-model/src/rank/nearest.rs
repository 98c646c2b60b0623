//! The seeds nearest to a node.

use std::hint::select_unpredictable;

use gp_graph::{Graph, NodeId};

use super::seeds::Seeds;

/// Up to three of the seeds at the least distance from a node.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Nearest {
    seeds: [NodeId; 3],
    count: u32,
    distance: u32,
}

impl Nearest {
    const NONE: Self = Self { seeds: [NodeId(0); 3], count: 0, distance: 0 };

    /// The seeds. Heavier ones come first, and then those with fewer neighbours.
    pub fn seeds(&self) -> &[NodeId] {
        &self.seeds[..self.count as usize]
    }

    /// Their distance in edges, unless no path leads to a seed.
    pub fn distance(&self) -> Option<usize> {
        (self.count > 0).then_some(self.distance as usize)
    }

    /// Those of each of the `wanted` nodes, by one search from all seeds that ends when it has them.
    ///
    /// # Panics
    /// When a node or a seed does not exist.
    pub fn of(graph: &Graph, seeds: &Seeds, wanted: &[NodeId]) -> Vec<Self> {
        let mut seeds = seeds.positives().to_vec();
        seeds.sort_by(|a, b| b.1.total_cmp(&a.1).then(graph.degree(a.0).cmp(&graph.degree(b.0))));
        let mut order = Vec::from_iter(seeds.iter().map(|seed| seed.0));
        let (mut level, mut end) = (0..order.len(), order.len());
        let mut all = vec![Self::NONE; graph.node_count()];
        let (mut is_open, mut met) = (vec![true; graph.node_count()], Vec::new());
        order.iter().for_each(|&seed| all[seed] = Self { seeds: [seed; 3], count: 1, distance: 0 });
        order.resize(graph.node_count() + 1, NodeId(0));
        let mut missing = wanted;
        while !level.is_empty() {
            order[level.clone()].iter().for_each(|&node| is_open[node] = false);
            missing = &missing[missing.iter().take_while(|&&node| !is_open[node]).count()..];
            if missing.is_empty() {
                break;
            }
            for next in level.clone() {
                // None of this branches, since each branch would be a coin toss.
                let (from, mut open) = (order[next], 0);
                let source = Self { distance: all[from].distance + 1, ..all[from] };
                met.resize(met.len().max(graph.degree(from)), from);
                for &to in graph.neighbors(from) {
                    met[open] = to;
                    open += usize::from(is_open[to]);
                }
                for &to in &met[..open] {
                    let is_new = all[to].count == 0;
                    all[to] = select_unpredictable(is_new, source, all[to].with(source.seeds[0]));
                    order[end] = to;
                    end += usize::from(is_new);
                    is_open[to] = all[to].count < 3;
                }
            }
            level = level.end..end;
        }
        wanted.iter().map(|&node| all[node]).collect()
    }

    /// With one more seed, unless it has that one. Places that are not used repeat the first.
    #[inline]
    fn with(self, seed: NodeId) -> Self {
        let [a, b, c] = self.seeds;
        let is_fresh = (a != seed) & (b != seed);
        let at = |place, old| select_unpredictable(is_fresh & (self.count == place), seed, old);
        Self { seeds: [a, at(1, b), at(2, c)], count: self.count + u32::from(is_fresh), ..self }
    }
}

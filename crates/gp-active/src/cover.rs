//! The first picks, when no label is known: nodes that many others are like.

use std::collections::BinaryHeap;

use gp_graph::{Cancelled, Graph, NodeId, Run, Seed};
use rand::seq::SliceRandom;

use crate::error::{ActiveError, check_length, marks};
use crate::hubs::Rows;
use crate::likeness::{Likeness, SIGNALS};

/// Signals that are averaged this often differ only between communities.
const SWEEPS: usize = 20;
/// On a larger graph those sweeps would cost several predictions.
const MOST_EDGES: usize = 1_000_000;
/// Signals that still fill more of their 32 dimensions show a mesh, which has no communities.
const MOST_DIMENSIONS: f32 = 20.0;
/// So many nodes stand for all, so many are tried as picks, and at most so many are picked.
const SAMPLED: [usize; 3] = [1500, 1000, 250];

/// A direction for each node, in which like nodes are near each other.
#[derive(Debug, Clone)]
pub struct Places {
    /// Rows of length 1 or 0.
    values: Vec<f32>,
    width: usize,
    /// How far each node's label would carry, if that is known.
    pulls: Option<Vec<f32>>,
}

impl Places {
    /// From a row of `width` numbers for each node, such as its features.
    ///
    /// # Errors
    /// When the values are no whole number of rows.
    pub fn new(mut values: Vec<f32>, width: usize) -> Result<Self, ActiveError> {
        let width = width.max(1);
        check_length("values", values.len(), values.len().next_multiple_of(width))?;
        for row in values.chunks_mut(width) {
            let scale = dot(row, row).sqrt().recip();
            let is_usable = scale.is_normal();
            row.iter_mut().for_each(|value| *value = if is_usable { *value * scale } else { 0.0 });
        }
        Ok(Self { values, width, pulls: None })
    }

    /// From random signals that are averaged over the graph. There are none for a mesh, a long
    /// thin graph, or one of over a million edges: those are better [split](crate::select).
    ///
    /// # Errors
    /// When the listener of `run` cancels it.
    pub fn of_graph(graph: &Graph, run: &Run) -> Result<Option<Self>, Cancelled> {
        if graph.edge_count() > MOST_EDGES {
            return Ok(None);
        }
        let (rows, mut halves) = (Rows::of(graph), Vec::new());
        for half in 0..2 {
            run.report("finding communities", half as u64, 2)?;
            let seed = run.seed.child("places", half);
            halves.push(Likeness::after(SWEEPS, graph, |weight| rows.relative(weight), seed));
        }
        // An isolated node is like no other.
        let scale = |node| if graph.degree(node) == 0 { 0.0 } else { 0.5f32.sqrt() };
        let row =
            |node| halves.iter().flat_map(move |it| it.signals(node).map(|x| x * scale(node)));
        let values = graph.nodes().flat_map(row).collect();
        let places = Self { values, width: 2 * SIGNALS, pulls: Some(rows.pulls(run)) };
        Ok((places.dimensions(run.seed) <= MOST_DIMENSIONS).then_some(places))
    }

    /// Up to `budget` of the `candidates`, or of all nodes, and at most 250. Each adds the most to
    /// the sum over all nodes of the likeness to the nearest pick: greedy facility location, on a
    /// sample of the nodes. Likeness is `((1 + cos) / 2)⁴`.
    ///
    /// # Errors
    /// When a candidate has no place.
    ///
    /// # Example
    /// ```
    /// use gp_active::Places;
    /// use gp_active::gp_graph::{NodeId, Seed};
    ///
    /// // Three nodes point east, and one north.
    /// let places = Places::new(vec![9.0, 1.0, 9.0, 0.0, 9.0, -1.0, 0.0, 1.0], 2)?;
    /// let picks = places.cover(2, None, Seed(0))?;
    /// assert!(picks[0] < NodeId(3) && picks[1] == NodeId(3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cover(
        &self,
        budget: usize,
        candidates: Option<&[NodeId]>,
        seed: Seed,
    ) -> Result<Vec<NodeId>, ActiveError> {
        let [served, tried, most] = SAMPLED;
        let available = candidates.map(|it| marks(self.node_count(), it)).transpose()?;
        let mut nodes = self.shuffled(seed);
        let served = Vec::from_iter(nodes.iter().copied().take(served));
        nodes.retain(|&node| available.as_ref().is_none_or(|available| available[node]));
        let pull = |node: NodeId| self.pulls.as_ref().map_or(1.0, |pulls| pulls[node]);
        if self.pulls.is_some() {
            nodes.truncate(2 * tried);
            nodes.sort_by(|&a, &b| pull(b).total_cmp(&pull(a)));
            nodes.truncate(nodes.len().div_ceil(2));
        }
        nodes.truncate(tried);

        let likeness = |node: NodeId| {
            let to = |&other: &NodeId| (0.5 + 0.5 * dot(self.row(node), self.row(other))).powi(4);
            Vec::from_iter(served.iter().map(to))
        };
        let likeness = Vec::from_iter(nodes.iter().map(|&node| likeness(node)));
        let (mut nearest, mut picks) = (vec![0.0; served.len()], Vec::new());
        // Gains only fall, so one that still leads when it is worked out anew is the best.
        let mut gains = BinaryHeap::from_iter((0..nodes.len()).map(|at| (u32::MAX, at)));
        while picks.len() < budget.min(most)
            && let Some((_, at)) = gains.pop()
        {
            let terms = likeness[at].iter().zip(&nearest);
            let gain: f32 = terms.map(|(own, best): (_, &f32)| (own - best).max(0.0)).sum();
            let gain = (gain * pull(nodes[at]).powf(0.05)).abs().to_bits();
            if gains.peek().is_some_and(|next| next.0 > gain) {
                gains.push((gain, at));
            } else if gain > 0 {
                nearest
                    .iter_mut()
                    .zip(&likeness[at])
                    .for_each(|(best, own)| *best = own.max(*best));
                picks.push(nodes[at]);
            }
        }
        Ok(picks)
    }

    fn node_count(&self) -> usize {
        self.values.len() / self.width
    }

    fn row(&self, node: NodeId) -> &[f32] {
        &self.values[node.index() * self.width..][..self.width]
    }

    /// The nodes that have a direction.
    fn shuffled(&self, seed: Seed) -> Vec<NodeId> {
        let nodes = (0..self.node_count()).map(NodeId::new);
        let mut nodes = Vec::from_iter(nodes.filter(|&it| self.row(it).iter().any(|&x| x != 0.0)));
        nodes.shuffle(&mut seed.child("cover", 0).stream());
        nodes
    }

    /// How many dimensions the rows fill: the inverse of the mean squared cosine of two.
    fn dimensions(&self, seed: Seed) -> f32 {
        let nodes = self.shuffled(seed);
        let pairs = nodes.windows(2).take(10_000);
        let count = pairs.len() as f32;
        count / pairs.map(|two| dot(self.row(two[0]), self.row(two[1])).powi(2)).sum::<f32>()
    }
}

/// Summed eight abreast, which compiles to vector instructions.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest), mut sums) = (a.as_chunks::<8>(), b.as_chunks::<8>(), [0.0; 8]);
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|at| sums[at] += a[at] * b[at]);
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

#[cfg(test)]
mod tests {
    use gp_graph::generate::{Labelled, PlantedPartition, grid};
    use rand::RngExt;

    use super::*;

    #[test]
    fn each_pick_is_the_best_that_trying_all_finds() {
        let mut stream = Seed(1).stream();
        let values = Vec::from_iter((0..60 * 11).map(|_| stream.random_range(-1.0..1.0f32)));
        let length = |row: &[f32]| row.iter().map(|x| x * x).sum::<f32>().sqrt();
        let row = |node: usize| &values[11 * node..][..11];
        let likeness = |a: usize, b: usize| {
            let product: f32 = row(a).iter().zip(row(b)).map(|(x, y)| x * y).sum();
            (0.5 + 0.5 * product / length(row(a)) / length(row(b))).powi(4)
        };
        let worth = |picks: &[usize]| -> f32 {
            (0..60).map(|v| picks.iter().map(|&pick| likeness(pick, v)).fold(0.0, f32::max)).sum()
        };
        let picks = Places::new(values.clone(), 11).unwrap().cover(12, None, Seed(2)).unwrap();
        let picks = Vec::from_iter(picks.iter().map(|node| node.index()));
        for end in 0..12 {
            let best = (0..60).map(|v| worth(&[&picks[..end], &[v]].concat())).fold(0.0, f32::max);
            assert!(worth(&picks[..=end]) > best - 1e-3);
        }
    }

    #[test]
    fn the_first_picks_find_every_block_and_a_mesh_has_none() {
        let planted = PlantedPartition { nodes: 2000, edges: 20_000, ..Default::default() };
        let (Labelled { graph, labels }, run) =
            (planted.generate(Seed(1)).unwrap(), Run::default());
        let places = Places::of_graph(&graph, &run).unwrap().unwrap();
        let picks = places.cover(labels.class_count(), None, run.seed).unwrap();
        assert!(labels.keeping(picks).class_sizes().iter().all(|&size| size == 1));
        let mesh = grid(150, 150, 2, Seed(3)).unwrap().graph;
        assert!(Places::of_graph(&mesh, &run).unwrap().is_none());
    }
}

//! The planted partition, with even or power-law degrees.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::{GenerateError, Labelled, check_range, check_size};
use crate::{Graph, Labels, Seed, Stream};

/// Classes of equal size, with random edges inside and between them.
///
/// Nodes are numbered at random, so an id says nothing about a class or a degree.
///
/// # Complexity
/// `O(nodes + edges · log edges)` expected time, and linear memory.
///
/// # Example
/// ```
/// use gp_graph::{Seed, cut, generate};
///
/// let blocks =
///     generate::PlantedPartition { nodes: 20, edges: 40, classes: 2, inside: 0.75, hubs: false };
/// let drawn = blocks.generate(Seed(7))?;
/// assert_eq!(drawn.labels.class_sizes(), [10, 10]);
/// assert_eq!(cut(&drawn.graph, &drawn.labels)?.edges, 10); // A quarter of the edges.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PlantedPartition {
    /// The number of nodes.
    pub nodes: usize,
    /// The exact number of edges.
    pub edges: usize,
    /// The number of classes.
    pub classes: usize,
    /// The share of the edges that stay inside a class.
    pub inside: f64,
    /// Whether expected degrees follow a power law with exponent 2.5, instead of being equal.
    pub hubs: bool,
}

impl Default for PlantedPartition {
    /// The benchmark graph *blocks*: a million nodes, ten million edges, ten classes, 75% inside.
    fn default() -> Self {
        Self { nodes: 1_000_000, edges: 10_000_000, classes: 10, inside: 0.75, hubs: false }
    }
}

impl PlantedPartition {
    /// Draws the graph.
    ///
    /// # Errors
    /// When a setting is out of range, or asks for more than half of the possible edges inside or
    /// between the classes.
    pub fn generate(&self, seed: Seed) -> Result<Labelled, GenerateError> {
        let &Self { nodes, edges, classes, inside, .. } = self;
        check_size(nodes, edges, classes)?;
        check_range("the share of edges inside classes", inside, 0.0, 1.0)?;
        let within = if classes == 1 { edges } else { (edges as f64 * inside).round() as usize };
        let pairs = |count: usize| count * count.saturating_sub(1) / 2;
        let room_within: usize = (0..classes).map(|class| pairs(self.class_size(class))).sum();

        // Until the last step, rank `r` of class `c` is node `r * classes + c`.
        let mut stream = seed.child("planted partition", 0).stream();
        let mut drawn = Vec::with_capacity(edges);
        for (name, count, room, same_class) in [
            ("the number of edges inside classes", within, room_within, true),
            (
                "the number of edges between classes",
                edges - within,
                pairs(nodes) - room_within,
                false,
            ),
        ] {
            check_range(name, count as f64, 0.0, (room / 2) as f64)?;
            drawn.extend(self.distinct_pairs(count, same_class, &mut stream));
        }

        let mut ids: Vec<u32> = (0..nodes as u32).collect();
        ids.shuffle(&mut stream);
        let id = |node: u32| ids[node as usize] as usize;
        let graph = Graph::from_edges(nodes, drawn.into_iter().map(|(a, b)| (id(a), id(b))))?;
        let known = (0..nodes).map(|node| (id(node as u32), node % classes));
        Ok(Labelled { graph, labels: Labels::from_known(nodes, known)? })
    }

    fn class_size(&self, class: usize) -> usize {
        (self.nodes - class).div_ceil(self.classes)
    }

    fn distinct_pairs(
        &self,
        count: usize,
        same_class: bool,
        stream: &mut Stream,
    ) -> Vec<(u32, u32)> {
        let mut pairs = Vec::with_capacity(count);
        while pairs.len() < count {
            let sorted = pairs.len();
            while pairs.len() < count {
                let class = stream.random_range(0..self.classes);
                let shift = if same_class { 0 } else { stream.random_range(1..self.classes) };
                let a = self.member(class, stream);
                let b = self.member((class + shift) % self.classes, stream);
                if a != b {
                    pairs.push((a.min(b), a.max(b)));
                }
            }
            pairs[sorted..].sort_unstable();
            // The stable sort sees two sorted runs and only merges them.
            pairs.sort();
            pairs.dedup();
        }
        pairs
    }

    fn member(&self, class: usize, stream: &mut Stream) -> u32 {
        let size = self.class_size(class);
        let uniform: f64 = stream.random();
        // Cubing gives rank r a chance of about r^(-2/3), hence degrees with exponent 2.5.
        let place = if self.hubs { uniform * uniform * uniform } else { uniform };
        let rank = ((place * size as f64) as usize).min(size - 1);
        (rank * self.classes + class) as u32
    }
}

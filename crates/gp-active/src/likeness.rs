//! How alike two nodes' places in the graph are.
//!
//! Random signals are averaged over neighbours a few times. They even out inside a community long
//! before they do between communities, so the angle between two nodes' signals tells the cases apart.

use gp_graph::{Graph, NodeId, Seed, memory};
use rand::RngExt;
use rayon::prelude::*;

pub(crate) const SIGNALS: usize = 16;
const SWEEPS: usize = 6;
/// The share of its own signals that a node keeps in a sweep, or two-sided graphs would oscillate.
const STAY: f32 = 0.25;
const SHARPNESS: i32 = 8;
/// On a larger graph the sweeps would cost as much as a prediction.
const MOST_EDGES: usize = 2_000_000;
const AHEAD: usize = 32;

/// One line of the cache.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Signals([f32; SIGNALS]);

/// Each node's signals, of length 1; or none, when all nodes count as alike.
pub(crate) struct Likeness(Vec<Signals>);

impl Likeness {
    /// `relative` brings a weight into the range of an `f32`.
    pub fn new(graph: &Graph, relative: impl Fn(f64) -> f64, seed: Seed) -> Self {
        if graph.edge_count() > MOST_EDGES {
            return Self(Vec::new());
        }
        Self::after(SWEEPS, graph, relative, seed)
    }

    /// With any number of sweeps, on a graph of any size.
    pub fn after(sweeps: usize, graph: &Graph, relative: impl Fn(f64) -> f64, seed: Seed) -> Self {
        let narrow = |all: &[f64]| Vec::from_iter(all.iter().map(|&w| relative(w) as f32));
        let (targets, weights) = (graph.targets(), graph.weights().map(narrow));
        let weight = |entry: usize| weights.as_ref().map_or(1.0, |weights| weights[entry]);
        let degree = |node| graph.row(node).map(weight).sum::<f32>().max(1e-30);
        let degrees: Vec<_> = graph.nodes().map(degree).collect();
        let volume = degrees.iter().map(|&degree| f64::from(degree)).sum::<f64>() as f32;
        let mut stream = seed.child("likeness", 0).stream();
        let noise = |degree: &f32| {
            let scale = degree.sqrt().recip();
            Signals(std::array::from_fn(|_| scale * (stream.random::<f32>() - 0.5)))
        };
        let mut signals = memory::collect(degrees.iter().map(noise));
        let mut next = memory::with_capacity(signals.len());
        for _ in 0..sweeps {
            let average = |node: usize| {
                let (signals, scale) = (&signals[..], (1.0 - STAY) / degrees[node]);
                let mut sum = added(Signals::default(), STAY, &signals[node]);
                for entry in graph.row(NodeId::new(node)) {
                    if let Some(later) = targets.get(entry + AHEAD) {
                        memory::prefetch(signals, later.index());
                    }
                    sum = added(sum, scale * weight(entry), &signals[targets[entry]]);
                }
                sum
            };
            let nodes = (0..signals.len()).into_par_iter().with_min_len(4096);
            nodes.map(average).collect_into_vec(&mut next);
            // What all nodes have in common would soon drown the rest.
            let with = |mean, (own, degree): (_, &f32)| added(mean, degree / volume, own);
            let mean = next.iter().zip(&degrees).fold(Signals::default(), with);
            for own in &mut next {
                let rest = added(*own, -1.0, &mean);
                *own =
                    added(Signals::default(), dot(&rest, &rest).sqrt().max(1e-18).recip(), &rest);
            }
            std::mem::swap(&mut signals, &mut next);
        }
        Self(signals)
    }

    /// The signals of a node, if they were worked out.
    pub fn signals(&self, node: NodeId) -> [f32; SIGNALS] {
        self.0[node].0
    }

    /// Starts loading what [`between`](Self::between) needs of `node`.
    #[inline]
    pub fn prefetch(&self, node: NodeId) {
        if !self.0.is_empty() {
            memory::prefetch(&self.0, node.index());
        }
    }

    /// From nearly 0 to 1, and exactly the same both ways round.
    #[inline]
    pub fn between(&self, a: NodeId, b: NodeId) -> f64 {
        if self.0.is_empty() {
            return 1.0;
        }
        (0.5 + 0.499 * f64::from(dot(&self.0[a], &self.0[b]))).powi(SHARPNESS)
    }
}

#[inline(always)]
fn added(mut sum: Signals, factor: f32, other: &Signals) -> Signals {
    for place in 0..SIGNALS {
        sum.0[place] += factor * other.0[place];
    }
    sum
}

/// Summed four abreast, which compiles to vector instructions.
#[inline(always)]
fn dot(Signals(a): &Signals, Signals(b): &Signals) -> f32 {
    let pair = |at: usize| a[at] * b[at] + a[at + 8] * b[at + 8];
    let four = |at: usize| pair(at) + pair(at + 4);
    (four(0) + four(2)) + (four(1) + four(3))
}

#[cfg(test)]
mod tests {
    use gp_graph::generate::{Labelled, PlantedPartition};

    use super::*;

    #[test]
    fn edges_inside_a_block_are_more_alike_than_those_between_blocks() {
        let planted = PlantedPartition { nodes: 1000, edges: 10_000, ..Default::default() };
        let Labelled { graph, labels } = planted.generate(Seed(1)).unwrap();
        let likeness = Likeness::new(&graph, |weight| weight, Seed(2));
        let [between, inside] = [false, true].map(|same| {
            let edges = graph.edges().filter(|e| (labels[e.source] == labels[e.target]) == same);
            let all: Vec<_> = edges.map(|e| likeness.between(e.source, e.target)).collect();
            all.iter().sum::<f64>() / all.len() as f64
        });
        assert!(inside > 3.0 * between, "{inside} and {between}");
    }
}

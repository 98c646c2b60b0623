//! A batch of random trees, side by side in the lanes of a vector, and the samples that they give.

use std::ops::{Add, Mul};

use bytemuck::Pod;
use gp_graph::{Cancelled, Graph, NodeId, Run, memory};
use gp_trees::{Preorder, TreeSampler};
use rayon::prelude::*;

use crate::error::Result;
use crate::lanes::{Aligned, Lanes, vectorized};
use crate::network::inverse;

/// How many trees share one sweep over the edges.
pub(super) const BATCH: usize = 8;
const CHUNK: usize = 4096;
const AHEAD: usize = 16;

/// What samples are computed in. Without weights they come from counts, which an `f32` holds.
pub(super) trait Real:
    Pod + Send + Sync + Into<f64> + Add<Output = Self> + Mul<Output = Self>
{
    fn of(value: f64) -> Self;

    /// The weight of an entry, in a graph that this type is used for.
    fn weight(graph: &Graph, entry: usize, scale: f64) -> Self;
}

impl Real for f32 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        value as f32
    }

    #[inline(always)]
    fn weight(_: &Graph, _: usize, _: f64) -> Self {
        1.0
    }
}

impl Real for f64 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn weight(graph: &Graph, entry: usize, scale: f64) -> Self {
        graph.weight_at(entry) * scale
    }
}

/// The sum of an edge's samples, and of their squared distances from the mean before them.
pub(super) type Tally = [f64; 2];
/// A node's place in the preorder of each tree, and the size of its subtree there.
type Spans = [Lanes<u32, BATCH>; 2];

pub(super) struct Batch<'g, T> {
    graph: &'g Graph,
    scale: f64,
    spans: Aligned<Spans>,
    /// One over the weight of the edges along which a node could have its parent.
    chances: Aligned<Lanes<T, BATCH>>,
    /// For each node, the number of its neighbours that are lower.
    lower: Vec<u32>,
}

impl<'g, T: Real> Batch<'g, T> {
    pub fn new(graph: &'g Graph, scale: f64) -> Self {
        let lower = |node| graph.neighbors(node).partition_point(|&other| other < node) as u32;
        let (spans, chances) =
            (Aligned::zeroed(graph.node_count()), Aligned::zeroed(graph.node_count()));
        Self { graph, scale, spans, chances, lower: graph.nodes().map(lower).collect() }
    }

    pub fn draw(&mut self, sampler: &TreeSampler, first: usize, run: &Run) -> Result<()> {
        let draw = |tree| Ok(Preorder::of(&sampler.sample(&run.child("tree", tree))?));
        let drawn: std::result::Result<Vec<_>, Cancelled> =
            (first..first + BATCH).into_par_iter().map(draw).collect();
        let drawn = drawn?;
        self.spans.par_iter_mut().enumerate().with_min_len(CHUNK).for_each(
            |(node, [places, sizes])| {
                for (tree, preorder) in drawn.iter().enumerate() {
                    let span = preorder.span(NodeId::new(node));
                    (places.0[tree], sizes.0[tree]) = (span.start as u32, span.len() as u32);
                }
            },
        );

        let (graph, scale, spans) = (self.graph, self.scale, &*self.spans);
        self.chances.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, chances)| {
            vectorized(
                #[inline(always)]
                || {
                    for (node, chance) in (chunk * CHUNK..).map(NodeId::new).zip(chances) {
                        let mut open = Lanes::<T, BATCH>::zero();
                        for entry in graph.row(node) {
                            prefetch_ahead(graph, entry, spans);
                            let weight = Lanes([T::weight(graph, entry, scale); BATCH]);
                            open +=
                                if_outside(&spans[node], &spans[graph.targets()[entry]], weight);
                        }
                        *chance = open.map(|open| T::of(inverse(open.into())));
                    }
                },
            );
        });
        Ok(())
    }

    /// Adds the batch to the tallies of `earlier` trees, and returns the greatest sum of squares.
    pub fn tally(&self, mut tallies: &mut [Tally], earlier: usize) -> f64 {
        let (graph, spans, chances) = (self.graph, &*self.spans, &*self.chances);
        let upper =
            |node: NodeId| graph.row(node).start + self.lower[node] as usize..graph.row(node).end;
        let jobs = (0..graph.node_count()).step_by(CHUNK).map(|first| {
            let nodes = (first..graph.node_count().min(first + CHUNK)).map(NodeId::new);
            let edges = nodes.clone().map(|node| upper(node).len()).sum();
            (nodes, tallies.split_off_mut(..edges).unwrap_or_default())
        });
        let (to_mean, kept) = (1.0 / earlier.max(1) as f64, f64::from(earlier > 0));
        let scatters = jobs.collect::<Vec<_>>().into_par_iter().map(|(nodes, tallies)| {
            vectorized(
                #[inline(always)]
                || {
                    let (mut tallies, mut most) = (tallies.iter_mut(), 0f64);
                    for a in nodes {
                        for (entry, [sum, scatter]) in upper(a).zip(&mut tallies) {
                            prefetch_ahead(graph, entry, spans);
                            prefetch_ahead(graph, entry, chances);
                            let (b, weight) =
                                (graph.targets()[entry], T::weight(graph, entry, self.scale));
                            let either = if_outside(&spans[a], &spans[b], chances[a])
                                + if_outside(&spans[b], &spans[a], chances[b]);
                            let samples = either * weight;
                            let gaps = samples + Lanes([T::of(-*sum * to_mean); BATCH]);
                            *sum = kept * *sum + total(samples);
                            *scatter += total(gaps * gaps);
                            most = if *scatter > most { *scatter } else { most };
                        }
                    }
                    most
                },
            )
        });
        scatters.reduce(|| 0.0, f64::max)
    }
}

/// `value` for the trees in which `other` is no descendant of `own`, else 0.
#[inline(always)]
fn if_outside<T: Real>(
    [places, sizes]: &Spans,
    other: &Spans,
    value: Lanes<T, BATCH>,
) -> Lanes<T, BATCH> {
    let is_outside = |tree: usize| other[0].0[tree].wrapping_sub(places.0[tree]) >= sizes.0[tree];
    Lanes::from_fn(|tree| if is_outside(tree) { value.0[tree] } else { T::zeroed() })
}

#[inline(always)]
fn total<T: Real>(Lanes([a, b, c, d, e, f, g, h]): Lanes<T, BATCH>) -> f64 {
    (((a + e) + (c + g)) + ((b + f) + (d + h))).into()
}

#[inline(always)]
fn prefetch_ahead<T>(graph: &Graph, entry: usize, values: &[T]) {
    if let Some(soon) = graph.targets().get(entry + AHEAD) {
        memory::prefetch(values, soon.index());
    }
}

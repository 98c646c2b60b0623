//! Spielman and Srivastava's embedding, in which resistances are squared distances.

use gp_graph::{Graph, NodeId, Run, memory};
use rand::Rng;

use super::Accuracy;
use super::core::Bridges;
use crate::System;
use crate::error::{ResistanceError, Result, check_finite, check_memory};
use crate::exact::COLUMNS_AT_ONCE;
use crate::weights::{VERY_STIFF, WeightRange};

/// The most that the nodes times the dimensions of a [`Projection`] may be, at 8 bytes each.
pub const MAX_PROJECTION_VALUES: usize = 1 << 29;

/// A point for each node, from which the resistance of any pair is estimated in
/// `O(dimensions + log nodes)`.
///
/// # Guarantee
/// With probability `1 − delta`, the relative error of a given pair is at most `epsilon`. For `k`
/// pairs at once, divide `delta` by `k`. Bridges add no error.
///
/// # Complexity
/// About `4 ln(2 / delta) / epsilon²` dimensions. Each takes a solve, and a value for every node.
///
/// # Reference
/// D. A. Spielman and N. Srivastava, "Graph sparsification by effective resistances", STOC 2008.
///
/// # Example
/// ```
/// use gp_resistance::gp_graph::{Graph, NodeId, Run};
/// use gp_resistance::{Accuracy, Projection};
///
/// let square = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3), (3, 0)])?;
/// let points = Projection::new(&square, Accuracy::new(0.2, 0.01)?, &Run::seeded(7))?;
/// let across = points.resistance(NodeId(0), NodeId(2))?;
/// assert!((across - 1.0).abs() < 0.2); // 2 in parallel with 2.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Projection {
    nodes: usize,
    bridges: Bridges,
    dimensions: usize,
    points: Vec<f64>,
}

impl Projection {
    /// Solves for random currents along the edges.
    ///
    /// # Errors
    /// At once past [`MAX_PROJECTION_VALUES`], or when weights on cycles are more than 1e12 apart.
    /// Also when a solve fails, or `run` is cancelled.
    pub fn new(graph: &Graph, accuracy: Accuracy, run: &Run) -> Result<Self> {
        let (bridges, core) = Bridges::split(graph)?;
        let range = WeightRange::of(&core);
        if range.spread() > VERY_STIFF {
            return Err(range.too_wide());
        }
        let dimensions = Self::dimensions(accuracy);
        if dimensions > MAX_PROJECTION_VALUES / core.node_count().max(1) {
            let limit = MAX_PROJECTION_VALUES as u64;
            return Err(ResistanceError::TooAccurate { what: "coordinates", limit });
        }
        let tolerance = 1e-5 * accuracy.epsilon / range.spread().sqrt();
        let solver = System::new(&core).tolerance(tolerance).solves(dimensions).prepare(run)?;

        check_memory(core.node_count() * dimensions)?;
        let mut points = memory::zeroed(core.node_count() * dimensions);
        for first in (0..dimensions).step_by(COLUMNS_AT_ONCE) {
            run.report("projecting", first as u64, dimensions as u64)?;
            let currents = random_currents(&core, dimensions, &run.child("signs", first));
            let solution = solver.solve(currents.as_flattened(), COLUMNS_AT_ONCE, run)?;
            let found = solution.values.chunks_exact(COLUMNS_AT_ONCE);
            for (point, found) in points.chunks_exact_mut(dimensions).zip(found) {
                point[first..first + COLUMNS_AT_ONCE].copy_from_slice(found);
            }
        }
        Ok(Self { nodes: graph.node_count(), bridges, dimensions, points })
    }

    /// The number of dimensions that `accuracy` takes, by Achlioptas's bound for random signs.
    pub fn dimensions(accuracy: Accuracy) -> usize {
        // A hundredth of the error is left to the solver.
        let epsilon = 0.99 * accuracy.epsilon;
        let needed = accuracy.exponent(1) / (epsilon.powi(2) / 4.0 - epsilon.powi(3) / 6.0);
        ((needed / COLUMNS_AT_ONCE as f64).ceil() * COLUMNS_AT_ONCE as f64) as usize
    }

    /// The estimated resistance between two nodes.
    ///
    /// # Errors
    /// When a node does not exist, or the resistance overflows.
    pub fn resistance(&self, a: NodeId, b: NodeId) -> Result<f64> {
        let (node, nodes) = (a.max(b).index(), self.nodes);
        if node >= nodes {
            return Err(gp_graph::GraphError::NoSuchNode { node, nodes }.into());
        }
        let Some(route) = self.bridges.route(a, b) else { return Ok(f64::INFINITY) };
        let point =
            |node: NodeId| &self.points[node.index() * self.dimensions..][..self.dimensions];
        let gaps = point(route.ends.0).iter().zip(point(route.ends.1)).map(|(a, b)| a - b);
        let resistance = gaps.fold(route.bridges, |sum, gap| sum + gap * gap);
        check_finite(&[resistance])?;
        Ok(resistance)
    }
}

/// Each edge carries `±√(weight / dimensions)` in each column.
fn random_currents(graph: &Graph, dimensions: usize, run: &Run) -> Vec<[f64; COLUMNS_AT_ONCE]> {
    let mut stream = run.seed.stream();
    let mut currents: Vec<[f64; COLUMNS_AT_ONCE]> = memory::zeroed(graph.node_count());
    for edge in graph.edges() {
        let (signs, size) = (stream.next_u64(), edge.weight.sqrt() / (dimensions as f64).sqrt());
        let along: [f64; COLUMNS_AT_ONCE] =
            std::array::from_fn(|column| if signs >> column & 1 == 1 { size } else { -size });
        currents[edge.source].iter_mut().zip(along).for_each(|(sum, current)| *sum += current);
        currents[edge.target].iter_mut().zip(along).for_each(|(sum, current)| *sum -= current);
    }
    currents
}

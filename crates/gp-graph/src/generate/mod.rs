//! Seeded graphs in which every node has a label, for tests and benchmarks.
//!
//! ```
//! use gp_graph::{Seed, generate::PlantedPartition};
//!
//! let blocks = PlantedPartition { nodes: 1000, edges: 5000, ..Default::default() };
//! let labelled = blocks.generate(Seed(7))?;
//! assert_eq!(labelled.graph.edge_count(), 5000);
//! # Ok::<(), gp_graph::generate::GenerateError>(())
//! ```

mod planted;
mod shapes;

use rand::RngExt;

pub use planted::PlantedPartition;
pub use shapes::{barbell, caterpillar, grid, path, random_tree, star};

use crate::{Graph, GraphError, Labels, Seed, memory};

/// The most edges that a generator makes.
pub const MAX_GENERATED_EDGES: usize = 1_000_000_000;

/// A graph with the class of every node.
#[derive(Debug, Clone, PartialEq)]
pub struct Labelled {
    /// The graph.
    pub graph: Graph,
    /// The classes of its nodes.
    pub labels: Labels,
}

/// Why a graph cannot be generated.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// A setting is out of range.
    #[error("{name} is {value}, but must be from {least} to {most}")]
    OutOfRange {
        /// What the setting is called.
        name: &'static str,
        /// The value given.
        value: f64,
        /// The least value that works with the other settings.
        least: f64,
        /// The greatest such value.
        most: f64,
    },
    /// The result would not be a valid graph.
    #[error(transparent)]
    Graph(#[from] GraphError),
}

fn check_range(name: &'static str, value: f64, least: f64, most: f64) -> Result<(), GenerateError> {
    if (least..=most).contains(&value) {
        Ok(())
    } else {
        Err(GenerateError::OutOfRange { name, value, least, most })
    }
}

fn check_size(nodes: usize, edges: usize, classes: usize) -> Result<(), GenerateError> {
    let most = MAX_GENERATED_EDGES as f64;
    check_range("the number of nodes", nodes as f64, 1.0, most)?;
    check_range("the number of edges", edges as f64, 0.0, most)?;
    check_range("the number of classes", classes as f64, 1.0, nodes as f64)?;
    check_memory(nodes, edges, 24)
}

fn check_memory(nodes: usize, edges: usize, bytes_an_edge: usize) -> Result<(), GenerateError> {
    let bytes = nodes.saturating_mul(32).saturating_add(edges.saturating_mul(bytes_an_edge));
    Ok(memory::check(bytes).map_err(GraphError::from)?)
}

/// The same edges with random weights, log-uniform over `orders` orders of magnitude below 1.
///
/// # Complexity
/// `O(nodes + edges)`.
///
/// # Errors
/// When `orders` is not between 0 and 300.
///
/// # Example
/// ```
/// use gp_graph::{Seed, generate};
///
/// let path = generate::path(4, 1)?.graph;
/// let weighted = generate::with_random_weights(&path, 2.0, Seed(7))?;
/// assert_eq!(weighted.edge_count(), 3);
/// assert!(weighted.edges().all(|edge| (0.01..=1.0).contains(&edge.weight)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn with_random_weights(graph: &Graph, orders: f64, seed: Seed) -> Result<Graph, GenerateError> {
    check_range("the number of orders of magnitude", orders, 0.0, 300.0)?;
    check_memory(graph.node_count(), graph.edge_count(), 48)?;
    let mut stream = seed.child("weights", 0).stream();
    let edges = graph.edges().map(|edge| {
        (edge.source.index(), edge.target.index(), 10f64.powf(-orders * stream.random::<f64>()))
    });
    Ok(Graph::from_weighted_edges(graph.node_count(), edges)?)
}

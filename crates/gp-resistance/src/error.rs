//! Why a solve or a resistance was refused.

use gp_graph::{Cancelled, Graph, GraphError, NodeId, memory};

use crate::MAX_DENSE_NODES;

/// What this crate's functions return.
pub type Result<T> = std::result::Result<T, ResistanceError>;

/// Why a solve or a resistance was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ResistanceError {
    /// The dense pseudoinverse would be too large.
    #[error(
        "the dense pseudoinverse takes at most {MAX_DENSE_NODES} nodes, and the graph has {nodes}; \
         a `Solver` multiplies by it without forming it"
    )]
    TooLargeForDense {
        /// The number of nodes.
        nodes: usize,
    },
    /// The Cholesky factor would be too large.
    #[error(
        "the graph is too large and too well connected for exact resistances of all its {edges} \
         edges; estimate them, or ask for single pairs"
    )]
    TooMuchFill {
        /// The number of edges.
        edges: usize,
    },
    /// An estimate would take too much time or memory.
    #[error(
        "this accuracy takes more than {limit} {what}; allow a larger error, or ask for the exact \
         resistances of single pairs"
    )]
    TooAccurate {
        /// What runs out.
        what: &'static str,
        /// How many of them are allowed.
        limit: u64,
    },
    /// An iteration stopped short of its tolerance.
    #[error(
        "the solver did not settle in {iterations} iterations; drop the lightest edges, or ignore \
         the weights"
    )]
    NotConverged {
        /// The relative residual reached.
        residual: f64,
        /// The one asked for.
        tolerance: f64,
        /// The iterations spent.
        iterations: usize,
    },
    /// Rounding would spoil the answer.
    #[error(
        "weights from {lightest:e} to {heaviest:e} are too far apart for this method on this \
         graph; drop the lightest edges"
    )]
    WeightSpread {
        /// The least weight.
        lightest: f64,
        /// The greatest weight.
        heaviest: f64,
    },
    /// The answer is too large for an `f64`.
    #[error("the result is beyond 1.8e308; multiply all weights by a constant")]
    Overflow,
    /// A slice has the wrong length.
    #[error("the {what} has {found} entries, but {expected} are needed")]
    Length {
        /// Which slice.
        what: &'static str,
        /// Its length.
        found: usize,
        /// The right length.
        expected: usize,
    },
    /// A number is out of range.
    #[error("{what} must be {expected}, and {value} is not")]
    OutOfRange {
        /// Which number.
        what: &'static str,
        /// The value given.
        value: f64,
        /// The values allowed.
        expected: &'static str,
    },
    /// A node does not exist, a labelling belongs to another graph, or memory cannot hold the job.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// The listener stopped the job.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

pub(crate) fn check_length(what: &'static str, found: usize, expected: usize) -> Result<()> {
    if found == expected { Ok(()) } else { Err(ResistanceError::Length { what, found, expected }) }
}

/// Checks that memory can hold so many more `f64`s.
pub(crate) fn check_memory(numbers: usize) -> Result<()> {
    Ok(memory::check(numbers.saturating_mul(size_of::<f64>())).map_err(GraphError::from)?)
}

pub(crate) fn check_fraction(what: &'static str, value: f64) -> Result<()> {
    if value > 0.0 && value < 1.0 {
        return Ok(());
    }
    Err(ResistanceError::OutOfRange { what, value, expected: "above 0 and below 1" })
}

pub(crate) fn check_finite(values: &[f64]) -> Result<()> {
    if values.iter().all(|value| value.is_finite()) {
        Ok(())
    } else {
        Err(ResistanceError::Overflow)
    }
}

pub(crate) fn check_pairs(graph: &Graph, pairs: &[(NodeId, NodeId)]) -> Result<()> {
    let nodes = graph.node_count();
    match pairs.iter().map(|&(a, b)| a.max(b).index()).find(|&node| node >= nodes) {
        Some(node) => Err(GraphError::NoSuchNode { node, nodes }.into()),
        None => Ok(()),
    }
}

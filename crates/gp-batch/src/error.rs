//! Why a prediction cannot be made.

use gp_graph::{Cancelled, GraphError};
use gp_model::ModelError;
use gp_resistance::ResistanceError;
use gp_trees::TreeError;

/// A result whose error is a [`PredictError`] by default.
pub type Result<T, E = PredictError> = std::result::Result<T, E>;

/// Why a prediction cannot be made.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PredictError {
    /// There is nothing to learn from.
    #[error("{}", ModelError::NoLabels)]
    NoLabels,
    /// The table of scores would be too large.
    #[error("{}", ModelError::TooManyScores { nodes: *nodes, classes: *classes })]
    TooManyScores {
        /// The number of nodes.
        nodes: usize,
        /// The number of classes.
        classes: usize,
    },
    /// The features or the links were made for another graph.
    #[error("{}", ModelError::ForeignEvidence)]
    ForeignEvidence,
    /// The labels do not belong to the graph.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// A tree method failed.
    #[error(transparent)]
    Tree(#[from] TreeError),
    /// A linear system could not be solved, or a setting of its method is out of range.
    #[error(transparent)]
    Solver(ResistanceError),
    /// The progress listener stopped the job.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<ResistanceError> for PredictError {
    fn from(error: ResistanceError) -> Self {
        match error {
            ResistanceError::Cancelled(cancelled) => cancelled.into(),
            other => Self::Solver(other),
        }
    }
}

impl From<ModelError> for PredictError {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::NoLabels => Self::NoLabels,
            ModelError::TooManyScores { nodes, classes } => Self::TooManyScores { nodes, classes },
            ModelError::ForeignEvidence => Self::ForeignEvidence,
            ModelError::Graph(error) => error.into(),
            ModelError::Cancelled(cancelled) => cancelled.into(),
        }
    }
}

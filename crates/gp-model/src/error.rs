//! Why a model cannot be fitted.

use gp_graph::{Cancelled, Graph, GraphError, Labels};

/// The most that the number of nodes times the number of classes may be.
///
/// Methods keep up to three tables of that many four-byte scores.
pub const MAX_SCORES: usize = 1_200_000_000;

/// Why a model cannot be fitted.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ModelError {
    /// There is nothing to learn from.
    #[error("no label is known; give at least one node a label")]
    NoLabels,
    /// The table of scores would be too large.
    #[error(
        "{nodes} nodes times {classes} classes is more than the limit of {MAX_SCORES}; check that \
         the labels are classes and not ids, or merge the rare ones"
    )]
    TooManyScores {
        /// The number of nodes.
        nodes: usize,
        /// The number of classes.
        classes: usize,
    },
    /// The labels, or a node, do not belong to the graph.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// The progress listener stopped the job.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl ModelError {
    /// Checks a job against [`MAX_SCORES`].
    ///
    /// # Errors
    /// When it is past that limit.
    pub fn check_size(nodes: usize, classes: usize) -> Result<(), Self> {
        if nodes.saturating_mul(classes) > MAX_SCORES {
            return Err(Self::TooManyScores { nodes, classes });
        }
        Ok(())
    }

    /// What every method asks of its input.
    pub(crate) fn check_input(graph: &Graph, known: &Labels) -> Result<(), Self> {
        known.check_fits(graph)?;
        known.known().next().ok_or(Self::NoLabels)?;
        Self::check_size(graph.node_count(), known.class_count())
    }
}

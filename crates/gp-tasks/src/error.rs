//! Why a task cannot be done.

use gp_active::ActiveError;
use gp_batch::PredictError;
use gp_graph::Cancelled;
use gp_model::ModelError;
use gp_report::ReportError;

use crate::METHODS;

/// Why a task cannot be done.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TaskError {
    /// No method has this name.
    #[error("no method is called {name:?}; use one of {}", method_names())]
    UnknownMethod {
        /// The name given.
        name: String,
    },
    /// The share of labels to train on is out of range.
    #[error("the share of labels to keep is {share}, but must lie between 0 and 1, as 0.05 does")]
    BadShare {
        /// The share given.
        share: f64,
    },
    /// Training takes every label.
    #[error(
        "training takes all {labels} labels, so none is left to test on; give more labels or train on fewer"
    )]
    NothingHidden {
        /// The number of labels.
        labels: usize,
    },
    /// A simulated budget leaves no label known, or none hidden.
    #[error("the budget is {budget}, but must be at least 1 and leave one of the {labels} labels")]
    BadBudget {
        /// The budget given.
        budget: usize,
        /// The number of labels.
        labels: usize,
    },
    /// A request for nodes to label does not fit the graph.
    #[error(transparent)]
    Select(#[from] ActiveError),
    /// The method failed.
    #[error(transparent)]
    Predict(#[from] PredictError),
    /// A report could not be made.
    #[error(transparent)]
    Report(#[from] ReportError),
    /// The progress listener stopped the job.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<ModelError> for TaskError {
    fn from(error: ModelError) -> Self {
        Self::Predict(error.into())
    }
}

fn method_names() -> String {
    METHODS.iter().map(|method| method.name).collect::<Vec<_>>().join(", ")
}

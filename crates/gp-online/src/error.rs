//! What a learner, a bound or an adversary can refuse.

use gp_graph::{Cancelled, GraphError, NodeId};

/// The most memory that a learner may set aside for its classes.
const MOST_BYTES: u64 = 16 << 30;

/// Why a request was refused. A learner that refuses a label stays as it was.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum OnlineError {
    /// A node does not exist or was given two classes, or a weight or a size is wrong.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// A node that is asked, or that a bound covers, has no label.
    #[error("node {node} has no label; give it one")]
    Unlabelled {
        /// The node.
        node: NodeId,
    },
    /// An order lists a node twice.
    #[error("node {node} is asked twice; list each node once")]
    AskedTwice {
        /// The node.
        node: NodeId,
    },
    /// A learner that keeps numbers for each class would need more than 16 GiB.
    #[error("{classes} classes could take this learner more than 16 GiB here; use WTA")]
    TooManyClasses {
        /// The number of classes, with the one that was refused.
        classes: usize,
    },
    /// The search for a lower bound is too large.
    #[error(
        "roots × nodes × cut size is {steps}, above the limit of {most}; lower the cut size, or keep the forest's own roots"
    )]
    SearchTooLarge {
        /// The size of the search.
        steps: u64,
        /// The limit.
        most: u64,
    },
    /// A list does not have one entry for each edge or node.
    #[error("there are {given} {what}, but the graph needs {needed}")]
    WrongLength {
        /// What the list holds.
        what: &'static str,
        /// Its length.
        given: usize,
        /// The length that fits the graph.
        needed: usize,
    },
    /// The kernel of the Perceptron on a graph has an entry that no `f64` holds.
    #[error(
        "the weights are too far apart for the Perceptron on the whole graph; use gpa, which runs on a spanning tree, or ignore the weights"
    )]
    KernelOverflow,
    /// The Laplacian solver failed.
    #[cfg(feature = "solver")]
    #[error(transparent)]
    Solver(#[from] gp_resistance::ResistanceError),
    /// The listener of the run stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl OnlineError {
    pub(crate) fn check_classes(classes: usize, bytes_each: usize) -> Result<(), Self> {
        if (classes as u64).saturating_mul(bytes_each as u64) > MOST_BYTES {
            return Err(Self::TooManyClasses { classes });
        }
        Ok(())
    }

    pub(crate) fn check_length(
        what: &'static str,
        given: usize,
        needed: usize,
    ) -> Result<(), Self> {
        if given == needed { Ok(()) } else { Err(Self::WrongLength { what, given, needed }) }
    }

    #[inline]
    pub(crate) fn check_node(node: NodeId, nodes: usize) -> Result<(), Self> {
        let node = node.index();
        if node < nodes { Ok(()) } else { Err(GraphError::NoSuchNode { node, nodes }.into()) }
    }
}

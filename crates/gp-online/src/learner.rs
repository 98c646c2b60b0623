//! What all online learners have in common.

use gp_graph::{ClassId, GraphError, NodeId, memory};

use crate::OnlineError;

/// Predicts the classes of nodes from those revealed so far.
///
/// # Complexity
/// Each learner states its own.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 1.3, for the protocol.
///
/// # Example
/// ```
/// use gp_online::gp_graph::{ClassId, Graph, NodeId};
/// use gp_online::{Learner, MajorityVote};
///
/// let edge = Graph::from_edges(2, [(0, 1)])?;
/// let mut learner: Box<dyn Learner> = Box::new(MajorityVote::new(&edge));
/// assert_eq!(learner.predict(NodeId(1)), None);
/// learner.reveal(NodeId(0), ClassId::new(2))?;
/// assert_eq!(learner.predict(NodeId(1)), Some(ClassId::new(2)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Learner {
    /// The class of `node`, or `None` when nothing speaks for any class or there is no such node. A
    /// revealed node has its label. Asking changes no later answer.
    fn predict(&mut self, node: NodeId) -> Option<ClassId>;

    /// Learns the class of `node`. It need not have been predicted, and the class may be new.
    /// Revealing the same label again does nothing.
    ///
    /// # Errors
    /// When the node does not exist, or was revealed with another class.
    fn reveal(&mut self, node: NodeId, class: ClassId) -> Result<(), OnlineError>;

    /// The memory that it is sure to set aside for each class.
    fn bytes_per_class(&self) -> usize {
        0
    }

    /// Checks that memory can hold what it sets aside for so many more `classes`.
    ///
    /// # Errors
    /// [`GraphError::OutOfMemory`] when it cannot.
    fn check_room_for(&self, classes: usize) -> Result<(), GraphError> {
        Ok(memory::check(classes.saturating_mul(self.bytes_per_class()))?)
    }
}

impl<L: Learner + ?Sized> Learner for Box<L> {
    fn predict(&mut self, node: NodeId) -> Option<ClassId> {
        (**self).predict(node)
    }

    fn reveal(&mut self, node: NodeId, class: ClassId) -> Result<(), OnlineError> {
        (**self).reveal(node, class)
    }

    fn bytes_per_class(&self) -> usize {
        (**self).bytes_per_class()
    }
}

/// Whether `class` is news for a node that has the label `known`, if any.
#[inline]
pub(crate) fn is_news(
    node: NodeId,
    known: Option<ClassId>,
    class: ClassId,
) -> Result<bool, OnlineError> {
    match known {
        Some(first) if first != class => {
            let (node, first, second) = (node.index(), first.index(), class.index());
            Err(GraphError::ConflictingLabels { node, first, second }.into())
        }
        _ => Ok(known.is_none()),
    }
}

/// The lower of two classes, either of which may be missing.
#[inline]
pub(crate) fn lowest(a: Option<ClassId>, b: Option<ClassId>) -> Option<ClassId> {
    a.min(b).or(a).or(b)
}

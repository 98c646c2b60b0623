//! The learner's side of the protocol: where to step next.

mod baselines;
mod cga;
mod max;
mod sum;

use gp_graph::NodeId;

pub use baselines::{BreadthFirst, DepthFirst, Random};
pub use cga::Cga;
pub use max::MaxCga;
pub use sum::SumCga;

/// Chooses the visited node to step from. Nodes are numbered in the order of their visits.
///
/// Nobody announces the *frontier*, the visited nodes that have an unvisited neighbour. A strategy
/// proposes nodes until one proves to be on it; the others are retired for good.
///
/// # Complexity
/// A whole walk makes one visit, one retirement and about two proposals for each node.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 5.2. There the frontier is announced.
///
/// # Example
/// ```
/// use gp_explore::gp_graph::NodeId;
/// use gp_explore::{DepthFirst, Strategy};
///
/// let strategy: &mut dyn Strategy<char> = &mut DepthFirst::default();
/// strategy.visit(&['a'], &[]);
/// strategy.visit(&['a', 'b'], &[(NodeId(0), 1.0)]);
/// assert_eq!(strategy.propose(), Some(NodeId(1)));
/// strategy.retire(NodeId(1));
/// assert_eq!(strategy.propose(), Some(NodeId(0)));
/// ```
pub trait Strategy<L> {
    /// Hears of a new node. `labels` has those of all visited nodes, the new one last, and `edges`
    /// leads from it to earlier ones.
    fn visit(&mut self, labels: &[L], edges: &[(NodeId, f64)]);

    /// The best node that is not retired, or `None` when all are. The answer stays the same until
    /// the next visit or retirement.
    fn propose(&mut self) -> Option<NodeId>;

    /// Hears that `node`, the one just proposed, has no unvisited neighbour.
    fn retire(&mut self, node: NodeId);
}

impl<L, W: Strategy<L> + ?Sized> Strategy<L> for Box<W> {
    fn visit(&mut self, labels: &[L], edges: &[(NodeId, f64)]) {
        (**self).visit(labels, edges);
    }

    fn propose(&mut self) -> Option<NodeId> {
        (**self).propose()
    }

    fn retire(&mut self, node: NodeId) {
        (**self).retire(node);
    }
}

/// How the losses on the edges of a path make its length.
///
/// # Complexity
/// A join takes `O(1)`. For a walk, see [`MaxCga`] and [`SumCga`].
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 5.3.
///
/// # Example
/// ```
/// use gp_explore::PathLength;
///
/// assert_eq!(PathLength::Max.join(2.0, 3.0), 3.0);
/// assert_eq!(PathLength::Sum.join(2.0, 3.0), 5.0);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum PathLength {
    /// The largest of them, as in [`MaxCga`].
    #[default]
    Max,
    /// Their sum, as in [`SumCga`].
    Sum,
}

impl PathLength {
    /// CGA with this path length.
    pub fn cga<'f, L>(self, loss: impl Fn(&L, &L) -> f64 + 'f) -> Box<dyn Strategy<L> + 'f> {
        match self {
            Self::Max => Box::new(MaxCga::new(loss)),
            Self::Sum => Box::new(SumCga::new(loss)),
        }
    }

    /// The length of two paths, joined end to end.
    #[inline]
    pub fn join(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Max => a.max(b),
            Self::Sum => a + b,
        }
    }
}

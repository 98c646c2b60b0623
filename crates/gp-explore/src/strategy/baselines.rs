//! The strategies that ignore the labels. Each can err on nearly every node at a merging degree of 4.

use std::ops::Range;

use gp_graph::{NodeId, Seed, Stream};
use rand::RngExt;

use super::Strategy;

/// Steps from the newest node of the frontier.
///
/// # Complexity
/// `O(1)` amortised time a call, and at most 4 bytes a node, plus the slack of a growing vector.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 5.4 and Figure 5.5.
///
/// # Example
/// ```
/// use gp_explore::gp_graph::{Graph, NodeId};
/// use gp_explore::{DepthFirst, Stored};
///
/// let tree = Graph::from_edges(4, [(0, 1), (0, 2), (1, 3)])?;
/// let labels = ['a', 'b', 'c', 'd'].map(Some);
/// let mut explorer = Stored::new(&tree, &labels)?.explorer(DepthFirst::default(), NodeId(0))?;
/// while explorer.step()?.is_some() {}
/// assert_eq!(explorer.labels(), ['a', 'b', 'd', 'c']);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct DepthFirst(Vec<NodeId>);

impl<L> Strategy<L> for DepthFirst {
    fn visit(&mut self, labels: &[L], _: &[(NodeId, f64)]) {
        self.0.push(NodeId::new(labels.len() - 1));
    }

    fn propose(&mut self) -> Option<NodeId> {
        self.0.last().copied()
    }

    fn retire(&mut self, _: NodeId) {
        self.0.pop();
    }
}

/// Steps from the oldest node of the frontier.
///
/// # Complexity
/// `O(1)` time a call, and `O(1)` memory.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 5.4.
///
/// # Example
/// ```
/// use gp_explore::gp_graph::{Graph, NodeId};
/// use gp_explore::{BreadthFirst, Stored};
///
/// let tree = Graph::from_edges(4, [(0, 1), (0, 2), (1, 3)])?;
/// let labels = ['a', 'b', 'c', 'd'].map(Some);
/// let mut explorer = Stored::new(&tree, &labels)?.explorer(BreadthFirst::default(), NodeId(0))?;
/// while explorer.step()?.is_some() {}
/// assert_eq!(explorer.labels(), ['a', 'b', 'c', 'd']);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct BreadthFirst(Range<usize>);

impl<L> Strategy<L> for BreadthFirst {
    fn visit(&mut self, labels: &[L], _: &[(NodeId, f64)]) {
        self.0.end = labels.len();
    }

    fn propose(&mut self) -> Option<NodeId> {
        self.0.clone().next().map(NodeId::new)
    }

    fn retire(&mut self, _: NodeId) {
        self.0.start += 1;
    }
}

/// Steps from a node of the frontier that is drawn uniformly.
///
/// # Complexity
/// `O(1)` amortised time a call, and at most 4 bytes a node, plus the slack of a growing vector.
///
/// # Example
/// ```
/// use gp_explore::gp_graph::{Graph, NodeId, Seed};
/// use gp_explore::{Random, Stored};
///
/// // From the end of a path, the frontier is always one node.
/// let (path, labels) = (Graph::from_edges(3, [(0, 1), (1, 2)])?, ['a', 'b', 'c'].map(Some));
/// let mut explorer = Stored::new(&path, &labels)?.explorer(Random::new(Seed(7)), NodeId(2))?;
/// while explorer.step()?.is_some() {}
/// assert_eq!(explorer.labels(), ['c', 'b', 'a']);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Random {
    /// The nodes that are not retired, with the proposal last.
    open: Vec<NodeId>,
    stream: Stream,
}

impl Random {
    /// Equal seeds make equal choices.
    pub fn new(seed: Seed) -> Self {
        Self { open: Vec::new(), stream: seed.child("frontier", 0).stream() }
    }

    fn draw(&mut self) {
        if let Some(last) = self.open.len().checked_sub(1) {
            self.open.swap(last, self.stream.random_range(0..=last));
        }
    }
}

impl<L> Strategy<L> for Random {
    fn visit(&mut self, labels: &[L], _: &[(NodeId, f64)]) {
        self.open.push(NodeId::new(labels.len() - 1));
        self.draw();
    }

    fn propose(&mut self) -> Option<NodeId> {
        self.open.last().copied()
    }

    fn retire(&mut self, _: NodeId) {
        self.open.pop();
        self.draw();
    }
}

//! The linearisation of a forest (section 3.4 of the thesis).

use gp_graph::{NodeId, memory};

use crate::Forest;
use crate::preorder::Preorder;

/// The nodes of a forest in depth-first preorder, with roots and children in ascending order.
///
/// Consecutive nodes of one tree are joined by a link as light as the lightest edge on the tree
/// path between them. Whatever the labels, the line's cut is at most twice the forest's, in edges
/// and in weight.
///
/// # Complexity
/// `O(nodes)` time, and 16 bytes a node.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 3.4 and Lemma 3.2.
///
/// # Example
/// ```
/// use gp_trees::gp_graph::NodeId;
/// use gp_trees::{Forest, Line};
///
/// let parents = [None, Some(NodeId(0)), Some(NodeId(0)), Some(NodeId(1))];
/// let line = Line::of(&Forest::from_parents(&parents, Some(&[1.0, 2.0, 5.0, 4.0]))?);
/// assert_eq!(line.nodes(), [0, 1, 3, 2].map(NodeId));
/// assert_eq!(line.link_after(2), Some(2.0)); // The lightest edge on the path 3-1-0-2.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    nodes: Vec<NodeId>,
    places: Vec<u32>,
    links: Vec<f64>,
}

impl Line {
    /// Lays out `forest`, in linear time.
    pub fn of(forest: &Forest) -> Self {
        let preorder = Preorder::of(forest);
        let mut nodes = memory::zeroed(forest.node_count());
        for node in forest.nodes() {
            nodes[preorder.places[node] as usize] = node;
        }
        Self { nodes, links: preorder.links(forest), places: preorder.places }
    }

    /// The nodes, from one end to the other.
    #[inline]
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }

    /// Where `node` is in [`nodes`](Self::nodes).
    #[inline]
    pub fn place(&self, node: NodeId) -> usize {
        self.places[node] as usize
    }

    /// The weight of the link from `place` to the next, or `None` where a tree ends.
    #[inline]
    pub fn link_after(&self, place: usize) -> Option<f64> {
        Some(self.links[place + 1]).filter(|&weight| weight > 0.0)
    }
}

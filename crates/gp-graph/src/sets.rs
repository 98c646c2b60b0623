//! Union-find over a growing number of nodes.

use crate::NodeId;

/// Disjoint sets of nodes. An operation panics on an unknown node.
///
/// # Complexity
/// Nearly constant amortised time an operation, by union by rank and path halving. Memory is 5
/// bytes a node.
///
/// # Example
/// ```
/// use gp_graph::{DisjointSets, NodeId};
///
/// let mut sets = DisjointSets::singletons(3);
/// assert!(sets.join(NodeId(0), NodeId(1)) && sets.join(NodeId(1), NodeId(2)));
/// assert!(!sets.join(NodeId(0), NodeId(2)));
/// ```
#[derive(Debug, Clone, Default)]
pub struct DisjointSets {
    parents: Vec<NodeId>,
    ranks: Vec<u8>,
}

impl DisjointSets {
    /// So many nodes, each in a set of its own.
    pub fn singletons(nodes: usize) -> Self {
        Self { parents: (0..nodes).map(NodeId::new).collect(), ranks: vec![0; nodes] }
    }

    /// Adds the next node, in a set of its own.
    #[inline]
    pub fn add(&mut self) -> NodeId {
        let node = NodeId::new(self.parents.len());
        self.parents.push(node);
        self.ranks.push(0);
        node
    }

    /// The node that stands for the set of `node`.
    #[inline]
    pub fn root(&mut self, mut node: NodeId) -> NodeId {
        loop {
            let parent = self.parents[node];
            let above = self.parents[parent];
            if parent == above {
                return parent;
            }
            (self.parents[node], node) = (above, above);
        }
    }

    /// Joins the sets of two different roots, and returns the one that stays a root.
    #[inline]
    pub fn join_roots(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let (low, high) = if self.ranks[a] <= self.ranks[b] { (a, b) } else { (b, a) };
        self.ranks[high] += u8::from(self.ranks[low] == self.ranks[high]);
        self.parents[low] = high;
        high
    }

    /// Joins the sets of two nodes, and tells whether they were apart.
    #[inline]
    pub fn join(&mut self, a: NodeId, b: NodeId) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            self.join_roots(a, b);
        }
        a != b
    }
}

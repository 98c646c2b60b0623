//! The smallest subtrees that hold some nodes of a forest.

use gp_graph::{NodeId, memory};

use crate::Forest;

const OUTSIDE: u32 = u32::MAX;

/// The smallest subtree of each tree that holds the nodes added so far.
///
/// A tree is rooted anew at its first added node. Nodes get *slots*, numbered from 0, as they join.
/// Each addition brings in a path, whose slots are consecutive and run away from the root.
///
/// # Complexity
/// `O(nodes)` to start, and `O(1)` for each addition plus `O(nodes)` for all their walks together.
///
/// # Example
/// ```
/// use gp_trees::gp_graph::NodeId;
/// use gp_trees::{Forest, Subtree};
///
/// let parents = [None, Some(0), Some(1), Some(2)].map(|parent| parent.map(NodeId));
/// let path = Forest::from_parents(&parents, None)?;
/// let mut subtree = Subtree::new(&path);
/// assert_eq!(subtree.add(NodeId(3)), None);
/// assert_eq!(subtree.add(NodeId(1)), Some(0)); // The slot of node 3.
/// assert_eq!(subtree.joined(), [NodeId(2), NodeId(1)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Subtree {
    entries: Vec<Entry>,
    weights: Option<Vec<f64>>,
    slots: u32,
    path: Vec<NodeId>,
}

#[derive(Debug, Clone, Copy)]
struct Entry {
    parent: NodeId,
    slot: u32,
}

impl Subtree {
    /// The subtree of no nodes.
    pub fn new(forest: &Forest) -> Self {
        let entries = forest.parents().iter().map(|&parent| Entry { parent, slot: OUTSIDE });
        let weights = forest.weights().map(|weights| memory::collect(weights.iter().copied()));
        Self { entries: memory::collect(entries), weights, slots: 0, path: Vec::new() }
    }

    /// The slot of `node`, if it is inside.
    #[inline]
    pub fn slot(&self, node: NodeId) -> Option<usize> {
        let slot = self.entries[node].slot;
        (slot != OUTSIDE).then_some(slot as usize)
    }

    /// The next node towards the present root. A root is its own parent.
    #[inline]
    pub fn parent(&self, node: NodeId) -> NodeId {
        self.entries[node].parent
    }

    /// The weight of the edge to the [`parent`](Self::parent).
    #[inline]
    pub fn weight(&self, node: NodeId) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[node])
    }

    /// Adds `node`, and returns the slot of the nearest node that was inside before, unless it is
    /// the first of its tree. The time is that of the walk there.
    #[inline]
    pub fn add(&mut self, node: NodeId) -> Option<usize> {
        self.path.clear();
        let mut here = node;
        while self.slot(here).is_none() {
            self.path.push(here);
            if self.parent(here) == here {
                self.root_at(node);
                self.number_path();
                return None;
            }
            here = self.parent(here);
        }
        self.path.reverse();
        self.number_path();
        self.slot(here)
    }

    /// The nodes that the last [`add`](Self::add) brought in, in the order of their slots.
    #[inline]
    pub fn joined(&self) -> &[NodeId] {
        &self.path
    }

    /// Turns round the path, which leads from `node` to the old root, and leaves only `node` in it.
    fn root_at(&mut self, node: NodeId) {
        for pair in self.path.windows(2).rev() {
            self.entries[pair[1]].parent = pair[0];
            if let Some(weights) = &mut self.weights {
                weights[pair[1]] = weights[pair[0]];
            }
        }
        self.entries[node].parent = node;
        self.path.truncate(1);
    }

    #[inline]
    fn number_path(&mut self) {
        for &node in &self.path {
            self.entries[node].slot = self.slots;
            self.slots += 1;
        }
    }
}

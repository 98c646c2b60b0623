//! Depth-first preorder, by counting descendants instead of visiting.
//!
//! A visit would wait for memory at every step. These passes know their addresses ahead.

use std::ops::Range;

use gp_graph::{NodeId, memory};

use crate::Forest;

const AHEAD: usize = 32;

/// The preorder of a forest, with roots and children in ascending order.
///
/// # Complexity
/// `O(nodes)` time, and 8 bytes a node. A span takes `O(1)`.
///
/// # Example
/// ```
/// use gp_trees::gp_graph::NodeId;
/// use gp_trees::{Forest, Preorder};
///
/// let parents = [None, Some(NodeId(0)), Some(NodeId(0)), Some(NodeId(1))];
/// let preorder = Preorder::of(&Forest::from_parents(&parents, None)?); // 0, 1, 3, 2.
/// assert_eq!(preorder.span(NodeId(1)), 1..3);
/// assert_eq!(preorder.span(NodeId(2)), 3..4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Preorder {
    /// The place of each node.
    pub(crate) places: Vec<u32>,
    descendants: Vec<u32>,
}

impl Preorder {
    /// Numbers the nodes, in linear time.
    pub fn of(forest: &Forest) -> Self {
        // Each pass jumps about in just one array, so that the cache may hold it.
        let (order, parents) = (forest.order(), forest.parents());
        let above = memory::collect(order.iter().map(|&node| parents[node]));
        let prefetch_family = |values: &[u32], rank: usize| {
            if let (Some(node), Some(parent)) = (order.get(rank), above.get(rank)) {
                memory::prefetch(values, node.index());
                memory::prefetch(values, parent.index());
            }
        };

        // A node's value is first its number of descendants.
        let mut values: Vec<u32> = memory::zeroed(parents.len());
        for (rank, (&node, &parent)) in order.iter().zip(&above).enumerate().rev() {
            prefetch_family(&values, rank.wrapping_sub(AHEAD));
            if parent != node {
                values[parent] += values[node] + 1;
            }
        }

        // Then it is its place counted from its parent's, which is past its elder siblings' subtrees.
        let mut descendants: Vec<u32> = memory::zeroed(parents.len());
        let mut in_trees = 0;
        for (node, (value, &parent)) in values.iter_mut().zip(parents).enumerate() {
            if let Some(later) = parents.get(node + AHEAD) {
                memory::prefetch(&descendants, later.index());
            }
            let is_root = parent.index() == node;
            let taken = if is_root { &mut in_trees } else { &mut descendants[parent] };
            (*value, *taken) = (*taken + u32::from(!is_root), *taken + *value + 1);
        }

        for (rank, (&node, &parent)) in order.iter().zip(&above).enumerate() {
            prefetch_family(&values, rank + AHEAD);
            if parent != node {
                values[node] += values[parent];
            }
        }
        Self { places: values, descendants }
    }

    /// The places of the subtree of `node`, which itself has the first.
    #[inline]
    pub fn span(&self, node: NodeId) -> Range<usize> {
        let start = self.places[node] as usize;
        start..start + self.descendants[node] as usize + 1
    }

    /// For each place and one past the last, the least weight on the tree path from the place before
    /// it, or 0 where there is no such path.
    pub(crate) fn links(&self, forest: &Forest) -> Vec<f64> {
        let mut links = memory::filled(forest.node_count() + 1, f64::MAX);
        for node in forest.nodes() {
            // The line crosses an edge twice: into the subtree below it, and out again.
            let weight = forest.parent(node).map_or(0.0, |_| forest.weight(node));
            let Range { start, end } = self.span(node);
            links[start] = links[start].min(weight);
            links[end] = links[end].min(weight);
        }
        links
    }
}

//! CGA where a path is as long as the sum of its losses.
//!
//! Each step searches outwards from the last node, as in section 5.6. New nodes appear only behind
//! the frontier, so no node ever gets nearer to it. What one search learns of those distances is
//! therefore a lower bound that steers all later ones, as in adaptive A*.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gp_graph::NodeId;

use super::Strategy;
use crate::loss::length;

/// The clustered graph algorithm for any labels, with the sum of the losses on a path as its
/// length.
///
/// It steps from the node of the frontier that is nearest to the last one (rule 5.2), up to
/// rounding.
///
/// # Guarantee
/// The total loss is at most the [bound](crate::measure::loss_bound) of any regular partition.
///
/// # Complexity
/// A step takes `O(E log E)` at worst, when it has to cross a wide visited region of nearly equal
/// labels. Memory is 32 bytes an edge, plus the slack of growing vectors.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", sections 5.4 and 5.6, and Theorem 3.
///
/// # Example
/// ```
/// use gp_explore::gp_graph::{Graph, NodeId};
/// use gp_explore::{Stored, SumCga, loss};
///
/// let graph = Graph::from_edges(4, [(0, 1), (1, 2), (2, 0), (0, 3), (1, 3)])?;
/// let (labels, cga) = ([1.0, 9.0, 2.0, 1.0].map(Some), SumCga::new(loss::squared));
/// let mut explorer = Stored::new(&graph, &labels)?.explorer(cga, NodeId(0))?;
/// let steps = [explorer.step()?, explorer.step()?, explorer.step()?];
/// // Node 2 is a dead end. From there node 0 is 1 away, and node 1 is 49 away.
/// assert_eq!(steps.map(|step| step.unwrap().from), [0, 1, 0].map(NodeId));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct SumCga<F> {
    loss: F,
    nodes: Vec<Node>,
    /// The bits of a lower bound on the way through a node. In a tie, one that is not retired comes
    /// first, and then the newest.
    queue: BinaryHeap<(Reverse<u64>, bool, NodeId)>,
    /// The nodes whose edges this search has followed.
    expanded: Vec<NodeId>,
    /// The distance to the last proposal.
    reach: f64,
}

#[derive(Debug, Clone, Default)]
struct Node {
    edges: Vec<(NodeId, f64)>,
    /// The frontier is at least this far away.
    remaining: f64,
    /// The distance from `origin`, the start of the latest search to come here.
    distance: f64,
    origin: NodeId,
    is_expanded: bool,
    is_retired: bool,
}

impl<F> SumCga<F> {
    /// CGA with this [loss](crate::loss).
    pub fn new(loss: F) -> Self {
        let (nodes, queue, expanded) = Default::default();
        Self { loss, nodes, queue, expanded, reach: 0.0 }
    }

    fn expand(&mut self, node: NodeId) {
        self.nodes[node].is_expanded = true;
        self.expanded.push(node);
        let Node { distance: here, origin, .. } = self.nodes[node];
        for index in 0..self.nodes[node].edges.len() {
            let (other, length) = self.nodes[node].edges[index];
            let (next, distance) = (&mut self.nodes[other], here + length);
            if !next.is_expanded && (next.origin != origin || distance < next.distance) {
                (next.origin, next.distance) = (origin, distance);
                let bound = Reverse((distance + next.remaining).to_bits());
                self.queue.push((bound, !next.is_retired, other));
            }
        }
    }

    fn end_search(&mut self) {
        for node in self.expanded.drain(..) {
            let node = &mut self.nodes[node];
            node.remaining = node.remaining.max(self.reach - node.distance);
            node.is_expanded = false;
        }
        self.queue.clear();
    }
}

impl<L, F: Fn(&L, &L) -> f64> Strategy<L> for SumCga<F> {
    fn visit(&mut self, labels: &[L], edges: &[(NodeId, f64)]) {
        self.end_search();
        let node = NodeId::new(self.nodes.len());
        let edges = edges.iter().map(|&(other, _)| {
            let length = length((self.loss)(&labels[other], &labels[node]));
            self.nodes[other].edges.push((node, length));
            (other, length)
        });
        let edges = edges.collect();
        self.nodes.push(Node { edges, origin: node, ..Node::default() });
        self.queue.push((Reverse(0), true, node));
    }

    fn propose(&mut self) -> Option<NodeId> {
        loop {
            let &(_, _, node) = self.queue.peek()?;
            if !self.nodes[node].is_retired {
                self.reach = self.nodes[node].distance;
                return Some(node);
            }
            self.queue.pop();
            if !self.nodes[node].is_expanded {
                self.expand(node);
            }
        }
    }

    fn retire(&mut self, node: NodeId) {
        self.nodes[node].is_retired = true;
    }
}

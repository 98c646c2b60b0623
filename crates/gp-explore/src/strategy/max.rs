//! CGA where a path is as long as its largest loss.
//!
//! The thesis runs Dijkstra's algorithm at every step. This needs no search. Take the nodes that are
//! not retired as one, and a minimum spanning tree of the visited graph then holds a shortest path
//! from each node to them. We grow that tree as Borůvka does: each piece of it, a *basin*, has one
//! node that is not retired, its *outlet*. When the outlet retires, all edges of the basin are known
//! for good, so the lightest one that leaves it belongs to the tree, and the basin drains through it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use gp_graph::{DisjointSets, NodeId};

use super::Strategy;
use crate::loss::length;

/// The clustered graph algorithm for any labels, with the largest loss on a path as its length.
///
/// It steps from the node of the frontier that is nearest to the last one (rule 5.2).
///
/// # Guarantee
/// The total loss is at most the [bound](crate::measure::loss_bound) of any regular partition.
///
/// # Complexity
/// `O(E log² E)` for a whole walk, and at most 32 bytes an edge, plus the slack of growing vectors.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 5.4 and Theorem 3.
///
/// # Example
/// ```
/// use gp_explore::gp_graph::{Graph, NodeId};
/// use gp_explore::{MaxCga, Stored, loss};
///
/// let graph = Graph::from_edges(4, [(0, 1), (1, 2), (2, 0), (0, 3), (1, 3)])?;
/// let (labels, cga) = ([1.0, 9.0, 2.0, 1.0].map(Some), MaxCga::new(loss::absolute));
/// let mut explorer = Stored::new(&graph, &labels)?.explorer(cga, NodeId(0))?;
/// let steps = [explorer.step()?, explorer.step()?, explorer.step()?];
/// // Node 2 is a dead end. From there node 0 is 1 away, and node 1 is 7 away.
/// assert_eq!(steps.map(|step| step.unwrap().from), [0, 1, 0].map(NodeId));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct MaxCga<F> {
    loss: F,
    sets: DisjointSets,
    /// Each basin, at the root of its set.
    basins: Vec<Basin>,
    last: Option<NodeId>,
}

#[derive(Debug, Clone, Default)]
struct Basin {
    outlet: Option<NodeId>,
    /// The bits of an edge's length, and its far end, which may have joined the basin since.
    exits: BinaryHeap<(Reverse<u64>, NodeId)>,
}

impl<F> MaxCga<F> {
    /// CGA with this [loss](crate::loss).
    pub fn new(loss: F) -> Self {
        Self { loss, sets: DisjointSets::default(), basins: Vec::new(), last: None }
    }

    fn drain(&mut self, from: NodeId, into: NodeId) {
        let [mut few, mut many] = [from, into].map(|root| mem::take(&mut self.basins[root].exits));
        if few.len() > many.len() {
            mem::swap(&mut few, &mut many);
        }
        let root = self.sets.join_roots(from, into);
        many.extend(few.into_iter().filter(|exit| self.sets.root(exit.1) != root));
        self.basins[root] = Basin { outlet: self.basins[into].outlet, exits: many };
    }
}

impl<L, F: Fn(&L, &L) -> f64> Strategy<L> for MaxCga<F> {
    fn visit(&mut self, labels: &[L], edges: &[(NodeId, f64)]) {
        let node = self.sets.add();
        let exits = edges.iter().map(|&(other, _)| {
            let bits = Reverse(length((self.loss)(&labels[other], &labels[node])).to_bits());
            self.basins[self.sets.root(other)].exits.push((bits, node));
            (bits, other)
        });
        let exits = exits.collect();
        self.basins.push(Basin { outlet: Some(node), exits });
        self.last = Some(node);
    }

    fn propose(&mut self) -> Option<NodeId> {
        self.basins[self.sets.root(self.last?)].outlet
    }

    fn retire(&mut self, node: NodeId) {
        let root = self.sets.root(node);
        self.basins[root].outlet = None;
        while let Some((_, other)) = self.basins[root].exits.pop() {
            let other = self.sets.root(other);
            if other != root {
                return self.drain(root, other);
            }
        }
    }
}

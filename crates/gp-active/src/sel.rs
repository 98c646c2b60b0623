//! SEL and SEL*, as in the thesis.

use std::collections::{BTreeMap, BinaryHeap};

use gp_graph::NodeId;
use gp_trees::Forest;

use crate::forks::Closure;
use crate::splitter::{Splitter, Top};

/// SEL's picks, until every node is picked: each is a centroid of the largest piece that the
/// earlier ones leave. Weights play no part, and forks are not included.
///
/// # Guarantee
/// After `t` picks on a tree, no piece has more than `2·nodes/(t + 1)` nodes, and no set of `t/2`
/// nodes leaves a smaller largest piece.
///
/// # Complexity
/// `O(nodes · log Q)` for `Q` picks, and 16 bytes a node and a piece.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 4.3 and Lemmas 4.3 and 4.5.
///
/// # Example
/// ```
/// use gp_active::gp_graph::NodeId;
/// use gp_active::gp_trees::Forest;
/// use gp_active::Sel;
///
/// let parents = Vec::from_iter((0..7u32).map(|node| node.checked_sub(1).map(NodeId)));
/// let path = Forest::from_parents(&parents, None)?;
/// // The middle, and then the middle of each half.
/// assert!(Sel::new(&path).take(3).eq([3, 1, 5].map(NodeId)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Sel<'f> {
    splitter: Splitter<'f>,
    pieces: BinaryHeap<Top>,
    /// Which nodes may still be picked, unless all may.
    available: Option<Vec<bool>>,
}

impl<'f> Sel<'f> {
    /// Starts on `forest`, in linear time.
    pub fn new(forest: &'f Forest) -> Self {
        Self::weighing(forest, |_| 1, None)
    }

    /// SEL that measures pieces by `mass`. A node of mass 0 counts as picked already.
    pub(crate) fn weighing(
        forest: &'f Forest,
        mass: impl Fn(NodeId) -> u64,
        available: Option<Vec<bool>>,
    ) -> Self {
        let (splitter, pieces) = Splitter::new(forest, mass);
        Self { splitter, pieces: pieces.into(), available }
    }
}

impl Iterator for Sel<'_> {
    type Item = NodeId;

    fn next(&mut self) -> Option<NodeId> {
        loop {
            let centroid = self.splitter.centroid(self.pieces.pop()?);
            let mut pick = centroid;
            if let Some(available) = &mut self.available {
                // Splitting at a stand-in, often a leaf, would leave the piece nearly whole.
                let Some(near) = self.splitter.nearest(centroid, |node| available[node]) else {
                    continue;
                };
                (pick, available[near]) = (near, false);
            }
            self.pieces.extend(self.splitter.remove(centroid).1);
            return Some(pick);
        }
    }
}

/// The thesis's query set: as many of SEL's picks as fit into `budget` together with their
/// [forks](crate::fork_closure). That may leave one label of the budget unspent.
///
/// # Complexity
/// That of [`Sel`] for at most `budget + 1` picks, and `O(nodes)` for the forks.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", sections 4.3 and 4.6.
///
/// # Example
/// ```
/// use gp_active::gp_graph::NodeId;
/// use gp_active::gp_trees::Forest;
/// use gp_active::sel_with_forks;
///
/// let parents = Vec::from_iter((0..7u32).map(|node| node.checked_sub(1).map(NodeId)));
/// let path = Forest::from_parents(&parents, None)?;
/// // A path has no forks, so the whole budget goes to picks.
/// assert_eq!(sel_with_forks(&path, 3), [3, 1, 5].map(NodeId));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn sel_with_forks(forest: &Forest, budget: usize) -> Vec<NodeId> {
    let mut closure = Closure::new(forest);
    for pick in Sel::new(forest) {
        let before = closure.nodes.len();
        closure.add(pick);
        if closure.nodes.len() > budget {
            closure.nodes.truncate(before);
            break;
        }
    }
    closure.nodes
}

/// SEL*: the shortest of SEL's query sets, forks included, with the least sum of labels bought and
/// [mistakes allowed](crate::upsilon) when labels change at `cut_size` edges.
///
/// # Guarantee
/// On a tree, that sum is at most ten times what any selector and predictor can promise. The thesis
/// does not charge for forks, which doubles the factor.
///
/// # Complexity
/// `O(nodes · log nodes)`.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", Theorem 4.4.
///
/// # Example
/// ```
/// use gp_active::gp_graph::NodeId;
/// use gp_active::gp_trees::Forest;
/// use gp_active::sel_star;
///
/// let parents = Vec::from_iter((0..7u32).map(|node| node.checked_sub(1).map(NodeId)));
/// let path = Forest::from_parents(&parents, None)?;
/// assert_eq!(sel_star(&path, 1), [NodeId(3)]); // 1 label and 3 mistakes.
/// assert_eq!(sel_star(&path, 2), [3, 1, 5].map(NodeId)); // 3 labels and 2 mistakes.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn sel_star(forest: &Forest, cut_size: usize) -> Vec<NodeId> {
    let (mut closure, mut left) = (Closure::new(forest), Left::new(forest));
    let (mut least, mut kept) = (usize::MAX, 0);
    for pick in Sel::new(forest) {
        let before = closure.nodes.len();
        closure.add(pick);
        closure.nodes[before..].iter().for_each(|&node| left.remove(node));
        let labels = closure.nodes.len();
        if labels >= least {
            break;
        }
        let cost = labels + left.upsilon(cut_size);
        if cost < least {
            (least, kept) = (cost, labels);
        }
    }
    closure.nodes.truncate(kept);
    closure.nodes
}

/// The sizes of the pieces that a growing query set leaves.
struct Left<'f> {
    splitter: Splitter<'f>,
    /// The number of pieces of each size, but for whole trees. Few sizes differ: after `t` picks,
    /// none is above `2·nodes/t`.
    counts: BTreeMap<u64, usize>,
    /// The root of each node's tree, and whether the tree of that root has a query.
    roots: Vec<NodeId>,
    is_queried: Vec<bool>,
    /// The number of nodes in trees without a query.
    unseen: usize,
}

impl<'f> Left<'f> {
    fn new(forest: &'f Forest) -> Self {
        let mut roots = forest.parents().to_vec();
        forest.order().iter().for_each(|&node| roots[node] = roots[roots[node]]);
        let (splitter, nodes) = (Splitter::new(forest, |_| 1).0, forest.node_count());
        Self {
            splitter,
            counts: BTreeMap::new(),
            roots,
            is_queried: vec![false; nodes],
            unseen: nodes,
        }
    }

    fn remove(&mut self, node: NodeId) {
        let (size, parts) = self.splitter.remove(node);
        parts.for_each(|part| *self.counts.entry(part.mass).or_default() += 1);
        if !std::mem::replace(&mut self.is_queried[self.roots[node]], true) {
            self.unseen -= size as usize;
        } else if let Some(count @ 2..) = self.counts.remove(&size) {
            self.counts.insert(size, count - 1);
        }
    }

    fn upsilon(&self, mut cut_size: usize) -> usize {
        let largest = self.counts.iter().rev().map_while(|(&size, &count)| {
            let taken = count.min(cut_size);
            cut_size -= taken;
            (taken > 0).then_some(taken * size as usize)
        });
        self.unseen + largest.sum::<usize>()
    }
}

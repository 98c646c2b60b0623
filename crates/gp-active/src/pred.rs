//! PRED, the predictor that goes with SEL.

use gp_graph::{ClassId, GraphError, Labels, NodeId, memory};
use gp_trees::{Forest, TreeError, shazoo_labels};

use crate::forks::Closure;

/// The class that PRED gives each node, or `None` in a tree without a known node. Weights play no
/// part.
///
/// When the known nodes include their [forks](crate::fork_closure), a node takes the nearest label,
/// the lower class in a tie. Otherwise the nearest label need not give a least cut, and batch
/// TreeOpt answers instead.
///
/// # Guarantee
/// On labels that change at `K` edges, it makes at most [`upsilon`](crate::upsilon) mistakes.
///
/// # Complexity
/// `O(nodes)` when the known nodes include their forks, and `O(nodes + classes × known nodes)`
/// otherwise.
///
/// # Errors
/// When `known` has another number of nodes than the forest.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 4.6 and Lemma 4.4.
///
/// # Example
/// ```
/// use gp_active::gp_graph::{ClassId, Labels, NodeId};
/// use gp_active::gp_trees::Forest;
/// use gp_active::pred;
///
/// let parents = [None, Some(0), Some(1), Some(2)].map(|parent| parent.map(NodeId));
/// let path = Forest::from_parents(&parents, None)?;
/// let classes = pred(&path, &Labels::from_known(4, [(0, 0), (3, 1)])?)?;
/// assert_eq!(classes, [0, 0, 1, 1].map(|class| Some(ClassId::new(class))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn pred(forest: &Forest, known: &Labels) -> Result<Vec<Option<ClassId>>, TreeError> {
    let (labelled, nodes) = (known.node_count(), forest.node_count());
    if labelled != nodes {
        return Err(GraphError::SizeMismatch { labelled, nodes }.into());
    }
    if has_unknown_fork(forest, known) {
        return shazoo_labels(&forest.clone().with_unit_weights(), known);
    }
    let classes = known.known().map(|(node, class)| (node, class.index()));
    Ok(nearest_owners(forest, classes).map(|class| class.map(ClassId::new)).collect())
}

/// For each node, the number that belongs to the nearest of `sources`; the lowest in a tie.
pub(crate) fn nearest_owners(
    forest: &Forest,
    sources: impl Iterator<Item = (NodeId, usize)>,
) -> impl Iterator<Item = Option<usize>> {
    // Hops stand in the upper half of a word and the owner in the lower, so one `min` settles both.
    const HOP: u64 = 1 << 32;
    let mut nearest = memory::filled(forest.node_count(), u64::MAX);
    sources.for_each(|(node, owner)| nearest[node] = nearest[node].min(owner as u64));
    let mut offer = |from: NodeId, to: NodeId| {
        nearest[to] = nearest[to].min(nearest[from].saturating_add(HOP));
    };
    forest.order().iter().rev().for_each(|&node| offer(node, forest.parents()[node]));
    forest.order().iter().for_each(|&node| offer(forest.parents()[node], node));
    nearest.into_iter().map(|word| (word != u64::MAX).then_some((word % HOP) as usize))
}

fn has_unknown_fork(forest: &Forest, known: &Labels) -> bool {
    let mut closure = Closure::new(forest);
    known.known().for_each(|(node, _)| closure.add(node));
    closure.nodes.len() > known.known_count()
}

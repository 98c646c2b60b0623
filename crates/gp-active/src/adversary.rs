//! Random labellings on which every way to select and predict makes mistakes.
//!
//! Chance is an argument: `draw(n)` must return a number below `n`, each as likely as any other.
//! The calls do not depend on the numbers drawn, so a check can list every outcome.

use gp_graph::{ClassId, Graph, Labels, NodeId};
use gp_trees::Forest;

use crate::error::check_length;
use crate::measures::pieces;
use crate::{ActiveError, fork_closure};

/// The adversary of Theorem 4.1: two classes that change at no more than `cut_size` edges.
///
/// # Guarantee
/// Whoever sees the labels of the [`fork_closure`] of `queries` expects half of its
/// [`upsilon`](crate::upsilon) in mistakes: each of the largest pieces has a random class that
/// those labels do not give away.
///
/// # Complexity
/// `O(nodes · log nodes)`.
///
/// # Errors
/// When a query is not a node of the forest.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 4.4.1, Theorem 4.1.
///
/// # Example
/// ```
/// use gp_active::gp_graph::{Labels, NodeId};
/// use gp_active::gp_trees::Forest;
/// use gp_active::adversary;
///
/// let path = Forest::from_parents(&[None, Some(NodeId(0)), Some(NodeId(1))], None)?;
/// // When every draw is 0, the query has class 0 and the piece behind it is cut off.
/// let labels = adversary::against_queries(&path, &[NodeId(0)], 1, |_| 0)?;
/// assert_eq!(labels, Labels::from_known(3, [(0, 0), (1, 1), (2, 1)])?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn against_queries(
    forest: &Forest,
    queries: &[NodeId],
    cut_size: usize,
    mut draw: impl FnMut(usize) -> usize,
) -> Result<Labels, ActiveError> {
    let pieces = pieces(forest, &fork_closure(forest, queries)?)?;
    let mut differs = vec![false; forest.node_count()];
    // A piece has one or two exits. Cutting either of two looks the same from outside.
    for piece in pieces.iter().filter(|piece| !piece.exits.is_empty()).take(cut_size) {
        if let Some(&lower_end) = piece.exits.get(draw(2)) {
            differs[lower_end] = true;
        }
    }
    for &node in forest.order() {
        let above = forest.parent(node).map_or_else(|| draw(2) == 1, |parent| differs[parent]);
        differs[node] ^= above;
    }
    two_classes(&differs)
}

/// The adversary of Theorem 4.5: class 1 on `cut_size / 4` random nodes of the half that is cheaper
/// to cut off, and class 0 elsewhere. `resistances` are the effective resistances of the edges, in
/// the order of [`Graph::edges`].
///
/// # Guarantee
/// The cut edges' weights times resistances sum to less than `cut_size`. If 4 divides both
/// `cut_size` and the number of nodes, whoever queries a quarter of the nodes, even adaptively,
/// expects `cut_size / 8` mistakes.
///
/// # Complexity
/// `O(edges + nodes · log nodes)`.
///
/// # Errors
/// When there is not one resistance an edge, or `cut_size` is more than half of the nodes. The
/// thesis allows up to all of them, but its proof does not.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 4.5, Theorem 4.5.
///
/// # Example
/// ```
/// use gp_active::gp_graph::{cut, generate};
/// use gp_active::adversary;
///
/// let star = generate::star(8, 1)?.graph;
/// let labels = adversary::against_any_selector(&star, &[1.0; 7], 4, |_| 0)?;
/// assert_eq!(labels.class_sizes(), [7, 1]);
/// assert_eq!(cut(&star, &labels)?.edges, 1); // It took a leaf, and not the centre.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn against_any_selector(
    graph: &Graph,
    resistances: &[f64],
    cut_size: usize,
    mut draw: impl FnMut(usize) -> usize,
) -> Result<Labels, ActiveError> {
    let (nodes, half) = (graph.node_count(), graph.node_count() / 2);
    check_length("resistances", resistances.len(), graph.edge_count())?;
    if cut_size > half {
        return Err(ActiveError::CutTooLarge { cut_size, most: half });
    }
    let mut costs = vec![0.0; nodes];
    for (edge, resistance) in graph.edges().zip(resistances) {
        costs[edge.source] += edge.weight * resistance;
        costs[edge.target] += edge.weight * resistance;
    }
    let mut cheapest: Vec<_> = graph.nodes().collect();
    cheapest.sort_by(|&a, &b| f64::total_cmp(&costs[a], &costs[b]));
    cheapest.truncate(half);
    let mut differs = vec![false; nodes];
    for _ in 0..cut_size / 4 {
        differs[cheapest.swap_remove(draw(cheapest.len()))] = true;
    }
    two_classes(&differs)
}

fn two_classes(differs: &[bool]) -> Result<Labels, ActiveError> {
    Ok(Labels::new(2, differs.iter().map(|&bit| Some(ClassId::new(bit.into()))).collect())?)
}

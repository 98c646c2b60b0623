//! How hard a labelled graph is to explore (sections 5.3 and 5.5).
//!
//! A partition is a [`Labels`] whose classes are its parts. A node that is in no part is left out,
//! with its edges. Weights play no role: the length of an edge is the loss between its two labels,
//! which these functions take as a function of its ends.

mod regular;

use gp_graph::{ClassId, DisjointSets, Graph, Labels, NodeId};

pub use regular::{MOST_SEARCHED_NODES, best_regular_partition, is_regular};

use crate::ExploreError;
use crate::error::check_fits;
use crate::loss::length;

/// The partition into *clusters*: the largest connected sets of nodes with one label.
///
/// # Complexity
/// Nearly linear in the nodes and edges.
///
/// # Errors
/// When `labels` has not one entry a node.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 5.3.
///
/// # Example
/// ```
/// use gp_explore::gp_graph::Graph;
/// use gp_explore::measure;
///
/// let path = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3)])?;
/// let parts = measure::clusters(&path, &['a', 'a', 'b', 'a'].map(Some))?;
/// assert_eq!(parts.class_sizes(), [2, 1, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn clusters<L: PartialEq>(graph: &Graph, labels: &[Option<L>]) -> Result<Labels, ExploreError> {
    check_fits(graph, labels)?;
    let mut sets = DisjointSets::singletons(labels.len());
    for edge in graph.edges().filter(|edge| labels[edge.source] == labels[edge.target]) {
        sets.join(edge.source, edge.target);
    }
    let mut parts = Labels::new(0, vec![None; labels.len()])?;
    for node in graph.nodes().filter(|&node| labels[node].is_some()) {
        let root = sets.root(node);
        let part = parts[root].or(Some(ClassId::new(parts.class_count())));
        parts.set(root, part);
        parts.set(node, part);
    }
    Ok(parts)
}

/// The merging degree δ: the sum over the parts of the smaller of two borders, the part's nodes
/// with a neighbour outside, and the outside nodes with a neighbour in the part.
///
/// # Complexity
/// `O(nodes + edges + parts)`.
///
/// # Errors
/// When `parts` has not one entry a node.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 5.3.
///
/// # Example
/// ```
/// use gp_explore::gp_graph::{Graph, Labels};
/// use gp_explore::measure;
///
/// // Three edges are cut, but each part has a border of just one node: the centre.
/// let star = Graph::from_edges(4, [(0, 1), (0, 2), (0, 3)])?;
/// let parts = Labels::from_known(4, [(0, 0), (1, 1), (2, 1), (3, 1)])?;
/// assert_eq!(measure::merging_degree(&star, &parts)?, 1 + 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn merging_degree(graph: &Graph, parts: &Labels) -> Result<usize, ExploreError> {
    parts.check_fits(graph)?;
    Ok(borders(graph, parts, |_, _| 0.0).iter().map(Border::merging_degree).sum())
}

/// Theorem 3's bound on CGA's total loss, which holds if the partition [is regular](is_regular).
///
/// It is the sum over the parts of `ε + ℓ·δ`: the loss of a maximum spanning tree of the part, and
/// its merging degree times the largest loss on an edge that leaves it. The thesis adds a term that
/// a symmetric loss does not need. The clusters are regular if only equal labels have a loss of 0.
///
/// # Complexity
/// `O(nodes + parts + edges · log edges)`.
///
/// # Errors
/// When `parts` has not one entry a node, or the bound is not finite.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 5.5, Theorem 3.
///
/// # Example
/// ```
/// use gp_explore::gp_graph::{Graph, Labels};
/// use gp_explore::{loss, measure};
///
/// let (path, values) = (Graph::from_edges(3, [(0, 1), (1, 2)])?, [1.0, 2.0, 10.0]);
/// let parts = Labels::from_known(3, [(0, 0), (1, 0), (2, 1)])?;
/// let bound = measure::loss_bound(&path, &parts, |a, b| loss::absolute(&values[a], &values[b]))?;
/// assert_eq!(bound, (1.0 + 8.0) + (0.0 + 8.0)); // ε + ℓ·δ for each part, with δ = 1.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn loss_bound(
    graph: &Graph,
    parts: &Labels,
    loss: impl Fn(NodeId, NodeId) -> f64,
) -> Result<f64, ExploreError> {
    parts.check_fits(graph)?;
    let bound: f64 = part_bounds(graph, parts, loss).iter().fold(0.0, |sum, part| sum + part);
    if bound.is_finite() { Ok(bound) } else { Err(ExploreError::LossOverflow) }
}

fn part_bounds(graph: &Graph, parts: &Labels, loss: impl Fn(NodeId, NodeId) -> f64) -> Vec<f64> {
    let crossing = |border: &Border| border.largest_loss * border.merging_degree() as f64;
    let mut bounds: Vec<_> = borders(graph, parts, &loss).iter().map(crossing).collect();
    let inside = graph.edges().filter_map(|edge| {
        let part = parts[edge.source].filter(|&part| parts[edge.target] == Some(part))?;
        Some((length(loss(edge.source, edge.target)), part, edge.source, edge.target))
    });
    let mut inside: Vec<_> = inside.filter(|edge| edge.0 > 0.0).collect();
    inside.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut trees = DisjointSets::singletons(graph.node_count());
    for (length, part, a, b) in inside {
        if trees.join(a, b) {
            bounds[part] += length;
        }
    }
    bounds
}

#[derive(Clone, Default)]
struct Border {
    inner: u32,
    outer: u32,
    /// The node that `outer` counted last.
    counted: Option<NodeId>,
    largest_loss: f64,
}

impl Border {
    fn merging_degree(&self) -> usize {
        self.inner.min(self.outer) as usize
    }
}

fn borders(graph: &Graph, parts: &Labels, loss: impl Fn(NodeId, NodeId) -> f64) -> Vec<Border> {
    let mut borders = vec![Border::default(); parts.class_count()];
    for (node, own) in parts.known() {
        let mut is_inner = false;
        for &other in graph.neighbors(node) {
            if let Some(part) = parts[other].filter(|&part| part != own) {
                let border = &mut borders[part];
                border.outer += u32::from(border.counted.replace(node) != Some(node));
                border.largest_loss = border.largest_loss.max(length(loss(node, other)));
                is_inner = true;
            }
        }
        borders[own].inner += u32::from(is_inner);
    }
    borders
}

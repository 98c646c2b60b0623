//! The edges that lie on no cycle.

use gp_graph::{Graph, NodeId};

use crate::preorder::Preorder;
use crate::traversal::Growth;

/// Lists each bridge once, as the far end beside the node at its near end. Far ends lead towards
/// the lowest node of the component.
///
/// An edge of a spanning forest is a bridge when no other edge leaves the subtree below it.
///
/// # Complexity
/// `O(nodes + edges)`.
///
/// # Example
/// ```
/// use gp_trees::gp_graph::{Graph, NodeId};
/// use gp_trees::bridges;
///
/// // A triangle, with node 3 hanging from node 2.
/// let kite = Graph::from_edges(4, [(0, 1), (1, 2), (2, 0), (2, 3)])?;
/// assert_eq!(bridges(&kite), [None, None, None, Some(NodeId(2))]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn bridges(graph: &Graph) -> Vec<Option<NodeId>> {
    let mut growth = Growth::new(graph.node_count());
    for node in graph.nodes() {
        if !growth.has(node) {
            growth.flood(graph, node, |_| ());
        }
    }
    let forest = growth.finish();
    let preorder = Preorder::of(&forest);
    // The first and last place that the edges of each subtree lead to.
    let mut reach: Vec<_> = preorder.places.iter().map(|&place| (place, place)).collect();
    let mut far_ends = vec![None; graph.node_count()];
    for &node in forest.order().iter().rev() {
        let Some(parent) = forest.parent(node) else { continue };
        let others = graph.neighbors(node).iter().filter(|&&other| other != parent);
        let (first, last) = others
            .map(|&other| preorder.places[other])
            .fold(reach[node], |(first, last), place| (first.min(place), last.max(place)));
        let subtree = preorder.span(node);
        if subtree.contains(&(first as usize)) && subtree.contains(&(last as usize)) {
            far_ends[node] = Some(parent);
        }
        reach[parent] = (reach[parent].0.min(first), reach[parent].1.max(last));
    }
    far_ends
}

//! Graphs with the properties that chapter 5 gives for its figures, at any size.

use gp_graph::generate::Labelled;
use gp_graph::{Graph, GraphError, Labels, NodeId};

/// The start from which depth-first exploration of a [`fan`] errs on every blade.
pub const FAN_STEM: NodeId = NodeId(0);
/// The start from which breadth-first exploration of a [`fan`] errs on every blade.
pub const FAN_RIM: NodeId = NodeId(1);

/// Figures 5.5 and 5.6: three clusters, with a merging degree of 4 and a cut of `blades + 5`.
///
/// The stem and its `blades + 2` blades have class 1. The rim, of class 0, touches them all, and a
/// second node of class 0 touches the first two blades. Explore it with the lowest neighbour first.
///
/// # Complexity
/// `O(blades)`.
///
/// # Errors
/// When there would be too many nodes.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 5.4, Figures 5.5 and 5.6.
///
/// # Example
/// ```
/// use gp_explore::gp_graph::cut;
/// use gp_explore::{examples, measure};
///
/// let fan = examples::fan(3)?;
/// let parts = measure::clusters(&fan.graph, fan.labels.as_slice())?;
/// assert_eq!(measure::merging_degree(&fan.graph, &parts)?, 4);
/// assert_eq!(cut(&fan.graph, &fan.labels)?.edges, 3 + 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn fan(blades: u32) -> Result<Labelled, GraphError> {
    let (stem, rim, other, nodes) = (FAN_STEM.index(), FAN_RIM.index(), 3, blades as usize + 5);
    let classes = (0..nodes).map(|node| (node, usize::from(node != rim && node != other)));
    let labels = Labels::from_known(nodes, classes)?;
    let spokes = [2].into_iter().chain(4..nodes).flat_map(|blade| [(stem, blade), (rim, blade)]);
    let graph = Graph::from_edges(nodes, spokes.chain([(stem, rim), (other, 2), (other, 4)]))?;
    Ok(Labelled { graph, labels })
}

/// Figure 5.4: cliques of 5 and `inner + 8` nodes and two classes, with 14 edges between them.
///
/// With `noise`, the last node has the wrong class. That adds its degree to the cut, and 2 to the
/// merging degree. The figure has `inner = 4`.
///
/// # Complexity
/// `O(inner²)`.
///
/// # Errors
/// When the graph cannot be built.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 5.3, Figure 5.4.
///
/// # Example
/// ```
/// use gp_explore::gp_graph::cut;
/// use gp_explore::examples;
///
/// let (clean, noisy) = (examples::noisy_cliques(4, false)?, examples::noisy_cliques(4, true)?);
/// assert_eq!(cut(&clean.graph, &clean.labels)?.edges, 14);
/// assert_eq!(cut(&noisy.graph, &noisy.labels)?.edges, 14 + 11); // The clique has 12 nodes.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn noisy_cliques(inner: u8, noise: bool) -> Result<Labelled, GraphError> {
    let nodes = usize::from(inner) + 13;
    let clique =
        |from: usize, to: usize| (from..to).flat_map(move |a| (from..a).map(move |b| (a, b)));
    let between = (0..14).map(|edge| (edge % 5, 5 + edge % 7));
    let graph = Graph::from_edges(nodes, clique(0, 5).chain(clique(5, nodes)).chain(between))?;
    let class = |node: usize| usize::from(node >= 5 && !(noise && node == nodes - 1));
    let labels = Labels::from_known(nodes, (0..nodes).map(|node| (node, class(node))))?;
    Ok(Labelled { graph, labels })
}

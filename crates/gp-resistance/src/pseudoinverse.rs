//! The dense pseudoinverse of the Laplacian.

use gp_graph::{Components, Graph, NodeId};
use nalgebra::DMatrix;

use crate::error::{ResistanceError, Result, check_finite, check_memory};
use crate::weights::WeightRange;

/// The most nodes that [`pseudoinverse`] takes. The matrix then has 200 MB.
pub const MAX_DENSE_NODES: usize = 5000;
/// Past this bound on the condition number, fewer than six digits are sure.
const MAX_CONDITION: f64 = 1e10;

/// The Moore-Penrose pseudoinverse `P` of the Laplacian.
///
/// Within a component, the resistance between `a` and `b` is `P[(a, a)] + P[(b, b)] − 2 P[(a, b)]`.
///
/// # Complexity
/// `O(nodes³)` time and `O(nodes²)` memory.
///
/// # Errors
/// At once past [`MAX_DENSE_NODES`], and when the weights are too far apart for a dense inverse.
/// A [`Solver`](crate::Solver) has neither limit.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 1.6.2.
///
/// # Example
/// ```
/// use gp_resistance::gp_graph::Graph;
/// use gp_resistance::pseudoinverse;
///
/// let p = pseudoinverse(&Graph::from_edges(3, [(0, 1), (1, 2)])?)?;
/// let end_to_end = p[(0, 0)] + p[(2, 2)] - 2.0 * p[(0, 2)];
/// assert!((end_to_end - 2.0).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn pseudoinverse(graph: &Graph) -> Result<DMatrix<f64>> {
    let nodes = graph.node_count();
    if nodes > MAX_DENSE_NODES {
        return Err(ResistanceError::TooLargeForDense { nodes });
    }
    check_memory(3 * nodes * nodes)?;
    let components = Components::of(graph);
    let mut members = vec![Vec::new(); components.count()];
    graph.nodes().for_each(|node| members[components.containing(node)].push(node));
    let mut whole = DMatrix::zeros(nodes, nodes);
    for members in members.iter().filter(|members| members.len() > 1) {
        let part = of_component(graph, members).ok_or_else(|| WeightRange::of(graph).too_wide())?;
        for (column, b) in members.iter().enumerate() {
            for (row, a) in members.iter().enumerate() {
                whole[(a.index(), b.index())] = part[(row, column)];
            }
        }
    }
    check_finite(whole.as_slice())?;
    Ok(whole)
}

/// Adding a constant to every entry lifts the one zero eigenvalue, and leaves the others.
fn of_component(graph: &Graph, members: &[NodeId]) -> Option<DMatrix<f64>> {
    let edges = |node| graph.edges_at(node);
    let unit = members.iter().flat_map(|&node| edges(node)).fold(0.0, |a, edge| edge.weight.max(a));
    let mean = 1.0 / members.len() as f64;
    let mut lifted = DMatrix::from_element(members.len(), members.len(), mean);
    for (column, &node) in members.iter().enumerate() {
        for edge in edges(node) {
            lifted[(members.binary_search(&edge.target).ok()?, column)] -= edge.weight / unit;
            lifted[(column, column)] += edge.weight / unit;
        }
    }
    let largest = lifted.diagonal().max();
    let mut inverse = lifted.cholesky()?.inverse();
    let is_sound = largest * inverse.trace() <= MAX_CONDITION;
    inverse.apply(|entry| *entry = (*entry - mean) / unit);
    is_sound.then_some(inverse)
}

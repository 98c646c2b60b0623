//! How badly a labelling fits a graph.

use crate::{Graph, GraphError, Labels};

/// The edges whose two ends are known and differ.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Cut {
    /// Their number: the cut size, Φ.
    pub edges: usize,
    /// Their total weight: the weighted cut size, Φw.
    pub weight: f64,
    /// The number of edges whose two ends are known, whether they differ or not.
    pub labelled_edges: usize,
}

/// Measures the cut of a labelling. An edge with an unknown end does not count.
///
/// # Complexity
/// `O(nodes + edges)`.
///
/// # Errors
/// When the labelling belongs to a graph of another size.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", sections 1.6.3 and 3.2.
///
/// # Example
/// ```
/// use gp_graph::{Graph, Labels, cut};
///
/// let path = Graph::from_weighted_edges(4, [(0, 1, 1.0), (1, 2, 2.5), (2, 3, 1.0)])?;
/// let found = cut(&path, &Labels::from_known(4, [(0, 0), (1, 0), (2, 1)])?)?;
/// assert_eq!((found.edges, found.weight, found.labelled_edges), (1, 2.5, 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn cut(graph: &Graph, labels: &Labels) -> Result<Cut, GraphError> {
    labels.check_fits(graph)?;
    let mut cut = Cut::default();
    for edge in graph.edges() {
        if let (Some(a), Some(b)) = (labels[edge.source], labels[edge.target]) {
            cut.labelled_edges += 1;
            if a != b {
                cut.edges += 1;
                cut.weight += edge.weight;
            }
        }
    }
    Ok(cut)
}

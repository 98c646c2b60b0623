//! Graphs of a fixed shape, and random trees.

use std::collections::VecDeque;

use rand::RngExt;
use rand::seq::index;

use super::{GenerateError, Labelled, check_size};
use crate::{Graph, Labels, NodeId, Seed};

type Generated = Result<Labelled, GenerateError>;

/// A path, cut into `classes` equal stretches.
///
/// # Complexity
/// `O(nodes)`.
///
/// # Errors
/// Here and in the other shapes: when there are no nodes or classes, more classes than nodes, or
/// more than [`MAX_GENERATED_EDGES`](super::MAX_GENERATED_EDGES) edges.
///
/// # Example
/// ```
/// use gp_graph::{cut, generate};
///
/// let path = generate::path(6, 3)?;
/// assert_eq!(path.labels.class_sizes(), [2, 2, 2]);
/// assert_eq!(cut(&path.graph, &path.labels)?.edges, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn path(nodes: usize, classes: usize) -> Generated {
    caterpillar(nodes, 0, classes)
}

/// A path of `spine` nodes with `legs` leaves on each. A leaf has the class of its spine node, and
/// the spine is cut into `classes` equal stretches. The spine is numbered first.
///
/// # Complexity
/// Linear in its `spine × (legs + 1)` nodes.
///
/// # Errors
/// As for [`path`].
///
/// # Example
/// ```
/// use gp_graph::{NodeId, generate};
///
/// let graph = generate::caterpillar(3, 2, 1)?.graph;
/// assert_eq!(graph.node_count(), 9);
/// assert_eq!(graph.degree(NodeId(1)), 4); // Two legs, and two neighbours on the spine.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn caterpillar(spine: usize, legs: usize, classes: usize) -> Generated {
    let nodes = spine.saturating_mul(legs.saturating_add(1));
    check_size(nodes, nodes.saturating_sub(1), 1)?;
    check_size(spine, 0, classes)?;
    let edges = (1..nodes).map(|node| (node, if node < spine { node - 1 } else { node % spine }));
    labelled_by(Graph::from_edges(nodes, edges)?, |node| node % spine * classes / spine)
}

/// A star around node 0, with classes of equal size.
///
/// # Complexity
/// `O(nodes)`.
///
/// # Errors
/// As for [`path`].
///
/// # Example
/// ```
/// use gp_graph::{NodeId, generate};
///
/// let star = generate::star(6, 2)?;
/// assert_eq!(star.graph.degree(NodeId(0)), 5);
/// assert_eq!(star.labels.class_sizes(), [3, 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn star(nodes: usize, classes: usize) -> Generated {
    check_size(nodes, nodes.saturating_sub(1), classes)?;
    let graph = Graph::from_edges(nodes, (1..nodes).map(|leaf| (0, leaf)))?;
    labelled_by(graph, |node| node * classes / nodes)
}

/// Two cliques of `bell` nodes, joined by a path through `bar` more nodes. Each half is a class.
///
/// # Complexity
/// `O(bell² + bar)`.
///
/// # Errors
/// As for [`path`].
///
/// # Example
/// ```
/// use gp_graph::{cut, generate};
///
/// let triangles = generate::barbell(3, 0)?;
/// assert_eq!(triangles.graph.edge_count(), 3 + 1 + 3);
/// assert_eq!(cut(&triangles.graph, &triangles.labels)?.edges, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn barbell(bell: usize, bar: usize) -> Generated {
    let nodes = bell.saturating_mul(2).saturating_add(bar);
    check_size(bell, 0, 1)?;
    check_size(nodes, bell.saturating_mul(bell - 1).saturating_add(bar + 1), 2)?;
    let clique =
        |first: usize| (first..first + bell).flat_map(move |a| (first..a).map(move |b| (a, b)));
    let bridge = (bell..=bell + bar).map(|node| (node - 1, node));
    let graph = Graph::from_edges(nodes, clique(0).chain(bridge).chain(clique(bell + bar)))?;
    labelled_by(graph, |node| node * 2 / nodes)
}

/// A grid, numbered row by row. Each class is the region nearest to a random node.
///
/// # Complexity
/// `O(rows × columns)`.
///
/// # Errors
/// As for [`path`].
///
/// # Example
/// ```
/// use gp_graph::{NodeId, Seed, generate};
///
/// // 0 1 2
/// // 3 4 5
/// let grid = generate::grid(2, 3, 2, Seed(7))?;
/// assert_eq!(grid.graph.neighbors(NodeId(1)), [0, 2, 4].map(NodeId));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn grid(rows: usize, columns: usize, classes: usize, seed: Seed) -> Generated {
    let nodes = rows.saturating_mul(columns);
    check_size(nodes, nodes.saturating_mul(2), classes)?;
    let across = (1..nodes).filter(|node| node % columns != 0).map(|node| (node - 1, node));
    let down = (columns..nodes).map(|node| (node - columns, node));
    labelled_by_region(Graph::from_edges(nodes, across.chain(down))?, classes, seed)
}

/// A tree drawn uniformly from all trees on `nodes` numbered nodes. Each class is the region
/// nearest to a random node, so the cut size is `classes - 1`.
///
/// # Complexity
/// `O(nodes · log nodes)` expected time, and linear memory.
///
/// # Errors
/// As for [`path`].
///
/// # Reference
/// A. Broder, "Generating random spanning trees", FOCS 1989.
///
/// # Example
/// ```
/// use gp_graph::{Seed, cut, generate};
///
/// let tree = generate::random_tree(10, 3, Seed(7))?;
/// assert_eq!(tree.graph.edge_count(), 9);
/// assert_eq!(cut(&tree.graph, &tree.labels)?.edges, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn random_tree(nodes: usize, classes: usize, seed: Seed) -> Generated {
    check_size(nodes, nodes.saturating_sub(1), classes)?;
    // The first-entry edges of a random walk on the complete graph (Aldous and Broder).
    let mut stream = seed.child("tree", 0).stream();
    let mut visited = vec![false; nodes];
    let mut edges = Vec::with_capacity(nodes - 1);
    let mut here = 0;
    visited[here] = true;
    while edges.len() < nodes - 1 {
        let next = stream.random_range(0..nodes);
        if !std::mem::replace(&mut visited[next], true) {
            edges.push((here, next));
        }
        here = next;
    }
    labelled_by_region(Graph::from_edges(nodes, edges)?, classes, seed)
}

fn labelled_by(graph: Graph, class_of: impl Fn(usize) -> usize) -> Generated {
    let nodes = graph.node_count();
    let labels = Labels::from_known(nodes, (0..nodes).map(|node| (node, class_of(node))))?;
    Ok(Labelled { graph, labels })
}

fn labelled_by_region(graph: Graph, classes: usize, seed: Seed) -> Generated {
    let nodes = graph.node_count();
    let centres = index::sample(&mut seed.child("regions", 0).stream(), nodes, classes);
    let mut labels = Labels::from_known(nodes, centres.iter().zip(0..))?;
    let mut queue: VecDeque<_> = centres.iter().map(NodeId::new).collect();
    while let Some(node) = queue.pop_front() {
        for &next in graph.neighbors(node) {
            if labels[next].is_none() {
                labels.set(next, labels[node]);
                queue.push_back(next);
            }
        }
    }
    Ok(Labelled { graph, labels })
}

//! Regular partitions, from the distances between all pairs of nodes.

use gp_graph::{ClassId, Graph, Labels, NodeId, Run};

use super::part_bounds;
use crate::loss::length;
use crate::{ExploreError, PathLength};

/// The most nodes that [`is_regular`] and [`best_regular_partition`] take. Their time is cubic.
pub const MOST_SEARCHED_NODES: usize = 1000;

/// Whether every node in a part is strictly nearer to all of that part than to any other node.
///
/// # Complexity
/// `O(nodes³)` time and `O(nodes²)` memory.
///
/// # Errors
/// When `parts` has not one entry a node, there are more than [`MOST_SEARCHED_NODES`], or the run
/// is cancelled.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 5.3.
///
/// # Example
/// ```
/// use gp_explore::gp_graph::{Graph, Labels, NodeId, Run};
/// use gp_explore::{PathLength, loss, measure};
///
/// let (path, values) = (Graph::from_edges(3, [(0, 1), (1, 2)])?, [1.0, 2.0, 10.0]);
/// let gap = |a: NodeId, b: NodeId| loss::absolute(&values[a], &values[b]);
/// let near = Labels::from_known(3, [(0, 0), (1, 0), (2, 1)])?;
/// let far = Labels::from_known(3, [(0, 0), (1, 1), (2, 1)])?;
/// assert!(measure::is_regular(&path, &near, gap, PathLength::Max, &Run::default())?);
/// assert!(!measure::is_regular(&path, &far, gap, PathLength::Max, &Run::default())?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn is_regular(
    graph: &Graph,
    parts: &Labels,
    loss: impl Fn(NodeId, NodeId) -> f64,
    path: PathLength,
    run: &Run,
) -> Result<bool, ExploreError> {
    parts.check_fits(graph)?;
    let distances = distances(graph, loss, path, run)?;
    Ok(parts.known().all(|(node, part)| {
        let side = |inside: bool| {
            let others = graph.nodes().filter(move |&other| (parts[other] == Some(part)) == inside);
            others.map(|other| distances[node][other])
        };
        side(true).fold(0.0, f64::max) < side(false).fold(f64::INFINITY, f64::min)
    }))
}

/// The regular partition with the least [`loss_bound`](super::loss_bound).
///
/// The sets that can be parts never partly overlap, so they form a tree. Going up it, each set
/// replaces the parts within it if it costs less, or if they do not cover it.
///
/// # Complexity
/// `O(nodes³ + nodes · edges · log edges)` time and `O(nodes²)` memory.
///
/// # Errors
/// When there are more than [`MOST_SEARCHED_NODES`], distances overflow, or the run is cancelled.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 5.3 and Theorem 3, for the partitions and the
/// bound.
///
/// # Example
/// ```
/// use gp_explore::gp_graph::{Graph, NodeId, Run};
/// use gp_explore::{PathLength, loss, measure};
///
/// let clique = Graph::from_edges(4, [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)])?;
/// let labels = ['a', 'a', 'a', 'b'];
/// let gap = |a: NodeId, b: NodeId| loss::zero_one(&labels[a], &labels[b]);
/// let parts = measure::best_regular_partition(&clique, gap, PathLength::Max, &Run::default())?;
/// assert_eq!(parts.class_sizes(), [3, 1]); // These cost 2, and the whole clique costs 3.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn best_regular_partition(
    graph: &Graph,
    loss: impl Fn(NodeId, NodeId) -> f64,
    path: PathLength,
    run: &Run,
) -> Result<Labels, ExploreError> {
    let mut sets = regular_sets(&distances(graph, &loss, path, run)?);
    sets.sort_by_key(Vec::len);
    let nodes = graph.node_count();
    // A part is known by its first node, which also carries its whole cost.
    let (mut firsts, mut costs) = (vec![None; nodes], vec![0.0; nodes]);
    for (done, set) in sets.iter().enumerate() {
        run.report("partitioning", done as u64, sets.len() as u64)?;
        let mut sides = vec![Some(ClassId::new(1)); nodes];
        set.iter().for_each(|&node| sides[node] = Some(ClassId::new(0)));
        let cost = part_bounds(graph, &Labels::new(2, sides)?, &loss)[0];
        let cost_within = set.iter().map(|&node| firsts[node].map(|_| costs[node]));
        if cost_within.sum::<Option<f64>>().is_none_or(|within| cost < within) {
            set.iter().for_each(|&node| (firsts[node], costs[node]) = (Some(set[0]), 0.0));
            costs[set[0]] = cost;
        }
    }
    if firsts.contains(&None) {
        return Err(ExploreError::LossOverflow);
    }
    super::clusters(graph, &firsts)
}

/// Floyd and Warshall's algorithm.
fn distances(
    graph: &Graph,
    loss: impl Fn(NodeId, NodeId) -> f64,
    path: PathLength,
    run: &Run,
) -> Result<Vec<Vec<f64>>, ExploreError> {
    let nodes = graph.node_count();
    if nodes > MOST_SEARCHED_NODES {
        return Err(ExploreError::SearchTooLarge { nodes, most: MOST_SEARCHED_NODES });
    }
    let mut rows = vec![vec![f64::INFINITY; nodes]; nodes];
    for node in graph.nodes() {
        rows[node][node] = 0.0;
        graph.neighbors(node).iter().for_each(|&to| rows[node][to] = length(loss(node, to)));
    }
    for via in 0..nodes {
        run.report("distances", via as u64, nodes as u64)?;
        let onward = rows[via].clone();
        for row in &mut rows {
            let there = row[via];
            for (distance, &rest) in row.iter_mut().zip(&onward) {
                *distance = distance.min(path.join(there, rest));
            }
        }
    }
    Ok(rows)
}

/// The sets that can be parts. Each is a ball around any of its nodes, and is found from its lowest.
fn regular_sets(distances: &[Vec<f64>]) -> Vec<Vec<NodeId>> {
    let nodes = distances.len();
    let nearest_first = |row: &Vec<f64>| {
        let mut order: Vec<_> = (0..nodes).map(NodeId::new).collect();
        order.sort_by(|&a, &b| row[a].total_cmp(&row[b]));
        order
    };
    let orders: Vec<_> = distances.iter().map(nearest_first).collect();
    let mut sets = Vec::new();
    for (lowest, order) in orders.iter().enumerate() {
        // How far each node is from the farthest one in the ball.
        let mut radii = vec![0.0; nodes];
        for size in (1..=nodes).take_while(|size| order[size - 1].index() >= lowest) {
            let (ball, added) = (&order[..size], &distances[order[size - 1]]);
            radii.iter_mut().zip(added).for_each(|(radius, &to)| *radius = to.max(*radius));
            // The ball is a node's own if its next nearest node lies beyond that radius.
            let is_own = |&node: &NodeId| {
                let beyond = orders[node].get(size).map(|&next| distances[next][node]);
                radii[node] < beyond.unwrap_or(f64::INFINITY)
            };
            if ball[0].index() == lowest && ball.iter().all(is_own) {
                sets.push(ball.to_vec());
            }
        }
    }
    sets
}

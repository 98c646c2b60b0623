//! The resistance diameter.

use gp_graph::{Components, Graph, NodeId, Run};

use crate::System;
use crate::cholesky::Budget;
use crate::error::{ResistanceError, Result};
use crate::exact::by_factor;

/// The greatest effective resistance between two nodes of one component, or 0 without edges.
///
/// Resistance is a metric, so once a central node is known, only nodes far from it can be the ends
/// of the diameter.
///
/// # Complexity
/// For each component, a factor, the set-up of a [`Solver`](crate::Solver), and a solve for each of
/// those far nodes: a few on most graphs, and every node on a graph as even as a cycle.
///
/// # Errors
/// As for [`edge_resistances`](crate::edge_resistances).
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 1.6.2, for effective resistance.
///
/// # Example
/// ```
/// use gp_resistance::gp_graph::{Graph, Run};
/// use gp_resistance::resistance_diameter;
///
/// let square = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3), (3, 0)])?;
/// let diameter = resistance_diameter(&square, &Run::default())?;
/// assert!((diameter - 1.0).abs() < 1e-9); // Opposite corners: 2 in parallel with 2.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn resistance_diameter(graph: &Graph, run: &Run) -> Result<f64> {
    let components = Components::of(graph);
    let mut nodes: Vec<_> = graph.nodes().collect();
    nodes.sort_by_key(|&node| components.containing(node));
    let same = |&a: &NodeId, &b: &NodeId| components.containing(a) == components.containing(b);
    let (mut places, mut diameter) = (vec![0; nodes.len()], 0f64);
    for members in nodes.chunk_by(same).filter(|members| members.len() > 1) {
        members.iter().enumerate().for_each(|(place, &node)| places[node] = place);
        let edges = members.iter().flat_map(|&node| graph.edges_at(node));
        let edges = edges.map(|edge| (places[edge.source], places[edge.target], edge.weight));
        let component = Graph::from_weighted_edges(members.len(), edges)?;
        diameter = diameter.max(connected_diameter(&component, run)?);
    }
    Ok(diameter)
}

fn connected_diameter(graph: &Graph, run: &Run) -> Result<f64> {
    let (root, nodes) = (NodeId(0), graph.node_count());
    let others = (1..nodes).map(|node| (root, NodeId::new(node)));
    let mut from_root = by_factor(graph, others, Budget::FULL, run)?
        .ok_or(ResistanceError::TooMuchFill { edges: graph.edge_count() })?;
    from_root.insert(0, 0.0);
    let fixed: Vec<_> = graph.nodes().map(|node| node == root).collect();
    let solver = System::new(graph).fixed(&fixed).tolerance(1e-11).solves(nodes).prepare(run)?;
    let from = |source: NodeId| -> Result<Vec<f64>> {
        let mut currents = vec![0.0; nodes];
        currents[source] = f64::from(source != root);
        let shared = solver.solve(&currents, 1, run)?.values;
        Ok(graph.nodes().map(|v| from_root[source] + from_root[v] - 2.0 * shared[v]).collect())
    };
    let farthest = |distance: &dyn Fn(NodeId) -> f64| {
        graph.nodes().max_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(root)
    };

    let one_end = from(farthest(&|node| from_root[node]))?;
    let other_end = from(farthest(&|node| one_end[node]))?;
    let radii = from(farthest(&|node| -one_end[node].max(other_end[node])))?;
    let mut diameter = other_end.into_iter().fold(0.0, f64::max);
    let mut outermost: Vec<_> = graph.nodes().collect();
    outermost.sort_by(|&a, &b| radii[b].total_cmp(&radii[a]));
    for pair in outermost.windows(2) {
        if radii[pair[0]] + radii[pair[1]] <= diameter * (1.0 + 1e-10) {
            break;
        }
        diameter = from(pair[0])?.into_iter().fold(diameter, f64::max);
    }
    Ok(diameter)
}

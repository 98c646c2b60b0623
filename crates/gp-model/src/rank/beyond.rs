//! The nodes that the sweeps do not reach.

use gp_graph::{Graph, NodeId};

use super::deal::{ANSWER, Deal, Row};

/// Puts the candidates that are not reached below all that are: by their distance, and last those that
/// no path leads to. On a mesh they are most nodes, and their signals would only tell their degrees.
pub(super) fn order_by_distance(
    graph: &Graph,
    deal: &Deal,
    mut is_reached: Vec<bool>,
    scores: &mut [Row],
) {
    let (mut least, mut beyond) = (f32::INFINITY, Vec::new());
    for node in graph.nodes() {
        match is_reached[node] {
            true if deal.is_candidate[node] => least = least.min(scores[node][ANSWER]),
            true => {}
            false => beyond.push(node),
        }
    }
    if least.is_infinite() {
        return;
    }
    beyond.iter().for_each(|&node| scores[node][ANSWER] = least - 1.0);
    let touches = |node: &NodeId| graph.neighbors(*node).iter().any(|&it| is_reached[it]);
    let (mut level, mut hops) = (Vec::from_iter(beyond.into_iter().filter(touches)), 0f32);
    level.iter().for_each(|&node| is_reached[node] = true);
    while !level.is_empty() {
        hops += 1.0;
        let score = least - hops.ln_1p() / (graph.node_count() as f32).ln_1p();
        for node in std::mem::take(&mut level) {
            scores[node][ANSWER] = score;
            let others = graph.neighbors(node).iter().copied();
            level.extend(others.filter(|&it| !std::mem::replace(&mut is_reached[it], true)));
        }
    }
}

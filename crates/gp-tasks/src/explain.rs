//! Why a node got its label.

use std::ops::Deref;

use gp_graph::{ClassId, Graph, Labels, NodeId, Run};
use gp_model::Model;

use crate::Result;

/// A known node that counts for another node's label.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reason {
    /// The known node.
    pub node: NodeId,
    /// Its label.
    pub label: ClassId,
    /// Its share of all that reached the other node.
    pub share: f32,
    /// The fewest edges between the two.
    pub distance: usize,
}

/// The known nodes that count for the default method's answer at `node`, the largest share first.
///
/// The shares are those of [`Model::influences`], and add up to 1. A known node is its own only
/// reason. Where the labels do not spread as far as `node`, the nearest ones share equally; where
/// none is connected to it, there is no reason.
///
/// # Errors
/// When the node does not exist, no label is known, or the job is cancelled.
pub fn explain(graph: &Graph, known: &Labels, node: NodeId, run: &Run) -> Result<Vec<Reason>> {
    reasons(&Model::fit(graph, known, run)?, node, run)
}

/// Like [`explain`], for a model that is already fitted.
///
/// # Errors
/// When the node does not exist, or the job is cancelled.
pub fn reasons(
    model: &Model<impl Deref<Target = Graph>>,
    node: NodeId,
    run: &Run,
) -> Result<Vec<Reason>> {
    let (graph, known, influences) = (model.graph(), model.known(), model.influences(node, run)?);
    let distances = hops_from(node, graph);
    let reason = |((node, label), share): ((NodeId, ClassId), f32)| {
        Some(Reason { node, label, share, distance: distances[node]? as usize })
    };
    let mut reasons: Vec<_> = known.known().zip(influences).filter_map(reason).collect();
    if known[node].is_some() || reasons.iter().all(|reason| reason.share == 0.0) {
        let nearest = reasons.iter().map(|reason| reason.distance).min();
        reasons.iter_mut().for_each(|one| one.share = f32::from(Some(one.distance) == nearest));
    }
    reasons.retain(|reason| reason.share > 0.0);
    let total: f64 = reasons.iter().map(|reason| f64::from(reason.share)).sum();
    reasons.iter_mut().for_each(|reason| reason.share /= total as f32);
    reasons.sort_by(|a, b| b.share.total_cmp(&a.share));
    Ok(reasons)
}

pub(crate) fn hops_from(start: NodeId, graph: &Graph) -> Vec<Option<u32>> {
    let mut hops = vec![None; graph.node_count()];
    hops[start] = Some(0);
    let (mut queue, mut next) = (vec![(start, 0)], 0);
    while let Some(&(node, distance)) = queue.get(next) {
        next += 1;
        for &other in graph.neighbors(node) {
            if hops[other].is_none() {
                hops[other] = Some(distance + 1);
                queue.push((other, distance + 1));
            }
        }
    }
    hops
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearer_labels_count_for_more_and_unconnected_ones_for_nothing() {
        let graph = Graph::from_edges(10, (1..8).map(|node| (node - 1, node))).unwrap();
        let known = Labels::from_known(10, [(0, 0), (7, 1), (8, 1)]).unwrap();
        let why = |node| {
            let reasons = explain(&graph, &known, NodeId(node), &Run::default()).unwrap();
            assert!(
                reasons.is_empty()
                    || (reasons.iter().map(|r| r.share).sum::<f32>() - 1.0).abs() < 1e-6
            );
            Vec::from_iter(reasons.iter().map(|reason| (reason.node.0, reason.distance)))
        };
        assert_eq!(why(2), [(0, 2), (7, 5)]);
        assert_eq!(why(6), [(7, 1), (0, 6)]);
        assert_eq!(why(7), [(7, 0)]);
        assert_eq!(why(9), []);
        assert!(explain(&graph, &known, NodeId(10), &Run::default()).is_err());
    }

    #[test]
    fn beyond_the_reach_of_spreading_the_nearest_label_counts() {
        let graph = Graph::from_edges(50_000, (1..50_000).map(|node| (node - 1, node))).unwrap();
        let known = Labels::from_known(50_000, [(0, 0), (10, 1)]).unwrap();
        let reasons = explain(&graph, &known, NodeId(40_010), &Run::default()).unwrap();
        let label = ClassId::new(1);
        assert_eq!(reasons, [Reason { node: NodeId(10), label, share: 1.0, distance: 40_000 }]);
    }
}

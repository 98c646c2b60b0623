//! What is known of a set.

use gp_graph::{Graph, GraphError, NodeId};

/// Some members of a set, and any nodes that are known not to be.
#[derive(Debug, Clone, PartialEq)]
pub struct Seeds {
    positives: Vec<(NodeId, f32)>,
    negatives: Vec<NodeId>,
}

impl Seeds {
    /// Members that count alike. A repeat counts once.
    pub fn new(nodes: impl IntoIterator<Item = NodeId>) -> Self {
        Self::weighted(nodes.into_iter().map(|node| (node, 1.0)))
    }

    /// Members with weights, of which only the ratios matter. A repeat keeps its largest, and a node
    /// whose weight is not a positive, finite number is no member.
    pub fn weighted(nodes: impl IntoIterator<Item = (NodeId, f64)>) -> Self {
        let mut nodes =
            Vec::from_iter(nodes.into_iter().filter(|it| it.1 > 0.0 && it.1.is_finite()));
        nodes.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        nodes.dedup_by_key(|it| it.0);
        let largest = nodes.iter().map(|it| it.1).fold(0.0, f64::max);
        let mean = nodes.iter().map(|it| it.1 / largest).sum::<f64>() / nodes.len() as f64;
        let scaled =
            |&(node, weight): &(_, f64)| (node, (weight / largest / mean).max(1e-9) as f32);
        Self { positives: nodes.iter().map(scaled).collect(), negatives: Vec::new() }
    }

    /// With these known negatives, but for any that are members.
    #[must_use]
    pub fn with_negatives(mut self, nodes: impl IntoIterator<Item = NodeId>) -> Self {
        self.negatives = nodes.into_iter().filter(|&node| !self.contains(node)).collect();
        self.negatives.sort_unstable();
        self.negatives.dedup();
        self
    }

    /// The members in ascending order, with weights whose mean is 1.
    pub fn positives(&self) -> &[(NodeId, f32)] {
        &self.positives
    }

    /// The known negatives in ascending order.
    pub fn negatives(&self) -> &[NodeId] {
        &self.negatives
    }

    /// Whether `node` is among the members.
    pub fn contains(&self, node: NodeId) -> bool {
        self.positives.binary_search_by_key(&node, |it| it.0).is_ok()
    }

    pub(super) fn check_fits(&self, graph: &Graph) -> Result<(), GraphError> {
        let last = self.positives.last().map(|it| it.0).max(self.negatives.last().copied());
        match (last.map(NodeId::index), graph.node_count()) {
            (Some(node), nodes) if node >= nodes => Err(GraphError::NoSuchNode { node, nodes }),
            _ => Ok(()),
        }
    }
}

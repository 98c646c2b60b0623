//! Averages of a prediction over its unknown nodes, from a sample when they are many.

use gp_graph::{Basis, Graph, NodeId, Seed};

use crate::prediction::Prediction;

const SAMPLED_NODES: usize = 1 << 14;

/// Some of the nodes without a known label.
pub(crate) struct Survey {
    pub nodes: Vec<NodeId>,
    /// How many nodes they stand for.
    pub population: usize,
}

impl Survey {
    /// Of all of them.
    pub fn of(prediction: &Prediction) -> Self {
        Self::among(prediction, |_| true)
    }

    /// Without those that have no edge and no features, and so should change nothing elsewhere.
    pub fn without_idle(graph: &Graph, prediction: &Prediction) -> Self {
        Self::among(prediction, |node| !is_idle(graph, prediction, node))
    }

    /// One node from each of many equal stretches of those that pass `test`, or all if they are few.
    fn among(prediction: &Prediction, test: impl Fn(NodeId) -> bool) -> Self {
        let nodes = (0..prediction.node_count()).map(NodeId::new);
        let all =
            Vec::from_iter(nodes.filter(|&it| prediction.basis(it) != Basis::Known && test(it)));
        let stretches = all.chunks(all.len().div_ceil(SAMPLED_NODES).max(1)).enumerate();
        let nodes =
            stretches.map(|(at, it)| it[(Seed(0).child("", at).0 % it.len() as u64) as usize]);
        Self { nodes: nodes.collect(), population: all.len() }
    }

    /// The expected number of nodes of each class in the population.
    pub fn class_sizes(&self, prediction: &Prediction) -> Vec<f64> {
        let each = self.population as f64 / self.nodes.len() as f64;
        let mut sizes = vec![0.0; prediction.probabilities.column_count()];
        for &node in &self.nodes {
            let terms = sizes.iter_mut().zip(prediction.probabilities(node));
            terms.for_each(|(size, &probability)| *size += each * f64::from(probability));
        }
        sizes
    }

    /// 0 when there is no node.
    pub fn mean(&self, value: impl Fn(NodeId) -> f32) -> f64 {
        let sum: f64 = self.nodes.iter().map(|&node| f64::from(value(node))).sum();
        sum / self.nodes.len().max(1) as f64
    }

    /// The mean and the deviation.
    pub fn moments(&self, value: impl Fn(NodeId) -> f32) -> (f64, f64) {
        let mean = self.mean(&value);
        (mean, self.mean(|node| (value(node) - mean as f32).powi(2)).sqrt())
    }

    /// That of a part of the nodes, which is near enough; 0 when there is none.
    pub fn median(&self, value: impl Fn(NodeId) -> f32) -> f32 {
        let nodes = self.nodes.iter().step_by(self.nodes.len() / 1024 + 1);
        let mut values = Vec::from_iter(nodes.map(|&node| value(node)));
        match values.len() {
            0 => 0.0,
            count => *values.select_nth_unstable_by(count / 2, f32::total_cmp).1,
        }
    }

    /// The nodes that pass `test`.
    pub fn keeping(&self, test: impl Fn(NodeId) -> bool) -> Self {
        let nodes = Vec::from_iter(self.nodes.iter().copied().filter(|&node| test(node)));
        Self { population: self.population * nodes.len() / self.nodes.len().max(1), nodes }
    }
}

pub(super) fn is_idle(graph: &Graph, prediction: &Prediction, node: NodeId) -> bool {
    prediction.basis(node) == Basis::Prior && graph.degree(node) == 0
}

//! Edges as a file lists them.

use gp_graph::{GraphBuilder, GraphError, Links, NodeId};

use super::node_texts::NodeTexts;

/// Edges in the order of their file, loops and repeats too.
#[derive(Debug, Clone, Default)]
pub(crate) struct Listed {
    pub pairs: Vec<[NodeId; 2]>,
    pub weights: Option<Vec<f64>>,
    /// Whether each is directed, if it says so itself.
    directions: Vec<Option<bool>>,
    /// The same for those that do not, if the file says.
    pub default_direction: Option<bool>,
}

impl Listed {
    /// Lists an edge, and returns its index.
    #[inline]
    pub fn push(&mut self, pair: [NodeId; 2], is_directed: Option<bool>) -> usize {
        self.pairs.push(pair);
        self.directions.push(is_directed);
        self.pairs.len() - 1
    }

    pub fn is_directed(&self, edge: usize) -> Option<bool> {
        self.directions[edge].or(self.default_direction)
    }

    /// Whether any edge is directed, if the file says.
    pub fn has_directions(&self) -> Option<bool> {
        (0..self.pairs.len())
            .map(|edge| self.is_directed(edge))
            .max()
            .unwrap_or(self.default_direction)
    }

    pub fn builder(&self, is_signed: bool) -> Result<GraphBuilder, GraphError> {
        let mut builder = GraphBuilder::signed(is_signed);
        builder.add_all(&self.pairs, self.weights.as_deref()).map(|()| builder)
    }

    /// The links, with the name and the values of their `kinds`. Among directed ones, an undirected
    /// edge is listed both ways.
    pub fn links(&self, kinds: Option<(&str, &NodeTexts)>) -> Links {
        let is_directed = self.has_directions();
        let weight = |edge: usize| self.weights.as_ref().map_or(1.0, |weights| weights[edge]);
        let (mut pairs, mut edges) = (Vec::new(), Vec::new());
        for (edge, &[a, b]) in self.pairs.iter().enumerate() {
            if a != b && weight(edge) != 0.0 {
                let is_mutual = is_directed == Some(true) && self.is_directed(edge) != Some(true);
                pairs.extend([[a, b]].into_iter().chain(is_mutual.then_some([b, a])));
                edges.resize(pairs.len(), edge);
            }
        }
        let weights = Vec::from_iter(edges.iter().copied().map(weight));
        let weights = weights.iter().any(|&weight| weight != 1.0).then_some(weights);
        let kinds = kinds.map(|(name, kinds)| kinds.to_column(name, edges));
        Links { pairs, weights, kinds, is_directed }
    }
}

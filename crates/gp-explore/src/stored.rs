//! A graph in memory, revealed bit by bit.

use std::borrow::Cow;

use gp_graph::{Graph, NodeId, Seed};
use rand::seq::SliceRandom;

use crate::error::{check_fits, check_node};
use crate::{ExploreError, Explorer, Source, Strategy};

/// A [`Source`] over a stored graph. Only the nodes that a walk reaches need a label.
///
/// # Complexity
/// It borrows the graph, and a neighbour takes `O(1)`. Another order of neighbours copies the rows,
/// at 8 bytes an edge, and shuffles or sorts each.
///
/// # Example
/// ```
/// use gp_explore::gp_graph::{Graph, NodeId};
/// use gp_explore::{Cga, Stored, loss};
///
/// let (star, labels) = (Graph::from_edges(3, [(0, 1), (0, 2)])?, [0.0, 1.0, 5.0].map(Some));
/// let source = Stored::new(&star, &labels)?.adversarial(loss::absolute);
/// let step = source.explorer(Cga::default(), NodeId(0))?.step()?;
/// assert_eq!(step.map(|step| step.node), Some(NodeId(2))); // A loss of 5, not of 1.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Stored<'g, L> {
    graph: &'g Graph,
    labels: &'g [Option<L>],
    /// The graph's rows, each in the order in which it is revealed.
    rows: Cow<'g, [NodeId]>,
}

impl<'g, L: Clone> Stored<'g, L> {
    /// A source that reveals the lowest unvisited neighbour.
    ///
    /// # Errors
    /// When `labels` has not one entry a node.
    pub fn new(graph: &'g Graph, labels: &'g [Option<L>]) -> Result<Self, ExploreError> {
        check_fits(graph, labels)?;
        Ok(Self { graph, labels, rows: Cow::Borrowed(graph.targets()) })
    }

    /// Reveals a random unvisited neighbour instead.
    #[must_use]
    pub fn random(self, seed: Seed) -> Self {
        let mut stream = seed.child("neighbors", 0).stream();
        self.reordered(|_, row| row.shuffle(&mut stream))
    }

    /// Reveals the unvisited neighbour on which the chosen node's label loses most.
    #[must_use]
    pub fn adversarial(self, loss: impl Fn(&L, &L) -> f64) -> Self {
        let labels = self.labels;
        self.preferring(|from, node| match (&labels[from], &labels[node]) {
            (Some(predicted), Some(label)) => loss(predicted, label),
            _ => 0.0,
        })
    }

    /// Reveals the unvisited neighbour with the highest `score(from, neighbor)`. Ties keep their
    /// order.
    #[must_use]
    pub fn preferring(self, score: impl Fn(NodeId, NodeId) -> f64) -> Self {
        self.reordered(|from, row| row.sort_by(|&a, &b| score(from, b).total_cmp(&score(from, a))))
    }

    /// An explorer that begins at `start`.
    ///
    /// # Errors
    /// When `start` does not exist or has no label.
    pub fn explorer<W: Strategy<L>>(
        self,
        strategy: W,
        start: NodeId,
    ) -> Result<Explorer<Self, W>, ExploreError> {
        let label = self.label_of(start)?;
        Ok(Explorer::new(self, strategy, start, label))
    }

    /// The label of `node`, such as a start.
    ///
    /// # Errors
    /// When it does not exist or has no label.
    pub fn label_of(&self, node: NodeId) -> Result<L, ExploreError> {
        check_node(self.graph, node)?;
        self.labels[node].clone().ok_or(ExploreError::Unlabelled { node })
    }

    fn reordered(mut self, mut reorder: impl FnMut(NodeId, &mut [NodeId])) -> Self {
        let rows = self.rows.to_mut();
        self.graph.nodes().for_each(|node| reorder(node, &mut rows[self.graph.row(node)]));
        self
    }
}

impl<L: Clone> Source for Stored<'_, L> {
    type Id = NodeId;
    type Label = L;
    type Error = ExploreError;

    #[inline]
    fn neighbor(&mut self, &node: &NodeId, rank: usize) -> Result<Option<NodeId>, ExploreError> {
        check_node(self.graph, node)?;
        Ok(self.rows[self.graph.row(node)].get(rank).copied())
    }

    fn label(&mut self, &node: &NodeId, _: &L) -> Result<L, ExploreError> {
        self.label_of(node)
    }

    fn edges(
        &mut self,
        &node: &NodeId,
        mut found: impl FnMut(&NodeId, f64),
    ) -> Result<(), ExploreError> {
        check_node(self.graph, node)?;
        self.graph.edges_at(node).for_each(|edge| found(&edge.target, edge.weight));
        Ok(())
    }

    #[inline]
    fn index(node: &NodeId) -> Option<usize> {
        Some(node.index())
    }
}

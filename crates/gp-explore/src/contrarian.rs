//! The adversary of Theorem 2.

use gp_graph::{ClassId, Graph, Labels, NodeId};

use crate::error::check_node;
use crate::{ExploreError, Explorer, Source, Strategy};

const CORE: ClassId = ClassId::new(0);

/// A [`Source`] that makes its labels up as it goes, to force mistakes on any learner.
///
/// It gives class 0 to a connected core around the start, and contradicts the prediction on the
/// other `K` nodes of the start's component.
///
/// # Guarantee
/// A whole walk makes at least `K` mistakes, on labels whose merging degree is at most `2K`.
///
/// # Complexity
/// `O(nodes + edges)` to set up, `O(1)` for each answer, and 4 bytes a node.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 5.5, Theorem 2.
///
/// # Example
/// ```
/// use gp_explore::gp_graph::{NodeId, generate};
/// use gp_explore::{Cga, Contrarian};
///
/// let path = generate::path(5, 1)?.graph;
/// let mut explorer = Contrarian::new(&path, NodeId(0), 2)?.explorer(Cga::default());
/// let mut mistakes = 0;
/// while let Some(step) = explorer.step()? {
///     mistakes += usize::from(step.predicted != step.label);
/// }
/// assert_eq!(mistakes, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Contrarian<'g> {
    graph: &'g Graph,
    start: NodeId,
    labels: Labels,
}

impl<'g> Contrarian<'g> {
    /// The adversary with `K = mistakes`.
    ///
    /// # Errors
    /// When `start` does not exist, or its component has no more than `mistakes` nodes.
    pub fn new(graph: &'g Graph, start: NodeId, mistakes: usize) -> Result<Self, ExploreError> {
        check_node(graph, start)?;
        let mut labels = Labels::new(2, vec![None; graph.node_count()])?;
        labels.set(start, Some(CORE));
        // Every prefix of a breadth-first order is connected.
        let (mut order, mut done) = (vec![start], 0);
        while let Some(&node) = order.get(done) {
            for &next in graph.neighbors(node) {
                if labels[next].is_none() {
                    labels.set(next, Some(CORE));
                    order.push(next);
                }
            }
            done += 1;
        }
        if mistakes >= order.len() {
            return Err(ExploreError::TooManyMistakes { mistakes, predictions: order.len() - 1 });
        }
        order.iter().rev().take(mistakes).for_each(|&node| labels.set(node, None));
        Ok(Self { graph, start, labels })
    }

    /// An explorer that plays against this adversary.
    pub fn explorer<W: Strategy<ClassId>>(self, strategy: W) -> Explorer<Self, W> {
        let start = self.start;
        Explorer::new(self, strategy, start, CORE)
    }

    /// The labels that are decided so far.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }
}

impl Source for Contrarian<'_> {
    type Id = NodeId;
    type Label = ClassId;
    type Error = ExploreError;

    fn neighbor(&mut self, &node: &NodeId, rank: usize) -> Result<Option<NodeId>, ExploreError> {
        check_node(self.graph, node)?;
        Ok(self.graph.neighbors(node).get(rank).copied())
    }

    fn label(&mut self, &node: &NodeId, &predicted: &ClassId) -> Result<ClassId, ExploreError> {
        check_node(self.graph, node)?;
        let class = self.labels[node].unwrap_or(ClassId::new(usize::from(predicted == CORE)));
        self.labels.set(node, Some(class));
        Ok(class)
    }

    fn index(node: &NodeId) -> Option<usize> {
        Some(node.index())
    }
}

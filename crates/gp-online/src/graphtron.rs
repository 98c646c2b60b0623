//! The Graphtron (Pelckmans and Suykens, MLG 2008), and the online majority vote.

use gp_graph::{ClassId, Graph, GraphError, MAX_NODES, NodeId};

use crate::learner::is_news;
use crate::votes::Votes;
use crate::weights::mean_weight;
use crate::{Learner, OnlineError};

/// Where the votes on a node come from. Only this crate implements it; for a rule of your own, use
/// [`Similarity`].
pub trait Neighborhood {
    /// The number of nodes.
    fn node_count(&self) -> usize;
    /// Casts the votes on `node`. `voters` has the class of each voter, and may stop short.
    fn poll(&self, node: NodeId, voters: &[Option<ClassId>], votes: &mut Votes);
    /// Hears of a new voter.
    fn enrol(&mut self, _node: NodeId, _class: ClassId) {}
}

/// Predicts the class that weighs most among the neighbours that it once failed to predict, and the
/// lowest in a tie. It needs no tree, no preparation and no view of the whole graph.
///
/// # Guarantee
/// [`bounds::neighbor_vote`](crate::bounds::neighbor_vote). Also, the edges between failed nodes
/// weigh at most twice the cut.
///
/// # Complexity
/// A step reads the node's edges. Memory is 8 bytes a node.
///
/// # Reference
/// K. Pelckmans and J. Suykens, "The Graphtron: an online algorithm for learning a labeling of a
/// graph", slides of MLG 2008.
///
/// # Example
/// ```
/// use gp_online::gp_graph::{ClassId, Graph, NodeId};
/// use gp_online::{Graphtron, Learner};
///
/// let path = Graph::from_edges(3, [(0, 1), (1, 2)])?;
/// let (mut learner, class) = (Graphtron::new(&path), ClassId::new(1));
/// learner.reveal(NodeId(0), class)?; // Not predicted, so it votes.
/// assert_eq!(learner.predict(NodeId(1)), Some(class));
/// learner.reveal(NodeId(1), class)?; // Predicted, so it does not.
/// assert_eq!(learner.predict(NodeId(2)), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Graphtron<N> {
    neighborhood: N,
    revealed: Vec<Option<ClassId>>,
    voters: Vec<Option<ClassId>>,
    votes: Votes,
    /// The last prediction, which a reveal of the same node would otherwise repeat.
    last: Option<(NodeId, Option<ClassId>)>,
}

impl<N: Neighborhood> Graphtron<N> {
    fn on(neighborhood: N) -> Self {
        let (revealed, voters, votes) = Default::default();
        Self { neighborhood, revealed, voters, votes, last: None }
    }

    /// Learns a label, and lets the node vote if `votes` says so.
    fn learn(
        &mut self,
        node: NodeId,
        class: ClassId,
        votes: impl FnOnce(&mut Self) -> bool,
    ) -> Result<(), OnlineError> {
        OnlineError::check_node(node, self.neighborhood.node_count())?;
        if node.index() >= self.revealed.len() {
            self.revealed.resize(node.index() + 1, None);
            self.voters.resize(node.index() + 1, None);
        }
        if is_news(node, self.revealed[node], class)? {
            if votes(self) {
                self.voters[node] = Some(class);
                self.neighborhood.enrol(node, class);
            }
            (self.revealed[node], self.last) = (Some(class), None);
        }
        Ok(())
    }
}

impl<N: Neighborhood> Learner for Graphtron<N> {
    fn predict(&mut self, node: NodeId) -> Option<ClassId> {
        if node.index() >= self.neighborhood.node_count() {
            return None;
        }
        if self.last.is_none_or(|(last, _)| last != node) {
            let class = class_of(&self.revealed, node).or_else(|| {
                self.neighborhood.poll(node, &self.voters, &mut self.votes);
                self.votes.winner()
            });
            self.last = Some((node, class));
        }
        self.last?.1
    }

    fn reveal(&mut self, node: NodeId, class: ClassId) -> Result<(), OnlineError> {
        self.learn(node, class, |learner| learner.predict(node) != Some(class))
    }
}

#[inline]
fn class_of(classes: &[Option<ClassId>], node: NodeId) -> Option<ClassId> {
    *classes.get(node.index())?
}

impl<'g> Graphtron<&'g Graph> {
    /// The Graphtron on a graph.
    pub fn new(graph: &'g Graph) -> Self {
        Self::on(graph)
    }
}

impl Neighborhood for &Graph {
    fn node_count(&self) -> usize {
        Graph::node_count(self)
    }

    fn poll(&self, node: NodeId, voters: &[Option<ClassId>], votes: &mut Votes) {
        for edge in self.edges_at(node) {
            if let Some(class) = class_of(voters, edge.target) {
                votes.cast(class, edge.weight);
            }
        }
    }
}

/// The similarities `A·A + A` of a graph, for [`Graphtron::two_hops`].
#[derive(Debug, Clone)]
pub struct TwoHops<'g> {
    graph: &'g Graph,
    unit: f64,
    /// For each node, the weight of the voters of each class among its neighbours.
    nearby: Vec<Vec<(ClassId, f64)>>,
}

impl<'g> Graphtron<TwoHops<'g>> {
    /// The Graphtron on `A·A + A`, where `A` holds the weights divided by their mean.
    ///
    /// # Complexity
    /// The product is never formed: a step costs the node's edges times the classes around them.
    ///
    /// # Reference
    /// Pelckmans and Suykens try this matrix in their slides on the [`Graphtron`].
    ///
    /// # Example
    /// ```
    /// use gp_online::gp_graph::{ClassId, Graph, NodeId};
    /// use gp_online::{Graphtron, Learner};
    ///
    /// let path = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3)])?;
    /// let mut learner = Graphtron::two_hops(&path);
    /// learner.reveal(NodeId(0), ClassId::new(1))?;
    /// assert_eq!(learner.predict(NodeId(2)), Some(ClassId::new(1)));
    /// assert_eq!(learner.predict(NodeId(3)), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn two_hops(graph: &'g Graph) -> Self {
        let nearby = vec![Vec::new(); graph.node_count()];
        Self::on(TwoHops { graph, unit: mean_weight(graph.edges()), nearby })
    }
}

impl Neighborhood for TwoHops<'_> {
    fn node_count(&self) -> usize {
        self.graph.node_count()
    }

    fn poll(&self, node: NodeId, voters: &[Option<ClassId>], votes: &mut Votes) {
        for edge in self.graph.edges_at(node) {
            let direct = class_of(voters, edge.target).map(|class| (class, 1.0));
            for &(class, weight) in self.nearby[edge.target].iter().chain(&direct) {
                votes.cast(class, (edge.weight / self.unit * weight).max(f64::MIN_POSITIVE));
            }
        }
    }

    fn enrol(&mut self, node: NodeId, class: ClassId) {
        for edge in self.graph.edges_at(node) {
            let (nearby, weight) = (&mut self.nearby[edge.target], edge.weight / self.unit);
            match nearby.iter_mut().find(|entry| entry.0 == class) {
                Some(entry) => entry.1 += weight,
                None => nearby.push((class, weight)),
            }
        }
    }
}

/// A graph that arrives node by node, for [`Graphtron::growing`].
#[derive(Debug, Clone, Default)]
pub struct Growing {
    edges: Vec<Vec<(NodeId, f64)>>,
}

impl Graphtron<Growing> {
    /// The Graphtron on a graph that has no nodes yet.
    ///
    /// # Complexity
    /// Adding a node with `d` edges takes `O(d log d)`, and a step reads the node's edges. Each
    /// edge takes 32 bytes, plus the slack of growing vectors.
    ///
    /// # Reference
    /// As for the [`Graphtron`].
    ///
    /// # Example
    /// ```
    /// use gp_online::gp_graph::ClassId;
    /// use gp_online::{Graphtron, Learner};
    ///
    /// let mut learner = Graphtron::growing();
    /// let first = learner.add_node(&[])?;
    /// learner.reveal(first, ClassId::new(1))?;
    /// let second = learner.add_node(&[(first, 0.5)])?;
    /// assert_eq!(learner.predict(second), Some(ClassId::new(1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn growing() -> Self {
        Self::on(Growing::default())
    }

    /// Adds the next node, with weighted edges to earlier ones. As in a [`Graph`], a weight of 0 is
    /// no edge, and a neighbour that is listed twice keeps its largest weight.
    ///
    /// # Errors
    /// When a neighbour does not exist yet, or a weight is negative or not finite.
    pub fn add_node(&mut self, edges: &[(NodeId, f64)]) -> Result<NodeId, OnlineError> {
        let rows = &mut self.neighborhood.edges;
        if rows.len() == MAX_NODES {
            return Err(GraphError::TooLarge { count: MAX_NODES + 1 }.into());
        }
        for &(other, weight) in edges {
            OnlineError::check_node(other, rows.len())?;
            if !(weight >= 0.0 && weight.is_finite()) {
                return Err(GraphError::BadWeight { weight }.into());
            }
        }
        let node = NodeId::new(rows.len());
        let mut row: Vec<_> = edges.iter().copied().filter(|edge| edge.1 > 0.0).collect();
        row.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        row.dedup_by_key(|edge| edge.0);
        row.iter().for_each(|&(other, weight)| rows[other].push((node, weight)));
        rows.push(row);
        Ok(node)
    }
}

impl Neighborhood for Growing {
    fn node_count(&self) -> usize {
        self.edges.len()
    }

    fn poll(&self, node: NodeId, voters: &[Option<ClassId>], votes: &mut Votes) {
        for &(other, weight) in &self.edges[node] {
            if let Some(class) = class_of(voters, other) {
                votes.cast(class, weight);
            }
        }
    }
}

/// A function in place of a graph, for [`Graphtron::with_similarity`].
#[derive(Debug, Clone)]
pub struct Similarity<F> {
    nodes: usize,
    between: F,
    voters: Vec<(NodeId, ClassId)>,
}

impl<F: Fn(NodeId, NodeId) -> f64> Graphtron<Similarity<F>> {
    /// The Graphtron on a symmetric similarity between at most `nodes` nodes. A value that is not
    /// positive is no edge.
    ///
    /// # Complexity
    /// A step calls `between` once for each earlier failure.
    ///
    /// # Reference
    /// As for the [`Graphtron`].
    ///
    /// # Example
    /// ```
    /// use gp_online::gp_graph::{ClassId, NodeId};
    /// use gp_online::{Graphtron, Learner};
    ///
    /// let closeness = |a: NodeId, b: NodeId| 1.0 / f64::from(1 + a.0.abs_diff(b.0));
    /// let mut learner = Graphtron::with_similarity(10, closeness);
    /// learner.reveal(NodeId(0), ClassId::new(0))?;
    /// learner.reveal(NodeId(9), ClassId::new(1))?;
    /// assert_eq!(learner.predict(NodeId(6)), Some(ClassId::new(1))); // 1/4 against 1/7.
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_similarity(nodes: usize, between: F) -> Self {
        Self::on(Similarity { nodes, between, voters: Vec::new() })
    }
}

impl<F: Fn(NodeId, NodeId) -> f64> Neighborhood for Similarity<F> {
    fn node_count(&self) -> usize {
        self.nodes
    }

    fn poll(&self, node: NodeId, _: &[Option<ClassId>], votes: &mut Votes) {
        for &(voter, class) in &self.voters {
            let weight = (self.between)(node, voter);
            if weight > 0.0 {
                votes.cast(class, weight.min(f64::MAX));
            }
        }
    }

    fn enrol(&mut self, node: NodeId, class: ClassId) {
        self.voters.push((node, class));
    }
}

/// Predicts the class that weighs most among all revealed neighbours, and the lowest in a tie.
///
/// Its mistake bound is the [`Graphtron`]'s.
///
/// # Complexity
/// A prediction reads the node's edges. Memory is 8 bytes a node.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 3.7, where it is called OMV.
///
/// # Example
/// ```
/// use gp_online::gp_graph::{ClassId, Graph, NodeId};
/// use gp_online::{Learner, MajorityVote};
///
/// let path = Graph::from_weighted_edges(3, [(0, 1, 1.0), (1, 2, 3.0)])?;
/// let mut learner = MajorityVote::new(&path);
/// learner.reveal(NodeId(0), ClassId::new(0))?;
/// learner.reveal(NodeId(2), ClassId::new(1))?;
/// assert_eq!(learner.predict(NodeId(1)), Some(ClassId::new(1))); // 3 against 1.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct MajorityVote<'g>(Graphtron<&'g Graph>);

impl<'g> MajorityVote<'g> {
    /// A learner that knows no label yet.
    pub fn new(graph: &'g Graph) -> Self {
        Self(Graphtron::new(graph))
    }
}

impl Learner for MajorityVote<'_> {
    fn predict(&mut self, node: NodeId) -> Option<ClassId> {
        self.0.predict(node)
    }

    fn reveal(&mut self, node: NodeId, class: ClassId) -> Result<(), OnlineError> {
        self.0.learn(node, class, |_| true)
    }
}

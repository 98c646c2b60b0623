//! The rooted forest.

use gp_graph::{Edge, Graph, GraphError, MAX_NODES, NodeId, memory};
use rayon::prelude::*;

use crate::TreeError;

/// Rooted trees that together hold the nodes `0..n`.
///
/// # Complexity
/// Building takes `O(n)`, and a parent or a weight `O(1)`. It takes 8 bytes a node, and 8 more
/// unless every weight is 1.
///
/// # Example
/// ```
/// use gp_trees::gp_graph::NodeId;
/// use gp_trees::Forest;
///
/// let forest = Forest::from_parents(&[None, Some(NodeId(0)), None], Some(&[1.0, 2.5, 1.0]))?;
/// assert!(forest.roots().eq([NodeId(0), NodeId(2)]));
/// assert_eq!((forest.parent(NodeId(1)), forest.weight(NodeId(1))), (Some(NodeId(0)), 2.5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Forest {
    parents: Vec<NodeId>,
    weights: Option<Vec<f64>>,
    order: Vec<NodeId>,
}

impl Forest {
    /// A forest from each node's parent and, optionally, the weight of the edge to it. A root has no
    /// parent, and its weight is ignored.
    ///
    /// # Errors
    /// When a parent does not exist, the parents form a cycle, or the weights are not one positive,
    /// finite number a node.
    pub fn from_parents(
        parents: &[Option<NodeId>],
        weights: Option<&[f64]>,
    ) -> Result<Self, TreeError> {
        let nodes = parents.len();
        if nodes > MAX_NODES {
            return Err(GraphError::TooLarge { count: nodes }.into());
        }
        if let Some(weights) = weights.map(<[f64]>::len).filter(|&count| count != nodes) {
            return Err(TreeError::WeightCount { weights, nodes });
        }
        let ids = (0..nodes).map(NodeId::new);
        for (node, parent) in ids.clone().filter_map(|node| Some((node, parents[node]?))) {
            let weight = weights.map_or(1.0, |weights| weights[node]);
            if parent.index() >= nodes {
                return Err(TreeError::NoSuchParent { node, parent, nodes });
            } else if !(weight > 0.0 && weight.is_finite()) {
                return Err(TreeError::BadWeight { node, weight });
            }
        }
        let order = parents_first(parents)?;
        let parents = ids.map(|node| parents[node].unwrap_or(node)).collect();
        let forest = Self::unweighted(parents, order);
        Ok(match weights {
            Some(weights) => forest.weighted_by(|node, _| weights[node]),
            None => forest,
        })
    }

    /// The caller vouches for the invariants of the type.
    pub(crate) fn unweighted(parents: Vec<NodeId>, order: Vec<NodeId>) -> Self {
        debug_assert_eq!(parents.len(), order.len());
        Self { parents, weights: None, order }
    }

    /// Roots edges that form no cycle, by peeling leaves. A leaf's one remaining neighbour is the
    /// exclusive or of all that it has left, so no adjacency lists are needed.
    pub(crate) fn from_acyclic(nodes: usize, edges: impl IntoIterator<Item = [NodeId; 2]>) -> Self {
        let mut left: Vec<[u32; 2]> = memory::zeroed(nodes);
        for [a, b] in edges {
            for (node, other) in [(a, b), (b, a)] {
                let [degree, neighbors] = left[node];
                left[node] = [degree + 1, neighbors ^ other.0];
            }
        }
        // The spare place lets a node be written to the queue before it is known to belong there.
        let mut order = memory::zeroed(nodes + 1);
        let mut queued = 0;
        for (node, &[degree, _]) in left.iter().enumerate() {
            order[queued] = NodeId::new(node);
            queued += usize::from(degree <= 1);
        }
        for place in 0..nodes {
            let node = order[place];
            let [degree, parent] = left[node];
            if degree == 0 {
                left[node][1] = node.0;
            } else {
                let [degree, neighbors] = left[parent as usize];
                left[parent as usize] = [degree - 1, neighbors ^ node.0];
                order[queued] = NodeId(parent);
                queued += usize::from(degree == 2);
            }
        }
        order.pop();
        order.reverse();
        Self::unweighted(memory::collect(left.iter().map(|&[_, parent]| NodeId(parent))), order)
    }

    /// Gives each edge the weight that it has in `graph`.
    pub(crate) fn with_weights_of(self, graph: &Graph) -> Self {
        let Some(weights) = graph.weights() else { return self };
        self.weighted_by(|node, parent| {
            memory::prefetch(weights, graph.row(node).start + 512);
            let rank = graph.neighbors(node).iter().filter(|&&other| other < parent).count();
            weights[graph.row(node).start + rank]
        })
    }

    fn weighted_by(self, weight: impl Fn(NodeId, NodeId) -> f64 + Sync) -> Self {
        let mut weights = memory::with_capacity(self.node_count());
        let nodes = (0..self.node_count()).into_par_iter().map(NodeId::new);
        nodes
            .map(|node| self.parent(node).map_or(1.0, |parent| weight(node, parent)))
            .collect_into_vec(&mut weights);
        Self { weights: weights.iter().any(|&weight| weight != 1.0).then_some(weights), ..self }
    }

    /// The same trees, each rooted at a leaf. The line of a path is then the path itself.
    ///
    /// # Complexity
    /// `O(nodes)`.
    ///
    /// # Example
    /// ```
    /// use gp_trees::gp_graph::NodeId;
    /// use gp_trees::{Forest, Line};
    ///
    /// // The path 1-0-2, rooted in the middle.
    /// let path = Forest::from_parents(&[None, Some(NodeId(0)), Some(NodeId(0))], None)?;
    /// assert_eq!(Line::of(&path).place(NodeId(0)), 0);
    /// assert_eq!(Line::of(&path.rooted_at_leaves()).place(NodeId(0)), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn rooted_at_leaves(mut self) -> Self {
        let mut root_of = self.parents.clone();
        self.order.iter().for_each(|&node| root_of[node] = root_of[self.parents[node]]);
        let mut is_placed = vec![false; self.node_count()];
        let mut order = Vec::with_capacity(self.node_count());
        // The last node of each tree is a leaf. The edges on its way to the root turn round.
        for &leaf in self.order.iter().rev() {
            let (mut node, mut below, mut weight) = (leaf, leaf, 1.0);
            while !is_placed[root_of[leaf]] {
                is_placed[node] = true;
                order.push(node);
                if let Some(weights) = &mut self.weights {
                    weight = std::mem::replace(&mut weights[node], weight);
                }
                (node, below) = (std::mem::replace(&mut self.parents[node], below), node);
            }
        }
        order.extend(self.order.iter().filter(|&&node| !is_placed[node]));
        Self { order, ..self }
    }

    /// The same trees with every weight 1. WTA on them is the thesis's NWWTA.
    #[must_use]
    pub fn with_unit_weights(self) -> Self {
        Self { weights: None, ..self }
    }

    /// The number of nodes.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.parents.len()
    }

    /// Every node, in ascending order.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + use<> {
        (0..self.node_count()).map(NodeId::new)
    }

    /// The root of each tree, in ascending order.
    pub fn roots(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.nodes().filter(|&node| self.parents[node] == node)
    }

    /// The parent of `node`, unless it is a root.
    #[inline]
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        Some(self.parents[node]).filter(|&parent| parent != node)
    }

    /// The parent of each node. Here a root is its own parent.
    #[inline]
    pub fn parents(&self) -> &[NodeId] {
        &self.parents
    }

    /// The weight of the edge from `node` to its parent, and 1 for a root.
    #[inline]
    pub fn weight(&self, node: NodeId) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[node])
    }

    /// The [`weight`](Self::weight) of each node, or `None` when all are 1.
    #[inline]
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// Every node once, each after its parent.
    #[inline]
    pub fn order(&self) -> &[NodeId] {
        &self.order
    }

    /// Every edge once, from child to parent, in ascending order of the child.
    pub fn edges(&self) -> impl Iterator<Item = Edge> + '_ {
        self.nodes().filter_map(|source| {
            Some(Edge { source, target: self.parent(source)?, weight: self.weight(source) })
        })
    }

    /// The same nodes and edges as a graph.
    pub fn to_graph(&self) -> Graph {
        graph_of(self.node_count(), self.edges())
    }
}

/// Forests are equal when their parents and weights are.
impl PartialEq for Forest {
    fn eq(&self, other: &Self) -> bool {
        (&self.parents, &self.weights) == (&other.parents, &other.weights)
    }
}

/// The graph of edges that come from a valid graph or forest on `nodes` nodes.
pub(crate) fn graph_of(nodes: usize, edges: impl Iterator<Item = Edge>) -> Graph {
    let edges = edges.map(|edge| (edge.source.index(), edge.target.index(), edge.weight));
    Graph::from_weighted_edges(nodes, edges).expect("the nodes and weights were checked before")
}

fn parents_first(parents: &[Option<NodeId>]) -> Result<Vec<NodeId>, TreeError> {
    let mut order = Vec::with_capacity(parents.len());
    let mut reached_from = vec![None; parents.len()];
    for start in (0..parents.len()).map(NodeId::new) {
        let placed = order.len();
        for node in std::iter::successors(Some(start), |&node| parents[node]) {
            match reached_from[node].replace(start) {
                None => order.push(node),
                Some(earlier) if earlier == start => return Err(TreeError::Cycle { node }),
                Some(_) => break,
            }
        }
        order[placed..].reverse();
    }
    Ok(order)
}

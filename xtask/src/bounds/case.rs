//! One instance of a claim, and its printed form.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use gp_graph::{ClassId, Components, Edge, Graph, Labels, NodeId};
use gp_trees::Forest;

/// A graph, shared by all the cases on it.
pub struct Shape {
    pub graph: Graph,
    forest: Option<Forest>,
    remembered: Mutex<BTreeMap<(&'static str, usize), f64>>,
}

impl Shape {
    pub fn graph(graph: Graph) -> Arc<Self> {
        Arc::new(Self { graph, forest: None, remembered: Mutex::default() })
    }

    pub fn tree(forest: Forest) -> Arc<Self> {
        let graph = forest.to_graph();
        Arc::new(Self { graph, forest: Some(forest), remembered: Mutex::default() })
    }

    /// The rooted form of a shape that was made by [`tree`](Self::tree).
    pub fn forest(&self) -> &Forest {
        self.forest.as_ref().expect("this row takes trees")
    }

    pub fn is_tree(&self) -> bool {
        self.forest.is_some()
    }

    pub fn nodes(&self) -> usize {
        self.graph.node_count()
    }

    /// A costly number that depends only on the shape and `key`, worked out once.
    pub fn remember(
        &self,
        key: (&'static str, usize),
        work: impl FnOnce() -> Result<f64>,
    ) -> Result<f64> {
        let lock = || self.remembered.lock().expect("no code that can panic holds the lock");
        let known = lock().get(&key).copied();
        let value = known.map_or_else(work, Ok)?;
        lock().insert(key, value);
        Ok(value)
    }
}

/// All that a claim is measured on. A claim ignores the parts that it has no use for.
#[derive(Clone)]
pub struct Case {
    pub shape: Arc<Shape>,
    /// Every node has a label.
    pub labels: Labels,
    /// The nodes that are asked, in order.
    pub order: Vec<NodeId>,
    /// A cut size or a budget.
    pub k: usize,
    /// For claims that make choices of their own.
    pub seed: u64,
}

impl Case {
    /// A case in which all nodes have class 0 and none is asked.
    pub fn on(shape: &Arc<Shape>) -> Self {
        let labels = Labels::new(2, vec![Some(ClassId::new(0)); shape.nodes()]);
        Self::game(shape, &labels.expect("class 0 is one of two"), Vec::new())
    }

    pub fn game(shape: &Arc<Shape>, labels: &Labels, order: Vec<NodeId>) -> Self {
        Self { shape: shape.clone(), labels: labels.clone(), order, k: 0, seed: 0 }
    }

    pub fn nodes(&self) -> usize {
        self.shape.nodes()
    }

    pub fn is_cut(&self, edge: &Edge) -> bool {
        self.labels[edge.source] != self.labels[edge.target]
    }

    pub fn cut_size(&self) -> usize {
        self.shape.graph.edges().filter(|edge| self.is_cut(edge)).count()
    }

    pub fn written(&self, row: &str) -> Written {
        let triple = |edge: Edge| (edge.source.index(), edge.target.index(), edge.weight);
        Written {
            row: row.to_owned(),
            rooted: self.shape.is_tree(),
            edges: match &self.shape.forest {
                Some(forest) => forest.edges().map(triple).collect(),
                None => self.shape.graph.edges().map(triple).collect(),
            },
            labels: self.labels.known().map(|(_, class)| class.index()).collect(),
            order: self.order.iter().map(|node| node.index()).collect(),
            k: self.k,
            seed: self.seed,
        }
    }

    /// The case without `node`, unless that would split a component or leave fewer than two nodes.
    pub fn without(&self, node: usize) -> Option<Self> {
        let renumbered = |other: usize| (other != node).then(|| other - usize::from(other > node));
        let mut written = self.written("");
        let edges = written.edges.iter();
        written.edges =
            edges.filter_map(|e| Some((renumbered(e.0)?, renumbered(e.1)?, e.2))).collect();
        written.order = written.order.into_iter().filter_map(renumbered).collect();
        written.labels.remove(node);
        let (smaller, pieces) =
            (written.read().ok()?, |case: &Self| Components::of(&case.shape.graph).count());
        (smaller.nodes() >= 2 && pieces(&smaller) <= pieces(self)).then_some(smaller)
    }
}

/// A case as JSON. When it is `rooted`, each edge leads from a child to its parent.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct Written {
    pub row: String,
    rooted: bool,
    edges: Vec<(usize, usize, f64)>,
    labels: Vec<usize>,
    order: Vec<usize>,
    k: usize,
    seed: u64,
}

impl Written {
    pub fn read(&self) -> Result<Case> {
        let nodes = self.labels.len();
        let graph = Graph::from_weighted_edges(nodes, self.edges.iter().copied())?;
        ensure!(
            self.order.iter().all(|&node| node < nodes),
            "the order names a node without a label"
        );
        ensure!(
            graph.edge_count() == self.edges.len(),
            "an edge is a loop, weighs nothing, or is listed twice"
        );
        let shape = if self.rooted {
            let (mut parents, mut weights) = (vec![None; nodes], vec![1.0; nodes]);
            for &(child, parent, weight) in &self.edges {
                ensure!(parents[child].is_none(), "node {child} has two parents");
                (parents[child], weights[child]) = (Some(NodeId::new(parent)), weight);
            }
            Shape::tree(Forest::from_parents(&parents, Some(&weights))?)
        } else {
            Shape::graph(graph)
        };
        let labels = Labels::from_known(nodes, self.labels.iter().copied().enumerate())?;
        let order = self.order.iter().copied().map(NodeId::new).collect();
        Ok(Case { shape, labels, order, k: self.k, seed: self.seed })
    }
}

//! Partial labellings.

use std::ops::Index;

use crate::{ClassId, Graph, GraphError, NodeId};

/// The class of each node, where it is known.
///
/// Index it with a [`NodeId`] to get an `Option<ClassId>`.
///
/// # Complexity
/// Four bytes a node. Reading or setting a label takes `O(1)`, and counting or listing the known
/// ones `O(nodes)`.
///
/// # Example
/// ```
/// use gp_graph::{ClassId, Labels, NodeId};
///
/// let labels = Labels::from_known(3, [(0, 1), (2, 0)])?;
/// assert_eq!(labels[NodeId(0)], Some(ClassId::new(1)));
/// assert_eq!(labels[NodeId(1)], None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Labels {
    classes: usize,
    of: Vec<Option<ClassId>>,
}

impl Labels {
    /// A labelling with one entry a node. A class need not have a node.
    ///
    /// # Errors
    /// When an entry is not below `classes`.
    pub fn new(classes: usize, of: Vec<Option<ClassId>>) -> Result<Self, GraphError> {
        GraphError::check_count(classes.max(of.len()))?;
        match of.iter().copied().max().flatten().map(ClassId::index) {
            Some(class) if class >= classes => Err(GraphError::NoSuchClass { class, classes }),
            _ => Ok(Self { classes, of }),
        }
    }

    /// A labelling of `nodes` nodes from `(node, class)` pairs, with classes up to the highest given.
    ///
    /// # Errors
    /// When a node is not below `nodes`, or is given two different classes.
    pub fn from_known(
        nodes: usize,
        known: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, GraphError> {
        GraphError::check_count(nodes)?;
        let mut labels = Self { classes: 0, of: vec![None; nodes] };
        for (node, second) in known {
            GraphError::check_node(node, nodes)?;
            GraphError::check_count(second.saturating_add(1))?;
            let first = labels.of[node].map_or(second, ClassId::index);
            if first != second {
                return Err(GraphError::ConflictingLabels { node, first, second });
            }
            labels.set(NodeId::new(node), Some(ClassId::new(second)));
        }
        Ok(labels)
    }

    /// The number of nodes, known or not.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.of.len()
    }

    /// The number of classes.
    #[inline]
    pub fn class_count(&self) -> usize {
        self.classes
    }

    /// The number of nodes whose class is known.
    pub fn known_count(&self) -> usize {
        self.of.iter().flatten().count()
    }

    /// The number of known nodes in each class.
    pub fn class_sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.classes];
        self.of.iter().flatten().for_each(|&class| sizes[class] += 1);
        sizes
    }

    /// The known nodes with their classes, in ascending order.
    pub fn known(&self) -> impl Iterator<Item = (NodeId, ClassId)> + Clone + '_ {
        self.of.iter().enumerate().filter_map(|(node, &class)| Some((NodeId::new(node), class?)))
    }

    /// One entry a node.
    #[inline]
    pub fn as_slice(&self) -> &[Option<ClassId>] {
        &self.of
    }

    /// Gives `node` a class, or forgets it. A class beyond the last raises the number of classes.
    ///
    /// # Panics
    /// When the node does not exist.
    #[inline]
    pub fn set(&mut self, node: NodeId, class: Option<ClassId>) {
        self.of[node] = class;
        self.classes = self.classes.max(class.map_or(0, |class| class.index() + 1));
    }

    /// The same nodes and classes, with only the labels of `nodes` known.
    #[must_use]
    pub fn keeping(&self, nodes: impl IntoIterator<Item = NodeId>) -> Self {
        let mut of = vec![None; self.of.len()];
        nodes.into_iter().for_each(|node| of[node] = self.of[node]);
        Self { classes: self.classes, of }
    }

    /// Makes sure that this labelling has one entry for each node of `graph`.
    ///
    /// # Errors
    /// [`GraphError::SizeMismatch`] when it has not.
    pub fn check_fits(&self, graph: &Graph) -> Result<(), GraphError> {
        let (labelled, nodes) = (self.node_count(), graph.node_count());
        if labelled == nodes { Ok(()) } else { Err(GraphError::SizeMismatch { labelled, nodes }) }
    }
}

impl Index<NodeId> for Labels {
    type Output = Option<ClassId>;

    #[inline]
    fn index(&self, node: NodeId) -> &Option<ClassId> {
        &self.of[node]
    }
}

//! Partial labellings with several classes a node.

use gp_graph::{ClassId, GraphError, Labels, NodeId};

/// The classes of each known node. A known node is taken to lack every class that it is not given.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LabelSets {
    /// Distinct and in ascending order.
    pairs: Vec<(NodeId, ClassId)>,
    /// The rarest class of each known node.
    rarest: Labels,
}

impl LabelSets {
    /// The labelling of `nodes` nodes in which each of `pairs` gives a node one more class.
    ///
    /// # Errors
    /// When a node or a class is out of range.
    pub fn new(
        nodes: usize,
        classes: usize,
        mut pairs: Vec<(NodeId, ClassId)>,
    ) -> Result<Self, GraphError> {
        pairs.sort_unstable();
        pairs.dedup();
        let mut sizes = vec![0usize; classes];
        for &(node, class) in &pairs {
            let (node, class) = (node.index(), class.index());
            *sizes.get_mut(class).ok_or(GraphError::NoSuchClass { class, classes })? += 1;
            if node >= nodes {
                return Err(GraphError::NoSuchNode { node, nodes });
            }
        }
        let mut rarest = vec![None; nodes];
        for own in pairs.chunk_by(|a, b| a.0 == b.0) {
            rarest[own[0].0] = own.iter().map(|pair| pair.1).min_by_key(|&class| sizes[class]);
        }
        Ok(Self { pairs, rarest: Labels::new(classes, rarest)? })
    }

    /// The number of classes.
    pub fn class_count(&self) -> usize {
        self.rarest.class_count()
    }

    /// The number of nodes that have a class.
    pub fn known_count(&self) -> usize {
        self.rarest.known_count()
    }

    /// The classes of `node`, in ascending order.
    pub fn of(&self, node: NodeId) -> impl Iterator<Item = ClassId> {
        let rest = &self.pairs[self.pairs.partition_point(|pair| pair.0 < node)..];
        rest.iter().take_while(move |pair| pair.0 == node).map(|pair| pair.1)
    }

    /// Class 1 for the known nodes that have `class`, and class 0 for the other known nodes.
    pub fn against_the_rest(&self, class: ClassId) -> Labels {
        let mut sides = vec![None; self.rarest.node_count()];
        for &(node, own) in &self.pairs {
            sides[node] = sides[node].max(Some(ClassId::new(usize::from(own == class))));
        }
        Labels::new(2, sides).expect("there are two sides")
    }

    /// The number of nodes in each class.
    pub fn class_sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.class_count()];
        self.pairs.iter().for_each(|&(_, class)| sizes[class] += 1);
        sizes
    }

    /// Each node with each of its classes, in ascending order.
    pub fn pairs(&self) -> &[(NodeId, ClassId)] {
        &self.pairs
    }

    pub(crate) fn first_with_two(&self) -> Option<(NodeId, [ClassId; 2])> {
        self.pairs.array_windows().find(|[a, b]| a.0 == b.0).map(|[a, b]| (a.0, [a.1, b.1]))
    }

    pub(super) fn commonest(&self) -> Option<ClassId> {
        let sizes = self.class_sizes();
        (0..sizes.len()).rev().max_by_key(|&class| sizes[class]).map(ClassId::new)
    }

    /// Whether there are two classes, and no node has both.
    pub(super) fn is_either_or(&self) -> bool {
        self.class_count() == 2 && self.pairs.len() == self.known_count()
    }

    /// A split that keeps some of each of these keeps the rare classes too.
    pub(crate) fn rarest(&self) -> &Labels {
        &self.rarest
    }

    /// Only the nodes that are known in `kept`, which is a part of [`rarest`](Self::rarest).
    pub(super) fn keeping(&self, kept: Labels) -> Self {
        let pairs = self.pairs.iter().copied().filter(|&(node, _)| kept[node].is_some());
        Self { pairs: pairs.collect(), rarest: kept }
    }
}

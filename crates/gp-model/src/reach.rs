//! Which labels can reach a node at all.

use std::sync::Arc;

use gp_graph::{ClassId, Components, NodeId};

/// The classes among the known labels of a component.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reached {
    /// It has no known label.
    ByNone,
    /// All its known labels are of this class.
    ByOne(ClassId),
    /// Classes compete in it.
    BySeveral,
}

/// The classes that reach each node.
#[derive(Debug, Clone)]
pub struct Reach {
    components: Arc<Components>,
    reached: Vec<Reached>,
}

impl Reach {
    /// Looks up the component of each `known` label.
    pub fn new(
        components: &Arc<Components>,
        known: impl Iterator<Item = (NodeId, ClassId)>,
    ) -> Self {
        let mut reached = vec![Reached::ByNone; components.count()];
        for (node, class) in known {
            let reached = &mut reached[components.containing(node)];
            let is_alone = *reached == Reached::ByNone || *reached == Reached::ByOne(class);
            *reached = if is_alone { Reached::ByOne(class) } else { Reached::BySeveral };
        }
        Self { components: Arc::clone(components), reached }
    }

    /// The classes that reach `node`.
    #[inline]
    pub fn at(&self, node: NodeId) -> Reached {
        self.reached[self.components.containing(node)]
    }

    /// The number of nodes whose component passes `test`.
    pub(crate) fn count(&self, test: impl Fn(Reached) -> bool) -> usize {
        let sizes = self.components.sizes().iter().zip(&self.reached);
        sizes.filter(|(_, reached)| test(**reached)).map(|(size, _)| size).sum()
    }
}

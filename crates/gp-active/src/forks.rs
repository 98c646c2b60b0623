//! The fork closure: a query set together with the nodes at which its paths branch.

use gp_graph::NodeId;
use gp_trees::{Forest, Subtree};

use crate::ActiveError;
use crate::error::marks;

/// The thesis's L⁺: the `queries` and their forks, each once.
///
/// A fork is a node from which three paths without a common edge lead to queries. It comes just
/// before the query that makes it one, so no prefix of the result has a fork outside itself.
///
/// # Complexity
/// `O(nodes + queries)`.
///
/// # Errors
/// When a query is not a node of the forest.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 4.2 and Lemma 4.2.
///
/// # Example
/// ```
/// use gp_active::gp_graph::NodeId;
/// use gp_active::gp_trees::Forest;
/// use gp_active::fork_closure;
///
/// let parents = [None, Some(NodeId(0)), Some(NodeId(0)), Some(NodeId(0))];
/// let star = Forest::from_parents(&parents, None)?;
/// // The third leaf makes a fork of the centre.
/// assert_eq!(fork_closure(&star, &[1, 2, 3].map(NodeId))?, [1, 2, 0, 3].map(NodeId));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn fork_closure(forest: &Forest, queries: &[NodeId]) -> Result<Vec<NodeId>, ActiveError> {
    marks(forest.node_count(), queries)?;
    let mut closure = Closure::new(forest);
    queries.iter().for_each(|&node| closure.add(node));
    Ok(closure.nodes)
}

/// A fork closure that grows one query at a time.
pub(crate) struct Closure {
    pub nodes: Vec<NodeId>,
    spanned: Subtree,
    /// The node in each slot of the subtree, until it joins the closure.
    waiting: Vec<Option<NodeId>>,
}

impl Closure {
    pub fn new(forest: &Forest) -> Self {
        Self { nodes: Vec::new(), spanned: Subtree::new(forest), waiting: Vec::new() }
    }

    /// Adds a query. Only the node where its path meets the earlier ones can become a fork.
    pub fn add(&mut self, node: NodeId) {
        let junction = self.spanned.add(node);
        self.waiting.extend(self.spanned.joined().iter().copied().map(Some));
        let slots = junction.into_iter().chain(self.spanned.slot(node));
        self.nodes.extend(slots.filter_map(|slot| self.waiting[slot].take()));
    }
}

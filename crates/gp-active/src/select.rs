//! Selection for users: SEL with known labels, a predictor's doubt, and candidates.

use gp_graph::NodeId;
use gp_trees::Forest;

use crate::error::{check_length, marks};
use crate::pred::nearest_owners;
use crate::{ActiveError, Sel};

/// A node in full doubt weighs this much more than one in none, which weighs 1.
const DOUBT_MASS: f32 = 255.0;

/// What to choose from, and how many.
#[derive(Debug, Clone, Copy, Default)]
pub struct Request<'a> {
    /// The number of nodes wanted.
    pub budget: usize,
    /// The nodes whose labels are known.
    pub known: &'a [NodeId],
    /// How unsure a predictor is at each node, from 0 to 1. Without it, all nodes count alike.
    pub doubt: Option<&'a [f32]>,
    /// The nodes that can be labelled, unless all can.
    pub candidates: Option<&'a [NodeId]>,
}

/// A node to label.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pick {
    /// The node.
    pub node: NodeId,
    /// How many nodes, itself included, are nearer to it in the forest than to any other pick or
    /// known node. A tie goes to a known node, or else to the earlier pick.
    pub stands_for: usize,
}

impl Pick {
    /// Counts what each of `nodes` stands for.
    ///
    /// # Complexity
    /// Linear in the forest and the two lists.
    ///
    /// # Errors
    /// When a node is not in the forest.
    ///
    /// # Example
    /// ```
    /// use gp_active::gp_graph::NodeId;
    /// use gp_active::gp_trees::Forest;
    /// use gp_active::Pick;
    ///
    /// let parents = [None, Some(0), Some(1), Some(2), Some(3)].map(|parent| parent.map(NodeId));
    /// let path = Forest::from_parents(&parents, None)?;
    /// // Node 2 is as near to the known node 0, which wins the tie.
    /// assert_eq!(Pick::all(&path, &[NodeId(4)], &[NodeId(0)])?[0].stands_for, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn all(
        forest: &Forest,
        nodes: &[NodeId],
        known: &[NodeId],
    ) -> Result<Vec<Self>, ActiveError> {
        let sources = [known, nodes].concat();
        marks(forest.node_count(), &sources)?;
        let mut counts = vec![0; sources.len()];
        let owners = nearest_owners(forest, sources.into_iter().zip(0..));
        owners.flatten().for_each(|owner| counts[owner] += 1);
        let picks = nodes.iter().zip(&counts[known.len()..]);
        Ok(picks.map(|(&node, &stands_for)| Self { node, stands_for }).collect())
    }
}

/// The nodes to label next, best first: exactly the budget, or every unknown candidate if there are
/// fewer. A smaller budget gives the start of the same list.
///
/// The known nodes cut the forest into pieces. Each pick takes the piece that holds the most doubt,
/// and splits it at the node that balances the doubt. If that node is no candidate, the nearest one
/// in the piece is picked in its place. With only a budget, this is [`Sel`].
///
/// # Complexity
/// `O(nodes · log nodes)` at worst, and linear memory.
///
/// # Errors
/// When a node is not in the forest, or `doubt` is not one number from 0 to 1 for each node.
///
/// # Reference
/// It extends SEL, from F. Vitale, "Fast Learning on Graphs", section 4.3. Known nodes, doubt and
/// candidates are not in the thesis.
///
/// # Example
/// ```
/// use gp_active::gp_graph::NodeId;
/// use gp_active::gp_trees::Forest;
/// use gp_active::{Pick, Request, select};
///
/// let parents = Vec::from_iter((0..7u32).map(|node| node.checked_sub(1).map(NodeId)));
/// let path = Forest::from_parents(&parents, None)?;
/// let picks = select(&path, &Request { budget: 2, known: &[NodeId(3)], ..Request::default() })?;
/// assert_eq!(picks, [1, 5].map(|node| Pick { node: NodeId(node), stands_for: 2 }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn select(forest: &Forest, request: &Request) -> Result<Vec<Pick>, ActiveError> {
    let &Request { budget, known, doubt, candidates } = request;
    let nodes = forest.node_count();
    let is_known = marks(nodes, known)?;
    let available = candidates.map(|candidates| marks(nodes, candidates)).transpose()?;
    if let Some(doubt) = doubt {
        check_length("doubts", doubt.len(), nodes)?;
        if let Some(node) = forest.nodes().find(|&node| !(0.0..=1.0).contains(&doubt[node])) {
            return Err(ActiveError::BadDoubt { node, doubt: doubt[node] });
        }
    }
    let extra = |node| doubt.map_or(0, |doubt| (DOUBT_MASS * doubt[node]) as u64);
    let mass = |node: NodeId| if is_known[node] { 0 } else { 1 + extra(node) };
    let picked: Vec<_> = Sel::weighing(forest, mass, available).take(budget).collect();
    Pick::all(forest, &picked, known)
}

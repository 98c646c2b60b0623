//! Several learners that vote.

use gp_graph::{ClassId, NodeId, Run};
use gp_trees::{Forest, TreeSampler};

use crate::votes::Votes;
use crate::{Learner, OnlineError};

/// Predicts the class that most members predict, and the lowest in a tie. A member that predicts
/// `None` abstains.
///
/// # Guarantee
/// [`bounds::committee`](crate::bounds::committee): twice the mean of the members' bounds.
///
/// # Complexity
/// The sum of its members' time and memory. [`on_trees`](Self::on_trees) also draws a forest for
/// each.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 3.7, for WTA on random trees.
///
/// # Example
/// ```
/// use gp_online::gp_graph::{ClassId, Graph, NodeId, Run};
/// use gp_online::gp_trees::{TreeKind, TreeSampler};
/// use gp_online::{Committee, Learner, Wta};
///
/// let path = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3)])?;
/// let sampler = TreeSampler::new(&path, TreeKind::Random).for_lines();
/// let mut committee = Committee::on_trees(&sampler, 3, |tree| Wta::new(&tree), &Run::seeded(7))?;
/// committee.reveal(NodeId(0), ClassId::new(0))?;
/// committee.reveal(NodeId(3), ClassId::new(1))?;
/// assert_eq!(committee.predict(NodeId(2)), Some(ClassId::new(1)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Committee<L> {
    members: Vec<L>,
    votes: Votes,
}

impl<L: Learner> Committee<L> {
    /// A committee of learners on the same nodes.
    pub fn new(members: Vec<L>) -> Self {
        Self { members, votes: Votes::default() }
    }

    /// A committee with a member on each of `trees` forests. Forest `i` depends only on the seed of
    /// `run` and on `i`. For WTA, prepare the sampler with [`TreeSampler::for_lines`].
    ///
    /// # Errors
    /// When the run is cancelled.
    pub fn on_trees(
        sampler: &TreeSampler,
        trees: usize,
        mut member: impl FnMut(Forest) -> L,
        run: &Run,
    ) -> Result<Self, OnlineError> {
        let members = (0..trees).map(|index| {
            run.report("drawing trees", index as u64, trees as u64)?;
            Ok(member(sampler.sample(&run.child("member", index))?))
        });
        members.collect::<Result<_, _>>().map(Self::new)
    }
}

impl<L: Learner> Learner for Committee<L> {
    fn predict(&mut self, node: NodeId) -> Option<ClassId> {
        let classes = self.members.iter_mut().filter_map(|member| member.predict(node));
        classes.for_each(|class| self.votes.cast(class, 1.0));
        self.votes.winner()
    }

    fn reveal(&mut self, node: NodeId, class: ClassId) -> Result<(), OnlineError> {
        self.members.iter_mut().try_for_each(|member| member.reveal(node, class))
    }

    fn bytes_per_class(&self) -> usize {
        self.members.iter().map(L::bytes_per_class).sum()
    }
}

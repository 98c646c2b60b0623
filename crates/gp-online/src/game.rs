//! The protocol: predict, reveal, repeat.

use gp_graph::{Cancelled, ClassId, Labels, NodeId, Run, Seed};
use rand::seq::SliceRandom;

use crate::{Learner, OnlineError};

/// The record of a learner's pass over some nodes.
///
/// A prediction of `None` is scored as class 0, which is the −1 of the papers.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Game {
    /// The nodes, in the order in which they were asked.
    pub order: Vec<NodeId>,
    /// Those that were predicted wrongly, in the same order.
    pub mistaken: Vec<NodeId>,
}

impl Game {
    /// The class that a prediction is scored as.
    #[inline]
    pub fn scored(prediction: Option<ClassId>) -> ClassId {
        prediction.unwrap_or(ClassId::new(0))
    }

    /// Asks `node`, and reveals the class that `answer` gives in the knowledge of the prediction.
    #[inline]
    pub(crate) fn ask(
        &mut self,
        learner: &mut (impl Learner + ?Sized),
        node: NodeId,
        answer: impl FnOnce(ClassId) -> ClassId,
    ) -> Result<ClassId, OnlineError> {
        let predicted = Self::scored(learner.predict(node));
        let class = answer(predicted);
        learner.reveal(node, class)?;
        self.order.push(node);
        if predicted != class {
            self.mistaken.push(node);
        }
        Ok(class)
    }

    /// Call it before every prediction, since one step of some learners crosses the whole graph.
    #[inline]
    pub(crate) fn report(&self, total: usize, run: &Run) -> Result<(), Cancelled> {
        run.report("predicting", self.order.len() as u64, total as u64)
    }
}

/// Has `learner` predict the nodes of `order` one by one, revealing each label afterwards.
///
/// # Complexity
/// One prediction and one reveal for each node of `order`, and a copy of the labels.
///
/// # Errors
/// When a node does not exist, has no label or is listed twice, the learner refuses a label, or the
/// run is cancelled.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 1.3.
///
/// # Example
/// ```
/// use gp_online::gp_graph::{NodeId, Run, generate};
/// use gp_online::{MajorityVote, play};
///
/// let path = generate::path(4, 2)?; // Classes 0, 0, 1, 1.
/// let order = [0, 1, 2, 3].map(NodeId);
/// let game = play(&mut MajorityVote::new(&path.graph), &path.labels, &order, &Run::default())?;
/// assert_eq!(game.mistaken, [NodeId(2)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn play(
    learner: &mut (impl Learner + ?Sized),
    labels: &Labels,
    order: &[NodeId],
    run: &Run,
) -> Result<Game, OnlineError> {
    let mut hidden = labels.as_slice().to_vec();
    let mut classes = Vec::with_capacity(order.len());
    for &node in order {
        OnlineError::check_node(node, hidden.len())?;
        classes.push(hidden[node].take().ok_or_else(|| match labels[node] {
            Some(_) => OnlineError::AskedTwice { node },
            None => OnlineError::Unlabelled { node },
        })?);
    }
    let mut game = Game::default();
    for (&node, class) in order.iter().zip(classes) {
        game.report(order.len(), run)?;
        game.ask(learner, node, |_| class)?;
    }
    Ok(game)
}

/// The labelled nodes, shuffled.
///
/// # Complexity
/// `O(n)` for `n` nodes.
///
/// # Example
/// ```
/// use gp_online::gp_graph::{Labels, NodeId, Seed};
/// use gp_online::random_order;
///
/// let mut order = random_order(&Labels::from_known(5, [(1, 0), (4, 1)])?, Seed(7));
/// order.sort();
/// assert_eq!(order, [NodeId(1), NodeId(4)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn random_order(labels: &Labels, seed: Seed) -> Vec<NodeId> {
    let mut order: Vec<_> = labels.known().map(|(node, _)| node).collect();
    order.shuffle(&mut seed.child("order", 0).stream());
    order
}

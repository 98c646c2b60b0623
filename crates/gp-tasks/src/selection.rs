//! Choosing nodes to label with a predictor's help, and measuring what that gains.

use std::num::NonZeroUsize;

use gp_active::{Pick, Request, hub_forest, select};
use gp_batch::{Auto, Prediction, Predictor};
use gp_graph::{Cancelled, Graph, Labels, NodeId, Run};
use gp_trees::{Forest, TreeKind, TreeSampler};
use rand::seq::IndexedRandom;

use crate::{Result, Spread, TaskError};

/// Chooses nodes of one graph, round after round, on one spanning forest.
#[derive(Debug, Clone)]
pub struct Selector {
    /// The forest.
    pub forest: Forest,
}

impl Selector {
    /// Draws a forest of the given kind, or else the [`hub_forest`].
    ///
    /// # Errors
    /// When the job is cancelled.
    pub fn new(graph: &Graph, kind: Option<TreeKind>, run: &Run) -> Result<Self, Cancelled> {
        let forest = match kind {
            Some(kind) => TreeSampler::new(graph, kind).sample(run)?,
            None => hub_forest(graph, run)?,
        };
        Ok(Self { forest })
    }

    /// The next `budget` nodes to label, best first, or all that are left if they are fewer.
    ///
    /// `so_far` is what is known, and what was predicted from that. The doubt at a node is
    /// `(1 − lead)⁴`, where the lead is that of its likeliest class over the next. The power keeps
    /// many nearly settled nodes from outweighing a few open ones.
    ///
    /// # Errors
    /// When the labels, the prediction or a candidate belong to another graph.
    pub fn choose(
        &self,
        budget: usize,
        so_far: Option<(&Labels, &Prediction)>,
        candidates: Option<&[NodeId]>,
    ) -> Result<Vec<Pick>> {
        let known = so_far.iter().flat_map(|(known, _)| known.known().map(|(node, _)| node));
        let doubt = so_far.map(|(_, prediction)| doubts(prediction));
        let request = Request {
            budget,
            known: &known.collect::<Vec<_>>(),
            doubt: doubt.as_deref(),
            candidates,
        };
        Ok(select(&self.forest, &request)?)
    }

    /// Like [`choose`](Self::choose), with the default method's prediction from what is `known`.
    ///
    /// # Errors
    /// The same, and when that prediction fails.
    pub fn choose_after(
        &self,
        graph: &Graph,
        known: Option<&Labels>,
        budget: usize,
        candidates: Option<&[NodeId]>,
        run: &Run,
    ) -> Result<Vec<Pick>> {
        let known = known.filter(|known| known.known_count() > 0);
        let prediction = known.map(|known| Auto.predict(graph, known, run)).transpose()?;
        self.choose(budget, known.zip(prediction.as_ref()), candidates)
    }
}

fn doubts(prediction: &Prediction) -> Vec<f32> {
    let doubt = |node| {
        let best_two =
            |(first, second): (f32, f32), &p: &f32| (first.max(p), second.max(first.min(p)));
        let (first, second) = prediction.probabilities(node).iter().fold((0.0, 0.0), best_two);
        (1.0 - first + second).powi(4).min(1.0)
    };
    (0..prediction.node_count()).map(NodeId::new).map(doubt).collect()
}

/// Who chooses the nodes to label.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Chooser {
    /// Chance.
    Random,
    /// A [`Selector`] on this kind of tree, or on its default.
    Selector(Option<TreeKind>),
}

/// A simulation of labelling: a chooser asks for nodes, and the true labels answer.
#[derive(Clone, Copy)]
pub struct Labelling<'a> {
    /// What predicts the other nodes.
    pub predictor: &'a dyn Predictor,
    /// The graph.
    pub graph: &'a Graph,
    /// The true labels. Only nodes that have one are asked for or scored.
    pub all: &'a Labels,
    /// Who chooses.
    pub chooser: Chooser,
}

impl Labelling<'_> {
    /// Starts from the `known` labels, and in each round selects, labels and predicts, until as many
    /// are known as that round's entry of `totals`. Returns the accuracy after each round, on the
    /// nodes that are still hidden.
    ///
    /// # Errors
    /// When a total leaves no label known or none hidden, or the predictor fails.
    pub fn rounds(&self, mut known: Labels, totals: &[usize], run: &Run) -> Result<Vec<f64>> {
        let &Self { predictor, graph, all, chooser } = self;
        all.check_fits(graph).and(known.check_fits(graph)).map_err(gp_batch::PredictError::from)?;
        self.check(totals)?;
        let selector = match chooser {
            Chooser::Random => None,
            Chooser::Selector(kind) => Some(Selector::new(graph, kind, run)?),
        };
        let needs_doubt = selector.is_some() && known.known_count() > 0;
        let mut prediction =
            needs_doubt.then(|| predictor.predict(graph, &known, run)).transpose()?;
        let mut hidden: Vec<_> = graph.nodes().filter(|&node| all[node].is_some()).collect();
        hidden.retain(|&node| known[node].is_none());
        let mut accuracies = Vec::new();
        for (round, &total) in totals.iter().enumerate() {
            let (budget, run) =
                (total.saturating_sub(known.known_count()), run.child("round", round));
            let asked: Vec<_> = match &selector {
                None => hidden.sample(&mut run.seed.stream(), budget).copied().collect(),
                Some(selector) => {
                    let so_far = prediction.as_ref().map(|prediction| (&known, prediction));
                    let picks = selector.choose(budget, so_far, Some(&hidden))?;
                    picks.iter().map(|pick| pick.node).collect()
                }
            };
            asked.into_iter().for_each(|node| known.set(node, all[node]));
            hidden.retain(|&node| known[node].is_none());
            let prediction = prediction.insert(predictor.predict(graph, &known, &run)?);
            let right = hidden.iter().filter(|&&node| all[node] == Some(prediction.label(node)));
            accuracies.push(right.count() as f64 / hidden.len() as f64);
        }
        Ok(accuracies)
    }

    /// The accuracy at each of `budgets` over some trials, starting with no label. `in_rounds`, each
    /// budget adds to the labels of the one before; otherwise it is spent at once.
    ///
    /// # Errors
    /// As for [`rounds`](Self::rounds).
    pub fn curve(
        &self,
        budgets: &[usize],
        in_rounds: bool,
        trials: NonZeroUsize,
        run: &Run,
    ) -> Result<Vec<Spread>> {
        self.check(budgets)?;
        let mut results = Vec::new();
        for trial in 0..trials.get() {
            run.report("trials", trial as u64, trials.get() as u64)?;
            for totals in budgets.chunk_by(|_, _| in_rounds) {
                results.extend(self.rounds(
                    self.all.keeping([]),
                    totals,
                    &run.child("trial", trial),
                )?);
            }
        }
        let at = |place| Spread::of(results.iter().copied().skip(place).step_by(budgets.len()));
        Ok((0..budgets.len()).map(at).collect())
    }

    fn check(&self, budgets: &[usize]) -> Result<()> {
        let labels = self.all.known_count();
        let bad = budgets.iter().find(|budget| !(1..labels).contains(budget));
        bad.map_or(Ok(()), |&budget| Err(TaskError::BadBudget { budget, labels }))
    }
}

/// Accuracy against budget, with chosen labels and with random ones.
#[derive(Debug, Clone, PartialEq)]
pub struct BudgetCurve {
    /// The numbers of labels, in ascending order.
    pub budgets: Vec<usize>,
    /// The accuracy at each, when the default [`Selector`] chooses.
    pub chosen: Vec<Spread>,
    /// The accuracy at each, when chance does.
    pub random: Vec<Spread>,
}

impl BudgetCurve {
    /// The names of the [`figures`](Self::figures).
    pub const COLUMNS: [&str; 4] = ["accuracy", "accuracy_sd", "random", "random_sd"];
    /// The default budgets, in labels a class.
    const MULTIPLES: [usize; 4] = [1, 2, 5, 10];

    /// Measures both [curves](Labelling::curve). Without `budgets`, it takes 1, 2, 5 and 10 labels a
    /// class, as far as they leave one hidden.
    ///
    /// # Errors
    /// As for [`Labelling::rounds`].
    pub fn measure(
        predictor: &dyn Predictor,
        (graph, all): (&Graph, &Labels),
        budgets: &[usize],
        in_rounds: bool,
        trials: NonZeroUsize,
        run: &Run,
    ) -> Result<Self> {
        let mut budgets = budgets.to_vec();
        if budgets.is_empty() {
            let most = all.known_count().max(2) - 1;
            budgets.extend(Self::MULTIPLES.map(|times| times * all.class_count()));
            budgets.retain(|&budget| budget <= most);
            budgets.extend(budgets.is_empty().then_some(most));
        }
        budgets.sort_unstable();
        budgets.dedup();
        let curve = |chooser| {
            Labelling { predictor, graph, all, chooser }.curve(&budgets, in_rounds, trials, run)
        };
        let (chosen, random) = (curve(Chooser::Selector(None))?, curve(Chooser::Random)?);
        Ok(Self { budgets, chosen, random })
    }

    /// Each budget with its row of a table.
    pub fn figures(&self) -> impl Iterator<Item = (usize, [f64; 4])> {
        let rows = self.chosen.iter().zip(&self.random);
        let rows =
            rows.map(|(ours, other)| [ours.mean, ours.deviation, other.mean, other.deviation]);
        self.budgets.iter().copied().zip(rows)
    }
}

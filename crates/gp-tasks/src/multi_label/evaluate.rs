//! Hide nodes' sets of labels, predict them, and score the answers.

use std::time::Instant;

use gp_batch::Predictor;
use gp_graph::{Graph, Run, Seed};

use super::{LabelSets, SetPrediction};
use crate::metrics::Counts;
use crate::{Result, Spread, Trials};

/// The result of one trial with several labels a node, on its hidden nodes alone.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SetTrial {
    /// The number of nodes whose labels the method saw.
    pub known: usize,
    /// The share of wrong answers to "has this node this class?", with yes above one half alone.
    pub error: f64,
    /// The F1 of all the labels given.
    pub micro_f1: f64,
    /// The mean of the classes' F1.
    pub macro_f1: f64,
    /// The time that the prediction took.
    pub seconds: f64,
}

impl SetTrial {
    /// The names of the [`figures`](Self::figures).
    pub const COLUMNS: [&str; 7] =
        ["error", "error_sd", "micro_f1", "micro_f1_sd", "macro_f1", "macro_f1_sd", "seconds"];

    /// The row of a table that sums up some trials.
    pub fn figures(trials: &[Self]) -> [f64; 7] {
        let over = |figure: fn(&Self) -> f64| {
            let Spread { mean, deviation, .. } = Spread::of(trials.iter().map(figure));
            (mean, deviation)
        };
        let (error, seconds) = (over(|trial| trial.error), over(|trial| trial.seconds));
        let (micro, of_classes) = (over(|trial| trial.micro_f1), over(|trial| trial.macro_f1));
        [error.0, error.1, micro.0, micro.1, of_classes.0, of_classes.1, seconds.0]
    }
}

impl Trials {
    /// Like [`known`](Self::known), with several labels a node.
    ///
    /// # Errors
    /// The same.
    pub fn known_sets(&self, all: &LabelSets, trial: usize, seed: Seed) -> Result<LabelSets> {
        Ok(all.keeping(self.known(all.rarest(), trial, seed)?))
    }
}

/// Like [`evaluate`](crate::evaluate), with several labels a node. A node's labels are hidden
/// together, and the method is not told how many there are.
///
/// # Errors
/// The same.
pub fn evaluate_sets(
    predictor: &dyn Predictor,
    graph: &Graph,
    all: &LabelSets,
    trials: &Trials,
    run: &Run,
) -> Result<Vec<SetTrial>> {
    let one = |trial: usize| {
        run.report("trials", trial as u64, trials.count.get() as u64)?;
        let known = trials.known_sets(all, trial, run.seed)?;
        let start = Instant::now();
        let found = SetPrediction::new(predictor, graph, &known, &run.child("prediction", trial))?;
        let seconds = start.elapsed().as_secs_f64();

        let classes = all.class_count();
        let (mut counts, mut wrong, mut asked) = (Counts::new(classes), 0, 0);
        for (node, _) in all.rarest().known().filter(|&(node, _)| known.rarest()[node].is_none()) {
            let (actual, given) =
                (Vec::from_iter(all.of(node)), Vec::from_iter(found.labels(node)));
            counts.add(&actual, &given);
            let likely = given.iter().filter(|&&class| found.probability(node, class) > 0.5);
            let agreed = likely.clone().filter(|class| actual.contains(class)).count();
            wrong += likely.count() + actual.len() - 2 * agreed;
            asked += classes;
        }
        let (micro_f1, macro_f1) = (counts.micro_f1(), counts.macro_f1());
        let error = wrong as f64 / asked as f64;
        Ok(SetTrial { known: known.known_count(), error, micro_f1, macro_f1, seconds })
    };
    (0..trials.count.get()).map(one).collect()
}

//! The steps of a fit: plan, deal the folds, train the experts, and combine them.

use std::sync::Arc;

use gp_graph::{Cancelled, Components, Graph, Labels, NodeId, Run};

use crate::batch::Batch;
use crate::bootstrap::bootstrap;
use crate::combine::{Combiner, Examples};
use crate::ensemble::{Ensemble, signals};
use crate::expert::Training;
use crate::folds::deal;
use crate::held_out::HeldOut;
use crate::lanes::LANES;
use crate::plan::{Plan, Stats};
use crate::reach::Reach;
use crate::sweep::Walk;
use crate::weights::{LogWeights, Weights};

/// The factor between the powers of the weights that are tried.
const POWER_STEP: f32 = 3.0;
/// Another power must lower the held-out log-loss by this much.
const CLEAR_GAIN: f64 = 1.0;

/// The labels, and how they will be held out.
pub(crate) struct Problem {
    pub known: Labels,
    pub components: Arc<Components>,
    pub plan: Plan,
    /// The labels that each fold hides. The first answers.
    folds: Vec<Vec<NodeId>>,
}

/// All of a model but its graph.
pub(crate) struct Fit {
    pub problem: Problem,
    pub weights: Arc<Weights>,
    /// Its first fold answers.
    pub ensemble: Ensemble,
    pub combiner: Combiner,
    pub held_out: Option<HeldOut>,
}

/// The experts on one choice of weights, and their out-of-fold scores.
struct Trained {
    weights: Arc<Weights>,
    ensemble: Ensemble,
    examples: Vec<Examples>,
}

impl Problem {
    pub fn new(graph: &Graph, known: &Labels, components: Arc<Components>, run: &Run) -> Self {
        let plan = Plan::choose(&Stats::of(graph, known, &Reach::new(&components, known.known())));
        let mut folds = deal(known, &components, 2, plan.parts, run.seed);
        folds.truncate(plan.folds);
        if !plan.fold_answers {
            folds.insert(0, Vec::new());
        }
        Self { known: known.clone(), components, plan, folds }
    }

    /// Without `weights`, the held-out labels choose them.
    pub fn fit(
        self,
        graph: &Graph,
        weights: Option<Arc<Weights>>,
        run: &Run,
    ) -> Result<Fit, Cancelled> {
        let Trained { weights, mut ensemble, examples } = match weights {
            Some(weights) => self.train(graph, weights, run)?,
            None => self.choose_weights(graph, run)?,
        };
        let (walk, mut combiner) = (Walk::new(graph, &weights), self.prior());
        if let draws @ 1.. = self.plan.bootstrap_draws {
            let fit = |drawn: &Labels| self.ensemble(walk, drawn, &[Vec::new()], run);
            bootstrap(walk, &ensemble, &self.known, &mut combiner, fit, draws, run)?;
        }
        let held_out =
            HeldOut::count(&combiner.cross_fit(&examples), &self.known, &self.components);
        if self.plan.fold_answers {
            let revealed = ensemble.batch.reveal(&self.components);
            let training = &Training { walk, batch: &ensemble.batch, plan: &self.plan };
            ensemble.experts.iter_mut().for_each(|expert| expert.learn(training, &revealed));
        }
        Ok(Fit { problem: self, weights, ensemble, combiner, held_out })
    }

    /// The experts, fitted once without each of the sets of `hidden` labels.
    pub fn ensemble(
        &self,
        walk: Walk,
        known: &Labels,
        hidden: &[Vec<NodeId>],
        run: &Run,
    ) -> Result<Ensemble, Cancelled> {
        Ensemble::fit(walk, Batch::new(&self.components, known, hidden), &self.plan, run)
    }

    fn train(&self, graph: &Graph, weights: Arc<Weights>, run: &Run) -> Result<Trained, Cancelled> {
        let (walk, mut examples, mut last) = (Walk::new(graph, &weights), Vec::new(), None);
        // The batch that answers comes last, so that no two are in memory at once.
        for hidden in self.folds.chunks(self.plan.folds_at_once).rev() {
            drop(last.take());
            let ensemble = last.insert(self.ensemble(walk, &self.known, hidden, run)?);
            for (fold, nodes) in hidden.iter().enumerate() {
                let blocks =
                    ensemble.score_all(walk, fold, nodes).into_iter().zip(nodes.chunks(LANES));
                examples.extend(
                    blocks.map(|(values, nodes)| Examples::new(values, nodes, &self.known)),
                );
            }
        }
        Ok(Trained { weights, ensemble: last.expect("some fold answers"), examples })
    }

    fn prior(&self) -> Combiner {
        let held_out = self.folds.iter().map(Vec::len).sum();
        Combiner::new(&signals(), self.known.class_count(), self.plan.weighs_class_pairs, held_out)
    }

    /// Trains with the likely power of the weights, and then with its rivals until one does better.
    fn choose_weights(&self, graph: &Graph, run: &Run) -> Result<Trained, Cancelled> {
        let train = |weights| self.train(graph, Arc::new(weights), run);
        let Some(logs) = LogWeights::of(graph) else { return train(Weights::new(graph, None)) };
        let likely = logs.likely_power();
        let first = train(logs.raised(likely))?;
        // The spread of weights that need no sharpening may be noise or the whole signal, which even
        // a few labels can tell.
        if self.plan.folds == 0 || (likely > 1.0 && !self.plan.tunes_similar_weights) {
            return Ok(first);
        }
        let loss = |trained: &Trained| self.prior().fit(trained.examples.iter());
        let to_beat = loss(&first) - CLEAR_GAIN;
        // Large experts are trained again, so that no two sets of them are in memory at once.
        let first = (self.plan.folds_at_once > self.folds.len()).then_some(first);
        for power in [likely / POWER_STEP, likely * POWER_STEP] {
            let rival = train(logs.raised(power))?;
            if loss(&rival) < to_beat {
                return Ok(rival);
            }
        }
        first.map_or_else(|| train(logs.raised(likely)), Ok)
    }
}

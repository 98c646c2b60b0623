//! The default method: temper the weights, spread the labels, smooth, and calibrate.

mod batch;
mod enclosed;
mod field;
mod influence;
mod rehearsal;
mod sample;
mod sheet;
mod smooth;
mod spread;
mod temper;
mod walk;

use gp_graph::{Cancelled, Graph, GraphError, Labels, NodeId, Run};

use self::batch::Batch;
use self::field::{FURTHER, Field, Setting};
use self::temper::LogWeights;
use self::walk::Walk;
use crate::calibrate::{Calibrator, Examples};
use crate::error::check_input;
use crate::folds::{NEGLIGIBLE, folds};
use crate::{PredictError, Prediction, Predictor};

/// With fewer held-out labels than this, a rehearsal sets the calibrator's prior.
const TOO_FEW_HELD_OUT: usize = 10;
/// Above so many edges times classes, folds stop as soon as they hold so many labels.
const COSTLY_RUN: usize = 30_000_000;
const FEWEST_HELD_OUT: usize = 20;
/// Runs share a table while it has at most this many scores, and this many columns.
const SHARED_TABLE: (usize, usize) = (24_000_000, 48);
/// The factor between the powers of the weights that are tried.
const POWER_STEP: f32 = 3.0;
/// So many held-out labels can tell even the powers of similar weights apart.
const PLENTY_HELD_OUT: usize = 1000;
/// Another power must lower the held-out log-loss by this much.
const CLEAR_GAIN: f64 = 1.0;

/// The default method. It has no settings.
///
/// 1. **Temper.** The weights are raised to a power. Held-out labels choose it when they are
///    many, or the weights vary widely.
/// 2. **Spread.** The labels flow through the graph for a few times the typical distance between them.
/// 3. **Smooth.** Four times, each node leans towards its best class and listens to its neighbours.
/// 4. **Calibrate.** A small logistic model, fitted on held-out labels, weighs the results of both
///    stages and the known labels nearby, and gives the probabilities.
///
/// A component whose known labels are all of one class gets that class, unless known neighbours tend
/// to differ.
///
/// # Complexity
/// `O(edges · classes)` a sweep. Ten sweeps are typical when labels are plentiful; scarce labels
/// take more, and up to four runs. Memory: three tables of `nodes · classes` four-byte scores.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Auto;

impl Predictor for Auto {
    fn predict(
        &self,
        graph: &Graph,
        known: &Labels,
        run: &Run,
    ) -> Result<Prediction, PredictError> {
        check_input(graph, known)?;
        let setting = Setting::new(graph, known);
        let job = Job::new(&setting, known, run);
        let (walk, examples) = job.walk()?;
        let (field, calibrator) = job.calibrated(&walk, examples)?;
        Ok(field.into_prediction(known, &calibrator))
    }
}

impl Auto {
    /// Runs once without each of the disjoint, sorted `folds` of known nodes. Each of their nodes
    /// that another label reaches goes to `judge`, with its probabilities from the run that hid it.
    ///
    /// The runs share their sweeps and one calibration, so a fold costs a part of a prediction.
    ///
    /// # Errors
    /// As for [`predict`](Predictor::predict).
    ///
    /// # Panics
    /// When a node does not exist, or a fold holds every label.
    pub fn cross_predict<T: Send>(
        &self,
        graph: &Graph,
        known: &Labels,
        folds: &[Vec<NodeId>],
        run: &Run,
        judge: impl Fn(NodeId, &[f32]) -> T + Sync,
    ) -> Result<Vec<T>, PredictError> {
        check_input(graph, known)?;
        let setting = Setting::new(graph, known);
        let job = Job::new(&setting, known, run);
        let (walk, examples) = job.walk()?;
        let (_, calibrator) = job.calibrated(&walk, examples)?;
        let hidden: Vec<&[NodeId]> = folds.iter().map(Vec::as_slice).collect();
        let mut judged = Vec::new();
        for hidden in hidden.chunks(job.runs_a_batch()) {
            let field = Field::new(&setting, &walk, known, hidden, run)?;
            for (run, fold) in hidden.iter().enumerate() {
                judged.append(&mut field.judge(run, fold, &calibrator, &judge));
            }
        }
        Ok(judged)
    }

    /// What each known label, in the order of [`Labels::known`], adds to its class's score at `node`
    /// in the spreading stage. That is about the chance that a random walk from `node` ends at it.
    ///
    /// # Errors
    /// As for [`predict`](Predictor::predict), and when the node does not exist.
    pub fn influences(
        &self,
        graph: &Graph,
        known: &Labels,
        node: NodeId,
        run: &Run,
    ) -> Result<Vec<f32>, PredictError> {
        check_input(graph, known)?;
        if node.index() >= graph.node_count() {
            let (node, nodes) = (node.index(), graph.node_count());
            return Err(GraphError::NoSuchNode { node, nodes }.into());
        }
        let setting = Setting::new(graph, known);
        let (walk, _) = Job::new(&setting, known, run).walk()?;
        let batch = Batch::new(&setting.components, known, &[&[]]);
        let steps = spread::steps_needed(graph, &batch);
        let parts = influence::contributions(&walk, &batch, node, steps, run)?;
        // Momentum leaves small ripples below zero.
        Ok(parts.into_iter().map(|part| part.max(0.0)).collect())
    }
}

struct Job<'a> {
    setting: &'a Setting<'a>,
    known: &'a Labels,
    folds: Vec<Vec<NodeId>>,
    held_out: usize,
    prior: Calibrator,
    run: &'a Run<'a>,
}

impl<'a> Job<'a> {
    fn new(setting: &'a Setting, known: &'a Labels, run: &'a Run) -> Self {
        let mut folds = folds(known, &setting.components, run.seed);
        if setting.graph.edge_count().saturating_mul(known.class_count()) > COSTLY_RUN {
            folds.truncate(folds.first().map_or(0, |fold| FEWEST_HELD_OUT.div_ceil(fold.len())));
        }
        let held_out = folds.iter().map(Vec::len).sum();
        Self { setting, known, folds, held_out, prior: Setting::calibrator(known, held_out), run }
    }

    /// The graph with tempered weights, and the folds' examples if tempering has run them.
    fn walk(&self) -> Result<(Walk<'a>, Option<Vec<Examples>>), Cancelled> {
        match LogWeights::of(self.setting.graph) {
            Some(weights)
                if self.held_out >= PLENTY_HELD_OUT
                    || (self.held_out > 0 && weights.vary_widely()) =>
            {
                self.choose_power(weights).map(|(walk, examples)| (walk, Some(examples)))
            }
            weights => {
                let weights = weights.map(|weights| weights.raised(weights.likely_power()));
                Ok((Walk::new(self.setting.graph, weights), None))
            }
        }
    }

    /// The field to answer with, and the calibrator that the folds' `examples` give.
    fn calibrated(
        &self,
        walk: &'a Walk,
        examples: Option<Vec<Examples>>,
    ) -> Result<(Field<'a>, Calibrator), Cancelled> {
        let Self { setting, known, held_out, run, .. } = *self;
        let (field, examples) = match examples {
            Some(examples) => (Field::new(setting, walk, known, &[&[]], run)?, examples),
            None => self.run_with_folds(walk)?,
        };
        let mut calibrator = self.prior.clone();
        if held_out < TOO_FEW_HELD_OUT {
            rehearsal::rehearse(setting, walk, &field, known, &mut calibrator, run)?;
        }
        calibrator.fit_and_cross_check(&examples);
        calibrator.drop_if_idle(FURTHER, &examples);
        if held_out >= TOO_FEW_HELD_OUT {
            // The answer rests on more labels than the folds' runs had, and earns more confidence.
            calibrator.scale(1.0 + self.folds[0].len() as f32 / known.known_count() as f32 / 3.0);
        }
        Ok((field, calibrator))
    }

    fn runs_a_batch(&self) -> usize {
        let columns = (SHARED_TABLE.0 / self.known.node_count()).min(SHARED_TABLE.1);
        (columns / self.known.class_count()).max(1)
    }

    /// The folds' examples, and a field whose first run is the one to answer with.
    fn run_with_folds(&self, walk: &'a Walk) -> Result<(Field<'a>, Vec<Examples>), Cancelled> {
        let mut hidden: Vec<&[NodeId]> = self.folds.iter().map(Vec::as_slice).collect();
        // A run that hides a negligible share of the labels can give the answer too.
        if !matches!(hidden[..], [fold] if (fold.len() - 1) * NEGLIGIBLE <= self.known.known_count())
        {
            hidden.insert(0, &[]);
        }
        self.run_batches(walk, &hidden)
    }

    /// Runs once without each set of labels in `hidden`. Returns the field of the first batch, which
    /// runs last so that no two are in memory at once.
    fn run_batches(
        &self,
        walk: &'a Walk,
        hidden: &[&[NodeId]],
    ) -> Result<(Field<'a>, Vec<Examples>), Cancelled> {
        let mut batches = hidden.chunks(self.runs_a_batch());
        let mut examples = Vec::new();
        let mut run_batch = |hidden: &[&[NodeId]]| {
            let field = Field::new(self.setting, walk, self.known, hidden, self.run)?;
            for (run, fold) in hidden.iter().enumerate() {
                examples.extend(field.examples(run, fold, self.known, &self.prior));
            }
            Ok(field)
        };
        let first = batches.next().expect("there is always a run");
        batches.try_for_each(|hidden| run_batch(hidden).map(drop))?;
        Ok((run_batch(first)?, examples))
    }

    /// Climbs from the likely power of the weights to the one that predicts held-out labels best.
    fn choose_power(&self, weights: LogWeights) -> Result<(Walk<'a>, Vec<Examples>), Cancelled> {
        let hidden: Vec<&[NodeId]> = self.folds.iter().map(Vec::as_slice).collect();
        let walk_at = |power| Walk::new(self.setting.graph, Some(weights.raised(power)));
        let try_power = |power| {
            let (_, examples) = self.run_batches(&walk_at(power), &hidden)?;
            Ok((power, self.prior.clone().fit(examples.iter()), examples))
        };
        let likely = weights.likely_power();
        let mut best = try_power(likely)?;
        for factor in [POWER_STEP, 1.0 / POWER_STEP] {
            let other = try_power(likely * factor)?;
            if other.1 < best.1 - CLEAR_GAIN {
                best = other;
                break;
            }
        }
        Ok((walk_at(best.0), best.2))
    }
}

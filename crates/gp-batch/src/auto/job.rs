//! The runs of one prediction: its folds, the power of its weights, and its calibration.

use std::sync::Arc;

use gp_graph::{Cancelled, Labels, NodeId, Run};

use super::field::{FURTHER, Field, Setting};
use super::rehearsal;
use super::temper::LogWeights;
use super::trial::Trial;
use super::walk::Walk;
use crate::calibrate::{Calibrator, Examples};
use crate::folds::{NEGLIGIBLE, folds};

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

pub(super) struct Job<'a> {
    setting: &'a Setting<'a>,
    known: &'a Labels,
    folds: Vec<Vec<NodeId>>,
    held_out: usize,
    prior: Calibrator,
    run: &'a Run<'a>,
}

impl<'a> Job<'a> {
    pub fn new(setting: &'a Setting, known: &'a Labels, run: &'a Run) -> Self {
        let mut folds = folds(known, &setting.components, run.seed);
        if is_costly(setting, known) {
            folds.truncate(folds.first().map_or(0, |fold| FEWEST_HELD_OUT.div_ceil(fold.len())));
        }
        let held_out = folds.iter().map(Vec::len).sum();
        Self { setting, known, folds, held_out, prior: Setting::calibrator(known, held_out), run }
    }

    /// The graph with tempered weights. The folds are run only if they must choose the power.
    pub fn walk(&self) -> Result<Arc<Walk<'a>>, Cancelled> {
        match LogWeights::of(self.setting.graph) {
            Some(weights) if self.can_choose_power(&weights) => {
                Ok(self.choose_power(&weights)?.0.walk)
            }
            weights => {
                Ok(self.walk_at(weights.map(|weights| weights.raised(weights.likely_power()))))
            }
        }
    }

    fn walk_at(&self, weights: Option<Vec<f32>>) -> Arc<Walk<'a>> {
        Arc::new(Walk::new(self.setting.graph, weights))
    }

    /// The spread of weights that need no sharpening may be noise or the whole signal, which even a
    /// few labels can tell.
    fn can_choose_power(&self, weights: &LogWeights) -> bool {
        self.held_out >= PLENTY_HELD_OUT || (self.held_out > 0 && weights.likely_power() <= 1.0)
    }

    /// The field to answer with, and the calibrator that the folds give.
    pub fn calibrated(&self) -> Result<(Field<'a>, Calibrator), Cancelled> {
        let Self { setting, known, held_out, run, .. } = *self;
        let (field, examples) = match LogWeights::of(setting.graph) {
            Some(weights) if self.can_choose_power(&weights) => self.choose_power(&weights)?,
            _ => self.run_with_folds(&self.walk()?, None)?,
        };
        let mut calibrator = self.prior.clone();
        if held_out < TOO_FEW_HELD_OUT {
            rehearsal::rehearse(setting, &field, known, &mut calibrator, run)?;
        }
        calibrator.fit_and_cross_check(&examples);
        calibrator.drop_if_idle(FURTHER, &examples);
        if held_out >= TOO_FEW_HELD_OUT {
            // The answer rests on more labels than the folds' runs had, and earns more confidence.
            calibrator.scale(1.0 + self.folds[0].len() as f32 / known.known_count() as f32 / 3.0);
        }
        Ok((field, calibrator))
    }

    pub fn runs_a_batch(&self) -> usize {
        let columns = (SHARED_TABLE.0 / self.known.node_count()).min(SHARED_TABLE.1);
        (columns / self.known.class_count()).max(1)
    }

    /// The folds' examples, and a field whose first run is the one to answer with. That field is
    /// made last, so that no two are in memory at once.
    fn run_with_folds(
        &self,
        walk: &Arc<Walk<'a>>,
        mut trial: Option<&mut Trial>,
    ) -> Result<(Field<'a>, Vec<Examples>), Cancelled> {
        let mut hidden: Vec<&[NodeId]> = self.folds.iter().map(Vec::as_slice).collect();
        // A run that hides a negligible share of the labels can give the answer too.
        if !matches!(hidden[..], [fold] if (fold.len() - 1) * NEGLIGIBLE <= self.known.known_count())
        {
            hidden.insert(0, &[]);
        }
        let mut batches = hidden.chunks(self.runs_a_batch());
        let mut examples = Vec::new();
        let mut run_batch = |hidden: &[&[NodeId]]| {
            let field = Field::new(self.setting, walk, self.known, hidden, self.run)?;
            for (run, fold) in hidden.iter().enumerate() {
                examples.extend(field.examples(run, fold, self.known, &self.prior));
                trial.iter_mut().for_each(|trial| trial.observe(&field, run, fold));
            }
            Ok(field)
        };
        let first = batches.next().expect("there is always a run");
        batches.try_for_each(|hidden| run_batch(hidden).map(drop))?;
        Ok((run_batch(first)?, examples))
    }

    /// Runs with the likely power of the weights, and then with its rivals until one does better.
    fn choose_power(&self, weights: &LogWeights) -> Result<(Field<'a>, Vec<Examples>), Cancelled> {
        let run_at = |power, trial: Option<&mut Trial>| {
            self.run_with_folds(&self.walk_at(Some(weights.raised(power))), trial)
        };
        let loss = |examples: &[Examples]| self.prior.clone().fit(examples.iter());
        let (likely, is_costly) = (weights.likely_power(), is_costly(self.setting, self.known));
        let (higher, lower) = (likely * POWER_STEP, likely / POWER_STEP);
        // With few labels a trial can miss a better power, so it only stands in for costly runs.
        let plenty = (self.held_out as f64 / PLENTY_HELD_OUT as f64).min(1.0);
        let mut trial =
            (plenty == 1.0 || is_costly).then(|| Trial::new(weights, self.known, [likely, lower]));
        let first = run_at(likely, trial.as_mut())?;
        let rivals = match trial.map(|trial| trial.favours_lower(plenty * CLEAR_GAIN)) {
            None => vec![higher, lower],
            Some(true) => vec![lower, higher],
            Some(false) => vec![higher],
        };
        let to_beat = loss(&first.1) - CLEAR_GAIN;
        // A large field is made again, so that no two are in memory at once.
        let first = (!is_costly).then_some(first);
        for power in rivals {
            let other = run_at(power, None)?;
            if loss(&other.1) < to_beat {
                return Ok(other);
            }
        }
        first.map_or_else(|| run_at(likely, None), Ok)
    }
}

fn is_costly(setting: &Setting, known: &Labels) -> bool {
    setting.graph.edge_count().saturating_mul(known.class_count()) > COSTLY_RUN
}

//! The default method: temper the weights, spread the labels, smooth, and calibrate.

mod batch;
mod enclosed;
mod field;
mod influence;
mod job;
mod rehearsal;
mod sample;
mod sheet;
mod smooth;
mod spread;
mod temper;
mod trial;
mod walk;

use gp_graph::{Graph, GraphError, Labels, NodeId, Run};

use self::batch::Batch;
use self::field::{Field, Setting};
use self::job::Job;
use crate::error::check_input;
use crate::{PredictError, Prediction, Predictor};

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
/// take more, and up to four runs. Memory: at most three tables of `nodes · classes` four-byte scores.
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
        let (field, calibrator) = job.calibrated()?;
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
        let (walk, calibrator) = job.calibrated().map(|(field, model)| (field.walk, model))?;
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
        let job = Job::new(&setting, known, run);
        let walk = job.walk()?;
        let batch = Batch::new(&setting.components, known, &[&[]]);
        let steps = spread::steps_needed(graph, &batch);
        let parts = influence::contributions(&walk, &batch, node, steps, run)?;
        // Momentum leaves small ripples below zero.
        Ok(parts.into_iter().map(|part| part.max(0.0)).collect())
    }
}

//! Whether a lower power of the weights is worth a run.
//!
//! Only the last round of smoothing is repeated with it, and only at the held-out nodes. One round
//! needs more neighbours than a whole run does, so this favours low powers and cannot judge high ones.

use gp_graph::{Labels, NodeId};

use super::field::Field;
use super::temper::{LogWeights, raise};
use crate::calibrate::{Calibrator, Examples, Prior};
use crate::lanes::{LANES, Lane, normalise};

pub(super) struct Trial<'a> {
    weights: &'a LogWeights<'a>,
    known: &'a Labels,
    /// A model that only sets how sharp the neighbours' mean belief is taken to be.
    model: Calibrator,
    /// The power that is run, then the lower one, each with its examples so far.
    powers: [(f32, Vec<Examples>); 2],
}

impl<'a> Trial<'a> {
    pub fn new(weights: &'a LogWeights, known: &'a Labels, powers: [f32; 2]) -> Self {
        let model = Calibrator::new(known, &[Prior { mean: 1.0, stiffness: 1.0 }], &[]);
        Self { weights, known, model, powers: powers.map(|power| (power, Vec::new())) }
    }

    /// Takes in what the neighbours of the `hidden` nodes believe in `run`.
    pub fn observe(&mut self, field: &Field, run: usize, hidden: &[NodeId]) {
        let (columns, classes) = (field.batch.columns_of(run), self.known.class_count());
        let (mut row, mut sums) = (vec![0.0; columns.end], [(); 2].map(|()| vec![0.0; classes]));
        for nodes in hidden.chunks(LANES) {
            let mut means = [(); 2].map(|()| vec![Lane::ZERO; classes]);
            for (place, &node) in nodes.iter().enumerate() {
                for (other, log) in
                    field.walk.graph.neighbors(node).iter().zip(self.weights.at(node))
                {
                    field.beliefs.view().copy(other.index(), &mut row);
                    for (sums, &(power, _)) in sums.iter_mut().zip(&self.powers) {
                        let (weight, beliefs) = (raise(log, power), &row[columns.clone()]);
                        sums.iter_mut()
                            .zip(beliefs)
                            .for_each(|(sum, belief)| *sum += weight * belief);
                    }
                }
                for (mean, sum) in means.iter_mut().flatten().zip(sums.iter_mut().flatten()) {
                    mean.0[place] = std::mem::take(sum);
                }
            }
            for (mut means, (_, examples)) in means.into_iter().zip(&mut self.powers) {
                normalise(&mut means);
                let mut evidence = self.model.blank_evidence();
                for (class, mean) in means.into_iter().enumerate() {
                    evidence.set_features(class, [(mean + 0.3 / classes as f32).ln()]);
                }
                examples.push(Examples::new(evidence, nodes, self.known));
            }
        }
    }

    /// Whether the lower power takes `gain` off the log-loss of the hidden labels.
    pub fn favours_lower(self, gain: f64) -> bool {
        let [own, lower] = self.powers.map(|(_, examples)| self.model.clone().fit(examples.iter()));
        lower < own - gain
    }
}

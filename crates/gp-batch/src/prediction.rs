//! What a predictor returns.

use gp_graph::{Basis, ClassId, Labels, NodeId, memory};
use rayon::prelude::*;

use crate::Scores;
use crate::calibrate::{Calibrator, Evidence};
use crate::lanes::{self, LANES, Lane, vectorized};
use crate::reach::{Hears, Reach};

/// How a method did on known labels that were hidden from it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct HeldOut {
    /// The number of labels held out.
    pub labels: usize,
    /// How many of them the method got right.
    pub right: usize,
    /// How many belong to the commonest class, so that always guessing it gets them right.
    pub commonest: usize,
    /// How many are counted in both.
    pub both: usize,
}

impl HeldOut {
    /// The share that the method got right.
    pub fn accuracy(&self) -> f64 {
        self.right as f64 / self.labels as f64
    }

    /// The share that guessing the commonest class gets right.
    pub fn guessing_accuracy(&self) -> f64 {
        self.commonest as f64 / self.labels as f64
    }

    /// Whether the accuracy says anything. Labels of the commonest class alone test nothing.
    pub fn is_telling(&self) -> bool {
        self.commonest < self.labels
    }

    /// Wilson's 95% interval for the accuracy.
    pub fn interval(&self) -> (f64, f64) {
        const Z: f64 = 1.96;
        let (count, accuracy) = (self.labels as f64, self.accuracy());
        let centre = (self.right as f64 + Z * Z / 2.0) / (count + Z * Z);
        let half = Z * (count * accuracy * (1.0 - accuracy) + Z * Z / 4.0).sqrt() / (count + Z * Z);
        ((centre - half).clamp(0.0, accuracy), (centre + half).clamp(accuracy, 1.0))
    }

    /// Whether the method leads the guess by more than two paired standard errors.
    pub fn beats_guessing(&self) -> bool {
        let (wins, losses) = ((self.right - self.both) as f64, (self.commonest - self.both) as f64);
        wins - losses > 2.0 * (wins + losses).sqrt()
    }
}

/// A label for every node, with its probability.
#[derive(Debug, Clone)]
pub struct Prediction {
    answers: Vec<(ClassId, Basis)>,
    probabilities: Scores,
    held_out: Option<HeldOut>,
}

impl Prediction {
    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.answers.len()
    }

    /// The node's most likely class, the lowest in a tie. A known label never changes.
    #[inline]
    pub fn label(&self, node: NodeId) -> ClassId {
        self.answers[node].0
    }

    /// An estimate of the probability that the node's label is right.
    #[inline]
    pub fn confidence(&self, node: NodeId) -> f32 {
        self.probabilities(node)[self.label(node)]
    }

    /// Where the node's label comes from.
    #[inline]
    pub fn basis(&self, node: NodeId) -> Basis {
        self.answers[node].1
    }

    /// The probability of each class at the node.
    #[inline]
    pub fn probabilities(&self, node: NodeId) -> &[f32] {
        self.probabilities.row(node.index())
    }

    /// The accuracy to expect, unless no label could be held out.
    pub fn held_out(&self) -> Option<HeldOut> {
        self.held_out
    }

    /// Overwrites a method's `table` with calibrated probabilities. Each job gets a function from
    /// `describer` that turns a block of nodes, and their first columns, into evidence.
    pub(crate) fn assemble<D: FnMut(&[NodeId], &mut [Lane], &mut Evidence)>(
        mut table: Scores,
        known: &Labels,
        reach: &Reach,
        calibrator: &Calibrator,
        describer: impl Fn() -> D + Sync,
    ) -> Self {
        let (classes, stride) = (known.class_count(), table.stride());
        let mut answers = memory::filled(known.node_count(), (ClassId::new(0), Basis::Graph));
        let answer_jobs = answers.par_chunks_mut(table.rows_per_job());
        let scratch = || (describer(), calibrator.blank_evidence(), lanes::room_for(classes));
        table.jobs().zip(answer_jobs).for_each_init(
            scratch,
            |scratch, ((first, rows), answers)| {
                let (describe, evidence, scores) = scratch;
                let blocks = rows.chunks_mut(LANES * stride).zip(answers.chunks_mut(LANES));
                for ((rows, answers), first) in blocks.zip((first..).step_by(LANES)) {
                    let nodes = &block_from(first)[..answers.len()];
                    lanes::read(rows, stride, scores);
                    describe(nodes, &mut scores[..classes], evidence);
                    calibrator.predict(evidence, &mut scores[..classes]);
                    let best = vectorized!(lanes::best_classes(&scores[..classes]));
                    lanes::write(scores, rows, stride);
                    for (place, (answer, &node)) in answers.iter_mut().zip(nodes).enumerate() {
                        let best = ClassId::new(best[place] as usize);
                        *answer = match (known[node], reach.at(node)) {
                            (Some(class), _) => {
                                let row = &mut rows[place * stride..][..classes];
                                row.fill(0.0);
                                row[class] = 1.0;
                                (class, Basis::Known)
                            }
                            (None, Hears::Nothing) => (best, Basis::Prior),
                            (None, _) => (best, Basis::Graph),
                        };
                    }
                }
            },
        );
        table.truncate_columns(classes);
        Self { answers, probabilities: table, held_out: calibrator.held_out() }
    }
}

/// The ids of a whole block of consecutive nodes.
#[inline]
pub(crate) fn block_from(first: usize) -> [NodeId; LANES] {
    std::array::from_fn(|place| NodeId((first + place) as u32))
}

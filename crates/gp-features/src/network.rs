//! A neural network with one hidden layer, trained by Adam.

use gp_graph::{Cancelled, Run, Stream};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::dense::Dense;
use crate::folds::{Folds, answering, log_sizes};

const UNITS: usize = 64;
const RATE: f32 = 0.015;
/// The share of each weight that a step takes away.
const DECAY: f32 = 0.025;
/// A step does not see so many in 256 of its inputs.
const DROPPED: u8 = 51;
const KEPT: f32 = 1.0 - DROPPED as f32 / 256.0;
const BATCH: usize = 128;
/// The loss on the hidden labels is looked at after so many batches.
const BATCHES: usize = 12;
const MOST_ROUNDS: u64 = 40;
/// Training stops when so many looks have not found that loss clearly lower.
const PATIENCE: u64 = 2;

/// A network for each fold.
#[derive(Debug, Clone)]
pub struct Network {
    /// Nothing for a fold that hides no label, and so cannot tell when to stop.
    folds: Vec<Option<[Dense; 2]>>,
    classes: usize,
}

impl Network {
    /// Fits the `labels` of the `known` rows, whose columns are centred but for one that is
    /// constant. A fold's hidden labels say when to stop.
    ///
    /// # Errors
    /// When the job is cancelled.
    pub fn fit(
        known: &Dense,
        labels: &[usize],
        classes: usize,
        folds: Folds,
        run: &Run,
    ) -> Result<Self, Cancelled> {
        let task = Task { known, labels, start: log_sizes(labels, classes) };
        let folds = folds.fit_each(|fold, seen, hidden| {
            task.train(seen, &hidden, &run.child("network", fold))
        })?;
        Ok(Self { folds, classes })
    }

    /// The log-odds that one fold's network adds to the shares of the classes, at each of some `rows`.
    /// A fold that hides no label takes the mean of the others.
    pub fn predict(&self, rows: &Dense, fold: usize) -> Dense {
        let ((own, share), mut scores) =
            (answering(&self.folds, fold), Dense::zeros(rows.rows(), self.classes));
        own.for_each(|[first, second]| scores.add(share, &activate(rows, first).times(second)));
        scores
    }
}

fn activate(rows: &Dense, first: &Dense) -> Dense {
    let mut units = rows.times(first);
    units.values_mut().iter_mut().for_each(|unit| *unit = unit.max(0.0));
    units
}

struct Task<'a> {
    known: &'a Dense,
    labels: &'a [usize],
    /// The logarithms of the classes' sizes.
    start: Vec<f32>,
}

impl Task<'_> {
    fn train(
        &self,
        mut seen: Vec<usize>,
        hidden: &[usize],
        run: &Run,
    ) -> Result<[Dense; 2], Cancelled> {
        let mut stream = run.seed.stream();
        let mut layers = [
            Layer::new(self.known.columns(), UNITS, 0.5, &mut stream),
            Layer::new(UNITS, self.start.len(), 0.1, &mut stream),
        ];
        let checked = Dense::side_by_side(&[self.known], hidden);
        let (mut best, mut step) =
            ((f32::MAX, 0, layers.each_ref().map(|it| it.average.clone())), 0);
        for round in 0..MOST_ROUNDS {
            run.report("training a network", round, MOST_ROUNDS)?;
            for _ in 0..BATCHES {
                let batch = &*seen.partial_shuffle(&mut stream, BATCH).0;
                let mut inputs = Dense::side_by_side(&[self.known], batch);
                for values in inputs.values_mut().chunks_mut(8) {
                    let bytes = stream.random::<u64>().to_le_bytes();
                    values
                        .iter_mut()
                        .zip(bytes)
                        .for_each(|(it, byte)| *it *= f32::from(byte >= DROPPED) * KEPT.recip());
                }
                let units = activate(&inputs, &layers[0].weights);
                let mut errors = units.times(&layers[1].weights);
                self.errors(&mut errors, batch);
                let mut back = errors.times(&layers[1].weights.transposed());
                back.values_mut()
                    .iter_mut()
                    .zip(units.padded())
                    .for_each(|(it, unit)| *it *= f32::from(*unit > 0.0));
                step += 1;
                layers[0].descend(&inputs.transposed_times(&back), step);
                layers[1].descend(&units.transposed_times(&errors), step);
            }
            let [first, second] = layers.each_ref().map(|layer| &layer.average);
            let loss = self.errors(&mut activate(&checked, first).times(second), hidden);
            if loss < best.0 * 0.998 {
                best = (loss, round, [first.clone(), second.clone()]);
            } else if round >= best.1 + PATIENCE {
                break;
            }
        }
        Ok(best.2)
    }

    /// Turns the `scores` of some known `rows` into the slopes of their log-loss, and returns that.
    fn errors(&self, scores: &mut Dense, rows: &[usize]) -> f32 {
        let mut loss = 0.0;
        for (at, &row) in rows.iter().enumerate() {
            let scores = scores.row_mut(at);
            scores.iter_mut().zip(&self.start).for_each(|(score, start)| *score += start);
            let top = scores.iter().copied().fold(f32::MIN, f32::max);
            scores.iter_mut().for_each(|score| *score = (*score - top).max(-30.0).exp());
            let total: f32 = scores.iter().sum();
            scores.iter_mut().for_each(|score| *score /= total);
            loss -= scores[self.labels[row]].ln();
            scores[self.labels[row]] -= 1.0;
        }
        loss
    }
}

struct Layer {
    weights: Dense,
    /// The weights' moving average, which is less noisy than they are.
    average: Dense,
    /// Those of the slopes, and of their squares.
    moments: Vec<[f32; 2]>,
}

impl Layer {
    fn new(inputs: usize, outputs: usize, gain: f32, stream: &mut Stream) -> Self {
        let (mut weights, limit) =
            (Dense::zeros(inputs, outputs), gain * (6.0 / inputs as f32).sqrt());
        (0..inputs)
            .for_each(|row| weights.row_mut(row).fill_with(|| stream.random_range(-limit..limit)));
        Self { moments: vec![[0.0; 2]; weights.padded().len()], average: weights.clone(), weights }
    }

    fn descend(&mut self, slopes: &Dense, step: i32) {
        let rate = RATE * (1.0 - 0.99f32.powi(step)).sqrt() / (1.0 - 0.9f32.powi(step));
        let weights = self.weights.values_mut().iter_mut().zip(self.average.values_mut());
        fearless_simd::dispatch!(fearless_simd::Level::new(), _ => {
            for (((weight, average), [mean, square]), slope) in weights.zip(&mut self.moments).zip(slopes.padded()) {
                *mean = 0.9 * *mean + 0.1 * slope;
                *square = 0.99 * *square + 0.01 * slope * slope;
                *weight = (1.0 - DECAY) * *weight - rate * *mean / (square.sqrt() + 1e-6);
                *average += 0.1 * (*weight - *average);
            }
        });
    }
}

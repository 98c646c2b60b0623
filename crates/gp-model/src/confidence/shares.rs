//! Probabilities for classes whose true shares are known, and differ from those of the labels.

use gp_graph::{Basis, ClassId, Labels};
use rayon::prelude::*;

use super::Survey;
use crate::prediction::Prediction;

const ROUNDS: usize = 60;
/// A class that the model has ruled out can still be raised.
const LEAST: f64 = 1e-12;

impl Prediction {
    /// This prediction from the `known` labels, for nodes among which the classes have these
    /// `shares`. Only their ratios matter. Labels may change.
    ///
    /// By Bayes' rule, each class's probability is multiplied by its true share over its share of
    /// the labels. That is right for exact probabilities. Ours are the rougher the fewer the labels
    /// are, so the factors then move further, until the probabilities add up to the shares.
    ///
    /// # Panics
    /// Unless there is a finite, positive share for each class.
    #[must_use]
    pub fn with_shares(mut self, known: &Labels, shares: &[f64]) -> Self {
        let is_valid = shares.iter().all(|share| share.is_finite() && *share > 0.0);
        assert!(is_valid && shares.len() == known.class_count(), "each class needs a share");
        let (sizes, total) = (known.class_sizes(), shares.iter().sum::<f64>());
        let (nodes, labels) = (known.node_count() as f64, known.known_count() as f64);
        // The shares are those of all nodes, and the known ones have taken their part.
        let left = |(share, &size): (&f64, &usize)| (share / total * nodes - size as f64).max(0.5);
        let mut wanted = Vec::from_iter(shares.iter().zip(&sizes).map(left));
        let total: f64 = wanted.iter().sum();
        wanted.iter_mut().for_each(|share| *share /= total);
        let ratio = |(share, &size): (&f64, &usize)| share * labels / size.max(1) as f64;
        let ratios = Vec::from_iter(wanted.iter().zip(&sizes).map(ratio));
        let factors = self.factors(&wanted, &ratios, (2.5 / (1.0 + labels / 20.0).sqrt()).exp());

        let rows = self.probabilities.par_rows_mut().zip(&mut self.answers);
        rows.filter(|(_, answer)| answer.1 != Basis::Known)
            .for_each(|(row, answer)| answer.0 = reweigh(row, &factors));
        let mut answers = self.tests.answers.to_vec();
        for answer in &mut answers {
            answer.label = reweigh(&mut answer.probabilities, &factors);
            answer.weight = ratios[answer.truth];
        }
        (self.tests.answers, self.true_shares) = (answers.into(), wanted);
        self
    }

    /// Iterative proportional fitting, within a factor of `slack` of the `ratios`.
    fn factors(&self, wanted: &[f64], ratios: &[f64], slack: f64) -> Vec<f64> {
        let (survey, mut factors) = (Survey::of(self), ratios.to_vec());
        let mut row = vec![0.0; wanted.len()];
        for _ in 0..ROUNDS {
            let mut found = vec![LEAST; wanted.len()];
            for &node in &survey.nodes {
                row.copy_from_slice(self.probabilities(node));
                reweigh(&mut row, &factors);
                found.iter_mut().zip(&row).for_each(|(sum, &share)| *sum += f64::from(share));
            }
            for (class, factor) in factors.iter_mut().enumerate() {
                let fitted = *factor * wanted[class] * survey.nodes.len() as f64 / found[class];
                *factor = fitted.clamp(ratios[class] / slack, ratios[class] * slack);
            }
        }
        factors
    }
}

/// Returns the likeliest class, the lowest in a tie.
fn reweigh(row: &mut [f32], factors: &[f64]) -> ClassId {
    let odds = |share: f32, factor: f64| (f64::from(share) + LEAST) * factor;
    let total: f64 = row.iter().zip(factors).map(|(&share, &factor)| odds(share, factor)).sum();
    row.iter_mut().zip(factors).for_each(|(it, &factor)| *it = (odds(*it, factor) / total) as f32);
    ClassId::new((0..row.len()).fold(0, |best, it| if row[it] > row[best] { it } else { best }))
}

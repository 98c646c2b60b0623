//! Whether seeds and candidates stand out more than chance would have them.

use super::deal::{ANSWER, COLUMNS, DECOYS, Deal, Known, Row};
use super::degrees::Strata;

/// So many held-out seeds are tested, each against so many nodes or more.
const MOST_TESTED: usize = 1000;
const PEERS: usize = 256;
const BINS: usize = 2048;

/// How likely it is that random nodes of like degree, or negatives, score as high when held out as
/// the seeds do. The `scores` must come from weights that were not fitted to them.
///
/// This is Fisher's combination of each seed's rank among its peers. Two seeds that are close raise
/// each other, and degrees match only roughly, so only a third of them count as independent.
pub(super) fn p_value(deal: &Deal, strata: &Strata, scores: &[Row]) -> f64 {
    let tested = deal.held_out().iter().step_by(deal.held_out().len() / MOST_TESTED + 1);
    let surprise = |(at, &Known { node, fold, .. }): (usize, &Known)| {
        let (own, (mut halves, mut count)) = (scores[node][fold], (0, 0));
        let mut compare = |other: f32| {
            halves += usize::from(other > own) + usize::from(other >= own);
            count += 1;
        };
        if deal.has_negatives() {
            spaced(&deal.negatives, at).for_each(|it| compare(scores[it.node][it.fold]));
        } else {
            let peers = spaced(strata.around(node), at).filter(|&&it| deal.is_candidate[it]);
            peers.for_each(|&it| compare(scores[it][fold]));
        }
        -((halves + 1) as f64 / (2 * count + 2) as f64).ln()
    };
    let (count, total) = (tested.len(), tested.enumerate().map(surprise).sum::<f64>());
    let shape = count.div_ceil(3);
    if count == 0 { 1.0 } else { gamma_tail(shape, total * shape as f64 / count as f64) }
}

/// Evenly spaced `items`, from a start that differs with `turn`.
fn spaced<T>(items: &[T], turn: usize) -> impl Iterator<Item = &T> {
    let step = (items.len() / PEERS).max(1);
    items[turn % step..].iter().step_by(step)
}

/// The chance that the sum of `shape` standard exponentials exceeds `x`.
fn gamma_tail(shape: usize, x: f64) -> f64 {
    let logs =
        (1..=shape).scan(-x, |log, k| Some(std::mem::replace(log, *log + (x / k as f64).ln())));
    logs.map(f64::exp).sum::<f64>().min(1.0)
}

/// How the candidates' scores are distributed in each column. It stands in for eight sorts.
pub(super) struct Histogram {
    pub bins: Bins,
    /// For each bin, the candidates in it and in all higher ones; and then zeros.
    at_least: Vec<[u32; COLUMNS]>,
}

/// Equal ranges of scores.
#[derive(Debug, Clone, Copy)]
pub(super) struct Bins {
    low: f32,
    scale: f32,
}

impl Bins {
    #[inline]
    pub fn of(self, score: f32) -> usize {
        usize::from((((score - self.low) * self.scale) as u16).min(BINS as u16 - 1))
    }
}

impl Histogram {
    pub fn new(deal: &Deal, scores: &[Row]) -> Self {
        let answers = deal.candidates().map(|node| scores[node][ANSWER]);
        let (low, high) = answers.fold((f32::MAX, f32::MIN), |(low, high), it| {
            (if it < low { it } else { low }, if it > high { it } else { high })
        });
        // Other columns reach a little beyond the answer's range.
        let margin = 0.1 * (high - low) + 1e-3;
        let bins = Bins { low: low - margin, scale: BINS as f32 / (high - low + 2.0 * margin) };
        let mut counts = vec![[0; COLUMNS]; BINS + 1];
        for row in deal.candidates().map(|node| &scores[node]) {
            (0..COLUMNS).for_each(|column| counts[bins.of(row[column])][column] += 1);
        }
        for column in DECOYS {
            let own = deal.seeds(column).filter(|decoy| deal.is_candidate[decoy.0]);
            own.for_each(|decoy| counts[bins.of(scores[decoy.0][column])][column] -= 1);
        }
        for bin in (0..BINS).rev() {
            counts[bin] =
                std::array::from_fn(|column| counts[bin][column] + counts[bin + 1][column]);
        }
        Self { bins, at_least: counts }
    }

    /// The number of candidates above a `score` in a column, and of those level with it.
    pub fn place(&self, column: usize, score: f32) -> [usize; 2] {
        let [own, above] =
            [0, 1].map(|up| self.at_least[self.bins.of(score) + up][column] as usize);
        [above, own - above]
    }

    /// For each bin, Benjamini and Hochberg's false discovery rate of the candidates down to it.
    /// The null scores are those of the held-out negatives, or else those that decoys give.
    ///
    /// Candidates near one seed rise together, which that rate does not allow for. So none is
    /// below the `p_value` of the whole set.
    pub fn false_discovery_rates(&self, deal: &Deal, scores: &[Row], p_value: f64) -> Vec<f32> {
        let mut nulls = vec![0; BINS + 1];
        if deal.has_negatives() {
            deal.negatives.iter().for_each(|it| nulls[self.bins.of(scores[it.node][it.fold])] += 1);
            (0..BINS).rev().for_each(|bin| nulls[bin] += nulls[bin + 1]);
        } else {
            nulls = self.at_least.iter().map(|row| row[DECOYS].iter().sum()).collect();
        }
        let scale = self.at_least[0][ANSWER] as f32 / (1 + nulls[0]) as f32;
        let rates = (0..BINS).scan(1f32, |least, bin| {
            *least = least.min(scale * (1 + nulls[bin]) as f32 / self.at_least[bin][ANSWER] as f32);
            Some(least.max(p_value as f32))
        });
        rates.collect()
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    #[test]
    fn the_gamma_tail_has_the_critical_values_of_chi_squared() {
        for (freedom, critical) in [(2, 5.991), (10, 18.307), (100, 124.342), (1000, 1074.679)] {
            assert_relative_eq!(
                super::gamma_tail(freedom / 2, critical / 2.0),
                0.05,
                epsilon = 1e-4
            );
        }
    }
}

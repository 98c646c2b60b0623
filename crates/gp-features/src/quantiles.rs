//! Numbers in any units, as the normal quantiles of their ranks.

use rayon::prelude::*;

use crate::dense::Dense;

/// So many rows give the ranks.
const SAMPLE: usize = 4000;
/// So many quantiles stand in for them.
const CUTS: usize = 63;
/// A column that is nearly constant is not blown up to a deviation of 1.
const LEAST_DEVIATION: f32 = 0.25;

/// A matrix of the normal scores of `value(row, column)`, with mean 0 and deviation about 1 in each
/// column. A gap, which is NaN, scores 0.
pub fn normal_scores(
    rows: usize,
    columns: usize,
    value: impl Fn(usize, usize) -> f64 + Sync,
) -> Dense {
    let scale = |column| {
        // Steps of the golden ratio keep in time with no period that the rows may have.
        let sample = (0..rows.min(SAMPLE)).map(|at| match rows > SAMPLE {
            true => ((at as f64 * 0.618_033_988_749_895).fract() * rows as f64) as usize,
            false => at,
        });
        Scale::of(sample.map(|row| value(row, column)).filter(|it| !it.is_nan()).collect())
    };
    let scales: Vec<_> = (0..columns).into_par_iter().map(scale).collect();
    Dense::from_rows(rows, columns, |row, out| {
        for (column, (out, scale)) in out.iter_mut().zip(&scales).enumerate() {
            let value = value(row, column);
            *out = if value.is_nan() { 0.0 } else { scale.scores[bin(&scale.cuts, value)] };
        }
    })
}

struct Scale {
    /// They ascend, and the last is infinite.
    cuts: [f64; CUTS + 1],
    /// That of each [`bin`].
    scores: [f32; 2 * CUTS + 2],
}

/// Each cut is a bin of its own, so that a common value is told apart from those on both sides.
#[inline]
fn bin(cuts: &[f64; CUTS + 1], value: f64) -> usize {
    let below = [32, 16, 8, 4, 2, 1]
        .iter()
        .fold(0, |below, step| below + step * usize::from(cuts[below + step - 1] < value));
    2 * below + usize::from(cuts[below] == value)
}

impl Scale {
    fn of(mut sample: Vec<f64>) -> Self {
        sample.sort_unstable_by(f64::total_cmp);
        let cut = |at: usize| sample.get((at + 1) * sample.len() / (CUTS + 1)).copied();
        let cuts = std::array::from_fn(|at| cut(at).unwrap_or(f64::INFINITY));
        let mut shares = [0.0; 2 * CUTS + 2];
        sample.iter().for_each(|&value| shares[bin(&cuts, value)] += 1.0 / sample.len() as f32);
        let mut below = 0.0;
        let scores = shares.map(|share| {
            below += share;
            normal_quantile((below - share / 2.0).clamp(1e-3, 1.0 - 1e-3))
        });
        let mean_of = |term: &dyn Fn(f32) -> f32| -> f32 {
            scores.iter().zip(shares).map(|(&score, share)| share * term(score)).sum()
        };
        let mean = mean_of(&|score| score);
        let deviation = mean_of(&|score| (score - mean).powi(2)).sqrt().max(LEAST_DEVIATION);
        Self { cuts, scores: scores.map(|score| (score - mean) / deviation) }
    }
}

/// Tukey's lambda distribution, which is within a percent of the normal one.
fn normal_quantile(share: f32) -> f32 {
    4.91 * (share.powf(0.14) - (1.0 - share).powf(0.14))
}

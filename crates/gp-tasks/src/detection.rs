//! How well scores put one class first.

/// The figures for a rare class, which accuracy says little about. Tied scores count as if they came
/// in random order, except in the average precision, where they come together.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Detection {
    /// The chance that a positive scores above a negative.
    pub auroc: f64,
    /// The mean over the positives of the precision down to each.
    pub average_precision: f64,
    /// The share of positives among the first nodes.
    pub precision_at_top: f64,
}

impl Detection {
    /// The names of the [`figures`](Self::figures).
    pub const COLUMNS: [&str; 3] = ["auroc", "average_precision", "precision_at_top"];

    /// Of some scores, each with whether its node is positive, unless all or none are. Without `top`,
    /// the first nodes are as many as the positives.
    pub fn of(mut scored: Vec<(f32, bool)>, top: Option<usize>) -> Option<Self> {
        let count = |rows: &[(f32, bool)]| rows.iter().filter(|row| row.1).count() as f64;
        let (positives, all) = (count(&scored), scored.len() as f64);
        let top = top.map_or(positives, |top| all.min(top as f64));
        scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let [mut seen, mut found, mut pairs, mut precisions, mut hits] = [0.0; 5];
        for tied in scored.chunk_by(|a, b| a.0 == b.0) {
            let (size, right) = (tied.len() as f64, count(tied));
            pairs += (size - right) * (found + right / 2.0);
            hits += right * ((top - seen) / size).clamp(0.0, 1.0);
            (seen, found) = (seen + size, found + right);
            precisions += right * found / seen;
        }
        (0.0 < positives && positives < all).then(|| Self {
            auroc: pairs / positives / (all - positives),
            average_precision: precisions / positives,
            precision_at_top: hits / top,
        })
    }

    /// The row of a table.
    pub fn figures(&self) -> [f64; 3] {
        [self.auroc, self.average_precision, self.precision_at_top]
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use gp_graph::Seed;
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_figures_equal_their_definitions() {
        let mut stream = Seed(1).stream();
        let draw = |_| (stream.random_range(0..12) as f32, stream.random_bool(0.3));
        let rows = Vec::from_iter((0..60).map(draw));
        let count = |keep: &dyn Fn(f32, bool) -> bool| {
            rows.iter().filter(|row| keep(row.0, row.1)).count() as f64
        };
        let sum = |term: &dyn Fn(f32) -> f64| {
            rows.iter().filter(|row| row.1).map(|row| term(row.0)).sum::<f64>()
        };
        let (found, positives) =
            (Detection::of(rows.clone(), Some(7)).unwrap(), count(&|_, is| is));
        let beaten = sum(&|own| count(&|x, is| !is && x < own) + count(&|x, is| !is && x <= own));
        assert_abs_diff_eq!(
            found.auroc,
            beaten / 2.0 / positives / (60.0 - positives),
            epsilon = 1e-12
        );
        let precisions = sum(&|own| count(&|x, is| is && x >= own) / count(&|x, _| x >= own));
        assert_abs_diff_eq!(found.average_precision, precisions / positives, epsilon = 1e-12);
        let hits =
            sum(&|own| ((7.0 - count(&|x, _| x > own)) / count(&|x, _| x == own)).clamp(0.0, 1.0));
        assert_abs_diff_eq!(found.precision_at_top, hits / 7.0, epsilon = 1e-12);
        assert_eq!(Detection::of(vec![(1.0, true), (0.0, true)], None), None);
    }
}

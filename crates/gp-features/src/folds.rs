//! Cross-validation, for models that fit all folds at once.

use gp_graph::Cancelled;
use rayon::prelude::*;

/// Which labelled rows each fold may not see. In a table of `k` outputs a fold, fold `f` has the
/// columns from `f · k`.
#[derive(Debug, Clone, Copy)]
pub struct Folds<'a> {
    /// For each labelled row, the fold that hides it. Each fold sees at least one row.
    pub hidden_from: &'a [Option<usize>],
    /// The number of folds.
    pub count: usize,
}

impl Folds<'_> {
    /// The rows that `fold` hides, or else those that it sees.
    pub(crate) fn rows(&self, fold: usize, are_hidden: bool) -> Vec<usize> {
        let is_wanted = |&row: &usize| (self.hidden_from[row] == Some(fold)) == are_hidden;
        (0..self.hidden_from.len()).filter(is_wanted).collect()
    }

    /// For each fold that hides some rows, what `fit` makes of its number, those it sees and those.
    pub(crate) fn fit_each<T: Send>(
        &self,
        fit: impl Fn(usize, Vec<usize>, Vec<usize>) -> Result<T, Cancelled> + Sync,
    ) -> Result<Vec<Option<T>>, Cancelled> {
        let of_fold = |fold| {
            let hidden = self.rows(fold, true);
            (!hidden.is_empty()).then(|| fit(fold, self.rows(fold, false), hidden)).transpose()
        };
        (0..self.count).into_par_iter().map(of_fold).collect()
    }
}

/// The `models` that answer for a fold, and the share of each: its own, or else all the others.
pub(crate) fn answering<T>(
    models: &[Option<T>],
    fold: usize,
) -> (impl Iterator<Item = &T> + Clone, f32) {
    let own = if models[fold].is_some() { &models[fold..=fold] } else { models }.iter().flatten();
    (own.clone(), (own.count().max(1) as f32).recip())
}

/// The log-odds from which a classifier starts.
pub(crate) fn log_sizes(labels: &[usize], classes: usize) -> Vec<f32> {
    let mut sizes = vec![0.5f32; classes];
    labels.iter().for_each(|&class| sizes[class] += 1.0);
    sizes.into_iter().map(f32::ln).collect()
}

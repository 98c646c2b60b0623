//! Cross-validation, for models that fit all folds at once.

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
}

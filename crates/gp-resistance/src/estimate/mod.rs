//! Estimates with a stated error and probability.

mod batch;
mod core;
mod cut;
mod projection;
mod trees;
mod walks;

pub use cut::cut_by_trees;
pub(crate) use cut::usual_cut_trees;
pub use projection::{MAX_PROJECTION_VALUES, Projection};
pub(crate) use trees::usual_trees;
pub use trees::{Estimates, edges_by_trees};
pub use walks::pair_by_walks;

use crate::error::{Result, check_fraction};

/// An error `epsilon` that is exceeded with a probability of at most `delta`. Each estimator says
/// how it measures the error.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Accuracy {
    epsilon: f64,
    delta: f64,
}

impl Accuracy {
    /// # Errors
    /// Unless both numbers are above 0 and below 1.
    pub fn new(epsilon: f64, delta: f64) -> Result<Self> {
        check_fraction("epsilon", epsilon)?;
        check_fraction("delta", delta)?;
        Ok(Self { epsilon, delta })
    }

    /// What each of so many estimates needs, for this to hold for all at once.
    pub(crate) fn shared_by(self, estimates: usize) -> Self {
        Self { delta: self.delta / estimates.max(1) as f64, ..self }
    }

    /// What the exponent of each tail bound must reach, when so many estimates must all be right.
    fn exponent(self, estimates: usize) -> f64 {
        (2.0 * estimates.max(1) as f64).ln() - self.delta.ln()
    }
}

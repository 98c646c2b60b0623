//! Where the classes show: in the graph, in the features, or in both.
//!
//! A few labels cannot weigh a dozen experts, but they can tell a few such *regimes* apart. Each has
//! its own priors for the weights, and they are averaged by how well they explain the held-out labels.

use crate::evidence::Evidence;

const REGIMES: usize = 3;

/// A number for each regime.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Regimes(pub [f32; REGIMES]);

impl Regimes {
    /// For the regime in which linked nodes are alike in class and features, for that in which the
    /// graph alone tells the classes, and for that in which the features alone do.
    pub const fn of(both: f32, graph: f32, features: f32) -> Self {
        Self([both, graph, features])
    }

    pub const ALIKE: Self = Self([1.0; REGIMES]);
    pub const GRAPH: Self = Self::of(0.0, 1.0, 0.0);

    /// How likely each is before any label is seen.
    pub fn prior(evidence: &Evidence) -> Self {
        let Some(features) = &evidence.features else { return Self::GRAPH };
        let apart = 1.0 - features.agreement;
        Self::of(features.agreement, apart / 2.0, apart / 2.0)
    }

    /// How likely each is, given the `loss` of the held-out labels under certain regimes.
    pub fn posterior(self, loss: impl Fn(Self) -> f64) -> Self {
        if self.0.iter().filter(|&&chance| chance > 0.0).count() == 1 {
            return self;
        }
        let odds: [f64; REGIMES] = std::array::from_fn(|regime| match self.0[regime] {
            0.0 => f64::MIN,
            chance => {
                f64::from(chance.ln())
                    - loss(Self(std::array::from_fn(|at| f32::from(at == regime))))
            }
        });
        let top = odds.into_iter().fold(f64::MIN, f64::max);
        Self(odds.map(|odds| (odds - top).exp() as f32))
    }

    /// The mean of `values` under these chances.
    pub fn mean(self, values: Self) -> f32 {
        let terms = self.0.iter().zip(values.0).map(|(chance, value)| chance * value);
        terms.sum::<f32>() / self.0.iter().sum::<f32>()
    }
}

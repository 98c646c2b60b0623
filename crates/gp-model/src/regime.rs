//! Where the classes show: in the graph, in the features, or in both.
//!
//! A few labels cannot weigh a dozen experts, but they can tell a few such *regimes* apart. Each has
//! its own priors for the weights, and they are averaged by how well they explain the held-out labels.

use crate::evidence::Evidence;
use crate::plan::Plan;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Regime {
    /// Linked nodes are alike in class and in features.
    Both,
    /// Linked nodes are alike in class, and any features say nothing.
    Graph,
    /// A node's own features tell its class, and the graph says nothing.
    Features,
    /// Its neighbours' features do.
    Context,
    /// The pattern of its links does.
    Structure,
}

/// Held-out labels count for less than their number, since each also trains the experts of other folds.
const TEMPER: f64 = 0.6;

const REGIMES: usize = Regime::Structure as usize + 1;

/// A number for each regime.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Regimes(pub [f32; REGIMES]);

impl Regimes {
    pub const ALIKE: Self = Self([1.0; REGIMES]);

    /// 1 in this regime, and 0 in the others.
    pub const fn only(regime: Regime) -> Self {
        Self([0.0; REGIMES]).and(regime, 1.0)
    }

    pub const fn and(mut self, regime: Regime, value: f32) -> Self {
        self.0[regime as usize] = value;
        self
    }

    /// How likely each is before any label is seen, up to a factor.
    pub fn prior(evidence: &Evidence, plan: &Plan) -> Self {
        let mut chances = Self::only(Regime::Graph);
        if let Some(features) = &evidence.features {
            // A few columns often tell a class by themselves, however they lie in the graph.
            let (own, context) = if features.is_narrow() { (1.0, 0.5) } else { (0.2, 0.05) };
            let apart = (1.0 - features.agreement) / 2.0;
            chances = chances
                .and(Regime::Both, features.agreement)
                .and(Regime::Graph, apart)
                .and(Regime::Features, apart + own)
                .and(Regime::Context, context);
        }
        let structure = if evidence.relations.sides.is_empty() { 0.1 } else { 0.5 };
        chances.and(Regime::Structure, structure * f32::from(plan.weighs_structure))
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
                    - TEMPER * loss(Self(std::array::from_fn(|at| f32::from(at == regime))))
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

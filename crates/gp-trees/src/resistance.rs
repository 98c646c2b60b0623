//! Resistances in a unit that keeps their sums finite.

use std::cmp::Ordering;

/// Distances that differ by less than this share are tied, so that rounding, which changes with the
/// unit of the weights, does not settle a tie.
pub(crate) const TIE: f64 = 1e-12;

/// No sum of 2³¹ resistances this large overflows.
const LARGEST: f64 = f64::MAX / (1u64 << 32) as f64;

/// Turns weights into resistances, all multiplied by one constant.
///
/// The constant centres them in the range of an `f64`, so their ratios hold for weights up to 600
/// orders of magnitude apart. Beyond that the extremes are clamped.
///
/// # Complexity
/// One pass over the weights to fit, and `O(1)` for each resistance.
///
/// # Example
/// ```
/// use gp_trees::Resistance;
///
/// let resistance = Resistance::fitting(Some(&[1.0, 2.0]));
/// let in_series = resistance.of(2.0) + resistance.of(2.0);
/// assert!(Resistance::compare(in_series, resistance.of(1.0)).is_eq());
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Resistance {
    unit: f64,
}

impl Resistance {
    /// The unit that suits these weights; `None` stands for weights of 1.
    pub fn fitting(weights: Option<&[f64]>) -> Self {
        let Some(weights) = weights else { return Self { unit: 1.0 } };
        // The bits of positive floats sort as the floats do, and integers compare faster.
        let bits = weights.iter().map(|weight| weight.to_bits());
        let (least, most) = bits.fold((u64::MAX, 0), |(a, b), bits| (a.min(bits), b.max(bits)));
        let middle = f64::from_bits(least.midpoint(most));
        Self { unit: (middle / 65536.0).max(f64::MIN_POSITIVE) }
    }

    /// Compares two positive sums. They are equal when they agree to twelve digits.
    #[inline]
    pub fn compare(a: f64, b: f64) -> Ordering {
        (a * (1.0 - TIE) > b).cmp(&(b * (1.0 - TIE) > a))
    }

    /// The resistance of an edge.
    #[inline]
    pub fn of(self, weight: f64) -> f64 {
        (self.unit / weight).clamp(f64::MIN_POSITIVE, LARGEST)
    }
}

//! The range of a graph's weights, which decides how carefully it has to be treated.

use gp_graph::Graph;

use crate::error::{ResistanceError, Result};

/// Past this spread, a small residual no longer means a small error.
pub(crate) const STIFF: f64 = 1e4;
/// Past this spread, iterations may not reach a small error at all.
pub(crate) const VERY_STIFF: f64 = 1e12;

/// The heaviest weight over the lightest, or 1 without edges. It may be infinite.
///
/// # Complexity
/// `O(edges)`, and `O(1)` when every weight is 1.
///
/// # Example
/// ```
/// use gp_resistance::gp_graph::Graph;
/// use gp_resistance::weight_spread;
///
/// let path = Graph::from_weighted_edges(3, [(0, 1, 0.5), (1, 2, 4.0)])?;
/// assert_eq!(weight_spread(&path), 8.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn weight_spread(graph: &Graph) -> f64 {
    WeightRange::of(graph).spread()
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct WeightRange {
    pub(crate) lightest: f64,
    pub(crate) heaviest: f64,
}

impl WeightRange {
    pub(crate) fn of(graph: &Graph) -> Self {
        // Positive floats are ordered as their bits are, and integers compare faster.
        let bits = graph.weights().unwrap_or(&[1.0]).iter().map(|weight| weight.to_bits());
        let (low, high) = bits.fold((u64::MAX, 0), |(low, high), x| (low.min(x), high.max(x)));
        Self { lightest: f64::from_bits(low), heaviest: f64::from_bits(high) }
    }

    pub(crate) fn spread(self) -> f64 {
        self.heaviest / self.lightest
    }

    /// A power of two that centres the weights on 1, leaving room for sums of them and of their
    /// inverses.
    pub(crate) fn scale(self) -> Result<f64> {
        let middle = (self.lightest.log2() + self.heaviest.log2()) / 2.0;
        let scale = 2f64.powi(-middle.round().clamp(-1020.0, 1020.0) as i32);
        if self.heaviest * scale < 1e301 { Ok(scale) } else { Err(self.too_wide()) }
    }

    pub(crate) fn too_wide(self) -> ResistanceError {
        ResistanceError::WeightSpread { lightest: self.lightest, heaviest: self.heaviest }
    }
}

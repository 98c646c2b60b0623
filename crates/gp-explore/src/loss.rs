//! The usual losses.
//!
//! Any symmetric function of two labels can be a loss. A negative value counts as 0, and NaN as
//! infinite.

/// 1 for a mistake, and 0 otherwise.
///
/// # Complexity
/// One comparison of labels.
///
/// # Example
/// ```
/// use gp_explore::loss;
///
/// assert_eq!(loss::zero_one(&"red", &"blue"), 1.0);
/// assert_eq!(loss::zero_one(&"red", &"red"), 0.0);
/// ```
pub fn zero_one<L: PartialEq>(a: &L, b: &L) -> f64 {
    f64::from(a != b)
}

/// The size of the difference.
///
/// # Complexity
/// `O(1)`.
///
/// # Example
/// ```
/// use gp_explore::loss;
///
/// assert_eq!(loss::absolute(&1.0, &4.0), 3.0);
/// ```
pub fn absolute(a: &f64, b: &f64) -> f64 {
    (a - b).abs()
}

/// The square of the difference.
///
/// # Complexity
/// `O(1)`.
///
/// # Example
/// ```
/// use gp_explore::loss;
///
/// assert_eq!(loss::squared(&1.0, &4.0), 9.0);
/// ```
pub fn squared(a: &f64, b: &f64) -> f64 {
    (a - b) * (a - b)
}

/// A loss as the length of an edge. Lengths are in the same order as their bits.
#[inline]
pub(crate) fn length(loss: f64) -> f64 {
    if loss > 0.0 {
        loss
    } else if loss.is_nan() {
        f64::INFINITY
    } else {
        0.0
    }
}

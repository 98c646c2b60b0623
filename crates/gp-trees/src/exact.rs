//! Sums and differences of weights, without rounding.
//!
//! A least cut adds and subtracts weights and then asks for the sign. In floating point a heavy
//! edge that comes and goes would take the light ones with it, so weights become wide integers.

use std::cmp::Ordering;
use std::ops::{Add, Neg, Sub};

use crate::Forest;

/// A signed integer of `WORDS` 64-bit words, lowest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Exact<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Exact<WORDS> {
    /// Zero.
    pub const ZERO: Self = Self([0; WORDS]);

    /// The nearest value from `-limit` to `limit`.
    #[inline]
    #[must_use]
    pub fn within(self, limit: Self) -> Self {
        self.min(limit).max(-limit)
    }
}

impl<const WORDS: usize> Add for Exact<WORDS> {
    type Output = Self;

    #[inline]
    fn add(mut self, other: Self) -> Self {
        let mut carry = false;
        for (word, other) in self.0.iter_mut().zip(other.0) {
            (*word, carry) = word.carrying_add(other, carry);
        }
        self
    }
}

impl<const WORDS: usize> Sub for Exact<WORDS> {
    type Output = Self;

    #[inline]
    fn sub(mut self, other: Self) -> Self {
        let mut borrow = false;
        for (word, other) in self.0.iter_mut().zip(other.0) {
            (*word, borrow) = word.borrowing_sub(other, borrow);
        }
        self
    }
}

impl<const WORDS: usize> Neg for Exact<WORDS> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl<const WORDS: usize> Ord for Exact<WORDS> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let top = |number: &Self| number.0[WORDS - 1].cast_signed();
        top(self).cmp(&top(other)).then_with(|| self.0.iter().rev().cmp(other.0.iter().rev()))
    }
}

impl<const WORDS: usize> PartialOrd for Exact<WORDS> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The power of two that turns every weight of one forest into an integer.
///
/// # Complexity
/// One pass over the weights to fit. A conversion, a sum or a comparison takes `O(WORDS)`.
///
/// # Example
/// ```
/// use gp_trees::gp_graph::NodeId;
/// use gp_trees::{ExactScale, Forest};
///
/// let parents = [None, Some(NodeId(0)), Some(NodeId(1))];
/// let scale = ExactScale::fitting(&Forest::from_parents(&parents, Some(&[1.0, 1e20, 1.0]))?);
/// let (heavy, light) = (scale.of::<2>(1e20), scale.of::<2>(1.0));
/// assert_eq!(heavy + light - heavy, light); // In floating point this would be 0.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct ExactScale {
    lowest_bit: u32,
    words: usize,
}

impl ExactScale {
    /// Enough words for the weights of any forest.
    pub const MOST_WORDS: usize = 34;

    /// The scale of the weights of `forest`.
    pub fn fitting(forest: &Forest) -> Self {
        let (mut lowest_bit, mut end) = (u32::MAX, 0);
        for &weight in forest.weights().unwrap_or(&[1.0]) {
            let (odd, shift) = split(weight);
            (lowest_bit, end) = (lowest_bit.min(shift), end.max(shift + odd.ilog2() + 1));
        }
        // Room for the sum of all weights, doubled, and a sign.
        let bits = end - lowest_bit + forest.node_count().max(1).ilog2() + 3;
        Self { lowest_bit, words: bits.div_ceil(64) as usize }
    }

    /// The words that no sum of the weights outgrows.
    pub fn words(self) -> usize {
        self.words
    }

    /// One of the forest's weights as an integer.
    ///
    /// # Panics
    /// It may, when the weight is not the forest's or `WORDS` is below [`words`](Self::words).
    #[inline]
    pub fn of<const WORDS: usize>(self, weight: f64) -> Exact<WORDS> {
        let (odd, shift) = split(weight);
        let shift = (shift - self.lowest_bit) as usize;
        let wide = u128::from(odd) << (shift % 64);
        let mut words = [0; WORDS];
        words[shift / 64] = wide as u64;
        if let Some(next) = words.get_mut(shift / 64 + 1) {
            *next = (wide >> 64) as u64;
        }
        Exact(words)
    }
}

/// A positive float as an odd number and its shift to the left, in units of the least float.
#[inline]
fn split(weight: f64) -> (u64, u32) {
    let (exponent, fraction) = ((weight.to_bits() >> 52) as u32, weight.to_bits() % (1 << 52));
    let whole = fraction | u64::from(exponent > 0) << 52;
    (whole >> whole.trailing_zeros(), exponent.saturating_sub(1) + whole.trailing_zeros())
}

#[cfg(test)]
mod tests {
    use gp_graph::NodeId;

    use super::*;

    #[test]
    fn the_lightest_weight_survives_the_heaviest() {
        let weights = [1.0, f64::MAX, 5e-324, 1e-323, 0.75, 0.25];
        let parents: Vec<_> = (0..6).map(|node| (node > 0).then_some(NodeId(0))).collect();
        let scale = ExactScale::fitting(&Forest::from_parents(&parents, Some(&weights)).unwrap());
        let [one, most, least, twice, large, small] =
            weights.map(|weight| scale.of::<{ ExactScale::MOST_WORDS }>(weight));
        assert_eq!(most + least + most + least - most - most, twice);
        assert_eq!(large + small, one);
        assert!(-most < -least && -least < Exact::ZERO && least < one);
        assert_eq!((least - most).within(small), -small);
    }
}

//! The scores between two sweeps.
//!
//! A sweep over a large graph waits for its neighbours' rows. With 16 bits a score, twice as many
//! rows stay in the cache. Those are the upper half of an `f32`: its whole range, and 8 of its digits.

use rayon::prelude::*;

use crate::Scores;
use crate::lanes::{LANES, vectorized};

/// A score as a table stores it.
pub(super) trait Stored: Copy {
    fn value(self) -> f32;
}

impl Stored for f32 {
    #[inline(always)]
    fn value(self) -> f32 {
        self
    }
}

impl Stored for u16 {
    #[inline(always)]
    fn value(self) -> f32 {
        f32::from_bits(u32::from(self) << 16)
    }
}

/// The padded rows of a table, to read.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub values: Values<'a>,
    pub stride: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Values<'a> {
    Exact(&'a [f32]),
    Rounded(&'a [u16]),
}

impl<'a> View<'a> {
    pub fn of(table: &'a Scores) -> Self {
        Self { values: Values::Exact(table.padded()), stride: table.stride() }
    }

    /// Fills `out` from the start of a row on.
    pub fn copy(self, row: usize, out: &mut [f32]) {
        match self.values {
            Values::Exact(values) => out.copy_from_slice(&values[row * self.stride..][..out.len()]),
            Values::Rounded(values) => widen(&values[row * self.stride..], out),
        }
    }
}

pub(super) struct Sheet {
    /// When rounded, each of its rows has room for two.
    storage: Scores,
    rows: usize,
    is_rounded: bool,
}

impl Sheet {
    pub fn zeros(rows: usize, columns: usize, is_rounded: bool) -> Self {
        let stored = if is_rounded { rows.next_multiple_of(LANES) / 2 } else { rows };
        Self { storage: Scores::zeros(stored, columns), rows, is_rounded }
    }

    pub fn exact(table: Scores) -> Self {
        Self { rows: table.row_count(), storage: table, is_rounded: false }
    }

    pub fn rounding(table: &Scores) -> Self {
        let mut sheet = Self::zeros(table.row_count(), table.column_count(), true);
        sheet.update(|| (), |(), first, rows| View::of(table).copy(first, rows));
        sheet
    }

    /// Moves the scores to `table`, which has their shape. What the sheet holds then means nothing.
    pub fn move_to(&mut self, table: &mut Scores) {
        if self.is_rounded {
            table.jobs().for_each(|(first, rows)| self.view().copy(first, rows));
        } else {
            std::mem::swap(&mut self.storage, table);
        }
    }

    /// A table of zeros, in the same memory if that is large enough.
    pub fn into_blank(mut self) -> Scores {
        if self.is_rounded {
            return Scores::zeros(self.rows, self.storage.column_count());
        }
        self.storage.jobs().for_each(|(_, rows)| rows.fill(0.0));
        self.storage
    }

    pub fn view(&self) -> View<'_> {
        let all = View::of(&self.storage);
        match self.is_rounded {
            true => {
                View { values: Values::Rounded(bytemuck::cast_slice(self.storage.padded())), ..all }
            }
            false => all,
        }
    }

    /// Lets `change` rewrite each block of rows, given its first node and one job's `scratch`.
    pub fn update<S>(
        &mut self,
        scratch: impl Fn() -> S + Sync,
        change: impl Fn(&mut S, usize, &mut [f32]) + Sync,
    ) {
        let (block, count) = (LANES * self.storage.stride(), self.rows);
        let is_rounded = self.is_rounded;
        let scratch = || (scratch(), vec![0.0; if is_rounded { block } else { 0 }]);
        self.storage.jobs().for_each_init(scratch, |(scratch, wide), (first, rows)| {
            if is_rounded {
                let blocks = bytemuck::cast_slice_mut(rows).chunks_mut(block);
                for (rows, first) in blocks.zip((2 * first..count).step_by(LANES)) {
                    widen(rows, wide);
                    change(scratch, first, wide);
                    round(wide, rows);
                }
            } else {
                let blocks = rows.chunks_mut(block).zip((first..).step_by(LANES));
                blocks.for_each(|(rows, first)| change(scratch, first, rows));
            }
        });
    }
}

fn widen(stored: &[u16], values: &mut [f32]) {
    vectorized!(for (value, stored) in values.iter_mut().zip(stored) {
        *value = stored.value();
    });
}

fn round(values: &[f32], stored: &mut [u16]) {
    vectorized!(for (stored, value) in stored.iter_mut().zip(values) {
        *stored = (value.to_bits().wrapping_add(1 << 15) >> 16) as u16;
    });
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn rounding_keeps_every_row_in_place_to_one_part_in_256() {
        let value = |row: usize, column: usize| (row as f32 - 40.3) * 1e-5f32.powi(column as i32);
        for rows in [1, 33, 70, 5000] {
            let mut table = Scores::zeros(rows, 6);
            (0..6 * rows).for_each(|i| table.row_mut(i / 6)[i % 6] = value(i / 6, i % 6));
            let mut again = Scores::zeros(rows, 6);
            Sheet::rounding(&table).move_to(&mut again);
            for row in 0..rows {
                let expected = Vec::from_iter((0..6).map(|column| value(row, column)));
                assert_relative_eq!(
                    again.row(row),
                    &expected[..],
                    epsilon = 0.0,
                    max_relative = 1.0 / 256.0
                );
            }
        }
    }
}

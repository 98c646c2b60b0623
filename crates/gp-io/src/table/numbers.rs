//! Reads numbers, with a decimal point or a decimal comma.

use super::rows::Block;
use crate::error::{Cause, Fault};
use crate::separator::Separator;

/// Whether a cell is a number, with a decimal point or a comma between digits.
pub(crate) fn is_number(cell: &str) -> bool {
    !cell.starts_with(',')
        && !cell.ends_with(',')
        && cell.replacen(',', ".", 1).parse::<f64>().is_ok()
}

/// The marks seen in numbers so far. A comma is only read as decimal if the whole file agrees.
#[derive(Default)]
pub(crate) struct Marks {
    has_point: bool,
    /// Whether some comma cannot be a thousands mark, as in `0,5`.
    has_sure_comma: bool,
    /// The first number with a comma, and its offset in a block or, once merged, its line.
    first_comma: Option<(String, u64)>,
}

impl Marks {
    /// The number in a cell of the row at offset `row`, or NaN.
    #[inline]
    pub fn number(&mut self, cell: &[u8], row: usize) -> f64 {
        match fast_float2::parse(cell) {
            Ok(number) => {
                self.note_points(cell);
                number
            }
            Err(_) => self.with_comma(cell, row).unwrap_or(f64::NAN),
        }
    }

    /// Notes whether there is a decimal point in a text of numbers.
    #[inline]
    pub fn note_points(&mut self, numbers: &[u8]) {
        self.has_point = self.has_point || numbers.contains(&b'.');
    }

    fn with_comma(&mut self, cell: &[u8], row: usize) -> Option<f64> {
        let cell = str::from_utf8(cell).ok()?;
        let (whole, fraction) = cell.split_once(',')?;
        let number = cell.replacen(',', ".", 1).parse().ok()?;
        let whole = whole.trim_start_matches(['-', '+']);
        let may_be_thousands =
            (1..=3).contains(&whole.len()) && !whole.starts_with('0') && fraction.len() == 3;
        self.has_sure_comma |= !may_be_thousands;
        self.first_comma.get_or_insert_with(|| (cell.to_owned(), row as u64));
        Some(number)
    }

    /// Takes over the marks of the next block.
    pub fn merge(&mut self, marks: &mut Self, block: &Block) {
        let marks = std::mem::take(marks);
        self.has_point |= marks.has_point;
        self.has_sure_comma |= marks.has_sure_comma;
        if self.first_comma.is_none() {
            self.first_comma =
                marks.first_comma.map(|(cell, row)| (cell, block.line_at(row as usize)));
        }
    }

    /// A number whose comma may have been a thousands mark, and its place.
    pub fn doubt(self, separator: Option<Separator>) -> Option<(Cause, u64)> {
        let is_decimal =
            !self.has_point && (self.has_sure_comma || separator == Some(Separator::Semicolon));
        self.first_comma.filter(|_| !is_decimal).map(|(cell, at)| (Cause::UnclearComma(cell), at))
    }

    /// Refuses a file whose commas may have been thousands marks.
    pub fn check(self, separator: Separator) -> Result<(), Fault> {
        self.doubt(Some(separator)).map_or(Ok(()), |(cause, line)| Err(cause.at(line)))
    }
}

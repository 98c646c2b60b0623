//! Splits a block of text into rows and cells.

use std::ops::Range;

use memchr::memchr;
use wide::u8x16;

use crate::error::{Cause, Fault};
use crate::separator::Separator;
use crate::stream::{count_lines, is_line_end, lines};
use crate::text::{PADDING, is_formula};

/// How many bytes are searched for separators at a time.
const WINDOW: usize = 64;

/// A no-break space, which cells pasted from web pages bring along.
const NO_BREAK: &[u8] = "\u{a0}".as_bytes();

/// Whole rows of text.
///
/// Splitting appends padding, so that wide loads stay in bounds, and then the cells that had
/// doubled quotes. So every cell is a [`Span`] of the one buffer.
#[derive(Debug, Default)]
pub(crate) struct Block {
    text: Vec<u8>,
    first_line: u64,
}

/// Where a cell is in its [`Block`].
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Span {
    start: u32,
    len: u32,
}

impl Span {
    #[inline]
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, len: (range.end - range.start) as u32 }
    }

    #[inline]
    pub fn start(self) -> usize {
        self.start as usize
    }

    #[inline]
    pub fn len(self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn of(self, text: &[u8]) -> &[u8] {
        &text[self.start()..self.start() + self.len()]
    }
}

/// A row whose last cell is not empty.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    /// The text of the whole block.
    pub text: &'a [u8],
    /// Where the row starts in it.
    pub start: usize,
    pub cells: &'a [Span],
    /// None when the row is from typed columns.
    pub separator: Option<Separator>,
}

impl<'a> Row<'a> {
    /// The cell of a column, which is empty beyond the end of the row.
    #[inline]
    pub fn cell(&self, column: usize) -> &'a [u8] {
        self.cells.get(column).map_or(&[], |span| span.of(self.text))
    }

    /// The cell of a column that must be filled.
    #[inline]
    pub fn required(&self, column: usize, role: &'static str) -> Result<Span, Cause> {
        match self.cells.get(column) {
            Some(&span) if span.len > 0 => Ok(span),
            _ => Err(self.missing(role)),
        }
    }

    /// The same as text.
    pub fn text(&self, column: usize) -> &'a str {
        str::from_utf8(self.cell(column)).unwrap_or_default()
    }

    /// Whether a filled cell stands in quotes.
    pub fn is_quoted(&self, column: usize) -> bool {
        let before = self.cells.get(column).and_then(|cell| cell.start().checked_sub(1));
        before.is_some_and(|at| self.text[at] == b'"')
    }

    #[cold]
    pub fn missing(&self, role: &'static str) -> Cause {
        match self.separator {
            Some(separator) => Cause::MissingCell { role, row: self.first_line(), separator },
            None => Cause::Gap(role),
        }
    }

    #[inline]
    pub fn check_width(&self, columns: usize) -> Result<(), Cause> {
        if self.cells.len() <= columns { Ok(()) } else { Err(self.too_wide(columns)) }
    }

    #[cold]
    fn too_wide(&self, columns: usize) -> Cause {
        let cell = String::from_utf8_lossy(self.cell(self.cells.len() - 1)).into_owned();
        Cause::ExtraCell { cell, columns, separator: self.separator.unwrap_or_default() }
    }

    pub fn first_line(&self) -> String {
        let line = lines(&self.text[self.start..]).next().unwrap_or_default().1;
        String::from_utf8_lossy(line).into_owned()
    }
}

impl Block {
    /// Empties the block, for text that starts on `line`.
    pub(super) fn restart(&mut self, line: u64) -> &mut Vec<u8> {
        self.first_line = line;
        self.text.clear();
        &mut self.text
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    pub fn line_at(&self, offset: usize) -> u64 {
        self.first_line + count_lines(&self.text[..offset])
    }

    /// Shows `visit` each row that is not empty, starting at offset `from`. Its cells are valid
    /// UTF-8. Call it once a block.
    #[inline]
    pub fn split(
        &mut self,
        from: usize,
        separator: Separator,
        mut visit: impl FnMut(Row<'_>) -> Result<(), Cause>,
    ) -> Result<(), Fault> {
        if let Err(error) = simdutf8::compat::from_utf8(&self.text[from..]) {
            return Err(Cause::NotUtf8.at(self.line_at(from + error.valid_up_to())));
        }
        let len = self.text.len();
        self.text.resize(len + 2 * WINDOW, b'\n');
        let mut ends = CellEnds::starting_at(from, &self.text, separator);
        let mut cells = Vec::new();
        let mut next = from;
        while next < len {
            let start = next;
            cells.clear();
            loop {
                let mut end = ends.next(&self.text, separator);
                if is_tidy(&self.text[next..end]) {
                    cells.push(Span::new(next..end));
                } else if end > next {
                    let (cell, true_end) = self
                        .untidy_cell(next..end, len, separator)
                        .ok_or_else(|| Cause::BadQuote.at(self.line_at(start)))?;
                    cells.push(cell);
                    if true_end != end {
                        end = true_end;
                        ends = CellEnds::starting_at(end + 1, &self.text, separator);
                    }
                } else if separator != Separator::Spaces && !is_line_end(self.text[end]) {
                    cells.push(Span::default());
                }
                next = end + 1;
                if is_line_end(self.text[end]) {
                    break;
                }
            }
            if let Some(last) = cells.iter().rposition(|cell| cell.len > 0) {
                visit(Row {
                    text: &self.text,
                    start,
                    cells: &cells[..=last],
                    separator: Some(separator),
                })
                .map_err(|cause| cause.at(self.line_at(start)))?;
            }
        }
        Ok(())
    }

    /// Shows `visit` the rows from offset `from` for as long as they are two tidy cells and it
    /// answers `true`, and returns where the rest starts. It is a shortcut for [`Self::split`].
    #[inline]
    pub fn leading_rows_of_two(
        &self,
        mut from: usize,
        separator: Separator,
        mut visit: impl FnMut([Span; 2]) -> bool,
    ) -> usize {
        let text = &self.text[..];
        if simdutf8::basic::from_utf8(&text[from..]).is_err() {
            return from;
        }
        while let Some(row) = text[from..].first_chunk::<WINDOW>() {
            let bits = CellEnds::starting_at(0, row, separator).bits;
            let [middle, end] =
                [bits, bits & bits.wrapping_sub(1)].map(|bits| bits.trailing_zeros() as usize);
            let len = match row[end..] {
                [b'\n', ..] => end + 1,
                [b'\r', b'\n', ..] => end + 2,
                _ => break,
            };
            let are_tidy = is_tidy(&row[..middle]) && is_tidy(&row[middle + 1..end]);
            let cells = [from..from + middle, from + middle + 1..from + end].map(Span::new);
            if is_line_end(row[middle]) || !are_tidy || !visit(cells) {
                break;
            }
            from += len;
        }
        from
    }

    /// The content of a cell that may be padded, quoted or guarded, and where the cell ends: past
    /// `range` when it quotes a separator. `None` when its quotes do not match.
    fn untidy_cell(
        &mut self,
        range: Range<usize>,
        len: usize,
        separator: Separator,
    ) -> Option<(Span, usize)> {
        let text = &mut self.text;
        let after_padding = |from| (from..len).find(|&at| !separator.pads(text[at])).unwrap_or(len);
        let (start, mut end) = (after_padding(range.start), range.end);
        let mut content = start..end;
        if text[start] == b'"' {
            let close = closing_quote(&text[..len], start)?;
            end = Some(after_padding(close + 1)).filter(|&end| separator.ends_cell(text[end]))?;
            content = start + 1..close;
            if text[content.clone()].contains(&b'"') {
                content = append_undoubled(text, content);
            }
        } else {
            let cell = str::from_utf8(&text[content.clone()]).unwrap_or_default();
            content.start += cell.len() - cell.trim_start_matches(PADDING).len();
            content.end = content.start + cell.trim_matches(PADDING).len();
        }
        let cell = &text[content.clone()];
        if separator == Separator::Comma && cell.starts_with(b"'") && is_formula(cell) {
            content.start += 1;
        }
        Some((Span::new(content), end))
    }
}

/// Whether a cell is filled, and stands for just its bytes.
#[inline(always)]
fn is_tidy(cell: &[u8]) -> bool {
    // Blanks, quotes and apostrophes all sort at or below the apostrophe.
    cell.first().is_some_and(|&first| first > b'\'' && first != NO_BREAK[0])
        && cell.last().is_some_and(|&last| last > b' ' && last != NO_BREAK[1])
}

/// The quote that ends the cell opened at `open`.
pub(super) fn closing_quote(text: &[u8], open: usize) -> Option<usize> {
    let mut from = open + 1;
    loop {
        let quote = from + memchr(b'"', &text[from..])?;
        if text.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}

fn append_undoubled(text: &mut Vec<u8>, mut content: Range<usize>) -> Range<usize> {
    text.push(b'"');
    let start = text.len();
    while let Some(at) = content.next() {
        text.push(text[at]);
        content.start += usize::from(text[at] == b'"');
    }
    start..text.len()
}

/// The separators and line ends of a text, found a window at a time with vector instructions.
struct CellEnds {
    window: usize,
    /// One bit for each that is left in the window.
    bits: u64,
}

impl CellEnds {
    #[inline(always)]
    fn starting_at(window: usize, text: &[u8], separator: Separator) -> Self {
        let [a, b] = separator.bytes();
        let [a, b, feed, carriage] = [a, b, b'\n', b'\r'].map(u8x16::splat);
        let mut bits = 0;
        for (index, &part) in text[window..window + WINDOW].as_chunks::<16>().0.iter().enumerate() {
            let part = u8x16::from(part);
            let hits =
                part.simd_eq(a) | part.simd_eq(b) | part.simd_eq(feed) | part.simd_eq(carriage);
            bits |= u64::from(hits.to_bitmask()) << (16 * index);
        }
        Self { window, bits }
    }

    #[inline(always)]
    fn next(&mut self, text: &[u8], separator: Separator) -> usize {
        while self.bits == 0 {
            *self = Self::starting_at(self.window + WINDOW, text, separator);
        }
        let end = self.window + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        end
    }
}

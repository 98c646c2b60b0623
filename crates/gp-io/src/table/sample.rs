//! The first rows of a table as owned text, and the separator that suits them.

use super::numbers::is_number;
use super::rows::Block;
use crate::error::Fault;
use crate::separator::Separator;
use crate::stream::{count_lines, lines};

/// How many lines decide what a table's columns mean.
pub(crate) const SAMPLE_LINES: usize = 1000;

#[derive(Debug, Clone, Default)]
pub(crate) struct SampleRow {
    /// Where the row starts in the file.
    pub start: usize,
    pub line: u64,
    /// Its first line as written.
    pub text: String,
    pub cells: Vec<String>,
    /// Whether each stands in quotes.
    pub quoted: Vec<bool>,
}

impl SampleRow {
    /// The cell of a column, which is empty beyond the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

pub(super) struct Sample {
    pub separator: Separator,
    pub rows: Vec<SampleRow>,
    /// Where the sample ends in the file.
    pub end: usize,
    /// What ended it early.
    pub fault: Option<Fault>,
}

impl Sample {
    /// The first rows of `text[from..]`, cut by the first of `separators` and by each other one that
    /// they hold.
    pub fn take_each(text: &[u8], from: usize, separators: &[Separator]) -> Vec<Self> {
        let end = lines(&text[from..]).nth(SAMPLE_LINES).map_or(text.len(), |(at, _)| from + at);
        let is_held = |other: &&Separator| text[from..end].contains(&other.bytes()[0]);
        let tried = separators.iter().take(1).chain(separators.iter().skip(1).filter(is_held));
        tried.map(|&separator| Self::take(&text[..end], from, separator)).collect()
    }

    /// All rows of `text[from..]`.
    pub fn take(text: &[u8], from: usize, separator: Separator) -> Self {
        let mut line = 1 + count_lines(&text[..from]);
        let (end, text) = (text.len(), &text[from..]);
        let mut block = Block::default();
        block.restart(line).extend_from_slice(text);
        let (mut rows, mut counted) = (Vec::new(), 0);
        let outcome = block.split(0, separator, |row| {
            line += count_lines(&text[counted..row.start]);
            counted = row.start;
            let cells = row.cells.iter().map(|cell| String::from_utf8_lossy(cell.of(row.text)));
            let cells = cells.map(String::from).collect();
            let quoted = (0..row.cells.len()).map(|at| row.is_quoted(at)).collect();
            rows.push(SampleRow {
                start: from + row.start,
                line,
                text: row.first_line(),
                cells,
                quoted,
            });
            Ok(())
        });
        Self { separator, rows, end, fault: outcome.err() }
    }

    /// How well the separator explains the rows; more is better.
    pub fn fit(&self) -> u8 {
        let Some(first) = self.rows.first() else { return 0 };
        let mark = char::from(self.separator.bytes()[0]);
        let splits = |row: &SampleRow| row.cells.len() > 1 || row.text.ends_with(mark);
        let splits_most = 2 * self.rows.iter().filter(|row| splits(row)).count() >= self.rows.len();
        if self.separator != Separator::Spaces {
            return 2 * u8::from(splits_most) + u8::from(splits(first));
        }
        // Names hold spaces so often that even columns of words only just speak for them.
        if !splits(first) || self.rows.iter().any(|row| row.cells.len() != first.cells.len()) {
            u8::from(splits_most || splits(first))
        } else if self.ends_in_numbers() {
            4
        } else {
            2
        }
    }

    /// Whether the rows are like `a b 0,5` or `1 2<tab>3`, which other separators would misread.
    fn ends_in_numbers(&self) -> bool {
        self.rows.iter().any(|row| row.text.contains(' '))
            && self.rows.iter().all(|row| {
                let (ends, rest) = row.cells.split_at(2);
                let has_weight = !rest.is_empty() && !row.text.contains('\t');
                (has_weight || ends.iter().all(|cell| is_number(cell)))
                    && !ends.iter().any(|cell| cell.contains([',', ';']))
                    && rest.iter().all(|cell| is_number(cell))
            })
    }
}

//! Makes sense of the top of a table: comments, a title, the separator and the header.

use std::cmp::Reverse;

use arrow_array::Array;

use super::blocks::Blocks;
use super::numbers::is_number;
use super::sample::{SAMPLE_LINES, Sample, SampleRow};
use crate::columns::{Column, Heading, Layout, plain_name, unused};
use crate::error::{Cause, Fault};
use crate::frame::Frame;
use crate::frame::values::{Kind, texts};
use crate::options::Header;
use crate::separator::Separator;
use crate::stream::{Stream, is_comment, is_line_end, lines};
use crate::text::MAX_ROW_BYTES;

/// How many rows of title may stand above a header.
const TITLE_ROWS: usize = 10;

/// The column names that one kind of file is known by. All names are [`plain_name`]s.
pub(crate) trait Vocabulary {
    /// A table whose rows are all narrower than this is refused.
    const LEAST_COLUMNS: usize = 2;
    const IS_OF_EDGES: bool = false;
    /// The names under which an npz file may hold it.
    const ARRAYS: &str = "";
    /// What to say of a graph file in its place.
    const NEEDED: &str = "a table is needed here";

    /// Whether a row names the columns that this kind of file needs, given the rows `below` it.
    fn is_header(&self, names: &[String], below: &[SampleRow]) -> bool;

    /// Whether a comment of unknown names, one for each column, is the header all the same.
    fn is_header_in_comment(&self, _names: &SampleRow, _separator: Separator) -> bool {
        false
    }
}

#[derive(Default)]
pub(crate) struct Head {
    pub separator: Separator,
    /// The comments above the first row.
    pub comments: Vec<String>,
    pub header: Option<SampleRow>,
    /// The first data rows.
    pub rows: Vec<SampleRow>,
    /// What each column holds, unless they are text.
    pub kinds: Vec<Kind>,
    /// How many of them are the index of a data frame.
    pub index: usize,
    pub sheet: Option<String>,
    skipped_lines: usize,
    /// Where the sample ends, and what ended it early.
    end: usize,
    fault: Option<Fault>,
}

impl Head {
    /// Finds a header of known names, or the one that `Header::Yes` promises. Any other first row
    /// is left in `rows` for the caller to judge.
    pub(super) fn find<V: Vocabulary>(
        text: &[u8],
        is_whole: bool,
        separators: &[Separator],
        header: Header,
        known: &V,
    ) -> Result<Self, Fault> {
        let is_preamble = |line: &[u8]| is_comment(line) || separator_hint(line).is_some();
        let preamble: Vec<_> = lines(text).take_while(|(_, line)| is_preamble(line)).collect();
        let from = lines(text).nth(preamble.len()).map_or(text.len(), |(start, _)| start);
        let hint = preamble.first().and_then(|(_, line)| separator_hint(line));
        let separators = hint.map_or(separators.to_vec(), |hint| vec![hint]);
        let samples = |from| Sample::take_each(text, from, &separators);
        let comments = preamble.iter().map(|(_, line)| String::from_utf8_lossy(line).into());
        let mut head = Self {
            separator: separators[0],
            comments: comments.collect(),
            skipped_lines: preamble.len(),
            end: text.len(),
            ..Self::default()
        };

        let mut candidates = samples(from);
        if header != Header::No {
            if let Some((sample, titles)) = known_header(&candidates, header, known)? {
                head.adopt(candidates.swap_remove(sample));
                head.rows.drain(..titles);
                head.skipped_lines += titles;
                head.take_header();
                return Ok(head);
            }
            let below = &candidates[best_fit(&candidates)];
            let mut nearest = preamble.iter().enumerate().rev().take(TITLE_ROWS);
            if let Some((index, names)) = nearest.find_map(|(index, &(start, _))| {
                Some((index, commented_header(text, start, below, known)?))
            }) {
                // The header is the first row, so `#rust` below it is a node; `# note` is not.
                let is_note = |line: &[u8]| line.get(1).is_none_or(|byte| b" #%-=".contains(byte));
                let notes = preamble[index + 1..].iter().take_while(|(_, line)| is_note(line));
                head.skipped_lines = index + notes.count();
                head.header = Some(names);
                if let Some(&(start, _)) = preamble.get(head.skipped_lines + 1) {
                    candidates = samples(start);
                }
            }
        }
        head.adopt(candidates.swap_remove(best_fit(&candidates)));
        match head.rows.first() {
            None if !is_whole && head.fault.is_none() => return Err(Cause::NoFirstRow.into()),
            Some(row)
                if head.header.is_none()
                    && head.rows.iter().all(|r| r.cells.len() < V::LEAST_COLUMNS) =>
            {
                return Err(head.fault.unwrap_or(Cause::OneColumn(row.text.clone()).at(row.line)));
            }
            Some(_) if header == Header::Yes && head.header.is_none() => head.take_header(),
            _ => {}
        }
        Ok(head)
    }

    /// The first rows of typed columns, as a file would spell them.
    pub(super) fn of_frame(frame: &Frame) -> Result<Self, Cause> {
        let kinds = Vec::from_iter(frame.fields.iter().map(|field| Kind::of(field.data_type())));
        let plain = Vec::from_iter((0..kinds.len()).filter(|&at| kinds[at].is_plain()));
        let row = |cells| SampleRow { cells, ..SampleRow::default() };
        let (mut rows, mut bytes) = (Vec::new(), 0);
        let most = (MAX_ROW_BYTES / 8 / kinds.len()).clamp(20, SAMPLE_LINES);
        frame.each_batch(&plain, most, |_, arrays| {
            // A column that makes no text is only a fault once it is used.
            let columns = Vec::from_iter(arrays.iter().map(|array| texts(array).ok()));
            for at in 0..arrays.first().map_or(0, Array::len) {
                let mut cells = vec![String::new(); kinds.len()];
                for (&column, texts) in plain.iter().zip(&columns) {
                    cells[column]
                        .extend(texts.iter().filter(|it| it.is_valid(at)).map(|it| it.value(at)));
                    bytes += cells[column].len();
                }
                rows.push(row(cells));
                if rows.len() == most || bytes > 8 * MAX_ROW_BYTES {
                    return Ok(false);
                }
            }
            Ok(!plain.is_empty())
        })?;
        let header = Some(row(frame.fields.iter().map(|field| field.name().clone()).collect()));
        Ok(Self { header, rows, kinds, index: frame.index, ..Self::default() })
    }

    /// The first cells of a column.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().map(move |row| row.cell(column))
    }

    fn adopt(&mut self, Sample { separator, rows, end, fault }: Sample) {
        (self.separator, self.rows, self.end, self.fault) = (separator, rows, end, fault);
    }

    /// Makes the first row the header.
    pub fn take_header(&mut self) {
        let mut header = self.rows.remove(0);
        // R's `write.table` quotes its row names and gives their column no header cell.
        let has_row_name =
            |row: &SampleRow| row.quoted[0] && row.cells.len() == header.cells.len() + 1;
        let is_numbered = |row: &SampleRow| row.cell(0).parse::<u64>().is_ok();
        let all_quoted = |row: &SampleRow| !row.quoted.contains(&false);
        let counts_up = self.rows.iter().zip(1u64..).all(|(row, n)| row.cell(0) == n.to_string());
        if !self.rows.is_empty()
            && all_quoted(&header)
            && self.rows.iter().all(|row| has_row_name(row) && is_numbered(row))
            && (counts_up || !self.rows.iter().any(all_quoted))
        {
            header.cells.insert(0, String::new());
        }
        self.header = Some(header);
    }

    /// Whether the first row has text in `column`, and all rows below it numbers.
    pub fn has_text_above_numbers(&self, column: usize) -> bool {
        let mut cells = self.cells(column);
        let is_text = cells.next().is_some_and(|cell| !cell.is_empty() && !is_number(cell));
        let mut below = cells.filter(|cell| !cell.is_empty()).peekable();
        is_text && below.peek().is_some() && below.all(is_number)
    }

    /// Whether a column's type is a number's, or in text whether half of its filled cells are.
    pub fn is_numeric(&self, column: usize) -> bool {
        if let Some(&kind) = self.kinds.get(column) {
            return kind == Kind::Number;
        }
        let filled = self.cells(column).filter(|cell| !cell.is_empty());
        let (numbers, others): (Vec<_>, Vec<_>) = filled.partition(|cell| is_number(cell));
        !numbers.is_empty() && numbers.len() >= others.len()
    }

    /// The number of columns, which is at least 2.
    pub fn width(&self) -> usize {
        self.filled_width().max(2)
    }

    /// The number of cells in the header, or else in the first row.
    pub fn filled_width(&self) -> usize {
        self.header.as_ref().or(self.rows.first()).map_or(0, |row| row.cells.len())
    }

    /// The name of each column; empty where it has none.
    pub fn names(&self) -> Vec<&str> {
        let name = |column| self.header.as_ref().map_or("", |header| header.cell(column));
        (0..self.width()).map(name).collect()
    }

    /// The [`plain_name`] of each column.
    pub fn plain_names(&self) -> Vec<String> {
        self.names().into_iter().map(plain_name).collect()
    }

    /// Each column's name, and what `is_numeric` says of it.
    pub fn headings(&self, is_numeric: impl Fn(usize) -> bool) -> Vec<Heading> {
        let heading = |(at, name): (usize, &str)| Heading {
            is_index: at < self.index,
            ..Heading::new(name, is_numeric(at))
        };
        self.names().into_iter().enumerate().map(heading).collect()
    }

    pub fn column(&self, index: usize) -> Column {
        Column::new(index, self.header.as_ref().map_or("", |header| header.cell(index)))
    }

    pub fn layout(&self, used: &[usize]) -> Layout {
        Layout {
            separator: Some(self.separator)
                .filter(|_| self.kinds.is_empty() && self.sheet.is_none()),
            sheet: self.sheet.clone(),
            has_header: self.header.is_some(),
            skipped_lines: self.skipped_lines,
            ignored: unused(&self.names()[..self.filled_width()], used),
        }
    }

    /// Leaves out the first row.
    pub fn skip_row(&mut self) {
        self.rows.remove(0);
        self.skipped_lines += 1;
    }

    /// Blames the header or, without one, the first row.
    pub fn blame(&self, cause: Cause) -> Fault {
        cause.at(self.header.as_ref().or(self.rows.first()).map_or(1, |row| row.line))
    }

    /// The data rows of `stream`, which start where `rows` does. A fault after the first of them is
    /// not reported here, but met again in its turn.
    pub fn blocks(self, mut stream: Stream) -> Result<Blocks, Fault> {
        stream.advance(match (self.rows.first(), self.fault) {
            (Some(row), _) => row.start,
            (None, Some(fault)) => return Err(fault),
            (None, None) => self.end,
        });
        Ok(Blocks::new(stream, Some(self.separator), MAX_ROW_BYTES))
    }
}

/// The separator that a line like `sep=;` tells Excel to use.
fn separator_hint(line: &[u8]) -> Option<Separator> {
    match line {
        b"sep=," => Some(Separator::Comma),
        b"sep=;" => Some(Separator::Semicolon),
        b"sep=" => Some(Separator::Tab),
        _ => None,
    }
}

fn best_fit(samples: &[Sample]) -> usize {
    (0..samples.len()).min_by_key(|&index| Reverse(samples[index].fit())).unwrap_or(0)
}

fn is_known(row: &SampleRow, below: &[SampleRow], known: &impl Vocabulary) -> bool {
    let names: Vec<_> = row.cells.iter().map(|cell| plain_name(cell)).collect();
    !row.cells.iter().any(|cell| is_number(cell)) && known.is_header(&names, below)
}

/// The sample in which a header of known names comes first, and the number of rows above it.
fn known_header(
    samples: &[Sample],
    header: Header,
    known: &impl Vocabulary,
) -> Result<Option<(usize, usize)>, Fault> {
    let found = samples.iter().enumerate().filter_map(|(index, Sample { separator, rows, .. })| {
        let titles = (0..rows.len().min(TITLE_ROWS + 1)).find(|&at| {
            // Words of a title or of a name, as in `from A to B`, are not column names.
            let has_other_separator = |row: &SampleRow| row.text.contains(['\t', ';', ',']);
            let is_prose = *separator == Separator::Spaces
                && rows[at..].iter().take(3).any(has_other_separator)
                && rows.get(at + 1).is_none_or(|row| row.cells.len() != rows[at].cells.len());
            !is_prose && is_known(&rows[at], &rows[at + 1..], known)
        })?;
        Some((index, titles))
    });
    let earliest = found.min_by_key(|&(index, titles)| {
        (samples[index].separator == Separator::Spaces, samples[index].rows[titles].start)
    });
    let Some((index, titles)) = earliest else { return Ok(None) };
    let (above, names) = (&samples[index].rows[..titles], &samples[index].rows[titles]);
    let is_set_apart = matches!(above, [title] if title.line + 1 < names.line);
    let may_be_data = above.iter().any(|row| row.filled() == names.filled());
    if header == Header::Auto && may_be_data && !is_set_apart {
        return Err(Cause::UnclearHeader(names.text.clone()).at(names.line));
    }
    Ok(Some((index, titles)))
}

/// The comment that starts at `start`, if it names the columns of the rows `below`.
fn commented_header(
    text: &[u8],
    start: usize,
    below: &Sample,
    known: &impl Vocabulary,
) -> Option<SampleRow> {
    let marks = text[start..].iter().take_while(|byte| b"#% \t".contains(byte)).count();
    let len = text[start..].iter().take_while(|&&byte| !is_line_end(byte)).count();
    Separator::ALL.into_iter().find_map(|separator| {
        let names = Sample::take(&text[..start + len], start + marks, separator).rows.pop()?;
        // In `# edges from A to B` the known words are neither first nor one for each column.
        let leading = SampleRow { cells: names.cells.get(..2)?.to_vec(), ..names.clone() };
        let fits = below.rows.first().is_none_or(|row| row.cells.len() == names.cells.len());
        let is_header = match separator {
            Separator::Spaces => is_known(&leading, &below.rows, known) && fits,
            _ => true,
        };
        let is_telling = fits
            && !names.cells.iter().any(|cell| is_number(cell))
            && known.is_header_in_comment(&names, separator);
        (is_telling || is_header && is_known(&names, &below.rows, known)).then_some(names)
    })
}

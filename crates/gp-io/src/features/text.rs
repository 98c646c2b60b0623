//! Reads features from a table, on all threads.

use gp_graph::{NodeId, Run, memory};

use super::roles::{COUNTED_ROWS, IDENTIFIERS, choose_feature_columns};
use super::{FeatureOptions, FeatureSummary, FeatureValues, NamedFeatures};
use crate::columns::{is_index, plain_name};
use crate::error::{Fault, malformed};
use crate::stream::{Stream, utf8};
use crate::table::{Block, Head, Marks, SampleRow, Span, Table, Vocabulary, is_number};
use crate::text::shown;
use crate::{Cause, Format, Header, Names};

/// What people and programs write for a missing value, as plain names.
const MISSING: &[&str] = &["", "na", "nan", "null", "none", "missing", "div0", "value"];

struct FeatureWords;

impl Vocabulary for FeatureWords {
    const LEAST_COLUMNS: usize = 1;

    fn is_header(&self, names: &[String], below: &[SampleRow]) -> bool {
        let Some(next) = below.first() else { return false };
        let words = names.iter().filter(|name| !MISSING.contains(&name.as_str()));
        let is_flag = |name: &String| flag(name.as_bytes()).is_some();
        // R's `write.table` gives the column of its row names no cell.
        let fits = (names.len()..=names.len() + 1).contains(&next.cells.len());
        words.filter(|name| !is_flag(name)).count() > 1
            && (fits || IDENTIFIERS.contains(&names[0].as_str()))
            && next.cells.iter().any(|cell| is_number(cell))
    }
}

pub(super) fn read(
    stream: Stream,
    options: &FeatureOptions,
    run: &Run,
) -> Result<NamedFeatures, Fault> {
    let mut table = Table::of(stream, options.header, &FeatureWords)?;
    let head = &mut table.head;
    if let Some(cell) = head.comments.iter().find_map(|comment| spreadsheet_error(comment)) {
        return Err(Cause::BadFeature(cell.into()).within("above the first row".into()).into());
    }
    let is_word2vec = head.header.is_none() && starts_with_counts(head);
    if is_word2vec {
        head.skip_row();
    } else if head.header.is_none() && options.header == Header::Auto && starts_with_header(head)? {
        head.take_header();
    }
    if let Some(header) = &mut head.header
        && head.rows.iter().all(|row| row.cells.len() == header.cells.len() + 1)
        && head.rows.iter().all(|row| row.text.starts_with('"'))
    {
        header.cells.insert(0, String::new());
    }

    let counts_rows =
        head.rows.len() >= COUNTED_ROWS && counts_up(head.rows.iter().map(|row| row.cell(0)));
    // R calls an unnamed index `X`.
    let is_named =
        is_word2vec || counts_rows && ["X", "row", "idx", "#", "...1"].contains(&head.names()[0]);
    let mut headings = head.headings(|at| holds_numbers(head, at) && !(at == 0 && is_named));
    headings.truncate(head.header.as_ref().or(head.rows.first()).map_or(0, |row| row.cells.len()));
    // A bare count of the rows has a message of its own.
    let may_be_index = counts_rows && head.header.is_none() && headings.len() > 1;
    let integers = |at| {
        head.rows.iter().map(|row| row.cell(at).parse().ok().filter(|_| !may_be_index)).collect()
    };
    let roles = choose_feature_columns(&headings, integers, options);
    let roles = roles.map_err(|cause| head.blame(cause))?;
    if may_be_index && roles.features[0] == 0 {
        return Err(head.blame(Cause::UnclearIndex));
    }
    let (mut layout, node) = (head.layout(&roles.used()), roles.node.map(|at| head.column(at)));
    layout.ignored.retain(|column| column.index < headings.len());

    let (names, values) = read_rows(table, headings.len(), roles.node, &roles.features, run)?;
    refuse_totals(&names, &values, roles.features.len())?;
    let summary = FeatureSummary { format: Format::Table, layout, node };
    Ok(NamedFeatures {
        names,
        columns: roles.features.len(),
        values: FeatureValues::F64(values),
        summary,
    })
}

/// The rows of a block.
#[derive(Default)]
struct Piece {
    /// Each row's name, and where the row starts.
    names: Vec<(Span, usize)>,
    values: Vec<f64>,
    marks: Marks,
}

/// The names in the column `node`, and the finite numbers in the columns `features`, row by row.
pub(crate) fn read_rows(
    table: Table,
    width: usize,
    node: Option<usize>,
    features: &[usize],
    run: &Run,
) -> Result<(Names, Vec<f64>), Fault> {
    let separator = table.head.separator;
    let columns: Vec<_> = features.iter().map(|&at| table.head.column(at)).collect();
    let parse = |block: &mut Block, piece: &mut Piece, _: &Names| {
        piece.names.clear();
        piece.values.clear();
        block.split(0, separator, |row| {
            row.check_width(width)?;
            if let Some(column) = node {
                piece.names.push((row.required(column, "node")?, row.start));
            }
            for column in &columns {
                let cell = row.cell(column.index);
                let value = match cell {
                    &[digit @ b'0'..=b'9'] => Some(f64::from(digit - b'0')),
                    _ => {
                        Some(piece.marks.number(cell, row.start)).filter(|value| value.is_finite())
                    }
                };
                piece.values.push(value.or_else(|| flag(cell)).ok_or_else(|| {
                    let place = match column.name {
                        Some(_) => format!("column {column}"),
                        None => column.to_string(),
                    };
                    Cause::BadFeature(String::from_utf8_lossy(cell).into()).within(place)
                })?);
            }
            Ok(())
        })
    };
    let (mut names, mut marks) = (Names::default(), Marks::default());
    let settle = |block: &Block, piece: &mut Piece, names: &mut Names| {
        marks.merge(&mut piece.marks, block);
        piece.names.iter().try_for_each(|&(name, row)| {
            let pushed = utf8(name.of(block.text())).and_then(|name| names.push(name));
            pushed.map_err(|cause| cause.at(block.line_at(row)))
        })
    };
    let mut values = memory::with_capacity(1 << 20);
    table.into_blocks()?.process(run, &mut names, parse, settle, |piece| {
        values.extend_from_slice(&piece.values);
        Ok(())
    })?;
    marks.check(separator)?;
    if node.is_none() {
        names = Names::places(0, values.len() / features.len());
    }
    Ok((names, values))
}

/// The failed formula that a line starts with, which makes it look like a comment.
fn spreadsheet_error(line: &str) -> Option<&'static str> {
    let errors = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"];
    errors.into_iter().find(|error| line.starts_with(error))
}

/// Refuses a last row that is called `Total` and adds up the first feature of the others.
fn refuse_totals(names: &Names, values: &[f64], columns: usize) -> Result<(), Cause> {
    let Some(last) = names.len().checked_sub(1).filter(|&last| last > 1) else { return Ok(()) };
    let name = names.name(NodeId::new(last));
    let is_sum = || {
        let sum: f64 = values.iter().step_by(columns).take(last).sum();
        (sum - values[last * columns]).abs() <= 0.01 * sum.abs()
    };
    if ["total", "totals", "grandtotal", "sum"].contains(&&*plain_name(&name)) && is_sum() {
        return Err(malformed!("the last row, {}, adds up the others; remove it", shown(&name)));
    }
    Ok(())
}

fn flag(cell: &[u8]) -> Option<f64> {
    let at = [&b"false"[..], b"true"].iter().position(|word| cell.eq_ignore_ascii_case(word))?;
    Some(at as f64)
}

fn is_text(cell: &str) -> bool {
    !is_number(cell) && flag(cell.as_bytes()).is_none() && !MISSING.contains(&&*plain_name(cell))
}

/// Whether a column is meant to hold numbers. One with gaps, or with `1,234.5`, `5%` or `[1, 2]`,
/// is, so that it gets a message and is not left out. A first column of mostly text names the rows.
fn holds_numbers(head: &Head, column: usize) -> bool {
    let is_figure = |cell: &str| {
        cell.contains(|c: char| c.is_ascii_digit())
            && cell
                .chars()
                .all(|c| c.is_ascii_digit() || c.is_whitespace() || ",.'’%$€£−".contains(c))
    };
    let is_list = |cell: &str| {
        let first = cell.strip_prefix('[').and_then(|items| items.split([',', ']']).next());
        first.and_then(|first| first.split_whitespace().next()).is_some_and(is_number)
    };
    let is_word =
        |cell: &str| is_text(cell) && !is_figure(cell.trim_start_matches('-')) && !is_list(cell);
    let mut cells = head.rows.iter().map(|row| row.cell(column));
    match column {
        0 => 2 * cells.filter(|cell| is_word(cell)).count() <= head.rows.len(),
        _ => cells.clone().any(is_number) || !cells.any(is_word),
    }
}

/// Whether the first row gives the numbers of rows and of features, as word2vec and node2vec do.
fn starts_with_counts(head: &Head) -> bool {
    let [first, next, ..] = &head.rows[..] else { return false };
    let counts: Option<Vec<usize>> = first.cells.iter().map(|cell| cell.parse().ok()).collect();
    matches!(counts.as_deref(), Some(&[_, features @ (2..)]) if features == next.cells.len() - 1)
}

/// Whether the cells are consecutive whole numbers from 0 or 1.
fn counts_up<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    (0..2u64).any(|first| cells.clone().zip(first..).all(|(cell, n)| cell.parse() == Ok(n)))
}

/// Whether a first row that has numbers, or a single name, is a header.
fn starts_with_header(head: &Head) -> Result<bool, Fault> {
    let Some((first, below)) = head.rows.split_first() else { return Ok(false) };
    let numbers = first.cells.iter().map(String::as_str).filter(|cell| is_number(cell));
    // Columns may be numbered, as by pandas, or be years.
    let whole: Option<Vec<u64>> = numbers.clone().map(|cell| cell.parse().ok()).collect();
    if !whole.is_some_and(|whole| whole.is_sorted_by(|a, b| a < b)) {
        return Ok(false);
    }
    let name = plain_name(first.cell(0));
    let is_heading = |at| is_text(first.cell(at)) && head.has_text_above_numbers(at);
    if IDENTIFIERS.contains(&name.as_str())
        || is_index(&name) && (!name.is_empty() || counts_up(numbers.clone()))
        || (0..first.cells.len()).any(is_heading) && counts_up(numbers.clone())
    {
        return Ok(true);
    } else if first.cells.len() < 2
        || !first.cells.iter().zip(0..).all(|(cell, n)| cell.parse() == Ok(n))
    {
        return Ok(false);
    }
    let is_fraction = |cell: &String| cell.contains(['.', ',']);
    match first.cells.len() > 2 && below.iter().any(|row| row.cells.iter().all(is_fraction)) {
        true => Ok(true),
        false => Err(head.blame(Cause::UnclearHeader(first.text.clone()))),
    }
}

//! A single column of labels, in which row `i` labels node `i`, as in OGB's files and in arrays.

use std::collections::HashSet;
use std::sync::Arc;

use arrow_array::{ArrayRef, LargeStringArray, UInt64Array};

use super::columns::LabelWords;
use crate::error::{Fault, malformed};
use crate::frame::Frame;
use crate::input::Content;
use crate::known::{LABELS, is_in, plain_name};
use crate::names::Names;
use crate::options::{Header, LabelOptions};
use crate::table::{Body, Head, Table};
use crate::text::shown;

pub(super) fn is_one_column(head: &Head) -> bool {
    !head.rows.is_empty() && head.header.iter().chain(&head.rows).all(|row| row.cells.len() == 1)
}

/// The same table with a column of nodes before its labels.
pub(super) fn with_nodes(
    table: Table,
    options: &LabelOptions,
    graph: &Names,
) -> Result<Table, Fault> {
    let name = table.head.column(0).name.unwrap_or("label".into());
    let labels = match &table.body {
        Body::Typed(frame) => frame.whole(0)?,
        Body::Text(_) => of_lines(table, options, graph)?,
    };
    let nodes = Arc::new(UInt64Array::from_iter_values(0..labels.len() as u64));
    let frame = Frame::new(vec![("node".into(), nodes), (name, labels)], 0)?;
    Table::open(Content::Frame(frame), options.header, &LabelWords(options))
}

/// Text shows neither its header nor its first node, so its lines must fit the graph.
fn of_lines(mut table: Table, options: &LabelOptions, graph: &Names) -> Result<ArrayRef, Fault> {
    let head = &mut table.head;
    let first = head.rows[0].cell(0).to_owned();
    let may_be_header = head.header.is_none() && options.header == Header::Auto;
    if may_be_header && (is_in(LABELS, &plain_name(&first)) || head.has_text_above_numbers(0)) {
        head.take_header();
    }
    // pandas calls a column without a name 0.
    let is_start_sure = !may_be_header
        || head.header.is_some()
        || first != "0" && head.cells(0).skip(1).any(|cell| cell == first);
    let has_classes = HashSet::<_>::from_iter(head.cells(0)).len() < head.rows.len();
    let refusal = head.blame(malformed!(
        "{} is one cell, and the lines are not plainly one for each node, counted from 0; put each \
         node before its label, with a tab or a comma, or pass --labels-header yes or no if they are",
        shown(&first)
    ));
    let above = head.header.as_ref().map_or(head.comments.len(), |header| header.line as usize);
    let blank = head.rows.first().map_or(0, |row| row.line as usize - 1 - above);
    let mut labels = Vec::new();
    let lines = blank
        + table.each_row(&[], |row, number| {
            row.check_width(1)?;
            labels.resize(blank + number, None);
            labels.push(Some(row.text(0).to_owned()));
            Ok(())
        })?;
    let numbers = graph.integers().filter(|numbers| numbers.iter().all(|&number| number >= 0));
    let nodes = numbers.and_then(|numbers| Some(numbers.into_iter().max()? as usize + 1));
    let is_plain = options.header != Header::Auto || has_classes && graph.node("0").is_some();
    match nodes {
        Some(nodes) if is_plain && (lines == nodes || lines > nodes && is_start_sure) => {
            labels.resize(labels.len().max(nodes), None);
            Ok(Arc::new(LargeStringArray::from(labels)))
        }
        _ => Err(refusal),
    }
}

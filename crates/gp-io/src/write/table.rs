//! Writes a table as text, as a workbook or as Parquet.

use arrow_array::{Array, StringViewArray};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use gp_graph::{NodeId, Run};

use super::blocks::write_blocks;
use super::cells::Cells;
use super::error::WriteError;
use super::free_names::free_name;
use super::output::Output;
use super::workbook::workbook;
use crate::error::Cause;
use crate::frame::values::{Kind, texts};
use crate::frame::written::Written;
use crate::names::Names;
use crate::node_table::NodeTable;
use crate::text::shown;

/// Writes a header, and then the rows that `fill` makes of each item in `0..items`, in order.
///
/// The path's extension chooses a workbook (`.xlsx`), Parquet, or text with commas (`.csv`) or else
/// tabs. An item may give any number of whole rows. Text is formatted and compressed on all threads;
/// the bytes do not depend on how many there are.
///
/// # Errors
/// When the path's extension promises another format, the system refuses, or the run is cancelled.
///
/// # Panics
/// When `fill` leaves a row unfinished.
pub fn write_table(
    output: Output,
    columns: &[impl AsRef<str>],
    items: usize,
    run: &Run,
    fill: impl Fn(usize, &mut Cells) + Sync,
) -> Result<(), WriteError> {
    output.check_table()?;
    if !output.is_text() {
        return write_columns(output, &in_columns(columns, items, fill), run);
    }
    write_text(output, &Vec::from_iter(columns.iter().map(AsRef::as_ref)), items, run, fill)
}

fn write_text(
    output: Output,
    columns: &[&str],
    items: usize,
    run: &Run,
    fill: impl Fn(usize, &mut Cells) + Sync,
) -> Result<(), WriteError> {
    let (width, is_csv) = (columns.len(), output.extension() == "csv");
    let is_terminal = output.is_terminal();
    output.write_with(|sink| {
        let mut header = Cells::new(width, is_csv).on_terminal(is_terminal);
        for name in columns {
            header.text(name);
        }
        sink.write(&header.into_bytes())?;
        write_blocks(sink, items, width, run, |block| {
            let mut cells = Cells::new(width, is_csv).on_terminal(is_terminal);
            for item in block {
                fill(item, &mut cells);
                assert!(cells.is_between_rows(), "item {item} did not fill all {width} columns");
            }
            Ok(cells.into_bytes())
        })
    })
}

/// Writes the user's own `table` with further `columns`, which `fill` makes for each row's node.
/// Their names clash with none of the table's. Each of `names` that has no row gets one below.
///
/// # Errors
/// As for [`write_table`].
///
/// # Panics
/// When `fill` does not make one row.
pub fn write_beside(
    output: Output,
    (table, names): (&NodeTable, &Names),
    columns: &[impl AsRef<str>],
    run: &Run,
    fill: impl Fn(NodeId, &mut Cells),
) -> Result<(), WriteError> {
    output.check_table()?;
    let (mut all, nodes) = table.completed(names).map_err(|cause| output.failure()(&cause))?;
    let mut taken = Vec::from_iter(all.iter().map(|column| column.field.name().clone()));
    columns.iter().for_each(|name| taken.push(free_name(name.as_ref(), &taken)));
    all.extend(in_columns(&taken[all.len()..], nodes.len(), |row, cells| fill(nodes[row], cells)));
    write_columns(output, &all, run)
}

fn in_columns(
    names: &[impl AsRef<str>],
    items: usize,
    fill: impl Fn(usize, &mut Cells),
) -> Vec<Written> {
    let mut cells = Cells::in_columns(names.len());
    (0..items).for_each(|item| fill(item, &mut cells));
    assert!(cells.is_between_rows(), "a row did not fill all {} columns", names.len());
    cells
        .spelled
        .into_iter()
        .zip(names)
        .map(|(column, name)| column.finish(name.as_ref()))
        .collect()
}

fn write_columns(output: Output, columns: &[Written], run: &Run) -> Result<(), WriteError> {
    #[cfg(feature = "parquet")]
    if matches!(&*output.extension(), "parquet" | "pq") {
        return super::parquet::write_columns(output, columns);
    }
    let failed = output.failure();
    let cells: Result<Vec<_>, _> = columns
        .iter()
        .map(|column| {
            spelled(&column.values)
                .map_err(|cause| cause.within(format!("column {}", shown(column.field.name()))))
        })
        .collect();
    let cells = cells.map_err(|cause| failed(&cause))?;
    if !output.is_text() {
        let limits = "a sheet holds 1,048,575 rows, 16,384 columns, and 32,767 characters a cell";
        let bytes = workbook(columns, &cells)
            .map_err(|it| failed(&format_args!("{it} ({limits}); write .csv or .parquet")))?;
        return output.write_bytes(&bytes);
    }
    let names = Vec::from_iter(columns.iter().map(|column| column.field.name().as_str()));
    write_text(output, &names, cells[0].len(), run, |row, line| {
        cells.iter().for_each(|column| {
            _ = line.text(if column.is_valid(row) { column.value(row) } else { "" })
        });
    })
}

/// Any values as text, lists and records too.
fn spelled(values: &dyn Array) -> Result<StringViewArray, Cause> {
    if Kind::of(values.data_type()).is_plain() {
        return texts(values);
    }
    let formatter = ArrayFormatter::try_new(values, &FormatOptions::default())?;
    Ok((0..values.len()).map(|row| Some(formatter.value(row).to_string())).collect())
}

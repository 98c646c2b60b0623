//! Writes a table as an Excel workbook.

use arrow_array::StringViewArray;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use crate::frame::values::Kind;
use crate::frame::written::Written;

/// A sheet with the `cells` of some `columns`. Text is written as such, and so is never run.
pub(super) fn workbook(
    columns: &[Written],
    cells: &[StringViewArray],
) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    // Without a date of its own, one table would not always give the same bytes.
    book.set_properties(
        &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
    );
    let sheet = book.add_worksheet().set_freeze_panes(1, 0)?;
    let [bold, date, time, moment] = [
        Format::new().set_bold(),
        Format::new().set_num_format("yyyy-mm-dd"),
        Format::new().set_num_format("hh:mm:ss"),
        Format::new().set_num_format("yyyy-mm-dd hh:mm:ss"),
    ];
    for (at, (column, cells)) in columns.iter().zip(cells).enumerate() {
        let at = at.try_into().map_err(|_| XlsxError::RowColumnLimitError)?;
        sheet.write_string_with_format(0, at, column.field.name(), &bold)?;
        let has_type = matches!(
            Kind::of(column.values.data_type()),
            Kind::Number | Kind::Measure | Kind::Time
        );
        for (row, cell) in (1..).zip(cells).filter_map(|(row, cell)| Some((row, cell?))) {
            let is_typed = column.is_typed.as_ref().map_or(has_type, |all| all[row as usize - 1]);
            // A spreadsheet keeps 15 digits of a whole number, and no time zone.
            let number = cell.parse().ok().filter(|it: &f64| {
                it.is_finite() && (it.abs() < 1e15 || cell.contains(['E', 'e']))
            });
            let is_time = cell.len() >= 8
                && cell.len() <= 23
                && cell.chars().all(|c| c.is_ascii_digit() || "-T:.".contains(c))
                && cell[1..].contains(['-', ':']);
            match (is_typed, number, is_time.then(|| ExcelDateTime::parse_from_str(cell))) {
                (true, Some(number), _) => sheet.write_number(row, at, number),
                (true, _, Some(Ok(when))) => {
                    let format = if !cell.contains(':') {
                        &date
                    } else if cell.contains('-') {
                        &moment
                    } else {
                        &time
                    };
                    sheet.write_datetime_with_format(row, at, when, format)
                }
                (true, ..) if matches!(cell, "True" | "False") => {
                    sheet.write_boolean(row, at, cell == "True")
                }
                _ => sheet.write_string(row, at, cell),
            }?;
        }
    }
    sheet.set_autofit_max_width(400).autofit();
    book.save_to_buffer()
}

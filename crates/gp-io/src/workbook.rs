//! The sheets of an Excel workbook as text, so that they mean what the same cells would in a CSV file.

use std::io::{self, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use gp_graph::memory;

use crate::arrays::archive::Zip;
use crate::columns::find_name;
use crate::error::{Cause, guarded, malformed};
use crate::frame::values::{flag_text, float_text};
use crate::table::numbers::is_number;
use crate::text::PADDING;
use crate::unpack::FREE_BYTES;

/// A spreadsheet keeps 15 digits of a number.
const INEXACT: f64 = 1e15;

/// The name of the `wanted` sheet, or of each that is visible and not empty, with its cells separated
/// by tabs. A line has the number of its row. Text that could pass for something else is in quotes.
pub(crate) fn sheets(mut zip: Zip, wanted: Option<&str>) -> Result<Vec<(String, Vec<u8>)>, Cause> {
    // The library unpacks as much as there is, whatever the archive says.
    let mut unpacked = 0;
    for at in 0..zip.len() {
        let member = guarded(|| zip.by_index(at))?;
        let size = member.size();
        if io::copy(&mut member.take(size + 1), &mut io::sink())? > size {
            return Err(malformed!("a part of the workbook is longer than it says"));
        }
        unpacked += size;
    }
    memory::check(2 * unpacked as usize)?;
    let mut book = guarded(|| Xlsx::new(zip.into_inner()))?;
    let all = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let shown = all.filter(|sheet| wanted.is_some() || sheet.visible == SheetVisible::Visible);
    let mut names = Vec::from_iter(shown.map(|sheet| sheet.name.clone()));
    if let Some(wanted) = wanted {
        names = vec![names[find_name(&names, wanted, "sheet")?].clone()];
    }
    let (mut sheets, mut room) = (Vec::new(), (FREE_BYTES + unpacked) as usize);
    for name in names {
        let text = text_of(&mut book, &name, room)?;
        room -= text.len();
        sheets.extend((wanted.is_some() || !text.is_empty()).then_some((name, text)));
    }
    Ok(sheets)
}

fn text_of(
    book: &mut Xlsx<impl Read + io::Seek>,
    name: &str,
    room: usize,
) -> Result<Vec<u8>, Cause> {
    let too_large =
        || malformed!("the cells are spread over a range past the limit; delete the stray ones");
    let merged = guarded(|| book.merge_cells_by_sheet_name(name))?;
    let mut reader = guarded(|| book.worksheet_cells_reader(name))?;
    let mut cells = Vec::new();
    while let Some(cell) = guarded(|| reader.next_cell())? {
        if *cell.get_value() != DataRef::Empty {
            cells.push((cell.get_position(), cell.get_value().clone()));
        }
    }
    cells.sort_by_key(|cell| cell.0);
    // A cell that is merged downwards stands in each of its rows.
    let (filled, last_row) = (cells.len(), cells.last().map_or(0, |cell| cell.0.0));
    for region in merged.iter().filter(|region| region.start.1 == region.end.1) {
        if let Ok(at) = cells[..filled].binary_search_by_key(&region.start, |cell| cell.0) {
            let (value, rows) = (cells[at].1.clone(), region.start.0..=region.end.0.min(last_row));
            if (cells.len() + rows.clone().count()) * (16 + cell_text(&value).len()) > room {
                return Err(too_large());
            }
            cells.extend(rows.map(|row| ((row, region.start.1), value.clone())));
        }
    }
    cells.sort_by_key(|cell| cell.0);
    cells.dedup_by_key(|cell| cell.0);

    let left = cells.iter().map(|cell| cell.0.1).min().unwrap_or(0);
    let (mut text, mut at) = (Vec::new(), (0, left));
    for (place, value) in &cells {
        let rows = (place.0 - at.0) as usize;
        let (tabs, cell) =
            ((place.1 - if rows == 0 { at.1 } else { left }) as usize, cell_text(value));
        if text.len() + rows + tabs + cell.len() > room {
            return Err(too_large());
        }
        text.resize(text.len() + rows, b'\n');
        text.resize(text.len() + tabs, b'\t');
        text.extend_from_slice(cell.as_bytes());
        at = *place;
    }
    Ok(text)
}

fn cell_text(value: &DataRef) -> String {
    let text = match value {
        DataRef::String(text) => text.trim_matches(PADDING),
        DataRef::SharedString(text) => text.trim_matches(PADDING),
        DataRef::Int(number) => return number.to_string(),
        DataRef::Float(number) => return float_text(*number, INEXACT).unwrap_or_default(),
        DataRef::Bool(flag) => return flag_text(*flag).into(),
        DataRef::DateTime(time) => {
            return match time.as_datetime().filter(|_| time.is_datetime()) {
                Some(moment) if time.as_f64() < 1.0 => moment.time().to_string(),
                Some(moment) if time.as_f64().fract() == 0.0 => moment.date().to_string(),
                Some(moment) => format!("{moment:?}"),
                None => time.as_f64().to_string(),
            };
        }
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
        DataRef::Error(error) => return error.to_string(),
        DataRef::Empty => "",
    };
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.contains(['\t', '\n', '\r', '"'])
        && !(is_number(text) || text == flag_text(true) || text == flag_text(false));
    if is_plain || text.is_empty() {
        text.into()
    } else {
        format!("\"{}\"", text.replace('"', "\"\""))
    }
}

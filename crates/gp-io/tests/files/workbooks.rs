//! Excel workbooks, and files that unpack to too much.

use std::io::Write;

use gp_graph::Run;
use gp_io::{Input, read_graph, read_labels};
use rust_xlsxwriter::{Format, Workbook, Worksheet};

use crate::samples::{npy_of, npz};
use crate::{assert_mentions, assert_refused, edges, read};

/// A sheet with `rows` from the cell C4 on. A cell is a number if it can be, unless it starts with `'`.
fn sheet(name: &str, rows: &str) -> Worksheet {
    let mut sheet = Worksheet::new();
    sheet.set_name(name).unwrap();
    for (row, cells) in (3..).zip(rows.split('\n')) {
        for (column, cell) in (2..).zip(cells.split(',')) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number),
                Err(_) => sheet.write(row, column, cell.trim_start_matches('\'')),
            }
            .unwrap();
        }
    }
    sheet
}

fn book(sheets: impl IntoIterator<Item = Worksheet>) -> Vec<u8> {
    let mut book = Workbook::new();
    sheets.into_iter().for_each(|sheet| book.push_worksheet(sheet));
    book.save_to_buffer().unwrap()
}

#[test]
fn a_sheet_means_what_its_cells_would_in_text() {
    let rows = "Who knows whom\n\nFrom,To,Weight\n1,'007,0.5\n\nNew York,1,2";
    assert_eq!(edges(&read(book([sheet("any", rows)]))), "007-1:0.5 1-New York:2");
    let mut merged = sheet("any", "source,target\n,b\n,c");
    merged.merge_range(4, 2, 5, 2, "a", &Format::new()).unwrap();
    assert_eq!(edges(&read(book([merged]))), "a-b:1 a-c:1");
    assert_refused(book([sheet("any", "source,target\n1234567890123456789,1")]), &["rounded"]);
    assert_refused(
        book([sheet("any", "source,target,weight\na,b,1\nb,c,x")]),
        &["line 6", "\"x\""],
    );
}

#[test]
fn a_sheet_is_chosen_by_its_header_or_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let input = |name: &str| Input::Path(folder.path().join(name));
    let graph = |name: &str| read_graph(&input(name), &Default::default(), &Run::default());
    let sheets = || [sheet("People", "id,group\na,x"), sheet("Ties #1", "source,target\na,b")];
    std::fs::write(folder.path().join("one.xlsx"), book(sheets())).unwrap();
    let mut named = graph("one.xlsx").unwrap();
    assert_eq!(edges(&named), "a-b:1");
    assert_eq!(
        read_labels(&input("one.xlsx"), &Default::default(), &mut named).unwrap().classes,
        ["x"]
    );

    let more = sheets().into_iter().chain([sheet("Later", "from,to\nb,c")]);
    std::fs::write(folder.path().join("two.xlsx"), book(more)).unwrap();
    assert_mentions(&graph("two.xlsx").unwrap_err(), &["which sheet", "\"Later\"", "#SHEET"]);
    assert_eq!(edges(&graph("two.xlsx#Ties #1").unwrap()), "a-b:1");
    assert_mentions(&graph("two.xlsx#Last").unwrap_err(), &["no sheet \"Last\"", "\"People\""]);
}

#[test]
fn cells_in_a_vast_range_are_refused() {
    let mut vast = sheet("any", "source,target\na,b");
    for row in (100..1_048_576).step_by(100) {
        vast.write(row, 16_383, 1).unwrap();
    }
    assert_refused(book([vast]), &["range", "limit"]);
}

#[test]
fn compression_bombs_are_refused() {
    let mut packed = zstd::Encoder::new(Vec::new(), 1).unwrap();
    packed.write_all(&npy_of("<f8", "10000, 10000", &[])).unwrap();
    packed.write_all(&vec![0; 200 << 20]).unwrap();
    assert_refused(packed.finish().unwrap(), &["unpack", "limit"]);

    // The list at the end of an archive says how large each member is.
    let mut archive = npz(&[("x", npy_of("|u1", "1,", &[0]))]);
    let entry = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    archive[entry + 27] = 0x7f;
    assert_refused(archive, &["unpack", "limit"]);
}

//! Columns of text, as the library's writer lays them out under many settings.

use std::sync::Arc;

use gp_graph::{Run, Seed};
use gp_io::{GraphOptions, Input, read_graph};
use parquet::basic::Encoding;
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::file::properties::{WriterProperties, WriterVersion};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use crate::{assert_refused, names, on_threads, read, try_read};

type Row = [Option<Vec<u8>>; 2];

/// Sources come in runs. Some names are numbers, and some are not ASCII.
fn rows(count: usize) -> Vec<Row> {
    let name = |draw| match Seed(1).child("name", draw).0 % 3000 {
        node if node % 7 == 0 => node.to_string(),
        node => format!("{}{node}", "é".repeat(node as usize % 11)),
    };
    (0..count).map(|row| [row / 13, count + row].map(|draw| Some(name(draw).into()))).collect()
}

/// Both versions of pages, with a dictionary, with one that overflows, plain, and with deltas.
fn files(rows: &[Row]) -> Vec<Vec<u8>> {
    let versions = [WriterVersion::PARQUET_1_0, WriterVersion::PARQUET_2_0];
    let settings = versions.into_iter().flat_map(|version| {
        let base = || {
            let base = WriterProperties::builder().set_writer_version(version);
            base.set_data_page_row_count_limit(700)
                .set_write_batch_size(100)
                .set_encoding(Encoding::PLAIN)
        };
        let plain = || base().set_dictionary_enabled(false);
        let deltas = plain().set_encoding(Encoding::DELTA_BYTE_ARRAY);
        [base(), base().set_dictionary_page_size_limit(9000), plain(), deltas]
    });
    settings.map(|settings| file(rows, settings.build())).collect()
}

fn file(rows: &[Row], settings: WriterProperties) -> Vec<u8> {
    let schema = "message m { required binary source (STRING); optional binary target (STRING); }";
    let schema = Arc::new(parse_message_type(schema).unwrap());
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, Arc::new(settings)).unwrap();
    for rows in rows.chunks(17_000) {
        let mut group = writer.next_row_group().unwrap();
        for side in 0..2 {
            let cells = rows.iter().map(|row| row[side].clone());
            let levels = Vec::from_iter(cells.clone().map(|cell| i16::from(cell.is_some())));
            let values = Vec::from_iter(cells.flatten().map(ByteArray::from));
            let mut column = group.next_column().unwrap().unwrap();
            column.typed::<ByteArrayType>().write_batch(&values, Some(&levels), None).unwrap();
            column.close().unwrap();
        }
        group.close().unwrap();
    }
    writer.into_inner().unwrap()
}

#[test]
fn every_layout_gives_the_graph_of_the_same_rows_in_text() {
    for long_name in ["x".repeat(100), "x".repeat(200)] {
        let mut rows = rows(20_000);
        rows[16_500][1] = Some(long_name.into());
        let text = |quote: &str| {
            let cell = |cell: Option<Vec<u8>>| String::from_utf8(cell.unwrap()).unwrap();
            let line = |[a, b]: [String; 2]| format!("{quote}{a}{quote},{b}\r\n");
            String::from_iter(rows.iter().map(|row| line(row.clone().map(cell))))
        };
        let expected = read(text("\""));
        for bytes in files(&rows).into_iter().chain([text("").into()]) {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, bytes).unwrap();
            let input = Input::Path(file.path().into());
            let found =
                on_threads(2, || read_graph(&input, &GraphOptions::default(), &Run::default()))
                    .unwrap();
            assert_eq!((names(&found), &found.graph), (names(&expected), &expected.graph));
        }
    }
}

#[test]
fn a_bad_name_is_refused_with_its_place() {
    let place = "row 1501, column \"target\": the target is missing";
    for (cell, cause) in [(None, place), (Some(vec![]), place), (Some(vec![0xc3]), "UTF-8")] {
        let mut rows = rows(2000);
        rows[1500][1] = cell;
        for bytes in files(&rows) {
            assert_refused(bytes, &[cause]);
        }
    }
}

#[test]
fn a_changed_byte_gives_a_sound_graph_or_an_error() {
    for bytes in files(&rows(20)) {
        for (at, flip) in (0..bytes.len()).flat_map(|at| [(at, 1), (at, 0x80)]) {
            let mut bytes = bytes.clone();
            bytes[at] ^= flip;
            if let Ok(named) = try_read(bytes, GraphOptions::default()) {
                assert!(names(&named).iter().all(|name| named.names.node(name).is_some()));
            }
        }
    }
}

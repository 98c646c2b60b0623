//! Parquet, through the column readers and writers of the `parquet` crate.

mod edges;
mod features;
mod footer;
mod store;
mod strings;
mod values;
mod write;

use std::io::{Read, Seek};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(crate) use edges::read_edges;
pub(crate) use features::read_features;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use store::Store;
use values::{Batch, Kind, Values};
pub(crate) use write::write_edges;

use crate::error::malformed;
use crate::table::SAMPLE_LINES;
use crate::text::shown;
use crate::{Cause, Cells, Heading};

/// How many rows are decoded at a time.
const BATCH_ROWS: usize = 1 << 14;

/// An open file. The columns of a pandas index come first.
pub(crate) struct Frame {
    reader: SerializedFileReader<Store>,
    fields: Vec<Field>,
}

struct Field {
    /// Empty for an index without a name.
    name: String,
    kind: Kind,
    is_list: bool,
    is_index: bool,
    place: Place,
}

#[derive(Clone, Copy)]
enum Place {
    Column(usize),
    /// pandas stores only the start and the step of an index that is a range.
    Range([i64; 2]),
}

impl Frame {
    pub fn open(file: impl Read + Seek + Send + 'static) -> Result<Self, Cause> {
        let store = Store::new(file)?;
        footer::check_nesting(&store.footer().unwrap_or_default())?;
        let reader = guarded(|| SerializedFileReader::new(store))?;
        let about = reader.metadata().file_metadata();
        let metadata =
            |key| about.key_value_metadata()?.iter().find(|pair| pair.key == key)?.value.as_deref();
        let index = footer::PandasIndex::of(metadata("pandas"));
        let schema = footer::ArrowSchema::of(metadata("ARROW:schema"));
        let durations = schema.durations().unwrap_or_default();
        let fields = about.schema_descr().columns().iter().enumerate().map(|(at, column)| {
            let is_list = column.max_rep_level() > 0;
            let parts = column.path().parts();
            let name = if is_list { parts[0].clone() } else { parts.join(".") };
            let is_index = index.has(&name);
            let name = if name.starts_with("__index_level_") { String::new() } else { name };
            let kind = if durations.contains(&name.as_bytes()) {
                Kind::Duration
            } else {
                Kind::of(column)
            };
            Field { name, kind, is_list, is_index, place: Place::Column(at) }
        });
        let mut fields: Vec<_> = fields.collect();
        if let Some((name, range)) = index.range()
            && (!name.is_empty()
                || range != [0, 1]
                || fields.len() == 1 && fields[0].kind != Kind::Text)
        {
            let (name, place) = (name.to_owned(), Place::Range(range));
            fields.push(Field { name, kind: Kind::Integer, is_list: false, is_index: true, place });
        }
        fields.sort_by_key(|field| !field.is_index);
        Ok(Self { reader, fields })
    }

    /// Lists, flags and durations are numbers as features, but not as weights.
    fn headings(&self, are_features: bool) -> Vec<Heading> {
        let heading = |field: &Field| {
            let is_number = matches!(field.kind, Kind::Integer | Kind::Single | Kind::Double);
            let is_numeric = match are_features {
                true => is_number || matches!(field.kind, Kind::Flag | Kind::Duration),
                false => is_number && !field.is_list,
            };
            Heading::new(&field.name, is_numeric && !field.is_index)
        };
        self.fields.iter().map(heading).collect()
    }

    fn rows(&self) -> u64 {
        self.reader.metadata().file_metadata().num_rows().max(0) as u64
    }

    /// Refuses a column that does not have one name or number a row.
    fn check_plain(&self, column: usize) -> Result<(), Cause> {
        let Field { name, kind, is_list, .. } = &self.fields[column];
        if *kind == Kind::Other || *is_list {
            return Err(malformed!("the column {} holds neither numbers nor text", shown(name)));
        }
        Ok(())
    }

    /// Shows `visit` some `columns`, a run of rows at a time, with the number of rows before them.
    fn each_batch(
        &self,
        columns: &[usize],
        mut visit: impl FnMut(usize, &[Batch]) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        use rayon::prelude::*;
        let mut done = 0;
        for group in 0..self.reader.num_row_groups() {
            let group = guarded(|| self.reader.get_row_group(group))?;
            let mut batches = Vec::new();
            for field in columns.iter().map(|&column| &self.fields[column]) {
                batches.push(guarded(|| Batch::open(field, &*group))?);
            }
            let mut left = group.metadata().num_rows().max(0) as usize;
            while left > 0 {
                let rows = left.min(BATCH_ROWS);
                let outcomes: Vec<_> = batches
                    .par_iter_mut()
                    .map(|batch| guarded(|| batch.advance(done, rows)))
                    .collect();
                outcomes.into_iter().collect::<Result<(), _>>()?;
                visit(done, &batches)?;
                (done, left) = (done + rows, left - rows);
            }
        }
        Ok(())
    }

    /// The first values of a plain column as text, without its gaps.
    fn sample(&self, column: usize) -> Result<Vec<String>, Cause> {
        if self.reader.num_row_groups() == 0 {
            return Ok(Vec::new());
        }
        let group = guarded(|| self.reader.get_row_group(0))?;
        let rows = SAMPLE_LINES.min(group.metadata().num_rows().max(0) as usize);
        let mut batch = guarded(|| Batch::open(&self.fields[column], &*group))?;
        guarded(|| batch.advance(0, rows))?;
        let text = |at| batch.values.text(at, &mut String::new()).map(String::from);
        (0..(0..rows).filter(|&row| batch.is_filled(row)).count()).map(text).collect()
    }

    /// Its plain columns as a table with tabs.
    pub fn to_text(&self) -> Result<Vec<u8>, Cause> {
        let columns: Vec<_> =
            (0..self.fields.len()).filter(|&at| self.check_plain(at).is_ok()).collect();
        if columns.is_empty() {
            return Err(malformed!("no column holds plain numbers or text"));
        }
        let (mut cells, mut buffer) = (Cells::new(columns.len(), false), String::new());
        columns.iter().for_each(|&at| _ = cells.text(&self.fields[at].name));
        self.each_batch(&columns, |_, batches| {
            let mut next = vec![0; batches.len()];
            for row in 0..batches[0].rows {
                for (batch, next) in batches.iter().zip(&mut next) {
                    let is_filled = batch.is_filled(row);
                    cells.text(if is_filled { batch.values.text(*next, &mut buffer)? } else { "" });
                    *next += usize::from(is_filled);
                }
            }
            Ok(())
        })?;
        Ok(cells.into_bytes())
    }

    /// Refuses a gap in a `batch` of `column`, which comes after `done` rows.
    fn check_filled(&self, column: usize, done: usize, batch: &Batch) -> Result<(), Cause> {
        batch.first_gap().map_or(Ok(()), |row| {
            let cause = malformed!("the value is missing; fill it in or remove the row");
            Err(self.in_cell(cause, done + row, column))
        })
    }

    fn in_cell(&self, cause: Cause, row: usize, column: usize) -> Cause {
        cause.within(format!("row {}, column {}", row + 1, shown(&self.fields[column].name)))
    }
}

#[cold]
fn damaged() -> ParquetError {
    ParquetError::General("a damaged page".into())
}

/// Calls the library, which may also panic on a damaged page.
fn guarded<T>(call: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, Cause> {
    let outcome = catch_unwind(AssertUnwindSafe(call));
    let outcome = outcome.unwrap_or_else(|_| Err(damaged()));
    outcome.map_err(|error| {
        match error.to_string().split_once("Disabled feature at compile time: ") {
            Some((_, codec)) => malformed!(
                "it is compressed with {codec}, which cannot be read; save it with snappy, zstd or gzip"
            ),
            None => malformed!("{error}; copy the file again, or save it anew"),
        }
    })
}

//! Writes Parquet.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, Int64Array, LargeStringArray, RecordBatch};
use arrow_schema::Schema;
use gp_graph::{Edge, NodeId, Run};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use serde_json::json;

use super::error::WriteError;
use super::output::Output;
use crate::error::Cause;
use crate::frame::written::Written;
use crate::names::Names;

const GROUP_ROWS: usize = 1 << 20;

/// Writes what `next` gives, until it gives no rows.
fn write_batches(
    output: Output,
    mut next: impl FnMut() -> Result<RecordBatch, Cause>,
) -> Result<(), WriteError> {
    let failed = output.failure();
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let mut next = || {
        next().map_err(
            |cause| if let Cause::Cancelled(it) = cause { it.into() } else { failed(&cause) },
        )
    };
    let mut batch = next()?;
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties))
        .map_err(|it| failed(&it))?;
    output.write_with(|sink| {
        while batch.num_rows() > 0 {
            writer.write(&batch).map_err(|it| failed(&it))?;
            sink.write(&std::mem::take(writer.inner_mut()))?;
            batch = next()?;
        }
        sink.write(&writer.into_inner().map_err(|it| failed(&it))?)
    })
}

/// The ends are integers if all names are.
pub(super) fn write_edges(
    output: Output,
    mut edges: impl Iterator<Item = Edge>,
    names: &Names,
    has_weights: bool,
    run: &Run,
) -> Result<(), WriteError> {
    let numbers = names.integers();
    write_batches(output, || {
        let rows = Vec::from_iter(edges.by_ref().take(GROUP_ROWS));
        run.report(
            "writing",
            rows.first().map_or(names.len(), |edge| edge.source.index()) as u64,
            names.len() as u64,
        )?;
        let ends = |end: fn(&Edge) -> NodeId| -> ArrayRef {
            match &numbers {
                Some(numbers) => {
                    Arc::new(Int64Array::from_iter_values(rows.iter().map(|it| numbers[end(it)])))
                }
                None => Arc::new(LargeStringArray::from_iter_values(
                    rows.iter().map(|it| names.name(end(it))),
                )),
            }
        };
        let weights =
            || Arc::new(Float64Array::from_iter_values(rows.iter().map(|it| it.weight))) as _;
        let columns = [("source", ends(|it| it.source)), ("target", ends(|it| it.target))];
        let columns = columns.into_iter().chain(has_weights.then(|| ("weight", weights())));
        Ok(RecordBatch::try_from_iter_with_nullable(
            columns.map(|(name, values)| (name, values, false)),
        )?)
    })
}

pub(super) fn write_columns(output: Output, columns: &[Written]) -> Result<(), WriteError> {
    let values = Vec::from_iter(columns.iter().map(Written::typed));
    let (mut names, mut fields, mut whole) = (Vec::<String>::new(), Vec::new(), Vec::new());
    for (Written { field, .. }, values) in columns.iter().zip(&values) {
        // Readers need every column to have a name of its own.
        let own = if field.name().is_empty() { "index" } else { field.name() };
        let mut spellings =
            (1..).map(|count| if count == 1 { own.into() } else { format!("{own}_{count}") });
        let name = spellings.find(|name| !names.contains(name)).unwrap_or_default();
        let kind = values.data_type();
        if kind.is_integer() && values.null_count() > 0 {
            // Unless it is told, pandas makes floats of whole numbers with a gap, and so merges ids.
            let (stored, held) = (kind.to_string().to_lowercase(), kind.to_string());
            whole.push(json!({ "name": name, "field_name": name, "pandas_type": stored, "numpy_type": held, "metadata": null }));
        }
        fields
            .push(field.clone().with_name(&name).with_data_type(kind.clone()).with_nullable(true));
        names.push(name);
    }
    let about = json!({ "index_columns": [], "column_indexes": [], "columns": whole }).to_string();
    let schema = Schema::new_with_metadata(fields, HashMap::from([("pandas".to_owned(), about)]));
    let (schema, mut left) = (Arc::new(schema), values[0].len());
    write_batches(output, || {
        Ok(RecordBatch::try_new(schema.clone(), values.clone())?
            .slice(0, std::mem::take(&mut left)))
    })
}

//! Reads rows of features.

mod roles;
mod text;

use std::io::Read;

use gp_graph::{GraphError, MAX_NODES, NodeId, Run};
use rayon::prelude::*;
pub use roles::{FeatureColumns, choose_feature_columns};
pub(crate) use text::read_rows;

use crate::arrays::{Archive, Array};
use crate::error::Fault;
use crate::input::Content;
use crate::text::shown;
use crate::{Cause, Column, FeatureOptions, Format, Input, Layout, Names, ReadError};

/// A row of finite numbers for each node.
#[derive(Debug, Clone)]
pub struct NamedFeatures {
    /// The name of each row. A file without names numbers them from 0.
    pub names: Names,
    /// The length of a row, which is at least 1.
    pub columns: usize,
    /// The rows, one after the other. Node `i` has row `i`.
    pub values: FeatureValues,
    /// How the file was understood.
    pub summary: FeatureSummary,
}

/// Numbers in a precision that loses nothing of the file's.
#[derive(Debug, Clone, PartialEq)]
pub enum FeatureValues {
    /// From binary files of single or lower precision.
    F32(Vec<f32>),
    /// From all others, and from text.
    F64(Vec<f64>),
}

/// Which columns of a file of features were used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FeatureSummary {
    /// The file's format.
    pub format: Format,
    /// The separator, the header, and the lines and columns that were not used.
    pub layout: Layout,
    /// The column that names the rows.
    pub node: Option<Column>,
}

/// Reads one row of numbers a node, from a table, an array in npy or npz, or Parquet.
///
/// A column called `node` or `id`, an index, or a first column of text names the rows. Other
/// identifiers, text, and columns called `label` or the like are left out, and listed in the summary.
///
/// # Errors
/// When the file cannot be read, is malformed or ambiguous, has no features, repeats a name, or has
/// a value that is missing or not finite; or the run is cancelled.
pub fn read_features(
    input: &Input,
    options: &FeatureOptions,
    run: &Run,
) -> Result<NamedFeatures, ReadError> {
    read(input, options, run).map_err(|fault| fault.in_file(input.name()))
}

fn read(input: &Input, options: &FeatureOptions, run: &Run) -> Result<NamedFeatures, Fault> {
    let wrong = |format, remedy| Err(Cause::WrongFormat { format, remedy }.into());
    let features = match input.open()? {
        Content::Text(stream) => match Format::of_text(stream.rest())? {
            Format::Table => text::read(stream, options, run)?,
            format => return wrong(format, "features must be in a table, npy or Parquet"),
        },
        Content::Npy(reader) => of_array(Array::open(reader)?, Format::Npy, options)?,
        Content::Npz(bytes) => {
            let archive = Archive::open(&bytes)?;
            let [name] = archive.names()[..] else {
                let remedy = match archive.names().contains(&"format") {
                    true => "it is a sparse matrix; save its toarray() with numpy.save",
                    false => "it has several arrays; save the features with numpy.save",
                };
                return wrong(Format::Npz, remedy);
            };
            of_array(archive.array(name)?, Format::Npz, options)?
        }
        #[cfg(feature = "parquet")]
        Content::Parquet(frame) => crate::parquet::read_features(&frame, options, run)?,
    };
    match features.names.len() {
        0 => Err(Cause::NoFeatures.into()),
        count if count > MAX_NODES => Err(GraphError::TooLarge { count }.into()),
        _ => Ok(features),
    }
}

/// The first axis runs over the nodes, so a stack of images has one row an image.
fn of_array(
    array: Array<impl Read>,
    format: Format,
    options: &FeatureOptions,
) -> Result<NamedFeatures, Cause> {
    if options.node_column.is_some() || !options.ignore.is_empty() {
        return Err(Cause::NeedlessOption { option: "choosing a column", format });
    }
    let (&rows, others) = array.shape.split_first().ok_or(Cause::NoFeatures)?;
    let columns = Some(others.iter().product()).filter(|&len| len > 0).ok_or(Cause::NoFeatures)?;
    let values = match array.fits_f32() {
        true => FeatureValues::F32(array.numbers(|integer| integer as f32, |float| float as f32)?),
        false => FeatureValues::F64(array.floats()?),
    };
    let summary = FeatureSummary { format, layout: Layout::default(), node: None };
    let features = NamedFeatures { names: Names::places(0, rows), columns, values, summary };
    features.check_finite(|column| format!("column {column} (counted from 0)"))?;
    Ok(features)
}

impl NamedFeatures {
    pub(crate) fn check_finite(&self, column: impl Fn(usize) -> String) -> Result<(), Cause> {
        fn first_bad<T: Copy + Sync + Into<f64>>(values: &[T]) -> Option<(usize, f64)> {
            const RUN: usize = 1 << 12;
            // No early exit, so that the check becomes vector instructions.
            let is_bad = |run: &[T]| run.iter().fold(false, |bad, &v| bad | !v.into().is_finite());
            let start = RUN * values.par_chunks(RUN).position_first(is_bad)?;
            (start..).zip(values[start..].iter().map(|&v| v.into())).find(|bad| !bad.1.is_finite())
        }
        let bad = match &self.values {
            FeatureValues::F32(values) => first_bad(values),
            FeatureValues::F64(values) => first_bad(values),
        };
        let Some((at, value)) = bad else { return Ok(()) };
        let node = shown(&self.names.name(NodeId::new(at / self.columns)));
        let cell = if value.is_nan() { String::new() } else { value.to_string() };
        Err(Cause::BadFeature(cell).within(format!("node {node}, {}", column(at % self.columns))))
    }
}

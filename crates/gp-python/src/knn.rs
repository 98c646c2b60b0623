//! Neighbour graphs of feature rows.

use gp_io::Format;
use gp_tasks::Neighbors;
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arguments::{Array, Keywords, Tuple, column, said};
use crate::features::{Features, no_feature};
use crate::graph::Graph;
use crate::job::Job;

/// The graph, the widths of its weights, and the notes.
#[pyfunction]
pub fn knn<'py>(py: Python<'py>, features: &Features, options: Keywords, job: Job) -> Tuple<'py> {
    let (summary, options) = (&features.0.summary, options.to::<Neighbors>()?);
    // Neighbours are found by numbers alone.
    if let (Format::Columns, [column, ..]) = (summary.format, &summary.texts[..]) {
        return Err(no_feature(column));
    }
    let (fit, warning) =
        job.run(py, |run| features.with_rows(|rows| Ok(options.join(rows, run)?)))?;
    (Graph::from(fit.graph), fit.widths.into_pyarray(py), said(warning)).into_pyobject(py)
}

/// The neighbours of `new` rows among the `fitted` ones, as the new row, the fitted row and the
/// weight of each pair.
#[pyfunction]
pub fn knn_query<'py>(
    py: Python<'py>,
    fitted: &Features,
    widths: PyReadonlyArray1<f64>,
    new: &Features,
    options: Keywords,
    job: Job,
) -> PyResult<(Array<'py, u32>, Array<'py, u32>, Array<'py, f64>)> {
    let (widths, options) = (widths.as_slice()?, options.to::<Neighbors>()?);
    let lists = job.run(py, |run| {
        fitted.with_rows(|old| {
            new.with_rows(|new| Ok(options.knn()?.query(&old, widths, &new, run)?))
        })
    })?;
    let pairs = (0..).zip(&lists).flat_map(|(row, list)| list.iter().map(move |it| (row, it)));
    let pairs: Vec<(u32, _)> = pairs.collect();
    Ok((
        column(py, &pairs, |pair| pair.0),
        column(py, &pairs, |pair| pair.1.row.0),
        column(py, &pairs, |pair| pair.1.weight),
    ))
}

//! Neighbour graphs of feature rows.

use gp_tasks::Neighbors;
use gp_tasks::gp_knn::Rows;
use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::arguments::{Array, Keywords, Tuple, column, said};
use crate::graph::Graph;
use crate::job::{Job, exception};

#[derive(FromPyObject)]
pub enum Features<'py> {
    Single(PyReadonlyArray2<'py, f32>),
    Double(PyReadonlyArray2<'py, f64>),
}

impl Features<'_> {
    fn rows(&self) -> PyResult<Rows<'_>> {
        match self {
            Self::Single(rows) => Rows::new(rows.as_slice()?, rows.shape()[1]),
            Self::Double(rows) => Rows::new(rows.as_slice()?, rows.shape()[1]),
        }
        .map_err(exception)
    }
}

/// The graph, the widths of its weights, and the notes.
#[pyfunction]
pub fn knn<'py>(py: Python<'py>, features: Features, options: Keywords, job: Job) -> Tuple<'py> {
    let (rows, options) = (features.rows()?, options.to::<Neighbors>()?);
    let (fit, warning) = job.run(py, |run| Ok(options.join(rows, run)?))?;
    (Graph::from(fit.graph), fit.widths.into_pyarray(py), said(warning)).into_pyobject(py)
}

/// The neighbours of `new` rows among the `fitted` ones, as the new row, the fitted row and the
/// weight of each pair.
#[pyfunction]
pub fn knn_query<'py>(
    py: Python<'py>,
    fitted: Features,
    widths: PyReadonlyArray1<f64>,
    new: Features,
    options: Keywords,
    job: Job,
) -> PyResult<(Array<'py, u32>, Array<'py, u32>, Array<'py, f64>)> {
    let (fitted, widths, new) = (fitted.rows()?, widths.as_slice()?, new.rows()?);
    let options = options.to::<Neighbors>()?;
    let lists = job.run(py, |run| Ok(options.knn()?.query(&fitted, widths, &new, run)?))?;
    let pairs = (0..).zip(&lists).flat_map(|(row, list)| list.iter().map(move |it| (row, it)));
    let pairs: Vec<(u32, _)> = pairs.collect();
    Ok((
        column(py, &pairs, |pair| pair.0),
        column(py, &pairs, |pair| pair.1.row.0),
        column(py, &pairs, |pair| pair.1.weight),
    ))
}

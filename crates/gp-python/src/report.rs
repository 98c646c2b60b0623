//! The page and the picture of a prediction that Python already has, perhaps from a pickle.

use std::path::PathBuf;

use gp_graph::{ClassId, NodeId};
use gp_io::Output;
use gp_tasks::gp_report::{Answer, Basis, Heading, predict_page, predict_svg};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::job::Job;
use crate::task::Data;

/// Each node's class, confidence and basis.
#[derive(FromPyObject)]
pub struct Answers<'py>(
    PyReadonlyArray1<'py, i32>,
    PyReadonlyArray1<'py, f32>,
    PyReadonlyArray1<'py, u8>,
);

impl Answers<'_> {
    fn lookup(&self) -> PyResult<impl Fn(NodeId) -> Answer + Sync> {
        let (classes, confidences, bases) =
            (self.0.as_slice()?, self.1.as_slice()?, self.2.as_slice()?);
        Ok(move |node: NodeId| Answer {
            class: ClassId::new(classes[node] as usize),
            confidence: confidences[node],
            basis: Basis::ALL[usize::from(bases[node])],
        })
    }
}

#[pyfunction]
pub fn prediction_report(
    py: Python<'_>,
    data: &Data,
    answers: Answers,
    path: PathBuf,
    summary: Vec<String>,
    job: Job,
) -> PyResult<()> {
    let (answer, title) =
        (answers.lookup()?, path.file_stem().unwrap_or_default().to_string_lossy());
    job.run(py, |run| {
        let heading = &Heading { title: &title, summary: &summary };
        let page = data.0.network(|network| predict_page(heading, network, &answer, run))?;
        Ok(Output::create(&path)?.write_bytes(page.as_bytes())?)
    })
}

#[pyfunction]
pub fn prediction_picture(
    py: Python<'_>,
    data: &Data,
    answers: Answers,
    job: Job,
) -> PyResult<String> {
    let answer = answers.lookup()?;
    job.run(py, |run| Ok(data.0.network(|network| predict_svg(network, &answer, run))?))
}

//! HTML reports, and the picture that a notebook shows.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::Result;
use gp_graph::{ClassId, NodeId};
use gp_io::Output;
use gp_report::{Answer, Basis, Heading, Network, predict_page, predict_svg};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::graph::Graph;
use crate::job::Job;

/// The sequence of the nodes unless they are their numbers, and the text of each class.
#[derive(FromPyObject)]
pub struct Words(Option<Py<PyAny>>, Vec<String>);

impl Words {
    /// Only the nodes that `draw` mentions are turned into text.
    fn with_network<T>(&self, graph: &Graph, draw: impl FnOnce(&Network) -> T) -> T {
        let name = |node: NodeId| {
            let text = |nodes: &Py<PyAny>| {
                Python::attach(|py| Some(nodes.bind(py).get_item(node.0).ok()?.to_string()))
            };
            Cow::Owned(self.0.as_ref().and_then(text).unwrap_or_else(|| node.to_string()))
        };
        draw(&Network { graph: &graph.0, name: &name, classes: &self.1 })
    }
}

/// The path of a report, the lines of its summary, and its words.
#[derive(FromPyObject)]
pub struct Report(PathBuf, Vec<String>, Words);

impl Report {
    pub fn write<E: Into<anyhow::Error>>(
        &self,
        graph: &Graph,
        page: impl FnOnce(&Heading, &Network) -> Result<String, E>,
    ) -> Result<()> {
        let Self(path, summary, words) = self;
        let title = path.file_stem().unwrap_or_default().to_string_lossy();
        let page = words.with_network(graph, |it| page(&Heading { title: &title, summary }, it));
        Ok(Output::create(path)?.write_bytes(page.map_err(Into::into)?.as_bytes())?)
    }
}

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
    graph: &Graph,
    answers: Answers,
    report: Report,
    job: Job,
) -> PyResult<()> {
    let answer = answers.lookup()?;
    job.run(py, |run| report.write(graph, |heading, it| predict_page(heading, it, &answer, run)))
}

#[pyfunction]
pub fn prediction_picture(
    py: Python<'_>,
    graph: &Graph,
    answers: Answers,
    words: Words,
    job: Job,
) -> PyResult<String> {
    let answer = answers.lookup()?;
    job.run(py, |run| Ok(words.with_network(graph, |it| predict_svg(it, &answer, run))?))
}

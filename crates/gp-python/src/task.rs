//! Any task, from Python's keywords to the arrays of its table.

use gp_graph::{ClassId, NodeId, memory};
use gp_io::{Names, Output};
use gp_tasks::gp_model::ModelError;
use gp_tasks::{Column, Dataset, LabelSets, Outcome, Topic};
use numpy::IntoPyArray;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Ids, Keywords, Tuple, column, node_ids, said, task};
use crate::graph::Graph;
use crate::job::{Job, exception};

/// A data set, which keeps the model that is fitted to it.
#[pyclass(frozen, module = "graphpredict._core")]
pub struct Data(pub Dataset);

#[pymethods]
impl Data {
    /// The labels are some nodes, a class for each, and the names of the classes. Only the `nodes`
    /// that a note or a page mentions are turned into text. A task that reads a file of nodes needs
    /// all their `names`.
    #[new]
    fn new(
        graph: &Graph,
        labels: (Ids, Ids, Vec<String>),
        nodes: Py<PyAny>,
        names: Option<Vec<String>>,
        title: String,
    ) -> PyResult<Self> {
        let (count, (known, codes, classes)) = (graph.0.node_count(), labels);
        let names =
            names.map_or(Ok(Names::numbered(count)), Names::from_distinct).map_err(exception)?;
        let mut data = Dataset::new(graph.0.clone(), names).with_spelling(move |node: NodeId| {
            Python::attach(|py| {
                nodes.bind(py).get_item(node.0).map_or(node.to_string(), |it| it.to_string())
            })
        });
        data.title = title;
        let codes = codes.as_slice()?.iter().map(|&class| ClassId::new(class as usize));
        let pairs = node_ids(&known)?.into_iter().zip(codes).collect();
        let sets = LabelSets::new(count, classes.len(), pairs).map_err(exception)?;
        data.with_sets(sets, classes).map(Self).map_err(exception)
    }
}

/// The columns, each as its name, what it numbers if anything, and its cells; the probabilities, one
/// row after the other; the notes; and their figures.
#[pyfunction]
pub fn run<'py>(
    py: Python<'py>,
    name: &str,
    data: &Data,
    options: Keywords,
    job: Job,
) -> Tuple<'py> {
    let mut task = task(name)?;
    options.set(&mut *task)?;
    let (report, svg) = (options.path("report")?, options.path("picture")?);
    let (table, probabilities, notes) = job.run(py, |run| {
        let output = report.map(Output::create).transpose()?;
        let svg = svg.map(Output::create).transpose()?;
        let is_svg = svg.as_ref().is_none_or(|it| it.extension() == "svg");
        anyhow::ensure!(is_svg, "--picture writes SVG; end its name in .svg");
        let Outcome { mut table, notes, page, picture } = task.run(&data.0, run)?;
        for (file, text) in output.zip(page).into_iter().chain(svg.zip(picture)) {
            file.write_bytes(text.as_bytes())?;
        }
        if let Some(rows) = &table.probabilities {
            ModelError::check_memory(rows.row_count(), rows.column_count())?;
        }
        let flat = table.probabilities.take().map(|rows| {
            let mut flat = memory::with_capacity(rows.row_count() * rows.column_count());
            (0..rows.row_count()).for_each(|row| flat.extend_from_slice(rows.row(row)));
            flat
        });
        Ok((table, flat, notes))
    })?;
    let facts = PyDict::new(py);
    for note in &notes {
        match note.topic {
            Topic::ExpectedAccuracy(it) => {
                facts.set_item("accuracy", (it.accuracy(), it.interval()))
            }
            Topic::Threshold(threshold) => facts.set_item("threshold", threshold),
            Topic::MergingDegree(degree) => facts.set_item("merging_degree", degree),
            Topic::Epsilon(epsilon) => facts.set_item("epsilon", epsilon),
            _ => Ok(()),
        }?;
    }
    let columns = table.columns.into_iter().map(|(name, cells)| match cells {
        Column::Nodes(ids) => (name, "nodes", column(py, &ids, |id| id.0)).into_py_any(py),
        Column::Classes(ids) => {
            (name, "classes", column(py, &ids, |id| id.index() as i32)).into_py_any(py)
        }
        Column::Bases(bases) => (name, "bases", column(py, &bases, |&it| it as u8)).into_py_any(py),
        Column::Probabilities(values) => (name, "", values.into_pyarray(py)).into_py_any(py),
        Column::Figures(values, _) | Column::Numbers(values) | Column::Labels(values) => {
            (name, "", values.into_pyarray(py)).into_py_any(py)
        }
        Column::Counts(counts) => (name, "", column(py, &counts, |&it| it as i64)).into_py_any(py),
        Column::Texts(texts) => (name, "", texts).into_py_any(py),
    });
    let columns = columns.collect::<PyResult<Vec<_>>>()?;
    (columns, probabilities.map(|it| it.into_pyarray(py)), said(notes), facts).into_pyobject(py)
}

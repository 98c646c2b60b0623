//! Predictions, and the reasons for them.

use gp_graph::{ClassId, NodeId, memory};
use gp_tasks::SetPrediction;
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arguments::{ClassPairs, Classes, Trees, column, method, numbers};
use crate::graph::Graph;
use crate::job::Job;

type Tuple<'py> = PyResult<Bound<'py, PyTuple>>;

/// The classes, confidences, bases and probabilities, and the held-out accuracy with its interval.
#[pyfunction]
pub fn predict<'py>(
    py: Python<'py>,
    graph: &Graph,
    known: Classes,
    name: &str,
    trees: Trees,
    job: Job,
) -> Tuple<'py> {
    let (known, method, options) = (known.labels()?, method(name)?, trees.options()?);
    let (labels, confidence, basis, probabilities, accuracy) = job.run(py, |run| {
        let found = method.predictor(&options).predict(&graph.0, &known, run)?;
        let nodes = || graph.0.nodes();
        let mut probabilities = memory::with_capacity(nodes().len() * known.class_count());
        nodes().for_each(|node| probabilities.extend_from_slice(found.probabilities(node)));
        let tested = found.held_out().filter(|tally| tally.is_telling());
        Ok((
            memory::collect(nodes().map(|node| found.label(node).index() as i32)),
            memory::collect(nodes().map(|node| found.confidence(node))),
            memory::collect(nodes().map(|node| found.basis(node) as u8)),
            probabilities,
            tested.map(|tally| (tally.accuracy(), tally.interval())),
        ))
    })?;
    let (labels, basis) = (labels.into_pyarray(py), basis.into_pyarray(py));
    let [confidence, probabilities] = [confidence, probabilities].map(|it| it.into_pyarray(py));
    (labels, confidence, basis, probabilities, accuracy).into_pyobject(py)
}

/// The node and the class of each label given, the bases, the probabilities, and the threshold.
#[pyfunction]
pub fn predict_sets<'py>(
    py: Python<'py>,
    graph: &Graph,
    known: ClassPairs,
    name: &str,
    trees: Trees,
    threshold: Option<f32>,
    job: Job,
) -> Tuple<'py> {
    let (known, method, options) =
        (known.sets(graph.0.node_count())?, method(name)?, trees.options()?);
    let (pairs, basis, probabilities, threshold) = job.run(py, |run| {
        let mut found = SetPrediction::new(&*method.predictor(&options), &graph.0, &known, run)?;
        found.threshold = threshold.unwrap_or(found.threshold);
        let (found, nodes) = (&found, || graph.0.nodes());
        let pairs = nodes().flat_map(|node| found.labels(node).map(move |class| (node, class)));
        let classes = (0..known.class_count()).map(ClassId::new);
        let row = |node| classes.clone().map(move |class| found.probability(node, class));
        let basis = Vec::from_iter(nodes().map(|node| found.basis(node) as u8));
        Ok((Vec::from_iter(pairs), basis, Vec::from_iter(nodes().flat_map(row)), found.threshold))
    })?;
    let nodes = column(py, &pairs, |pair| pair.0.0);
    let classes = column(py, &pairs, |pair| pair.1.index() as u32);
    (nodes, classes, basis.into_pyarray(py), probabilities.into_pyarray(py), threshold)
        .into_pyobject(py)
}

/// A number and a basis for every node.
#[pyfunction]
pub fn predict_numbers<'py>(
    py: Python<'py>,
    graph: &Graph,
    known: PyReadonlyArray1<f64>,
    job: Job,
) -> Tuple<'py> {
    let known = numbers(&known)?;
    let found = job.run(py, |run| Ok(gp_tasks::predict_numbers(&graph.0, &known, run)?))?;
    (column(py, &found, |it| it.0), column(py, &found, |it| it.1 as u8)).into_pyobject(py)
}

/// The known nodes that count for `node`, with their classes, shares and distances.
#[pyfunction]
pub fn explain<'py>(
    py: Python<'py>,
    graph: &Graph,
    known: Classes,
    node: u32,
    job: Job,
) -> Tuple<'py> {
    let known = known.labels()?;
    let reasons = job.run(py, |run| Ok(gp_tasks::explain(&graph.0, &known, NodeId(node), run)?))?;
    (
        column(py, &reasons, |reason| reason.node.0),
        column(py, &reasons, |reason| reason.label.index() as u32),
        column(py, &reasons, |reason| reason.share),
        column(py, &reasons, |reason| reason.distance as i64),
    )
        .into_pyobject(py)
}

//! Files, and the rules for tables that they share with data frames.

use std::path::PathBuf;

use anyhow::Result;
use gp_graph::{NodeId, Run};
use gp_io::{
    EdgeColumns, FeatureOptions, FeatureValues, GraphOptions, Header, Heading, Input, LabelOptions,
    NamedGraph, Names, Output, WeightColumn, WeightsAre,
};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::arguments::{choice, column};
use crate::graph::{Graph, repeat_rule};
use crate::job::{Job, exception};

/// Python's `Reading`.
#[derive(FromPyObject)]
pub struct Reading {
    source: Option<String>,
    target: Option<String>,
    weight: Option<String>,
    unweighted: bool,
    weights_are: Option<String>,
    repeats: String,
    header: Option<bool>,
    encoding: Option<String>,
    two_sided: bool,
    name_attribute: Option<String>,
    label_attribute: Option<String>,
}

impl Reading {
    fn options(&self) -> PyResult<GraphOptions> {
        let meanings =
            [("similarities", WeightsAre::Similarities), ("distances", WeightsAre::Distances)];
        let meaning = self.weights_are.as_ref().map(|name| choice("weights_are", name, meanings));
        Ok(GraphOptions {
            header: self
                .header
                .map_or(Header::Auto, |has| if has { Header::Yes } else { Header::No }),
            repeats: repeat_rule(&self.repeats)?,
            source: self.source.clone(),
            target: self.target.clone(),
            weight: self.weight.clone(),
            unweighted: self.unweighted,
            weights_are: meaning.transpose()?,
            two_sided: self.two_sided,
            name_attribute: self.name_attribute.clone(),
        })
    }
}

fn texts(names: &Names, first: usize) -> Vec<String> {
    (first..names.len()).map(|node| names.name(NodeId::new(node)).into_owned()).collect()
}

/// The graph, its names, and each node's label if an attribute holds them.
#[pyfunction]
pub fn read_graph<'py>(
    py: Python<'py>,
    path: PathBuf,
    reading: Reading,
    job: Job,
) -> PyResult<Bound<'py, PyTuple>> {
    let options = reading.options()?;
    let (named, labels) = job.run(py, |run| {
        let input = Input::Path(path).encoded(reading.encoding.map(|it| it.parse()).transpose()?);
        let Some(attribute) = &reading.label_attribute else {
            return Ok((gp_io::read_graph(&input, &options, run)?, Vec::new()));
        };
        let (named, known) =
            gp_io::read_labelled_graph(&input, &options, attribute, &LabelOptions::default(), run)?;
        let labels = known.labels.as_slice().iter().map(|&it| Some(known.classes[it?].clone()));
        Ok((named, Vec::from_iter(labels)))
    })?;
    let name = |node| PyString::new(py, &named.names.name(node)).into_any().unbind();
    let names = Vec::from_iter(named.graph.nodes().map(name)).into_pyarray(py);
    (Graph::from(named.graph), names, labels).into_pyobject(py)
}

/// The names that the file adds, the node and the class of each label, the classes' names, and for
/// the `kind` "numbers" each node's number.
#[pyfunction]
pub fn read_labels<'py>(
    py: Python<'py>,
    path: PathBuf,
    names: Vec<String>,
    unknown: Option<String>,
    kind: &str,
    job: Job,
) -> PyResult<Bound<'py, PyTuple>> {
    let (input, options) = (Input::Path(path), LabelOptions { unknown, ..Default::default() });
    let (added, pairs, classes, numbers) = job.run(py, |_| {
        let nodes = gp_graph::Graph::from_edges(names.len(), [])?;
        let mut named = NamedGraph::new(nodes, Names::from_distinct(&names)?);
        let (pairs, classes, numbers) = if kind == "sets" {
            let known = gp_io::read_multi_labels(&input, &options, &mut named)?;
            (known.pairs, known.classes, None)
        } else {
            let known = gp_io::read_labels(&input, &options, &mut named)?;
            let numbers = (kind == "numbers").then(|| known.numbers(&named.names)).transpose()?;
            (known.labels.known().collect(), known.classes, numbers)
        };
        Ok((texts(&named.names, names.len()), pairs, classes, numbers))
    })?;
    let nodes = column(py, &pairs, |pair| pair.0.0);
    (added, nodes, column(py, &pairs, |pair| pair.1.index() as u32), classes, numbers)
        .into_pyobject(py)
}

/// The names of the rows, and their values one row after the other.
#[pyfunction]
pub fn read_features(
    py: Python<'_>,
    path: PathBuf,
    job: Job,
) -> PyResult<(Vec<String>, Bound<'_, PyAny>)> {
    let read =
        |run: &Run| Ok(gp_io::read_features(&Input::Path(path), &FeatureOptions::default(), run)?);
    let features = job.run(py, read)?;
    let values = match features.values {
        FeatureValues::F32(values) => values.into_pyarray(py).into_any(),
        FeatureValues::F64(values) => values.into_pyarray(py).into_any(),
    };
    Ok((texts(&features.names, 0), values))
}

/// Without `names`, the nodes are called by their numbers.
#[pyfunction]
pub fn write_graph(
    py: Python<'_>,
    graph: &Graph,
    names: Option<Vec<String>>,
    path: PathBuf,
    job: Job,
) -> PyResult<()> {
    job.run(py, |run| -> Result<()> {
        let numbered = || Ok(Names::numbered(graph.0.node_count()));
        let (names, output) =
            (names.map_or_else(numbered, Names::from_distinct)?, Output::create(path)?);
        Ok(gp_io::write_graph(output, &graph.0, &names, WeightColumn::IfWeighted, run)?)
    })
}

fn headings(columns: &[(String, bool)]) -> Vec<Heading> {
    columns.iter().map(|(name, is_numeric)| Heading::new(name, *is_numeric)).collect()
}

/// Among columns that each have a name and may be numeric: the two ends, whether they are named like
/// two kinds of thing, and the weight.
#[pyfunction]
pub fn edge_columns(
    columns: Vec<(String, bool)>,
    reading: Reading,
) -> PyResult<([usize; 2], bool, Option<usize>)> {
    let chosen = gp_io::choose_edge_columns(&headings(&columns), &reading.options()?);
    let EdgeColumns { ends, weight } = chosen.map_err(exception)?;
    Ok((ends, gp_io::are_two_kinds(ends.map(|end| &*columns[end].0)), weight))
}

/// Among such columns, the one that names the rows, and the features. `integers` has the first values
/// of those that hold whole numbers from 0.
#[pyfunction]
pub fn feature_columns(
    columns: Vec<(String, bool)>,
    integers: Vec<Option<PyReadonlyArray1<u64>>>,
) -> PyResult<(Option<usize>, Vec<usize>)> {
    let integers = |at: usize| Some(integers[at].as_ref()?.as_array().to_vec());
    let chosen = gp_io::choose_feature_columns(&headings(&columns), integers, &Default::default());
    chosen.map(|chosen| (chosen.node, chosen.features)).map_err(exception)
}

/// The columns of the node, the label and the basis, if they are clear. Each has a name, and so many
/// nodes of the graph among its first values.
#[pyfunction]
pub fn label_columns(columns: Vec<(String, usize)>) -> Option<(usize, usize, Option<usize>)> {
    let names = Vec::from_iter(columns.iter().map(|column| &*column.0));
    let chosen =
        gp_io::choose_label_columns(&names, |at| columns[at].1, &Default::default()).ok()?;
    Some((chosen.node, chosen.label, chosen.basis))
}

#[pyfunction]
pub fn check_weights(name: &str, numbers: PyReadonlyArray1<f64>, reading: Reading) -> PyResult<()> {
    let numbers = numbers.as_slice()?.iter().copied();
    gp_io::check_weights(name, numbers, &reading.options()?).map_err(exception)
}

#[pyfunction]
pub fn check_label_sets(classes: Vec<String>) -> PyResult<()> {
    gp_io::check_label_sets(&classes).map_err(exception)
}

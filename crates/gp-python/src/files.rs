//! Files, and the rules for tables that they share with data frames.

use std::path::PathBuf;

use anyhow::Result;
use gp_graph::NodeId;
use gp_io::{
    EdgeColumns, FeatureOptions, GraphOptions, Heading, NamedGraph, Names, Output, WeightColumn,
};
use gp_tasks::{GraphReading, LabelUse, Neighbors, Source};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::arguments::{Keywords, Tuple, column, said};
use crate::graph::Graph;
use crate::job::{Job, exception};

fn source(options: &Keywords) -> PyResult<Source> {
    let (reading, label_reading, neighbors) = (options.to()?, options.to()?, options.to()?);
    Ok(Source { reading, label_reading, neighbors, ..Source::default() })
}

fn graph_options(options: &Keywords) -> PyResult<GraphOptions> {
    options.to::<GraphReading>()?.options().map_err(exception)
}

/// The graph of a file of edges or of features, its names, each node's label if an attribute holds
/// them, and the notes.
#[pyfunction]
pub fn read<'py>(
    py: Python<'py>,
    path: PathBuf,
    is_features: bool,
    options: Keywords,
    job: Job,
) -> Tuple<'py> {
    let source = Source { path, is_features, ..source(&options)? };
    let data = job.run(py, |run| Ok(source.read(LabelUse::Optional, run)?))?;
    let name = |node| PyString::new(py, &data.names().name(node)).into_any().unbind();
    let names = Vec::from_iter(data.graph().nodes().map(name)).into_pyarray(py);
    let labels =
        Vec::from_iter(data.labels().known().map(|(node, class)| (node.0, &data.classes()[class])));
    (Graph(data.graph().clone()), names, labels, said(data.notes(LabelUse::None))).into_pyobject(py)
}

/// The names that the file adds, the node and the class of each label, the classes' names, and for
/// the `kind` "numbers" each node's number.
#[pyfunction]
pub fn read_labels<'py>(
    py: Python<'py>,
    path: PathBuf,
    names: Vec<String>,
    options: Keywords,
    kind: &str,
    job: Job,
) -> Tuple<'py> {
    let source = Source { labels: Some(path), path: "the graph".into(), ..source(&options)? };
    let labels = LabelUse::of(kind == "sets", kind == "numbers");
    let data = job.run(py, |_| {
        let nodes = gp_graph::Graph::from_edges(names.len(), [])?;
        Ok(source.with_label_file(NamedGraph::new(nodes, Names::from_distinct(&names)?), labels)?)
    })?;
    let added = (names.len()..data.names().len()).map(|node| data.names().name(NodeId::new(node)));
    let numbers =
        (labels == LabelUse::Numbers).then(|| data.numbers()).transpose().map_err(exception)?;
    let sets = data.sets().map_err(exception)?;
    let (nodes, codes) =
        (column(py, sets.pairs(), |it| it.0.0), column(py, sets.pairs(), |it| it.1.index() as u32));
    (Vec::from_iter(added), nodes, codes, data.classes(), numbers.as_deref()).into_pyobject(py)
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
    options: Keywords,
) -> PyResult<([usize; 2], bool, Option<usize>)> {
    let chosen = gp_io::choose_edge_columns(&headings(&columns), &graph_options(&options)?);
    let EdgeColumns { ends, weight } = chosen.map_err(exception)?;
    Ok((ends, gp_io::are_two_kinds(ends.map(|end| &*columns[end].0)), weight))
}

/// Among such columns, the one that names the rows, and the features. `integers` has the first values
/// of those that hold whole numbers from 0.
#[pyfunction]
pub fn feature_columns(
    columns: Vec<(String, bool)>,
    integers: Vec<Option<PyReadonlyArray1<u64>>>,
    options: Keywords,
) -> PyResult<(Option<usize>, Vec<usize>)> {
    let integers = |at: usize| Some(integers[at].as_ref()?.as_array().to_vec());
    let Neighbors { id_column, ignore, .. } = options.to()?;
    let options = FeatureOptions { node_column: id_column, ignore, ..Default::default() };
    let chosen = gp_io::choose_feature_columns(&headings(&columns), integers, &options);
    chosen.map(|chosen| (chosen.node, chosen.features)).map_err(exception)
}

/// The columns of the node, the label and the basis, if they are clear. Each has a name, and so many
/// nodes of the graph among its first values.
#[pyfunction]
pub fn label_columns(
    columns: Vec<(String, usize)>,
    options: Keywords,
) -> PyResult<Option<(usize, usize, Option<usize>)>> {
    let names = Vec::from_iter(columns.iter().map(|column| &*column.0));
    let chosen =
        gp_io::choose_label_columns(&names, |at| columns[at].1, &source(&options)?.label_options());
    Ok(chosen.ok().map(|chosen| (chosen.node, chosen.label, chosen.basis)))
}

#[pyfunction]
pub fn check_weights(
    name: &str,
    numbers: PyReadonlyArray1<f64>,
    options: Keywords,
) -> PyResult<()> {
    let numbers = numbers.as_slice()?.iter().copied();
    gp_io::check_weights(name, numbers, &graph_options(&options)?).map_err(exception)
}

#[pyfunction]
pub fn check_label_sets(classes: Vec<String>) -> PyResult<()> {
    gp_io::check_label_sets(&classes).map_err(exception)
}

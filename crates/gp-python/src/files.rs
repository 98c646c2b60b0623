//! Reads files and tables in memory, and writes graphs.

use std::path::PathBuf;

use anyhow::Result;
use arrow_array::cast::AsArray;
use gp_graph::NodeId;
use gp_io::{Cause, FeatureOptions, Frame, GraphOptions, NamedGraph, Names, Output};
use gp_io::{ReadError, WeightColumn};
use gp_tasks::Source;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyKeyError, PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::arguments::{Keywords, Tuple, column, said};
use crate::columns::Converter;
use crate::graph::Graph;
use crate::job::{Job, exception};
use crate::tables::{Given, Table};

fn source(options: &Keywords) -> PyResult<Source> {
    let (reading, label_reading, neighbors) = (options.to()?, options.to()?, options.to()?);
    Ok(Source { reading, label_reading, neighbors, ..Source::default() })
}

/// The graph, its nodes, and each node's label if an attribute holds them.
#[pyfunction]
pub fn read_graph<'py>(
    py: Python<'py>,
    given: Given<'py>,
    options: Keywords,
    job: Job,
) -> Tuple<'py> {
    let source = source(&options)?;
    let (table, options) =
        (Table::new(py, given, false)?, source.reading.options().map_err(exception)?);
    let input = table.input.clone().encoded(source.reading.encoding);
    let (named, labels) = job.run(py, |run| {
        Ok(match &source.label_reading.label_attribute {
            Some(name) => {
                gp_io::read_labelled_graph(&input, &options, name, &Default::default(), run)
                    .map(|it| (it.0, Some(it.1)))?
            }
            None => (gp_io::read_graph(&input, &options, run)?, None),
        })
    })?;
    if !table.columns.is_empty() {
        check_keys(&named, &options)?;
    }
    let ends =
        named.summary.ends.as_ref().map_or([0; 2], |ends| ends.each_ref().map(|it| it.index));
    let nodes = table.values(&named.names, if options.two_sided { &[] } else { &ends })?;
    let labels = labels
        .iter()
        .flat_map(|it| it.labels.known().map(|(node, class)| (node.0, &it.classes[class])));
    (Graph::from(named.graph), nodes, Vec::from_iter(labels)).into_pyobject(py)
}

/// Refuses weights without a name that count the parallel edges of each pair from 0, as the keys in
/// `MultiGraph.edges` do.
fn check_keys(named: &NamedGraph, options: &GraphOptions) -> PyResult<()> {
    let NamedGraph { graph, summary, .. } = named;
    let name = summary.weight.as_ref().map(|column| column.name.as_deref().unwrap_or("2"));
    let is_key =
        |&weight: &f64| weight.fract() == 0.0 && weight <= (summary.dropped.repeats + 1) as f64;
    let are_keys = name == Some("2")
        && (&options.weight, options.weights_are) == (&None, None)
        && summary.dropped.zero_weights >= graph.edge_count().max(1)
        && graph.weights().unwrap_or_default().iter().all(is_key);
    let refusal = "the third column is mostly 0, so it may hold the keys of a multigraph and not \
        weights; pass unweighted=True to keep every edge, or weights_are=\"similarities\" to drop \
        those with 0";
    if are_keys { Err(PyValueError::new_err(refusal)) } else { Ok(()) }
}

/// The neighbour graph of a file or a table of features, its nodes, and the notes.
#[pyfunction]
pub fn read_features<'py>(
    py: Python<'py>,
    given: Given<'py>,
    options: Keywords,
    job: Job,
) -> Tuple<'py> {
    todo!()
}

/// The nodes that labels add to a graph, the node and the class of each label, and the classes.
///
/// `nodes` has their number, a column of them unless labels give their numbers, and whether the
/// labels came as a table. If not, a node may repeat, which a task refuses by its name.
#[pyfunction]
pub fn read_labels<'py>(
    py: Python<'py>,
    given: Given<'py>,
    nodes: (usize, Option<Bound<'py, PyAny>>, bool),
    options: Keywords,
    kind: &str,
    job: Job,
) -> Tuple<'py> {
    let ((count, names, is_table), are_sets) = (nodes, kind == "sets");
    let (source, table) = (source(&options)?, Table::new(py, given, are_sets)?);
    let (mut options, is_file) = (source.label_options(), table.columns.is_empty());
    if let (false, [_, labels]) = (is_table, &table.columns[..]) {
        let are_lists = labels.array.as_list_opt::<i64>().is_some();
        if are_lists && !are_sets {
            return Err(PyTypeError::new_err("for several labels a node, use multi_label=True"));
        } else if are_lists || !are_sets || !labels.is_plain {
            options.label_column = Some("label".into());
        }
    }
    let names = names.map(|it| Converter::new(py, false).column(&it, &it)).transpose()?;
    let names = names.map(|column| column.array);
    let encoding = source.label_reading.labels_encoding.or(source.reading.encoding);
    let input = table.input.clone().encoded(encoding);
    let (names, pairs, classes, summary, numbers) = job.run(py, |_| {
        let names = match names {
            Some(names) => {
                Names::from_distinct(Frame::texts(&names)?.iter().map(Option::unwrap_or_default))?
            }
            None => Names::numbered(count),
        };
        let mut named = NamedGraph::new(gp_graph::Graph::from_edges(count, [])?, names);
        let blame = |error: ReadError| match error.cause {
            Cause::NoNodeInCommon { .. } if !is_file => {
                PyKeyError::new_err(error.to_string()).into()
            }
            _ => anyhow::Error::from(error),
        };
        if are_sets || !is_table {
            let read = gp_io::read_multi_labels(&input, &options, &mut named).map_err(blame)?;
            return Ok((named.names, read.pairs, read.classes, read.summary, None));
        }
        let read = gp_io::read_labels(&input, &options, &mut named).map_err(blame)?;
        let numbers = (kind == "numbers").then(|| read.numbers(&named.names)).transpose()?;
        Ok((named.names, read.labels.known().collect(), read.classes, read.summary, numbers))
    })?;
    let added = (count..names.len()).map(|node| names.name(NodeId::new(node)));
    let added = Names::from_distinct(added).map_err(exception)?;
    let added = table.values(&added, &Vec::from_iter(summary.node.map(|column| column.index)))?;
    let classes = match numbers {
        Some(numbers) => {
            let mut of_classes = vec![None; classes.len()];
            pairs.iter().for_each(|&(node, class)| of_classes[class] = numbers[node]);
            of_classes.into_bound_py_any(py)?
        }
        None => table
            .values(&Names::from_distinct(classes).map_err(exception)?, &[summary.label.index])?,
    };
    let codes = column(py, &pairs, |pair| pair.1.index() as u32);
    (added, column(py, &pairs, |pair| pair.0.0), codes, classes).into_pyobject(py)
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

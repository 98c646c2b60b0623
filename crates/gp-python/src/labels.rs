//! Reads labels from files and from tables in memory.

use arrow_array::cast::AsArray;
use gp_graph::NodeId;
use gp_io::{Cause, Frame, LabelSummary, NamedGraph, Names, ReadError};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyKeyError, PyTypeError};
use pyo3::prelude::*;

use crate::arguments::{Keywords, Tuple, column};
use crate::columns::Converter;
use crate::files::listed;
use crate::graph::Graph;
use crate::job::{Job, exception};
use crate::tables::{Given, Table};

/// How a table of labels was read, with its rows if they were kept.
#[pyclass(frozen, module = "graphpredict._core")]
pub struct LabelTable {
    pub name: String,
    pub summary: LabelSummary,
    pub added_nodes: usize,
}

#[pymethods]
impl LabelTable {
    /// Only the task that follows needs it, so a pickle has None in its place.
    fn __reduce__<'py>(&self, py: Python<'py>) -> Tuple<'py> {
        (py.None().bind(py).get_type(), ()).into_pyobject(py)
    }
}

/// The nodes that labels add to a graph, the node and the class of each label, the classes, any
/// captions, and the [`LabelTable`] if they came as one.
///
/// With the `graph` come a column of its nodes, unless the labels give their numbers, and whether the
/// labels came as a table. If not, a node may repeat, which a task refuses by its name.
#[pyfunction]
pub fn read_labels<'py>(
    py: Python<'py>,
    given: Given<'py>,
    graph: (Bound<'py, Graph>, Option<Bound<'py, PyAny>>, bool),
    options: Keywords,
    kind: &str,
    job: Job,
) -> Tuple<'py> {
    let ((graph, names, is_table), are_sets) = (graph, kind == "sets");
    let (count, about) = (graph.get().0.node_count(), &graph.get().1);
    let (source, table) = (options.source()?, Table::new(py, given, are_sets)?);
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
    let (named, pairs, classes, summary, numbers) = job.run(py, |_| {
        let names = match names {
            Some(names) => {
                Names::from_distinct(Frame::texts(&names)?.iter().map(Option::unwrap_or_default))?
            }
            None => Names::numbered(count),
        };
        // Labels are matched by names alone, so the edges need no copy.
        let mut named = NamedGraph::new(gp_graph::Graph::from_edges(count, [])?, names);
        if is_table {
            named.summary = about.clone();
        }
        let blame = |error: ReadError| match error.cause {
            Cause::NoNodeInCommon { .. } if !is_file => {
                PyKeyError::new_err(error.to_string()).into()
            }
            _ => anyhow::Error::from(error),
        };
        if are_sets || !is_table {
            let read = gp_io::read_multi_labels(&input, &options, &mut named).map_err(blame)?;
            return Ok((named, read.pairs, read.classes, read.summary, None));
        }
        let read = gp_io::read_labels(&input, &options, &mut named).map_err(blame)?;
        let numbers = (kind == "numbers").then(|| read.numbers(&named.names)).transpose()?;
        Ok((named, read.labels.known().collect(), read.classes, read.summary, numbers))
    })?;
    let added = (count..named.names.len()).map(|node| named.names.name(NodeId::new(node)));
    let (added_nodes, added) = (added.len(), Names::from_distinct(added).map_err(exception)?);
    let added = table.values(&added, &Vec::from_iter(summary.node.iter().map(|it| it.index)))?;
    let classes = match numbers {
        Some(numbers) => {
            let mut of_classes = vec![None; classes.len()];
            pairs.iter().for_each(|&(node, class)| of_classes[class] = numbers[node]);
            of_classes.into_bound_py_any(py)?
        }
        None => {
            // gp-io puts a column of nodes before labels that stand alone.
            let place = if table.columns.len() == 1 { 0 } else { summary.label.index };
            table.values(&Names::from_distinct(classes).map_err(exception)?, &[place])?
        }
    };
    let nodes = column(py, &pairs, |pair| pair.0.0);
    let codes = column(py, &pairs, |pair| pair.1.index() as u32);
    let read = is_table.then(|| LabelTable { name: input.name(), summary, added_nodes });
    (added, nodes, codes, classes, listed(&named.captions), read).into_pyobject(py)
}

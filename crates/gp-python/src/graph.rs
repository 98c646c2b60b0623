//! The graph, and the ways to make one from objects in memory.

use std::sync::Arc;

use gp_graph::{GraphBuilder, NodeId, memory};
use gp_tasks::GraphReading;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::arguments::{Array, Ids, Keywords, column, node_ids};
use crate::job::{Job, exception};

type Weights<'py> = Option<PyReadonlyArray1<'py, f64>>;

#[pyclass(frozen, module = "graphpredict._core")]
pub struct Graph(pub Arc<gp_graph::Graph>);

impl From<gp_graph::Graph> for Graph {
    fn from(graph: gp_graph::Graph) -> Self {
        Self(Arc::new(graph))
    }
}

#[pymethods]
impl Graph {
    #[getter]
    fn edge_count(&self) -> usize {
        self.0.edge_count()
    }

    /// The offsets, targets and weights of the rows.
    fn matrix<'py>(
        &self,
        py: Python<'py>,
    ) -> (Array<'py, i64>, Array<'py, u32>, Option<Array<'py, f64>>) {
        (
            column(py, self.0.offsets(), |&offset| offset as i64),
            column(py, self.0.targets(), |target| target.0),
            self.0.weights().map(|weights| PyArray1::from_slice(py, weights)),
        )
    }

    /// The two ends and the weight of each edge.
    fn edges<'py>(&self, py: Python<'py>) -> (Array<'py, u32>, Array<'py, u32>, Array<'py, f64>) {
        (
            PyArray1::from_iter(py, self.0.edges().map(|edge| edge.source.0)),
            PyArray1::from_iter(py, self.0.edges().map(|edge| edge.target.0)),
            PyArray1::from_iter(py, self.0.edges().map(|edge| edge.weight)),
        )
    }

    fn with_isolated_nodes(&self, count: usize) -> PyResult<Self> {
        let mut graph = (*self.0).clone();
        graph.add_isolated_nodes(count).map_err(exception)?;
        Ok(graph.into())
    }
}

/// A copy that other Python threads cannot change, unless every weight is 1.
fn copied(weights: &Weights) -> PyResult<Option<Vec<f64>>> {
    let weights = weights.as_ref().map(|weights| weights.as_slice()).transpose()?;
    let is_other = |chunk: &[f64]| chunk.iter().fold(false, |any, &weight| any | (weight != 1.0));
    let weights = weights.filter(|weights| weights.chunks(256).any(is_other));
    Ok(weights.map(|weights| memory::collect(weights.iter().copied())))
}

#[pyfunction]
pub fn from_matrix(
    py: Python<'_>,
    offsets: PyReadonlyArray1<i64>,
    targets: Ids,
    weights: Weights,
    reading: Keywords,
    job: Job,
) -> PyResult<Graph> {
    let offsets = memory::collect(offsets.as_slice()?.iter().map(|&offset| offset as usize));
    let (targets, weights, repeats) =
        (node_ids(&targets)?, copied(&weights)?, reading.to::<GraphReading>()?.repeats);
    let fits = offsets.is_sorted()
        && (offsets.first(), offsets.last()) == (Some(&0), Some(&targets.len()))
        && weights.as_ref().is_none_or(|weights| weights.len() == targets.len());
    if !fits {
        return Err(PyValueError::new_err("the sparse matrix is damaged: its arrays do not fit"));
    }
    job.run(py, |_| Ok(gp_graph::Graph::from_csr(offsets, targets, weights, repeats)?.0.into()))
}

/// `ends` has the two ends of the first edge, then those of the second, and so on.
#[pyfunction]
pub fn from_edges(
    py: Python<'_>,
    nodes: usize,
    ends: Ids,
    weights: Weights,
    reading: Keywords,
    job: Job,
) -> PyResult<Graph> {
    let (ends, weights, repeats) =
        (node_ids(&ends)?, copied(&weights)?, reading.to::<GraphReading>()?.repeats);
    job.run(py, move |_| {
        let mut builder = GraphBuilder::default();
        builder.add_all(ends.as_chunks().0, weights.as_deref())?;
        drop((ends, weights));
        Ok(builder.build(nodes, repeats)?.0.into())
    })
}

/// The ends and the weights of the edges in a NetworkX graph's rows, which are dicts from neighbour
/// to attributes. Without an `index`, nodes are their own numbers. An edge without the attribute `weight` weighs 1.
#[pyfunction]
pub fn from_adjacency<'py>(
    rows: &Bound<'py, PyList>,
    index: Option<&Bound<'py, PyDict>>,
    weight: Option<&Bound<'py, PyAny>>,
    is_directed: bool,
) -> PyResult<(Array<'py, u32>, Array<'py, f64>)> {
    let (mut ends, mut weights) = (Vec::<NodeId>::new(), Vec::new());
    for (node, row) in rows.iter().enumerate() {
        rows.py().check_signals()?;
        for (neighbor, attributes) in row.cast::<PyDict>()? {
            let other: usize = match index {
                Some(index) => index.as_any().get_item(&neighbor)?.extract()?,
                None => neighbor.extract()?,
            };
            if is_directed || node <= other {
                ends.extend([node, other].map(NodeId::new));
                let given = weight.map(|name| attribute(&attributes, name));
                weights.push(given.transpose()?.flatten().map_or(Ok(1.0), |given| {
                    given.extract::<f64>().map_err(|_| {
                        PyValueError::new_err(format!(
                            "an edge to {neighbor:?} has the weight {given:?}, which is not a number"
                        ))
                    })
                })?);
            }
        }
    }
    Ok((column(rows.py(), &ends, |node| node.0), PyArray1::from_vec(rows.py(), weights)))
}

fn attribute<'py>(
    attributes: &Bound<'py, PyAny>,
    name: &Bound<'py, PyAny>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let attributes = attributes.cast::<PyDict>()?;
    if attributes.is_empty() { Ok(None) } else { attributes.get_item(name) }
}

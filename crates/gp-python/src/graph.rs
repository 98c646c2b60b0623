//! The graph, and the ways to make one from objects in memory.

use std::sync::Arc;

use gp_graph::{GraphBuilder, Links};
use gp_io::{Cause, GraphSummary, NamedGraph, WeightsAre};
use gp_tasks::{GraphReading, LinkReading};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyList};

use crate::arguments::{Array, Ids, Keywords, column, copy, node_ids};
use crate::evidence::{Texts, text_column};
use crate::job::{Job, exception};

type Weights<'py> = Option<PyReadonlyArray1<'py, f64>>;

/// A graph, and how it was read, by which a table of labels is matched to it, and its links if they
/// tell more.
#[pyclass(frozen, module = "graphpredict._core")]
pub struct Graph(pub Arc<gp_graph::Graph>, pub GraphSummary, pub Option<Arc<Links>>);

impl From<gp_graph::Graph> for Graph {
    fn from(graph: gp_graph::Graph) -> Self {
        Self(Arc::new(graph), GraphSummary::default(), None)
    }
}

impl Graph {
    pub fn of(named: NamedGraph, reading: &LinkReading) -> anyhow::Result<Self> {
        let links = named.links.map(|links| reading.telling(links, &named.graph)).transpose()?;
        Ok(Self(named.graph.into(), named.summary, links.flatten().map(Arc::new)))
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

    fn check_signs(&self, options: Keywords) -> PyResult<()> {
        options.to::<LinkReading>()?.check_signs(self.2.as_deref()).map_err(exception)
    }

    fn with_isolated_nodes(&self, count: usize) -> PyResult<Self> {
        let mut graph = (*self.0).clone();
        graph.add_isolated_nodes(count).map_err(exception)?;
        Ok(Self(Arc::new(graph), self.1.clone(), self.2.clone()))
    }
}

/// A copy that other Python threads cannot change, unless every weight is 1.
fn copied(weights: &Weights) -> PyResult<Option<Vec<f64>>> {
    let weights = weights.as_ref().map(|weights| weights.as_slice()).transpose()?;
    let is_other = |chunk: &[f64]| chunk.iter().fold(false, |any, &weight| any | (weight != 1.0));
    let weights = weights.filter(|weights| weights.chunks(256).any(is_other));
    weights.map(|weights| copy(weights, |weight| weight)).transpose()
}

/// Makes the `numbers` on edges their weights, if they are distances.
fn invert(
    numbers: &mut Option<Vec<f64>>,
    is_loop: impl Iterator<Item = bool>,
    reading: &GraphReading,
) -> Result<(), Cause> {
    if reading.weights_are == Some(WeightsAre::Distances) {
        for (number, is_loop) in numbers.iter_mut().flatten().zip(is_loop) {
            *number = if is_loop { 1.0 } else { gp_io::weight_of_distance(*number)? };
        }
    }
    Ok(())
}

fn with_advice(error: gp_graph::GraphError) -> anyhow::Error {
    match error {
        gp_graph::GraphError::BadWeight { weight: ..0.0 } => PyValueError::new_err(format!(
            "{error}; to predict with a minus as \"unlike\", pass signed=True"
        ))
        .into(),
        other => other.into(),
    }
}

/// The graph, and whether the matrix has only some of its edges both ways.
#[pyfunction]
pub fn from_matrix(
    py: Python<'_>,
    offsets: PyReadonlyArray1<i64>,
    targets: Ids,
    weights: Weights,
    reading: Keywords,
    job: Job,
) -> PyResult<(Graph, bool)> {
    let offsets = copy(offsets.as_slice()?, |offset| offset as usize)?;
    let (targets, mut weights, reading) = (node_ids(&targets)?, copied(&weights)?, reading.to()?);
    let fits = offsets.is_sorted()
        && (offsets.first(), offsets.last()) == (Some(&0), Some(&targets.len()))
        && weights.as_ref().is_none_or(|weights| weights.len() == targets.len());
    if !fits {
        return Err(PyValueError::new_err("the sparse matrix is damaged: its arrays do not fit"));
    }
    job.run(py, |_| {
        let rows = offsets.windows(2).map(|ends| &targets[ends[0]..ends[1]]).enumerate();
        let is_loop = rows.flat_map(|(node, row)| row.iter().map(move |it| it.index() == node));
        invert(&mut weights, is_loop, &reading)?;
        let (graph, dropped) =
            gp_graph::Graph::from_csr(offsets, targets, weights, reading.repeats)
                .map_err(with_advice)?;
        let is_mixed = (1..graph.edge_count()).contains(&dropped.repeats);
        Ok((graph.into(), is_mixed))
    })
}

/// `ends` has the two ends of the first edge, then those of the second, and so on. `about` them is
/// whether their source says that they are directed, and the kind of each.
#[pyfunction]
pub fn from_edges(
    py: Python<'_>,
    nodes: usize,
    ends: Ids,
    weights: Weights,
    about: (Option<bool>, Option<Texts>),
    reading: Keywords,
    job: Job,
) -> PyResult<Graph> {
    let (ends, mut weights, source) = (node_ids(&ends)?, copied(&weights)?, reading.source()?);
    job.run(py, move |_| {
        invert(&mut weights, ends.chunks(2).map(|ends| ends[0] == ends[1]), &source.reading)?;
        let mut builder = GraphBuilder::signed(source.link_reading.signed);
        builder.add_all(ends.as_chunks().0, weights.as_deref()).map_err(with_advice)?;
        let mut kinds = about.1.map(text_column);
        let mut is_link = (0..).map(|at| {
            ends[2 * at] != ends[2 * at + 1] && weights.as_ref().is_none_or(|it| it[at] != 0.0)
        });
        kinds.iter_mut().for_each(|kinds| kinds.rows.retain(|_| is_link.next() == Some(true)));
        drop((ends, weights));
        let links = Links { kinds, is_directed: about.0, ..builder.links() };
        let graph = builder.build(nodes, source.reading.repeats)?.0;
        let links = source.link_reading.telling(links, &graph)?;
        Ok(Graph(graph.into(), GraphSummary::default(), links.map(Arc::new)))
    })
}

/// The ends and the weights of the edges in a NetworkX graph's rows, which map each neighbour to the
/// attributes of the edge, or in a multigraph of each key. Without an `index`, nodes are their own
/// numbers. An edge that lacks the attribute of the `weight` weighs 1, unless that is needed.
#[pyfunction]
pub fn from_adjacency<'py>(
    rows: &Bound<'py, PyList>,
    index: Option<&Bound<'py, PyDict>>,
    weight: (Option<Bound<'py, PyAny>>, bool),
    kind: (bool, bool),
) -> PyResult<(Array<'py, u32>, Array<'py, f64>)> {
    let (py, (name, is_needed), (is_directed, is_multigraph)) = (rows.py(), weight, kind);
    let (mut ends, mut weights) = (Vec::new(), Vec::new());
    for (node, row) in (0u32..).zip(rows) {
        py.check_signals()?;
        for (neighbor, about) in dict(row)? {
            let other: u32 = match index {
                Some(index) => index.as_any().get_item(&neighbor)?.extract()?,
                // To NetworkX, 1.0 is the node 1.
                None => neighbor
                    .extract()
                    .or_else(|_| py.get_type::<PyInt>().call1((&neighbor,))?.extract())?,
            };
            let mut add = |attributes| {
                let attributes = Some(dict(attributes)?).filter(|it| !it.is_empty());
                let given = attributes.zip(name.as_ref()).map(|(it, name)| it.get_item(name));
                let refusal =
                    |fault| PyValueError::new_err(format!("an edge to {neighbor:?} {fault}"));
                weights.push(match (given.transpose()?.flatten(), &name) {
                    (Some(given), _) => given.extract().map_err(|_| {
                        refusal(format!("has the weight {given:?}, which is not a number"))
                    })?,
                    (None, Some(name)) if is_needed => {
                        Err(refusal(format!("has no attribute {name:?}")))?
                    }
                    (None, _) => 1.0,
                });
                ends.extend([node, other]);
                PyResult::Ok(())
            };
            match (is_directed || node <= other, is_multigraph) {
                (true, true) => {
                    dict(about)?.iter().try_for_each(|(_, attributes)| add(attributes))?
                }
                (true, false) => add(about)?,
                (false, _) => {}
            }
        }
    }
    Ok((PyArray1::from_vec(py, ends), PyArray1::from_vec(py, weights)))
}

/// A view of a graph has other mappings than dicts.
fn dict(mapping: Bound<PyAny>) -> PyResult<Bound<PyDict>> {
    let py = mapping.py();
    mapping
        .cast_into()
        .or_else(|other| Ok(py.get_type::<PyDict>().call1((other.into_inner(),))?.cast_into()?))
}

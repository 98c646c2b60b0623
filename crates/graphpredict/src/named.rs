//! Names in, and names out.

use gp_graph::{Basis, NodeId, Run};
use gp_io::Names;
use gp_tasks::{Column, Dataset, Note, Outcome, Predict, Task, TaskError};

/// A node and its label.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Row {
    /// The name of the node.
    pub node: String,
    /// Its most likely class. A known label never changes.
    pub label: String,
    /// An estimate of the probability that the label is right.
    pub confidence: f32,
    /// Where the label comes from.
    pub basis: Basis,
}

/// A label for every node, by name.
#[derive(Debug, Clone)]
pub struct Predictions {
    /// One for each node, in the order of the data set.
    pub rows: Vec<Row>,
    /// The summary, with the accuracy to expect and any warnings.
    pub notes: Vec<Note>,
    names: Names,
}

impl Predictions {
    /// The row of the node with this name.
    pub fn get(&self, node: &str) -> Option<&Row> {
        self.rows.get(self.names.node(node)?.index())
    }
}

/// Labels every node with the default method and seed 0. [`Predict`] has the options.
///
/// # Errors
/// When no label is known, a node has two, or the job is too large.
pub fn predict(data: &Dataset) -> Result<Predictions, TaskError> {
    let Outcome { table, notes, .. } = Predict::default().run(data, &Run::default())?;
    let [
        _,
        (_, Column::Classes(labels)),
        (_, Column::Probabilities(confidences)),
        (_, Column::Bases(bases)),
    ] = &table.columns[..]
    else {
        unreachable!("these are the columns of a prediction")
    };
    let row = |node: NodeId| Row {
        node: data.names().name(node).into(),
        label: data.classes()[labels[node]].clone(),
        confidence: confidences[node],
        basis: bases[node],
    };
    Ok(Predictions {
        rows: data.graph().nodes().map(row).collect(),
        notes,
        names: data.names().clone(),
    })
}

/// The data set of a petgraph graph, whose nodes are called what their weights display as. Directions
/// are dropped, and a larger `weight` means closer.
///
/// # Errors
/// When two nodes have one name, or a weight is negative or not finite.
#[cfg(feature = "petgraph")]
pub fn from_petgraph<
    N: std::fmt::Display,
    E,
    Ty: petgraph::EdgeType,
    Ix: petgraph::graph::IndexType,
>(
    graph: &petgraph::Graph<N, E, Ty, Ix>,
    mut weight: impl FnMut(&E) -> f64,
) -> Result<Dataset, TaskError> {
    let names = Names::from_distinct(graph.node_weights().map(N::to_string))?;
    Ok(Dataset::new(gp_graph::Graph::from_petgraph(graph, |edge| weight(edge.weight()))?, names))
}

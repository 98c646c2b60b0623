//! Labels that are real numbers.

use gp_batch::{Basis, Harmonic, Informed};
use gp_graph::{Components, Graph, Run};

use crate::error::Result;
use crate::input::Dataset;

/// A number for every node: the harmonic interpolation of the `known` ones, or their mean where
/// none is connected to the node.
///
/// # Errors
/// As for [`Harmonic::interpolate`].
pub fn predict_numbers(
    graph: &Graph,
    known: &[Option<f64>],
    run: &Run,
) -> Result<Vec<(f64, Basis)>> {
    let values = Harmonic::default().interpolate(graph, known, run)?;
    let count = known.iter().flatten().count() as f64;
    let mean: f64 = known.iter().flatten().map(|value| value / count).sum();
    let answer = |pair| match pair {
        (&Some(given), _) => (given, Basis::Known),
        (None, Some(value)) => (value, Basis::Graph),
        (None, None) => (mean, Basis::Prior),
    };
    Ok(known.iter().zip(values).map(answer).collect())
}

/// The same with the features and links of `data`.
pub(crate) fn predict_numbers_with(
    data: &Dataset,
    known: &[Option<f64>],
    run: &Run,
) -> Result<Vec<(f64, Basis)>> {
    let (graph, components) = (data.graph(), Components::of(data.graph()));
    let values = Informed(data.evidence(run)?).interpolate(graph, known, run)?;
    let mut is_reached = vec![false; components.count()];
    graph.nodes().for_each(|node| is_reached[components.containing(node)] |= known[node].is_some());
    let answer = |(node, value)| match known[node] {
        Some(given) => (given, Basis::Known),
        None if data.has_row(node) || is_reached[components.containing(node)] => {
            (value, Basis::Graph)
        }
        None => (value, Basis::Prior),
    };
    Ok(graph.nodes().zip(values).map(answer).collect())
}

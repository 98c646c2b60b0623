//! Labels that are real numbers.

use gp_batch::{Basis, Harmonic};
use gp_graph::{Graph, Run};

use crate::Result;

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

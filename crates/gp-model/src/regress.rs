//! Labels that are numbers.
//!
//! Several estimates are blended by least squares on held-out values: one that the caller spreads
//! through the graph, ridge regressions on the features, and the mean under a [`Model`] whose classes
//! are ranges of the values, which brings in everything else that the evidence holds.

use std::sync::Arc;

use gp_features::{Dense, Folds, Matrix, Ridge};
use gp_graph::{ClassId, Graph, GraphError, Labels, NodeId, Run};
use rand::seq::SliceRandom;

use crate::error::ModelError;
use crate::evidence::Evidence;
use crate::model::Model;

const FOLDS: usize = 3;
/// With fewer values than this in a fold, no blend can be judged.
const LEAST_HIDDEN: usize = 2;
const MOST_RANGES: usize = 8;
/// Draws the weights of the blend towards equal ones, in squared deviations of the values.
const PENALTY: f32 = 1.0;

/// An estimate for every node, from the `known` numbers and the `evidence`.
///
/// `spread` estimates every node's number from some known ones and the graph alone, for example by
/// harmonic interpolation. It is called up to four times, on standardised numbers.
///
/// # Errors
/// When no number is known, there is not one entry a node, `spread` fails, or as for [`Model::fit_with`].
pub fn regress<E: From<ModelError>>(
    graph: &Graph,
    evidence: &Arc<Evidence>,
    known: &[Option<f64>],
    run: &Run,
    spread: impl Fn(&[Option<f64>]) -> Result<Vec<f64>, E>,
) -> Result<Vec<f64>, E> {
    evidence.check_fits(graph)?;
    if known.len() != graph.node_count() {
        let (labelled, nodes) = (known.len(), graph.node_count());
        return Err(ModelError::from(GraphError::SizeMismatch { labelled, nodes }).into());
    }
    let mut nodes = Vec::from_iter((0..known.len()).filter(|&node| known[node].is_some()));
    let (values, count) = (known.iter().flatten(), nodes.len() as f64);
    let mean: f64 = values.clone().map(|value| value / count).sum();
    let deviation = values.fold(0.0, |sum: f64, value| sum.hypot((value - mean) / count.sqrt()));
    if nodes.is_empty() {
        return Err(ModelError::NoLabels.into());
    } else if nodes.len() < FOLDS * LEAST_HIDDEN || !deviation.is_normal() {
        return spread(known);
    }
    let standard = Vec::from_iter(known.iter().map(|it| it.map(|it| (it - mean) / deviation)));
    let estimates = |seen: &[Option<f64>]| -> Result<Vec<Vec<f32>>, E> {
        let mut all = vec![spread(seen)?.iter().map(|&it| it as f32).collect()];
        all.push(by_ranges(graph, evidence, seen, run)?);
        if let Some(features) = &evidence.features {
            for matrix in [&features.matrix, &features.wide, &features.smooth] {
                all.push(by_ridge(matrix, seen, run)?);
            }
        }
        Ok(all)
    };

    // Each row has the estimates of a hidden value, and then what their mean leaves of it.
    let mut rows = Vec::new();
    nodes.shuffle(&mut run.seed.child("folds", 0).stream());
    for hidden in nodes.chunks(nodes.len().div_ceil(FOLDS)) {
        let mut seen = standard.clone();
        let truth = Vec::from_iter(hidden.iter().filter_map(|&node| seen[node].take()));
        let found = estimates(&seen)?;
        for (&node, truth) in hidden.iter().zip(truth) {
            let mut row = Vec::from_iter(found.iter().map(|estimate| estimate[node]));
            row.push(truth as f32 - row.iter().sum::<f32>() / row.len() as f32);
            rows.push(row);
        }
    }
    let found = estimates(&standard)?;
    let part = |first: usize, width: usize| {
        Dense::from_rows(rows.len(), width, |at, out| {
            out.copy_from_slice(&rows[at][first..][..width])
        })
    };
    let (inputs, left) = (part(0, found.len()), part(found.len(), 1));
    let changes = inputs.transposed_times(&inputs).solve(PENALTY, inputs.transposed_times(&left));
    let weight = |at: usize| changes.row(at)[0] + (found.len() as f32).recip();
    let blend = |node: usize| (0..found.len()).map(|at| weight(at) * found[at][node]).sum::<f32>();
    let answer = |node: usize| known[node].unwrap_or(mean + deviation * f64::from(blend(node)));
    Ok((0..known.len()).map(answer).collect())
}

/// The numbers of the nodes that have one, and those nodes.
fn listed(known: &[Option<f64>]) -> (Vec<f32>, Vec<usize>) {
    known.iter().zip(0..).filter_map(|(value, node)| Some(((*value)? as f32, node))).unzip()
}

fn by_ridge(matrix: &Matrix, known: &[Option<f64>], run: &Run) -> Result<Vec<f32>, ModelError> {
    let (values, nodes) = listed(known);
    let targets = Dense::from_rows(nodes.len(), 1, |at, row| row[0] = values[at]);
    let folds = Folds { hidden_from: &vec![None; nodes.len()], count: 1 };
    let found = Ridge::fit(&matrix.select(&nodes), &targets, folds, 1.0, run)?.predict(matrix);
    let mean = targets.means()[0];
    Ok((0..known.len()).map(|node| mean + found.row(node)[0]).collect())
}

fn by_ranges(
    graph: &Graph,
    evidence: &Arc<Evidence>,
    known: &[Option<f64>],
    run: &Run,
) -> Result<Vec<f32>, ModelError> {
    let (values, nodes) = listed(known);
    let (mut sorted, ranges) = (values.clone(), (nodes.len().isqrt() / 3).clamp(2, MOST_RANGES));
    sorted.sort_unstable_by(f32::total_cmp);
    let (mut labels, mut totals) = (vec![None; known.len()], vec![(0.0, 0.0); ranges]);
    for (&value, &node) in values.iter().zip(&nodes) {
        // Equal values share the range of their middle rank.
        let ranks =
            sorted.partition_point(|&it| it < value) + sorted.partition_point(|&it| it <= value);
        let range = ranks * ranges / (2 * sorted.len());
        labels[node] = Some(ClassId::new(range));
        totals[range] = (totals[range].0 + value, totals[range].1 + 1.0f32);
    }
    let found = Model::fit_with(graph, Arc::clone(evidence), &Labels::new(ranges, labels)?, run)?
        .predict_untempered();
    let mean = |node: NodeId| {
        let terms = found.probabilities(node).iter().zip(&totals);
        terms.map(|(chance, (sum, count))| chance * sum / count.max(1.0)).sum()
    };
    Ok(graph.nodes().map(mean).collect())
}

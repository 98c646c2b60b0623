//! A node's role, such as hub, source or sink: its degrees and those of the nodes around it.
//! This is ridge regression with a Gaussian kernel, by Nyström's approximation.

use gp_features::Dense;
use gp_graph::Run;
use rand::seq::IndexedRandom;

use super::linear::{LINKS, ridge};
use crate::combine::Signal;
use crate::expert::{Definition, Fitted, Training};
use crate::lanes::{LANES, Lane, exp, vectorized};
use crate::sample::informed_sample;

pub(super) const EXPERT: Definition =
    Definition { signals: &[Signal::fitted("role", 0.0, 0.4)], fit, ..LINKS };

/// A column that hardly varies is not blown up to a deviation of 1.
const LEAST_DEVIATION: f32 = 0.05;
/// Keeps landmarks that are nearly equal from giving a direction of mere rounding.
const JITTER: f32 = 1e-3;

fn fit(training @ &Training { walk, evidence, batch, .. }: &Training, run: &Run) -> Fitted {
    let shape = &evidence.structure(walk.graph).shape;
    let sample = informed_sample(walk.graph, evidence, batch, run.seed);
    let mut stream = run.seed.child("landmarks", 0).stream();
    let landmarks = Vec::from_iter(sample.sample(&mut stream, LANES).map(|node| node.index()));

    // For each column, its values at the landmarks and what its squares count for.
    let column = |at: usize| {
        let values = sample.iter().map(|node| shape.row(node.index())[at]);
        let mean = values.clone().sum::<f32>() / sample.len() as f32;
        let variance = values.map(|it| (it - mean).powi(2)).sum::<f32>() / sample.len() as f32;
        let width = 2.0 * shape.columns() as f32 * variance.max(LEAST_DEVIATION.powi(2));
        (Lane::padded(landmarks.iter().map(|&node| shape.row(node)[at])), -width.recip())
    };
    let columns = Vec::from_iter((0..shape.columns()).map(column));
    let kernel = Dense::from_rows(shape.rows(), landmarks.len(), |node, out| {
        vectorized! {
            let mut sum = Lane::ZERO;
            for (&(others, rate), &own) in columns.iter().zip(shape.row(node)) {
                sum += (others - own) * (others - own) * rate;
            }
            out.copy_from_slice(&sum.map(exp).0[..landmarks.len()]);
        }
    });
    let among = Dense::from_rows(landmarks.len(), landmarks.len(), |at, out| {
        out.copy_from_slice(kernel.row(landmarks[at]));
    });
    ridge(&vec![kernel.times(&among.inverse_root(JITTER))].into(), 0.5, training, run)
}

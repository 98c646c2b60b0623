//! Label spreading.
//!
//! With `F = √D · u`, the paper's `F = α S F + (1 − α) Y` is the Laplacian system
//! `(L + μD) u = μ √D · Y`, where `μ = (1 − α) / α`. Scaling a row changes no ranking, so `u` serves.

use std::ops::Range;
use std::sync::Arc;

use gp_graph::{Components, Graph, Labels, NodeId, Run};
use gp_model::ModelError;
use gp_model::{Reach, Reached};
use gp_resistance::{ResistanceError, System};
use rayon::prelude::*;

use super::table::Table;
use super::{TOLERANCE, answer_each, middle_weight, strength, tamed};
use crate::{Question, Result, Scorer, Scores};

/// Below this share of the largest score, an iteration's scores are mostly error.
const NOISE: f64 = 100.0 * TOLERANCE;
/// Below this, a factor's scores are about to underflow.
const UNDERFLOW: f64 = 1e-280;
/// A higher power would magnify rounding.
const MAX_POWER: f64 = 1e3;

/// Learning with local and global consistency: labels spread over the normalised graph, fading by
/// `alpha` at each step. It is solved to its limit. A node's scores are the paper's, scaled to
/// sum to 1.
///
/// Scores fade exponentially with distance. Where they are too faint to compute, as a hundred hops
/// from any label, they are continued harmonically from the nodes where they are not.
///
/// # Reference
/// D. Zhou, O. Bousquet, T. N. Lal, J. Weston and B. Schölkopf, "Learning with local and global
/// consistency", NIPS 2003.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spreading {
    /// The share of a score that comes from the neighbours; the paper's 0.99 by default.
    pub alpha: f64,
}

impl Default for Spreading {
    fn default() -> Self {
        Self { alpha: 0.99 }
    }
}

impl Scorer for Spreading {
    fn scores(&self, graph: &Graph, questions: &[Question], run: &Run) -> Result<Vec<Scores>> {
        let graph = &*tamed(graph)?;
        if !(self.alpha > 0.0 && self.alpha < 1.0) {
            let (what, value, expected) = ("alpha", self.alpha, "above 0 and below 1");
            return Err(ResistanceError::OutOfRange { what, value, expected }.into());
        }
        let fade = (1.0 - self.alpha) / self.alpha;
        let leaks: Vec<_> = graph.nodes().map(|node| strength(graph, node, fade)).collect();
        let solves = questions.iter().map(|question| question.known.class_count()).sum();
        let solver =
            System::new(graph).diagonal(&leaks).tolerance(TOLERANCE).solves(solves).prepare(run)?;
        let (components, unit) = (Arc::new(Components::of(graph)), middle_weight(graph).sqrt());
        answer_each(questions, |known| {
            let table = Table::from_labels(&solver, known, run, |node| leaks[node].sqrt() * unit)?;
            let largest = table.units.iter().copied().fold(0.0, f64::max);
            let floor = if table.is_exact { UNDERFLOW } else { NOISE * largest };
            let reach = Reach::new(&components, known.known());
            let is_clear = |node: NodeId| {
                table.units[node] > floor
                    || known[node].is_some()
                    || reach.at(node) == Reached::ByNone
            };
            let clear: Vec<_> = graph.nodes().map(is_clear).collect();
            let faint_labels: Vec<_> =
                known.known().filter(|&(v, _)| table.units[v] <= floor).collect();
            let mut scores = table.into_shares();
            for (node, class) in faint_labels {
                scores.row_mut(node.index()).fill(0.0);
                scores.row_mut(node.index())[class] = 1.0;
            }
            if clear.contains(&false) {
                scores = continued(graph, known, &scores, &clear, run)?;
            }
            Ok(scores)
        })
    }

    /// On a well connected graph all classes score nearly the same, too close for calibration to part
    /// them. This raises the scores to one over the mean relative lead of the best class.
    fn sharpen(&self, scores: &mut Scores) {
        let top_two =
            |row: &[f32]| row.iter().fold((0f32, 0f32), |(a, b), &x| (a.max(x), b.max(a.min(x))));
        let tops =
            (0..scores.row_count()).map(|row| top_two(scores.row(row))).filter(|top| top.0 > 0.0);
        let (count, leads) =
            tops.fold((0.0, 0.0), |(n, sum), (a, b)| (n + 1.0, sum + f64::from(1.0 - b / a)));
        let power = (count / leads).min(MAX_POWER) as f32;
        scores.par_rows_mut().for_each(|row| {
            let top = top_two(row).0.max(f32::MIN_POSITIVE);
            row.iter_mut().for_each(|score| *score = (*score / top).powf(power));
        });
    }
}

/// The harmonic function that has the given scores at the `clear` nodes.
fn continued(
    graph: &Graph,
    known: &Labels,
    scores: &Scores,
    clear: &[bool],
    run: &Run,
) -> Result<Scores> {
    ModelError::check_memory(graph.node_count(), known.class_count())?;
    let solver = System::new(graph).fixed(clear).solves(known.class_count()).prepare(run)?;
    let load = |classes: Range<usize>, sides: &mut [f64]| {
        for (node, row) in sides.chunks_mut(classes.len()).enumerate().filter(|(v, _)| clear[*v]) {
            let given = &scores.row(node)[classes.clone()];
            row.iter_mut().zip(given).for_each(|(side, &score)| *side = score.into());
        }
    };
    Ok(Table::solve(&solver, known, run, load, |_, _| ())?.into_shares())
}

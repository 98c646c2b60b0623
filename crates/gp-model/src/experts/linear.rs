//! Ridge regressions of the labels on what the evidence holds about each node.

use gp_features::{Dense, Folds, Matrix, Ridge};
use gp_graph::Run;

use super::table::Table;
use crate::combine::Signal;
use crate::evidence::{Encoded, smoothed};
use crate::expert::{Definition, Fitted, Stage, Training};
use crate::regime::Regimes;
use crate::source::Source;

/// On all of a node's own features.
pub(super) const OWN: Definition = Definition {
    signals: &[Signal::fitted("own features", 0.4, 0.5)],
    trust: Regimes::of(0.0, 0.0, 1.0),
    source: Source::Features,
    stage: Stage::Evidence,
    copies: |evidence, _| evidence.features.iter().len(),
    fit: |training, run| ridge(&features(training).matrix, 1.0, training, run),
};

/// On the features averaged over several hops. With few labels it is the best.
pub(super) const SMOOTH: Definition = Definition {
    signals: &[Signal::fitted("smoothed features", 0.5, 0.5)],
    trust: Regimes::of(1.0, 0.0, 0.0),
    source: Source::NearbyFeatures,
    fit: |training @ Training { walk, evidence, .. }, run| {
        // The evidence was prepared before any label could tell which kinds of link to follow.
        let again = || smoothed(*walk, features(training).compressed(), run);
        let again = (evidence.relations.kinds > 1).then(again).transpose()?;
        ridge(again.as_ref().unwrap_or(&features(training).smooth), 1.0, training, run)
    },
    ..OWN
};

/// On a node's features beside their means one and two steps away. Each has weights of its own, so
/// neighbours need not be alike.
pub(super) const WIDE: Definition = Definition {
    signals: &[Signal::fitted("features at each step", 0.3, 0.5)],
    fit: |training, run| ridge(&features(training).wide, 2.0, training, run),
    ..SMOOTH
};

/// On which nodes a node is linked to. Nodes that share neighbours are often alike, even where
/// neighbours are not.
pub(super) const LINKS: Definition = Definition {
    signals: &[Signal::fitted("shared neighbours", 0.0, 0.4)],
    trust: Regimes::of(0.3, 1.0, 0.3),
    source: Source::LinkPatterns,
    stage: Stage::Evidence,
    copies: |evidence, plan| {
        let has_extras = evidence.features.is_some() || !evidence.relations.sides.is_empty();
        usize::from(plan.weighs_structure && has_extras)
    },
    fit: |training @ Training { walk, evidence, .. }, run| {
        ridge(&evidence.structure(walk.graph).links, 0.5, training, run)
    },
};

pub(super) fn features<'a>(training: &Training<'a>) -> &'a Encoded {
    training.evidence.features.as_ref().expect("an expert on features has no copy without them")
}

pub(super) fn ridge(matrix: &Matrix, penalty: f32, training: &Training, run: &Run) -> Fitted {
    let (batch, labels) = (training.batch, &training.batch.labels);
    let known = matrix.select(&Vec::from_iter(labels.iter().map(|label| label.node.index())));
    let targets =
        Dense::from_rows(labels.len(), batch.classes, |at, row| row[labels[at].class] = 1.0);
    let folds = Folds { hidden_from: &batch.hidden_from(), count: batch.folds().len() };
    let model = Ridge::fit(&known, &targets, folds, penalty, run)?;
    Table::standardised(model.predict(matrix), training, run)
}

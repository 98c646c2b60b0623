//! How near a node's features lie to the centre of each class, where the classes are those that
//! the earlier experts believe. So the unknown nodes teach too.

use gp_features::{Dense, sum_over};

use super::linear::features;
use super::table::Table;
use crate::combine::Signal;
use crate::expert::{Definition, Stage, Training};
use crate::regime::Regimes;
use crate::source::Source;

pub(super) const OWN: Definition = Definition {
    signals: &[Signal::fitted("class centres", 0.25, 0.5)],
    trust: Regimes::of(1.0, 0.4, 2.4),
    source: Source::Features,
    stage: Stage::Taught,
    copies: |evidence, plan| usize::from(evidence.features.is_some() && plan.teaches),
    fit: |training, run| Table::standardised(nearness(training), training, run),
};

pub(super) const SMOOTH: Definition = Definition {
    signals: &[Signal::fitted("smoothed class centres", 0.25, 0.5)],
    trust: Regimes::of(1.0, 0.0, 0.0),
    source: Source::NearbyFeatures,
    fit: |training, run| {
        let mut scores = training.walk.smooth(nearness(training), 4, run)?;
        scores.centre();
        Table::standardised(scores, training, run)
    },
    ..OWN
};

/// Each centred row's product with the direction of each class's centre, which it has no part in.
fn nearness(training: &Training) -> Dense {
    let (matrix, beliefs) = (&features(training).matrix, training.beliefs.expect("it is taught"));
    let (nodes, means) = (beliefs.rows() as f32, beliefs.means());
    let mut parts = beliefs.clone();
    parts.update(|_, row| {
        let terms = row.iter_mut().zip(&means);
        terms.for_each(|(it, mean)| *it = (*it / mean.max(1e-12) - 1.0) / nodes);
    });
    let centres = matrix.transposed_times(&parts);
    let lengths = sum_over(centres.rows(), centres.columns(), |row, sums| {
        sums.iter_mut().zip(centres.row(row)).for_each(|(sum, value)| *sum += value * value);
    });
    let scales = Vec::from_iter(lengths.iter().map(|square| (square + 1e-12).sqrt().recip()));
    let (mut scores, spreads) = (matrix.times(&centres), matrix.spreads());
    scores.centre();
    scores.update(|node, row| {
        let terms = row.iter_mut().zip(parts.row(node)).zip(&scales);
        terms.for_each(|((score, part), scale)| *score = (*score - spreads[node] * part) * scale);
    });
    scores.centre();
    scores
}

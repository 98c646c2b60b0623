//! How far to trust the method when there are too few labels to hold out.
//!
//! The method's own answer stands in for the truth. Labels are drawn from it afresh, as many as
//! were known, and the method runs again. A graph with one clear cluster a class gives the same
//! answer twice; one with many more clusters than classes does not.

use gp_graph::{Cancelled, ClassId, Labels, Run};
use rand::seq::IndexedRandom;

use super::field::{Field, Setting};
use super::sample::sample;
use crate::calibrate::{Calibrator, Prior};
use crate::lanes::LANES;
use crate::reach::Hears;

/// Real classes follow clusters less closely than the method's own answer does.
const DISCOUNT: f32 = 0.84;
const TRUST_LIMITS: (f32, f32) = (0.1, 2.0);
/// A rehearsal counts for more than the handful of labels that can be held out beside it.
const STIFFNESS: f32 = 20.0;
const MOST_NODES: usize = 512;
/// One draw is noisy, so a small job makes as many as fit this, in classes times nodes and edges.
const WORK: usize = 8000;
const MOST_DRAWS: usize = 16;

/// Sets the calibrator's trust so that its mean confidence is the accuracy that a rehearsal suggests.
pub(super) fn rehearse(
    setting: &Setting,
    field: &Field,
    known: &Labels,
    calibrator: &mut Calibrator,
    run: &Run,
) -> Result<(), Cancelled> {
    let run = &run.child("rehearsal", 0);
    let reached =
        sample(setting.graph, &field.batch.reach[0], run.seed, |hears| hears != Hears::Nothing);
    let nodes: Vec<_> =
        reached.iter().copied().step_by(reached.len().div_ceil(MOST_NODES)).collect();
    let first = field.evidence(0, &nodes, calibrator);
    let answers = |calibrator: &Calibrator, evidence: &[_]| -> Vec<(ClassId, f32)> {
        let blocks = evidence.iter().zip(nodes.chunks(LANES));
        blocks.flat_map(|(evidence, nodes)| calibrator.answers(evidence, nodes.len())).collect()
    };

    let mut pretended = known.keeping([]);
    let mut members = vec![Vec::new(); known.class_count()];
    for (&node, (class, _)) in nodes.iter().zip(answers(calibrator, &first)) {
        pretended.set(node, Some(known[node].unwrap_or(class)));
        members[known[node].unwrap_or(class)].push(node);
    }
    let mut stream = run.seed.stream();
    let size = (setting.graph.node_count() + setting.graph.edge_count()) * known.class_count();
    let (draws, mut skill) = ((WORK / size).clamp(1, MOST_DRAWS), 0.0);
    for _ in 0..draws {
        let mut drawn = known.keeping([]);
        for (node, class) in known.known() {
            drawn.set(members[class].choose(&mut stream).copied().unwrap_or(node), Some(class));
        }
        let again = Field::new(setting, &field.walk, &drawn, &[&[]], run)?;
        let again = answers(calibrator, &again.evidence(0, &nodes, calibrator));
        let unknown =
            nodes.iter().zip(again).filter(|&(&node, _)| drawn[node].or(known[node]).is_none());
        let pairs = unknown.filter_map(|(&node, (class, _))| Some((pretended[node]?, class)));
        skill +=
            agreement_beyond_chance(&Vec::from_iter(pairs), known.class_count()) / draws as f32;
    }
    let guess = 1.0 / known.class_count() as f32;
    let accuracy = guess + DISCOUNT * skill * (1.0 - guess);

    let (mut low, mut high) = TRUST_LIMITS;
    for _ in 0..7 {
        let trust = (low + high) / 2.0;
        calibrator.set_trust(Prior { mean: trust, stiffness: STIFFNESS });
        let confidences = answers(calibrator, &first).into_iter().map(|(_, confidence)| confidence);
        if confidences.sum::<f32>() / nodes.len() as f32 > accuracy {
            high = trust
        } else {
            low = trust
        }
    }
    Ok(())
}

/// Cohen's kappa, at least 0, and shrunk a little when there are few pairs.
fn agreement_beyond_chance(pairs: &[(ClassId, ClassId)], classes: usize) -> f32 {
    let count = pairs.len() as f32;
    let mut shares = vec![0.0; classes];
    pairs.iter().for_each(|&(first, _)| shares[first] += 1.0 / count);
    let by_chance: f32 = pairs.iter().map(|&(_, second)| shares[second]).sum();
    let agreeing = pairs.iter().filter(|(first, second)| first == second).count() as f32;
    ((agreeing - by_chance) / (count - by_chance + 0.5)).max(0.0)
}

//! The answer for one set.

use gp_graph::{NodeId, memory};

use super::chance::Bins;
use super::deal::{ANSWER, Deal, Row};
use super::degrees::Strata;
use super::recovery::Recovery;

/// A node that may belong to the set.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The node.
    pub node: NodeId,
    /// The logarithm of the odds that it belongs. Without known negatives, only differences mean anything.
    pub score: f32,
    /// The standard deviations by which that exceeds the mean of the candidates of like degree.
    pub z_score: f32,
    /// The share of the candidates down to this one that chance alone would put as high.
    pub false_discovery_rate: f32,
}

/// A score for each node that is not known to be in a set or out of it.
#[derive(Debug, Clone)]
pub struct Ranking {
    /// In the order of the nodes.
    candidates: Vec<Candidate>,
    recovery: Option<Recovery>,
}

impl Ranking {
    pub(super) fn new(
        deal: &Deal,
        strata: &Strata,
        scores: &[Row],
        (bins, rates): (Bins, &[f32]),
        recovery: Option<Recovery>,
    ) -> Self {
        let mut sums = vec![[0.0; 3]; strata.count()];
        for node in deal.candidates() {
            let (sums, score) =
                (&mut sums[usize::from(strata.of[node])], f64::from(scores[node][ANSWER]));
            *sums = [sums[0] + 1.0, sums[1] + score, sums[2] + score * score];
        }
        let standards = Vec::from_iter(sums.iter().map(|&[count, sum, squares]| {
            let variance = squares / count - (sum / count).powi(2);
            (
                (sum / count) as f32,
                if variance > 1e-8 { variance.sqrt().recip() as f32 } else { 0.0 },
            )
        }));
        let mut candidates = memory::with_capacity(deal.candidate_count());
        candidates.extend(deal.candidates().map(|node| {
            let (score, (mean, scale)) =
                (scores[node][ANSWER], standards[usize::from(strata.of[node])]);
            let (z_score, false_discovery_rate) = ((score - mean) * scale, rates[bins.of(score)]);
            Candidate { node, score, z_score, false_discovery_rate }
        }));
        Self { candidates, recovery }
    }

    /// All candidates, in the order of their nodes.
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// The first `top` of them by score. Ties go to the lower node.
    pub fn best(&self, top: usize) -> Vec<Candidate> {
        // Whole numbers sort several times as fast as floats with a tie-break.
        let key = |(at, it): (usize, &Candidate)| {
            let bits = it.score.to_bits();
            let descending = if it.score.is_sign_negative() { bits } else { !bits & u32::MAX >> 1 };
            u64::from(descending) << 32 | at as u64
        };
        let mut keys = memory::collect(self.candidates.iter().enumerate().map(key));
        if top < keys.len() {
            keys.select_nth_unstable(top);
            keys.truncate(top);
        }
        keys.sort_unstable();
        memory::collect(keys.iter().map(|&key| self.candidates[key as u32 as usize]))
    }

    /// How the held-out seeds fared, unless there is only one seed or no candidate.
    pub fn recovery(&self) -> Option<&Recovery> {
        self.recovery.as_ref()
    }
}

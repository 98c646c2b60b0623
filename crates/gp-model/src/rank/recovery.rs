//! Where the held-out seeds came in the ranking, and so what to expect of it.

use gp_graph::{Graph, NodeId};

use super::chance::Histogram;
use super::deal::{Deal, FOLDS, Known, Row};
use super::degrees::Strata;
use crate::held_out::wilson_interval;

/// Without known negatives, nothing tells how many members are still to be found. This share of
/// the seeds is assumed.
const UNFOUND: f64 = 0.5;

/// How the seeds fared when they were held out, a fifth at a time.
#[derive(Debug, Clone)]
pub struct Recovery {
    /// How likely it is that nodes of like degree drawn at random would fare as well; or that
    /// negatives would, if [`has_negatives`](Self::has_negatives).
    pub p_value: f64,
    candidates: usize,
    /// By score, and by degree alone.
    seeds: [Vec<Place>; 2],
    negatives: [Vec<Place>; 2],
}

/// The number of candidates above a node, and of those level with it.
type Place = [usize; 2];

/// What to expect of the first rows of a ranking.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Expected {
    /// The number of rows.
    pub top: usize,
    /// The number of members among all candidates that the precision and the interval assume.
    pub members: f64,
    /// The share of those members that the rows hold.
    pub recall: f64,
    /// A 95% interval for that.
    pub interval: (f64, f64),
    /// The share of the rows that are members.
    pub precision: f64,
    /// The recall of as many rows by degree alone.
    pub recall_by_degree: f64,
    /// Their precision.
    pub precision_by_degree: f64,
}

impl Expected {
    /// The mean of those of some independent sets, if there are any.
    pub fn mean(sets: &[Self]) -> Option<Self> {
        let mean = |of: fn(&Self) -> f64| sets.iter().map(of).sum::<f64>() / sets.len() as f64;
        let (recall, width) =
            (mean(|it| it.recall), mean(|it| (it.interval.1 - it.interval.0).powi(2)));
        let half = (width / sets.len() as f64).sqrt() / 2.0;
        Some(Self {
            top: sets.iter().map(|it| it.top).max()?,
            members: mean(|it| it.members),
            recall,
            interval: ((recall - half).max(0.0), (recall + half).min(1.0)),
            precision: mean(|it| it.precision),
            recall_by_degree: mean(|it| it.recall_by_degree),
            precision_by_degree: mean(|it| it.precision_by_degree),
        })
    }
}

impl Recovery {
    pub(super) fn new(
        (graph, strata): (&Graph, &Strata),
        deal: &Deal,
        (scores, histogram): (&[Row], &Histogram),
        p_value: f64,
    ) -> Self {
        let mut known =
            Vec::from_iter(deal.positives.iter().chain(&deal.negatives).map(|it| it.node));
        known.sort_by_key(|&node| std::cmp::Reverse(graph.degree(node)));
        let from = |degree: usize| {
            let count = |nodes: &[NodeId]| nodes.partition_point(|&it| graph.degree(it) >= degree);
            count(&strata.nodes) - count(&known)
        };
        let by_degree = |it: &Known| {
            let above = from(graph.degree(it.node) + 1);
            [above, from(graph.degree(it.node)) - above]
        };
        let by_score = |it: &Known| histogram.place(it.fold, scores[it.node][it.fold]);
        let places = |all: &[Known]| {
            [all.iter().map(by_score).collect(), all.iter().map(by_degree).collect()]
        };
        let negatives = places(if deal.has_negatives() { &deal.negatives } else { &[] });
        let (seeds, candidates) = (places(deal.held_out()), deal.candidate_count());
        Self { p_value, candidates, seeds, negatives }
    }

    /// The number of held-out seeds.
    pub fn seeds(&self) -> usize {
        self.seeds[0].len()
    }

    /// Whether enough negatives were known to set the seeds against them, and not against all nodes.
    pub fn has_negatives(&self) -> bool {
        !self.negatives[0].is_empty()
    }

    /// What the first `top` rows should hold, if the members still to be found are like the seeds.
    pub fn expected(&self, top: usize) -> Expected {
        let (top, seeds) = (top.min(self.candidates), self.seeds() as f64);
        let hits = |places: &Vec<Place>| {
            // A held-out node takes a candidate's place, so with all rows it is surely among them.
            let rows = if top == self.candidates { top + 1 } else { top };
            let chance = |&[above, level]: &Place| {
                (rows.saturating_sub(above) as f64 / (level + 1) as f64).min(1.0)
            };
            places.iter().map(chance).fold(0.0, |sum, chance| sum + chance)
        };
        let members = match self.negatives[0].len() {
            0 => (UNFOUND * seeds).ceil().min(self.candidates as f64),
            negatives => self.candidates as f64 * seeds / (seeds + negatives as f64),
        };
        let [(recall, precision), (recall_by_degree, precision_by_degree)] = [0, 1].map(|way| {
            let (right, wrong) = (hits(&self.seeds[way]), hits(&self.negatives[way]));
            let precision = match self.has_negatives() {
                true => right / (right + wrong).max(1e-9),
                false => (right / seeds * members / top.max(1) as f64).min(1.0),
            };
            (right / seeds, precision)
        });
        // Both the seeds and the members still to be found are samples.
        let one = members.max(1.0).recip();
        let (low, high) = wilson_interval(recall, (seeds.recip() + one).recip());
        // The answer has more seeds than a fold, and at best each finds members of its own.
        let high = 1.0 - (1.0 - high).powf(FOLDS.len() as f64 / (FOLDS.len() - 1) as f64);
        // Members are found whole.
        let least = f64::from(top == self.candidates).min(recall);
        let interval = ((low - one / 2.0).max(least), (high + one / 2.0).min(1.0));
        Expected {
            top,
            members,
            recall,
            interval,
            precision,
            recall_by_degree,
            precision_by_degree,
        }
    }
}

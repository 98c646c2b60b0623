//! Deals the seeds into the eight columns that every sweep carries for a set.

use std::ops::Range;

use gp_graph::{NodeId, Seed};
use rand::seq::{IndexedRandom, SliceRandom};

use super::degrees::Strata;
use super::seeds::Seeds;

pub(super) const COLUMNS: usize = 8;
/// The column with all seeds.
pub(super) const ANSWER: usize = 0;
/// Those that each hide a part of them.
pub(super) const FOLDS: Range<usize> = 1..6;
/// Those with random nodes of like degree in their place.
pub(super) const DECOYS: Range<usize> = 6..8;

/// Fewer known negatives than this cannot stand for all others.
const TELLING_NEGATIVES: usize = 10;

/// A number for each column.
pub(super) type Row = [f32; COLUMNS];

/// A node that is known to be in the set, or out of it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Known {
    pub node: NodeId,
    /// Their mean is 1.
    pub weight: f32,
    /// The column that does not see it.
    pub fold: usize,
}

pub(super) struct Deal {
    pub positives: Vec<Known>,
    pub negatives: Vec<Known>,
    /// For each column of decoys, one for each of the positives.
    decoys: Vec<Vec<NodeId>>,
    /// Whether a node is neither.
    pub is_candidate: Vec<bool>,
}

impl Deal {
    pub fn new(seeds: &Seeds, strata: &Strata, seed: Seed) -> Self {
        let mut stream = seed.child("folds of seeds", 0).stream();
        let mut is_candidate = vec![true; strata.nodes.len()];
        let mut deal = |mut nodes: Vec<(NodeId, f32)>| {
            nodes.iter().for_each(|it| is_candidate[it.0] = false);
            nodes.shuffle(&mut stream);
            // Each fold gets its share of the hubs.
            nodes.sort_by_key(|it| strata.of[it.0]);
            let dealt = nodes.into_iter().zip(FOLDS.cycle());
            Vec::from_iter(dealt.map(|((node, weight), fold)| Known { node, weight, fold }))
        };
        let positives = deal(seeds.positives().to_vec());
        let negatives = deal(seeds.negatives().iter().map(|&node| (node, 1.0)).collect());
        let mut draw = |_| {
            let alike = positives.chunk_by(|a, b| strata.of[a.node] == strata.of[b.node]);
            let drawn =
                alike.map(|them| strata.around(them[0].node).sample(&mut stream, them.len()));
            Vec::from_iter(drawn.flatten().copied())
        };
        Self { decoys: DECOYS.map(&mut draw).collect(), positives, negatives, is_candidate }
    }

    /// Whether the positives are told from the known negatives, and not from all other nodes.
    pub fn has_negatives(&self) -> bool {
        self.negatives.len() >= TELLING_NEGATIVES
    }

    /// The positives whose fold has another.
    pub fn held_out(&self) -> &[Known] {
        if self.positives.len() > 1 { &self.positives } else { &[] }
    }

    /// The seeds of a column, with their weights.
    pub fn seeds(&self, column: usize) -> impl Iterator<Item = (NodeId, f32)> + Clone {
        let decoys = column.checked_sub(DECOYS.start).map(|at| &self.decoys[at]);
        let seen = self.positives.iter().enumerate().filter(move |it| it.1.fold != column);
        seen.map(move |(at, it)| (decoys.map_or(it.node, |decoys| decoys[at]), it.weight))
    }

    pub fn candidates(&self) -> impl Iterator<Item = NodeId> + Clone {
        (0..self.is_candidate.len()).map(NodeId::new).filter(|&node| self.is_candidate[node])
    }

    pub fn candidate_count(&self) -> usize {
        self.is_candidate.len() - self.positives.len() - self.negatives.len()
    }
}

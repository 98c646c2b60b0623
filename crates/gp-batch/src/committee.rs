//! Committees: a tree method runs on several spanning forests, and the forests vote.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use gp_graph::{ClassId, Graph, Labels, Run, memory};
use gp_trees::{Forest, NearestLabels, TreeKind, TreeSampler};
use rayon::prelude::*;

use crate::{Question, Result, Scorer, Scores};

/// How many trees a thread draws at most between two counts of the votes.
const TREES_PER_THREAD: usize = 9;

/// A member's answer for each node of a question.
type Ballot = Vec<Option<ClassId>>;

/// Which trees vote, and how many.
///
/// Member `i` depends only on the seed and on `i`, and votes are whole numbers, so the result is
/// the same on any number of threads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Committee {
    /// The number of trees. A kind that involves no chance is drawn only once.
    pub trees: NonZeroU32,
    /// How they are drawn.
    pub kind: TreeKind,
    /// Whether a tree's weights are dropped once it is drawn, as in the thesis's NWWTA.
    pub unit_weights: bool,
}

impl Default for Committee {
    /// Seventeen random trees, with their weights.
    fn default() -> Self {
        let trees = const { NonZeroU32::new(17).unwrap() };
        Self { trees, kind: TreeKind::Random, unit_weights: false }
    }
}

impl Committee {
    /// Counts the votes of the trees, for each question. `member` labels the nodes of one forest,
    /// and abstains with `None`.
    ///
    /// # Errors
    /// When a member fails or the job is cancelled.
    pub fn vote(
        &self,
        graph: &Graph,
        questions: &[Question],
        run: &Run,
        member: impl Fn(&Forest, &Labels) -> Result<Vec<Option<ClassId>>> + Sync,
    ) -> Result<Vec<Scores>> {
        self.count_ballots(graph, questions, run, |forest| {
            let ballot = |question: &Question| {
                let labels = member(forest, question.known)?;
                Ok(memory::collect(question.about.iter().map(|&node| labels[node])))
            };
            questions.iter().map(ballot).collect()
        })
    }

    /// `member` gives one forest's ballot for each question.
    pub(crate) fn count_ballots(
        &self,
        graph: &Graph,
        questions: &[Question],
        run: &Run,
        member: impl Fn(&Forest) -> Result<Vec<Ballot>> + Sync,
    ) -> Result<Vec<Scores>> {
        let sampler = TreeSampler::new(graph, self.kind).for_lines();
        let trees = if sampler.is_deterministic() { 1 } else { self.trees.get() as usize };
        let done = AtomicU64::new(0);
        let ballots_of = |runs: &[Run]| {
            let ballots = sampler.sample_each(runs).map(|forest| {
                run.report("drawing trees", done.fetch_add(1, Relaxed), trees as u64)?;
                let forest = forest?;
                member(&if self.unit_weights { forest.with_unit_weights() } else { forest })
            });
            ballots.collect::<Result<Vec<_>, _>>()
        };

        let table_for =
            |asked: &Question| Scores::zeros(asked.about.len(), asked.known.class_count());
        let mut votes: Vec<_> = questions.iter().map(table_for).collect();
        // Voting in waves bounds the ballots kept, and passes over the tables once a wave.
        let threads = rayon::current_num_threads();
        let wave = trees.div_ceil(trees.div_ceil(TREES_PER_THREAD * threads));
        for first in (0..trees).step_by(wave) {
            let members = first..trees.min(first + wave);
            let runs: Vec<_> = members.map(|tree| run.child("member", tree)).collect();
            let shares = runs.par_chunks(runs.len().div_ceil(threads));
            let shares: Vec<_> = shares.map(ballots_of).collect::<Result<_, _>>()?;
            for (question, votes) in votes.iter_mut().enumerate() {
                let ballots: Vec<_> =
                    shares.iter().flatten().map(|member| &member[question][..]).collect();
                votes.par_rows_mut().enumerate().for_each(|(place, row)| {
                    let cast = ballots.iter().filter_map(|ballot| ballot[place]);
                    cast.for_each(|class| row[class] += 1.0);
                });
            }
        }
        Ok(votes)
    }
}

/// The weighted tree algorithm: each tree of a committee is laid out as a line, on which a node
/// takes the known label that is nearest in resistance.
///
/// # Complexity
/// `O(nodes)` for each tree, after drawing it.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", chapter 3.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Wta(pub Committee);

impl Scorer for Wta {
    fn scores(&self, graph: &Graph, questions: &[Question], run: &Run) -> Result<Vec<Scores>> {
        questions.iter().try_for_each(|question| question.known.check_fits(graph))?;
        let list = |question: &Question| question.known.known().collect();
        let known: Vec<Vec<_>> = questions.iter().map(list).collect();
        self.0.count_ballots(graph, questions, run, |forest| {
            let nearest = NearestLabels::on(forest);
            let ballots = (questions.iter().zip(&known))
                .map(|(question, known)| nearest.find(known, question.about.iter().copied()));
            Ok(ballots.collect())
        })
    }
}

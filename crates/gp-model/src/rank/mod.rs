//! Ranks the nodes by how likely they belong with some seeds.

mod beyond;
mod chance;
mod deal;
mod degrees;
mod experts;
mod nearest;
mod ranking;
mod recovery;
mod seeds;
mod spread;
mod weigh;

use std::fmt;
use std::sync::Arc;

use gp_features::Dense;
use gp_graph::{Graph, GraphError, NodeId, Run};
use rayon::prelude::*;

use self::chance::{Histogram, p_value};
use self::deal::{COLUMNS, Deal};
use self::degrees::Strata;
pub use self::nearest::Nearest;
pub use self::ranking::{Candidate, Ranking};
pub use self::recovery::{Expected, Recovery};
pub use self::seeds::Seeds;
use self::spread::{STEPS, Size, Spread};
pub use self::weigh::Ground;
use self::weigh::{Combiner, Signals};
use crate::error::ModelError;
use crate::evidence::Evidence;
use crate::plan::CACHED_SCORES;
use crate::sweep::Walk;
use crate::weights::Weights;

/// The tables of a set that are in memory at once.
const TABLES: usize = STEPS + 4;
const MOST_SETS_AT_ONCE: usize = 4;

/// Ranks the nodes of one graph, for any number of sets.
///
/// # Complexity
/// Seven sweeps of eight columns for a set, and 320 bytes a node. Features, links or known negatives
/// add up to eight fits of a [`Model`](crate::Model) of two classes.
///
/// # Example
/// ```
/// use gp_model::gp_graph::{Graph, NodeId, Run};
/// use gp_model::{Ranker, Seeds};
///
/// // Two triangles joined by an edge.
/// let graph = Graph::from_edges(6, [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (4, 5), (3, 5)])?;
/// let ranking = Ranker::new(&graph).rank(&Seeds::new([NodeId(4), NodeId(5)]), &Run::default())?;
/// assert_eq!(ranking.best(1)[0].node, NodeId(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Ranker<'g> {
    graph: &'g Graph,
    evidence: Arc<Evidence>,
    weights: Arc<Weights>,
    sizes: Vec<Size>,
    strata: Strata,
}

/// Why a candidate has its score.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Grounds {
    /// What each ground adds to the score, beyond what it adds to that of the mean candidate.
    pub parts: Vec<(Ground, f32)>,
    /// The seeds that short walks from the candidate reach, each with its share of all that they
    /// reach. The largest come first.
    pub seeds: Vec<(NodeId, f32)>,
}

/// What a set's ranking was made from.
struct Workings<'a> {
    walk: Walk<'a>,
    deal: &'a Deal,
    signals: Signals<'a>,
    combiner: Combiner,
}

impl<'g> Ranker<'g> {
    /// For a graph of which nothing else is known.
    pub fn new(graph: &'g Graph) -> Self {
        Self::with_evidence(graph, Arc::default()).expect("no evidence fits any graph")
    }

    /// With features or links.
    ///
    /// # Errors
    /// When the evidence is another graph's.
    pub fn with_evidence(graph: &'g Graph, evidence: Arc<Evidence>) -> Result<Self, ModelError> {
        evidence.check_fits(graph)?;
        let weights = Arc::new(Weights::likely(graph));
        let (sizes, strata) = (Size::of_all(Walk::new(graph, &weights)), Strata::new(graph));
        Ok(Self { graph, evidence, weights, sizes, strata })
    }

    /// Scores every node that `seeds` does not name.
    ///
    /// # Errors
    /// When there is no seed, one does not exist, memory cannot hold the job, or it is cancelled.
    pub fn rank(&self, seeds: &Seeds, run: &Run) -> Result<Ranking, ModelError> {
        Ok(self.rank_each(std::slice::from_ref(seeds), run, |_, ranking| ranking)?.remove(0))
    }

    /// What `keep` makes of the number and the ranking of each set. Sets share sweeps, but each gets
    /// the ranking that it would get alone.
    ///
    /// # Errors
    /// As for [`rank`](Self::rank).
    pub fn rank_each<T: Send>(
        &self,
        sets: &[Seeds],
        run: &Run,
        keep: impl Fn(usize, Ranking) -> T + Sync,
    ) -> Result<Vec<T>, ModelError> {
        let cached = CACHED_SCORES / (COLUMNS * self.graph.node_count().max(1));
        let shares_sweeps = cached > 1 && !sets.iter().any(|it| self.needs_experts(it));
        let at_once = if shares_sweeps { cached.min(MOST_SETS_AT_ONCE) } else { 1 };
        // A large graph, or a model, keeps all threads busy with one set.
        let round = if shares_sweeps { 4 * rayon::current_num_threads() * at_once } else { 1 };
        let mut kept = Vec::new();
        for some in sets.chunks(round) {
            run.report("sets", kept.len() as u64, sets.len() as u64)?;
            let done = kept.len();
            let batches = some.par_chunks(at_once).enumerate().map(|(batch, sets)| {
                self.together(sets, run, |at, it, _| keep(done + batch * at_once + at, it))
            });
            let found: Vec<_> = batches.collect::<Result<_, _>>()?;
            kept.extend(found.into_iter().flatten());
        }
        Ok(kept)
    }

    /// The ranking, and why `node` has its score there.
    ///
    /// # Errors
    /// Also when the node does not exist.
    pub fn explain(
        &self,
        seeds: &Seeds,
        node: NodeId,
        run: &Run,
    ) -> Result<(Ranking, Grounds), ModelError> {
        if node.index() >= self.graph.node_count() {
            let (node, nodes) = (node.index(), self.graph.node_count());
            return Err(GraphError::NoSuchNode { node, nodes }.into());
        }
        let explain = |_, ranking, Workings { walk, deal, signals, combiner }: Workings| {
            let parts = combiner.parts(signals, deal, node);
            (ranking, Grounds { parts, seeds: reached(walk, seeds, node) })
        };
        Ok(self.together(std::slice::from_ref(seeds), run, explain)?.remove(0))
    }

    fn needs_experts(&self, seeds: &Seeds) -> bool {
        let Evidence { features, relations, .. } = &*self.evidence;
        features.is_some() || !relations.sides.is_empty() || !seeds.negatives().is_empty()
    }

    /// Ranks `sets` in the same sweeps. One that needs the experts must come alone.
    fn together<T>(
        &self,
        sets: &[Seeds],
        run: &Run,
        keep: impl Fn(usize, Ranking, Workings) -> T,
    ) -> Result<Vec<T>, ModelError> {
        let (graph, strata, nodes) = (self.graph, &self.strata, self.graph.node_count());
        for seeds in sets {
            seeds.positives().first().ok_or(ModelError::NoLabels)?;
            seeds.check_fits(graph)?;
        }
        ModelError::check_memory(TABLES * nodes, COLUMNS * sets.len())?;
        let deals = Vec::from_iter(sets.iter().map(|seeds| Deal::new(seeds, strata, run.seed)));
        let consult = || experts::consult(graph, &self.evidence, &deals[0], run);
        let opinions = self.needs_experts(&sets[0]).then(consult).transpose()?;
        let walk = Walk::new(graph, opinions.as_ref().map_or(&self.weights, |it| &it.weights));
        let own_sizes = opinions.as_ref().map(|_| Size::of_all(walk));
        let spread = Spread::new(walk, own_sizes.as_ref().unwrap_or(&self.sizes), &deals, run)?;

        let experts = opinions.as_ref().map(|it| &it.odds[..]);
        let prior = |(set, deal)| {
            (Signals { spread: &spread, set, experts }, Combiner::prior(deal, experts.is_some()))
        };
        let mut fits = Vec::from_iter(deals.iter().enumerate().map(prior));
        let mut p_values = Vec::new();
        for (set, scores) in Combiner::scores(&fits, nodes).into_iter().enumerate() {
            let (deal, (signals, combiner)) = (&deals[set], &mut fits[set]);
            p_values.push(p_value(deal, strata, &scores));
            *combiner = combiner.fit(*signals, deal, &scores, run.seed);
        }

        let rank = |(set, mut scores): (usize, Vec<_>)| {
            let (deal, (signals, combiner), p_value) = (&deals[set], fits[set], p_values[set]);
            if experts.is_none() {
                beyond::order_by_distance(graph, deal, spread.reached(set), &mut scores);
            }
            let histogram = Histogram::new(deal, &scores);
            let rates = histogram.false_discovery_rates(deal, &scores, p_value);
            let recovery = (!deal.held_out().is_empty() && deal.candidate_count() > 0)
                .then(|| Recovery::new((graph, strata), deal, (&scores, &histogram), p_value));
            let ranking = Ranking::new(deal, strata, &scores, (histogram.bins, &rates), recovery);
            keep(set, ranking, Workings { walk, deal, signals, combiner })
        };
        Ok(Combiner::scores(&fits, nodes).into_iter().enumerate().map(rank).collect())
    }
}

/// Each seed's part in the sum of the steps at `node`. The walk is reversible, so one from the node
/// serves all seeds.
fn reached(walk: Walk, seeds: &Seeds, node: NodeId) -> Vec<(NodeId, f32)> {
    let mut step = Dense::zeros(walk.graph.node_count(), 1);
    step.row_mut(node.index())[0] = 1.0;
    let mut parts = Vec::from_iter(seeds.positives().iter().map(|seed| (seed.0, 0.0)));
    for _ in 0..STEPS {
        step = walk.mean(&step);
        for (part, &(seed, weight)) in parts.iter_mut().zip(seeds.positives()) {
            part.1 += weight * walk.degree(seed).sqrt() * step.row(seed.index())[0];
        }
    }
    parts.retain(|part| part.1 > 0.0);
    let total: f32 = parts.iter().map(|part| part.1).sum();
    parts.iter_mut().for_each(|part| part.1 /= total);
    parts.sort_by(|a, b| b.1.total_cmp(&a.1));
    parts
}

impl fmt::Debug for Ranker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nodes = self.graph.node_count();
        f.debug_struct("Ranker").field("nodes", &nodes).field("evidence", &self.evidence).finish()
    }
}

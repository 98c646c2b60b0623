//! All the experts, fitted for one batch of folds.

use gp_graph::{Cancelled, NodeId, Run};

use crate::batch::Batch;
use crate::combine::{Combiner, Signal};
use crate::expert::{Expert, Query, Training};
use crate::experts::EXPERTS;
use crate::lanes::{LANES, Lane};
use crate::plan::Plan;
use crate::reach::Reached;
use crate::sweep::{Block, Walk};

/// Those of all experts, in the order of their values.
pub(crate) fn signals() -> Vec<Signal> {
    EXPERTS.iter().flat_map(|expert| expert.signals).copied().collect()
}

pub(crate) struct Ensemble {
    pub batch: Batch,
    pub experts: Vec<Box<dyn Expert>>,
}

impl Ensemble {
    pub fn fit(walk: Walk, batch: Batch, plan: &Plan, run: &Run) -> Result<Self, Cancelled> {
        let training = &Training { walk, batch: &batch, plan };
        let experts = EXPERTS.iter().map(|expert| (expert.fit)(training, run));
        Ok(Self { experts: experts.collect::<Result<_, _>>()?, batch })
    }

    /// The values of all signals in `fold`, for each block of the sorted `nodes`.
    pub fn score_all(&self, walk: Walk, fold: usize, nodes: &[NodeId]) -> Vec<Vec<Lane>> {
        let mut scoring = self.scoring(walk, fold, None);
        nodes.chunks(LANES).map(|nodes| scoring.score(nodes).to_vec()).collect()
    }

    /// Prepares to score blocks in `fold`. Signals to which a `combiner` gives no weight are left out.
    pub fn scoring<'a>(
        &'a self,
        walk: Walk<'a>,
        fold: usize,
        combiner: Option<&Combiner>,
    ) -> Scoring<'a> {
        let signals = signals();
        let idle = Vec::from_iter(
            combiner.iter().flat_map(|it| it.score_weights()).filter(|it| it.1 == 0.0),
        );
        let wanted = signals.iter().map(|signal| !idle.contains(&(signal.name, 0.0))).collect();
        let values = vec![Lane::ZERO; Signal::total_width(&signals, self.batch.classes)];
        let scratch = Block::new(self.batch.columns_of(fold).end);
        Scoring { ensemble: self, walk, fold, wanted, scratch, values }
    }
}

/// One thread's room for scoring.
pub(crate) struct Scoring<'a> {
    ensemble: &'a Ensemble,
    walk: Walk<'a>,
    fold: usize,
    wanted: Vec<bool>,
    scratch: Block,
    values: Vec<Lane>,
}

impl Scoring<'_> {
    /// The values of all signals at a block of `nodes`, which are in ascending order.
    pub fn score(&mut self, nodes: &[NodeId]) -> &[Lane] {
        let &mut Self { ensemble: Ensemble { batch, experts }, walk, fold, .. } = self;
        let mut reached = [Reached::ByNone; LANES];
        reached.iter_mut().zip(nodes).for_each(|(it, &node)| *it = batch.reach[fold].at(node));
        let degrees = Lane::padded(nodes.iter().map(|&node| walk.graph.degree(node) as f32));
        let (wanted, mut out) = (&self.wanted[..], &mut self.values[..]);
        let mut query = Query { walk, batch, fold, nodes, reached, degrees, signals: &[], wanted };
        for (expert, definition) in experts.iter().zip(EXPERTS) {
            (query.wanted, query.signals) =
                (&query.wanted[query.signals.len()..], definition.signals);
            let (own, rest) = out.split_at_mut(Signal::total_width(query.signals, batch.classes));
            expert.score(&query, &mut self.scratch, own);
            out = rest;
        }
        &self.values
    }
}

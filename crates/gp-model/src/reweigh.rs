//! Lets the held-out labels choose the weights of the edges: their power, and what the kinds and
//! the repeats of links count for.

use std::sync::Arc;

use gp_graph::{Cancelled, Graph, Run};

use crate::ensemble::Setting;
use crate::evidence::Evidence;
use crate::fit::{Problem, Trained};
use crate::sweep::Walk;
use crate::weights::{LogWeights, Weights};

/// The factor between the powers of the weights that are tried.
const POWER_STEP: f32 = 3.0;
/// Other weights must lower the held-out log-loss by this much.
const CLEAR_GAIN: f64 = 1.0;

/// The best weights, with the first stage of experts on them if a trial has left it.
pub(crate) fn choose_weights(
    problem: &Problem,
    graph: &Graph,
    evidence: &Evidence,
    run: &Run,
) -> Result<(Arc<Weights>, Option<Trained>), Cancelled> {
    let (relations, plan, logs) = (&evidence.relations, &problem.plan, LogWeights::of(graph));
    let likely = logs.as_ref().map_or(1.0, LogWeights::likely_power);
    let raised = |power| {
        let weights =
            logs.as_ref().map_or_else(|| Weights::new(graph, None), |it| it.raised(power));
        relations.without_unlike(graph, weights)
    };
    let best = Arc::new(raised(likely));
    if plan.folds == 0 {
        return Ok((best, None));
    }
    let mut contest = Contest { problem, graph, evidence, run, best, loss: None, trained: None };

    // The spread of weights that need no sharpening may be noise or the whole signal, which even
    // a few labels can tell.
    if logs.is_some() && (likely <= 1.0 || plan.tunes_similar_weights) {
        for power in [likely / POWER_STEP, likely * POWER_STEP] {
            if contest.offer(raised(power))?.has_won {
                break;
            }
        }
    }
    if let Some(repeated) = relations.by_repeats(graph, &contest.best) {
        contest.offer(repeated)?;
    }
    if relations.kinds > 1 {
        // Each kind is tried alone, and then counts by how much better than guessing it did.
        let (even, mut skills) = (Arc::clone(&contest.best), Vec::new());
        for kind in 0..relations.kinds {
            let alone = Vec::from_iter((0..relations.kinds).map(|it| f32::from(it == kind)));
            skills.push(contest.offer(relations.by_kind(graph, &even, &alone))?.skill);
        }
        let most = skills.iter().copied().fold(1e-9, f64::max);
        let factors = Vec::from_iter(skills.iter().map(|it| (it / most).max(0.0).powi(2) as f32));
        contest.offer(relations.by_kind(graph, &even, &factors))?;
    }
    Ok((contest.best, contest.trained))
}

struct Contest<'a> {
    problem: &'a Problem,
    graph: &'a Graph,
    evidence: &'a Evidence,
    run: &'a Run<'a>,
    best: Arc<Weights>,
    /// That of the best, once a rival has called for it.
    loss: Option<f64>,
    trained: Option<Trained>,
}

struct Verdict {
    has_won: bool,
    /// What the weights take off the log-loss of guessing by the classes' shares.
    skill: f64,
}

impl Contest<'_> {
    fn offer(&mut self, rival: Weights) -> Result<Verdict, Cancelled> {
        let to_beat = match self.loss {
            Some(loss) => loss,
            None => {
                let (trained, loss) = self.try_out(&self.best)?;
                self.trained = Some(trained);
                *self.loss.insert(loss)
            }
        };
        // Large experts are trained again, so that no two sets of them are in memory at once.
        self.trained.take_if(|_| self.problem.spare_folds() <= 0);
        let (trained, loss) = self.try_out(&rival)?;
        let shares = trained.ensemble.batch.shares();
        let classes = trained.examples.iter().flat_map(|block| block.classes());
        let skill = classes.map(|class| -f64::from(shares[class].ln())).sum::<f64>() - loss;
        let has_won = loss < to_beat - CLEAR_GAIN;
        if has_won {
            (self.best, self.loss, self.trained) = (Arc::new(rival), Some(loss), Some(trained));
        }
        Ok(Verdict { has_won, skill })
    }

    fn try_out(&self, weights: &Weights) -> Result<(Trained, f64), Cancelled> {
        let (walk, plan) = (Walk::new(self.graph, weights), &self.problem.plan);
        let setting = Setting { walk, evidence: self.evidence, plan };
        let trained = self.problem.train(setting, false, self.run)?;
        let loss = trained.ensemble.prior(setting, &trained.examples).fit(trained.examples.iter());
        Ok((trained, loss))
    }
}

//! How common each class is, and the one class of a component whose known labels are all alike.
//! Where no classes compete, the diffusion has nothing to compare, and this is nearly all there is.

use crate::combine::Signal;
use crate::expert::{Definition, Expert, Query, Stage, Training};
use crate::lanes::{Lane, vectorized};
use crate::reach::Reached;
use crate::regime::{Regime, Regimes};
use crate::source::Source;
use crate::sweep::Block;

pub(super) const EXPERT: Definition = Definition {
    signals: &[
        Signal::score("share of the labels", 0.1, 0.6),
        Signal::offset("share of the labels, where no label reaches"),
        Signal::score("the only class in the component", 1.0, 0.3),
        Signal::covariate("connected to a label", 0.3),
        Signal::covariate("connected to no label", 1.0),
    ],
    trust: Regimes::ALIKE,
    source: Source::ClassShares,
    stage: Stage::Graph,
    copies: |_, _| 1,
    fit: |Training { batch, .. }, _| {
        let logs = |share: f32| (share.ln(), (1.0 + 2.0 / share).ln());
        Ok(Box::new(ClassShares(batch.shares().into_iter().map(logs).collect())))
    },
};

/// The experts on features and on patterns of links leave the shares out, where the diffusion has them built in.
pub(super) const BESIDE_OTHERS: Definition = Definition {
    signals: &[Signal::offset("share of the labels, beside other evidence")],
    trust: Regimes::ALIKE.and(Regime::Graph, 0.0).and(Regime::Both, 0.7),
    stage: Stage::Evidence,
    copies: |evidence, plan| usize::from(evidence.features.is_some() || plan.weighs_structure),
    fit: |Training { batch, .. }, _| {
        Ok(Box::new(LogShares(batch.shares().into_iter().map(f32::ln).collect())))
    },
    ..EXPERT
};

struct LogShares(Vec<f32>);

impl Expert for LogShares {
    fn score(&self, query: &Query, _: &mut Block, out: &mut [Lane]) {
        let connected = query.mask(|reached| reached != Reached::ByNone);
        out.iter_mut().zip(&self.0).for_each(|(out, &log)| *out = connected * log);
    }
}

/// For each class, the logarithm of its share, and the score of being a component's only class,
/// which is enough to outweigh it.
struct ClassShares(Vec<(f32, f32)>);

impl Expert for ClassShares {
    fn score(&self, query: &Query, _: &mut Block, out: &mut [Lane]) {
        let [share, share_alone, only, connected, alone] = query.split(out);
        vectorized! {
            alone[0] = query.mask(|reached| reached == Reached::ByNone);
            connected[0] = Lane::splat(1.0) - alone[0];
            for (class, &(log, _)) in self.0.iter().enumerate() {
                (share[class], share_alone[class]) = (connected[0] * log, alone[0] * log);
                only[class] = Lane::ZERO;
            }
        }
        for (place, &reached) in query.reached.iter().enumerate() {
            if let Reached::ByOne(class) = reached {
                only[class].0[place] = self.0[class].1;
            }
        }
    }
}

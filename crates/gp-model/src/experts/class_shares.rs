//! How common each class is. It is nearly all that is known about a node that no label reaches.

use crate::combine::Signal;
use crate::expert::{Definition, Expert, Query, Training};
use crate::lanes::{Lane, vectorized};
use crate::reach::Reached;
use crate::sweep::Block;

pub(super) const EXPERT: Definition = Definition {
    signals: &[
        Signal::offset("share of the labels"),
        // The diffusion favours common classes too, so the more it counts, the less the offset must.
        Signal::score("share of the labels, where labels reach", -0.8, 0.3),
        Signal::covariate("connected to a label", 0.3),
        Signal::covariate("connected to no label", 1.0),
    ],
    fit: |Training { batch, .. }, _| {
        let mut sizes = vec![1.0; batch.classes];
        batch.labels.iter().for_each(|label| sizes[label.class] += 1.0);
        let mean = sizes.iter().sum::<f32>() / sizes.len() as f32;
        Ok(Box::new(LogShares(sizes.iter().map(|size| (size / mean).ln()).collect())))
    },
};

/// They count the hidden labels too, or each fold would make its own classes look rare.
struct LogShares(Vec<f32>);

impl Expert for LogShares {
    fn score(&self, query: &Query, _: &mut Block, out: &mut [Lane]) {
        let [share, share_reached, connected, alone] = query.split(out);
        vectorized! {
            alone[0] = query.mask(|reached| reached == Reached::ByNone);
            connected[0] = Lane::splat(1.0) - alone[0];
            for (class, &log) in self.0.iter().enumerate() {
                (share[class], share_reached[class]) = (Lane::splat(log), connected[0] * log);
            }
        }
    }
}

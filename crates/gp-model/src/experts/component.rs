//! The class of a component whose known labels are all alike, where diffusion has nothing to compare.

use crate::combine::Signal;
use crate::expert::{Definition, Expert, Query};
use crate::lanes::{Lane, ln_share};
use crate::reach::Reached;
use crate::sweep::Block;

pub(super) const EXPERT: Definition = Definition {
    signals: &[Signal::score("the only class in the component", 1.0, 0.65)],
    fit: |_, _| Ok(Box::new(OnlyClass)),
};

struct OnlyClass;

impl Expert for OnlyClass {
    fn score(&self, query: &Query, _: &mut Block, out: &mut [Lane]) {
        out.fill(Lane::ZERO);
        for (place, &reached) in query.reached.iter().enumerate() {
            if let Reached::ByOne(class) = reached {
                out[class].0[place] = ln_share(1.0, out.len()) - ln_share(0.0, out.len());
            }
        }
    }
}

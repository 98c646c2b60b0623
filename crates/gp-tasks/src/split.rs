//! Which labels a trial keeps.

use std::num::NonZeroUsize;

use gp_graph::{Labels, Seed};
use rand::seq::SliceRandom;

use crate::{Result, TaskError};

/// How many labels a method gets to see. It always gets at least one of each class.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Training {
    /// This share of the labels, between 0 and 1: one of each class, and the rest at random.
    Share(f64),
    /// This many of each class. A class that is too small keeps one label hidden, if it has two.
    PerClass(NonZeroUsize),
}

impl Training {
    /// A random choice among `all` labels.
    ///
    /// # Errors
    /// When the share is not between 0 and 1.
    pub fn draw(self, all: &Labels, seed: Seed) -> Result<Labels> {
        let mut shuffled: Vec<_> = all.known().collect();
        shuffled.shuffle(&mut seed.child("training", 0).stream());
        let (per_class, total) = match self {
            Self::Share(share) if share > 0.0 && share < 1.0 => {
                (1, (share * shuffled.len() as f64).round() as usize)
            }
            Self::Share(share) => return Err(TaskError::BadShare { share }),
            Self::PerClass(count) => (count.get(), 0),
        };
        let quota = |size: usize| per_class.min(size.saturating_sub(1)).max(1);
        let mut quotas: Vec<_> = all.class_sizes().into_iter().map(quota).collect();
        let (mut kept, rest): (Vec<_>, Vec<_>) = shuffled.into_iter().partition(|&(_, class)| {
            let wanted = quotas[class] > 0;
            quotas[class] -= usize::from(wanted);
            wanted
        });
        kept.extend(&rest[..total.saturating_sub(kept.len())]);
        Ok(all.keeping(kept.into_iter().map(|(node, _)| node)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draw_has_the_size_asked_for_and_every_class() {
        let class_of = |node: usize| [0, 1, 1, 1].get(node).copied().unwrap_or(2);
        let all = Labels::from_known(1100, (0..1000).map(|node| (node, class_of(node)))).unwrap();
        let sizes = |training: Training| training.draw(&all, Seed(1)).unwrap().class_sizes();
        assert_eq!(sizes(Training::PerClass(5.try_into().unwrap())), [1, 2, 5]);
        assert_eq!(sizes(Training::Share(0.001)), [1, 1, 1]);
        assert_eq!(sizes(Training::Share(0.2)).iter().sum::<usize>(), 200);
        for share in [0.0, 1.0, 5.0, f64::NAN] {
            assert!(Training::Share(share).draw(&all, Seed(1)).is_err());
        }
    }
}

//! Average precision with features and known negatives.

use anyhow::{Context, Result};
use gp_graph::Run;
use gp_tasks::gp_model::{Ranker, Seeds};
use gp_tasks::{Detection, Training};

use super::Ranking;
use crate::evidence::mean;
use crate::evidence::rivals::Rivals;
use crate::evidence::set::Set;
use crate::targets::Targets;

/// Each with the number of its rarer class.
const SETS: [(&str, usize); 3] = [("tolokers", 1), ("books", 1), ("german-credit", 0)];
const SHARES: [f64; 2] = [0.1, 0.5];

pub fn run(study: &Ranking, targets: &mut Targets) -> Result<()> {
    let (mut rivals, run) = (Rivals::start()?, &Run::default());
    for (name, rare) in SETS {
        let set = Set::read(&study.data, name)?;
        let ranker = Ranker::with_evidence(set.data.graph(), set.data.evidence(run)?)?;
        for share in SHARES {
            let mut pairs = Vec::new();
            for trial in 0..study.trials {
                let known = set.draw(Training::Share(share), trial, study.seed(name))?;
                let those = |are: bool| {
                    known.known().filter(move |it| (it.1.index() == rare) == are).map(|it| it.0)
                };
                let ranking =
                    ranker.rank(&Seeds::new(those(true)).with_negatives(those(false)), run)?;
                let truth = |node| {
                    set.data.labels()[node].map(|class: gp_graph::ClassId| class.index() == rare)
                };
                let scored =
                    ranking.candidates().iter().filter_map(|it| Some((it.score, truth(it.node)?)));
                let ours =
                    Detection::of(scored.collect(), None).context("no positive is hidden")?;
                let theirs = rivals.kept(&set, &known, &["LightGBM"])?["LightGBM"];
                pairs.push([ours.average_precision, theirs.average_precisions[rare]]);
            }
            let [ours, theirs] =
                [0, 1].map(|side| 100.0 * mean(pairs.iter().map(|pair| pair[side])));
            let what = format!(
                "{name}, {}% known: {ours:.1} is at least LightGBM's {theirs:.1}",
                100.0 * share
            );
            targets.check(&what, ours >= theirs);
        }
    }
    Ok(())
}

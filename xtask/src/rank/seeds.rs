//! Average precision from seeds alone.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use gp_tasks::Detection;
use serde_json::json;

use super::Ranking;
use super::sample::{GRAPHS, Sample, numbers};
use crate::evidence::mean;
use crate::peers::{Peers, kept};
use crate::targets::Targets;

/// No constant was chosen on these, nor on the last three of [`GRAPHS`].
const FURTHER: [&str; 3] = ["cora-text", "facebook-pages", "usps-10"];

pub fn run(study: &Ranking, targets: &mut Targets) -> Result<()> {
    let (mut peers, mut ratios) = (Peers::start()?, Vec::new());
    println!("{:16} {:>5} {:>6} {:>6} {:>6}  best peer", "graph", "sets", "ours", "peer", "ratio");
    for name in GRAPHS.into_iter().chain(FURTHER) {
        let sample = Sample::draw(study, name)?;
        let ours = sample.rank(&sample.seeds, |set, ranking| {
            let hidden = HashSet::<_>::from_iter(&sample.hidden[set]);
            let scored =
                ranking.candidates().iter().map(|it| (it.score, hidden.contains(&it.node)));
            Detection::of(scored.collect(), None).map(|it| it.average_precision)
        })?;
        let [seeds, hidden] = [&sample.seeds, &sample.hidden].map(|sets| numbers(sets));
        let theirs: BTreeMap<String, f64> =
            kept(&["ranking.py", "libraries.txt"], (name, &seeds, &hidden), || {
                let graph = peers.graph(sample.data.graph())?;
                peers.call(
                    "ranking.precisions",
                    json!({ "graph": graph, "seeds": seeds, "hidden": hidden }),
                )
            })?;
        let (peer, best) =
            theirs.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are peers");
        let ours = mean(ours.into_iter().flatten());
        println!(
            "{name:16} {:5} {:6.1} {:6.1} {:6.3}  {peer}",
            seeds.len(),
            100.0 * ours,
            100.0 * best,
            ours / best
        );
        ratios.push(ours / best);
    }
    let ratios = &ratios[..GRAPHS.len()];
    let (usual, least) = (
        mean(ratios.iter().map(|it| it.ln())).exp(),
        ratios.iter().copied().fold(f64::MAX, f64::min),
    );
    targets.check(
        &format!("the geometric mean of the first eight, {usual:.3}, is at least 1.2"),
        usual >= 1.2,
    );
    targets.check(&format!("the least of them, {least:.3}, is at least 0.97"), least >= 0.97);
    Ok(())
}

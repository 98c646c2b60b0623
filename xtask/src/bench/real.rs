//! The default method on the real graphs, at every rate of known labels.

use std::collections::BTreeMap;

use anyhow::Result;
use gp_batch::{Auto, Predictor};
use gp_graph::Run;
use gp_graph::generate::Labelled;
use gp_tasks::Spread;
use serde_json::json;

use super::{Bencher, timed};
use crate::data::{self, RATES, SETS};
use crate::peers::Classified;

const RUNS: usize = 3;
const DIFFUSION: &str = "DiffusionClassifier";
const ACCURATE: [&str; 3] = ["PageRankClassifier", "local_and_global_consistency", "poisson"];

/// Our time, that of `DiffusionClassifier`, and that of the fastest accurate peer.
type Times = [f64; 3];

pub fn default_method(bencher: &mut Bencher) -> Result<()> {
    let Some(folder) = bencher.data.clone() else {
        println!("left out: it needs --data");
        return Ok(());
    };
    let names = [&[DIFFUSION][..], &ACCURATE].concat();
    let mut cells: Vec<(usize, Times)> = Vec::new();
    for set in SETS {
        let Labelled { graph, labels } = data::labelled(&folder, set)?;
        let (shared, truth) = (bencher.peers.graph(&graph)?, bencher.peers.labels(&labels)?);
        for (rate, (_, training)) in RATES.into_iter().enumerate() {
            let known = training.draw(&labels, bencher.seed)?;
            let arguments = json!({
                "graph": shared, "known": bencher.peers.labels(&known)?, "truth": truth,
                "names": names, "runs": RUNS,
            });
            let peers: BTreeMap<String, Classified> =
                bencher.peers.call("classifiers.score", arguments)?;
            let (_, ours) =
                timed(1, RUNS, || Ok(Auto.predict(&graph, &known, &Run::default())?))?;
            let accurate =
                ACCURATE.iter().map(|&name| peers[name].seconds).fold(f64::INFINITY, f64::min);
            cells.push((rate, [ours, peers[DIFFUSION].seconds, accurate]));
        }
        report(bencher, set, cells[cells.len() - RATES.len()..].iter(), [None; 2]);
    }
    for (rate, (name, _)) in RATES.into_iter().enumerate() {
        report(
            bencher,
            &format!("all sets, {name}"),
            cells.iter().filter(|cell| cell.0 == rate),
            [None; 2],
        );
    }
    report(bencher, "all sets and rates", cells.iter(), [Some(1.0), Some(2.0)]);
    Ok(())
}

/// Compares geometric means over `cells`.
fn report<'a>(
    bencher: &mut Bencher,
    what: &str,
    cells: impl Iterator<Item = &'a (usize, Times)> + Clone,
    targets: [Option<f64>; 2],
) {
    let mean = |side: usize| Spread::of(cells.clone().map(|cell| cell.1[side].ln())).mean.exp();
    bencher.compare(&format!("default, {what}"), mean(0), DIFFUSION, mean(1), targets[0]);
    bencher.compare("", mean(0), "fastest accurate peer", mean(2), targets[1]);
}

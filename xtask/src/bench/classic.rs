//! The classic predictors, with 5% of the labels known. Both sides score every node once, so our
//! runs for calibration are left out.

use anyhow::Result;
use gp_batch::{Harmonic, MinCut, Poisson, Question, Scorer, Scores, Spreading};
use gp_graph::generate::{self, Labelled, PlantedPartition};
use gp_graph::{Graph, Labels, Run};
use gp_tasks::Training;
use serde_json::json;

use super::{Bencher, timed};
use crate::data;

const RUNS: usize = 3;
const KNOWN: Training = Training::Share(0.05);
/// They are connected, which GraphLearning needs.
const SETS: [&str; 5] = ["lastfm-asia", "pubmed", "usps-10", "facebook-pages", "github-developers"];
/// NetworkX's default, which is far from its limit, and enough steps to reach that.
const DEFAULT_STEPS: usize = 30;
const CONVERGED_STEPS: usize = 2000;
/// Scores this close are a tie.
const TIE: f32 = 0.998;

/// A graph's name, the graph, and its known labels.
type Case = (&'static str, Graph, Labels);

fn cases(
    bencher: &Bencher,
    sets: &[&'static str],
    generated: Vec<(&'static str, Labelled)>,
) -> Result<Vec<Case>> {
    let mut all = Vec::new();
    for (folder, &set) in
        bencher.data.iter().flat_map(|folder| sets.iter().map(move |set| (folder, set)))
    {
        all.push((set, data::labelled(folder, set)?));
    }
    let hide =
        |(name, Labelled { graph, labels })| Ok((name, graph, KNOWN.draw(&labels, bencher.seed)?));
    all.into_iter().chain(generated).map(hide).collect()
}

fn blocks(bencher: &Bencher, nodes: usize, classes: usize) -> Result<Labelled> {
    let shape =
        PlantedPartition { nodes, edges: 10 * nodes, classes, ..PlantedPartition::default() };
    Ok(shape.generate(bencher.seed)?)
}

fn score(method: &impl Scorer, graph: &Graph, known: &Labels) -> Result<(Scores, f64)> {
    let about = &graph.nodes().collect::<Vec<_>>();
    timed(1, RUNS, || {
        let mut scores =
            method.scores(graph, &[Question { known, about }], &Run::default())?.remove(0);
        method.sharpen(&mut scores);
        Ok(scores)
    })
}

pub fn linear(bencher: &mut Bencher) -> Result<()> {
    let generated = vec![("blocks, 200,000 nodes", blocks(bencher, 200_000, 10)?)];
    for (name, graph, known) in cases(bencher, &SETS, generated)? {
        let (shared, labels) = (bencher.peers.graph(&graph)?, bencher.peers.labels(&known)?);
        for (method, peer) in [("harmonic", "laplace"), ("poisson", "poisson")] {
            let arguments = json!({ "name": peer, "graph": shared, "known": labels });
            let (theirs, tolerance): (f64, f64) =
                bencher.peers.call("laplacians.learn", arguments)?;
            let (_, ours) = match method {
                "harmonic" => score(&Harmonic { tolerance }, &graph, &known)?,
                _ => score(&Poisson { tolerance }, &graph, &known)?,
            };
            let what = format!("{method} to {tolerance:.0e}, {name}");
            bencher.compare(&what, ours, "GraphLearning", theirs, Some(5.0));
        }
        let arguments =
            json!({ "graph": shared, "known": labels, "steps": DEFAULT_STEPS, "runs": RUNS });
        let (early, theirs): (Vec<usize>, f64) =
            bencher.peers.call("laplacians.spread", arguments)?;
        let (limit, ours) = score(&Spreading::default(), &graph, &known)?;
        bencher.compare(
            &format!("spreading, {name}"),
            ours,
            "NetworkX, 30 steps",
            theirs,
            Some(10.0),
        );
        let unsettled = outscored(&early, &limit, TIE);
        println!(
            "  {unsettled} of NetworkX's {} labels are not yet those of the limit",
            early.len()
        );
    }
    Ok(())
}

/// The number of nodes whose class scores less than a `share` of another's.
fn outscored(classes: &[usize], scores: &Scores, share: f32) -> usize {
    let is_below = |&(node, &class): &(usize, &usize)| {
        scores.row(node).iter().any(|&other| scores.row(node)[class] < share * other)
    };
    classes.iter().enumerate().filter(is_below).count()
}

/// Our labels are the peers', once those have converged.
pub fn labels(bencher: &mut Bencher) -> Result<()> {
    let generated = vec![("blocks, 5,000 nodes", blocks(bencher, 5000, 10)?)];
    for (name, graph, known) in cases(bencher, &SETS[..4], generated)? {
        let (shared, labels) = (bencher.peers.graph(&graph)?, bencher.peers.labels(&known)?);
        let arguments =
            json!({ "graph": shared, "known": labels, "steps": CONVERGED_STEPS, "runs": 1 });
        let (spread, _): (Vec<usize>, f64) = bencher.peers.call("laplacians.spread", arguments)?;
        let arguments = json!({ "graph": shared, "known": labels });
        let poisson: Vec<usize> = bencher.peers.call("laplacians.poisson_labels", arguments)?;
        for (method, theirs, (ours, _)) in [
            ("spreading", spread, score(&Spreading::default(), &graph, &known)?),
            ("poisson", poisson, score(&Poisson::default(), &graph, &known)?),
        ] {
            let (differing, clearly) =
                (outscored(&theirs, &ours, 1.0), outscored(&theirs, &ours, TIE));
            let what = format!(
                "{method}, {name}: {differing} of {} labels differ, {clearly} beyond a tie",
                theirs.len()
            );
            bencher.targets.check(&what, clearly == 0);
        }
    }
    Ok(())
}

pub fn mincut(bencher: &mut Bencher) -> Result<()> {
    let grid = generate::grid(1000, 1000, 2, bencher.seed)?;
    let generated = vec![("blocks", blocks(bencher, 1_000_000, 2)?), ("grid", grid)];
    for (name, graph, known) in
        cases(bencher, &["polblogs", "deezer-europe", "github-developers"], generated)?
    {
        let (scores, ours) = score(&MinCut, &graph, &known)?;
        let cut =
            graph.edges().filter(|e| scores.row(e.source.index()) != scores.row(e.target.index()));
        let peers = &mut bencher.peers;
        let arguments = json!({
            "graph": peers.graph(&graph)?, "known": peers.labels(&known)?, "value": cut.count(),
            "cap": (10.0 * ours).max(2.0),
        });
        let (rival, theirs): (String, f64) = peers.call("laplacians.maximum_flow", arguments)?;
        bencher.compare(&format!("mincut of two classes, {name}"), ours, &rival, theirs, Some(2.0));
    }
    Ok(())
}

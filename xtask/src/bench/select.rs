//! Choosing nodes to label, and auditing labels: what they gain and what they cost.

use std::num::NonZeroUsize;

use anyhow::Result;
use gp_active::Sel;
use gp_batch::{Auto, Predictor};
use gp_graph::generate::{self, Labelled, PlantedPartition};
use gp_graph::{ClassId, Components, Graph, Labels, NodeId, Run};
use gp_tasks::{Chooser, Labelling, Selector, Spread, Training};
use gp_trees::Forest;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::json;

use super::{Bencher, Large, timed};
use crate::data::{self, SETS};

const OURS: Chooser = Chooser::Selector(None);
/// Random choice varies far more than ours, so it gets more trials.
const TRIALS: [(Chooser, usize); 2] = [(OURS, 5), (Chooser::Random, 20)];
const ROUNDS: usize = 10;
const ROUND_TRIALS: usize = 5;

fn real_sets(bencher: &Bencher, sets: &[&'static str]) -> Result<Vec<(&'static str, Labelled)>> {
    let Some(folder) = &bencher.data else {
        println!("real graphs left out: they need --data");
        return Ok(Vec::new());
    };
    sets.iter().map(|&set| Ok((set, data::labelled(folder, set)?))).collect()
}

fn labelling(labelled: &Labelled, chooser: Chooser) -> Labelling<'_> {
    Labelling { predictor: &Auto, graph: &labelled.graph, all: &labelled.labels, chooser }
}

fn run_of(bencher: &Bencher, trial: usize) -> Run<'static> {
    Run::seeded(bencher.seed.child("trial", trial).0)
}

fn means<const N: usize>(rows: &[[f64; N]]) -> [f64; N] {
    std::array::from_fn(|column| Spread::of(rows.iter().map(|row| row[column])).mean)
}

fn print_row(name: &str, shares: &[f64]) {
    println!("{name:20}{}", String::from_iter(shares.iter().map(|x| format!("{:8.1}", 100.0 * x))));
}

/// Accuracy when a whole budget is spent at once.
pub fn at_once(bencher: &mut Bencher) -> Result<()> {
    println!("accuracy at 1, 2 and 5 labels a class and at 1% of the nodes: ours, then random");
    let seed = bencher.seed;
    let planted = PlantedPartition { nodes: 5000, edges: 30_000, ..Default::default() };
    let mesh = generate::grid(70, 70, 10, seed)?;
    let graph = generate::with_random_weights(&mesh.graph, 3.0, seed)?;
    let generated = vec![
        ("small blocks", planted.generate(seed)?),
        ("small hubs", PlantedPartition { hubs: true, ..planted }.generate(seed)?),
        ("weighted grid", Labelled { graph, labels: mesh.labels.clone() }),
        ("small grid", mesh),
        ("random tree", generate::random_tree(5000, 10, seed)?),
        ("caterpillar", generate::caterpillar(500, 9, 10)?),
    ];
    for (group, sets, lead) in
        [("real", real_sets(bencher, &SETS)?, 6.0), ("generated", generated, 0.0)]
    {
        let mut rows = Vec::<[f64; 8]>::new();
        for (name, labelled) in &sets {
            let classes = labelled.labels.class_count();
            let budgets =
                [classes, 2 * classes, 5 * classes, labelled.graph.node_count().div_ceil(100)];
            let mut row = Vec::new();
            for (chooser, trials) in TRIALS {
                let curve = labelling(labelled, chooser).curve(
                    &budgets,
                    false,
                    trials.try_into()?,
                    &run_of(bencher, 0),
                )?;
                row.extend(curve.iter().map(|spread| spread.mean));
            }
            print_row(name, &row);
            rows.push(row[..].try_into()?);
        }
        if !rows.is_empty() {
            let mean = means(&rows);
            print_row(&format!("mean, {group}"), &mean);
            let gain = |budget: usize| 100.0 * (mean[budget] - mean[budget + 4]);
            let (few, many) = ((gain(0) + gain(1) + gain(2)) / 3.0, gain(3));
            let what = format!(
                "{group} graphs: {few:+.1} points on random at few labels, target {lead:+}"
            );
            bencher.targets.check(&what, few >= lead);
            let what = format!("{group} graphs: {many:+.1} points on random at 1%, target +0");
            bencher.targets.check(&what, many >= 0.0);
        }
    }
    Ok(())
}

#[derive(serde::Deserialize)]
struct PeerRounds {
    accuracies: Vec<f64>,
    seconds: f64,
}

/// Ten rounds of select, label and predict, beside random choice and GraphLearning.
pub fn in_rounds(bencher: &mut Bencher) -> Result<()> {
    println!("accuracy: ours after 4, 5 and 10 rounds, then random and GraphLearning after 10");
    let (mut rows, mut times) = (Vec::new(), Vec::new());
    for (name, whole) in real_sets(bencher, &SETS)? {
        let labelled = largest_component(&whole)?;
        let classes = labelled.labels.class_count();
        let totals: Vec<_> = (2..=ROUNDS + 1).map(|times| times * classes).collect();
        if totals[ROUNDS - 1] >= labelled.labels.known_count() {
            println!("{name:20}left out: it has too few nodes for ten rounds");
            continue;
        }
        let peers = &mut bencher.peers;
        let (graph, truth) = (peers.graph(&labelled.graph)?, peers.labels(&labelled.labels)?);
        let (mut trials, mut theirs) = (Vec::new(), Vec::new());
        let mut seconds = Vec::<[f64; 2]>::new();
        for trial in 0..ROUND_TRIALS {
            let run = run_of(bencher, trial);
            let start = Training::PerClass(NonZeroUsize::MIN).draw(&labelled.labels, run.seed)?;
            let play = || Ok(labelling(&labelled, OURS).rounds(start.clone(), &totals, &run)?);
            let (ours, time) = timed(1, 1, play)?;
            let at_random = |draw| {
                let random = labelling(&labelled, Chooser::Random);
                Ok([random.rounds(
                    start.clone(),
                    &totals[ROUNDS - 1..],
                    &run.child("draw", draw),
                )?[0]])
            };
            let [random] = means(&(0..4).map(at_random).collect::<Result<Vec<_>>>()?);
            trials.push([ours[3], ours[4], ours[ROUNDS - 1], random]);
            let arguments = json!({
                "graph": graph, "known": bencher.peers.labels(&start)?, "truth": truth,
                "count": ROUNDS, "batch": classes,
            });
            let peer: PeerRounds = bencher.peers.call("active.rounds", arguments)?;
            theirs.push([peer.accuracies[ROUNDS - 1]]);
            seconds.push([time, peer.seconds]);
        }
        let ([four, five, ten, random], [peer]) = (means(&trials), means(&theirs));
        rows.push([four, five, ten, random, peer]);
        print_row(name, &rows[rows.len() - 1]);
        times.push((name, means(&seconds)));
    }
    if rows.is_empty() {
        return Ok(());
    }
    let mean @ [_, half, ours, random, peer] = means(&rows);
    print_row("mean", &mean);
    bencher.targets.check("five rounds reach the accuracy of ten random ones", half >= random);
    bencher.targets.check("ten rounds are as accurate as GraphLearning's", ours >= peer);
    for &(name, [ours, peer]) in &times {
        bencher.compare(&format!("ten rounds, {name}"), ours, "GraphLearning", peer, None);
    }
    let logs: Vec<_> = times.iter().map(|(_, seconds)| seconds.map(f64::ln)).collect();
    let [ours, peer] = means(&logs).map(f64::exp);
    bencher.compare("ten rounds, geometric mean", ours, "GraphLearning", peer, Some(10.0));
    Ok(())
}

/// The largest component, with the classes that occur in it.
fn largest_component(Labelled { graph, labels }: &Labelled) -> Result<Labelled> {
    let components = Components::of(graph);
    let largest = (0..components.count()).max_by_key(|&index| components.sizes()[index]);
    let nodes: Vec<_> =
        graph.nodes().filter(|&node| Some(components.containing(node)) == largest).collect();
    let id = |node| nodes.binary_search(&node).ok();
    let edges = graph.edges().filter_map(|e| Some((id(e.source)?, id(e.target)?, e.weight)));
    let mut classes: Vec<_> = nodes.iter().filter_map(|&node| labels[node]).collect();
    classes.sort_unstable();
    classes.dedup();
    let known = labels
        .known()
        .filter_map(|(node, class)| Some((id(node)?, classes.binary_search(&class).ok()?)));
    Ok(Labelled {
        graph: Graph::from_weighted_edges(nodes.len(), edges)?,
        labels: Labels::from_known(nodes.len(), known)?,
    })
}

/// The cost of selection on large graphs and trees.
pub fn speed(bencher: &mut Bencher) -> Result<()> {
    const NODES: usize = 10_000_000;
    /// Sorting the pieces and missing the cache may add this factor to `n log Q`.
    const SLACK: f64 = 2.0;
    let Labelled { graph, labels } = Large::Blocks.generate(bencher.seed)?;
    let (known, run) = (Training::Share(0.05).draw(&labels, bencher.seed)?, Run::default());
    let (_, ours) =
        timed(1, 3, || Ok(Selector::new(&graph, None, &run)?.choose(1000, None, None)?))?;
    let (_, prediction) = timed(1, 3, || Ok(Auto.predict(&graph, &known, &run)?))?;
    bencher.compare(
        "1,000 picks and the tree, blocks",
        ours,
        "one prediction",
        prediction,
        Some(1.0),
    );

    for (name, is_path) in [("path", true), ("star", false)] {
        let mut costs = Vec::new();
        for (nodes, budgets) in [(NODES / 10, &[10][..]), (NODES, &[10, 1000, 100_000])] {
            let parent =
                |node: usize| Some(NodeId::new(node.checked_sub(1)? * usize::from(is_path)));
            let forest = Forest::from_parents(&Vec::from_iter((0..nodes).map(parent)), None)?;
            for &budget in budgets {
                let (_, seconds) = timed(1, 3, || Ok(Sel::new(&forest).take(budget).count()))?;
                let cost = 1e9 * seconds / (nodes as f64 * (budget as f64).log2());
                println!(
                    "SEL, {name}, n = {nodes:8}, Q = {budget:6}: {:7.1} ms, {cost:.2} ns per n·log₂Q",
                    1e3 * seconds
                );
                costs.push(cost);
            }
        }
        let is_bounded = costs.iter().all(|&cost| cost <= SLACK * costs[0]);
        bencher.targets.check(&format!("SEL on a {name} grows as n log Q"), is_bounded);
    }
    Ok(())
}

/// How well `audit` ranks labels that were flipped at random.
pub fn audit(bencher: &mut Bencher) -> Result<()> {
    let sets = real_sets(bencher, &["cora", "lastfm-asia", "facebook-pages", "usps-10"])?;
    for (name, Labelled { graph, labels }) in sets {
        let fifth = Training::Share(0.2).draw(&labels, bencher.seed)?;
        for (share, truth) in [("a fifth", &fifth), ("all", &labels)] {
            let areas = (0..3).map(|trial| Ok([auroc(&graph, truth, &run_of(bencher, trial))?]));
            let [area] = means(&areas.collect::<Result<Vec<_>>>()?);
            let what = format!("audit, {name}, {share} known: AUROC {area:.3}, target 0.9");
            bencher.targets.check(&what, area >= 0.9);
        }
    }
    Ok(())
}

/// Flips one label in twenty, and returns the chance that a flipped one is more suspect than a true
/// one. A label that `audit` cannot judge counts as not suspect at all.
fn auroc(graph: &Graph, truth: &Labels, run: &Run) -> Result<f64> {
    let (mut known, mut stream, classes) = (truth.clone(), run.seed.stream(), truth.class_count());
    let all: Vec<_> = truth.known().collect();
    for &(node, class) in all.sample(&mut stream, all.len() / 20) {
        let other = (class.index() + stream.random_range(1..classes)) % classes;
        known.set(node, Some(ClassId::new(other)));
    }
    let mut suspicions = vec![0.0; graph.node_count()];
    for finding in gp_tasks::audit(graph, &known, run)? {
        suspicions[finding.node] = finding.suspicion;
    }
    let (flipped, kept): (Vec<_>, Vec<_>) =
        all.iter().map(|&(node, _)| node).partition(|&node| known[node] != truth[node]);
    let pairs = flipped.iter().flat_map(|&a| kept.iter().map(move |&b| (a, b)));
    let lead: i64 = pairs.map(|(a, b)| f32::total_cmp(&suspicions[a], &suspicions[b]) as i64).sum();
    Ok(0.5 + 0.5 * lead as f64 / (flipped.len() * kept.len()) as f64)
}

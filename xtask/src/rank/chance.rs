//! Whether the warning, the false discovery rate and the range of the recall keep their promises.

use anyhow::Result;
use gp_graph::{Graph, NodeId, Stream};
use rand::seq::IndexedRandom;

use super::Ranking;
use super::sample::{GRAPHS, Sample};
use crate::evidence::mean;
use crate::targets::Targets;

const RANDOM_SETS: usize = 100;
const LEVEL: f64 = 0.05;
const TOPS: [usize; 3] = [20, 100, 500];

pub fn run(study: &Ranking, targets: &mut Targets) -> Result<()> {
    println!(
        "Percent of runs with a warning, with a discovery, and with the recall in its range at {TOPS:?} rows"
    );
    let mut rows = Vec::new();
    for name in GRAPHS {
        let (sample, mut stream) =
            (Sample::draw(study, name)?, study.seed(name).child("random", 0).stream());
        let like = sample.seeds.iter().cycle().take(RANDOM_SETS);
        let random =
            Vec::from_iter(like.map(|seeds| matched(sample.data.graph(), seeds, &mut stream)));
        let alarms = |ranking: &gp_tasks::gp_model::Ranking| {
            let has_discovery = f64::from(ranking.best(1)[0].false_discovery_rate) < LEVEL;
            [ranking.recovery().is_none_or(|it| it.p_value > LEVEL), has_discovery]
        };
        let random = sample.rank(&random, |_, ranking| alarms(&ranking).to_vec())?;
        let real = sample.rank(&sample.seeds, |set, ranking| {
            let is_covered = |top| {
                let (hidden, rows) = (&sample.hidden[set], ranking.best(top));
                let recall = rows.iter().filter(|it| hidden.contains(&it.node)).count() as f64
                    / hidden.len() as f64;
                let range = ranking.recovery().map(|it| it.expected(top).interval);
                range.is_some_and(|(low, high)| (low..=high).contains(&recall))
            };
            [&alarms(&ranking)[..], &TOPS.map(is_covered)].concat()
        })?;
        let [random, real] = [random, real].map(|runs| {
            Vec::from_iter(
                (0..runs[0].len())
                    .map(|at| mean(runs.iter().map(|run| 100.0 * f64::from(run[at])))),
            )
        });
        println!("{name:16} random {random:3.0?}  real {real:3.0?}");
        rows.push([random[0], random[1], mean(real[2..].iter().copied())]);
    }
    let [warned, discovered, covered] = [0, 1, 2].map(|at| mean(rows.iter().map(|row| row[at])));
    targets
        .check(&format!("random seeds get a warning in {warned:.1}%, at least 90"), warned >= 90.0);
    targets.check(&format!("and a discovery in {discovered:.1}%, at most 10"), discovered <= 10.0);
    targets.check(
        &format!("the recall is in its range in {covered:.1}%, at least 90"),
        covered >= 90.0,
    );
    Ok(())
}

/// As many random nodes as `seeds`, with degrees between the same powers of two.
fn matched(graph: &Graph, seeds: &[NodeId], stream: &mut Stream) -> Vec<NodeId> {
    let bin = |node: NodeId| (graph.degree(node) + 1).ilog2() as usize;
    let mut bins = vec![(Vec::new(), 0); usize::BITS as usize];
    graph.nodes().for_each(|node| bins[bin(node)].0.push(node));
    seeds.iter().for_each(|&seed| bins[bin(seed)].1 += 1);
    bins.iter().flat_map(|(nodes, count)| nodes.sample(stream, *count)).copied().collect()
}

//! The time of many sets, and of one set on a large graph.

use anyhow::Result;
use gp_graph::{NodeId, Run};
use gp_io::Names;
use gp_tasks::{Dataset, Listing, Rank, Task};
use serde_json::json;

use super::Ranking;
use super::sample::{Sample, numbers};
use crate::bench::{Bencher, Large, timed};
use crate::peers::Peers;
use crate::targets::Targets;

const SEEDS_OF_BLOCKS: usize = 1000;

pub fn run(study: &Ranking, targets: &mut Targets) -> Result<()> {
    let (peers, seed) = (Peers::start()?, study.seed("blocks"));
    let mut bencher = Bencher { peers, targets: std::mem::take(targets), data: None, seed };
    let Sample { data, classes, .. } = Sample::draw(study, "disease-genes")?;
    let unlabelled = Dataset::new(data.graph().clone(), data.names().clone());
    compare(&mut bencher, ("disease-genes", &unlabelled, &classes), ("Logistic", 10.0))?;

    let blocks = Large::Blocks.generate(seed)?;
    let members = blocks.labels.known().filter(|label| label.1.index() == 0).map(|label| label.0);
    let (seeds, names) =
        (members.take(SEEDS_OF_BLOCKS).collect(), Names::numbered(blocks.graph.node_count()));
    compare(
        &mut bencher,
        ("blocks", &Dataset::new(blocks.graph, names), &[seeds]),
        ("PageRank", 1.0),
    )?;
    *targets = bencher.targets;
    Ok(())
}

/// Ours is the whole task, with its folds, statistics and table. A peer only scores the nodes.
fn compare(
    bencher: &mut Bencher,
    (name, data, sets): (&str, &Dataset, &[Vec<NodeId>]),
    (peer, target): (&str, f64),
) -> Result<()> {
    let arguments = json!({ "graph": bencher.peers.graph(data.graph())?, "seeds": numbers(sets), "name": peer });
    let theirs = bencher.peers.call("ranking.seconds", arguments)?;
    let rows = sets
        .iter()
        .zip(0..)
        .flat_map(|(set, at)| set.iter().map(move |&it| (data.names().name(it), at)));
    let listing = Listing::of_sets(rows);
    for (rows, top) in [("top 100", Some(100.try_into()?)), ("all rows", None)] {
        let task = Rank { sets: Some(listing.clone()), top, ..Rank::default() };
        let ours = timed(1, 3, || Ok(task.run(data, &Run::default())?))?.1;
        bencher.compare(
            &format!("{name}, {} sets, {rows}", sets.len()),
            ours,
            peer,
            theirs,
            Some(target),
        );
    }
    Ok(())
}

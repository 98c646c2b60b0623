//! The sets of a real graph, each with a third of its members hidden.

use anyhow::Result;
use gp_graph::{NodeId, Run};
use gp_tasks::gp_model::{Ranker, Seeds};
use gp_tasks::{Dataset, LabelUse, Source};
use rand::seq::SliceRandom;

use super::Ranking;
use crate::data;

/// The graphs that the target is about.
pub const GRAPHS: [&str; 8] = [
    "disease-genes",
    "yeast",
    "email-eu-core",
    "blogcatalog",
    "chameleon",
    "lastfm-asia",
    "cora",
    "coauthor-cs",
];
const LEAST_MEMBERS: usize = 15;
const MOST_SETS: usize = 30;

pub struct Sample {
    pub data: Dataset,
    /// The classes of 15 members or more, and at most a fifth of the nodes.
    pub classes: Vec<Vec<NodeId>>,
    pub seeds: Vec<Vec<NodeId>>,
    pub hidden: Vec<Vec<NodeId>>,
}

impl Sample {
    /// The graph is read as the command line reads it, with any directions but without features.
    pub fn draw(study: &Ranking, name: &str) -> Result<Self> {
        let (path, labels) =
            (data::edge_file(&study.data, name), study.data.join(name).join("labels.tsv"));
        let data = Source { path, labels: Some(labels), ..Source::default() }
            .read(LabelUse::Sets, &Run::default())?;
        let (sets, mut classes) = (data.sets()?, vec![Vec::new(); data.classes().len()]);
        for node in data.graph().nodes() {
            sets.of(node).for_each(|class| classes[class].push(node));
        }
        classes
            .retain(|class| (LEAST_MEMBERS..=data.graph().node_count() / 5).contains(&class.len()));
        let (mut stream, mut seeds, mut hidden) =
            (study.seed(name).stream(), Vec::new(), Vec::new());
        for _ in 0..study.trials {
            let mut drawn = classes.clone();
            drawn.shuffle(&mut stream);
            for mut members in drawn.into_iter().take(MOST_SETS) {
                members.shuffle(&mut stream);
                seeds.push(members.split_off(members.len() / 3));
                hidden.push(members);
            }
        }
        drop(sets);
        Ok(Self { data, classes, seeds, hidden })
    }

    /// What `judge` makes of the number and the ranking of each of `sets`.
    pub fn rank<T: Send>(
        &self,
        sets: &[Vec<NodeId>],
        judge: impl Fn(usize, gp_tasks::gp_model::Ranking) -> T + Sync,
    ) -> Result<Vec<T>> {
        let (run, sets) = (&Run::default(), Vec::from_iter(sets.iter().cloned().map(Seeds::new)));
        Ok(Ranker::with_evidence(self.data.graph(), self.data.evidence(run)?)?
            .rank_each(&sets, run, judge)?)
    }
}

/// The sets as the peers take them.
pub fn numbers(sets: &[Vec<NodeId>]) -> Vec<Vec<u32>> {
    sets.iter().map(|set| set.iter().map(|node| node.0).collect()).collect()
}

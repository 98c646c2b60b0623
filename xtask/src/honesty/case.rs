//! A real set with or without its features, and the ways in which users come by labels.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use gp_batch::{Informed, Prediction, Predictor};
use gp_graph::{ClassId, Graph, Labels, NodeId, Run, Seed};
use gp_tasks::{Round, Selector, Training};
use rand::seq::SliceRandom;

use crate::evidence::set::Set;

pub struct Case {
    /// With a plus if it has features.
    pub name: String,
    /// Whether no constant was chosen on it.
    pub is_apart: bool,
    pub graph: Arc<Graph>,
    pub truth: Labels,
    pub predictor: Informed,
    pub draws: usize,
    pub seed: Seed,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Choice {
    Random(usize),
    Share(f64),
    PerClass(usize),
    Hubs(usize),
    /// So many rounds of `select`, each with this budget.
    Rounds(usize, usize),
}

/// A prediction from a label file, which knows only the classes that occur in it.
pub struct Trial {
    pub known: Labels,
    pub prediction: Prediction,
    /// The number that each of its classes has in the truth.
    pub classes: Vec<ClassId>,
    /// Each node with a hidden label, and whether the prediction has it right.
    pub rows: Vec<(NodeId, bool)>,
}

impl Case {
    /// The set without its features, and if it has any and they are wanted, with them.
    pub fn all(
        data: &Path,
        set: &'static str,
        wants_features: bool,
        draws: usize,
        seed: Seed,
    ) -> Result<Vec<Self>> {
        let whole = Set::read_as(data, set, |it| {
            it.features = it.features.take().filter(|_| wants_features)
        })?;
        let (graph, truth) = (whole.data.graph(), whole.data.labels());
        let draws = if graph.node_count() > 100_000 { 1 } else { draws };
        let case = |name: String, evidence, draws| Self {
            is_apart: !super::SETS[..super::APART].contains(&set),
            graph: Arc::clone(graph),
            truth: truth.clone(),
            predictor: Informed(evidence),
            draws,
            seed: seed.child(&name, 0),
            name,
        };
        let mut cases = vec![case(set.into(), Arc::default(), draws)];
        if whole.data.has_features() {
            let evidence = whole.data.evidence(&Run::default())?;
            cases.push(case(format!("{set}+"), evidence, draws.div_ceil(2)));
        }
        Ok(cases)
    }

    pub fn labels(&self, choice: Choice, seed: Seed) -> Result<Labels> {
        let mut nodes = Vec::from_iter(self.truth.known().map(|label| label.0));
        nodes.shuffle(&mut seed.stream());
        let first = |nodes: &[NodeId], count| self.truth.keeping(nodes.iter().copied().take(count));
        Ok(match choice {
            Choice::Random(count) => first(&nodes, count),
            Choice::Share(share) => first(&nodes, (share * nodes.len() as f64) as usize),
            Choice::PerClass(count) => {
                Training::PerClass(count.try_into()?).draw(&self.truth, seed)?
            }
            Choice::Hubs(count) => {
                nodes.sort_by_key(|&node| std::cmp::Reverse(self.graph.degree(node)));
                first(&nodes, count)
            }
            Choice::Rounds(rounds, budget) => {
                let (run, mut picked) = (&Run::seeded(seed.0), Vec::new());
                let selector = Selector::new(&self.graph, None, run)?;
                for _ in 0..rounds {
                    let known = without_gaps(&first(&picked, usize::MAX))?.0;
                    let (known, candidates) = (Some(&known), Some(&nodes[..]));
                    let round = Round { budget, known, candidates, ..Round::default() };
                    let picks = selector.round(&self.graph, &self.predictor, &round, run)?.0;
                    picked.extend(picks.iter().map(|pick| pick.node));
                }
                first(&picked, usize::MAX)
            }
        })
    }

    pub fn trial(&self, labels: &Labels, seed: Seed) -> Result<Trial> {
        let (known, classes) = without_gaps(labels)?;
        let prediction = self.predictor.predict(&self.graph, &known, &Run::seeded(seed.0))?;
        let hidden = self.truth.known().filter(|label| known[label.0].is_none());
        let rows = hidden.map(|(node, class)| (node, classes[prediction.label(node)] == class));
        Ok(Trial { rows: rows.collect(), known, prediction, classes })
    }
}

impl Trial {
    pub fn accuracy(&self) -> f64 {
        self.rows.iter().filter(|row| row.1).count() as f64 / self.rows.len() as f64
    }
}

/// The labels with their classes numbered anew, and the old number of each.
fn without_gaps(labels: &Labels) -> Result<(Labels, Vec<ClassId>)> {
    let mut classes = Vec::from_iter(labels.known().map(|label| label.1));
    classes.sort_unstable();
    classes.dedup();
    let known =
        labels.known().map(|(node, it)| (node.index(), classes.partition_point(|&c| c < it)));
    Ok((Labels::from_known(labels.node_count(), known)?, classes))
}

//! `online`

use std::num::NonZeroU32;

use gp_graph::{Graph, Labels, NodeId, Run};
use gp_io::escape_controls;
use gp_io::read_order;
use gp_online::{Learner, random_order};

use super::tree_options::TreeOptions;
use crate::error::{Result, refusal};
use crate::input::{Dataset, LabelUse};
use crate::learners::{OnlineMethod, Pass};
use crate::note::{Note, Topic};
use crate::options::{Node, Nodes, options};
use crate::report::of_games;
use crate::table::{Column, Table, each};
use crate::task::{Outcome, Task};

/// Every tree's learner stays in memory.
const MOST_TREES: u32 = 1000;

options! {
    /// Predict a node, reveal its label, repeat; count the mistakes beside their bound
    ///
    /// The bound holds for these labels and trees in every order. Its guarantee is `proven` or `empirical`.
    ///
    /// Examples:
    ///   graphpredict online edges.tsv --labels all.tsv --method wta,shazoo,graphtron
    ///   graphpredict online edges.tsv --labels all.tsv --order adversary --trees 11
    ///   graphpredict online edges.tsv --stream
    Online {
        /// The learners, separated by commas
        method: Vec<&'static OnlineMethod> as "A,B" = "wta",
        /// random, adversary, or the nodes in the order to ask them; a file lists one a row
        order: Nodes as "ORDER" = "random",
        /// Also write a self-contained page with pictures
        report: bool as "FILE.html";
        /// The trees of the learners that have any.
        trees: TreeOptions
    }
}

impl Task for Online {
    fn labels(&self) -> LabelUse {
        LabelUse::Classes
    }

    fn check(&self) -> Result<()> {
        if self.trees.trees.is_some_and(|trees| trees.get() > MOST_TREES) {
            return Err(refusal!("--trees must be at most {MOST_TREES}"));
        }
        self.method.first().map(drop).ok_or(refusal!("--method is empty; name at least one"))
    }

    fn work(&self, data: &Dataset, mut notes: Vec<Note>, run: &Run) -> Result<Outcome> {
        let (all, trees) = (data.labels(), self.trees.committee(NonZeroU32::MIN));
        let order = match &self.order {
            Nodes::Ids(nodes) => Some(checked_order(nodes, data)?),
            Nodes::File(path) => match path.to_str() {
                Some("adversary") => None,
                Some("random") => Some(random_order(all, run.seed)),
                Some(word) if word != "-" && !path.exists() => {
                    return Err(refusal!(
                        "--order takes random, adversary or a file, and there is no file {word:?}"
                    ));
                }
                _ => Some(read_order(&data.input(path), data.names(), all)?),
            },
        };
        let play = |&it: &&'static OnlineMethod| {
            Ok((it, it.play(data.graph(), all, order.as_deref(), &trees, run)?))
        };
        let rows = self.method.iter().map(play).collect::<Result<Vec<_>>>()?;

        let bound = |(_, pass): &(_, Pass)| pass.bound.map_or(f64::NAN, |it| it.mistakes.floor());
        if rows.iter().any(|row| bound(row) >= row.1.game.order.len() as f64) {
            notes.push(
                Topic::Result.says(
                    "A bound above the number of predictions is true, but rules nothing out.",
                ),
            );
        }
        notes.extend(self.trees.unused(self.method.iter().any(|method| method.uses_trees())));
        let columns = [
            ("method", Column::Texts(each(&rows, |row| row.0.name.into()))),
            ("predictions", Column::Counts(each(&rows, |row| row.1.game.order.len()))),
            ("mistakes", Column::Counts(each(&rows, |row| row.1.game.mistaken.len()))),
            ("bound", Column::Numbers(each(&rows, bound))),
            ("guarantee", Column::Texts(each(&rows, |row| row.1.guarantee().into()))),
        ];
        Outcome::new(Table::of(columns), notes)
            .with_page(self.report, data, |it, _| Ok(of_games(it, &rows)))
    }
}

impl Online {
    /// The one learner of these options, to which the `known` labels were revealed.
    ///
    /// # Errors
    /// When they name several or are those of a whole pass, or the learner refuses the graph.
    pub fn learner<'g>(
        &self,
        graph: &'g Graph,
        known: &Labels,
        run: &Run,
    ) -> Result<Box<dyn Learner + Send + 'g>> {
        self.check()?;
        match self.method[..] {
            _ if self.report || self.order != Self::default().order => {
                Err(refusal!("a learner that is driven node by node takes no --order or --report"))
            }
            [method] => Ok(method.learner_knowing(
                graph,
                known,
                &self.trees.committee(NonZeroU32::MIN),
                run,
            )?),
            _ => Err(refusal!("one learner is driven at a time; give one --method")),
        }
    }
}

fn checked_order(nodes: &[NodeId], data: &Dataset) -> Result<Vec<NodeId>> {
    let mut is_listed = vec![false; data.graph().node_count()];
    for &node in nodes {
        let fault = match data.labels()[data.find("order", &Node::Id(node))?] {
            None => "has no label",
            Some(_) if std::mem::replace(&mut is_listed[node], true) => "is listed twice",
            Some(_) => continue,
        };
        return Err(refusal!("node {} of the order {fault}", escape_controls(&data.name(node))));
    }
    Ok(nodes.to_vec())
}

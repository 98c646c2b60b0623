//! `rank`

mod given;
mod page;
mod summary;

use std::num::NonZeroUsize;

use gp_graph::{NodeId, Run, memory};
use gp_model::{Candidate, Nearest, Ranker, Ranking, Recovery, Seeds};

use self::given::Sets;
use crate::error::{Result, refusal};
use crate::explain::hops_from;
use crate::input::{Dataset, LabelUse, Listing};
use crate::note::Note;
use crate::options::{Node, exclusive, options};
use crate::table::{Column, DECIMALS, Table, each};
use crate::task::{Outcome, Task};

/// Without `top`, the summary is about so many rows, or a tenth of all if that is fewer.
const USUAL_TOP: usize = 100;
const SEEDS_EXPLAINED: usize = 20;

options! {
    /// Rank the other nodes by how likely they belong with some known ones
    ///
    /// It needs no negatives. The table is best first, without the known nodes. `score` is in log-odds;
    /// `z_score` counts the standard deviations above nodes of like degree; `fdr` is the share of the rows
    /// down to this one that chance alone would put as high; `distance` counts the edges to `nearest_seeds`.
    ///
    /// Examples:
    ///   graphpredict rank interactions.tsv --seeds genes.txt --top 50 --report candidates.html
    ///   graphpredict rank payments.csv --labels reviewed.csv --positive fraud --top 200
    ///   graphpredict rank interactions.tsv --sets pathways.gmt --top 20
    ///   graphpredict rank interactions.tsv --seeds genes.txt --explain TP53
    Rank {
        /// The known members: a list of nodes, perhaps with a column of weights
        seeds: Option<Listing> as "FILE",
        /// Take this class of the labels as the seeds, and the others as known negatives
        positive: Option<String> as "CLASS",
        /// Rank for each of many sets: rows of a node and a set, or GMT
        sets: Option<Listing> as "FILE",
        /// Give only the first N rows, of each set [default: all]
        top: Option<NonZeroUsize> as "N",
        /// Instead of the ranking, list the seeds that count most for NODE, each with its share of all
        /// that spreads to NODE and its distance in edges
        explain: Option<Node> as "NODE",
        /// Also write a self-contained page with pictures
        report: bool as "FILE.html"
    }
}

/// What is kept of one set's ranking.
struct Listed {
    rows: Vec<Candidate>,
    nearest: Vec<Nearest>,
    candidates: usize,
    recovery: Option<Recovery>,
}

impl Task for Rank {
    fn labels(&self) -> LabelUse {
        LabelUse::Optional
    }

    fn uses_evidence(&self) -> bool {
        true
    }

    fn check(&self) -> Result<()> {
        let (sets, explain) = (("sets", self.sets.is_some()), ("explain", self.explain.is_some()));
        exclusive(&[("seeds", self.seeds.is_some()), ("positive", self.positive.is_some()), sets])?;
        exclusive(&[explain, sets]).and(exclusive(&[explain, ("report", self.report)]))
    }

    fn work(&self, data: &Dataset, mut notes: Vec<Note>, run: &Run) -> Result<Outcome> {
        let sets = Sets::of(self, data, &mut notes, run)?;
        let ranker = Ranker::with_evidence(data.graph(), data.evidence(run)?)?;
        if let Some(node) = &self.explain {
            return self.explanation(
                data,
                (&ranker, &sets.seeds[0]),
                data.find("explain", node)?,
                notes,
                run,
            );
        }
        let top = self.top.map_or(usize::MAX, NonZeroUsize::get);
        let rows = top.min(data.graph().node_count()).saturating_mul(sets.seeds.len());
        memory::check(rows.saturating_mul(100)).map_err(|_| {
            refusal!("memory cannot hold a row for every node of every set; pass --top")
        })?;
        let lists = ranker.rank_each(&sets.seeds, run, |set, ranking: Ranking| {
            let rows = ranking.best(top);
            let nearest = Nearest::of(data.graph(), &sets.seeds[set], &each(&rows, |it| it.node));
            let (candidates, recovery) = (ranking.candidates().len(), ranking.recovery().cloned());
            Listed { rows, nearest, candidates, recovery }
        })?;
        let top = self
            .top
            .map_or(USUAL_TOP.min(data.graph().node_count().div_ceil(10)), NonZeroUsize::get);
        notes.extend(match &lists[..] {
            [list] => summary::of_one(list, top),
            lists => summary::of_many(&sets.names, lists, top),
        });
        Outcome::new(table(self.sets.as_ref().map(|_| &sets.names[..]), &lists), notes).with_page(
            self.report,
            data,
            |heading, it| page::draw(heading, it, &sets, &lists, top, run),
        )
    }
}

impl Rank {
    fn explanation(
        &self,
        data: &Dataset,
        (ranker, seeds): (&Ranker, &Seeds),
        node: NodeId,
        mut notes: Vec<Note>,
        run: &Run,
    ) -> Result<Outcome> {
        if seeds.contains(node) || seeds.negatives().contains(&node) {
            let kind = if seeds.contains(node) { "seed" } else { "known negative" };
            return Err(refusal!(
                "{} is a {kind}, so it has no rank to explain",
                data.quoted(node)
            ));
        }
        let (ranking, grounds) = ranker.explain(seeds, node, run)?;
        notes.push(summary::of_node(data, &ranking, node, &grounds));
        let most = self.top.map_or(SEEDS_EXPLAINED, NonZeroUsize::get).min(grounds.seeds.len());
        let (rows, hops) = (&grounds.seeds[..most], hops_from(node, data.graph()));
        let columns = [
            ("node", Column::Nodes(each(rows, |row| row.0))),
            ("share", Column::Probabilities(each(rows, |row| row.1))),
            (
                "distance",
                Column::Counts(each(rows, |row| hops[row.0].unwrap_or_default() as usize)),
            ),
        ];
        Ok(Outcome::new(Table::of(columns), notes))
    }
}

fn table(names: Option<&[String]>, lists: &[Listed]) -> Table {
    /// A cell for each row of each list, given the number of the list and that of the row.
    fn column<T>(lists: &[Listed], cell: impl Fn(usize, usize) -> T) -> Vec<T> {
        let mut cells = memory::with_capacity(lists.iter().map(|list| list.rows.len()).sum());
        for (set, list) in lists.iter().enumerate() {
            cells.extend((0..list.rows.len()).map(|at| cell(set, at)));
        }
        cells
    }
    let (row, near) = (
        |set: usize, at: usize| lists[set].rows[at],
        |set: usize, at: usize| lists[set].nearest[at],
    );
    let distance = |set, at| near(set, at).distance().map_or(f64::NAN, |it| it as f64);
    let sets =
        names.map(|it| ("set", Column::Coded(column(lists, |set, _| set as u32), it.to_vec())));
    Table::of(sets.into_iter().chain([
        ("node", Column::Nodes(column(lists, |set, at| row(set, at).node))),
        ("score", Column::Figures(column(lists, |set, at| row(set, at).score.into()), DECIMALS)),
        ("z_score", Column::Figures(column(lists, |set, at| row(set, at).z_score.into()), 2)),
        ("fdr", Column::Probabilities(column(lists, |set, at| row(set, at).false_discovery_rate))),
        ("distance", Column::Numbers(column(lists, distance))),
        ("nearest_seeds", Column::Nearest(column(lists, near))),
    ]))
}

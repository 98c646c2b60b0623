//! `select`

use gp_active::{Pick, sel_star, upsilon};
use gp_batch::Informed;
use gp_graph::{NodeId, Run};
use gp_io::{NodeList, escape_controls, read_nodes};
use gp_model::FairSample;
use gp_report::{counted, select_svg};
use gp_trees::{Forest, TreeKind};

use crate::error::{Result, refusal};
use crate::input::{Dataset, LabelUse};
use crate::note::{Note, Topic, Warning};
use crate::options::{Nodes, needs, options};
use crate::report::{of_picks, shown_picks};
use crate::selection::{Round, Selector};
use crate::table::{Column, Table, each};
use crate::task::{Outcome, Task};

options! {
    /// Choose which nodes to label next, best first
    ///
    /// `stands_for` counts the nodes that are nearer to a pick, along a spanning tree, than to any other
    /// pick or known node. With --labels, picks go where the prediction is in doubt, so label in several
    /// rounds.
    ///
    /// Examples:
    ///   graphpredict select edges.tsv --budget 20
    ///   graphpredict select edges.tsv --budget 20 --labels known.tsv --candidates reachable.txt
    ///   graphpredict select tree.tsv --cut-size 5
    Select {
        /// How many nodes to choose
        budget: Option<usize> as "B",
        /// How many edges may join different labels; without --budget, choose as many nodes as pay off
        cut_size: Option<usize> as "K",
        /// Choose only among these nodes; a file lists one a row
        candidates: Option<Nodes> as "FILE",
        /// The share of the budget that is drawn at random, as a fair sample on which predict tests
        /// itself [default: every fourth label after the first 40]
        fair: Option<f64> as "SHARE",
        /// Choose on this kind of spanning tree [default: a tree through the hubs]
        tree: Option<TreeKind> as "KIND",
        /// Also write a self-contained page with pictures
        report: bool as "FILE.html",
        /// Also write the picture of the graph alone, with its legend
        picture: bool as "FILE.svg"
    }
}

impl Task for Select {
    fn labels(&self) -> LabelUse {
        LabelUse::Optional
    }

    fn uses_evidence(&self) -> bool {
        true
    }

    fn check(&self) -> Result<()> {
        self.budget.or(self.cut_size).ok_or(refusal!("give --budget or --cut-size"))?;
        if self.fair.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
            return Err(refusal!("--fair must lie between 0 and 1"));
        }
        let options = [("candidates", self.candidates.is_some()), ("fair", self.fair.is_some())];
        needs(&options, ("budget", self.budget.is_some()))
    }

    fn work(&self, data: &Dataset, mut notes: Vec<Note>, run: &Run) -> Result<Outcome> {
        let (graph, known) = (data.graph(), Some(data.labels()).filter(|it| it.known_count() > 0));
        needs(&[("labels", known.is_some())], ("budget", self.budget.is_some()))?;
        graph.nodes().next().ok_or(refusal!("there is no edge; give rows of two nodes"))?;
        let candidates =
            self.candidates.as_ref().map(|it| candidates(it, data, &mut notes)).transpose()?;
        let selector = Selector::new(graph, self.tree, run)?;
        let forest = &selector.forest;
        let (picks, drawn) = match self.budget {
            Some(budget) => {
                // The limit on mistakes is lowest when every label is a pick.
                let fair = self.fair.or(self.cut_size.map(|_| 0.0));
                let is_whole = known.is_some_and(|it| FairSample::among(it).reserved().is_empty());
                let found = is_whole.then(|| data.model(run).map(|it| it.predict())).transpose()?;
                let (prediction, candidates) = (found.as_ref(), candidates.as_deref());
                let round = Round { budget, known, prediction, candidates, fair };
                selector.round(graph, &Informed(data.evidence(run)?), &round, run)?
            }
            None => {
                (Pick::all(forest, &sel_star(forest, self.cut_size.unwrap_or_default()), &[])?, 0)
            }
        };

        let (nodes, chosen) = (each(&picks, |pick| pick.node), counted(picks.len(), "node"));
        notes.push(Topic::Result.says(match self.budget {
            Some(budget) if picks.len() < budget => {
                format!("Chose {chosen}, fewer than the budget: no other node is left to label.")
            }
            Some(_) => format!("Chose {chosen}."),
            None => format!("Chose {chosen}: more would cost more labels than they save mistakes."),
        }));
        if drawn > 0 {
            notes.push(Topic::Result.says(format!(
                "Drew {drawn} of them at random, as a fair sample on which predict tests itself. \
                 Label them in order, and skip none for being hard."
            )));
        }
        if forest.edges().count() == graph.edge_count() {
            let labelled = data.labels().known().map(|label| label.0).chain(nodes.iter().copied());
            notes.push(Topic::Result.says(self.guarantee(forest, &Vec::from_iter(labelled))?));
        } else if self.cut_size.is_some() {
            notes.push(Topic::Result.says(
                "The graph has cycles, so no limit on mistakes is guaranteed; the cut size counts \
                 the edges of a spanning tree.",
            ));
        }
        let sizes = Column::Counts(each(&picks, |pick| pick.stands_for));
        Outcome::new(Table::of([("node", Column::Nodes(nodes)), ("stands_for", sizes)]), notes)
            .with_page(self.report, data, |heading, it| of_picks(heading, it, known, &picks, run))?
            .with_picture(self.picture, data, |it| select_svg(it, known, &shown_picks(&picks), run))
    }
}

impl Select {
    fn guarantee(&self, forest: &Forest, labelled: &[NodeId]) -> Result<String> {
        let start = "Guarantee: once they are labelled, predict with --method pred makes at most";
        if let Some(cut_size) = self.cut_size {
            let limit = counted(upsilon(forest, labelled, cut_size)?, "mistake");
            let edges = counted(cut_size, "edge");
            return Ok(format!("{start} {limit}, if labels differ across at most {edges}."));
        }
        let unseen = upsilon(forest, labelled, 0)?;
        let each = counted(upsilon(forest, labelled, 1)? - unseen, "mistake");
        let line = format!("{start} {each} for each edge between different labels");
        Ok(match unseen {
            0 => format!("{line}."),
            _ => format!("{line}, besides {} in trees with no label.", counted(unseen, "node")),
        })
    }
}

fn candidates(given: &Nodes, data: &Dataset, notes: &mut Vec<Note>) -> Result<Vec<NodeId>> {
    let (NodeList { nodes, strangers }, place) = match given {
        Nodes::Ids(nodes) => {
            (NodeList { nodes: nodes.clone(), strangers: Vec::new() }, String::new())
        }
        Nodes::File(path) => {
            let input = data.input(path);
            (read_nodes(&input, data.names())?, format!("{}: ", escape_controls(&input.name())))
        }
    };
    match (&nodes[..], strangers.last()) {
        ([], None) => return Err(refusal!("{place}there is no candidate; list some nodes")),
        ([], Some(stranger)) => {
            return Err(refusal!(
                "{place}no candidate is in the graph: this file has names like {stranger:?}, and \
                 the graph has names like {}; both must spell names the same way",
                data.quoted(NodeId(0)),
            ));
        }
        _ => {
            notes.push(Topic::Input.says(format!("Candidates: {}.", counted(nodes.len(), "node"))))
        }
    }
    notes.extend(strangers.first().map(|first| {
        let count = counted(strangers.len(), "name");
        Warning::SkippedCandidates
            .says(format!("Skipped {count} not in the graph, such as {first:?}."))
    }));
    Ok(nodes)
}

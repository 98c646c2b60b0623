//! `explore`

use gp_explore::measure::loss_bound;
use gp_explore::{ExploreError, PathLength, loss};
use gp_graph::{NodeId, Run};
use gp_report::{counted, grouped};

use crate::error::{Result, TaskError, refusal};
use crate::explore::{Exploration, Reveal, Terrain, Walker};
use crate::input::{Dataset, LabelUse};
use crate::note::{Note, Topic};
use crate::options::{Node, choices, needs, options};
use crate::table::{Column, Table, each};
use crate::task::{Outcome, Task};

options! {
    /// Walk a graph as if it were unknown, predicting each label on the way
    ///
    /// At each step the method picks a visited node (`from`), one of its unvisited neighbours is revealed
    /// (`node`), and the method predicts that the two have the same label. cga stays among like labels for
    /// as long as it can, so its mistakes are at most the merging degree. graphtron walks depth-first and
    /// predicts by a weighted vote of its past mistakes; the other methods ignore weights. Every node that
    /// the start is connected to needs a label.
    ///
    /// Examples:
    ///   graphpredict explore edges.tsv --labels all.tsv --start alice
    ///   graphpredict explore edges.tsv --labels ages.tsv --start alice --numeric --steps 100
    Explore {
        /// The first node, whose label is given
        start: Option<Node> as "NODE",
        /// Where to step, and what to predict
        method: Walker as "M" = "cga",
        /// Stop after N steps [default: when no node is left]
        steps: Option<usize> as "N",
        /// Which neighbour is revealed; the adversary takes the one that differs most
        reveal: Reveal as "RULE" = "random",
        /// The labels are real numbers, not classes
        numeric: bool,
        /// The cost of a prediction of a number
        loss: Loss as "LOSS" = "absolute",
        /// How cga makes the length of a path from the losses on it
        path: PathLength as "LENGTH" = "max"
    }
}

/// The cost of predicting one number for another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Loss {
    /// The size of their difference.
    Absolute,
    /// Its square.
    Squared,
}

choices! { Loss = [(Loss::Absolute, "absolute", ""), (Loss::Squared, "squared", "")]; }

impl Loss {
    /// The loss as a function.
    pub fn function(self) -> fn(&f64, &f64) -> f64 {
        if self == Self::Absolute { loss::absolute } else { loss::squared }
    }
}

impl Task for Explore {
    fn labels(&self) -> LabelUse {
        LabelUse::of(false, self.numeric)
    }

    fn check(&self) -> Result<()> {
        let usual = Self::default();
        needs(
            &[("loss", self.loss != usual.loss), ("path", self.path != usual.path)],
            ("numeric", self.numeric),
        )
    }

    fn work(&self, data: &Dataset, mut notes: Vec<Note>, run: &Run) -> Result<Outcome> {
        let (graph, all) = (&**data.graph(), data.labels());
        let start = data.find(
            "start",
            self.start.as_ref().ok_or(refusal!("give the first node with --start"))?,
        )?;
        let walk =
            Exploration { walker: self.method, reveal: self.reveal, start, steps: self.steps };
        let class = |node| all[node].expect("the terrain has every label");
        // Numbers are held as classes too, so that they come back as they were written.
        let (terrain, rows, score, bound) = if self.numeric {
            let (values, loss) = (data.numbers()?, self.loss.function());
            let terrain = terrain(start, data, &values)?;
            let between =
                |a: NodeId, b: NodeId| values[a].zip(values[b]).map_or(0.0, |(a, b)| loss(&a, &b));
            let bound = loss_bound(graph, &terrain.clusters, between)
                .map_err(|error| TaskError::Walk(error.into()))?;
            let steps = walk.of_numbers(graph, &values, loss, self.path, run)?;
            let total =
                rounded(steps.iter().fold(0.0, |sum, it| sum + loss(&it.predicted, &it.label)));
            let rows = each(&steps, |step| (step.from, step.node, class(step.from)));
            (
                terrain,
                rows,
                format!("a total loss of {total}"),
                format!("The loss of cga is at most {}.", rounded(bound)),
            )
        } else {
            let (terrain, steps) =
                (terrain(start, data, all.as_slice())?, walk.of_classes(graph, all, run)?);
            let mistakes = steps.iter().filter(|step| step.predicted != step.label).count();
            let rows = each(&steps, |step| (step.from, step.node, step.predicted));
            (
                terrain,
                rows,
                counted(mistakes, "mistake"),
                "The mistakes of cga are at most the merging degree.".into(),
            )
        };

        let Terrain { clusters, merging_degree, cut_size } = terrain;
        let reachable = clusters.known_count();
        if reachable < graph.node_count() {
            notes.push(Topic::Result.says(format!(
                "The start's component is not the whole graph: it has {} of the {}, and the figures \
                 below are its own.",
                grouped(reachable),
                counted(graph.node_count(), "node"),
            )));
        }
        let mut line =
            format!("{} took {}, with {score}.", self.method.name(), counted(rows.len(), "step"));
        if let unvisited @ 1.. = reachable - 1 - rows.len() {
            line += &format!(" It stopped with {} left to visit.", counted(unvisited, "node"));
        }
        let ([degree, cut], count) =
            ([merging_degree, cut_size].map(grouped), counted(clusters.class_count(), "cluster"));
        let measures = format!(
            "Merging degree {degree} and cut size {cut}, over {count} of equal labels. {bound}"
        );
        notes.extend([
            Topic::Result.says(line),
            Topic::MergingDegree(merging_degree).says(measures),
        ]);
        let columns = [
            ("step", Column::Counts((1..=rows.len()).collect())),
            ("node", Column::Nodes(each(&rows, |row| row.1))),
            ("predicted", Column::Classes(each(&rows, |row| row.2))),
            ("label", Column::Classes(each(&rows, |row| class(row.1)))),
            ("from", Column::Nodes(each(&rows, |row| row.0))),
        ];
        Ok(Outcome::new(Table::of(columns), notes))
    }
}

fn terrain<L: Copy + PartialEq>(
    start: NodeId,
    data: &Dataset,
    labels: &[Option<L>],
) -> Result<Terrain> {
    Terrain::around(start, data.graph(), labels).map_err(|error| match error {
        ExploreError::Unlabelled { node } => refusal!(
            "{}node {} has no label; label every node that the start is connected to, or fill the \
             gaps with predict",
            data.in_label_file(),
            data.quoted(node),
        ),
        error => TaskError::Walk(error.into()),
    })
}

/// Six significant digits, without the noise that a long sum leaves in the last ones.
fn rounded(value: f64) -> String {
    let short = format!("{value:.5e}").parse().unwrap_or(value);
    format!("{short:?}").trim_end_matches(".0").into()
}

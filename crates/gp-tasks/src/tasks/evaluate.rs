//! `evaluate`, for classes, sets of classes and selection.

use std::num::NonZeroUsize;

use gp_batch::Predictor;
use gp_graph::Run;
use gp_report::counted;

use super::tree_options::TreeOptions;
use crate::error::{Result, refusal};
use crate::evaluate::{Evaluation, Trials, evaluate};
use crate::input::{Dataset, LabelUse};
use crate::methods::Method;
use crate::multi_label::{SetTrial, evaluate_sets};
use crate::note::{Note, Topic, percent};
use crate::options::{exclusive, needs, options};
use crate::report::{of_budgets, of_evaluations};
use crate::selection::BudgetCurve;
use crate::split::Training;
use crate::table::{Column, DECIMALS, Table, each};
use crate::task::{Outcome, Task};

options! {
    /// Hide labels, and compare methods on how well they recover them
    ///
    /// Only hidden nodes are scored, and every method gets the same splits. A split keeps at least one
    /// label of each class. Scores run from 0 to 1; `_sd` is the standard deviation over the trials. The
    /// calibration error is the mean gap between confidence and accuracy, in ten bins.
    ///
    /// Examples:
    ///   graphpredict evaluate edges.tsv --labels all.tsv
    ///   graphpredict evaluate edges.tsv --labels all.tsv --train 0.01 --trials 20 --method auto,wta
    Evaluate {
        /// The methods to compare, separated by commas
        method: Vec<&'static Method> as "A,B" = "auto",
        /// The share of the labels that the methods see
        train: f64 as "F" = "0.1",
        /// Let them see N labels of each class instead
        per_class: Option<NonZeroUsize> as "N",
        /// The number of random splits
        trials: NonZeroUsize as "N" = "5",
        /// A node may have several labels; give the error of each class against the rest, and F1
        multi_label: bool,
        /// Let `select` choose the labels, and give accuracy against budget beside random choice
        select: bool,
        /// The numbers of labels to try [default: 1, 2, 5 and 10 times the number of classes]
        budget: Vec<usize> as "A,B",
        /// Add to the labels of the budget before, instead of spending each budget at once
        in_rounds: bool,
        /// Also write a self-contained page with pictures
        report: bool as "FILE.html";
        /// The trees of the methods that have any.
        trees: TreeOptions
    }
}

impl Task for Evaluate {
    fn labels(&self) -> LabelUse {
        LabelUse::of(self.multi_label, false)
    }

    fn uses_evidence(&self) -> bool {
        self.method.iter().any(|method| method.is_default())
    }

    fn check(&self) -> Result<()> {
        let (select, multi_label) = (("select", self.select), ("multi_label", self.multi_label));
        let train = ("train", self.train != Self::default().train);
        exclusive(&[train, ("per_class", self.per_class.is_some()), select])?;
        exclusive(&[multi_label, select])
            .and(exclusive(&[multi_label, ("report", self.report)]))?;
        needs(&[("budget", !self.budget.is_empty()), ("in_rounds", self.in_rounds)], select)?;
        self.method.first().map(drop).ok_or(refusal!("--method is empty; name at least one"))
    }

    fn work(&self, data: &Dataset, mut notes: Vec<Note>, run: &Run) -> Result<Outcome> {
        notes.extend(self.trees.unused(self.method.iter().any(|method| method.uses_trees)));
        if data.has_evidence() && !self.method.iter().all(|method| method.is_default()) {
            notes.push(Topic::Input.says("All methods but auto see the undirected graph alone."));
        }
        let (graph, all, count) = (&**data.graph(), data.labels(), self.trials);
        let trials = &Trials {
            training: self.per_class.map_or(Training::Share(self.train), Training::PerClass),
            count,
        };
        let (ran, total) = (format!("Ran {}", counted(count.get(), "trial")), all.known_count());
        let split = |known, noun| {
            format!(
                "{ran} with {} known and {} hidden.",
                counted(known, noun),
                counted(total - known, noun)
            )
        };
        if self.select {
            let curves = self.for_each(data, run, |it| {
                BudgetCurve::measure(it, (graph, all), &self.budget, self.in_rounds, count, run)
            })?;
            let rows = curves
                .iter()
                .flat_map(|(method, curve)| curve.figures().map(move |row| (*method, row)));
            let (rows, budgets): (Vec<_>, _) =
                rows.map(|(method, (budget, row))| ((method, row), budget)).unzip();
            let mut table = table(BudgetCurve::COLUMNS, &rows);
            table.columns.insert(1, ("budget", Column::Counts(budgets)));
            notes.push(
                Topic::Result.says(format!(
                    "{ran}. Accuracy is on the labelled nodes that were not chosen."
                )),
            );
            Outcome::new(table, notes).with_page(self.report, data, |it, _| of_budgets(it, &curves))
        } else if self.multi_label {
            let sets = data.sets()?;
            let results =
                self.for_each(data, run, |it| evaluate_sets(it, graph, &sets, trials, run))?;
            notes.push(Topic::Result.says(split(results[0].1[0].known, "node")));
            let rows = each(&results, |(method, trials)| (*method, SetTrial::figures(trials)));
            Ok(Outcome::new(table(SetTrial::COLUMNS, &rows), notes))
        } else {
            let results = self.for_each(data, run, |it| evaluate(it, graph, all, trials, run))?;
            let commonest =
                percent(all.class_sizes().into_iter().fold(0, usize::max) as f64 / total as f64);
            let split = split(results[0].1.trials[0].known, "label");
            notes.push(
                Topic::Result
                    .says(format!("{split} The commonest class holds {commonest} of the labels.")),
            );
            let rows = each(&results, |(method, result)| (*method, result.figures()));
            Outcome::new(table(Evaluation::COLUMNS, &rows), notes).with_page(
                self.report,
                data,
                |heading, network| {
                    of_evaluations(
                        heading,
                        network,
                        all,
                        &results,
                        &|method| data.predictor(method, &self.trees.method_options(), run),
                        run,
                    )
                },
            )
        }
    }
}

impl Evaluate {
    fn for_each<T>(
        &self,
        data: &Dataset,
        run: &Run,
        measure: impl Fn(&dyn Predictor) -> Result<T>,
    ) -> Result<Vec<(&'static Method, T)>> {
        let options = self.trees.method_options();
        self.method
            .iter()
            .map(|&it| Ok((it, measure(&*data.predictor(it, &options, run)?)?)))
            .collect()
    }
}

fn table<const N: usize>(names: [&'static str; N], rows: &[(&Method, [f64; N])]) -> Table {
    let figures = names.into_iter().enumerate().map(|(at, name)| {
        (
            name,
            Column::Figures(
                each(rows, |row| row.1[at]),
                if name == "seconds" { 6 } else { DECIMALS },
            ),
        )
    });
    Table::of(
        [("method", Column::Texts(each(rows, |row| row.0.name.into())))].into_iter().chain(figures),
    )
}

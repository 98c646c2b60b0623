//! `cargo xtask honesty`: whether what `predict` says of its own accuracy is true, on real graphs.

mod absent;
mod accept;
mod case;
mod picks;
mod shares;
mod statements;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use gp_graph::Seed;
use rayon::prelude::*;

use crate::targets::Targets;
use case::Case;

/// The sets with one label a node, and at least 2,000 labels. Constants were chosen on the first nine.
const SETS: [&str; 18] = [
    "amazon-photo",
    "blog-users",
    "cora",
    "deezer-europe",
    "lastfm-asia",
    "minesweeper",
    "pubmed",
    "usps-10",
    "yeast",
    "actor",
    "amherst",
    "citeseer",
    "coauthor-cs",
    "cora-text",
    "facebook-pages",
    "github-developers",
    "tolokers",
    "wordnet",
];
const APART: usize = 9;
const QUICK_SETS: [&str; 6] = ["cora", "citeseer", "lastfm-asia", "pubmed", "usps-10", "yeast"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// The expected accuracy, the sure rows and the calibration
    Statements,
    /// A class that is taken out of the labels
    Absent,
    /// --accept
    Accept,
    /// --shares
    Shares,
    /// What select gains
    Picks,
}

/// Measure the expected accuracy, the confidences, --accept, --shares, --novelty and select
#[derive(Debug, Args)]
pub struct Honesty {
    /// The folder of real graphs
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Check only that nothing false is said, on a few small sets without their features
    #[arg(long)]
    quick: bool,
    /// Run only these parts
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    only: Vec<Part>,
    /// Use only these sets
    #[arg(long, value_name = "SET", value_delimiter = ',', value_parser = SETS)]
    sets: Vec<String>,
    /// The draws of labels for each set; half as many with features, and one above 100,000 nodes
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u16).range(1..))]
    draws: u16,
    /// The seed of those draws
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Write the rankings of --accept to this file, for xtask/peers/risk_control.py
    #[arg(long, value_name = "FILE")]
    rankings: Option<PathBuf>,
}

impl Honesty {
    pub fn run(&self) -> Result<()> {
        let wants = |part| self.only.is_empty() || self.only.contains(&part);
        let is_wanted = |set: &&str| match (self.sets.is_empty(), self.quick) {
            (true, true) => QUICK_SETS.contains(set),
            (true, false) => true,
            (false, _) => self.sets.iter().any(|it| it == set),
        };
        let mut cases = Vec::new();
        if [Part::Statements, Part::Accept, Part::Picks].into_iter().any(wants) {
            cases = self.cases(&Vec::from_iter(SETS.into_iter().filter(is_wanted)))?;
        }
        let targets = &mut Targets::default();
        if wants(Part::Statements) {
            statements::check(&cases, targets)?;
        }
        if wants(Part::Absent) {
            let sets = &absent::SETS[..if self.quick { 2 } else { absent::SETS.len() }];
            absent::check(&self.cases(sets)?, targets)?;
        }
        if wants(Part::Accept) {
            accept::check(&cases, !self.quick, self.rankings.as_deref(), targets)?;
        }
        if wants(Part::Shares) && !self.quick {
            shares::check(&self.data, Seed(self.seed), targets)?;
        }
        if wants(Part::Picks) && !self.quick {
            picks::check(&cases, targets)?;
        }
        std::mem::take(targets).finish()
    }

    fn cases(&self, sets: &[&'static str]) -> Result<Vec<Case>> {
        let read =
            |&set| Case::all(&self.data, set, !self.quick, self.draws.into(), Seed(self.seed));
        let cases = sets.par_iter().map(read).collect::<Result<Vec<_>>>()?;
        Ok(cases.into_iter().flatten().collect())
    }
}

/// What `measure` gives for each draw of each case, case by case.
fn each_draw<T: Send>(
    cases: &[Case],
    measure: impl Fn(&Case, Seed) -> Result<T> + Sync,
) -> Result<Vec<Vec<T>>> {
    let of_case = |case: &Case| {
        (0..case.draws)
            .into_par_iter()
            .map(|draw| measure(case, case.seed.child("draw", draw)))
            .collect()
    };
    cases.par_iter().map(of_case).collect()
}

/// In percent.
fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |sums, it| (sums.0 + it, sums.1 + 1.0));
    100.0 * sum / count
}

/// The name of the case with the highest of `figures`, and that figure.
fn highest(cases: &[Case], figures: impl IntoIterator<Item = f64>) -> (&str, f64) {
    let named = cases.iter().map(|case| &*case.name).zip(figures).filter(|it| !it.1.is_nan());
    named.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(("none", f64::NAN))
}

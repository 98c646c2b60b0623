//! `--accept 0.9` with 500 random labels.

use std::fs;
use std::path::Path;

use anyhow::Result;
use gp_batch::Predictor;
use gp_graph::{Run, Seed};
use gp_tasks::gp_model::Acceptance;

use super::case::{Case, Choice};
use super::{each_draw, highest, mean};
use crate::targets::Targets;

const PRECISION: f64 = 0.9;

/// Shares are of the rows that were predicted.
#[derive(serde::Serialize)]
struct Accepted {
    share: f64,
    is_kept: bool,
    /// The most that one threshold on the confidence could have accepted.
    hindsight: f64,
    /// A letter for each row, surest first: `r` for right and `w` for wrong, in capitals for a test label.
    ranking: String,
}

fn measure(case: &Case, seed: Seed) -> Result<Accepted> {
    let labels = case.labels(Choice::Random(500), seed)?;
    let mut trial = case.trial(&labels, seed)?;
    let (prediction, mut blind) = (&trial.prediction, None);
    let found = Acceptance::of(&case.graph, &trial.known, prediction, PRECISION, |fewer| {
        case.predictor
            .predict(&case.graph, fewer, &Run::seeded(seed.0))
            .inspect(|it| blind = Some(it.clone()))
    })?;
    let accepted = Vec::from_iter(trial.rows.iter().filter(|row| found.accepted[row.0]));
    let is_kept =
        accepted.iter().filter(|row| row.1).count() as f64 >= PRECISION * accepted.len() as f64;
    let share = accepted.len() as f64 / trial.rows.len() as f64;

    trial.rows.sort_by(|a, b| prediction.confidence(b.0).total_cmp(&prediction.confidence(a.0)));
    let (mut right, mut hindsight) = (0.0, 0.0);
    for (row, count) in trial.rows.iter().zip(1..) {
        right += f64::from(row.1);
        if right >= PRECISION * f64::from(count) {
            hindsight = f64::from(count) / trial.rows.len() as f64;
        }
    }
    let letter = |&node: &_| {
        let is_right = trial.classes[blind.as_ref()?.label(node)] == case.truth[node]?;
        Some([['w', 'r'], ['W', 'R']][usize::from(labels[node].is_some())][usize::from(is_right)])
    };
    Ok(Accepted {
        share,
        is_kept,
        hindsight,
        ranking: found.ranking.iter().filter_map(letter).collect(),
    })
}

pub fn check(
    cases: &[Case],
    checks_yield: bool,
    rankings: Option<&Path>,
    targets: &mut Targets,
) -> Result<()> {
    let found = each_draw(cases, measure)?;
    let shares = |runs: &[&Accepted]| {
        [mean(runs.iter().map(|run| run.share)), mean(runs.iter().map(|run| run.hindsight))]
    };
    println!("--accept 0.9 with 500 random labels: rows accepted, and those that hindsight would");
    let mut shortfalls = Vec::new();
    for (case, runs) in cases.iter().zip(&found) {
        let [share, hindsight] = shares(&Vec::from_iter(runs));
        println!("{:20}{share:6.1}{hindsight:6.1}", case.name);
        shortfalls.push(hindsight - share);
    }
    let runs = Vec::from_iter(found.iter().flatten());
    let kept = mean(runs.iter().map(|run| f64::from(run.is_kept)));
    targets.check(&format!("the promise is kept in {kept:.1}% of runs"), kept >= 90.0);
    if checks_yield {
        let ([share, hindsight], (worst, _)) = (shares(&runs), highest(cases, shortfalls));
        let part = 100.0 * share / hindsight;
        let what =
            format!("it accepts {part:.1}% of what hindsight would; {worst} is furthest off");
        targets.check(&what, part >= 60.0);
    }
    rankings.map_or(Ok(()), |path| Ok(fs::write(path, serde_json::to_string(&runs)?)?))
}

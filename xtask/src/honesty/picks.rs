//! What `select` gains over labels drawn at random.

use anyhow::Result;
use gp_graph::{Run, Seed};
use gp_tasks::{Chooser, Labelling};

use super::case::{Case, Choice};
use super::{each_draw, highest, mean};
use crate::targets::Targets;

const MULTIPLES: [usize; 3] = [1, 2, 5];
/// Random labels vary far more than picks do.
const RANDOM_DRAWS: usize = 3;

/// The gain at each budget; then the accuracy after five rounds, and with random labels after ten.
fn measure(case: &Case, seed: Seed) -> Result<[f64; 5]> {
    let classes = case.truth.class_count();
    let accuracy =
        |choice, seed| anyhow::Ok(case.trial(&case.labels(choice, seed)?, seed)?.accuracy());
    let mut figures = [0.0; 5];
    for (gain, times) in figures.iter_mut().zip(MULTIPLES) {
        *gain = accuracy(Choice::Rounds(1, times * classes), seed)?;
        for draw in 0..RANDOM_DRAWS {
            let random = accuracy(Choice::Random(times * classes), seed.child("random", draw))?;
            *gain -= random / RANDOM_DRAWS as f64;
        }
    }
    let (start, run) = (case.labels(Choice::PerClass(1), seed)?, &Run::seeded(seed.0));
    let rounds = |chooser, totals: &[usize]| {
        let labelling =
            Labelling { predictor: &case.predictor, graph: &case.graph, all: &case.truth, chooser };
        anyhow::Ok(labelling.rounds(start.clone(), totals, run)?[totals.len() - 1])
    };
    figures[3] = rounds(Chooser::Selector(None), &[2, 3, 4, 5, 6].map(|times| times * classes))?;
    figures[4] = rounds(Chooser::Random, &[11 * classes])?;
    Ok(figures)
}

pub fn check(cases: &[Case], targets: &mut Targets) -> Result<()> {
    let means = |runs: &Vec<[f64; 5]>| [0, 1, 2, 3, 4].map(|at| mean(runs.iter().map(|it| it[at])));
    let found = Vec::from_iter(each_draw(cases, measure)?.iter().map(means));
    println!(
        "The gain of select with k, 2k and 5k labels for k classes; from one label a class, the \
         accuracy after five rounds of k picks, and after ten of k random labels"
    );
    let print = |name: &str, row: [f64; 5]| {
        println!("{name:20}{}", String::from_iter(row.map(|figure| format!("{figure:6.1}"))));
    };
    cases.iter().zip(&found).for_each(|(case, &row)| print(&case.name, row));
    let mean_of = |test: fn(&Case) -> bool| {
        let rows = cases.iter().zip(&found).filter(|it| test(it.0));
        means(&rows.map(|it| it.1.map(|figure| figure / 100.0)).collect())
    };
    print("with features", mean_of(|case| case.name.ends_with('+')));
    print("without", mean_of(|case| !case.name.ends_with('+')));
    print("the sets apart", mean_of(|case| case.is_apart));
    let all @ [.., ours, random] = mean_of(|_| true);
    print("mean", all);
    let gain = |row: &[f64; 5]| row[..MULTIPLES.len()].iter().sum::<f64>() / MULTIPLES.len() as f64;
    let (worst, loss) = highest(cases, found.iter().map(|row| -gain(row)));
    let what = format!("select gains {:.1} points ({worst} {:.1})", gain(&all), -loss);
    targets.check(&what, gain(&all) >= 8.0);
    let what = format!("five rounds reach {ours:.1}, and ten random ones {random:.1}");
    targets.check(&what, ours >= random);
    Ok(())
}

//! The range of the expected accuracy, the sure rows and the calibration, for each choice of labels.

use anyhow::Result;

use super::case::{Case, Choice, Trial};
use super::{each_draw, highest, mean};
use crate::targets::Targets;

const SURE: f32 = 0.95;

/// Each with the widest mean range that it may have, if its range is checked.
const CHOICES: [(&str, Choice, Option<f64>); 12] = [
    ("30 random", Choice::Random(30), Some(45.0)),
    ("60 random", Choice::Random(60), None),
    ("120 random", Choice::Random(120), None),
    ("200 random", Choice::Random(200), None),
    ("300 random", Choice::Random(300), Some(14.0)),
    ("5%", Choice::Share(0.05), None),
    ("1 a class", Choice::PerClass(1), None),
    ("2 a class", Choice::PerClass(2), Some(100.0)),
    ("5 a class", Choice::PerClass(5), None),
    ("select 200", Choice::Rounds(1, 200), Some(28.0)),
    ("8 rounds of 25", Choice::Rounds(8, 25), Some(28.0)),
    ("100 hubs", Choice::Hubs(100), Some(100.0)),
];

/// What one run said, and what happened. Shares are of its rows, so that every run counts alike.
struct Said {
    range: Option<(f64, f64)>,
    accuracy: f64,
    /// The rows from 0.95 up, and those of them that are right.
    sure: [f64; 2],
    /// Confidence less outcome, in ten bins of confidence.
    gaps: [f64; 10],
    /// The rows that are more likely than not of a class with no label.
    novel: f64,
}

impl Said {
    fn of(case: &Case, trial @ Trial { known, prediction, rows, .. }: &Trial) -> Self {
        let (mut sure, mut gaps, mut novel) = ([0.0; 2], [0.0; 10], 0.0);
        let each = 1.0 / rows.len() as f64;
        for &(node, is_right) in rows {
            let (confidence, right) = (prediction.confidence(node), f64::from(is_right));
            gaps[((confidence * 10.0) as usize).min(9)] += each * (f64::from(confidence) - right);
            novel += each * f64::from(prediction.novelty(node) > 0.5);
            if confidence >= SURE {
                sure = [sure[0] + each, sure[1] + each * right];
            }
        }
        let range = prediction.expectation(&case.graph, known).map(|it| it.interval);
        Self { range, accuracy: trial.accuracy(), sure, gaps, novel }
    }

    /// To decline is to say nothing false, but only hubs are an excuse for it.
    fn holds(&self, choice: Choice) -> f64 {
        let holds = |(low, high)| (low..=high).contains(&self.accuracy);
        self.range.map_or(matches!(choice, Choice::Hubs(_)), holds).into()
    }

    fn is_overconfident(&self) -> f64 {
        (self.sure[1] < 0.93 * self.sure[0]).into()
    }
}

fn calibration_error<'a>(runs: impl Iterator<Item = &'a Said> + Clone) -> f64 {
    (0..10).map(|bin| mean(runs.clone().map(|run| run.gaps[bin])).abs()).sum()
}

pub fn check(cases: &[Case], targets: &mut Targets) -> Result<()> {
    let found = CHOICES.iter().map(|&(_, choice, _)| {
        each_draw(cases, |case, seed| {
            Ok(Said::of(case, &case.trial(&case.labels(choice, seed)?, seed)?))
        })
    });
    let found = found.collect::<Result<Vec<_>>>()?;
    println!(
        "In percent: runs in which the range holds, those of the sets apart, its width; rows from 0.95 \
         up, those that are right, runs with under 93; calibration error of the pool and of the mean \
         set; runs in which 2% of the rows look novel; accuracy. Then the worst sets for the range and \
         for calibration"
    );
    for ((name, choice, _), sets) in CHOICES.iter().zip(&found) {
        let runs = || sets.iter().flatten();
        let apart = cases.iter().zip(sets).filter(|it| it.0.is_apart).flat_map(|it| it.1);
        let errors = || sets.iter().map(|runs| calibration_error(runs.iter()));
        let sure = |at: usize| mean(runs().map(|run| run.sure[at]));
        let figures = [
            mean(runs().map(|run| run.holds(*choice))),
            mean(apart.map(|run| run.holds(*choice))),
            width(sets),
            sure(0),
            100.0 * sure(1) / sure(0),
            mean(runs().map(Said::is_overconfident)),
            calibration_error(runs()),
            mean(errors()) / 100.0,
            mean(runs().map(|run| f64::from(run.novel >= 0.02))),
            mean(runs().map(|run| run.accuracy)),
        ];
        let misses = sets.iter().map(|runs| mean(runs.iter().map(|run| 1.0 - run.holds(*choice))));
        let ((missed, misses), (worst, error)) = (highest(cases, misses), highest(cases, errors()));
        let figures = String::from_iter(figures.map(|figure| format!("{figure:6.1}")));
        println!("{name:15}{figures}  {missed} {:.0}, {worst} {error:.1}", 100.0 - misses);
    }

    for ((name, choice, widest), sets) in CHOICES.iter().zip(&found) {
        let Some(widest) = widest else { continue };
        let (holds, width) = (mean(sets.iter().flatten().map(|it| it.holds(*choice))), width(sets));
        let what = format!("{name}: the range holds in {holds:.1}%, and is {width:.1} wide");
        targets.check(&what, holds >= 90.0 && width <= *widest);
    }
    let runs = |test: fn(Choice) -> bool| {
        CHOICES.iter().zip(&found).filter(move |it| test(it.0.1)).flat_map(|it| it.1).flatten()
    };
    let [sure, right] = [0, 1].map(|at| mean(runs(|_| true).map(|run| run.sure[at])));
    let (right, bad) = (100.0 * right / sure, mean(runs(|_| true).map(Said::is_overconfident)));
    let of_case = |at: usize| mean(found.iter().flat_map(|it| &it[at]).map(Said::is_overconfident));
    let (worst, share) = highest(cases, (0..cases.len()).map(of_case));
    let what = format!(
        "rows from 0.95 up are {right:.1}% right, and under 93% in {bad:.1}% of runs ({worst} {share:.0}%)"
    );
    targets.check(&what, right >= 95.0 && bad <= 5.0);
    let sure = mean(runs(|it| matches!(it, Choice::Random(60..=200))).map(|run| run.sure[0]));
    targets.check(&format!("with 60 to 200 labels they are {sure:.1}% of the rows"), sure >= 10.0);
    let error = calibration_error(runs(|it| matches!(it, Choice::Share(_))));
    targets.check(&format!("calibration error with 5% known: {error:.1}"), error <= 2.5);
    let error = calibration_error(runs(|it| matches!(it, Choice::PerClass(_))));
    targets.check(&format!("calibration error with up to 5 a class: {error:.1}"), error <= 6.0);
    Ok(())
}

fn width(sets: &[Vec<Said>]) -> f64 {
    mean(sets.iter().flatten().filter_map(|run| run.range).map(|(low, high)| high - low))
}

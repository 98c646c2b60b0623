//! What a summary says of rankings.

use gp_graph::NodeId;
use gp_io::escape_controls;
use gp_model::{Expected, Grounds, Ranking, Recovery};
use gp_report::{counted, grouped};

use super::Listed;
use crate::input::Dataset;
use crate::input::summary::listed;
use crate::note::{Note, Topic, Warning, percent};

/// The level of the test against chance, and of the false discovery rate that a summary counts.
pub(super) const LEVEL: f64 = 0.05;
/// With fewer seeds, even a tight set may fail that test.
const CONCLUSIVE: usize = 5;
const SETS_SHOWN: usize = 5;

pub(super) fn of_one(list: &Listed, top: usize) -> Vec<Note> {
    let mut notes = vec![ranked(std::slice::from_ref(list), "")];
    let Some(recovery) = &list.recovery else {
        notes.push(Warning::TooFewSeeds.says(
            "One seed cannot be held out, so the recall and the precision to expect are unknown, and \
             no row is told from chance.",
        ));
        return notes;
    };
    notes.extend(expectation(
        recovery.expected(top),
        recovery.seeds(),
        recovery.has_negatives(),
        "",
    ));
    let p = format!("p = {:.2}", recovery.p_value);
    notes.extend((recovery.p_value > LEVEL).then(|| match recovery {
        _ if recovery.has_negatives() => Warning::NoCloserThanChance.says(format!(
            "Held out, the seeds rank no higher among the known negatives than chance would have it \
             ({p}), so the ranking may mean nothing."
        )),
        _ if recovery.seeds() < CONCLUSIVE => Warning::TooFewSeeds.says(format!(
            "So few seeds cannot show that they are closer together than chance ({p})."
        )),
        _ => Warning::NoCloserThanChance.says(format!(
            "The seeds are no closer together than chance: held out, they rank like other nodes of \
             their degree ({p}). The ranking may mean nothing."
        )),
    }));
    notes
}

pub(super) fn of_many(names: &[String], lists: &[Listed], top: usize) -> Vec<Note> {
    let mut notes = vec![ranked(lists, &format!(" for {}", counted(lists.len(), "set")))];
    let tested = Vec::from_iter(lists.iter().filter_map(|list| list.recovery.as_ref()));
    if let Some(mean) = Expected::mean(&Vec::from_iter(tested.iter().map(|it| it.expected(top)))) {
        let seeds = tested.iter().map(|it| it.seeds()).sum();
        notes.extend(expectation(mean, seeds, false, " of the mean set"));
    }
    let is_loose =
        |list: &Listed| list.recovery.as_ref().is_none_or(|it: &Recovery| it.p_value > LEVEL);
    let loose = names.iter().zip(lists).filter(|set| is_loose(set.1));
    let loose = Vec::from_iter(loose.map(|set| format!("\"{}\"", escape_controls(set.0))));
    if !loose.is_empty() {
        notes.push(Warning::NoCloserThanChance.says(format!(
            "In {} of {}, the seeds are no closer together than chance, or too few to tell: {}. \
             --report gives the figures of each set.",
            grouped(loose.len()),
            counted(lists.len(), "set"),
            listed(loose.into_iter(), SETS_SHOWN),
        )));
    }
    notes
}

pub(super) fn of_node(data: &Dataset, ranking: &Ranking, node: NodeId, grounds: &Grounds) -> Note {
    let all = ranking.best(usize::MAX);
    let place = all.iter().position(|it| it.node == node).expect("the node is a candidate");
    let parts =
        grounds.parts.iter().map(|(ground, part)| format!("{part:+.1} for {}", ground.name()));
    Topic::Result.says(format!(
        "{} is number {} of {}, with a score of {:.2}, a z-score of {:.1} and a false discovery rate \
         of {:.2}. Against the mean candidate it gets {}. Short walks from it reach {}.",
        data.quoted(node),
        grouped(place + 1),
        grouped(all.len()),
        all[place].score,
        all[place].z_score,
        all[place].false_discovery_rate,
        Vec::from_iter(parts).join(", "),
        counted(grounds.seeds.len(), "seed"),
    ))
}

fn ranked(lists: &[Listed], purpose: &str) -> Note {
    let (candidates, rows) =
        (lists.iter().map(|it| it.candidates).sum(), lists.iter().flat_map(|it| &it.rows));
    let sure = rows.filter(|row| f64::from(row.false_discovery_rate) < LEVEL).count();
    Topic::Result.says(format!(
        "Ranked {}{purpose}. The false discovery rate is below {LEVEL} in {} of {}.",
        counted(candidates, "candidate"),
        grouped(sure),
        counted(lists.iter().map(|it| it.rows.len()).sum(), "row"),
    ))
}

fn expectation(expected: Expected, seeds: usize, has_negatives: bool, whose: &str) -> [Note; 2] {
    // The range is rounded outwards, so that it keeps its promise.
    let (low, high) = ((100.0 * expected.interval.0).floor(), (100.0 * expected.interval.1).ceil());
    let top = format!("the top {}{whose}", grouped(expected.top));
    let basis = match has_negatives {
        true => "if the labelled nodes are a fair sample".into(),
        false => format!(
            "supposing {} left to find",
            counted(expected.members.round() as usize, "member")
        ),
    };
    [
        Topic::ExpectedRecall(expected).says(format!(
            "Expected recall: {} (likely {low}% to {high}%) in {top}, from {}. By degree alone: {}.",
            percent(expected.recall),
            counted(seeds, "held-out seed"),
            percent(expected.recall_by_degree),
        )),
        Topic::Result.says(format!(
            "Expected precision: {} in {top}, {basis}. By degree alone: {}.",
            percent(expected.precision),
            percent(expected.precision_by_degree),
        )),
    ]
}

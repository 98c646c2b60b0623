//! Each class in turn is taken out of the labels.

use anyhow::Result;
use gp_graph::ClassId;
use rayon::prelude::*;

use super::case::{Case, Choice, Trial};
use super::mean;
use crate::targets::Targets;

pub const SETS: [&str; 4] = ["usps-10", "football", "amazon-photo", "coauthor-cs"];

pub fn check(cases: &[Case], targets: &mut Targets) -> Result<()> {
    println!("A class without labels: its nodes that are 0.9 sure, and the AUROC of their novelty");
    let mut all = Vec::new();
    for case in cases {
        print!("{:15}", case.name);
        let choices = match case.graph.node_count() {
            ..1000 => [("half known", Choice::Share(0.5)), ("3 a class", Choice::PerClass(3))],
            _ => [("5% known", Choice::Share(0.05)), ("20 a class", Choice::PerClass(20))],
        };
        for (name, choice) in choices {
            let classes = (0..case.truth.class_count()).into_par_iter();
            let found = classes.map(|it| without(case, choice, it)).collect::<Result<Vec<_>>>()?;
            let [sure, auroc] = [0, 1].map(|at| mean(found.iter().map(|it| it[at])));
            print!("{name:>13}{sure:6.1}{auroc:6.1}");
            all.push([sure / 100.0, auroc / 100.0]);
        }
        println!();
    }
    let [sure, auroc] = [0, 1].map(|at| mean(all.iter().map(|it| it[at])));
    targets.check(&format!("{sure:.1}% of an absent class are 0.9 sure"), sure <= 10.0);
    targets.check(&format!("novelty finds it with an AUROC of {auroc:.1}"), auroc >= 90.0);
    Ok(())
}

fn without(case: &Case, choice: Choice, class: usize) -> Result<[f64; 2]> {
    let (seed, class) = (case.seed.child("absent", class), ClassId::new(class));
    let labels = case.labels(choice, seed)?;
    let labels = labels.keeping(labels.known().filter(|it| it.1 != class).map(|it| it.0));
    let Trial { prediction, rows, .. } = case.trial(&labels, seed)?;
    let (absent, others): (Vec<_>, Vec<_>) =
        rows.iter().map(|row| row.0).partition(|&node| case.truth[node] == Some(class));
    let mut others = Vec::from_iter(others.iter().map(|&node| prediction.novelty(node)));
    others.sort_by(f32::total_cmp);
    let rank = |&node: &_| {
        let own = prediction.novelty(node);
        let twice =
            others.partition_point(|&it| it < own) + others.partition_point(|&it| it <= own);
        twice as f64 / (2 * others.len()) as f64
    };
    let sure = absent.iter().map(|&node| f64::from(prediction.confidence(node) >= 0.9));
    Ok([mean(sure) / 100.0, mean(absent.iter().map(rank)) / 100.0])
}

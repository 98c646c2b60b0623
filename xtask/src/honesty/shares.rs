//! `--shares`, for a rare class and for equal ones.

use std::f64::consts::PI;
use std::path::Path;

use anyhow::Result;
use gp_batch::{Poisson, Prediction, Predictor};
use gp_graph::generate::Labelled;
use gp_graph::{Labels, Run, Seed};
use gp_knn::{Knn, Rows};
use gp_tasks::gp_model::Model;
use gp_tasks::{Reliability, Training, predict_with_shares};
use rand::RngExt;
use rayon::prelude::*;

use super::mean;
use crate::data;
use crate::targets::Targets;

const DRAWS: usize = 20;

pub fn check(data: &Path, seed: Seed, targets: &mut Targets) -> Result<()> {
    let Labelled { graph, labels } = data::labelled(data, "lastfm-asia")?;
    let sizes = labels.class_sizes();
    let from_one_percent = |&class: &usize| sizes[class].abs_diff(graph.node_count() / 100);
    let rare = (0..sizes.len()).min_by_key(from_one_percent).unwrap_or_default();
    let share = sizes[rare] as f64 / graph.node_count() as f64;
    let is_rare = labels.known().map(|(node, it)| (node.index(), usize::from(it.index() == rare)));
    let set = Labelled { labels: Labels::from_known(graph.node_count(), is_rare)?, graph };
    let errors = each_draw(&set, 10, seed, |known, run| {
        let plain = Model::fit(&set.graph, known, run)?.predict();
        let both = [plain, with_shares(&set, known, &[1.0 - share, share], run)?];
        Ok(both.map(|found| {
            // The probability of the rare class, beside whether the node is of it.
            let mut bins = Reliability::default();
            for (node, class) in set.labels.known().filter(|label| known[label.0].is_none()) {
                bins.add(found.probabilities(node)[1], class.index() == 1);
            }
            bins.calibration_error()
        }))
    })?;
    let what = format!(
        "a class of 1%: calibration error {:.1}, and {:.1} with --shares",
        errors[0], errors[1]
    );
    targets.check(&what, errors[1] <= 5.0);

    let sets = [
        ("usps-10", data::labelled(data, "usps-10")?),
        ("two moons", moons(0.1, seed)?),
        ("two moons that touch", moons(0.15, seed)?),
    ];
    for (name, set) in sets {
        let [ours, poisson] = each_draw(&set, 1, seed, |known, run| {
            let ours = with_shares(&set, known, &vec![1.0; known.class_count()], run)?;
            Ok([ours, Poisson::default().predict(&set.graph, known, run)?].map(|found| {
                let hidden = set.labels.known().filter(|label| known[label.0].is_none());
                mean(hidden.map(|(node, class)| f64::from(found.label(node) == class))) / 100.0
            }))
        })?;
        let what =
            format!("{name}, one label a class: --shares equal {ours:.2}, poisson {poisson:.2}");
        targets.check(&what, ours >= poisson);
    }
    Ok(())
}

fn with_shares(set: &Labelled, known: &Labels, shares: &[f64], run: &Run) -> Result<Prediction> {
    let model = Model::fit(&set.graph, known, run)?;
    Ok(model.temper(predict_with_shares(&model, shares, run)?, false))
}

/// The means of two figures, with so many labels a class.
fn each_draw(
    set: &Labelled,
    per_class: usize,
    seed: Seed,
    measure: impl Fn(&Labels, &Run) -> Result<[f64; 2]> + Sync,
) -> Result<[f64; 2]> {
    let draw = |draw| {
        let run = &Run::seeded(seed.0).child("shares", draw);
        measure(&Training::PerClass(per_class.try_into()?).draw(&set.labels, run.seed)?, run)
    };
    let found = (0..DRAWS).into_par_iter().map(draw).collect::<Result<Vec<_>>>()?;
    Ok([0, 1].map(|at| mean(found.iter().map(|it| it[at]))))
}

/// The neighbour graph of 2,000 points near two half circles, with noise of this deviation.
fn moons(noise: f64, seed: Seed) -> Result<Labelled> {
    const POINTS: usize = 2000;
    let (mut stream, mut values) = (seed.child("moons", 0).stream(), Vec::new());
    for point in 0..POINTS {
        let (y, x) = (PI * stream.random::<f64>()).sin_cos();
        let place = if point % 2 == 0 { [x, y] } else { [1.0 - x, 0.5 - y] };
        let mut normal = || (0..12).map(|_| stream.random::<f64>() - 0.5).sum::<f64>();
        values.extend(place.map(|value| value + noise * normal()));
    }
    let graph = Knn::default().fit(&Rows::new(&values, 2)?, &Run::default())?.graph;
    Ok(Labelled { graph, labels: Labels::from_known(POINTS, (0..POINTS).map(|it| (it, it % 2)))? })
}

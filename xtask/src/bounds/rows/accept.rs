//! `predict --accept`. A case's nodes are the rows of a ranking, in order, and class 1 marks those
//! that are wrong. `k` of them are drawn as test labels, many times over.

use anyhow::Result;
use gp_graph::{Graph, Labels, NodeId, Seed};
use gp_tasks::gp_model::{Ranked, certified_rows};
use rand::RngExt;
use rand::seq::index::sample;

use crate::bounds::case::{Case, Shape};
use crate::bounds::claim::{Check, Claim, Kind, Section, Sides, Tally};

pub const SECTION: Section = Section { name: "accept", claims: &[&PROMISE], search };

const PRECISION: f64 = 0.8;
const SAMPLES: usize = 1000;

const PROMISE: Claim = Claim {
    name: "accept",
    source: "Ville's inequality",
    statement: "Pr[under 80% of the rows accepted at 0.8 are right] ≤ 0.1",
    kind: Kind::Proven,
    near: 0.4,
    measure: |case, _| {
        let is_wrong = |row| case.labels[NodeId::new(row)].is_some_and(|class| class.index() == 1);
        let (mut stream, mut broken) = (Seed(case.seed).stream(), 0);
        for _ in 0..SAMPLES {
            let mut ranking = vec![Ranked::Open; case.nodes()];
            for row in sample(&mut stream, case.nodes(), case.k.min(case.nodes())) {
                ranking[row] = if is_wrong(row) { Ranked::Wrong } else { Ranked::Right };
            }
            let accepted =
                (0..certified_rows(&ranking, PRECISION)).filter(|&it| ranking[it] == Ranked::Open);
            let wrong = accepted.clone().filter(|&row| is_wrong(row)).count();
            broken +=
                usize::from(wrong as f64 > (1.0 - PRECISION) * accepted.count() as f64 + 1e-9);
        }
        Ok(Sides::new(broken as f64 / SAMPLES as f64, 0.1))
    },
};

/// The hardest rankings are just short of the precision all along. Others get worse or better.
fn search(check: &Check, tally: &mut Tally) -> Result<()> {
    tally.each(0..check.size(24, 240), |index, stream, tally| {
        let rows = [300, 1000, 2000][index % 3];
        let just_short = 1.0 - PRECISION + 0.002;
        let [first, last] = match index / 3 % 4 {
            0 | 1 => [just_short; 2],
            2 => [0.0, stream.random_range(0.3..0.8)],
            _ => [stream.random_range(0.2..0.4), 0.1],
        };
        let wrong_before = |row: usize| {
            (row as f64 * (first + (last - first) * row as f64 / (2 * rows) as f64)).ceil() as usize
        };
        let wrong = (0..rows).map(|row| (row, (wrong_before(row + 1) - wrong_before(row)).min(1)));
        let shape = Shape::graph(Graph::from_edges(rows, [])?);
        let case = Case::game(&shape, &Labels::from_known(rows, wrong)?, Vec::new());
        let k = stream.random_range(20..rows / 4);
        tally.test(SECTION.claims, &Case { k, seed: stream.random(), ..case })
    })
}

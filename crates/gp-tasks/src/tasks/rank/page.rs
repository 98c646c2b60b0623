//! Rankings as the plain results that a page shows.

use gp_graph::Run;
use gp_model::Recovery;
use gp_report::{Captioned, Heading, Ranked, RankedSet, Recall, rank_page, sets_page};

use super::Listed;
use super::given::Sets;
use crate::error::Result;
use crate::table::each;

/// A page lists so many rows of one set, or of each of many.
const ROWS_OF_ONE: usize = 200;
const ROWS_OF_MANY: usize = 5;

pub(super) fn draw(
    heading: &Heading,
    network: &Captioned,
    sets: &Sets,
    lists: &[Listed],
    top: usize,
    run: &Run,
) -> Result<String> {
    let set = |at: usize, most: usize, tops: &[usize]| {
        let Listed { rows, nearest, recovery, .. } = &lists[at];
        let rows = rows.iter().zip(nearest).take(most).map(|(row, nearest)| Ranked {
            node: row.node,
            score: row.score,
            z_score: row.z_score,
            false_discovery_rate: row.false_discovery_rate,
            distance: nearest.distance(),
            nearest: nearest.seeds().to_vec(),
        });
        RankedSet {
            name: &sets.names[at],
            seeds: each(sets.seeds[at].positives(), |seed| seed.0),
            rows: rows.collect(),
            recalls: recovery.as_ref().map_or(Vec::new(), |it| each(tops, |&top| recall(it, top))),
            p_value: recovery.as_ref().map(|it| it.p_value),
        }
    };
    let [list] = lists else {
        return Ok(sets_page(
            heading,
            network,
            &Vec::from_iter((0..lists.len()).map(|at| set(at, ROWS_OF_MANY, &[top]))),
        )?);
    };
    let mut tops = Vec::from_iter(
        (0..=60).map(|at| (list.candidates as f64).powf(f64::from(at) / 60.0).round() as usize),
    );
    tops.dedup();
    Ok(rank_page(heading, network, &set(0, ROWS_OF_ONE, &tops), run)?)
}

fn recall(recovery: &Recovery, top: usize) -> Recall {
    let it = recovery.expected(top);
    Recall {
        top: it.top,
        expected: it.recall,
        interval: it.interval,
        by_degree: it.recall_by_degree,
    }
}

//! One linear solve for each class, gathered into a table of scores.

use std::ops::Range;

use gp_graph::{Labels, Run, memory};
use gp_resistance::{Method, Solver};
use rayon::prelude::*;

use crate::{Result, Scores};

/// The classes that share a solve. Only so many columns are ever held in double precision.
const CLASSES_AT_ONCE: usize = 16;

/// Signed values of any size, kept as single-precision multiples of a unit for each node.
pub(super) struct Table {
    pub(super) multiples: Scores,
    /// The largest magnitude in each row.
    pub(super) units: Vec<f64>,
    /// Whether a factor gave every column, so that even tiny values are right.
    pub(super) is_exact: bool,
}

impl Table {
    /// For each range of classes, `load` fills in the right-hand sides, one row a node, and `adjust`
    /// may change the solutions.
    pub(super) fn solve(
        solver: &Solver,
        known: &Labels,
        run: &Run,
        load: impl Fn(Range<usize>, &mut [f64]),
        adjust: impl Fn(usize, &mut [f64]),
    ) -> Result<Self> {
        let (nodes, classes) = (known.node_count(), known.class_count());
        let (mut multiples, mut units) = (Scores::zeros(nodes, classes), vec![0f64; nodes]);
        let mut is_exact = true;
        for first in (0..classes).step_by(CLASSES_AT_ONCE) {
            let width = CLASSES_AT_ONCE.min(classes - first);
            let mut sides = memory::zeroed(nodes * width);
            load(first..first + width, &mut sides);
            let mut solution = solver.solve(&sides, width, run)?;
            is_exact &= solution.method == Method::Cholesky;
            adjust(width, &mut solution.values);
            let rows = multiples.par_rows_mut().zip(&mut units);
            rows.zip(solution.values.par_chunks(width)).for_each(|((row, unit), values)| {
                let largest = values.iter().fold(*unit, |largest, value| value.abs().max(largest));
                if largest > 0.0 {
                    let shrink = (*unit / largest) as f32;
                    row[..first].iter_mut().for_each(|multiple| *multiple *= shrink);
                    row[first..]
                        .iter_mut()
                        .zip(values)
                        .for_each(|(to, x)| *to = (x / largest) as f32);
                    *unit = largest;
                }
            });
        }
        Ok(Self { multiples, units, is_exact })
    }

    /// The solutions for which each known node has `amount(node)` on the side of its own class.
    pub(super) fn from_labels(
        solver: &Solver,
        known: &Labels,
        run: &Run,
        amount: impl Fn(usize) -> f64,
    ) -> Result<Self> {
        let load = |classes: Range<usize>, sides: &mut [f64]| {
            for (node, class) in known.known().filter(|(_, class)| classes.contains(&class.index()))
            {
                sides[node.index() * classes.len() + class.index() - classes.start] =
                    amount(node.index());
            }
        };
        Self::solve(solver, known, run, load, |_, _| ())
    }

    /// For solutions that are negative only by rounding. Each row is made to sum to 1, or is 0.
    pub(super) fn into_shares(mut self) -> Scores {
        self.multiples.par_rows_mut().for_each(|row| {
            let total = row.iter().fold(f32::MIN_POSITIVE, |total, value| total + value.max(0.0));
            row.iter_mut().for_each(|value| *value = value.max(0.0) / total);
        });
        self.multiples
    }
}

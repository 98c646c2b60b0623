//! A supernodal sparse Cholesky factor that never subtracts.
//!
//! Eliminating a node of total conductance `d` joins each two of its neighbours by `w₁·w₂ / d`. A
//! pivot is summed afresh from the node's conductances, as Grassmann, Taksar and Heyman do for
//! Markov chains. So every entry keeps its relative accuracy however far apart the weights are,
//! which a general Cholesky routine cannot offer. The last node of a component without ground has
//! the pivot 0, and gets the potential 0.

mod pattern;
mod resistances;

use gp_graph::{Cancelled, Run, memory};
use nalgebra::{DMatrix, DMatrixView};

use crate::error::{Result, check_memory};
use crate::lanes::{Double, vectorized};
use crate::network::{Network, inverse};
use pattern::{Panel, Pattern};

/// The most entries that a Cholesky factor may have, at 8 bytes each.
pub const MAX_FACTOR_ENTRIES: usize = 1 << 27;
/// No factor is tried when the edges outnumber the nodes by more than this.
pub const MAX_CYCLES: usize = 2_000_000;

const PANEL_WIDTH: usize = 64;
/// Past this spread of weights, a matrix product could underflow where the result does not.
const PRODUCT_SPREAD: f64 = 1e100;

/// What a factor may cost.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Budget {
    entries: usize,
    work: f64,
}

impl Budget {
    pub(crate) const FULL: Self = Self { entries: MAX_FACTOR_ENTRIES, work: f64::INFINITY };

    /// At most so many entries and multiplications.
    pub(crate) fn new(entries: usize, work: f64) -> Self {
        Self { entries: entries.min(MAX_FACTOR_ENTRIES), work }
    }
}

#[derive(Debug)]
pub(crate) struct Cholesky {
    pattern: Pattern,
    /// Each node's conductances to later ones, at the time of its elimination.
    values: Vec<f64>,
    inverse_pivots: Vec<f64>,
}

impl Cholesky {
    /// The factor, unless it is over the budget. `spread` is that of the network's weights.
    pub(crate) fn of(
        network: &Network,
        spread: f64,
        budget: Budget,
        run: &Run,
    ) -> Result<Option<Self>> {
        let max_width = if spread > PRODUCT_SPREAD { 1 } else { PANEL_WIDTH };
        let Some(pattern) = Pattern::of(network, max_width, budget) else { return Ok(None) };
        check_memory(pattern.entry_count())?;
        let mut values = memory::zeroed(pattern.entry_count());
        network.links().for_each(|(a, b, weight)| values[pattern.entry(a, b)] = weight);
        let mut ground = vec![0.0; network.node_count()];
        for (&column, &conductance) in pattern.column_of.iter().zip(&network.ground) {
            ground[column as usize] = conductance;
        }
        let mut inverse_pivots = vec![0.0; ground.len()];
        let mut places = Vec::new();
        for (index, panel) in pattern.panels.iter().enumerate() {
            report(run, "factoring", index, panel, panel.values.start, values.len())?;
            let inverses = &mut inverse_pivots[panel.columns.clone()];
            let own = &mut values[panel.values.clone()];
            vectorized(
                #[inline(always)]
                || eliminate(pattern.rows(panel), own, &mut ground, inverses),
            );
            update_later_panels(&pattern, panel, inverses, &mut values, &mut places);
        }
        Ok(Some(Self { pattern, values, inverse_pivots }))
    }

    /// The potentials `x` that the `currents` cause.
    pub(crate) fn solve<const K: usize>(&self, currents: &[Double<K>], x: &mut [Double<K>]) {
        let mut work = memory::zeroed::<Double<K>>(currents.len());
        for (&column, &current) in self.pattern.column_of.iter().zip(currents) {
            work[column as usize] = current;
        }
        for panel in &self.pattern.panels {
            for column in panel.columns.clone() {
                let (current, inverse) = (work[column], self.inverse_pivots[column]);
                for (row, weight) in self.below(panel, column) {
                    let share = weight * inverse;
                    let underflows = share < f64::MIN_POSITIVE && weight > 0.0;
                    work[row] +=
                        if underflows { current * inverse * weight } else { current * share };
                }
            }
        }
        for panel in self.pattern.panels.iter().rev() {
            for column in panel.columns.clone().rev() {
                let inverse = self.inverse_pivots[column];
                let pulls = self.below(panel, column).map(|(row, w)| work[row] * (w * inverse));
                work[column] = pulls.fold(work[column] * inverse, |sum, pull| sum + pull);
            }
        }
        for (&column, x) in self.pattern.column_of.iter().zip(x) {
            *x = work[column as usize];
        }
    }

    #[inline(always)]
    fn below(&self, panel: &Panel, column: usize) -> impl Iterator<Item = (usize, f64)> + '_ {
        let place = column - panel.columns.start;
        let rows = &self.pattern.rows(panel)[place + 1..];
        let weights = &self.values[panel.values.start + place * panel.rows.len() + place + 1..];
        rows.iter().zip(weights).map(|(&row, &weight)| (row as usize, weight))
    }
}

/// Reports at every large panel, and now and then among small ones.
fn report(
    run: &Run,
    stage: &str,
    index: usize,
    panel: &Panel,
    done: usize,
    total: usize,
) -> std::result::Result<(), Cancelled> {
    let is_due = index.is_multiple_of(4096) || panel.rows.len() > 1024;
    if is_due { run.report(stage, done as u64, total as u64) } else { Ok(()) }
}

/// `a · b · inverse` for parts `a` and `b` of `1 / inverse`. It underflows only if the result does.
#[inline(always)]
fn fill(a: f64, b: f64, inverse: f64) -> f64 {
    let (low, high) = if a < b { (a, b) } else { (b, a) };
    low * (high * inverse)
}

/// Eliminates the columns of one panel, as far as the panel itself and the ground are concerned.
#[inline(always)]
fn eliminate(rows: &[u32], values: &mut [f64], ground: &mut [f64], inverses: &mut [f64]) {
    let height = rows.len();
    for (place, inverse_pivot) in inverses.iter_mut().enumerate() {
        let (column, later) = values[place * height..].split_at_mut(height);
        let leak = ground[rows[place] as usize];
        let inverse = inverse(leak + column[place + 1..].iter().sum::<f64>());
        *inverse_pivot = inverse;
        for (&row, &weight) in rows.iter().zip(&*column).skip(place + 1) {
            ground[row as usize] += fill(weight, leak, inverse);
        }
        for (other, target) in (place + 1..).zip(later.chunks_exact_mut(height)) {
            let share = column[other] * inverse;
            for (target, &weight) in target[other + 1..].iter_mut().zip(&column[other + 1..]) {
                *target += weight * share;
            }
        }
    }
}

/// Adds the links that an eliminated panel leaves between the rows below it.
fn update_later_panels(
    pattern: &Pattern,
    panel: &Panel,
    inverses: &[f64],
    values: &mut [f64],
    places: &mut Vec<usize>,
) {
    let (width, height) = (panel.columns.len(), panel.rows.len());
    let (done, later) = values.split_at_mut(panel.values.end);
    let own = &done[panel.values.start..];
    let below = &pattern.rows(panel)[width..];
    pattern.for_each_run(below, places, |run, places| {
        let first = width + run.start;
        let product = (width > 1).then(|| {
            let own = DMatrixView::from_slice(own, height, width);
            let share = |column, row| own[(first + row, column)] * inverses[column];
            own.rows(first, places.len()) * DMatrix::from_fn(width, run.len(), share)
        });
        for (index, &column) in below[run].iter().enumerate() {
            let target = &mut later[pattern.start(column) - panel.values.end..];
            let source = match &product {
                Some(product) => &product.as_slice()[index * places.len()..],
                None => &own[first..],
            };
            let terms = places[index + 1..].iter().zip(&source[index + 1..]);
            if width > 1 {
                terms.for_each(|(&place, value)| target[place] += value);
            } else {
                let (weight, inverse) = (source[index], inverses[0]);
                terms.for_each(|(&place, &other)| target[place] += fill(other, weight, inverse));
            }
        }
    });
}

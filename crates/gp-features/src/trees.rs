//! Gradient-boosted trees. They are oblivious, as in CatBoost: all nodes of a level ask the same
//! question, which makes them fast and hard to overfit. A leaf holds a score for every class.

use gp_graph::{Cancelled, Run};
use rand::seq::{IndexedRandom, index};
use rayon::prelude::*;

use crate::dense::Dense;
use crate::folds::{Folds, answering, log_sizes};

const BINS: usize = 32;
/// So many rows give the quantiles at which a column can be split.
const SAMPLE: usize = 1000;
const MOST_ROUNDS: u64 = 200;
/// Boosting stops when so many trees have not lowered the loss on the hidden labels.
const PATIENCE: usize = 10;
/// Added to the sum of a leaf's curvatures.
const PENALTY: f32 = 5.0;
const RATE: f32 = 0.2;
const MOST_DEPTH: u32 = 5;
/// A tree is only so deep that its leaves have this many rows on average.
const LEAF_ROWS: usize = 40;
/// The most rows and columns that one tree looks at.
const MOST_ROWS: usize = 4000;
const MOST_COLUMNS: usize = 24;

/// Boosted trees for each fold.
#[derive(Debug, Clone)]
pub struct Forest {
    classes: usize,
    /// For each column, the largest value of each bin but the last.
    cuts: Vec<[f32; BINS]>,
    /// Nothing for a fold that hides no label, and so cannot tell when to stop.
    folds: Vec<Option<Vec<Tree>>>,
}

#[derive(Debug, Clone)]
struct Tree {
    /// For each level, a column and the last bin that goes left.
    splits: Vec<(usize, u8)>,
    /// For each leaf, the scores of the classes.
    leaves: Vec<f32>,
}

impl Tree {
    #[inline]
    fn add_scores(&self, goes_right: impl Fn(usize, u8) -> bool, scores: &mut [f32]) {
        let step = |leaf, &(column, cut): &(_, _)| 2 * leaf + usize::from(goes_right(column, cut));
        let own = &self.leaves[self.splits.iter().fold(0, step) * scores.len()..];
        scores.iter_mut().zip(own).for_each(|(score, value)| *score += value);
    }
}

/// One label, and what the trees so far make of it.
struct Row<'a> {
    bins: &'a [u8],
    class: usize,
    scores: Vec<f32>,
}

impl Forest {
    /// Fits the `labels` of the `known` rows. A fold's hidden labels say when to stop.
    ///
    /// # Errors
    /// When the job is cancelled.
    pub fn fit(
        known: &Dense,
        labels: &[usize],
        classes: usize,
        folds: Folds,
        run: &Run,
    ) -> Result<Self, Cancelled> {
        let width = known.columns();
        let cuts_of = |column| {
            let rows = (0..known.rows()).step_by(known.rows().div_ceil(SAMPLE));
            let mut values = Vec::from_iter(rows.map(|row| known.row(row)[column]));
            values.sort_unstable_by(f32::total_cmp);
            let cut = |bin: usize| values.get((bin + 1) * values.len() / BINS).copied();
            std::array::from_fn(|bin| cut(bin).unwrap_or(f32::INFINITY))
        };
        let cuts: Vec<[f32; BINS]> = (0..width).into_par_iter().map(cuts_of).collect();
        let mut bins = vec![0; known.rows() * width];
        bins.par_chunks_mut(width).enumerate().for_each(|(row, bins)| {
            for ((bin, value), cuts) in bins.iter_mut().zip(known.row(row)).zip(&cuts) {
                *bin = cuts.iter().map(|cut| u8::from(cut < value)).sum();
            }
        });
        let start = log_sizes(labels, classes);

        let of_fold = |fold: usize, seen, hidden| {
            let row = |row: usize| Row {
                bins: &bins[row * width..][..width],
                class: labels[row],
                scores: start.clone(),
            };
            let rows = |rows: Vec<usize>| rows.into_iter().map(row).collect();
            boost(rows(seen), rows(hidden), &run.child("trees", fold))
        };
        let folds = folds.fit_each(of_fold)?;
        Ok(Self { classes, cuts, folds })
    }

    /// The log-odds that one fold's trees add to the shares of the classes, at each of some `rows`.
    /// A fold that hides no label takes the mean of the others.
    pub fn predict(&self, rows: &Dense, fold: usize) -> Dense {
        let (own, share) = answering(&self.folds, fold);
        Dense::from_rows(rows.rows(), self.classes, |row, scores| {
            let values = rows.row(row);
            let goes_right = |at: usize, cut: u8| values[at] > self.cuts[at][usize::from(cut)];
            own.clone().flatten().for_each(|tree| tree.add_scores(goes_right, scores));
            scores.iter_mut().for_each(|score| *score *= share);
        })
    }
}

fn boost<'a>(
    mut seen: Vec<Row<'a>>,
    mut hidden: Vec<Row<'a>>,
    run: &Run,
) -> Result<Vec<Tree>, Cancelled> {
    let loss = |rows: &[Row]| -> f32 {
        rows.iter().map(|row| -shares(&row.scores).nth(row.class).unwrap_or(1.0).ln()).sum()
    };
    let (mut trees, mut best, mut stream) = (Vec::new(), (loss(&hidden), 0), run.seed.stream());
    let width = hidden[0].bins.len();
    for round in 0..MOST_ROUNDS {
        run.report("growing trees", round, MOST_ROUNDS)?;
        let rows =
            Vec::from_iter(seen.sample(&mut stream, (seen.len() * 7).div_ceil(10).min(MOST_ROWS)));
        let tried = (width / 3).clamp(4, MOST_COLUMNS).min(width);
        let tree = grow(&rows, &index::sample(&mut stream, width, tried).into_vec());
        seen.iter_mut()
            .chain(&mut hidden)
            .for_each(|row| tree.add_scores(|at, cut| row.bins[at] > cut, &mut row.scores));
        trees.push(tree);
        match loss(&hidden) {
            loss if loss < best.0 => best = (loss, trees.len()),
            _ if trees.len() >= best.1 + PATIENCE => break,
            _ => {}
        }
    }
    trees.truncate(best.1);
    Ok(trees)
}

fn shares(scores: &[f32]) -> impl Iterator<Item = f32> {
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = scores.iter().map(|score| (score - top).exp()).sum();
    scores.iter().map(move |score| (score - top).exp() / total)
}

/// The tree on these `columns` that lowers the loss of `rows` most, level by level.
fn grow(rows: &[&Row], columns: &[usize]) -> Tree {
    // For each row, the slope of each class and then their mean curvature, in groups of four.
    let classes = rows[0].scores.len();
    let groups = (classes + 1).div_ceil(4);
    let mut slopes = vec![[0.0; 4]; rows.len() * groups];
    for (row, slopes) in rows.iter().zip(slopes.chunks_mut(groups)) {
        let slopes = slopes.as_flattened_mut();
        for (class, share) in shares(&row.scores).enumerate() {
            slopes[class] = f32::from(class == row.class) - share;
            slopes[classes] += share * (1.0 - share) / classes as f32;
        }
    }
    let add = |sums: &mut [[f32; 4]], terms: &[[f32; 4]]| {
        sums.iter_mut()
            .zip(terms)
            .for_each(|(sum, term)| *sum = std::array::from_fn(|at| sum[at] + term[at]));
    };
    let by_column =
        columns.iter().map(|&column| Vec::from_iter(rows.iter().map(|row| row.bins[column])));
    let by_column = Vec::from_iter(by_column);
    let (mut places, mut splits, mut sums) = (vec![0; rows.len()], Vec::new(), Vec::new());
    let mut worth = |level: usize, places: &[usize], bins: &[u8]| {
        sums.clear();
        sums.resize((BINS * groups) << level, [0.0; 4]);
        for ((place, &bin), slopes) in places.iter().zip(bins).zip(slopes.chunks_exact(groups)) {
            add(&mut sums[(place * BINS + usize::from(bin)) * groups..][..groups], slopes);
        }
        let mut gains = [0.0; BINS];
        for leaf in sums.chunks_mut(BINS * groups) {
            for at in groups..leaf.len() {
                leaf[at] = std::array::from_fn(|lane| leaf[at][lane] + leaf[at - groups][lane]);
            }
            let all = leaf[(BINS - 1) * groups..].as_flattened();
            for (gain, left) in gains.iter_mut().zip(leaf.as_flattened().chunks_exact(4 * groups)) {
                let squares = left[..classes]
                    .iter()
                    .zip(all)
                    .map(|(left, all)| [left * left, (all - left) * (all - left)]);
                let [below, above] =
                    squares.fold([0.0; 2], |sum, it| [sum[0] + it[0], sum[1] + it[1]]);
                *gain += below / (left[classes] + PENALTY)
                    + above / (all[classes] - left[classes] + PENALTY);
            }
        }
        gains
    };
    let depth = (rows.len() / LEAF_ROWS).max(2).ilog2().min(MOST_DEPTH) as usize;
    for level in 0..depth {
        let mut best = (f32::MIN, 0, 0);
        for (at, bins) in by_column.iter().enumerate() {
            for (gain, cut) in worth(level, &places, bins).into_iter().zip(0..) {
                best = if gain > best.0 { (gain, at, cut) } else { best };
            }
        }
        let (_, at, cut) = best;
        places
            .iter_mut()
            .zip(&by_column[at])
            .for_each(|(place, &bin)| *place = 2 * *place + usize::from(bin > cut));
        splits.push((columns[at], cut));
    }
    let mut totals = vec![[0.0; 4]; groups << depth];
    places
        .iter()
        .zip(slopes.chunks(groups))
        .for_each(|(place, it)| add(&mut totals[place * groups..], it));
    let leaves = totals.as_flattened().chunks(4 * groups).flat_map(|leaf| {
        leaf[..classes].iter().map(move |slope| RATE * slope / (leaf[classes] + PENALTY))
    });
    Tree { splits, leaves: leaves.collect() }
}

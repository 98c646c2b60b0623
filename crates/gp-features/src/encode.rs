//! From a user's table to one matrix, in which no column's units matter.

use gp_graph::{Cancelled, Features, Numbers, Run, SparseRows};

use crate::dense::Dense;
use crate::matrix::Matrix;
use crate::quantiles::normal_scores;
use crate::sparse::Sparse;
use crate::text::{categories, is_free_text, shared, word_counts};

/// A category's value, beside numbers of deviation 1.
const CATEGORY: f32 = 2.0;
/// The length of a bag of words, which so counts as much as 36 numbers.
const BAG: f32 = 6.0;
/// More columns than this, when most of their cells are 0, are a bag of words written out.
const NARROW: usize = 64;
/// A common word's largest value may be so many times that of the rare ones.
const COMMON_WORD: f64 = 4.0;

/// The matrix of these `rows` of `features`, whose columns' variances add up to 1.
///
/// Numbers become [`normal_scores`], with a flag for a gap, and categories get a column each. Words
/// and sparse numbers are weighted by TF-IDF. A missing row is 0 everywhere.
///
/// # Errors
/// When the job is cancelled.
///
/// # Panics
/// Unless [`has_rows`] holds.
pub fn encode(features: &Features, rows: &[Option<u32>], run: &Run) -> Result<Matrix, Cancelled> {
    let (mut parts, dense) = match &features.numbers {
        Numbers::F32(values) => numbers(values, features.number_names.len(), rows),
        Numbers::F64(values) => numbers(values, features.number_names.len(), rows),
    };
    let mut blocks = vec![dense];
    match &features.sparse {
        // So few columns are measurements, whose sizes a bag's rows of length 1 would lose.
        Some(sparse) if sparse.width <= NARROW => {
            let (more, dense) = numbers(&written_out(sparse), sparse.width, rows);
            parts.extend(more);
            blocks.push(dense);
        }
        sparse => parts.extend(sparse.as_ref().map(|sparse| bag(&counts(sparse, rows)))),
    }
    for (column, done) in features.texts.iter().zip(0..) {
        run.report("encoding features", done, features.texts.len() as u64)?;
        parts.push(match is_free_text(column) {
            true => bag(&word_counts(column, rows)),
            false => (CATEGORY, categories(column, rows)),
        });
    }

    blocks.retain(|block| block.columns() > 0);
    let of_dense = blocks.iter().map(|block| block.mean_square());
    let variances = parts.iter().map(|(factor, part)| factor * factor * part.variance());
    let scale = variances.chain(of_dense).sum::<f32>().sqrt().max(1.0).recip();
    blocks.iter_mut().for_each(|block| block.scale_rows(|_| scale));
    let parts = Vec::from_iter(parts.iter().map(|(factor, part)| (scale * factor, part)));
    Ok(Matrix::new(Sparse::side_by_side(rows.len(), &parts), blocks))
}

/// The sparse parts of some dense numbers, each with its factor, and the normal scores of the rest.
fn numbers<T: Copy + Into<f64> + Sync>(
    values: &[T],
    width: usize,
    rows: &[Option<u32>],
) -> (Vec<(f32, Sparse)>, Dense) {
    let cell = |row: u32, column: usize| values[row as usize * width + column].into();
    // For each column: its zeros, its ones, its gaps and its negative numbers.
    let mut tallies = vec![[0u32; 4]; width];
    for row in values.chunks(width.max(1)) {
        for (tally, value) in tallies.iter_mut().zip(row.iter().map(|&it| it.into())) {
            let kinds = [value == 0.0, value == 1.0, value.is_nan(), value < 0.0];
            tally.iter_mut().zip(kinds).for_each(|(tally, is)| *tally += u32::from(is));
        }
    }
    let count = (values.len() / width.max(1)) as u32;
    let (mut words, mut plain): (Vec<_>, Vec<_>) = (0..width).partition(|&column| {
        let [zeros, ones, gaps, negatives] = tallies[column];
        gaps + negatives == 0 && (zeros > count / 2 || zeros + ones == count)
    });
    if words.len() <= NARROW.max(3 * plain.len()) {
        (words, plain) = (Vec::new(), (0..width).collect());
    } else {
        // The commonest words are in most rows. Their values are like those of the other words.
        let largest = |column: usize| (0..count).map(|row| cell(row, column)).fold(0.0, f64::max);
        let bound = COMMON_WORD * words.iter().map(|&column| largest(column)).fold(0.0, f64::max);
        words.extend(plain.extract_if(.., |&mut column| {
            matches!(tallies[column], [(1..), _, 0, 0]) && largest(column) <= bound
        }));
        words.sort_unstable();
    }
    let gappy = Vec::from_iter((0..width).filter(|&column| tallies[column][2] > 0));

    let sparse = |columns: &[usize], entry: fn(f64) -> f32| {
        let of_row = |row| columns.iter().map(move |&it| entry(cell(row, it))).enumerate();
        let rows = rows.iter().map(|row| row.iter().flat_map(|&row| of_row(row)));
        shared(&Sparse::from_rows(columns.len(), rows.map(|row| row.filter(|it| it.1 != 0.0))))
    };
    let gaps = sparse(&gappy, |value| f32::from(value.is_nan()));
    let value = |row: usize, at: usize| rows[row].map_or(f64::NAN, |row| cell(row, plain[at]));
    let dense = normal_scores(rows.len(), plain.len(), value);
    (vec![(CATEGORY, gaps), bag(&sparse(&words, narrowed))], dense)
}

fn written_out(SparseRows { width, offsets, columns, values }: &SparseRows) -> Vec<f64> {
    let mut cells = vec![0.0; width * (offsets.len() - 1)];
    for (row, ends) in offsets.windows(2).enumerate() {
        (ends[0]..ends[1]).for_each(|at| cells[row * width + columns[at] as usize] = values[at]);
    }
    cells
}

/// These `rows` of `sparse`, with only the columns that are in use, which may be few of billions.
fn counts(sparse: &SparseRows, rows: &[Option<u32>]) -> Sparse {
    let mut used = Vec::new();
    if sparse.width > sparse.columns.len() {
        used.clone_from(&sparse.columns);
        used.sort_unstable();
    }
    let place = |column: u32| used.binary_search(&column).unwrap_or(column as usize);
    let entry = |at: usize| (place(sparse.columns[at]), narrowed(sparse.values[at]));
    let entries = |row: u32| sparse.offsets[row as usize]..sparse.offsets[row as usize + 1];
    let of_row = |row: &Option<u32>| row.map_or(0..0, entries).map(entry).filter(|it| it.1 != 0.0);
    shared(&Sparse::from_rows(sparse.width.min(sparse.columns.len()), rows.iter().map(of_row)))
}

fn narrowed(value: f64) -> f32 {
    value.clamp(f32::MIN.into(), f32::MAX.into()) as f32
}

/// TF-IDF, with its factor.
fn bag(counts: &Sparse) -> (f32, Sparse) {
    let rows = || (0..counts.rows()).map(|row| counts.row(row));
    let is_counted = rows().flatten().any(|(_, value)| value.abs() > 1.0);
    let damp = |value: f32| if is_counted { value.abs().ln_1p().copysign(value) } else { value };
    // Fractions have been weighted already.
    let power = f32::from(rows().flatten().all(|(_, value)| value == value as i32 as f32));
    let rarity =
        |&size: &usize| 1.0 + power * ((1 + counts.rows()) as f32 / (1 + size) as f32).ln();
    let rarities = Vec::from_iter(counts.column_sizes().iter().map(rarity));
    let weighted = rows().map(|row| row.map(|(at, value)| (at, damp(value) * rarities[at])));
    (BAG, Sparse::from_rows(counts.columns(), weighted).with_unit_rows())
}

/// Whether the parts of `features` agree on their sizes, and these `rows` are among theirs.
pub fn has_rows(features: &Features, rows: &[Option<u32>]) -> bool {
    let numbers = match &features.numbers {
        Numbers::F32(values) => values.len(),
        Numbers::F64(values) => values.len(),
    };
    let is_sound = |SparseRows { width, offsets, columns, values }: &SparseRows| {
        offsets.len() == features.rows + 1
            && offsets.is_sorted()
            && [columns.len(), values.len()] == [offsets[features.rows]; 2]
            && columns.iter().all(|&column| (column as usize) < *width)
            && values.iter().all(|value| value.is_finite())
    };
    let are_below =
        |places: &[Option<u32>], end| places.iter().flatten().all(|&it| (it as usize) < end);
    are_below(rows, features.rows)
        && numbers == features.rows * features.number_names.len()
        && features.sparse.iter().all(is_sound)
        && features
            .texts
            .iter()
            .all(|it| it.rows.len() == features.rows && are_below(&it.rows, it.texts.len()))
}

//! The directions in which rows vary most, by subspace iteration.

use gp_graph::{Cancelled, Run};
use rand::RngExt;

use crate::dense::Dense;
use crate::matrix::Matrix;
use crate::sparse::Sparse;

/// More find the directions better, and predict no better.
const ITERATIONS: u64 = 2;

/// Orthonormal columns that about span the `rank` leading right singular vectors of the product of
/// `mixing` and `matrix`, once its columns are centred.
///
/// # Errors
/// When the job is cancelled.
pub fn leading_directions(
    mixing: &Sparse,
    matrix: &Matrix,
    rank: usize,
    run: &Run,
) -> Result<Dense, Cancelled> {
    let (mut directions, mut stream) = (Dense::zeros(matrix.columns(), rank), run.seed.stream());
    for row in 0..directions.rows() {
        directions.row_mut(row).fill_with(|| stream.random_range(-1.0..1.0));
    }
    let unmixing = mixing.transposed();
    for iteration in 0..ITERATIONS {
        run.report("compressing features", iteration, ITERATIONS)?;
        let mut mixed = mixing.times(&matrix.times(&directions));
        mixed.centre();
        let found = matrix.transposed_times(&unmixing.times(&mixed));
        directions = found.times(&found.transposed_times(&found).inverse_root(0.0));
    }
    Ok(directions)
}

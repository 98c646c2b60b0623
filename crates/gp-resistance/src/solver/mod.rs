//! Linear systems in a graph's Laplacian.
//!
//! No method is best everywhere, and the cheapest test of a graph is to start on it. So a solve
//! begins with Gauss-Seidel, which needs little set-up. When that is slow the graph has
//! small separators, which is just where a factor or multigrid does well.

mod aggregate;
mod block;
mod buckets;
mod factored;
mod multigrid;
mod operator;
mod seidel;

use std::sync::OnceLock;

use gp_graph::{Graph, Run, Seed, memory};
use rand::RngExt;
use rayon::prelude::*;

use crate::error::{
    ResistanceError, Result, check_finite, check_fraction, check_length, check_memory,
};
use crate::weights::{STIFF, WeightRange};
use block::{Block, Columns};
use buckets::Buckets;
use factored::Factored;
use operator::Operator;

/// A graph with no more nodes than this is always factored.
const SMALL_NODES: usize = 128;
/// From this many right-hand sides on, it pays to look for a factor.
const MANY_SOLVES: usize = 32;
/// How many columns Gauss-Seidel takes in one sweep, and the other methods.
const WIDE: usize = 16;
const NARROW: usize = 4;
/// The iterations of Gauss-Seidel that the other methods cost for each group of columns, set-up included.
const PATIENCE: usize = 128;
/// About how many numbers a solve keeps for each node and column in hand.
const VECTORS: usize = 5;

/// The system `(L + D) x = b`, for a graph's Laplacian `L` and a non-negative diagonal `D`.
///
/// # Complexity
/// Preparing takes a few passes over the edges, or the set-up of a factor or of multigrid where the
/// graph calls for one. For the solves, see [`Solver`].
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 1.6.1, for the Laplacian.
///
/// # Example
/// ```
/// use gp_resistance::gp_graph::{Graph, Run};
/// use gp_resistance::System;
///
/// // Hold the ends of a path at 0 and 3.
/// let path = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3)])?;
/// let solver = System::new(&path).fixed(&[true, false, false, true]).prepare(&Run::default())?;
/// let solution = solver.solve(&[0.0, 0.0, 0.0, 3.0], 1, &Run::default())?;
/// assert!((solution.values[1] - 1.0).abs() < 1e-8);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct System<'g, 'a> {
    graph: &'g Graph,
    diagonal: Option<&'a [f64]>,
    fixed: Option<&'a [bool]>,
    tolerance: f64,
    solves: usize,
}

impl<'g, 'a> System<'g, 'a> {
    /// The Laplacian alone, to a tolerance of 1e-8.
    pub fn new(graph: &'g Graph) -> Self {
        Self { graph, diagonal: None, fixed: None, tolerance: 1e-8, solves: 1 }
    }

    /// Adds one number a node to the diagonal, in the units of the weights.
    pub fn diagonal(self, diagonal: &'a [f64]) -> Self {
        Self { diagonal: Some(diagonal), ..self }
    }

    /// Marks the nodes whose values are given. Their equations become `x = b`.
    pub fn fixed(self, fixed: &'a [bool]) -> Self {
        Self { fixed: Some(fixed), ..self }
    }

    /// Sets the relative residual at which iterations stop.
    ///
    /// When weights are more than 1e4 apart, a small residual can hide a large error. There the
    /// tolerance bounds the estimated error instead, relative to the largest value.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Says how many right-hand sides are to come in all. More of them justify more set-up.
    pub fn solves(self, solves: usize) -> Self {
        Self { solves: solves.max(1), ..self }
    }

    /// Checks the settings and prepares to solve.
    ///
    /// # Errors
    /// When a slice has not one entry a node, a number is out of range, or `run` is cancelled.
    pub fn prepare(self, run: &Run) -> Result<Solver<'g>> {
        let Self { graph, tolerance, solves, .. } = self;
        let nodes = graph.node_count();
        let mut diagonal = self.diagonal.map_or_else(|| vec![0.0; nodes], <[f64]>::to_vec);
        let fixed = self.fixed.map_or_else(|| vec![false; nodes], <[bool]>::to_vec);
        check_fraction("the tolerance", tolerance)?;
        check_length("diagonal", diagonal.len(), nodes)?;
        check_length("list of fixed nodes", fixed.len(), nodes)?;
        let range = WeightRange::of(graph);
        let (scale, mut heaviest) = (range.scale()?, range.heaviest);
        for entry in diagonal.iter_mut().filter(|entry| **entry != 0.0) {
            if !(*entry > 0.0 && (*entry * scale).is_finite()) {
                let (what, expected) = ("a diagonal entry", "finite and at least 0");
                return Err(ResistanceError::OutOfRange { what, value: *entry, expected });
            }
            heaviest = heaviest.max(*entry);
            *entry *= scale;
        }
        let spread = heaviest / range.lightest;
        let operator = Operator::new(graph, scale, diagonal, fixed);
        let lanes = solves.min(WIDE).next_power_of_two();
        let buckets =
            (spread <= STIFF && nodes > SMALL_NODES).then(|| Buckets::new(&operator, lanes));
        let factored = OnceLock::new();
        let mut solver = Solver { operator, tolerance, spread, solves, buckets, factored };
        if solves >= MANY_SOLVES && !solver.is_well_connected(run)? {
            solver.buckets = None;
        }
        if solver.buckets.is_none() {
            solver.factored(run)?;
        }
        Ok(solver)
    }
}

/// A prepared [`System`]. Threads may solve with it at the same time.
///
/// # Complexity
/// For each right-hand side, an iteration takes about `O(nodes + edges)`, and a solve with a
/// Cholesky factor takes two passes over its entries. Memory is linear in the edges, but for the
/// factor, which is counted before it is made.
///
/// # Reference
/// Y. Notay, "An aggregation-based algebraic multigrid method", 2010, for the multigrid cycle.
///
/// # Example
/// ```
/// use gp_resistance::gp_graph::{Graph, Run};
/// use gp_resistance::System;
///
/// // A unit of current enters a path at one end and leaves at the other.
/// let path = Graph::from_edges(3, [(0, 1), (1, 2)])?;
/// let solver = System::new(&path).prepare(&Run::default())?;
/// let potentials = solver.solve(&[1.0, 0.0, -1.0], 1, &Run::default())?.values;
/// assert!((potentials[0] - potentials[2] - 2.0).abs() < 1e-8);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Solver<'g> {
    operator: Operator<'g>,
    tolerance: f64,
    spread: f64,
    solves: usize,
    /// Absent where it is known to be slow or unsafe.
    buckets: Option<Buckets>,
    factored: OnceLock<Factored>,
}

/// How a system was solved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Method {
    /// Conjugate gradients, preconditioned by symmetric Gauss-Seidel sweeps.
    GaussSeidel,
    /// Conjugate gradients, preconditioned by multigrid.
    Multigrid,
    /// A sparse Cholesky factor. It is exact but for rounding, whatever the tolerance.
    Cholesky,
}

/// What [`Solver::solve`] found.
#[derive(Debug, Clone, PartialEq)]
pub struct Solution {
    /// The solution, laid out like the right-hand sides.
    pub values: Vec<f64>,
    /// `‖b − A·x‖ / ‖b‖` on the free nodes, for the worst column, where `b` includes the pull of the
    /// fixed nodes. It is computed from the solution.
    pub residual: f64,
    /// The most iterations that the final method spent on a column.
    pub iterations: usize,
    /// The last method, in the order of [`Method`], that a column needed.
    pub method: Method,
}

struct Outcome {
    method: Method,
    iterations: usize,
    residual: f64,
}

impl Solution {
    fn record(&mut self, outcome: &Outcome) {
        self.method = self.method.max(outcome.method);
        self.iterations = self.iterations.max(outcome.iterations);
        self.residual = self.residual.max(outcome.residual);
    }
}

impl Solver<'_> {
    /// Solves for `columns` right-hand sides, of which entry `c` of node `v` is `b[v * columns + c]`.
    ///
    /// A component with no fixed node and no diagonal has no one solution. It gets that of the
    /// pseudoinverse: the mean of `b` is ignored, and the mean of `x` is 0.
    ///
    /// # Errors
    /// When `b` has the wrong length or is not finite, the iterations do not converge, the solution
    /// overflows, or `run` is cancelled.
    pub fn solve(&self, b: &[f64], columns: usize, run: &Run) -> Result<Solution> {
        let nodes = self.operator.graph.node_count();
        check_length("right-hand side", b.len(), nodes.saturating_mul(columns))?;
        if let Some(&value) = b.iter().find(|value| !value.is_finite()) {
            let what = "a right-hand side";
            return Err(ResistanceError::OutOfRange { what, value, expected: "finite" });
        }
        check_memory(b.len() + VECTORS * nodes * columns.next_power_of_two().min(WIDE))?;
        let values = memory::zeroed(b.len());
        let mut solution =
            Solution { values, residual: 0.0, iterations: 0, method: Method::GaussSeidel };
        let group = |start: usize, width| Columns {
            table: b,
            stride: columns,
            range: start..columns.min(start + width),
        };
        let mut done = 0;
        while done < columns {
            let group = group(done, WIDE);
            let solve = match group.range.len() {
                1 => Self::solve_by_sweeps::<1>,
                2..=4 => Self::solve_by_sweeps::<4>,
                5..=8 => Self::solve_by_sweeps::<8>,
                _ => Self::solve_by_sweeps::<WIDE>,
            };
            let Some(outcome) = solve(self, &group, &mut solution.values, run)? else { break };
            solution.record(&outcome);
            done = group.range.end;
        }
        let rest: Vec<_> = (done..columns).step_by(NARROW).map(|at| group(at, NARROW)).collect();
        match columns - done {
            0 => {}
            1 => self.solve_factored::<1>(&rest, &mut solution, run)?,
            _ => self.solve_factored::<NARROW>(&rest, &mut solution, run)?,
        }
        check_finite(&solution.values)?;
        Ok(solution)
    }

    /// `None` when Gauss-Seidel is too slow.
    fn solve_by_sweeps<const K: usize>(
        &self,
        group: &Columns,
        values: &mut [f64],
        run: &Run,
    ) -> Result<Option<Outcome>> {
        let Some(buckets) = &self.buckets else { return Ok(None) };
        let mut block = Block::<K>::load(&self.operator, group, true);
        let patience = PATIENCE * K.div_ceil(NARROW);
        let outcome = seidel::solve(buckets, &mut block, self.tolerance, patience, run)?;
        if outcome.is_some() {
            block.store(&self.operator, group, values);
        }
        Ok(outcome)
    }

    /// These methods sweep in order, so each thread takes its own group of columns.
    fn solve_factored<const K: usize>(
        &self,
        groups: &[Columns],
        solution: &mut Solution,
        run: &Run,
    ) -> Result<()> {
        let factored = self.factored(run)?;
        for groups in groups.chunks(rayon::current_num_threads()) {
            let solved = groups.par_iter().map(|group| {
                let mut block = Block::<K>::load(&self.operator, group, self.spread <= STIFF);
                Ok((factored.solve(&self.operator, &mut block, self.tolerance, run)?, block))
            });
            for (group, solved) in groups.iter().zip(solved.collect::<Vec<Result<_>>>()) {
                let (outcome, block) = solved?;
                block.store(&self.operator, group, &mut solution.values);
                solution.record(&outcome);
            }
        }
        Ok(())
    }

    fn factored(&self, run: &Run) -> Result<&Factored> {
        if let Some(factored) = self.factored.get() {
            return Ok(factored);
        }
        let factored = Factored::new(&self.operator, self.spread, self.solves, run)?;
        Ok(self.factored.get_or_init(|| factored))
    }

    /// Whether Gauss-Seidel is quick on a trial problem.
    fn is_well_connected(&self, run: &Run) -> Result<bool> {
        let Some(buckets) = &self.buckets else { return Ok(false) };
        let mut stream = Seed::default().stream();
        let noise = self.operator.graph.nodes().map(|_| stream.random_range(-1.0..1.0));
        let trial = Columns { table: &noise.collect::<Vec<_>>(), stride: 1, range: 0..1 };
        let mut block = Block::<1>::load(&self.operator, &trial, true);
        // Many columns share each sweep, which makes their iterations cheaper than the trial's.
        Ok(seidel::solve(buckets, &mut block, self.tolerance, 2 * PATIENCE, run)?.is_some())
    }
}

#![doc = include_str!("../README.md")]

mod choice;
mod cholesky;
mod diameter;
mod error;
mod estimate;
mod exact;
mod lanes;
mod network;
mod pseudoinverse;
mod solver;
mod weights;

pub use choice::{Answer, Source, cut_within, edges_exact_or_within, edges_within, pairs_within};
pub use cholesky::{MAX_CYCLES, MAX_FACTOR_ENTRIES};
pub use diameter::resistance_diameter;
pub use error::{ResistanceError, Result};
pub use estimate::{
    Accuracy, Estimates, MAX_PROJECTION_VALUES, Projection, cut_by_trees, edges_by_trees,
    pair_by_walks,
};
pub use exact::{edge_resistances, pair_resistances, resistance_cut};
pub use pseudoinverse::{MAX_DENSE_NODES, pseudoinverse};
pub use solver::{Method, Solution, Solver, System};
pub use weights::weight_spread;

// The crates whose types appear in this API, so that a dependent needs no other.
pub use gp_graph;
pub use nalgebra;

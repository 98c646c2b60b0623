#![doc = include_str!("../README.md")]

mod auto;
mod calibrate;
mod classic;
mod committee;
mod error;
mod folds;
mod lanes;
mod online;
mod pred;
mod prediction;
mod predictor;
mod reach;
mod scores;

pub use auto::Auto;
pub use classic::{Harmonic, MinCut, Poisson, Spreading, Tikhonov};
pub use committee::{Committee, Wta};
pub use error::{MAX_SCORES, PredictError};
pub use gp_graph::Basis;
pub use online::{Gpa, MajorityVote, Shazoo, TreeOpt};
pub use pred::Pred;
pub use prediction::{HeldOut, Prediction};
pub use predictor::{Predictor, Question, Scorer};
pub use scores::Scores;

// The crates whose types appear in this API, so that a dependent needs no other.
pub use gp_graph;
pub use gp_trees;

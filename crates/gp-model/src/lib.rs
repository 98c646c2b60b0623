#![doc = include_str!("../README.md")]

mod batch;
mod bootstrap;
mod buffer;
mod calibrate;
mod combine;
mod diffusion;
mod ensemble;
mod error;
mod expert;
mod experts;
mod fit;
mod folds;
mod held_out;
mod lanes;
mod minimise;
mod model;
mod plan;
mod prediction;
mod reach;
mod sample;
mod scores;
mod smoothing;
mod sweep;
mod weights;

pub use calibrate::{Question, calibrate};
pub use error::{MAX_SCORES, ModelError};
pub use held_out::HeldOut;
pub use model::Model;
pub use plan::Plan;
pub use prediction::Prediction;
pub use reach::{Reach, Reached};
pub use scores::Scores;

// The crate whose types appear in this API, so that a dependent needs no other.
pub use gp_graph;

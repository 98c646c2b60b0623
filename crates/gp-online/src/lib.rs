#![doc = include_str!("../README.md")]

pub mod adversary;
pub mod bounds;
mod committee;
mod error;
mod game;
mod graphtron;
mod halving;
mod learner;
mod marks;
mod perceptron;
mod shazoo;
mod spans;
mod votes;
mod weights;
mod wta;

pub use committee::Committee;
pub use error::OnlineError;
pub use game::{Game, play, random_order};
pub use graphtron::{Graphtron, Growing, MajorityVote, Neighborhood, Similarity, TwoHops};
pub use halving::Halving;
pub use learner::Learner;
#[cfg(feature = "solver")]
pub use perceptron::GraphKernel;
pub use perceptron::{Kernel, Perceptron, PerceptronLabels, TreeKernel, perceptron_labels};
pub use shazoo::Shazoo;
pub use wta::Wta;

// The crates whose types appear in this API, so that a dependent needs no other.
pub use gp_graph;
#[cfg(feature = "solver")]
pub use gp_resistance;
pub use gp_trees;

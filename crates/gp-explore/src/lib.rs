#![doc = include_str!("../README.md")]

mod contrarian;
mod error;
pub mod examples;
mod explorer;
pub mod loss;
pub mod measure;
mod source;
mod stored;
mod strategy;

pub use contrarian::Contrarian;
pub use error::ExploreError;
pub use explorer::{Arrival, Explorer, Step};
pub use source::Source;
pub use stored::Stored;
pub use strategy::{BreadthFirst, Cga, DepthFirst, MaxCga, PathLength, Random, Strategy, SumCga};

// The crate whose types appear in this API, so that a dependent needs no other.
pub use gp_graph;

#![doc = include_str!("../README.md")]

pub mod adversary;
mod cover;
mod error;
mod forks;
mod hubs;
mod likeness;
mod measures;
mod pred;
mod sel;
mod select;
mod splitter;

pub use cover::Places;
pub use error::ActiveError;
pub use forks::fork_closure;
pub use hubs::hub_forest;
pub use measures::{psi_star, upsilon};
pub use pred::pred;
pub use sel::{Sel, sel_star, sel_with_forks};
pub use select::{Pick, Request, select};

// The crates whose types appear in this API, so that a dependent needs no other.
pub use gp_graph;
pub use gp_trees;

//! Edge lists, and adjacency matrices in tables.

mod doubts;
mod head;
mod listing;
mod pairs;
mod read;
mod roles;
mod text;
mod typed;

pub(crate) use doubts::check_weights;
pub use pairs::read_pairs;
pub(crate) use read::read;
pub(crate) use roles::choose_weight;

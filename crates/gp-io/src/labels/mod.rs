//! Label files, and lists of nodes.

mod by_place;
mod columns;
mod named;
mod nodes;
mod rows;

pub(crate) use named::of_attribute;
pub use named::{NamedLabels, NamedMultiLabels, read_labels, read_multi_labels};
pub use nodes::{NodeList, read_nodes, read_order};
pub use rows::LabelSummary;

//! Writes tables, graphs and label files.

mod attributed;
mod blocks;
mod cells;
mod draft;
mod error;
pub(crate) mod free_names;
mod gexf;
mod graph;
mod graphml;
mod market;
mod markup;
mod output;
#[cfg(feature = "parquet")]
mod parquet;
mod table;
mod workbook;

pub use attributed::{write_attributed, write_graphml};
pub use blocks::WeightColumn;
pub use cells::Cells;
pub use error::WriteError;
pub use free_names::free_name;
pub use graph::{write_edge_list, write_graph, write_labels};
pub use markup::{NodeAttribute, NodeValues};
pub use output::Output;
pub use table::{write_beside, write_table};

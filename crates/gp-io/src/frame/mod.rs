//! Typed columns in Arrow's layout: from Parquet, from arrays, and from other programs' tables.

mod columns;
#[cfg_attr(not(feature = "parquet"), path = "no_parquet.rs")]
pub(crate) mod parquet;
pub(crate) mod values;
pub(crate) mod written;

pub(crate) use columns::BATCH_ROWS;
pub use columns::Frame;

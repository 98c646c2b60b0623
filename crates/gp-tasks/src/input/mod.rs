//! The data set that tasks work on, and how it is read and described.

mod dataset;
mod source;
mod summary;

pub use dataset::{Dataset, LabelUse};
pub use source::{GraphReading, LabelReading, Neighbors, Source};

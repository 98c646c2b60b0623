#![doc = include_str!("../README.md")]

mod arrays;
mod columns;
mod edges;
mod error;
mod features;
mod format;
mod formats;
mod graph;
mod input;
mod labels;
mod names;
mod options;
#[cfg(feature = "parquet")]
mod parquet;
mod read;
mod signs;
mod stream;
mod table;
mod text;
mod weights;
mod write;

pub use columns::{Column, Heading};
pub use edges::{EdgeColumns, are_two_kinds, check_weights, choose_edge_columns, read_pairs};
pub use error::{Cause, ReadError};
pub use features::{
    FeatureColumns, FeatureSummary, FeatureValues, NamedFeatures, choose_feature_columns,
    read_features,
};
pub use format::Format;
pub use formats::kept::KeptAttributes;
pub use graph::{GraphSummary, NamedGraph};
pub use input::{Encoding, Input};
pub use labels::columns::{LabelColumns, choose_label_columns};
pub use labels::nodes::{NodeList, read_nodes, read_order};
pub use labels::{
    LabelSummary, NamedLabels, NamedMultiLabels, check_label_sets, read_labels, read_multi_labels,
};
pub use names::Names;
pub use options::{FeatureOptions, GraphOptions, Header, LabelOptions, WeightsAre};
pub use read::{read_graph, read_labelled_graph};
pub use table::{Layout, MAX_ROW_BYTES, Separator};
pub use text::escape_controls;
pub use weights::{Weighting, weight_of_distance};
pub use write::{
    Cells, NodeAttribute, NodeValues, Output, WeightColumn, WriteError, free_name,
    write_attributed, write_edge_list, write_graph, write_graphml, write_labels, write_table,
};

// The crate whose types appear in this API, so that a dependent needs no other.
pub use gp_graph;

//! The options for reading a graph and its labels.

use gp_graph::Repeats;
use gp_io::{Encoding, GraphOptions, Header, WeightsAre};

use crate::error::Result;
use crate::options::{exclusive, options};

options! {
    /// How to read a graph file.
    GraphReading under "Reading" {
        /// Whether the graph's first row is a header [default: judge by its text]
        header: Option<Header> as "HEADER",
        /// The column of one end, by name or by number from 1
        source: Option<String> as "COLUMN",
        /// The column of the other end
        target: Option<String> as "COLUMN",
        /// The column or the edge attribute of the weights
        weight: Option<String> as "COLUMN",
        /// Ignore the weights
        unweighted: bool,
        /// What the weights measure [default: similarities, but distances in DIMACS `p sp`]
        weights_are: Option<WeightsAre> as "KIND",
        /// The weight of a pair that is listed more than once
        repeats: Repeats as "RULE" = "max",
        /// Keep sources and targets apart, as left:NAME and right:NAME
        two_sided: bool,
        /// The node attribute that names the nodes; id is the format's own
        name_attribute: Option<String> as "NAME",
        /// The encoding of text that is not UTF-8, such as windows-1252
        encoding: Option<Encoding> as "NAME"
    }
}

options! {
    /// How to read labels.
    LabelReading under "Reading" {
        /// Take the labels from this node attribute of the graph file, not from --labels
        label_attribute: Option<String> as "NAME",
        /// Whether the label file's first row is a header [default: judge by its text]
        labels_header: Option<Header> as "HEADER",
        /// The labels' column of nodes, by name or by number from 1
        node_column: Option<String> as "COLUMN",
        /// Their column of labels
        label_column: Option<String> as "COLUMN",
        /// The label file's encoding [default: that of --encoding]
        labels_encoding: Option<Encoding> as "NAME",
        /// A label that means "not known", as an empty one does
        unknown: Option<String> as "TEXT",
        /// What pictures call the nodes: a column of the labels, or an attribute in the graph file
        caption: Option<String> as "COLUMN"
    }
}

impl GraphReading {
    /// The same for `gp-io`.
    ///
    /// # Errors
    /// When the weights are both ignored and described.
    pub fn options(&self) -> Result<GraphOptions> {
        let Self {
            header,
            source,
            target,
            weight,
            unweighted,
            weights_are,
            repeats,
            two_sided,
            name_attribute,
            ..
        } = self.clone();
        exclusive(&[("unweighted", unweighted), ("weight", weight.is_some())])?;
        exclusive(&[("unweighted", unweighted), ("weights_are", weights_are.is_some())])?;
        let header = header.unwrap_or_default();
        Ok(GraphOptions {
            header,
            repeats,
            source,
            target,
            weight,
            unweighted,
            weights_are,
            two_sided,
            name_attribute,
            ..GraphOptions::default()
        })
    }
}

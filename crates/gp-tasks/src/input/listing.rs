//! A table of nodes that an option gives, such as seeds or splits.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use gp_io::Input;

use super::dataset::Dataset;

/// A table of nodes, in a file or in memory. Both are read alike, by the names of the nodes.
#[derive(Debug, Clone)]
pub enum Listing {
    /// The path of a file.
    File(PathBuf),
    /// Any input.
    Input(Arc<Input>),
}

impl Listing {
    /// These nodes, which are called what they display as.
    pub fn of_nodes(nodes: impl IntoIterator<Item = impl Display>) -> Self {
        Self::of_pairs("", nodes.into_iter().map(|node| (node, "")))
    }

    /// Nodes, each with its weight.
    pub fn of_weights(rows: impl IntoIterator<Item = (impl Display, f64)>) -> Self {
        Self::of_pairs("weight", rows)
    }

    /// Nodes, each with the name of a set that it is in.
    pub fn of_sets(rows: impl IntoIterator<Item = (impl Display, impl Display)>) -> Self {
        Self::of_pairs("set", rows)
    }

    fn of_pairs(
        second: &str,
        rows: impl IntoIterator<Item = (impl Display, impl Display)>,
    ) -> Self {
        let (nodes, others): (Vec<_>, Vec<_>) =
            rows.into_iter().map(|(node, other)| (node.to_string(), other.to_string())).unzip();
        let columns = [("node", nodes), (second, others)];
        let frame =
            gp_io::Frame::of_texts(columns.into_iter().filter(|column| !column.0.is_empty()))
                .expect("the columns are equally long");
        Self::Input(Arc::new(Input::Columns { name: "the list".into(), frame }))
    }

    pub(crate) fn input(&self, data: &Dataset) -> Input {
        match self {
            Self::File(path) => data.input(path),
            Self::Input(input) => Input::clone(input),
        }
    }
}

/// An input equals only itself and its clones.
impl PartialEq for Listing {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(a), Self::File(b)) => a == b,
            (Self::Input(a), Self::Input(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Eq for Listing {}

//! The formats of graphs other than the edge list.
//!
//! Those that number their nodes are read as a [`matrix`], and those that describe their nodes and
//! edges by attributes as a [`document`].

pub(crate) mod attribute;
pub(crate) mod dimacs;
mod document;
mod edge_weights;
pub(crate) mod entities;
pub(crate) mod gexf;
pub(crate) mod gml;
pub(crate) mod graphml;
pub(crate) mod kept;
mod listed;
pub(crate) mod lists;
pub(crate) mod market;
pub(crate) mod matrix;
pub(crate) mod metis;
pub(crate) mod node_texts;
pub(crate) mod npz;
pub(crate) mod pajek;
pub(crate) mod sif;
mod words;
mod xml;

use crate::error::Cause;
use crate::format::{Format, extensions};
use crate::stream::Stream;

/// The format of a graph's text. A few have no mark of their own, so the `file` name counts too.
pub(crate) fn recognise(stream: &Stream, file: &str) -> Result<Format, Cause> {
    let [extension, _] = extensions(file);
    Ok(match (Format::of_text(stream.rest())?, extension.as_str()) {
        (Format::Table, "lgl") => Format::Lgl,
        (Format::Table, "sif") if !sif::has_header(stream) => Format::Sif,
        (Format::Table, "adjlist") => Format::AdjacencyList,
        (Format::Table, _) if lists::is_from_networkx(stream) => Format::AdjacencyList,
        (Format::Table, _) if metis::is_it(stream, &extension) => Format::Metis,
        (format, _) => format,
    })
}

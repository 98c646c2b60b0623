//! What a symmetric graph leaves out of a list of edges.

use crate::{NodeId, TextColumn};

/// The edges as their source lists them, with their directions, repeats and kinds. Loops and zero
/// weights are left out.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Links {
    /// The source and the target of each.
    pub pairs: Vec<[NodeId; 2]>,
    /// The weight of each, unless all weigh 1.
    pub weights: Option<Vec<f64>>,
    /// The kind of each, if the source tells kinds apart.
    pub kinds: Option<TextColumn>,
    /// Whether they have directions, if the format says so.
    pub is_directed: Option<bool>,
}

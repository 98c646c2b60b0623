//! The edges that have been read so far.

use gp_graph::{GraphBuilder, GraphError, NodeId};

use crate::names::{Coded, Numbering};
use crate::weights::Weighting;

pub(super) struct Listing {
    pub edges: GraphBuilder,
    pub numbering: Numbering,
    pub kinds: Coded,
}

impl Listing {
    pub fn new(weighting: Weighting) -> Self {
        Self {
            edges: weighting.builder(),
            numbering: Numbering::default(),
            kinds: Coded::default(),
        }
    }
}

/// Lists the edges between `ends`, and the `kinds` of those that are no loops and weigh something.
pub(super) fn add<'a>(
    (edges, all_kinds): (&mut GraphBuilder, &mut Coded),
    ends: &[NodeId],
    weights: Option<&[f64]>,
    kinds: impl Iterator<Item = &'a str>,
) -> Result<(), GraphError> {
    let pairs = ends.as_chunks().0;
    for (at, kind) in kinds.enumerate() {
        if pairs[at][0] != pairs[at][1] && weights.is_none_or(|weights| weights[at] != 0.0) {
            all_kinds.push(kind);
        }
    }
    edges.add_all(pairs, weights)
}

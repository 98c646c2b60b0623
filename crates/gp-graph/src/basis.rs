//! Where a label comes from.

/// Where a node's label comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub enum Basis {
    /// It was given.
    Known,
    /// It was predicted from the graph.
    Graph,
    /// No known label is connected to the node, so it has the most likely class.
    Prior,
}

impl Basis {
    /// Every basis, each at the place `basis as usize`.
    pub const ALL: [Self; 3] = [Self::Known, Self::Graph, Self::Prior];

    /// `known`, `graph` or `prior`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Known => "known",
            Self::Graph => "graph",
            Self::Prior => "prior",
        }
    }
}

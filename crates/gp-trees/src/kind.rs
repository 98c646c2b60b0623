//! The kinds of spanning tree, by name.

use std::fmt;
use std::str::FromStr;

use crate::TreeError;

/// A way to choose a spanning tree of each component.
///
/// # Complexity
/// Each kind states the cost of a draw, for `n` nodes and `m` edges.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 3.7, for all kinds but the breadth-first one.
///
/// D. B. Wilson, "Generating random spanning trees more quickly than the cover time", STOC 1996.
/// The chain of edge swaps is that of Anari, Liu, Oveis Gharan, Vinzant and Vuong
/// ([2021](https://arxiv.org/abs/2004.07220)).
///
/// # Example
/// ```
/// use gp_trees::gp_graph::{Graph, Run};
/// use gp_trees::{TreeKind, TreeSampler};
///
/// let triangle = Graph::from_weighted_edges(3, [(0, 1, 3.0), (1, 2, 2.0), (2, 0, 1.0)])?;
/// let kind: TreeKind = "min-resistance".parse()?;
/// let tree = TreeSampler::new(&triangle, kind).sample(&Run::default())?;
/// assert_eq!(tree.to_graph().total_weight(), 3.0 + 2.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum TreeKind {
    /// A tree whose probability is proportional to the product of its weights, so that an edge
    /// appears with probability weight × effective resistance.
    ///
    /// Wilson's algorithm draws it exactly, in about `O(n)` on well-connected graphs. Where its
    /// walks are too slow even without bridges and small traps, a chain of edge swaps takes over:
    /// `O(m log² m)` whatever the weights, and within 0.001 of the exact distribution in total
    /// variation.
    #[default]
    Random,
    /// Like [`Random`](Self::Random), with all trees equally likely. The tree keeps its weights.
    RandomUnweighted,
    /// A depth-first visit from a random root, which picks each next node with probability
    /// proportional to the weight of the edge to it. `O(m log n)` at worst.
    DepthFirst,
    /// A breadth-first visit from a random root, with each node's children in random order. It
    /// ignores the weights, and the tree keeps them. `O(n + m)`.
    BreadthFirst,
    /// The tree with the least sum of resistances, that is, with the heaviest edges. Of equal edges,
    /// the earlier in [`Graph::edges`](gp_graph::Graph::edges) is preferred. `O(m log n)` at worst.
    MinResistance,
    /// Among the trees of least-resistance paths from some [`Roots`](crate::Roots), the one with
    /// the least resistance diameter. `O(m log n)` for each root.
    ShortestPath,
}

impl TreeKind {
    /// Every kind.
    pub const ALL: [Self; 6] = [
        Self::Random,
        Self::RandomUnweighted,
        Self::DepthFirst,
        Self::BreadthFirst,
        Self::MinResistance,
        Self::ShortestPath,
    ];

    /// The name that [`FromStr`] reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::RandomUnweighted => "random-unweighted",
            Self::DepthFirst => "depth-first",
            Self::BreadthFirst => "breadth-first",
            Self::MinResistance => "min-resistance",
            Self::ShortestPath => "shortest-path",
        }
    }
}

impl fmt::Display for TreeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for TreeKind {
    type Err = TreeError;

    fn from_str(name: &str) -> Result<Self, TreeError> {
        let found = Self::ALL.into_iter().find(|kind| kind.name() == name);
        found.ok_or_else(|| TreeError::UnknownKind { name: name.to_owned() })
    }
}

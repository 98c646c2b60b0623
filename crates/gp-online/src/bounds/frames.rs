//! TreeOpt's bound: Lemmas 2.3 to 2.8 of the thesis, added up.

use std::cmp::Reverse;

use gp_graph::{Labels, NodeId};
use gp_trees::Forest;

use super::complete;
use crate::OnlineError;

/// A node, while the trees that hang off the frames are peeled away.
#[derive(Clone, Copy, Default)]
struct Peeling {
    cut_edges: u32,
    /// The number of neighbours of its own class that are left, and the exclusive or of their ids.
    degree: u32,
    neighbors: u32,
    height: u32,
    peeled: bool,
}

impl Peeling {
    fn is_leaf(&self) -> bool {
        self.cut_edges == 0 && self.degree == 1
    }

    fn is_inside_path(&self) -> bool {
        self.cut_edges == 0 && self.degree == 2
    }
}

/// A path of a frame, between two special nodes.
#[derive(Clone, Copy, Default)]
struct Path {
    inner_nodes: u32,
    hanging: u32,
    tallest: u32,
}

/// The bound of [`Shazoo::tree_opt`](crate::Shazoo::tree_opt).
///
/// In a cluster of equal labels, the *frame* is the smallest subtree that touches all its cut
/// edges. A frame node is *special* when it touches one, or has three frame neighbours. With `lg`
/// for `⌊log₂⌋`, a tree of height `h` that hangs off the frame costs `1 + lg(h + 1)`. The bound
/// adds:
///
/// - for a special node with `d` frame and cut edges: 1, and its `d + 1` tallest hanging trees;
/// - for a frame path of `e ≥ 2` edges between special nodes: `2·lg(e + 1)`, its tallest hanging
///   tree, and 1 for each of up to `2·lg(e + 1)` others;
/// - for a tree without a cut edge: 1.
///
/// # Complexity
/// `O(n log n)` for `n` nodes.
///
/// # Errors
/// As for [`wta`](super::wta).
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 2.4, Lemmas 2.3 to 2.8.
///
/// # Example
/// ```
/// use gp_online::gp_graph::{NodeId, generate};
/// use gp_online::gp_trees::Forest;
/// use gp_online::bounds;
///
/// let parents = Vec::from_iter((0..8u32).map(|node| node.checked_sub(1).map(NodeId)));
/// let path = Forest::from_parents(&parents, None)?;
/// // Each half has one special node, and a tree of height 3 that hangs off it.
/// assert_eq!(bounds::tree_opt(&path, &generate::path(8, 2)?.labels)?, 2 * (1 + 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn tree_opt(forest: &Forest, labels: &Labels) -> Result<usize, OnlineError> {
    let classes = complete(labels, forest.node_count())?;
    let mut nodes = vec![Peeling::default(); forest.node_count()];
    for edge in forest.edges() {
        for (end, other) in [(edge.source, edge.target), (edge.target, edge.source)] {
            if classes[end] == classes[other] {
                nodes[end].degree += 1;
                nodes[end].neighbors ^= other.0;
            } else {
                nodes[end].cut_edges += 1;
            }
        }
    }
    let mut hanging = Vec::new();
    for mut leaf in forest.nodes() {
        while nodes[leaf].is_leaf() {
            let (stem, height) = (NodeId(nodes[leaf].neighbors), nodes[leaf].height + 1);
            nodes[leaf] = Peeling { peeled: true, ..Peeling::default() };
            nodes[stem].degree -= 1;
            nodes[stem].neighbors ^= leaf.0;
            nodes[stem].height = nodes[stem].height.max(height);
            hanging.push((stem, Reverse(height)));
            leaf = stem;
        }
    }

    // A path is named after its highest inner node.
    let mut path_of: Vec<_> = forest.nodes().collect();
    let mut paths = vec![Path::default(); nodes.len()];
    for &node in forest.order().iter().filter(|&&node| nodes[node].is_inside_path()) {
        if let Some(parent) = forest.parent(node).filter(|&parent| nodes[parent].is_inside_path()) {
            path_of[node] = path_of[parent];
        }
        paths[path_of[node]].inner_nodes += 1;
    }

    let cost = |height: u32| 1 + (height + 1).ilog2() as usize;
    let mut bound = nodes.iter().filter(|node| !node.peeled && !node.is_inside_path()).count();
    hanging.retain(|&(stem, _)| nodes[stem].degree + nodes[stem].cut_edges > 0);
    hanging.sort_unstable();
    for trees in hanging.chunk_by(|a, b| a.0 == b.0) {
        let (stem, Reverse(tallest)) = trees[0];
        if nodes[stem].is_inside_path() {
            let path = &mut paths[path_of[stem]];
            path.hanging += trees.len() as u32;
            path.tallest = path.tallest.max(tallest);
        } else {
            let counted =
                trees.iter().take((nodes[stem].degree + nodes[stem].cut_edges) as usize + 1);
            bound += counted.map(|&(_, Reverse(height))| cost(height)).sum::<usize>();
        }
    }
    for path in paths.iter().filter(|path| path.inner_nodes > 0) {
        let searches = 2 * (path.inner_nodes + 2).ilog2();
        bound += searches as usize;
        if path.hanging > 0 {
            bound += (path.hanging - 1).min(searches) as usize + cost(path.tallest);
        }
    }
    Ok(bound)
}

//! How well a query set guards a forest: Υ and Ψ*.

use std::cmp::Reverse;

use gp_graph::NodeId;
use gp_trees::Forest;

use crate::ActiveError;
use crate::error::marks;

/// Υ: the most mistakes that [`pred`](crate::pred) can make once `queries` are labelled, if labels
/// change at no more than `cut_size` edges.
///
/// It is the total size of the `cut_size` largest pieces that the queries leave. A tree without a
/// query can be wrong without any cut edge, so its nodes come on top.
///
/// # Complexity
/// `O(nodes)`, and a sort of the pieces.
///
/// # Errors
/// When a query is not a node of the forest.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 4.4.1 and Lemma 4.4.
///
/// # Example
/// ```
/// use gp_active::gp_graph::NodeId;
/// use gp_active::gp_trees::Forest;
/// use gp_active::upsilon;
///
/// let parents = Vec::from_iter((0..7u32).map(|node| node.checked_sub(1).map(NodeId)));
/// let path = Forest::from_parents(&parents, None)?;
/// // Node 2 leaves pieces of 4 nodes and of 2.
/// assert_eq!(upsilon(&path, &[NodeId(2)], 1)?, 4);
/// assert_eq!(upsilon(&path, &[NodeId(2)], 2)?, 4 + 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn upsilon(forest: &Forest, queries: &[NodeId], cut_size: usize) -> Result<usize, ActiveError> {
    let (unseen, pieces): (Vec<_>, Vec<_>) =
        pieces(forest, queries)?.into_iter().partition(|piece| piece.exits.is_empty());
    Ok(unseen.iter().chain(pieces.iter().take(cut_size)).map(|piece| piece.size).sum())
}

/// A component of the forest without its queries.
pub(crate) struct Piece {
    pub size: usize,
    /// The lower end of each edge between the piece and a query.
    pub exits: Vec<NodeId>,
}

/// The pieces that `queries` leave, largest first.
pub(crate) fn pieces(forest: &Forest, queries: &[NodeId]) -> Result<Vec<Piece>, ActiveError> {
    let is_query = marks(forest.node_count(), queries)?;
    let (mut pieces, mut piece_of) = (Vec::<Piece>::new(), vec![None::<u32>; forest.node_count()]);
    for &node in forest.order() {
        match (is_query[node], piece_of[forest.parents()[node]]) {
            (true, None) => {}
            (true, Some(above)) => pieces[above as usize].exits.push(node),
            (false, Some(above)) => {
                pieces[above as usize].size += 1;
                piece_of[node] = Some(above);
            }
            (false, None) => {
                piece_of[node] = Some(pieces.len() as u32);
                let exits = forest.parent(node).map(|_| node).into_iter().collect();
                pieces.push(Piece { size: 1, exits });
            }
        }
    }
    pieces.sort_by_key(|piece| Reverse(piece.size));
    Ok(pieces)
}

/// Ψ*: over all sets of nodes that avoid the queries, the largest ratio of size to edges leaving.
///
/// It is 0 when every node is a query, and infinite when a tree has none. Dinkelbach's iteration
/// finds it exactly.
///
/// # Complexity
/// `O(nodes)` for each round of the iteration, and usually a few rounds.
///
/// # Errors
/// When a query is not a node of the forest.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 4.3, Definition 4.1.
///
/// # Example
/// ```
/// use gp_active::gp_graph::NodeId;
/// use gp_active::gp_trees::Forest;
/// use gp_active::psi_star;
///
/// let parents = Vec::from_iter((0..7u32).map(|node| node.checked_sub(1).map(NodeId)));
/// let path = Forest::from_parents(&parents, None)?;
/// // Five nodes lie between the ends, and two edges leave them.
/// assert_eq!(psi_star(&path, &[NodeId(0), NodeId(6)])?, 2.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn psi_star(forest: &Forest, queries: &[NodeId]) -> Result<f64, ActiveError> {
    let is_query = marks(forest.node_count(), queries)?;
    let mut ratio = (0, 1);
    loop {
        match best_set(forest, &is_query, ratio) {
            [0, ..] => return Ok(ratio.0 as f64 / ratio.1 as f64),
            [_, _, 0] => return Ok(f64::INFINITY),
            [_, size, leaving] => ratio = (size, leaving),
        }
    }
}

/// The profit, size and leaving edges of a set.
type Set = [i64; 3];

/// The most profitable set, when a node earns `wage` and an edge that leaves costs `toll`.
fn best_set(forest: &Forest, is_query: &[bool], (toll, wage): (i64, i64)) -> Set {
    let sum = |a: Set, b: Set| [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
    let cut = |set| sum(set, [-toll, 0, 1]);
    // The best set below each node, without the node and with it.
    let mut below = vec![([0; 3], [wage, 1, 0]); forest.node_count()];
    let mut total = [0; 3];
    for &node in forest.order().iter().rev() {
        let (without, with) = below[node];
        let with = (!is_query[node]).then_some(with);
        let or = |set: Set, other: Option<Set>| other.map_or(set, |other| other.max(set));
        match forest.parent(node) {
            Some(parent) => {
                let (outside, inside) = below[parent];
                below[parent] =
                    (sum(outside, or(without, with.map(cut))), sum(inside, or(cut(without), with)));
            }
            None => total = sum(total, or(without, with)),
        }
    }
    total
}

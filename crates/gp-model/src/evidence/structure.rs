//! Columns that describe a node by its links alone.

use gp_features::{Dense, Matrix, Sparse};
use gp_graph::{Graph, NodeId};

use super::{Relations, side_means};
use crate::sweep::Walk;
use crate::weights::Weights;

pub(crate) struct Structure {
    /// Rows of the adjacency matrix, side by side, of length 1 and with less weight on hubs.
    pub links: Matrix,
    /// The logarithms of a node's degrees, and their means one and two steps away.
    pub shape: Dense,
}

impl Structure {
    pub fn new(graph: &Graph, relations: &Relations) -> Self {
        let (nodes, weights) = (graph.node_count(), Weights::likely(graph));
        let walk = Walk::new(graph, &weights);
        let row = |node| walk.steps(node).map(|(other, weight)| (other.index(), weight));
        let sides = Vec::from_iter(relations.sides.iter().map(|side| (1.0, &side.links)));
        let links = match sides.is_empty() {
            true => Sparse::from_rows(nodes, graph.nodes().map(row)),
            false => Sparse::side_by_side(nodes, &sides),
        };
        let links = links.with_unit_rows(|size| (size + 1.0).sqrt().sqrt().recip()).into();
        Self { links, shape: shape(walk, relations) }
    }
}

fn shape(walk: Walk, Relations { sides, is_directed, .. }: &Relations) -> Dense {
    let (graph, nodes) = (walk.graph, walk.graph.node_count());
    let plain = 1 + usize::from(graph.is_weighted());
    let width = plain + sides.len() + if *is_directed { sides.len() / 2 + 1 } else { 0 };
    let own = Dense::from_rows(nodes, width, |node, row| {
        let degree = graph.degree(NodeId::new(node)) as f32;
        let strengths = sides.iter().map(|side| side.strength(node));
        let sizes = [degree, walk.degree(NodeId::new(node))].into_iter().take(plain);
        row.iter_mut().zip(sizes.chain(strengths)).for_each(|(it, size)| *it = size.ln_1p());
        if *is_directed {
            let (logs, rest) = row[plain..].split_at_mut(sides.len());
            rest.iter_mut().zip(logs.chunks(2)).for_each(|(it, ends)| *it = ends[0] - ends[1]);
            let listed: usize = sides.iter().map(|side| side.links.row(node).len()).sum();
            row[width - 1] = (listed as f32 + 1.0) / (degree + 1.0);
        }
    });
    let (near, far) = (side_means(walk, sides, &own), walk.mean(&walk.mean(&own)));
    Dense::from_rows(nodes, width * (1 + near.len()) + 1, |node, row| {
        let values = [&own].into_iter().chain(&near).chain([&far]).flat_map(|it| it.row(node));
        row.iter_mut().zip(values).for_each(|(it, value)| *it = *value);
    })
}

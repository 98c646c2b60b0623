//! What a ranking needs to know of the degrees, for any seeds.

use std::cmp::Reverse;

use gp_graph::{Graph, NodeId, memory};

/// A stratum has at least so many nodes, and reaches down to this share of its largest degree.
const LEAST_STRATUM: usize = 30;
const STRATUM_RANGE: f32 = 0.8;

/// The nodes in strata of like degree.
pub(super) struct Strata {
    /// From the largest degree down.
    pub nodes: Vec<NodeId>,
    /// Where each stratum starts among them, and where the last one ends.
    starts: Vec<usize>,
    /// The stratum of each node. Their degrees fall geometrically, so they are few.
    pub of: Vec<u8>,
}

impl Strata {
    pub fn new(graph: &Graph) -> Self {
        let mut nodes = memory::collect(graph.nodes());
        nodes.sort_by_cached_key(|&node| Reverse(graph.degree(node) as u32));
        let (mut starts, mut of) = (vec![0], vec![0; nodes.len()]);
        let degree = |at: usize| graph.degree(nodes[at]) as f32;
        for at in 1..nodes.len() {
            let start = starts[starts.len() - 1];
            if (at - start).min(nodes.len() - at) >= LEAST_STRATUM
                && degree(at) < degree(at - 1).min(STRATUM_RANGE * degree(start))
            {
                starts.push(at);
            }
            of[nodes[at]] = (starts.len() - 1) as u8;
        }
        starts.push(nodes.len());
        Self { nodes, starts, of }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The nodes of like degree, with `node` among them.
    pub fn around(&self, node: NodeId) -> &[NodeId] {
        let stratum = usize::from(self.of[node]);
        &self.nodes[self.starts[stratum]..self.starts[stratum + 1]]
    }
}

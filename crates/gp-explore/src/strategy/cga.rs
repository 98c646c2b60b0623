//! CGA for classes (section 5.6.1).

use gp_graph::{DisjointSets, NodeId};

use super::Strategy;

const END: NodeId = NodeId(u32::MAX);

/// The clustered graph algorithm for labels that are either equal or not.
///
/// A *subcluster* is a largest connected set of visited nodes with one label. CGA steps from the
/// last node's subcluster for as long as that touches the frontier, and otherwise from the newest
/// node of the frontier.
///
/// # Guarantee
/// The mistakes are at most the [merging degree](crate::measure::merging_degree) of the
/// [clusters](crate::measure::clusters), whichever neighbours the source reveals (Theorem 1).
///
/// # Complexity
/// Nearly linear in the edges. It keeps 22 bytes a node, and no edge.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", sections 5.4 and 5.6.1, and Theorem 1.
///
/// # Example
/// ```
/// use gp_explore::gp_graph::{Graph, NodeId};
/// use gp_explore::{Cga, Stored};
///
/// let graph = Graph::from_edges(4, [(0, 1), (1, 2), (2, 0), (0, 3), (1, 3)])?;
/// let labels = ['a', 'b', 'a', 'a'].map(Some);
/// let mut explorer = Stored::new(&graph, &labels)?.explorer(Cga::default(), NodeId(0))?;
/// let steps = [explorer.step()?, explorer.step()?, explorer.step()?];
/// // Node 2 is a dead end. It shares a subcluster with node 0, so the last step leaves from there.
/// assert_eq!(steps.map(|step| step.unwrap().from), [0, 1, 0].map(NodeId));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Cga {
    subclusters: DisjointSets,
    /// At the root of a subcluster, the list of its nodes that may be on the frontier.
    lists: Vec<List>,
    next: Vec<NodeId>,
    retired: Vec<bool>,
    /// All nodes that may be on the frontier, the newest last.
    stack: Vec<NodeId>,
    /// The root of the last node's subcluster.
    current: NodeId,
}

/// The ends of a linked list. `last` means nothing once `first` is [`END`].
#[derive(Debug, Clone, Copy)]
struct List {
    first: NodeId,
    last: NodeId,
}

impl<L: PartialEq> Strategy<L> for Cga {
    fn visit(&mut self, labels: &[L], edges: &[(NodeId, f64)]) {
        let node = self.subclusters.add();
        let (mut root, mut list) = (node, List { first: node, last: node });
        self.lists.push(list);
        self.next.push(END);
        self.retired.push(false);
        self.stack.push(node);
        for &(other, _) in edges.iter().filter(|edge| labels[edge.0] == labels[node]) {
            let other = self.subclusters.root(other);
            if other != root {
                let joined = self.lists[other];
                if joined.first != END {
                    self.next[list.last] = joined.first;
                    list.last = joined.last;
                }
                root = self.subclusters.join_roots(root, other);
            }
        }
        (self.lists[root], self.current) = (list, root);
    }

    fn propose(&mut self) -> Option<NodeId> {
        let first = &mut self.lists.get_mut(self.current.index())?.first;
        while *first != END {
            if !self.retired[*first] {
                return Some(*first);
            }
            *first = self.next[*first];
        }
        while self.stack.pop_if(|node| self.retired[*node]).is_some() {}
        self.stack.last().copied()
    }

    fn retire(&mut self, node: NodeId) {
        self.retired[node] = true;
    }
}

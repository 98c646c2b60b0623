//! A fair sample that needs no file: the first nodes of one fixed random order.

use gp_graph::{Labels, NodeId, Seed};

/// A run of labels at the start of the order must be `e` to this power likelier by design than by chance.
const EVIDENCE: f64 = 11.0;

/// The known nodes that were drawn at random for testing.
///
/// All nodes stand in one random order, which depends on nothing but their ids. Whoever labels its
/// first nodes has a fair sample, and far more labels at the start than chance would put there.
/// A few that could not be labelled may be left out.
///
/// # Example
/// ```
/// use gp_model::FairSample;
/// use gp_model::gp_graph::{Labels, NodeId};
///
/// let drawn = FairSample::first((0..1000).map(NodeId), 20);
/// let labelled = drawn.iter().map(|node| node.index()).chain(500..530);
/// let known = Labels::from_known(1000, labelled.map(|node| (node, node % 2)))?;
/// assert_eq!(FairSample::among(&known).nodes(), drawn);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FairSample {
    nodes: Vec<NodeId>,
    /// The number of all labels.
    labels: usize,
}

impl FairSample {
    /// The `count` of these `nodes` that come first in the order.
    pub fn first(nodes: impl IntoIterator<Item = NodeId>, count: usize) -> Vec<NodeId> {
        // Label files outlive releases, so this order must never change.
        let place = |node: NodeId| (Seed(0).child("f", node.index()).0, node);
        let (mut kept, mut limit) = (Vec::new(), u64::MAX);
        for entry in nodes.into_iter().map(place) {
            if entry.0 <= limit {
                kept.push(entry);
            }
            if kept.len() / 2 > count {
                limit = kept.select_nth_unstable(count).1.0;
                kept.truncate(count);
            }
        }
        kept.sort_unstable();
        kept.into_iter().take(count).map(|entry| entry.1).collect()
    }

    /// Finds it among the `known` labels. It is empty when there is none.
    pub fn among(known: &Labels) -> Self {
        let labels = known.known_count();
        let by_chance = labels as f64 / known.node_count() as f64;
        let by_design = (3.0 + by_chance) / 4.0;
        let mut nodes = Self::first((0..known.node_count()).map(NodeId::new), 2 * labels);
        let steps = [((1.0 - by_design) / (1.0 - by_chance)).ln(), (by_design / by_chance).ln()];
        let (mut sum, mut best) = (0.0, (EVIDENCE, 0));
        for (&node, length) in nodes.iter().zip(1..) {
            sum += steps[usize::from(known[node].is_some())];
            if sum > best.0 {
                best = (sum, length);
            }
        }
        nodes.truncate(best.1);
        nodes.retain(|&node| known[node].is_some());
        Self { nodes, labels }
    }

    /// Its nodes, in the order.
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }

    /// Those that are kept for testing, and must not steer which other nodes get labels. They are
    /// at most half of all labels, so that some are left to learn from.
    pub fn reserved(&self) -> &[NodeId] {
        &self.nodes[..self.nodes.len().min(self.labels / 2)]
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::index::sample;

    use super::*;

    fn labelled(nodes: usize, known: impl IntoIterator<Item = usize>) -> Labels {
        Labels::from_known(nodes, known.into_iter().map(|node| (node, 0))).unwrap()
    }

    #[test]
    fn the_order_is_that_of_a_full_sort_and_never_changes() {
        let mut all = Vec::from_iter((0..5000).map(NodeId));
        all.sort_by_key(|node| Seed(0).child("f", node.index()).0);
        for count in [0, 1, 7, 300, 5000, usize::MAX] {
            assert_eq!(FairSample::first((0..5000).map(NodeId), count), all[..count.min(5000)]);
        }
        assert_eq!(all[..3], [2472, 3874, 4180].map(NodeId));
    }

    #[test]
    fn a_sample_with_gaps_is_found_and_chance_gives_none() {
        let drawn = FairSample::first((0..5000).map(NodeId), 50);
        let kept = Vec::from_iter(drawn.chunks(5).flat_map(|five| &five[1..]).copied());
        let known = labelled(5000, kept.iter().map(|node| node.index()).chain(0..100));
        assert_eq!(FairSample::among(&known).nodes(), kept);
        for draw in 0..300 {
            let count = [3, 60, 500, 950, 1000][draw % 5];
            let known = labelled(1000, sample(&mut Seed(draw as u64).stream(), 1000, count));
            assert_eq!(FairSample::among(&known).nodes(), []);
        }
    }
}

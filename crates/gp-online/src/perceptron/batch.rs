//! The Perceptron on a forest, in batch form.

use std::array::from_fn;
use std::hint::select_unpredictable;

use gp_graph::{ClassId, GraphError, Labels, NodeId, Seed, memory};
use gp_trees::Forest;

use super::{TreeKernel, sign};
use crate::random_order;

/// So many classes share each way to the root. Their sums at a node fill a cache line.
const LANES: usize = 4;
/// Scoring one node on its own takes as long as this many in a pass over all.
const SINGLE_COST: usize = 16;

/// The Perceptron in batch form: one pass over the known nodes in the [`random_order`] of `seed`,
/// then for each other node the class with the largest score among those known in its tree.
///
/// # Complexity
/// Time is `O(classes × (nodes + known × log² nodes))`, and memory is linear.
///
/// # Errors
/// When `known` has another number of nodes than the forest.
///
/// # Reference
/// As for the [`Perceptron`](crate::Perceptron).
///
/// # Example
/// ```
/// use gp_online::gp_graph::{ClassId, Labels, NodeId, Seed};
/// use gp_online::gp_trees::Forest;
/// use gp_online::perceptron_labels;
///
/// let parents = [None, Some(0), Some(1), Some(2)].map(|parent| parent.map(NodeId));
/// let path = Forest::from_parents(&parents, None)?;
/// let classes = perceptron_labels(&path, &Labels::from_known(4, [(0, 0), (3, 1)])?, Seed(7))?;
/// assert_eq!(classes, [0, 0, 1, 1].map(|class| Some(ClassId::new(class))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn perceptron_labels(
    forest: &Forest,
    known: &Labels,
    seed: Seed,
) -> Result<Vec<Option<ClassId>>, GraphError> {
    let (labelled, nodes) = (known.node_count(), forest.node_count());
    if labelled != nodes {
        return Err(GraphError::SizeMismatch { labelled, nodes });
    }
    let everyone = Vec::from_iter(forest.nodes());
    Ok(PerceptronLabels::on(forest).find(known, &random_order(known, seed), &everyone))
}

/// A forest laid out once, to find the [`perceptron_labels`] for several sets of known nodes.
///
/// # Complexity
/// `O(nodes)` to lay out. A search takes at most
/// `O(classes × (nodes + (known + asked) × log² nodes))`.
///
/// # Reference
/// As for the [`Perceptron`](crate::Perceptron).
///
/// # Example
/// ```
/// use gp_online::gp_graph::{ClassId, Labels, NodeId};
/// use gp_online::gp_trees::Forest;
/// use gp_online::PerceptronLabels;
///
/// let parents = [None, Some(0), Some(1), Some(2)].map(|parent| parent.map(NodeId));
/// let path = Forest::from_parents(&parents, None)?;
/// let known = Labels::from_known(4, [(0, 0), (3, 1)])?;
/// let found = PerceptronLabels::on(&path).find(&known, &[NodeId(0), NodeId(3)], &[NodeId(2)]);
/// assert_eq!(found, [Some(ClassId::new(1))]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct PerceptronLabels(TreeKernel);

impl PerceptronLabels {
    /// Lays out `forest`, in linear time.
    pub fn on(forest: &Forest) -> Self {
        Self(TreeKernel::new(forest))
    }

    /// The class of each node asked `about`, after one pass over the known nodes in `order`.
    ///
    /// # Panics
    /// When a node is not in the forest or in `known`.
    pub fn find(&self, known: &Labels, order: &[NodeId], about: &[NodeId]) -> Vec<Option<ClassId>> {
        let kernel = &self.0;
        let mut classes = Vec::from_iter(order.iter().filter_map(|&node| known[node]));
        classes.sort_unstable();
        classes.dedup();
        // By place when all nodes are scored, else in the order asked.
        let scores_all = about.len() * SINGLE_COST >= kernel.node_count();
        let count = if scores_all { kernel.node_count() } else { about.len() };
        let mut best = memory::filled(count, (f64::NEG_INFINITY, None));
        for classes in classes.chunks(LANES) {
            let (mut sum, mut columns) = (kernel.no_columns::<LANES>(), Vec::new());
            // For each tree, those of the classes that it holds.
            let mut held = vec![[None; LANES]; kernel.tree_count()];
            for &node in order {
                let (scores, held) = (kernel.scores(&sum, node), &mut held[kernel.tree_of(node)]);
                let mut signs = [0.0; LANES];
                for (lane, &class) in classes.iter().enumerate() {
                    let own = known[node].filter(|&own| own == class);
                    held[lane] = held[lane].max(own);
                    let sign = sign(own.is_some());
                    signs[lane] = select_unpredictable(scores[lane] * sign <= 0.0, sign, 0.0);
                }
                if signs != [0.0; LANES] {
                    kernel.add_column(&mut sum, node, signs);
                    columns.push((node, signs));
                }
            }
            let mut offer = |index: usize, tree: usize, scores: [f64; LANES]| {
                let rivals: [_; LANES] = from_fn(|lane| (scores[lane], held[tree][lane]));
                best[index] = rivals.into_iter().fold(best[index], |best, rival| {
                    select_unpredictable(rival.1.is_some() & (rival.0 > best.0), rival, best)
                });
            };
            if scores_all {
                kernel.visit_scores(&sum, &columns, offer);
            } else {
                for (index, &node) in about.iter().enumerate() {
                    offer(index, kernel.tree_of(node), kernel.scores(&sum, node));
                }
            }
        }
        let answer = |(index, &node): (usize, &NodeId)| {
            known[node].or(best[if scores_all { kernel.place(node) } else { index }].1)
        };
        memory::collect(about.iter().enumerate().map(answer))
    }
}

#[cfg(test)]
mod tests {
    use gp_graph::{Run, generate};
    use gp_trees::{TreeKind, TreeSampler};

    use super::*;

    #[test]
    fn a_few_nodes_get_the_classes_that_they_have_among_all() {
        let grid = generate::grid(20, 20, 6, Seed(1)).unwrap();
        let graph = generate::with_random_weights(&grid.graph, 1.0, Seed(2)).unwrap();
        let forest = TreeSampler::new(&graph, TreeKind::Random).sample(&Run::default()).unwrap();
        let known = grid.labels.keeping(graph.nodes().step_by(7));
        let all = perceptron_labels(&forest, &known, Seed(3)).unwrap();
        let (laid_out, order) = (PerceptronLabels::on(&forest), random_order(&known, Seed(3)));
        for (few, expected) in Vec::from_iter(graph.nodes()).chunks(10).zip(all.chunks(10)) {
            assert_eq!(laid_out.find(&known, &order, few), expected);
        }
    }
}

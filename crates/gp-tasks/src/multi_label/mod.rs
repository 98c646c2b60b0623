//! Several labels a node: each class is predicted against the rest.

mod evaluate;
mod sets;

pub use evaluate::{SetTrial, evaluate_sets};
use gp_batch::{Basis, PredictError, Prediction, Predictor};
use gp_graph::{ClassId, Graph, NodeId, Run};
use gp_model::ModelError;
use rayon::prelude::*;
pub use sets::LabelSets;

use crate::Result;

/// Graphs of up to this many nodes and edges keep the threads busy best with a class each.
const SMALL_GRAPH: usize = 2_000_000;

/// For every node, the probability of each class on its own.
#[derive(Debug, Clone)]
pub struct SetPrediction {
    /// One column a class.
    probabilities: Vec<Vec<f32>>,
    basis: Vec<Basis>,
    /// A class is given to a node from this probability up. It starts at one half.
    pub threshold: f32,
}

impl SetPrediction {
    /// Predicts each class from the known nodes with and without it. The commonest goes first, and
    /// the others reuse what `predictor` learnt of the graph there.
    ///
    /// # Errors
    /// As for [`Predictor::predict`]; the limit on scores holds for all classes together.
    pub fn new(
        predictor: &dyn Predictor,
        graph: &Graph,
        known: &LabelSets,
        run: &Run,
    ) -> Result<Self> {
        let (nodes, classes) = (graph.node_count(), known.class_count());
        ModelError::check_size(nodes, classes)?;
        ModelError::check_memory(nodes, classes)?;
        let first = known.commonest().ok_or(ModelError::NoLabels)?;
        let (found, refit) = predictor.predict_first(graph, &known.against_the_rest(first), run)?;
        let column = |found: &Prediction, side: usize| {
            Vec::from_iter(graph.nodes().map(|node| found.probabilities(node)[side]))
        };
        let of_class = |class| match ClassId::new(class) {
            class if class == first => Ok(column(&found, 1)),
            // Asked twice, one question could get two answers that do not fit together.
            _ if known.is_either_or() => Ok(column(&found, 0)),
            class => Ok(column(&refit(&known.against_the_rest(class), run)?, 1)),
        };
        let at_a_time = if nodes + graph.edge_count() <= SMALL_GRAPH { 1 } else { classes };
        let columns = (0..classes).into_par_iter().with_min_len(at_a_time).map(of_class);
        let probabilities = columns.collect::<Result<_, PredictError>>()?;
        let basis = graph.nodes().map(|node| found.basis(node)).collect();
        Ok(Self { probabilities, basis, threshold: 0.5 })
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.basis.len()
    }

    /// The classes of a node in ascending order: its likeliest, and all that reach the threshold.
    pub fn labels(&self, node: NodeId) -> impl Iterator<Item = ClassId> {
        let classes = (0..self.probabilities.len()).map(ClassId::new);
        let chance = move |class: &ClassId| self.probability(node, *class);
        let likeliest = classes.clone().rev().max_by(|a, b| chance(a).total_cmp(&chance(b)));
        let least = if self.basis(node) == Basis::Known { 1.0 } else { self.threshold };
        classes.filter(move |class| Some(*class) == likeliest || chance(class) >= least)
    }

    /// An estimate of the probability that `node` has `class`.
    #[inline]
    pub fn probability(&self, node: NodeId, class: ClassId) -> f32 {
        self.probabilities[class][node]
    }

    /// Where the node's labels come from.
    pub fn basis(&self, node: NodeId) -> Basis {
        self.basis[node]
    }
}

#[cfg(test)]
mod tests {
    use gp_batch::Auto;
    use gp_graph::Seed;
    use gp_graph::generate::{Labelled, PlantedPartition};

    use super::*;
    use crate::{Training, Trials};

    #[test]
    fn overlapping_classes_are_recovered_and_known_sets_kept() {
        let planted =
            PlantedPartition { nodes: 900, edges: 9000, classes: 3, ..Default::default() };
        let Labelled { graph, labels } = planted.generate(Seed(1)).unwrap();
        // The middle block has both classes.
        let pairs = labels.known().flat_map(|(node, block)| {
            let classes = (0..2).filter(move |&class| block.index() != 2 * class);
            classes.map(move |class| (node, ClassId::new(class)))
        });
        let all = LabelSets::new(900, 2, pairs.collect()).unwrap();
        let trials = Trials { training: Training::Share(0.2), ..Default::default() };
        for trial in evaluate_sets(&Auto, &graph, &all, &trials, &Run::default()).unwrap() {
            assert!(trial.micro_f1 > 0.97 && trial.macro_f1 > 0.97 && trial.error < 0.04);
        }

        let mut found = SetPrediction::new(&Auto, &graph, &all, &Run::default()).unwrap();
        found.threshold = 0.0;
        assert!(graph.nodes().all(|node| found.labels(node).eq(all.of(node))));
    }

    #[test]
    fn mirror_images_are_equally_sure() {
        let path = Graph::from_edges(5, (1..5).map(|node| (node - 1, node))).unwrap();
        let [left, right] = [0, 1].map(ClassId::new);
        let known = LabelSets::new(5, 2, vec![(NodeId(0), left), (NodeId(4), right)]).unwrap();
        for seed in 0..4 {
            let found = SetPrediction::new(&Auto, &path, &known, &Run::seeded(seed)).unwrap();
            let gap = found.probability(NodeId(1), left) - found.probability(NodeId(3), right);
            assert!(gap.abs() < 1e-4, "{gap}");
        }
    }
}

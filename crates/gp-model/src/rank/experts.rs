//! What the default method says of a set, from features, directions, signs, kinds of link and known
//! negatives.
//!
//! Each column fits a [`Model`] of two classes: its seeds, and the negatives that it sees. Where those
//! are few, random nodes stand in. Each column draws others, and the answer is the mean of all but
//! the decoys.

use std::sync::Arc;

use gp_graph::{ClassId, Graph, Labels, Run};
use rand::seq::SliceRandom;

use super::deal::{ANSWER, COLUMNS, DECOYS, Deal, Row};
use crate::error::ModelError;
use crate::evidence::Evidence;
use crate::model::Model;
use crate::weights::Weights;

/// The random nodes of a column: so many for each seed, and at least so many.
const RANDOM_A_SEED: usize = 3;
const LEAST_RANDOM: usize = 300;
const SUREST: f32 = 1e-7;

pub(super) struct Opinions {
    /// For each node and column, the log-odds that the model adds to the share of the seeds.
    pub odds: Vec<Row>,
    /// Those of the edges, as the model of all seeds chose them.
    pub weights: Arc<Weights>,
}

pub(super) fn consult(
    graph: &Graph,
    evidence: &Arc<Evidence>,
    deal: &Deal,
    run: &Run,
) -> Result<Opinions, ModelError> {
    let mut random = Vec::from_iter(deal.candidates().filter(|_| !deal.has_negatives()));
    random.shuffle(&mut run.seed.child("random negatives", 0).stream());
    let each =
        (RANDOM_A_SEED * deal.positives.len()).max(LEAST_RANDOM).min(random.len() / DECOYS.start);
    let columns = if deal.has_negatives() { DECOYS.start } else { COLUMNS };
    let (mut odds, mut weights) = (vec![[f32::NAN; COLUMNS]; graph.node_count()], None);
    for column in 0..columns {
        run.report("folds", column as u64, columns as u64)?;
        let seen = deal.negatives.iter().filter(|it| it.fold != column).map(|it| it.node);
        let others = seen.chain(random[column % DECOYS.start * each..][..each].iter().copied());
        let mut known = Labels::new(2, vec![None; graph.node_count()])?;
        others.for_each(|node| known.set(node, Some(ClassId::new(0))));
        deal.seeds(column).for_each(|seed| known.set(seed.0, Some(ClassId::new(1))));
        let [others @ (1..), seeds @ (1..)] = known.class_sizes()[..] else { continue };

        let model =
            Model::fit_with(graph, Arc::clone(evidence), &known, &run.child("column", column))?;
        let (found, even) = (model.predict_untempered(), (seeds as f32 / others as f32).ln());
        for node in graph.nodes().filter(|&node| known[node].is_none()) {
            let shares = found.probabilities(node);
            odds[node][column] = ((shares[1] + SUREST) / (shares[0] + SUREST)).ln() - even;
        }
        weights.get_or_insert_with(|| model.edge_weights());
    }
    for row in &mut odds {
        // A column has no opinion of a node that it learnt from, and takes that of its like.
        let (real, decoys) = row.split_at_mut(DECOYS.start);
        let [mean, _] = [real, decoys].map(fill_gaps);
        row[ANSWER] = mean;
    }
    Ok(Opinions { odds, weights: weights.unwrap_or_else(|| Arc::new(Weights::likely(graph))) })
}

/// Puts the mean of the numbers in place of each NaN, and returns it.
fn fill_gaps(values: &mut [f32]) -> f32 {
    let numbers = values.iter().filter(|value| !value.is_nan());
    let mean = numbers.clone().sum::<f32>() / numbers.count().max(1) as f32;
    values.iter_mut().filter(|value| value.is_nan()).for_each(|gap| *gap = mean);
    mean
}

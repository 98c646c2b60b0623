//! How much of a node's spread scores each known label supplied.
//!
//! Spreading is linear in the labels, so running its recurrence backwards from one node gives the
//! share of every label at once.

use gp_graph::{Cancelled, NodeId, Run};
use rayon::prelude::*;

use super::batch::Batch;
use super::sheet::View;
use super::spread::{momentum, pulls};
use super::walk::Walk;
use crate::Scores;
use crate::lanes::LANES;
use crate::prediction::block_from;

/// What each of the batch's pins adds to its class's score at `node`, after `steps` steps.
pub(super) fn contributions(
    walk: &Walk,
    batch: &Batch,
    node: NodeId,
    steps: usize,
    run: &Run,
) -> Result<Vec<f32>, Cancelled> {
    let (nodes, pull) = (walk.graph.node_count(), pulls(walk, batch));
    // Visits are kept divided by the degree, so that a step backwards is again an average.
    let source = walk.degree(node).recip();
    let mut previous = vec![0.0; nodes];
    previous[node] = source;
    let mut current = previous.clone();
    let mut passed_on = Scores::zeros(nodes, 1);
    let stride = passed_on.stride();
    for step in 1..steps {
        run.report("tracing labels", step as u64, steps as u64)?;
        passed_on.par_rows_mut().zip(&current).for_each(|(row, &visits)| row[0] = visits);
        batch.pins.iter().for_each(|pin| passed_on.row_mut(pin.node.index())[0] *= 1.0 - pull(pin));
        let momentum = if step == 1 { 0.0 } else { momentum(step) };
        let blocks = previous.par_chunks_mut(LANES).enumerate().with_min_len(64);
        let scratch = || vec![0.0; LANES * stride];
        blocks.for_each_init(scratch, |means, (block, visits)| {
            let block = &block_from(block * LANES)[..visits.len()];
            walk.average(View::of(&passed_on), block, 0.0, means, stride);
            for ((visits, mean), &own) in visits.iter_mut().zip(means.chunks(stride)).zip(block) {
                let target = mean[0] + if own == node { source } else { 0.0 };
                *visits = target + momentum * (target - *visits);
            }
        });
        std::mem::swap(&mut previous, &mut current);
    }
    Ok(batch.pins.iter().map(|pin| current[pin.node] * walk.degree(pin.node) * pull(pin)).collect())
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use gp_graph::{Components, Labels, Seed, generate};

    use super::super::spread::spread;
    use super::*;

    #[test]
    fn the_contributions_of_a_class_add_up_to_its_spread_score() {
        let graph = generate::grid(6, 7, 1, Seed(0)).unwrap().graph;
        let graph = generate::with_random_weights(&graph, 1.0, Seed(1)).unwrap();
        let known = Labels::from_known(42, [(0, 0), (9, 0), (12, 0), (20, 1), (33, 1)]).unwrap();
        let weights = graph.weights().unwrap().iter().map(|&weight| weight as f32).collect();
        let (components, walk) = (Components::of(&graph), Walk::new(&graph, Some(weights)));
        let batch = Batch::new(&components, &known, &[&[]]);
        let (scores, _) = spread(&walk, &batch, 9, &Run::default()).unwrap();
        for node in graph.nodes() {
            let parts = contributions(&walk, &batch, node, 9, &Run::default()).unwrap();
            let sums = [parts[..3].iter().sum::<f32>(), parts[3..].iter().sum()];
            assert_abs_diff_eq!(sums[..], scores.row(node.index()), epsilon = 1e-5);
        }
    }
}

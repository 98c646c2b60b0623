//! An expert that has worked out its one score for all nodes and folds.

use gp_features::Dense;
use gp_graph::{NodeId, Run};

use crate::expert::{Expert, Fitted, Query, Training};
use crate::lanes::Lane;
use crate::sample::informed_sample;
use crate::sweep::Block;

pub(super) struct Table {
    scores: Dense,
    /// A factor for each fold.
    scales: Vec<f32>,
}

impl Table {
    pub fn plain(scores: Dense, Training { batch, .. }: &Training) -> Fitted {
        Ok(Box::new(Self { scores, scales: vec![1.0; batch.folds().len()] }))
    }

    /// With deviation 1 over the nodes that each fold does not know, so that the weight which it
    /// earns in the other folds suits the one that answers.
    pub fn standardised(scores: Dense, training: &Training, run: &Run) -> Fitted {
        let &Training { walk, evidence, batch, .. } = training;
        let sample = informed_sample(walk.graph, evidence, batch, run.seed);
        let scale = |fold: usize| {
            let unknown = sample.iter().filter(|&&node| !batch.knows(fold, node));
            let variance = |node: &NodeId| {
                let row = &scores.row(node.index())[batch.columns_of(fold)];
                let mean = row.iter().sum::<f32>() / row.len() as f32;
                row.iter().map(|score| (score - mean).powi(2)).sum::<f32>() / row.len() as f32
            };
            let variance = unknown.clone().map(variance).sum::<f32>() / unknown.count() as f32;
            if variance > 1e-10 { variance.sqrt().recip() } else { 0.0 }
        };
        Ok(Box::new(Self { scales: batch.folds().map(scale).collect(), scores }))
    }
}

impl Expert for Table {
    fn score(&self, &Query { batch, fold, nodes, .. }: &Query, _: &mut Block, out: &mut [Lane]) {
        let rows = nodes.iter().map(|node| &self.scores.row(node.index())[batch.columns_of(fold)]);
        write_rows(rows, self.scales[fold], out);
    }
}

/// Turns a row for each node of a block, times `scale`, into a lane for each class.
pub(super) fn write_rows<'a>(rows: impl Iterator<Item = &'a [f32]>, scale: f32, out: &mut [Lane]) {
    for (place, row) in rows.enumerate() {
        out.iter_mut().zip(row).for_each(|(lane, score)| lane.0[place] = scale * score);
    }
}

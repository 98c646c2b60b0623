//! Boosted trees on a table's columns, their means nearby, the node's role and the labels beside
//! it, for rules that are not linear.

use gp_features::{Dense, Folds, Forest};
use gp_graph::{Graph, NodeId, Run};

use super::table::write_rows;
use crate::combine::Signal;
use crate::evidence::{Evidence, side_means};
use crate::expert::{Definition, Expert, Fitted, Query, Stage, Training};
use crate::lanes::Lane;
use crate::regime::Regimes;
use crate::source::Source;
use crate::sweep::Block;

pub(super) const EXPERT: Definition = Definition {
    signals: &[Signal::fitted("trees", 0.0, 0.3)],
    trust: Regimes::ALIKE,
    source: Source::Features,
    stage: Stage::Last,
    copies: |evidence, plan| {
        let is_table = evidence.features.as_ref().is_some_and(|it| !it.matrix.blocks().is_empty());
        usize::from(is_table && plan.grows_trees)
    },
    fit,
};

struct Trees {
    /// The means of the centred labels on each side.
    around: Vec<Dense>,
    forest: Forest,
}

fn fit(&Training { walk, evidence, batch, .. }: &Training, run: &Run) -> Fitted {
    let (mut labels, shares) =
        (Dense::zeros(walk.graph.node_count(), batch.classes), batch.shares());
    for label in &batch.labels {
        let row = labels.row_mut(label.node.index());
        row.iter_mut().zip(&shares).for_each(|(it, share)| *it = -share);
        row[label.class] += 1.0;
    }
    let around = side_means(walk, &evidence.relations.sides, &labels);
    let (nodes, classes): (Vec<_>, Vec<_>) =
        batch.labels.iter().map(|label| (label.node, label.class.index())).unzip();
    let known = rows(walk.graph, evidence, &around, &nodes);
    let folds = Folds { hidden_from: &batch.hidden_from(), count: batch.folds().len() };
    Ok(Box::new(Trees {
        forest: Forest::fit(&known, &classes, batch.classes, folds, run)?,
        around,
    }))
}

/// What the trees read at some `nodes`.
fn rows(graph: &Graph, evidence: &Evidence, around: &[Dense], nodes: &[NodeId]) -> Dense {
    let mut blocks = Vec::from_iter(around.iter().chain([&evidence.structure(graph).shape]));
    if let Some(features) = &evidence.features {
        blocks.extend(features.wide.blocks());
        // Compression mixes the columns, whose own thresholds may be what matters.
        if features.matrix.columns() > features.compressed().columns() {
            blocks.extend(features.matrix.blocks());
        }
    }
    Dense::side_by_side(&blocks, &Vec::from_iter(nodes.iter().map(|node| node.index())))
}

impl Expert for Trees {
    fn score(
        &self,
        &Query { walk, evidence, fold, nodes, .. }: &Query,
        _: &mut Block,
        out: &mut [Lane],
    ) {
        let scores = self.forest.predict(&rows(walk.graph, evidence, &self.around, nodes), fold);
        write_rows((0..nodes.len()).map(|row| scores.row(row)), 1.0, out);
    }
}

//! PRED as a method for any graph.

use gp_graph::{Graph, Run};

use crate::{Committee, Question, Result, Scorer, Scores};

/// A committee of [PRED](gp_active::pred), the predictor whose mistakes on a tree are limited by the
/// choice of the known nodes. The weights count only while a tree is drawn.
///
/// # Complexity
/// `O(nodes + classes × known nodes)` for each tree, after drawing it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Pred(pub Committee);

impl Scorer for Pred {
    fn scores(&self, graph: &Graph, questions: &[Question], run: &Run) -> Result<Vec<Scores>> {
        self.0.vote(graph, questions, run, |forest, known| Ok(gp_active::pred(forest, known)?))
    }
}

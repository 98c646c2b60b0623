//! The default method.

use gp_graph::{Graph, Labels, Run};
use gp_model::{Model, Prediction};

use crate::{Predictor, Refit, Result};

/// The default method: it fits a [`Model`] and asks it. It has no settings.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Auto;

impl Predictor for Auto {
    fn predict(&self, graph: &Graph, known: &Labels, run: &Run) -> Result<Prediction> {
        Ok(Model::fit(graph, known, run)?.predict())
    }

    fn predict_first<'a>(
        &'a self,
        graph: &'a Graph,
        known: &Labels,
        run: &Run,
    ) -> Result<(Prediction, Refit<'a>)> {
        let model = Model::fit(graph, known, run)?;
        Ok((model.predict(), Box::new(move |known, run| Ok(model.refit(known, run)?.predict()))))
    }
}

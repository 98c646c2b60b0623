//! The default method.

use std::sync::Arc;

use gp_graph::{Graph, Labels, Run};
use gp_model::{Evidence, Model, Prediction};

use crate::{Harmonic, Predictor, Refit, Result};

/// The default method: it fits a [`Model`] and asks it. It has no settings.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Auto;

/// The default method, with what else is known of one graph.
#[derive(Debug, Clone)]
pub struct Informed(pub Arc<Evidence>);

impl Informed {
    /// A number for every node, from those that are `known`. See [`gp_model::regress`].
    ///
    /// # Errors
    /// As for [`Harmonic::interpolate`] and [`Model::fit_with`].
    pub fn interpolate(&self, graph: &Graph, known: &[Option<f64>], run: &Run) -> Result<Vec<f64>> {
        gp_model::regress(graph, &self.0, known, run, |known| {
            let count = known.iter().flatten().count() as f64;
            let mean: f64 = known.iter().flatten().map(|value| value / count).sum();
            let values = Harmonic::default().interpolate(graph, known, run)?;
            Ok(values.into_iter().map(|value| value.unwrap_or(mean)).collect())
        })
    }
}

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
        Ok(with_refit(Model::fit(graph, known, run)?))
    }
}

impl Predictor for Informed {
    fn evidence(&self) -> Option<&Evidence> {
        Some(&self.0)
    }

    fn predict(&self, graph: &Graph, known: &Labels, run: &Run) -> Result<Prediction> {
        Ok(Model::fit_with(graph, Arc::clone(&self.0), known, run)?.predict())
    }

    fn predict_first<'a>(
        &'a self,
        graph: &'a Graph,
        known: &Labels,
        run: &Run,
    ) -> Result<(Prediction, Refit<'a>)> {
        Ok(with_refit(Model::fit_with(graph, Arc::clone(&self.0), known, run)?))
    }
}

/// Each question is one class against the rest, so no node is of neither.
fn with_refit(model: Model<&Graph>) -> (Prediction, Refit<'_>) {
    let first = model.predict_untempered();
    (first, Box::new(move |known, run| Ok(model.refit(known, run)?.predict_untempered())))
}

//! An online learner that Python drives.

use std::sync::{Arc, Mutex, PoisonError};

use gp_graph::{ClassId, NodeId};
use gp_tasks::{Online, gp_online};
use pyo3::prelude::*;

use crate::arguments::{Classes, Keywords};
use crate::graph::Graph;
use crate::job::{Job, exception};

type Borrowing<'g> = Box<dyn gp_online::Learner + Send + 'g>;

self_cell::self_cell!(
    struct WithGraph {
        owner: Arc<gp_graph::Graph>,
        #[covariant]
        dependent: Borrowing,
    }
);

#[pyclass(frozen, module = "graphpredict._core")]
pub struct Learner(Mutex<WithGraph>);

impl Learner {
    fn with<T>(&self, work: impl FnOnce(&mut Borrowing) -> T) -> T {
        let mut cell = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        cell.with_dependent_mut(|_, learner| work(learner))
    }
}

#[pymethods]
impl Learner {
    #[new]
    fn new(
        py: Python<'_>,
        graph: &Graph,
        known: Classes,
        options: Keywords,
        job: Job,
    ) -> PyResult<Self> {
        let (known, options) = (known.labels()?, options.to::<Online>()?);
        job.run(py, |run| {
            let cell =
                WithGraph::try_new(graph.0.clone(), |graph| options.learner(graph, &known, run));
            Ok(Self(Mutex::new(cell?)))
        })
    }

    fn predict(&self, node: u32) -> Option<usize> {
        self.with(|learner| learner.predict(NodeId(node))).map(ClassId::index)
    }

    fn reveal(&self, node: u32, class: usize) -> PyResult<()> {
        self.with(|learner| learner.reveal(NodeId(node), ClassId::new(class))).map_err(exception)
    }
}

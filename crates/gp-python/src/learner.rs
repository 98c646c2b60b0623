//! An online learner that Python drives.

use std::sync::{Arc, Mutex, PoisonError};

use gp_graph::{ClassId, NodeId};
use gp_tasks::{Online, gp_online};
use pyo3::prelude::*;

use crate::arguments::Keywords;
use crate::job::{Job, exception};
use crate::task::Data;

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
    fn new(py: Python<'_>, data: &Data, options: Keywords, job: Job) -> PyResult<Self> {
        let (data, options) = (&data.0, options.to::<Online>()?);
        job.run(py, |run| {
            data.check_one_label_a_node()?;
            let learner = WithGraph::try_new(data.graph().clone(), |graph| {
                options.learner(graph, data.labels(), run)
            });
            Ok(Self(Mutex::new(learner?)))
        })
    }

    fn predict(&self, node: u32) -> Option<usize> {
        self.with(|learner| learner.predict(NodeId(node))).map(ClassId::index)
    }

    fn reveal(&self, node: u32, class: usize) -> PyResult<()> {
        self.with(|learner| learner.reveal(NodeId(node), ClassId::new(class))).map_err(exception)
    }
}

//! The compiled half of the Python package. It works on numbered nodes and classes; the Python half
//! in `python/graphpredict` turns users' objects into those and back.

mod arguments;
mod columns;
mod crawl;
mod files;
mod graph;
mod job;
mod knn;
mod learner;
mod report;
mod tables;
mod task;

#[pyo3::pymodule]
mod _core {
    use pyo3::prelude::*;

    #[pymodule_init]
    fn list_tasks(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("TASKS", Vec::from_iter(gp_tasks::TASKS.iter().map(|task| task.0)))
    }

    #[pymodule_export]
    use crate::{
        arguments::declared,
        columns::is_missing,
        crawl::crawl,
        files::{read_features, read_graph, read_labels, write_graph},
        graph::{Graph, from_adjacency, from_edges, from_matrix},
        knn::{knn, knn_query},
        learner::Learner,
        report::{prediction_picture, prediction_report},
        task::{Data, run},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

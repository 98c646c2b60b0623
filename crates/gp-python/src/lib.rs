//! The compiled half of the Python package. It works on numbered nodes and classes; the Python half
//! in `python/graphpredict` turns users' objects into those and back.

mod arguments;
mod evaluate;
mod explore;
mod files;
mod graph;
mod job;
mod knn;
mod online;
mod predict;
mod report;
mod select;
mod structure;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::{
        evaluate::{evaluate, evaluate_budgets, evaluate_sets},
        explore::{crawl, explore},
        files::{check_label_sets, check_weights, feature_columns, label_columns},
        files::{edge_columns, read_features, read_graph, read_labels, write_graph},
        graph::{Graph, from_adjacency, from_edges, from_matrix},
        knn::{knn, knn_query},
        online::{Learner, play},
        predict::{explain, predict, predict_numbers, predict_sets},
        report::{prediction_picture, prediction_report},
        select::{audit, select},
        structure::{resistance, tree},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

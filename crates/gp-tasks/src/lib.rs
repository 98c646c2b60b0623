#![doc = include_str!("../README.md")]

mod audit;
mod error;
mod evaluate;
mod explain;
mod explore;
mod learners;
mod methods;
mod metrics;
mod multi_label;
mod numeric;
pub mod report;
mod resistance;
mod selection;
mod split;

pub use audit::{Finding, audit};
pub use error::TaskError;
pub use evaluate::{Evaluation, Trial, Trials, evaluate};
pub use explain::{Reason, explain, reasons};
pub use explore::{Exploration, GraphtronWalk, Reveal, Terrain, WalkError, Walker};
pub use learners::{Bound, ONLINE_METHODS, OnlineMethod, Outcome};
pub use methods::{METHODS, Method, MethodOptions};
pub use metrics::{Reliability, Spread};
pub use multi_label::{LabelSets, SetPrediction, SetTrial, evaluate_sets};
pub use numeric::predict_numbers;
pub use resistance::Precision;
pub use selection::{BudgetCurve, Chooser, Labelling, Selector};
pub use split::Training;

// The crates whose types appear in this API, so that a dependent needs no other.
pub use gp_active;
pub use gp_batch;
pub use gp_explore;
pub use gp_graph;
pub use gp_model;
pub use gp_online;
pub use gp_report;
pub use gp_resistance;
pub use gp_trees;

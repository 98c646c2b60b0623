//! The nodes to label next, and the labels to doubt.

use gp_active::{Pick, sel_star};
use gp_tasks::{Selector, report};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arguments::{Array, Classes, Ids, column, node_ids, tree_kind};
use crate::graph::Graph;
use crate::job::Job;
use crate::report::Report;

/// The budget, the cut size that stands in for it, the candidates, and the kind of tree.
#[derive(FromPyObject)]
pub struct Request<'py>(Option<usize>, usize, Option<Ids<'py>>, Option<String>);

/// The picks, and the number of nodes that each stands for.
#[pyfunction]
pub fn select<'py>(
    py: Python<'py>,
    graph: &Graph,
    known: Option<Classes>,
    request: Request,
    report: Option<Report>,
    job: Job,
) -> PyResult<(Array<'py, u32>, Array<'py, i64>)> {
    let Request(budget, cut_size, candidates, kind) = request;
    let known = known.map(|known| known.labels()).transpose()?;
    let candidates = candidates.as_ref().map(node_ids).transpose()?;
    let (known, candidates) = (known.as_ref(), candidates.as_deref());
    let kind = tree_kind(kind.as_deref())?;
    let picks = job.run(py, |run| {
        let selector = Selector::new(&graph.0, kind, run)?;
        let picks = match budget {
            Some(budget) => selector.choose_after(&graph.0, known, budget, candidates, run)?,
            None => Pick::all(&selector.forest, &sel_star(&selector.forest, cut_size), &[])?,
        };
        if let Some(report) = report {
            report.write(graph, |heading, it| report::of_picks(heading, it, known, &picks, run))?;
        }
        Ok(picks)
    })?;
    Ok((column(py, &picks, |pick| pick.node.0), column(py, &picks, |pick| pick.stands_for as i64)))
}

/// The nodes, their labels, the suggested classes, their confidences, and the suspicions.
#[pyfunction]
pub fn audit<'py>(
    py: Python<'py>,
    graph: &Graph,
    known: Classes,
    job: Job,
) -> PyResult<Bound<'py, PyTuple>> {
    let known = known.labels()?;
    let findings = job.run(py, |run| Ok(gp_tasks::audit(&graph.0, &known, run)?))?;
    (
        column(py, &findings, |finding| finding.node.0),
        column(py, &findings, |finding| finding.label.index() as u32),
        column(py, &findings, |finding| finding.suggested.index() as u32),
        column(py, &findings, |finding| finding.confidence),
        column(py, &findings, |finding| finding.suspicion),
    )
        .into_pyobject(py)
}

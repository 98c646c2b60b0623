//! A walk through a graph that Python reveals node by node.

use std::marker::PhantomData;

use gp_graph::{ClassId, NodeId, Seed};
use gp_tasks::gp_explore::{Cga, Explorer, Source, Step};
use gp_tasks::{Explore, GraphtronWalk, Task, WalkError, Walker};
use pyo3::prelude::*;

use crate::arguments::{Array, Keywords, column};
use crate::job::exception;

/// Each step's chosen node, revealed node, prediction and label. A class counts as its number.
type Steps<'py> = (Array<'py, u32>, Array<'py, u32>, Array<'py, f64>, Array<'py, f64>);

trait Label: Copy {
    fn from_number(number: f64) -> Self;
    fn number(self) -> f64;
}

impl Label for f64 {
    fn from_number(number: f64) -> Self {
        number
    }

    fn number(self) -> f64 {
        self
    }
}

impl Label for ClassId {
    fn from_number(number: f64) -> Self {
        Self::new(number as usize)
    }

    fn number(self) -> f64 {
        self.index() as f64
    }
}

/// Two Python functions of a node's id, and the answers that the first has given.
struct Callbacks<'py, L> {
    neighbors: Bound<'py, PyAny>,
    label: Bound<'py, PyAny>,
    rows: Vec<Option<Vec<(u32, f64)>>>,
    labels: PhantomData<L>,
}

impl<'py, L> Callbacks<'py, L> {
    fn new(neighbors: Bound<'py, PyAny>, label: Bound<'py, PyAny>) -> Self {
        Self { neighbors, label, rows: Vec::new(), labels: PhantomData }
    }

    fn row(&mut self, node: NodeId) -> PyResult<&[(u32, f64)]> {
        self.rows.resize(self.rows.len().max(node.index() + 1), None);
        if self.rows[node].is_none() {
            self.rows[node] = Some(self.neighbors.call1((node.0,))?.extract()?);
        }
        Ok(self.rows[node].as_deref().unwrap_or_default())
    }
}

impl<L: Label> Source for Callbacks<'_, L> {
    type Id = NodeId;
    type Label = L;
    type Error = PyErr;

    fn neighbor(&mut self, &node: &NodeId, rank: usize) -> PyResult<Option<NodeId>> {
        Ok(self.row(node)?.get(rank).map(|&(other, _)| NodeId(other)))
    }

    fn label(&mut self, node: &NodeId, _: &L) -> PyResult<L> {
        Ok(L::from_number(self.label.call1((node.0,))?.extract()?))
    }

    fn edges(&mut self, &node: &NodeId, mut found: impl FnMut(&NodeId, f64)) -> PyResult<()> {
        self.row(node)?.iter().for_each(|&(other, weight)| found(&NodeId(other), weight));
        Ok(())
    }

    fn index(node: &NodeId) -> Option<usize> {
        Some(node.index())
    }
}

/// Walks from node 0. The callbacks need the GIL, and raise on Ctrl-C by themselves.
#[pyfunction]
pub fn crawl<'py>(
    neighbors: Bound<'py, PyAny>,
    label: Bound<'py, PyAny>,
    options: Keywords,
    seed: u64,
) -> PyResult<Steps<'py>> {
    fn record<'py, L: Label>(
        py: Python<'py>,
        most: Option<usize>,
        mut step: impl FnMut() -> PyResult<Option<Step<NodeId, L>>>,
    ) -> PyResult<Steps<'py>> {
        let steps = std::iter::from_fn(|| step().transpose()).take(most.unwrap_or(usize::MAX));
        let steps = &steps.collect::<PyResult<Vec<_>>>()?;
        let [from, node] = [|it: &Step<NodeId, L>| it.from.0, |it: &Step<NodeId, L>| it.node.0]
            .map(|end| column(py, steps, end));
        Ok((
            from,
            node,
            column(py, steps, |it| it.predicted.number()),
            column(py, steps, |it| it.label.number()),
        ))
    }

    let (py, plan, seed) = (label.py(), options.to::<Explore>()?, Seed(seed));
    plan.check().map_err(exception)?;
    let walker = plan.method;
    if plan.numeric && walker == Walker::Graphtron {
        return Err(exception(WalkError::<PyErr>::NeedsClasses));
    }
    let (start, first): (_, f64) = (NodeId(0), label.call1((0,))?.extract()?);
    if plan.numeric {
        let strategy = walker.strategy(plan.path.cga(plan.loss.function()), seed);
        let mut explorer = Explorer::new(Callbacks::new(neighbors, label), strategy, start, first);
        return record(py, plan.steps, || explorer.step());
    }
    let (source, first) = (Callbacks::new(neighbors, label), ClassId::from_number(first));
    let strategy = walker.strategy(Box::new(Cga::default()), seed);
    if walker == Walker::Graphtron {
        let mut walk = GraphtronWalk::new(source, strategy, start, first);
        return record(py, plan.steps, || {
            walk.step().map_err(|error| match error {
                WalkError::Source(raised) => raised,
                error => exception(error),
            })
        });
    }
    let mut explorer = Explorer::new(source, strategy, start, first);
    record(py, plan.steps, || explorer.step())
}

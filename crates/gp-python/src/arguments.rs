//! The forms in which Python hands over labels, nodes and options, and gets notes back.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;

use gp_graph::{ClassId, Labels, NodeId, memory};
use gp_tasks::options::{Given, Options};
use gp_tasks::{GraphReading, LabelReading, Neighbors, Note, TASKS, Task, Topic};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::job::exception;

pub type Array<'py, T> = Bound<'py, PyArray1<T>>;
pub type Ids<'py> = PyReadonlyArray1<'py, u32>;
pub type Tuple<'py> = PyResult<Bound<'py, PyTuple>>;

/// Each node's class, or -1, and the number of classes.
#[derive(FromPyObject)]
pub struct Classes<'py>(PyReadonlyArray1<'py, i32>, usize);

impl Classes<'_> {
    pub fn labels(&self) -> PyResult<Labels> {
        let class = |&code: &i32| usize::try_from(code).ok().map(ClassId::new);
        Labels::new(self.1, memory::collect(self.0.as_slice()?.iter().map(class)))
            .map_err(exception)
    }
}

#[derive(FromPyObject)]
enum Value<'py> {
    Ids(Ids<'py>),
    Texts(Vec<OsString>),
}

/// Options by name, each as the texts that a command would get, or as the ids of nodes.
#[derive(FromPyObject)]
pub struct Keywords<'py>(HashMap<String, Value<'py>>);

impl Keywords<'_> {
    /// Sets those that `options` has.
    pub fn set(&self, options: &mut dyn Options) -> PyResult<()> {
        self.0.iter().try_for_each(|(name, value)| {
            let given = match value {
                Value::Texts(texts) => Given::Texts(texts.clone()),
                Value::Ids(ids) => Given::Ids(node_ids(ids)?),
            };
            options.set(name, &given).map(drop).map_err(exception)
        })
    }

    /// The file that an option names, if it was given.
    pub fn path(&self, name: &str) -> Option<&Path> {
        let Value::Texts(texts) = self.0.get(name)? else { return None };
        texts.first().map(Path::new)
    }

    pub fn to<T: Options + Default>(&self) -> PyResult<T> {
        let mut options = T::default();
        self.set(&mut options).map(|()| options)
    }
}

pub fn task(name: &str) -> PyResult<Box<dyn Task>> {
    let found = TASKS.iter().find(|task| task.0 == name);
    found.map(|task| task.1()).ok_or_else(|| PyTypeError::new_err(format!("no task is {name}")))
}

/// The options of a task, or of reading a `graph`, `labels` or `features`, as Python's `Declared`.
#[pyfunction]
pub fn declared<'py>(py: Python<'py>, group: &str) -> PyResult<Vec<Bound<'py, PyTuple>>> {
    let options = match group {
        "graph" => GraphReading::default().declared(),
        "labels" => LabelReading::default().declared(),
        "features" => Neighbors::default().declared(),
        name => task(name)?.declared(),
    };
    let described = options.into_iter().map(|it| {
        let choices = Vec::from_iter(it.choices.iter().map(|choice| choice.0));
        (it.name, format!("{:?}", it.kind), it.is_list, it.default, choices, it.help)
            .into_pyobject(py)
    });
    described.collect()
}

/// The text of each note, and the kind of its warning if it is one.
pub fn said(notes: impl IntoIterator<Item = Note>) -> Vec<(String, Option<String>)> {
    let of_note = |Note { topic, text }| match topic {
        Topic::Warning(kind) => (text, Some(format!("{kind:?}"))),
        _ => (text, None),
    };
    notes.into_iter().map(of_note).collect()
}

pub fn node_ids(ids: &Ids) -> PyResult<Vec<NodeId>> {
    Ok(memory::collect(ids.as_slice()?.iter().map(|&id| NodeId(id))))
}

/// One field of each item, as an array.
pub fn column<'py, I, T: numpy::Element>(
    py: Python<'py>,
    items: &[I],
    field: impl Fn(&I) -> T,
) -> Array<'py, T> {
    PyArray1::from_iter(py, items.iter().map(field))
}

//! Paths and tables in memory, which gp-io reads alike, and the way back from names to users' values.

use std::path::PathBuf;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;
use gp_graph::NodeId;
use gp_io::{Frame, Input, Names};
use numpy::IntoPyArray;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::columns::{Column, Converter, TWIN};
use crate::job::exception;

type Object<'py> = Bound<'py, PyAny>;

#[derive(FromPyObject)]
pub enum Given<'py> {
    Path(PathBuf),
    /// A title; each column's name, cells and values; and how many of the first are an index.
    Columns(String, Vec<(String, Object<'py>, Object<'py>)>, usize),
}

pub struct Table<'py> {
    py: Python<'py>,
    pub input: Input,
    /// A file has none.
    pub columns: Vec<Column<'py>>,
    /// How many of the first are an index.
    pub index: usize,
}

impl<'py> Table<'py> {
    pub fn new(py: Python<'py>, given: Given<'py>, are_sets: bool) -> PyResult<Self> {
        let (name, given, index) = match given {
            Given::Path(path) => {
                return Ok(Self {
                    py,
                    input: Input::from_argument(&path),
                    columns: Vec::new(),
                    index: 0,
                });
            }
            Given::Columns(name, columns, index) => (name, columns, index),
        };
        let mut converter = Converter::new(py, are_sets);
        let columns = given.iter().map(|(_, cells, values)| converter.column(cells, values));
        let columns = columns.collect::<PyResult<Vec<_>>>()?;
        let named =
            given.into_iter().zip(&columns).map(|(it, column)| (it.0, column.array.clone()));
        let frame = Frame::new(named.collect(), index).map_err(exception)?;
        Ok(Self { py, input: Input::Columns { name, frame }, columns, index })
    }

    /// The user's value of each of `names`, which come from the columns at these `places`. It is an
    /// array if they are texts or whole numbers, and else a list.
    pub fn values(&self, names: &Names, places: &[usize]) -> PyResult<Object<'py>> {
        let columns = Vec::from_iter(places.iter().filter_map(|&at| self.columns.get(at)));
        let are = |kind: fn(&DataType) -> bool| {
            columns.iter().all(|it| it.is_plain && kind(leaf(it.array.data_type())))
        };
        let name = |node| names.name(NodeId::new(node));
        if are(DataType::is_string) {
            let text = |node| PyString::new(self.py, &name(node)).into_any().unbind();
            return Ok(Vec::from_iter((0..names.len()).map(text)).into_pyarray(self.py).into_any());
        } else if places.len() > 1
            && are(|it| it.is_integer() || it.is_floating())
            && let Some(integers) = names.integers()
        {
            return Ok(integers.into_pyarray(self.py).into_any());
        }
        let mut found: Vec<Option<Object>> = vec![None; names.len()];
        for column in columns {
            let members = column.array.as_list_opt::<i64>().map_or(&column.array, |it| it.values());
            for (node, row) in first_rows(members, names)? {
                let value = column.values.get_item(row)?;
                let value = value.call_method0("as_py").unwrap_or(value);
                // Nodes of several types are held as objects, which should not be NumPy's numbers.
                let is_own =
                    places.len() > 1 && column.is_plain && members.data_type().is_numeric();
                let value =
                    if is_own { value.call_method0("item").unwrap_or(value) } else { value };
                match &found[node] {
                    Some(first) if first.ne(&value)? => return Err(twins(&name(node.index()))),
                    _ => found[node] = Some(value),
                }
            }
        }
        let stem = |node| name(node).split_once(TWIN).map(|it| it.0.to_owned());
        if places.len() > 1
            && let Some(number) =
                (0..names.len()).filter_map(stem).find(|it| it.parse::<i128>().is_ok())
        {
            return Err(twins(&number));
        }
        let or_name = |(node, it): (_, Option<_>)| {
            it.unwrap_or_else(|| PyString::new(self.py, &name(node)).into_any())
        };
        Ok(PyList::new(self.py, found.into_iter().enumerate().map(or_name))?.into_any())
    }
}

fn leaf(kind: &DataType) -> &DataType {
    match kind {
        DataType::Dictionary(_, values) => values,
        DataType::LargeList(member) => member.data_type(),
        kind => kind,
    }
}

fn twins(name: &str) -> PyErr {
    PyValueError::new_err(format!(
        "the edges hold both {name} and '{name}'; give all nodes one type, as astype(str) does"
    ))
}

/// Those of `names` that are in a column, each with the first row that holds it.
fn first_rows(array: &ArrayRef, names: &Names) -> PyResult<Vec<(NodeId, usize)>> {
    const ROWS: usize = 1 << 12;
    let (mut found, mut is_found) = (Vec::new(), vec![false; names.len()]);
    for start in (0..array.len()).step_by(ROWS) {
        if found.len() == names.len() {
            break;
        }
        let texts = Frame::texts(&array.slice(start, ROWS.min(array.len() - start)));
        for (row, text) in (start..).zip(&texts.map_err(exception)?) {
            let node = text.and_then(|text| names.node(text));
            let first = node.filter(|&node| !std::mem::replace(&mut is_found[node], true));
            found.extend(first.map(|node| (node, row)));
        }
    }
    Ok(found)
}

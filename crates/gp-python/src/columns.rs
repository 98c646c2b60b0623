//! From a column of any library to Arrow.

use std::collections::HashSet;
use std::sync::Arc;

use arrow_array::builder::{LargeStringBuilder, OffsetBufferBuilder};
use arrow_array::types::{Float32Type, Float64Type, Int64Type, UInt64Type};
use arrow_array::{Array, Int64Array, LargeListArray, PrimitiveArray, make_array};
use arrow_array::{ArrayRef, ArrowPrimitiveType, BooleanArray, DictionaryArray, Float64Array};
use arrow_schema::TimeUnit::{Microsecond, Millisecond, Nanosecond, Second};
use arrow_schema::{DataType, Field};
use gp_graph::memory;
use numpy::{PyArrayDescrMethods, PyReadonlyArray1, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyFrozenSet, PyList, PySet, PyString, PyTuple};
use pyo3_arrow::input::AnyArray;

use crate::arguments::copy;
use crate::job::exception;

type Object<'py> = Bound<'py, PyAny>;

/// The unseen mark that follows the name of a value that another has taken, as `"1"` has that of `1`.
pub const TWIN: char = '\u{2063}';

pub struct Column<'py> {
    pub array: ArrayRef,
    /// The user's value at each row, or at each member if the rows are lists.
    pub values: Object<'py>,
    /// Whether those are just the numbers or the texts of the array.
    pub is_plain: bool,
}

/// Converts the columns of one table, so that values have the same name when they are equal.
pub struct Converter<'py> {
    names: Bound<'py, PyDict>,
    taken: HashSet<String>,
    /// Whether a tuple or a frozen set is several values, and not one.
    are_sets: bool,
}

impl<'py> Converter<'py> {
    pub fn new(py: Python<'py>, are_sets: bool) -> Self {
        Self { names: PyDict::new(py), taken: HashSet::new(), are_sets }
    }

    /// Takes an array of NumPy or Arrow, or a tuple of the codes and the categories of one.
    pub fn column(&mut self, cells: &Object<'py>, values: &Object<'py>) -> PyResult<Column<'py>> {
        let plain = |array| Ok(Column { array, values: values.clone(), is_plain: true });
        if let Ok((codes, categories)) = cells.extract::<(Object, Object)>() {
            let codes = numbers::<Int64Type>(&codes)?.unary_opt(|it| (it >= 0).then_some(it));
            let Column { array, is_plain, .. } = self.column(&categories, &categories)?;
            let array = DictionaryArray::<Int64Type>::try_new(codes, array).map_err(exception)?;
            return Ok(Column { array: Arc::new(array), values: values.clone(), is_plain });
        }
        let Ok(array) = cells.cast::<PyUntypedArray>() else {
            let (chunks, field) = cells.extract::<AnyArray>()?.into_chunked_array()?.into_inner();
            let chunks = Vec::from_iter(chunks.iter().map(|it| &**it));
            let later =
                chunks.iter().skip(1).map(|it| it.to_data().get_slice_memory_size().unwrap_or(0));
            memory::check(2 * later.sum::<usize>()).map_err(exception)?;
            return plain(match chunks[..] {
                [] => arrow_array::new_empty_array(field.data_type()),
                _ => arrow_select::concat::concat(&chunks).map_err(exception)?,
            });
        };
        plain(match array.dtype().kind() {
            b'i' => Arc::new(numbers::<Int64Type>(cells)?),
            b'u' => Arc::new(numbers::<UInt64Type>(cells)?),
            b'f' if array.dtype().itemsize() <= 4 => Arc::new(numbers::<Float32Type>(cells)?),
            b'f' => Arc::new(numbers::<Float64Type>(cells)?),
            b'b' => Arc::new(BooleanArray::from_unary(&numbers::<Int64Type>(cells)?, |it| it != 0)),
            b'm' | b'M' => times(array)?,
            _ => return self.objects(cells.call_method0("tolist")?.cast_into()?),
        })
    }

    fn objects(&mut self, list: Bound<'py, PyList>) -> PyResult<Column<'py>> {
        // One long text can stand in every row of a list, which then takes far less than its copy.
        let bytes =
            list.iter().map(|it| it.cast::<PyString>().map_or(0, |it| it.len().unwrap_or(0)));
        let bytes = bytes.sum::<usize>();
        memory::check(bytes + list.len() * size_of::<[u64; 2]>()).map_err(exception)?;
        let mut texts = LargeStringBuilder::with_capacity(list.len(), bytes);
        let is_plain = list.iter().all(|value| {
            let text = value.cast_exact::<PyString>().ok().and_then(|it| it.to_str().ok());
            texts.append_option(text.filter(|text| !text.is_empty()));
            text.is_some() || is_missing(&value)
        });
        let array: ArrayRef = if is_plain {
            Arc::new(texts.finish())
        } else if list.iter().any(|value| self.is_collection(&value)) {
            return self.lists(&list);
        } else if let Some(flags) = all::<_, BooleanArray>(&list, |it| it.extract::<bool>().ok()) {
            Arc::new(flags)
        } else if let Some(wholes) = all::<_, Int64Array>(&list, |it| it.extract::<i64>().ok()) {
            Arc::new(wholes)
        } else if let Some(floats) = all::<_, Float64Array>(&list, exact_float) {
            Arc::new(floats)
        } else {
            let mut names = LargeStringBuilder::new();
            for value in &list {
                let name = (!is_missing(&value)).then(|| self.name(&value)).transpose()?;
                names.append_option(name);
            }
            Arc::new(names.finish())
        };
        Ok(Column { array, values: list.into_any(), is_plain })
    }

    fn is_collection(&self, value: &Object) -> bool {
        value.is_instance_of::<PyList>()
            || value.is_instance_of::<PySet>()
            || value.is_instance_of::<PyUntypedArray>()
            || self.are_sets
                && (value.is_instance_of::<PyTuple>() || value.is_instance_of::<PyFrozenSet>())
    }

    fn lists(&mut self, rows: &Bound<'py, PyList>) -> PyResult<Column<'py>> {
        let (py, mut offsets) = (rows.py(), OffsetBufferBuilder::new(rows.len()));
        let members = PyList::empty(py);
        // Arrays are joined whole, since an object for each number of an embedding would be slow.
        let are_arrays = rows.iter().all(|row| row.is_instance_of::<PyUntypedArray>());
        for row in rows {
            let before = members.len();
            if self.is_collection(&row) && !are_arrays {
                members.call_method1("extend", (&row,))?;
            } else if !are_arrays && !is_missing(&row) {
                members.append(&row)?;
            }
            offsets.push_length(if are_arrays {
                row.getattr("size")?.extract()?
            } else {
                members.len() - before
            });
        }
        let mut inner = Self::new(py, false);
        let column = match are_arrays {
            true => py
                .import("numpy")?
                .call_method1("concatenate", (rows, py.None()))
                .and_then(|it| inner.column(&it, &it)),
            false => inner.objects(members),
        }?;
        let field = Field::new_list_field(column.array.data_type().clone(), true);
        let lists = LargeListArray::try_new(field.into(), offsets.finish(), column.array, None);
        Ok(Column { array: Arc::new(lists.map_err(exception)?), ..column })
    }

    fn name(&mut self, value: &Object<'py>) -> PyResult<String> {
        if value.hash().is_err() {
            // A column of dicts is seldom used, and must not stand in the way.
            return Ok(value.to_string());
        } else if let Some(name) = self.names.get_item(value)? {
            return name.extract();
        }
        let whole =
            value.cast::<PyFloat>().ok().map(|it| it.value()).filter(|it| it.fract() == 0.0);
        let mut name = whole.map_or(value.str()?.to_string(), |it| it.to_string());
        while name.is_empty() || !self.taken.insert(name.clone()) {
            name = format!("{name}{TWIN}{}", self.taken.len());
        }
        self.names.set_item(value, &name).map(|()| name)
    }
}

fn numbers<T>(array: &Object) -> PyResult<PrimitiveArray<T>>
where
    T: ArrowPrimitiveType<Native: numpy::Element>,
{
    let (py, dtype) = (array.py(), numpy::dtype::<T::Native>(array.py()));
    let array = py.import("numpy")?.call_method1("require", (array, dtype, "CA"))?;
    let refusal = |_| PyValueError::new_err("give one value, or one flat list, in each cell");
    let array = array.extract::<PyReadonlyArray1<T::Native>>().map_err(refusal)?;
    Ok(PrimitiveArray::new(copy(array.as_slice()?, |it| it)?.into(), None))
}

/// Times or durations, in their own unit if Arrow has it.
fn times(array: &Bound<PyUntypedArray>) -> PyResult<ArrayRef> {
    let numpy = array.py().import("numpy")?;
    let (unit, _): (String, usize) =
        numpy.call_method1("datetime_data", (array.dtype(),))?.extract()?;
    let units = [("ns", Nanosecond), ("us", Microsecond), ("ms", Millisecond)];
    let (name, unit) = units.into_iter().find(|it| it.0 == unit).unwrap_or(("s", Second));
    let kind = array.dtype().kind() as char;
    let counts =
        numbers::<Int64Type>(&array.call_method1("astype", (format!("{kind}8[{name}]"),))?)?;
    let counts: Int64Array = counts.unary_opt(|it| (it != i64::MIN).then_some(it));
    let kind = if kind == 'm' { DataType::Duration(unit) } else { DataType::Timestamp(unit, None) };
    Ok(make_array(counts.into_data().into_builder().data_type(kind).build().map_err(exception)?))
}

/// The array of what `convert` makes of each value but the gaps, unless it fails on one.
fn all<T, A: FromIterator<Option<T>>>(
    list: &Bound<PyList>,
    convert: impl Fn(&Object) -> Option<T>,
) -> Option<A> {
    list.iter()
        .map(|it| if is_missing(&it) { Some(None) } else { convert(&it).map(Some) })
        .collect()
}

/// A float, or another number that is small enough to keep its digits as one.
fn exact_float(value: &Object) -> Option<f64> {
    let is_other = value.is_instance_of::<PyString>() || value.is_instance_of::<PyBool>();
    let number = value.extract::<f64>().ok().filter(|_| !is_other)?;
    (value.is_instance_of::<PyFloat>() || number.abs() < 2f64.powi(53)).then_some(number)
}

/// Whether a value is None, the empty text, or a NaN of any library.
#[pyfunction]
pub fn is_missing(value: &Bound<'_, PyAny>) -> bool {
    let is_empty = value.is_instance_of::<PyString>() && value.is_empty().unwrap_or(false);
    // pandas.NA refuses to be true or false.
    let is_na = |error: PyErr| error.is_instance_of::<PyTypeError>(value.py());
    value.is_none() || is_empty || value.ne(value).unwrap_or_else(is_na)
}

//! From a column of any library to Arrow.

use std::collections::HashSet;
use std::sync::Arc;

use arrow_array::builder::{LargeStringBuilder, OffsetBufferBuilder};
use arrow_array::types::{Float32Type, Float64Type, Int64Type, UInt64Type};
use arrow_array::{ArrayRef, ArrowPrimitiveType, BooleanArray, DictionaryArray, Float64Array};
use arrow_array::{LargeListArray, PrimitiveArray, TimestampNanosecondArray};
use arrow_schema::Field;
use numpy::{PyArrayDescrMethods, PyReadonlyArray1, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyFrozenSet, PyList, PySet, PyString, PyTuple};
use pyo3_arrow::input::AnyArray;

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
            b'm' | b'M' => Arc::<TimestampNanosecondArray>::new(
                numbers::<Int64Type>(cells)?.unary_opt(|it| (it != i64::MIN).then_some(it)),
            ),
            _ => return self.objects(cells.call_method0("tolist")?.cast_into()?),
        })
    }

    fn objects(&mut self, list: Bound<'py, PyList>) -> PyResult<Column<'py>> {
        let mut texts = LargeStringBuilder::new();
        let is_plain = list.iter().all(|value| {
            let text = value.cast_exact::<PyString>().ok().and_then(|it| it.to_str().ok());
            texts.append_option(text.filter(|text| !text.is_empty()));
            text.is_some() || is_missing(&value)
        });
        let array: ArrayRef = if is_plain {
            Arc::new(texts.finish())
        } else if list.iter().any(|value| self.is_collection(&value)) {
            return self.lists(&list);
        } else if let Some(floats) =
            list.iter().map(|it| exact_float(&it)).collect::<Option<Vec<_>>>()
        {
            Arc::new(Float64Array::from(floats))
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
            offsets.push_length(if are_arrays { row.len()? } else { members.len() - before });
        }
        let mut inner = Self::new(py, false);
        let column = match are_arrays {
            true => py
                .import("numpy")?
                .call_method1("concatenate", (rows,))
                .and_then(|it| inner.column(&it, &it)),
            false => inner.objects(members),
        }?;
        let field = Field::new_list_field(column.array.data_type().clone(), true);
        let lists = LargeListArray::try_new(field.into(), offsets.finish(), column.array, None);
        Ok(Column { array: Arc::new(lists.map_err(exception)?), ..column })
    }

    fn name(&mut self, value: &Object<'py>) -> PyResult<String> {
        if let Some(name) = self.names.get_item(value)? {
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
    Ok(PrimitiveArray::new(array.as_slice()?.to_vec().into(), None))
}

/// A float, NaN for a gap, or another number that is small enough to keep its digits as a float.
fn exact_float(value: &Object) -> Option<f64> {
    if is_missing(value) {
        return Some(f64::NAN);
    }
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

//! The values of a typed column, as names and as numbers.

use std::fmt::{Display, UpperExp};

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, Float64Array, StringViewArray};
use arrow_cast::{CastOptions, cast, cast_with_options};
use arrow_schema::{ArrowError, DataType};

use crate::error::{Cause, malformed};

/// What a typed column holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Number,
    /// Flags and durations, which are features but no weights.
    Measure,
    Text,
    Time,
    List,
    /// Spark's vectors, which may be sparse.
    Vector,
    Other,
}

impl Kind {
    pub fn of(data_type: &DataType) -> Self {
        use DataType::*;
        match data_type {
            Dictionary(_, values) => Self::of(values),
            Boolean | Duration(_) => Self::Measure,
            Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView | Null => Self::Text,
            FixedSizeBinary(16) => Self::Text,
            Struct(parts)
                if parts.iter().map(|it| it.name()).eq(["type", "size", "indices", "values"]) =>
            {
                Self::Vector
            }
            _ if item_of(data_type).is_some() => Self::List,
            _ if data_type.is_numeric() => Self::Number,
            _ if data_type.is_temporal() => Self::Time,
            _ => Self::Other,
        }
    }

    /// Whether a cell has one value, which [`texts`] can give.
    pub fn is_plain(self) -> bool {
        !matches!(self, Self::List | Self::Vector | Self::Other)
    }
}

/// The type of a list's items.
pub(crate) fn item_of(data_type: &DataType) -> Option<&DataType> {
    use DataType::*;
    match data_type {
        List(item) | LargeList(item) | ListView(item) | LargeListView(item) => {
            Some(item.data_type())
        }
        FixedSizeList(item, _) => Some(item.data_type()),
        _ => None,
    }
}

/// `array` in another type, or an error when some value has none there.
pub(crate) fn converted(array: &dyn Array, to: &DataType) -> Result<ArrayRef, ArrowError> {
    cast_with_options(array, to, &CastOptions { safe: false, ..CastOptions::default() })
}

/// The values as a file would spell them, with a gap for NaN.
pub(crate) fn texts(array: &dyn Array) -> Result<StringViewArray, Cause> {
    Ok(match array.data_type() {
        DataType::Dictionary(..) => {
            // A cast would convert every category for each batch.
            let coded = array.as_any_dictionary();
            texts(&arrow_select::take::take(coded.values(), coded.keys(), None)?)?
        }
        DataType::Float16 | DataType::Float32 => {
            let floats = cast(array, &DataType::Float32)?;
            floats
                .as_primitive::<Float32Type>()
                .iter()
                .map(|it| float_text(it?, 16_777_216.0))
                .collect()
        }
        DataType::Float64 => {
            let floats = array.as_primitive::<Float64Type>().iter();
            floats.map(|it| float_text(it?, 9_007_199_254_740_992.0)).collect()
        }
        DataType::Boolean => array.as_boolean().iter().map(|flag| flag.map(flag_text)).collect(),
        DataType::FixedSizeBinary(16) => {
            let ids = array.as_fixed_size_binary().iter();
            ids.map(|id| Some(uuid::Uuid::from_slice(id?).ok()?.to_string())).collect()
        }
        other if Kind::of(other).is_plain() => {
            converted(array, &DataType::Utf8View)?.as_string_view().clone()
        }
        _ => return Err(malformed!("it holds neither plain numbers nor text")),
    })
}

/// A whole number has no fraction. From `inexact` on a float skips whole numbers, so it is written
/// with an exponent, as a spreadsheet would, and can then be no name.
pub(crate) fn float_text<T: Display + UpperExp + Copy + Into<f64>>(
    float: T,
    inexact: f64,
) -> Option<String> {
    match float.into() {
        value if value.is_nan() => None,
        value if value.abs() >= inexact => Some(format!("{float:E}").replace('E', "E+")),
        0.0 => Some("0".into()),
        _ => Some(float.to_string()),
    }
}

pub(crate) fn flag_text(flag: bool) -> &'static str {
    if flag { "True" } else { "False" }
}

/// The values as numbers, with a gap for any that is none.
pub(crate) fn numbers(array: &dyn Array) -> Result<Float64Array, Cause> {
    Ok(cast(array, &DataType::Float64)?.as_primitive().clone())
}

/// Whether an `f32` holds every value of a type, or of its items.
pub(crate) fn fits_f32(data_type: &DataType) -> bool {
    let data_type = item_of(data_type).unwrap_or(data_type);
    matches!(data_type, DataType::Float32 | DataType::Boolean)
        || data_type.primitive_width().is_some_and(|bytes| bytes <= 2)
}

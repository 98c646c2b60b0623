//! Whole columns on their way to a file.

use std::sync::Arc;

use arrow_array::builder::LargeStringBuilder;
use arrow_array::{ArrayRef, LargeStringArray};
use arrow_schema::{DataType, Field, TimeUnit};

use super::values::converted;

#[derive(Debug, Clone)]
pub(crate) struct Written {
    /// Its name, and what its source says of it.
    pub field: Field,
    pub values: ArrayRef,
    /// For a column of text, the cells that may stand for a number, a date or a flag.
    pub is_typed: Option<Vec<bool>>,
}

impl Written {
    /// A column of text takes the first type that holds all its cells, if none of them is meant as text.
    pub fn typed(&self) -> ArrayRef {
        let Self { values, is_typed, .. } = self;
        let filled = values.len() - values.null_count();
        let is_all_typed = is_typed
            .as_ref()
            .is_some_and(|all| filled > 0 && all.iter().filter(|&&it| it).count() == filled);
        let cells =
            || values.as_any().downcast_ref::<LargeStringArray>().into_iter().flatten().flatten();
        let types = match values.data_type() {
            // Many readers do not know views.
            DataType::Utf8View => vec![DataType::LargeUtf8],
            _ if !is_all_typed => Vec::new(),
            _ if cells().all(|cell| matches!(cell, "True" | "False")) => vec![DataType::Boolean],
            _ => vec![
                DataType::Int64,
                DataType::Float64,
                DataType::Timestamp(TimeUnit::Microsecond, None),
            ],
        };
        types.iter().find_map(|to| converted(values, to).ok()).unwrap_or_else(|| values.clone())
    }
}

impl PartialEq for Written {
    fn eq(&self, other: &Self) -> bool {
        (&self.field, &self.values, &self.is_typed)
            == (&other.field, &other.values, &other.is_typed)
    }
}

/// A column of text that grows a cell at a time.
#[derive(Debug, Default)]
pub(crate) struct Spelled(LargeStringBuilder, Vec<bool>);

impl Spelled {
    /// An empty cell is a gap.
    pub fn push(&mut self, cell: &str, is_typed: bool) {
        self.0.append_option(Some(cell).filter(|cell| !cell.is_empty()));
        self.1.push(is_typed && !cell.is_empty());
    }

    pub fn finish(mut self, name: &str) -> Written {
        let field = Field::new(name, DataType::LargeUtf8, true);
        Written { field, values: Arc::new(self.0.finish()), is_typed: Some(self.1) }
    }
}

/// Whether a number would be written as `text` again, unlike `007`, `1.10` or `1e3`.
pub(crate) fn is_exact_number(text: &str) -> bool {
    let text = text.strip_suffix(".0").unwrap_or(text);
    let is_float = |float: f64| float.is_finite() && float.to_string() == text;
    text.parse().is_ok_and(|whole: i64| whole.to_string() == text)
        || text.contains('.') && text.parse().is_ok_and(is_float)
}

//! Formats the cells of a table.

use gp_graph::NodeId;

use crate::frame::written::Spelled;
use crate::known::is_missing;
use crate::names::{Name, Names, integer_in};
use crate::text::{PADDING, escape_controls, is_formula};

/// Takes the cells of a table from left to right. A row ends by itself at the last column.
#[derive(Debug)]
pub struct Cells {
    bytes: Vec<u8>,
    is_csv: bool,
    is_terminal: bool,
    columns: usize,
    column: usize,
    /// The cells go here instead, on their way to a workbook or to Parquet.
    pub(super) spelled: Vec<Spelled>,
}

impl Cells {
    pub(super) fn new(columns: usize, is_csv: bool) -> Self {
        Self {
            bytes: Vec::new(),
            is_csv,
            is_terminal: false,
            columns,
            column: 0,
            spelled: Vec::new(),
        }
    }

    pub(super) fn in_columns(columns: usize) -> Self {
        Self {
            spelled: (0..columns).map(|_| Spelled::default()).collect(),
            ..Self::new(columns, false)
        }
    }

    pub(super) fn on_terminal(self, is_terminal: bool) -> Self {
        Self { is_terminal, ..self }
    }

    pub(super) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub(super) fn is_between_rows(&self) -> bool {
        self.column == 0
    }

    /// Text, quoted where a reader would otherwise split or trim it. In CSV, text that a
    /// spreadsheet would run gets a leading apostrophe. On a terminal, control characters are
    /// spelled out.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.quoted_text(text, false)
    }

    /// The name of a class, which in a workbook or in Parquet is a number if it is a whole one.
    pub fn class(&mut self, name: &str) -> &mut Self {
        match !self.spelled.is_empty() && integer_in(name).is_some() {
            true => self.end_with(name.as_bytes()),
            false => self.text(name),
        }
    }

    /// A number as a user spelled it, which in a workbook or in Parquet is a number.
    pub fn number(&mut self, text: &str) -> &mut Self {
        if self.spelled.is_empty() { self.text(text) } else { self.end_in_column(text, true) }
    }

    fn quoted_text(&mut self, text: &str, needs_quotes: bool) -> &mut Self {
        if !self.spelled.is_empty() {
            return self.end_in_column(text, false);
        }
        let spelled = self.is_terminal.then(|| escape_controls(text));
        let text = spelled.as_deref().unwrap_or(text);
        let is_special = |byte: u8| {
            matches!(byte, b'\t' | b'\n' | b'\r' | b'"')
                || self.is_csv && matches!(byte, b',' | b';')
        };
        let is_quoted = needs_quotes
            || text.starts_with(PADDING)
            || text.ends_with(PADDING)
            || text.bytes().any(is_special);
        if is_quoted {
            self.bytes.push(b'"');
        }
        if self.is_csv && is_formula(text.as_bytes()) {
            self.bytes.push(b'\'');
        }
        if is_quoted {
            self.bytes.extend_from_slice(text.replace('"', "\"\"").as_bytes());
        }
        self.end_with(if is_quoted { b"\"" } else { text.as_bytes() })
    }

    /// The name of a node.
    #[inline]
    pub fn node(&mut self, names: &Names, node: NodeId) -> &mut Self {
        match names.stored(node) {
            Name::Number(number) => self.integer(number as usize),
            Name::Text(text) => self.class(text),
        }
    }

    /// The same as the end of an edge, where a bare `NA` among numbers would be read as a gap.
    #[inline]
    pub fn end(&mut self, names: &Names, node: NodeId) -> &mut Self {
        match names.stored(node) {
            Name::Text(text) if is_missing(text) => self.quoted_text(text, true),
            _ => self.node(names, node),
        }
    }

    /// A whole number.
    #[inline]
    pub fn integer(&mut self, value: usize) -> &mut Self {
        self.end_with(itoa::Buffer::new().format(value).as_bytes())
    }

    /// The shortest text that reads back as exactly `value`.
    #[inline]
    pub fn float(&mut self, value: f64) -> &mut Self {
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format(value);
        // The point keeps a typed column from becoming one of integers.
        self.end_with(
            text.strip_suffix(".0").filter(|_| self.spelled.is_empty()).unwrap_or(text).as_bytes(),
        )
    }

    /// `value` rounded to a fixed number of decimals. It is fastest from 0 to 1.
    #[inline]
    pub fn probability(&mut self, value: f64, decimals: usize) -> &mut Self {
        if !(0.0..=1.0).contains(&value) || !(1..=9).contains(&decimals) {
            return self.end_with(format!("{value:.decimals$}").as_bytes());
        }
        let mut left = (value * f64::from(10u32.pow(decimals as u32)) + 0.5) as u32;
        let mut text = *b"0.000000000";
        for digit in text[2..2 + decimals].iter_mut().rev() {
            *digit += (left % 10) as u8;
            left /= 10;
        }
        text[0] += left as u8;
        self.end_with(&text[..2 + decimals])
    }

    fn end_in_column(&mut self, text: &str, is_typed: bool) -> &mut Self {
        self.spelled[self.column].push(text, is_typed);
        self.column = (self.column + 1) % self.columns;
        self
    }

    #[inline]
    fn end_with(&mut self, text: &[u8]) -> &mut Self {
        if !self.spelled.is_empty() {
            return self.end_in_column(&String::from_utf8_lossy(text), true);
        }
        self.bytes.extend_from_slice(text);
        self.column += 1;
        if self.column == self.columns {
            self.column = 0;
            self.bytes.push(b'\n');
        } else {
            self.bytes.push(if self.is_csv { b',' } else { b'\t' });
        }
        self
    }
}

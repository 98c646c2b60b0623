//! Formats the cells of a table.

use gp_graph::NodeId;

use crate::Names;
use crate::names::Name;
use crate::table::PADDING;
use crate::text::{escape_controls, is_formula};

/// Takes the cells of a table from left to right. A row ends by itself at the last column.
#[derive(Debug)]
pub struct Cells {
    bytes: Vec<u8>,
    is_csv: bool,
    is_terminal: bool,
    columns: usize,
    column: usize,
}

impl Cells {
    pub(crate) fn new(columns: usize, is_csv: bool) -> Self {
        Self { bytes: Vec::new(), is_csv, is_terminal: false, columns, column: 0 }
    }

    pub(super) fn on_terminal(self, is_terminal: bool) -> Self {
        Self { is_terminal, ..self }
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub(super) fn is_between_rows(&self) -> bool {
        self.column == 0
    }

    /// Text, quoted where a reader would otherwise split or trim it. In CSV, text that a
    /// spreadsheet would run gets a leading apostrophe. On a terminal, control characters are
    /// spelled out.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let spelled = self.is_terminal.then(|| escape_controls(text));
        let text = spelled.as_deref().unwrap_or(text);
        let is_special = |byte: u8| {
            matches!(byte, b'\t' | b'\n' | b'\r' | b'"')
                || self.is_csv && matches!(byte, b',' | b';')
        };
        let is_quoted =
            text.starts_with(PADDING) || text.ends_with(PADDING) || text.bytes().any(is_special);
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
            Name::Text(text) => self.text(text),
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
        self.end_with(text.strip_suffix(".0").unwrap_or(text).as_bytes())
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

    #[inline]
    fn end_with(&mut self, text: &[u8]) -> &mut Self {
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

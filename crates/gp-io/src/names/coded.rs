//! A column of text that grows a row at a time.

use gp_graph::TextColumn;

use super::texts::Texts;

#[derive(Default)]
pub(crate) struct Coded {
    texts: Texts,
    rows: Vec<Option<u32>>,
}

impl Coded {
    /// An empty text is a gap.
    pub fn push(&mut self, text: &str) {
        self.set(self.rows.len(), text);
    }

    pub fn set(&mut self, row: usize, text: &str) {
        self.rows.resize(self.rows.len().max(row + 1), None);
        if !text.is_empty() {
            self.rows[row] = Some(self.texts.intern(text.as_bytes()) as u32);
        }
    }

    pub fn finish(self, name: String) -> TextColumn {
        TextColumn { name, texts: self.texts.iter().map(String::from).collect(), rows: self.rows }
    }
}

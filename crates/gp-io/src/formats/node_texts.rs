//! The values of one attribute.

use gp_graph::{Basis, TextColumn};

use crate::error::{Cause, malformed};
use crate::names::{Names, Texts};
use crate::text::MAX_ROW_BYTES;

/// Whether a cell under `basis` says that the label beside it was predicted.
pub(crate) fn is_predicted(basis: &[u8]) -> bool {
    [Basis::Graph, Basis::Prior].iter().any(|predicted| predicted.name().as_bytes() == basis)
}

/// Stands for the empty text, which [`Texts`] cannot hold.
const EMPTY: u32 = u32::MAX;

/// A text for some of the nodes, or of the edges. Each distinct one is stored once.
#[derive(Clone, Default)]
pub(crate) struct NodeTexts {
    texts: Texts,
    /// For each node, 1 more than the index of its text, or 0.
    of: Vec<u32>,
    /// The text of the nodes that were given none, not even an empty one.
    default: String,
    /// The first node that was given two texts, and the second of them.
    pub conflict: Option<(usize, String)>,
    /// How many texts were taken out as predictions.
    pub predicted: usize,
}

impl NodeTexts {
    /// Gives a node a text, unless it has one, or without a node sets the default. An empty text is
    /// none.
    pub fn set(&mut self, node: impl Into<Option<usize>>, text: &str) -> Result<(), Cause> {
        if text.len() > MAX_ROW_BYTES {
            return Err(malformed!("a value is longer than the limit of {MAX_ROW_BYTES} bytes"));
        }
        let Some(node) = node.into() else {
            self.default = text.into();
            return Ok(());
        };
        match self.own(node) {
            None | Some("") => self.replace(node, text),
            Some(first) if first == text || text.is_empty() => {}
            Some(_) => _ = self.conflict.get_or_insert_with(|| (node, text.to_owned())),
        }
        Ok(())
    }

    fn replace(&mut self, node: usize, text: &str) {
        self.of.resize(self.of.len().max(node + 1), 0);
        self.of[node] =
            if text.is_empty() { EMPTY } else { 1 + self.texts.intern(text.as_bytes()) as u32 };
    }

    fn own(&self, node: usize) -> Option<&str> {
        match *self.of.get(node)? {
            EMPTY => Some(""),
            index => Some(self.texts.get(index.checked_sub(1)? as usize)),
        }
    }

    pub fn get(&self, node: usize) -> Option<&str> {
        Some(self.own(node).unwrap_or(&self.default)).filter(|text| !text.is_empty())
    }

    /// Takes out the texts of the nodes whose entry in `bases` says that they were predicted.
    pub fn drop_predicted(&mut self, bases: &Self) {
        for node in 0..bases.of.len() {
            if bases.get(node).is_some_and(|basis| is_predicted(basis.as_bytes())) {
                self.predicted += usize::from(self.get(node).is_some());
                self.replace(node, "");
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.texts.len() == 0
    }

    /// The texts of so many `nodes` as their names.
    pub fn to_names(&self, nodes: usize) -> Result<Names, Cause> {
        Names::from_distinct((0..nodes).map(|node| self.get(node).unwrap_or_default()))
    }

    /// The texts of these `nodes` as a column.
    pub fn to_column(&self, name: &str, nodes: impl IntoIterator<Item = usize>) -> TextColumn {
        let mut texts = Texts::default();
        let row = |node| Some(texts.intern(self.get(node)?.as_bytes()) as u32);
        let rows = nodes.into_iter().map(row).collect();
        TextColumn { name: name.into(), texts: texts.iter().map(String::from).collect(), rows }
    }
}

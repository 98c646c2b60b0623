//! The values of one node attribute.

use crate::error::malformed;
use crate::labels::is_predicted;
use crate::names::Texts;
use crate::{Cause, MAX_ROW_BYTES, Names};

/// A text for some of the nodes. Each distinct one is stored once.
#[derive(Default)]
pub(crate) struct NodeTexts {
    texts: Texts,
    /// For each node, 1 more than the index of its text, or 0.
    of: Vec<u32>,
    /// The first node that was given two texts, and the second of them.
    pub conflict: Option<(usize, String)>,
    /// How many texts were taken out as predictions.
    pub predicted: usize,
}

impl NodeTexts {
    /// Gives `node` a text, unless that is empty or the node has one.
    pub fn set(&mut self, node: usize, text: &str) -> Result<(), Cause> {
        if text.len() > MAX_ROW_BYTES {
            return Err(malformed!("a value is longer than the limit of {MAX_ROW_BYTES} bytes"));
        } else if text.is_empty() {
            return Ok(());
        }
        self.of.resize(self.of.len().max(node + 1), 0);
        let index = 1 + self.texts.intern(text.as_bytes()) as u32;
        if self.of[node] == 0 {
            self.of[node] = index;
        } else if self.of[node] != index {
            self.conflict.get_or_insert_with(|| (node, text.to_owned()));
        }
        Ok(())
    }

    pub fn get(&self, node: usize) -> Option<&str> {
        Some(self.texts.get(self.of.get(node)?.checked_sub(1)? as usize))
    }

    /// Takes out the texts of the nodes whose entry in `bases` says that they were predicted.
    pub fn drop_predicted(&mut self, bases: &Self) {
        for (node, text) in self.of.iter_mut().enumerate() {
            if bases.get(node).is_some_and(|basis| is_predicted(basis.as_bytes())) {
                self.predicted += usize::from(std::mem::take(text) > 0);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.of.is_empty()
    }

    /// The texts of so many `nodes` as their names.
    pub fn to_names(&self, nodes: usize) -> Result<Names, Cause> {
        Names::from_distinct((0..nodes).map(|node| self.get(node).unwrap_or_default()))
    }
}

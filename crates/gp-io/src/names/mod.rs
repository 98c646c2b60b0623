//! The names of nodes.

mod digits;
mod numbering;
mod texts;

use std::borrow::Cow;

pub(crate) use digits::{leading_decimal, leading_number, leading_pairs, leading_triples};
use gp_graph::NodeId;
pub(crate) use numbering::{Mentions, Numbering};
pub(crate) use texts::Texts;

use crate::{Cause, MAX_ROW_BYTES};

/// The name of each node, and the node of each name.
///
/// In an edge list, names that are whole numbers without a sign or leading zeros come
/// first, in numeric order, so nodes called `0..n` keep their numbers. Other names follow in order
/// of first appearance. A format that lists its nodes keeps their order. Last come the nodes that a label file added.
#[derive(Debug, Clone, Default)]
pub struct Names {
    /// How many of the first nodes have small numbers for names.
    numbered: usize,
    /// Those numbers in ascending order; empty when they count up from `first`.
    numbers: Vec<u32>,
    first: u32,
    /// Whether the file had no names, so that these are the places of rows.
    are_places: bool,
    texts: Texts,
}

pub(crate) enum Name<'a> {
    Number(u32),
    Text(&'a str),
}

impl Names {
    /// The names `0`, `1`, … of `nodes` nodes.
    pub fn numbered(nodes: usize) -> Self {
        Self { numbered: nodes, ..Self::default() }
    }

    /// One node for each of `names`, in their order.
    ///
    /// # Errors
    /// When a name is repeated, empty, or longer than [`MAX_ROW_BYTES`].
    pub fn from_distinct(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Cause> {
        let mut all = Self::default();
        names.into_iter().try_for_each(|name| all.push(name.as_ref()))?;
        Ok(all)
    }

    /// The places of `nodes` rows, counted from `first`.
    pub(crate) fn places(first: u32, nodes: usize) -> Self {
        Self { first, are_places: true, ..Self::numbered(nodes) }
    }

    pub(crate) fn of_texts(texts: Texts) -> Self {
        Self { texts, ..Self::default() }
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.numbered + self.texts.len()
    }

    /// Whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The name of `node`, as it was written.
    ///
    /// # Panics
    /// When the node does not exist.
    pub fn name(&self, node: NodeId) -> Cow<'_, str> {
        match self.stored(node) {
            Name::Number(number) => number.to_string().into(),
            Name::Text(text) => text.into(),
        }
    }

    /// The node with exactly this name.
    pub fn node(&self, name: &str) -> Option<NodeId> {
        let number = name.parse::<u32>().ok().filter(|_| is_canonical_number(name));
        let index = number.and_then(|number| match &self.numbers[..] {
            [] => {
                (number as usize).checked_sub(self.first as usize).filter(|&at| at < self.numbered)
            }
            numbers => numbers.binary_search(&number).ok(),
        });
        index.or_else(|| Some(self.numbered + self.texts.find(name.as_bytes())?)).map(NodeId::new)
    }

    #[inline]
    pub(crate) fn stored(&self, node: NodeId) -> Name<'_> {
        match node.index().checked_sub(self.numbered) {
            Some(index) => Name::Text(self.texts.get(index)),
            None => {
                Name::Number(self.numbers.get(node.index()).copied().unwrap_or(self.first + node.0))
            }
        }
    }

    /// Gives the next node a name that no other has.
    ///
    /// # Errors
    /// As for [`from_distinct`](Self::from_distinct).
    pub fn push(&mut self, name: &str) -> Result<(), Cause> {
        let (before, is_numbered) = (self.texts.len(), self.numbered > 0);
        if (is_numbered && self.node(name).is_some())
            || self.texts.intern(checked(name.as_bytes())?) < before
        {
            return Err(Cause::RepeatedName(name.into()));
        }
        Ok(())
    }

    /// Refuses the unknown name by which a file shows that it counts places from another start.
    pub(crate) fn check_start(&self, stranger: &str) -> Result<(), Cause> {
        let node = if self.first == 0 { self.numbered } else { 0 };
        if self.are_places && stranger == node.to_string() {
            return Err(Cause::Shifted { node, first: self.first });
        }
        Ok(())
    }
}

/// `name`, if a table could hold it.
#[inline]
pub(crate) fn checked(name: &[u8]) -> Result<&[u8], Cause> {
    if (1..=MAX_ROW_BYTES).contains(&name.len()) { Ok(name) } else { Err(Cause::BadName) }
}

/// Whether `name` is the one usual way to write some whole number, of any size.
fn is_canonical_number(name: &str) -> bool {
    matches!(name.as_bytes(), [b'0'] | [b'1'..=b'9', ..])
        && name.bytes().all(|byte| byte.is_ascii_digit())
}

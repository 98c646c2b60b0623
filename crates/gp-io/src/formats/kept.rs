//! What a graph file says beyond its graph, kept so that it can be written again.

use gp_graph::Links;

use super::attribute::{Owner, Type};
use super::listed::Listed;
use crate::names::{Names, Texts};

/// What goes before the name of something that a format has a place of its own for: a caption, a
/// coordinate, a colour, a size or an edge's id. That keeps it apart from an attribute of its name.
pub(crate) const BUILT_IN: &str = "viz:";

/// The attributes, captions, places, ids and directed edges of a file in GraphML, GEXF, GML or
/// Pajek, for [`write_attributed`](crate::write_attributed).
#[derive(Debug, Clone, Default)]
pub struct KeptAttributes {
    /// One for each [`Owner`].
    pub(crate) tables: [Table; 3],
    pub(crate) edges: Option<Listed>,
    /// The file's own ids, where an attribute names the nodes instead.
    pub(crate) ids: Option<Ids>,
}

#[derive(Debug, Clone)]
pub(crate) struct Ids {
    pub ids: Names,
    /// The attribute that names the nodes.
    pub attribute: String,
    pub naming: Naming,
}

/// Why an attribute names the nodes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Naming {
    /// The user chose it, and can again.
    Chosen,
    /// By a rule of GraphML, which holds for the next file with these ids too.
    GraphMl,
    /// By a rule that no written format has, so the names must become the ids.
    Once,
}

/// The attributes of all nodes, or of all edges.
#[derive(Debug, Clone, Default)]
pub(crate) struct Table {
    names: Texts,
    pub fields: Vec<Field>,
    /// All values, one after the other.
    texts: String,
    /// A node or an edge, a field, and where the value starts and ends. A gap is empty.
    values: Vec<[usize; 4]>,
}

#[derive(Debug, Clone)]
pub(crate) struct Field {
    pub name: String,
    pub kind: Type,
    pub default: Option<String>,
}

impl KeptAttributes {
    /// The same, to be written with the graph's own edges and weights in place of the file's.
    #[must_use]
    pub fn without_edges(mut self) -> Self {
        (self.edges, self.tables[Owner::Edge as usize]) = Default::default();
        self
    }

    /// The same, to be written with these `links` in place of the file's edges.
    #[must_use]
    pub fn with_links(self, links: &Links) -> Self {
        let (mut kept, mut edges) = (self.without_edges(), Listed::default());
        (edges.weights, edges.default_direction) = (links.weights.clone(), links.is_directed);
        for (at, &pair) in links.pairs.iter().enumerate() {
            edges.push(pair, None);
            if let Some((column, kind)) =
                links.kinds.as_ref().and_then(|it| Some((it, it.get(at)?)))
            {
                let name = if column.name.is_empty() { "kind" } else { &column.name };
                kept.tables[Owner::Edge as usize].set(name, Type::Text, Some(at), kind);
            }
        }
        Self { edges: Some(edges), ..kept }
    }

    /// Whether it has the file's own edges.
    pub fn has_edges(&self) -> bool {
        self.edges.is_some()
    }

    /// The same, to be written with the nodes' names for ids.
    #[must_use]
    pub fn with_names_for_ids(mut self) -> Self {
        self.ids.iter_mut().for_each(|ids| ids.naming = Naming::Once);
        self
    }

    /// Keeps a built-in property, if it is one that can be written.
    pub(crate) fn built_in(&mut self, owner: Owner, item: usize, name: &str, text: &str) {
        let kind = match name {
            _ if text.is_empty() => return,
            "id" | "label" => Type::Text,
            "x" | "y" | "z" | "a" | "size" => Type::Float,
            "r" | "g" | "b" => Type::Integer,
            "hex" | "fill" | "color" => {
                for (name, at) in [("r", 1), ("g", 3), ("b", 5)] {
                    let digits = text.get(at..at + 2).filter(|_| text.starts_with('#'));
                    if let Some(Ok(level)) = digits.map(|digits| u8::from_str_radix(digits, 16)) {
                        self.built_in(owner, item, name, &level.to_string());
                    }
                }
                return;
            }
            _ => return,
        };
        self.tables[owner as usize].set(&format!("{BUILT_IN}{name}"), kind, Some(item), text);
    }
}

impl Table {
    /// The place of the field of this name, which is added if it is new, and holds `kind` too.
    pub fn declare(&mut self, name: &str, kind: Type) -> usize {
        let at = self.names.intern(name.as_bytes());
        match self.fields.get_mut(at) {
            Some(field) => field.kind = field.kind.join(kind),
            None => self.push(name.into(), kind),
        }
        at
    }

    /// Adds a field whose values are elsewhere. None can be declared after it.
    pub fn push(&mut self, name: String, kind: Type) {
        self.fields.push(Field { name, kind, default: None });
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.find(name.as_bytes())
    }

    /// The same, in any case if need be.
    pub fn like(&self, name: &str) -> Option<usize> {
        self.find(name).or_else(|| self.names.iter().position(|it| it.eq_ignore_ascii_case(name)))
    }

    /// Gives an item a value or, without an item, sets the default.
    pub fn set(&mut self, name: &str, kind: Type, item: Option<usize>, text: &str) {
        let has_default = self.find(name).is_some_and(|at| self.fields[at].default.is_some());
        let (kind, value) = match text {
            // Only NaN or an empty text can stand against a default.
            "" if has_default => (kind.parse("NaN").0, String::new()),
            "" => (kind, String::new()),
            _ => kind.parse(text),
        };
        let text = if kind == Type::Boolean { &value } else { text };
        let field = self.declare(name, kind);
        match item {
            Some(item) => {
                self.values.push([item, field, self.texts.len(), self.texts.len() + text.len()]);
                self.texts += text;
            }
            None => self.fields[field].default = (!text.is_empty()).then(|| text.into()),
        }
    }

    /// Gives each edge that has several values in a field its one weight instead.
    pub fn settle(&mut self, name: &str, weights: &[f64]) {
        let field = self.find(name);
        let edges =
            Vec::from_iter(self.values.iter().filter(|it| Some(it[1]) == field).map(|it| it[0]));
        for two in edges.windows(2).filter(|two| two[0] == two[1]) {
            self.set(name, Type::Float, Some(two[0]), &format!("{:?}", weights[two[0]]));
        }
    }

    /// Prepares for [`row`](Self::row). Of an item's values in one field, the last stays.
    pub fn sort(&mut self) {
        self.values.reverse();
        self.values.sort_by_key(|&[item, field, ..]| (item, field));
        self.values.dedup_by_key(|&mut [item, field, ..]| (item, field));
    }

    /// The fields in which an item has a value, and the values.
    pub fn row(&self, item: usize) -> impl Iterator<Item = (usize, &str)> {
        let rest = &self.values[self.values.partition_point(|value| value[0] < item)..];
        rest.iter().take_while(move |value| value[0] == item).filter_map(
            |&[_, field, start, end]| match (&self.texts[start..end], self.fields[field].kind) {
                ("", Type::Float) => Some((field, "NaN")),
                ("", Type::Boolean | Type::Integer) => None,
                (text, _) => Some((field, text)),
            },
        )
    }
}

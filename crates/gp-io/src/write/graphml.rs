//! The elements of GraphML.

use super::error::WriteError;
use super::markup::{Item, Markup, end_with_default, xml};
use crate::formats::attribute::Owner;
use crate::formats::kept::{BUILT_IN, Table};

pub(super) struct GraphMl<'a> {
    tables: &'a [Table; 3],
    /// The id of each field's key.
    keys: [Vec<String>; 3],
}

impl<'a> GraphMl<'a> {
    pub fn new(tables: &'a [Table; 3]) -> Self {
        let keys = Owner::ALL.map(|owner| {
            let fields = tables[owner as usize].fields.iter().enumerate();
            Vec::from_iter(fields.map(|(at, field)| match (owner, &*field.name) {
                (Owner::Edge, "weight") => "weight".into(),
                _ => format!("{}{at}", ["d", "e", "g"][owner as usize]),
            }))
        });
        Self { tables, keys }
    }

    fn data(&self, owner: Owner, item: &Item, text: &mut String) {
        for (field, value) in &item.values {
            text.extend([
                "<data key=\"",
                &self.keys[owner as usize][*field],
                "\">",
                value,
                "</data>",
            ]);
        }
    }
}

impl Markup for GraphMl<'_> {
    const JOINTS: [&'static str; 2] = ["", "</graph>\n</graphml>\n"];

    fn start(&self, direction: &str, graph: &Item) -> Result<String, WriteError> {
        let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
                        <graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n"
            .to_owned();
        for (owner, table) in Owner::ALL.into_iter().zip(self.tables) {
            for (field, key) in table.fields.iter().zip(&self.keys[owner as usize]) {
                // Gephi takes attributes like `label`, `x` and `size` for what GEXF has built in.
                let name = match field.name.strip_prefix(BUILT_IN) {
                    Some("id") => continue,
                    Some(name) if table.like(name).is_some() => format!("viz_{name}"),
                    name => xml(name.unwrap_or(&field.name))?.into(),
                };
                let (owner, kind) = (owner.name(), field.kind.name());
                text += &format!(
                    "<key id=\"{key}\" for=\"{owner}\" attr.name=\"{name}\" attr.type=\"{kind}\""
                );
                text += &end_with_default("key", field.default.as_deref())?;
            }
        }
        text += &format!("<graph edgedefault=\"{direction}\">");
        self.data(Owner::Graph, graph, &mut text);
        Ok(text + "\n")
    }

    fn node(&self, node: &Item, text: &mut String) {
        text.extend(["<node id=\"", &node.id, "\">"]);
        self.data(Owner::Node, node, text);
        text.push_str("</node>\n");
    }

    fn edge(&self, edge: &Item, text: &mut String) {
        text.extend(["<edge source=\"", &edge.ends[0], "\" target=\"", &edge.ends[1], "\""]);
        if !edge.id.is_empty() {
            text.extend([" id=\"", &edge.id, "\""]);
        }
        text.extend(edge.is_undirected.then_some(" directed=\"false\""));
        if edge.values.is_empty() {
            return text.push_str("/>\n");
        }
        text.push('>');
        self.data(Owner::Edge, edge, text);
        text.push_str("</edge>\n");
    }
}

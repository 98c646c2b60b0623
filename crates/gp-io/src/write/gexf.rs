//! The elements of GEXF 1.2, which both Gephi and NetworkX read.

use std::borrow::Cow;
use std::collections::HashSet;

use super::error::WriteError;
use super::markup::{Item, Markup, end_with_default, xml};
use crate::formats::attribute::{Owner, Type};
use crate::formats::kept::{BUILT_IN, KeptAttributes, Table};

/// What GEXF has a place of its own for, in the order of [`Fields::places`].
const PLACES: [&str; 10] = ["label", "weight", "r", "g", "b", "a", "x", "y", "z", "size"];

pub(super) struct Gexf<'a> {
    nodes: Fields<'a>,
    edges: Fields<'a>,
    /// Whether each edge has an id of its own, as GEXF demands.
    has_edge_ids: bool,
}

struct Fields<'a> {
    table: &'a Table,
    /// The field that fills each of the [`PLACES`], and its default.
    places: [Option<(usize, Option<Cow<'a, str>>)>; PLACES.len()],
    /// Whether each field is written as an attribute.
    is_attribute: Vec<bool>,
}

impl<'a> Gexf<'a> {
    pub fn new(kept: &'a KeptAttributes) -> Result<Self, WriteError> {
        let [nodes, edges, _] = &kept.tables;
        let (id, mut ids) = (edges.find(&format!("{BUILT_IN}id")), HashSet::new());
        let has_edge_ids = (0..kept.edges.as_ref().map_or(1, |listed| listed.pairs.len()))
            .all(|edge| edges.row(edge).any(|(field, text)| Some(field) == id && ids.insert(text)));
        Ok(Self {
            nodes: Fields::new(Owner::Node, nodes)?,
            edges: Fields::new(Owner::Edge, edges)?,
            has_edge_ids,
        })
    }
}

impl<'a> Fields<'a> {
    fn new(owner: Owner, table: &'a Table) -> Result<Self, WriteError> {
        let mut is_attribute =
            Vec::from_iter(table.fields.iter().map(|it| !it.name.starts_with(BUILT_IN)));
        let mut places = [const { None }; PLACES.len()];
        for (place, name) in places.iter_mut().zip(PLACES) {
            // Other formats keep these as attributes, by the names that Gephi gives them.
            let stand_in =
                table.like(name).filter(|&at| match (owner, name, table.fields[at].kind) {
                    (_, "label", _) | (Owner::Node, "r" | "g" | "b", Type::Integer) => true,
                    (Owner::Edge, "weight", kind)
                    | (Owner::Node, "x" | "y" | "z" | "size", kind) => kind.is_number(),
                    _ => false,
                });
            if let Some(at) = table.find(&format!("{BUILT_IN}{name}")).or(stand_in) {
                *place = Some((at, table.fields[at].default.as_deref().map(xml).transpose()?));
                // Readers take an attribute of either name for the built-in one.
                is_attribute[at] &= !["label", "weight"].contains(&name);
            }
        }
        Ok(Self { table, places, is_attribute })
    }

    fn declare(&self, class: &str, text: &mut String) -> Result<(), WriteError> {
        if self.is_attribute.contains(&true) {
            *text += &format!("<attributes class=\"{class}\" mode=\"static\">\n");
            for (at, field) in
                self.table.fields.iter().enumerate().filter(|it| self.is_attribute[it.0])
            {
                // NetworkX cannot read an attribute `key` of edges, and itself writes it so.
                let is_key = class == "edge" && field.name == "key";
                let title = xml(if is_key { "networkx_key" } else { &field.name })?;
                let kind = field.kind.name();
                *text += &format!("<attribute id=\"{at}\" title=\"{title}\" type=\"{kind}\"");
                *text += &end_with_default("attribute", field.default.as_deref())?;
            }
            *text += "</attributes>\n";
        }
        Ok(())
    }

    /// Ends the open tag of an `element`, and writes the rest of it.
    fn write(&self, element: &str, item: &Item, text: &mut String) {
        let [label, weight, r, g, b, a, x, y, z, size] = self.places.each_ref().map(|place| {
            let (field, default) = place.as_ref()?;
            let own = item.values.iter().find(|value| value.0 == *field).map(|value| &*value.1);
            own.or(default.as_deref()).filter(|&value| value != "NaN")
        });
        properties(&[("label", label), ("weight", weight)], text);
        text.push('>');
        let mut values = item.values.iter().filter(|value| self.is_attribute[value.0]).peekable();
        if values.peek().is_some() {
            text.push_str("<attvalues>");
            for (field, value) in values {
                text.extend([
                    "<attvalue for=\"",
                    itoa::Buffer::new().format(*field),
                    "\" value=\"",
                    value,
                    "\"/>",
                ]);
            }
            text.push_str("</attvalues>");
        }
        let [r, g, b] = [r, g, b].map(|level| level.filter(|level| level.parse::<u8>().is_ok()));
        for (tag, needed, all) in [
            ("color", 3, &[("r", r), ("g", g), ("b", b), ("a", a)][..]),
            ("position", 2, &[("x", x), ("y", y), ("z", z.or(Some("0.0")))]),
            ("size", 1, &[("value", size)]),
        ] {
            if all[..needed].iter().all(|property| property.1.is_some()) {
                text.extend(["<viz:", tag]);
                properties(all, text);
                text.push_str("/>");
            }
        }
        text.extend(["</", element, ">\n"]);
    }
}

fn properties(all: &[(&str, Option<&str>)], text: &mut String) {
    for &(name, value) in all {
        text.extend(value.into_iter().flat_map(|value| [" ", name, "=\"", value, "\""]));
    }
}

impl Markup for Gexf<'_> {
    const JOINTS: [&'static str; 2] = ["</nodes>\n<edges>\n", "</edges>\n</graph>\n</gexf>\n"];

    fn start(&self, direction: &str, _: &Item) -> Result<String, WriteError> {
        let mut text = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<gexf xmlns=\"http://www.gexf.net/1.2draft\" \
             xmlns:viz=\"http://www.gexf.net/1.2draft/viz\" version=\"1.2\">\n\
             <graph defaultedgetype=\"{direction}\" mode=\"static\">\n"
        );
        self.nodes.declare("node", &mut text)?;
        self.edges.declare("edge", &mut text)?;
        Ok(text + "<nodes>\n")
    }

    fn node(&self, node: &Item, text: &mut String) {
        text.push_str("<node");
        let caption = self.nodes.places[0].is_none().then_some(&*node.id);
        properties(&[("id", Some(&node.id)), ("label", caption)], text);
        self.nodes.write("node", node, text);
    }

    fn edge(&self, edge: &Item, text: &mut String) {
        let id = match edge.place {
            _ if self.has_edge_ids => edge.id.to_string(),
            [listed, 0] => listed.to_string(),
            [source, target] => format!("{source}-{target}"),
        };
        text.extend([
            "<edge id=\"",
            &id,
            "\" source=\"",
            &edge.ends[0],
            "\" target=\"",
            &edge.ends[1],
            "\"",
        ]);
        text.extend(edge.is_undirected.then_some(" type=\"undirected\""));
        self.edges.write("edge", edge, text);
    }
}

//! Collects a graph whose nodes and edges have attributes. Which of them is the weight, and which
//! the name, is only decided at the end.

use std::collections::HashMap;

use gp_graph::{GraphError, MAX_NODES, NodeId};

use super::attribute::{Line, Owner, Type};
use super::edge_weights::{self, Numbers};
use super::kept::{Ids, KeptAttributes, Naming};
use super::listed::Listed;
use super::node_texts::NodeTexts;
use crate::columns::{find_name, plain_name};
use crate::error::{Cause, Fault, malformed};
use crate::format::Format;
use crate::graph::{Answer, GraphSummary, NamedGraph, Request};
use crate::names::{Names, Texts, checked};
use crate::text::shown;
use crate::weights::Weighting;
use crate::write::free_names::PREFIX;

/// How deep lists and elements may nest.
pub(super) const MAX_DEPTH: usize = 256;

/// The attribute that holds the relations of SIF, by the name that Cytoscape gives it.
pub(super) const RELATION: &str = "interaction";

pub(super) struct Document<'a> {
    request: Request<'a>,
    format: Format,
    pub ids: Texts,
    is_declared: Vec<bool>,
    pub edges: Listed,
    /// One for each [`Owner`].
    attributes: [Attributes; 3],
    /// Those of the edge attributes.
    numbers: Vec<Numbers>,
    pub kept: Option<KeptAttributes>,
}

#[derive(Default)]
struct Attributes {
    names: Texts,
    /// The values of those that could be names, labels, captions or kinds.
    texts: Vec<Option<NodeTexts>>,
    /// The ids by which the file declares them, and their keys. Several may share a name.
    ids: Texts,
    keys: Vec<Key>,
    /// How an attribute first spelled a typed value, so that `1` and `1.0` are one class.
    spellings: HashMap<(usize, String), String>,
}

/// An attribute, and the type of the values that are given with this key.
#[derive(Clone, Copy)]
pub(super) struct Key {
    owner: Owner,
    index: usize,
    kind: Type,
}

impl<'a> Document<'a> {
    pub fn new(request: Request<'a>, format: Format) -> Self {
        let (ids, is_declared, edges, attributes, numbers) = Default::default();
        let is_rich = matches!(format, Format::Gml | Format::GraphMl | Format::Gexf);
        let kept = (request.options.keep_attributes && is_rich).then(KeptAttributes::default);
        Self { request, format, ids, is_declared, edges, attributes, numbers, kept }
    }

    /// The node with this id, which is added if it is new.
    #[inline]
    pub fn mention(&mut self, id: &str) -> Result<NodeId, Cause> {
        match self.ids.intern_counted(checked(id.as_bytes())?) {
            index if index < MAX_NODES => Ok(NodeId::new(index)),
            count => Err(GraphError::TooLarge { count }.into()),
        }
    }

    /// The index of the same, for the one place that describes the node.
    pub fn declare(&mut self, id: &str) -> Result<usize, Cause> {
        let node = self.mention(id)?.index();
        self.is_declared.resize(self.ids.len(), false);
        match std::mem::replace(&mut self.is_declared[node], true) {
            true => Err(Cause::RepeatedName(id.into())),
            false => Ok(node),
        }
    }

    /// The id of a node that only edges mention.
    pub fn undeclared(&self) -> Option<&str> {
        let node = (0..self.ids.len()).find(|&at| self.is_declared.get(at) != Some(&true));
        node.map(|at| self.ids.get(at))
    }

    #[inline]
    pub fn add_edge(
        &mut self,
        source: &str,
        target: &str,
        is_directed: Option<bool>,
    ) -> Result<usize, Cause> {
        if source.is_empty() || target.is_empty() {
            return Err(malformed!("the edge lacks its source or its target"));
        }
        let pair = [self.mention(source)?, self.mention(target)?];
        Ok(self.edges.push(pair, is_directed))
    }

    /// The attribute of this name, which is added if it is new.
    #[inline]
    pub fn key(&mut self, owner: Owner, name: &str, kind: Type) -> Result<Key, Cause> {
        let index = self.attributes[owner as usize].names.intern(checked_key(name)?);
        if index == self.attributes[owner as usize].texts.len() {
            let texts = self.wants(owner, name).then(NodeTexts::default);
            self.attributes[owner as usize].texts.push(texts);
            self.numbers.extend((owner == Owner::Edge).then(Numbers::default));
        }
        Ok(Key { owner, index, kind })
    }

    /// The attribute that the file calls `id`. One that is new gets the `name`, or else its id.
    #[inline]
    pub fn key_of(&mut self, owner: Owner, id: &str, name: &str, kind: Type) -> Result<Key, Cause> {
        let at = self.attributes[owner as usize].ids.intern(checked_key(id)?);
        if let Some(&key) = self.attributes[owner as usize].keys.get(at) {
            return Ok(key);
        }
        let name = if name.is_empty() { id } else { name };
        let (key, is_wanted) = (self.key(owner, name, kind)?, self.wants(owner, id));
        let attributes = &mut self.attributes[owner as usize];
        attributes.keys.push(key);
        if is_wanted {
            attributes.texts[key.index].get_or_insert_default();
        }
        if let Some(kept) = &mut self.kept {
            kept.tables[owner as usize].declare(name, kind);
        }
        Ok(key)
    }

    fn wants(&self, owner: Owner, name: &str) -> bool {
        let Request { options, label_attribute, .. } = self.request;
        let [naming, caption, kinds] =
            [&options.name_attribute, &options.caption, &options.edge_type].map(Option::as_deref);
        let wanted = match owner {
            Owner::Node if stem(name) == "basis" => return true,
            Owner::Node => &[Some("name"), Some("label"), naming, caption, label_attribute][..],
            Owner::Edge if self.format == Format::Sif => {
                return options.keep_links || kinds.is_some();
            }
            Owner::Edge | Owner::Graph => &[kinds],
        };
        wanted.iter().flatten().any(|wanted| plain_name(wanted) == plain_name(name))
    }

    /// Gives a node or an edge a value or, without an `item`, sets the default.
    #[inline]
    pub fn set(&mut self, key: Key, item: Option<usize>, raw: &str, at: Line) -> Result<(), Cause> {
        let trimmed = raw.trim_ascii();
        if key.owner == Owner::Edge && !trimmed.is_empty() {
            self.numbers[key.index].set(item, trimmed, self.request.options.signed, at);
        }
        let (text, whole) = match (key.kind, self.format) {
            // NetworkX writes a gap into GEXF as NaN, under the type of the other values.
            (_, Format::Gexf) if raw == "NaN" => ("", ""),
            (Type::Text, Format::GraphMl) => (trimmed, raw),
            (Type::Text, _) => (raw, raw),
            _ if trimmed.eq_ignore_ascii_case("nan") => ("", ""),
            _ => (trimmed, trimmed),
        };
        let attributes = &mut self.attributes[key.owner as usize];
        if let Some(kept) = &mut self.kept {
            let name = attributes.names.get(key.index);
            kept.tables[key.owner as usize].set(name, key.kind, item, whole);
        }
        attributes.set(key, item, text)
    }

    /// Gives a caption, which also serves as the attribute `label` unless the file declares one.
    pub fn set_caption(&mut self, owner: Owner, item: usize, text: &str) -> Result<(), Cause> {
        self.kept.iter_mut().for_each(|kept| kept.built_in(owner, item, "label", text));
        let key = self.key(owner, "label", Type::Text)?;
        let attributes = &mut self.attributes[owner as usize];
        match attributes.keys.iter().any(|declared| declared.index == key.index) {
            true => Ok(()),
            false => attributes.set(key, Some(item), text),
        }
    }

    pub fn has_node_attribute(&self, name: &str) -> bool {
        self.attributes[Owner::Node as usize].names.find(name.as_bytes()).is_some()
    }

    /// The first of `name_attributes` in which every node has a text of its own names the nodes.
    pub fn finish(mut self, name_attributes: &[&str]) -> Result<Answer, Fault> {
        let Request { options, label_attribute, .. } = self.request;
        let mut summary = self.weigh()?;
        let ([of_nodes, of_edges, _], nodes) = (&self.attributes, self.ids.len());
        let kinds = options.edge_type.as_deref().map(|name| of_edges.find(name, "edge attribute"));
        let relations = || of_edges.find(RELATION, "").ok().filter(|_| self.format == Format::Sif);
        let kinds = kinds.transpose()?.or_else(relations);
        let links = options.keep_links.then(|| self.edges.links(kinds));
        let builder = self.edges.builder(options.signed)?;
        let edges = std::mem::take(&mut self.edges);
        let mut kept = self.kept.map(|kept| KeptAttributes { edges: Some(edges), ..kept });
        let (graph, dropped) = builder.build(nodes, options.repeats)?;

        let find = |name| of_nodes.find(name, "node attribute");
        let label = label_attribute.map(find).transpose()?;
        let named = match options.name_attribute.as_deref() {
            Some("id") if of_nodes.names.find(b"id").is_none() => None,
            Some(wanted) => {
                let (name, texts) = find(wanted)?;
                let within = |cause: Cause| cause.within(format!("attribute {}", shown(name)));
                Some((name, texts.to_names(nodes).map_err(within)?))
            }
            None => (name_attributes.iter())
                .filter_map(|&wanted| find(wanted).ok().filter(|found| found.0 == wanted))
                .filter(|found| label.is_none_or(|label| label.0 != found.0))
                .find_map(|(name, texts)| Some((name, texts.to_names(nodes).ok()?))),
        };
        let mut names = Names::of_texts(self.ids);
        if let Some((attribute, named)) = named {
            let naming = match (&options.name_attribute, self.format, attribute) {
                (Some(_), ..) => Naming::Chosen,
                (None, Format::GraphMl, "name") => Naming::GraphMl,
                _ => Naming::Once,
            };
            let ids = std::mem::replace(&mut names, named);
            if let Some(kept) = &mut kept {
                kept.ids = Some(Ids { ids, attribute: attribute.into(), naming });
            }
            summary.name_attribute = Some(attribute.into());
        }
        summary.dropped = dropped;
        summary.node_attributes = of_nodes.names.iter().map(String::from).collect();
        let caption = options.caption.as_deref().and_then(|name| find(name).ok());
        let captions = caption.map(|(name, texts)| texts.to_column(name, 0..nodes));

        let labels =
            label.map(|label| of_nodes.labels(label, &names)).transpose()?.unwrap_or_default();
        Ok((NamedGraph { summary, links, captions, kept, ..NamedGraph::new(graph, names) }, labels))
    }

    /// Chooses the attribute of the weights, and gives each edge its weight.
    fn weigh(&mut self) -> Result<GraphSummary, Fault> {
        let (options, pairs) = (self.request.options, &self.edges.pairs);
        let names = Vec::from_iter(self.attributes[Owner::Edge as usize].names.iter());
        let mut all = std::mem::take(&mut self.numbers);
        let mut summary = edge_weights::choose(&names, &all, pairs.len(), options)?;
        let Some(key) = summary.weight.as_ref().map(|column| column.index) else {
            return Ok(summary);
        };

        // GEXF has weights that change with time, and Gephi leaves out those that are 1.
        let is_gexf = self.format == Format::Gexf;
        let is_one = is_gexf
            && plain_name(names[key]) == "weight"
            && summary.weighting == Weighting::Distances;
        let edge_name = |edge: usize| {
            let [a, b] = pairs[edge].map(|end| shown(self.ids.get(end.index())));
            format!("the edge from {a} to {b}")
        };
        let numbers = all.swap_remove(key).or_default(is_one.then_some(1.0));
        let (are_loops, repeats) =
            (pairs.iter().map(|[a, b]| a == b), is_gexf.then_some(options.repeats));
        let weights = numbers.weights(are_loops, repeats, &mut summary, edge_name)?;
        if let Some(kept) = self.kept.as_mut().filter(|_| summary.weighting != Weighting::Distances)
        {
            kept.tables[Owner::Edge as usize].settle(names[key], &weights);
        }
        self.edges.weights = Some(weights);
        Ok(summary)
    }
}

impl Attributes {
    #[inline]
    fn set(&mut self, key: Key, item: Option<usize>, text: &str) -> Result<(), Cause> {
        let Some(texts) = &mut self.texts[key.index] else { return Ok(()) };
        let mut text = text;
        if key.kind != Type::Text {
            let value = (key.index, key.kind.parse(text).1);
            text = self.spellings.entry(value).or_insert_with(|| text.into());
        }
        texts.set(item, text)
    }

    /// The name and the values of the attribute that a user means, by its name or its id.
    fn find(&self, wanted: &str, what: &'static str) -> Result<(&str, &NodeTexts), Cause> {
        let by_id = self.ids.find(wanted.as_bytes()).map(|at| self.keys[at].index);
        let by_name = find_name(&Vec::from_iter(self.names.iter()), wanted, what);
        let index = by_name.or_else(|cause| by_id.ok_or(cause))?;
        Ok((self.names.get(index), self.texts[index].as_ref().ok_or(Cause::BadName)?))
    }

    /// The known labels among the values of the attribute of this `name`.
    fn labels(&self, (name, texts): (&str, &NodeTexts), names: &Names) -> Result<NodeTexts, Cause> {
        let (mut labels, newer) = (texts.clone(), format!("{PREFIX}{name}"));
        if let Some((node, second)) = &texts.conflict {
            let (name, first) = (names.name(NodeId::new(*node)), texts.get(*node));
            let [name, first, second] = [&*name, first.unwrap_or_default(), second].map(shown);
            return Err(malformed!("node {name} is labelled both {first} and {second}; keep one"));
        } else if let Some(bases) = self.bases_of(name) {
            labels.drop_predicted(bases);
        }
        let has_newer = name == "label" && self.names.find(newer.as_bytes()).is_some();
        if has_newer && texts.to_names(names.len()).is_ok() {
            return Err(malformed!(
                "the attribute \"label\" holds captions, which all differ; pass --label-attribute {newer}"
            ));
        }
        Ok(labels)
    }

    /// The attribute that says which values of `label` are predictions, if we wrote that one.
    ///
    /// A prediction is written after the user's own attributes, as `label`, again as `class`, and
    /// then its `basis`; a name that is taken gets a prefix. Other programs may change the order.
    fn bases_of(&self, label: &str) -> Option<&NodeTexts> {
        let is_basis = |name: &&str| stem(name) == "basis";
        let is_newer = |name: &&str| stem(name) == stem(label) && name.len() > label.len();
        let mut later = self.names.iter().skip_while(|&name| name != label);
        let next = later.find(|name| is_basis(name) || is_newer(name));
        let basis = next.or_else(|| self.names.iter().filter(is_basis).last()).filter(is_basis)?;
        let bases = self.texts[self.names.find(basis.as_bytes())?].as_ref();
        bases.filter(|_| ["label", "class"].contains(&stem(label)))
    }
}

/// The name of one of our attributes, without the prefixes that kept it from clashing.
fn stem(name: &str) -> &str {
    name.trim_start_matches(PREFIX)
}

#[inline]
fn checked_key(name: &str) -> Result<&[u8], Cause> {
    checked(name.as_bytes())
        .map_err(|_| malformed!("an attribute's name or id is empty, or too long"))
}

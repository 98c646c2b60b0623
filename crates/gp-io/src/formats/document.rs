//! Collects a graph whose nodes and edges have attributes. Which of them is the weight, and which
//! the name, is only decided at the end.

use gp_graph::{GraphBuilder, GraphError, MAX_NODES, NodeId};

use super::NodeTexts;
use crate::columns::{find_name, names_of, plain_name, unused};
use crate::edges::choose_weight;
use crate::error::{Fault, malformed};
use crate::graph::{Answer, Request};
use crate::names::{Texts, checked};
use crate::text::shown;
use crate::{Cause, Column, GraphSummary, Heading, Layout, NamedGraph, Names, Weighting};

pub(super) struct Document<'a> {
    request: Request<'a>,
    ids: Texts,
    is_declared: Vec<bool>,
    pairs: Vec<[NodeId; 2]>,
    node_keys: Texts,
    node_attributes: Vec<NodeAttribute>,
    edge_keys: Texts,
    edge_attributes: Vec<EdgeAttribute>,
}

struct NodeAttribute {
    /// The file's own key for it, which a user may give instead of the name.
    alias: String,
    /// Kept only if they could be names or labels.
    values: Option<NodeTexts>,
    default: String,
}

#[derive(Default)]
struct EdgeAttribute {
    /// Edges with their numbers; NaN stands for text.
    numbers: Vec<(usize, f64)>,
    default: Option<f64>,
    /// The first value that cannot be a weight, and its line.
    fault: Option<(Cause, u64)>,
    has_text: bool,
}

/// An attribute of nodes or of edges.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key(usize);

impl<'a> Document<'a> {
    pub fn new(request: Request<'a>) -> Self {
        Self {
            request,
            ids: Texts::default(),
            is_declared: Vec::new(),
            pairs: Vec::new(),
            node_keys: Texts::default(),
            node_attributes: Vec::new(),
            edge_keys: Texts::default(),
            edge_attributes: Vec::new(),
        }
    }

    /// The node with this id, which is added if it is new.
    #[inline]
    pub fn mention(&mut self, id: &str) -> Result<NodeId, Cause> {
        match self.ids.intern_counted(checked(id.as_bytes())?) {
            index if index < MAX_NODES => Ok(NodeId::new(index)),
            count => Err(GraphError::TooLarge { count }.into()),
        }
    }

    /// The same for the one place that describes the node.
    pub fn declare(&mut self, id: &str) -> Result<NodeId, Cause> {
        let node = self.mention(id)?;
        self.is_declared.resize(self.ids.len(), false);
        match std::mem::replace(&mut self.is_declared[node], true) {
            true => Err(Cause::RepeatedName(id.into())),
            false => Ok(node),
        }
    }

    /// The id of a node that only edges mention.
    pub fn undeclared(&self) -> Option<&str> {
        (0..self.ids.len())
            .find(|&at| self.is_declared.get(at) != Some(&true))
            .map(|at| self.ids.get(at))
    }

    /// The index that the next edge will have.
    pub fn next_edge(&self) -> usize {
        self.pairs.len()
    }

    #[inline]
    pub fn add_edge(&mut self, source: &str, target: &str) -> Result<usize, Cause> {
        let pair = [self.mention(source)?, self.mention(target)?];
        self.pairs.push(pair);
        Ok(self.pairs.len() - 1)
    }

    pub fn node_key(&mut self, name: &str, alias: &str) -> Result<Key, Cause> {
        let key = self.node_keys.intern(checked_key(name)?);
        if key == self.node_attributes.len() {
            let Request { options, label_attribute, .. } = self.request;
            let [name_attribute, basis] =
                [options.name_attribute.as_deref(), label_attribute.and(Some("basis"))];
            let wanted = [Some("name"), Some("label"), name_attribute, label_attribute, basis];
            let is_wanted =
                |wanted: &str| wanted == alias || plain_name(wanted) == plain_name(name);
            let values = wanted.into_iter().flatten().any(is_wanted).then(NodeTexts::default);
            self.node_attributes.push(NodeAttribute {
                alias: alias.into(),
                values,
                default: String::new(),
            });
        }
        Ok(Key(key))
    }

    #[inline]
    pub fn edge_key(&mut self, name: &str) -> Result<Key, Cause> {
        let key = self.edge_keys.intern(checked_key(name)?);
        if key == self.edge_attributes.len() {
            self.edge_attributes.push(EdgeAttribute::default());
        }
        Ok(Key(key))
    }

    pub fn keeps(&self, Key(key): Key) -> bool {
        self.node_attributes[key].values.is_some()
    }

    /// Gives a node a value or, without a node, sets the default.
    pub fn set_node(
        &mut self,
        Key(key): Key,
        node: Option<NodeId>,
        text: &str,
    ) -> Result<(), Cause> {
        let attribute = &mut self.node_attributes[key];
        match (node, &mut attribute.values) {
            (Some(node), Some(values)) => values.set(node.index(), text)?,
            (Some(_), None) => {}
            (None, _) => text.clone_into(&mut attribute.default),
        }
        Ok(())
    }

    /// The same for an edge. `line` is only asked when the value cannot be a weight.
    #[inline]
    pub fn set_edge(
        &mut self,
        Key(key): Key,
        edge: Option<usize>,
        text: &str,
        line: &dyn Fn() -> u64,
    ) {
        let attribute = &mut self.edge_attributes[key];
        if text.is_empty() {
            return;
        }
        let number = fast_float2::parse(text).unwrap_or_else(|_| {
            attribute.has_text = true;
            f64::NAN
        });
        if attribute.fault.is_none()
            && let Err(cause) = Weighting::Similarities.weight_in(text.as_bytes(), number, false)
        {
            attribute.fault = Some((cause, line()));
        }
        match edge {
            Some(_) if attribute.has_text => {}
            Some(edge) => attribute.numbers.push((edge, number)),
            None => attribute.default = Some(number),
        }
    }

    /// The first of `name_attributes` in which every node has a text of its own names the nodes.
    pub fn finish(mut self, name_attributes: &[&str]) -> Result<Answer, Fault> {
        let (weights, mut summary) = self.weights()?;
        let mut edges = GraphBuilder::default();
        edges.add_all(&std::mem::take(&mut self.pairs), weights.as_deref())?;
        drop(weights);
        let (graph, dropped) = edges.build(self.ids.len(), self.request.options.repeats)?;
        summary.dropped = dropped;

        let label_key = self.request.label_attribute.map(|name| self.find(name)).transpose()?;
        let names_in = |key: usize| {
            let values = self.node_attributes[key].values.as_ref().ok_or(Cause::BadName)?;
            Ok::<_, Cause>((values.to_names(self.ids.len())?, self.node_keys.get(key).to_owned()))
        };
        let named = match self.request.options.name_attribute.as_deref() {
            Some("id") if self.node_keys.find(b"id").is_none() => None,
            Some(name) => Some(
                names_in(self.find(name)?)
                    .map_err(|cause| cause.within(format!("attribute {}", shown(name))))?,
            ),
            None => {
                (name_attributes.iter().filter_map(|name| self.node_keys.find(name.as_bytes())))
                    .filter(|&key| Some(key) != label_key)
                    .find_map(|key| names_in(key).ok())
            }
        };
        let (names, name_attribute) = named.unzip();
        summary.name_attribute = name_attribute;
        summary.node_attributes = self.node_keys.iter().map(String::from).collect();
        let names = names.unwrap_or(Names::of_texts(self.ids));

        // A prediction is written as `label`, and again as `class`.
        let is_prediction =
            label_key.is_some_and(|key| ["label", "class"].contains(&self.node_keys.get(key)));
        let bases = self.node_keys.find(b"basis").filter(|_| is_prediction);
        let bases = bases.and_then(|key| self.node_attributes[key].values.take());
        let mut labels = NodeTexts::default();
        if let Some(NodeAttribute { values, default, .. }) =
            label_key.map(|key| self.node_attributes.swap_remove(key))
        {
            labels = values.unwrap_or_default();
            if let Some((node, second)) = labels.conflict.take() {
                let (name, first) =
                    (names.name(NodeId::new(node)), labels.get(node).unwrap_or_default());
                let [name, first, second] = [&*name, first, &second].map(shown);
                return Err(malformed!(
                    "node {name} is labelled both {first} and {second}; keep one"
                )
                .into());
            }
            (0..names.len()).try_for_each(|node| labels.set(node, &default))?;
            labels.drop_predicted(&bases.unwrap_or_default());
        }
        Ok((NamedGraph { summary, ..NamedGraph::new(graph, names) }, labels))
    }

    /// Whether a program made up the ids: igraph's are `n0`, `n1`, …, and Cytoscape's come with `SUID`.
    pub fn has_made_up_ids(&self) -> bool {
        self.node_keys.find(b"SUID").is_some()
            || self
                .ids
                .iter()
                .zip(0usize..)
                .all(|(id, at)| id.strip_prefix('n') == Some(&at.to_string()))
    }

    fn find(&self, wanted: &str) -> Result<usize, Cause> {
        let by_alias = self
            .node_attributes
            .iter()
            .position(|found| found.alias == wanted && found.values.is_some());
        let by_name = find_name(&Vec::from_iter(self.node_keys.iter()), wanted, "node attribute");
        by_name.or_else(|cause| by_alias.ok_or(cause))
    }

    /// Chooses the attribute of the weights, and gives each edge its weight.
    fn weights(&mut self) -> Result<(Option<Vec<f64>>, GraphSummary), Fault> {
        let (options, edges) = (self.request.options, self.pairs.len());
        let mut attributes = std::mem::take(&mut self.edge_attributes);
        let headings = self.edge_keys.iter().zip(&attributes).map(|(name, attribute)| {
            // Under an unknown name, numbers are weights only if every edge has one.
            let is_full = attribute.default.is_some() || attribute.numbers.len() >= edges;
            Heading::new(name, !attribute.has_text && (is_full || name == "value"))
        });
        let headings: Vec<_> = headings.collect();
        let names = names_of(&headings);
        let is_used = |&at: &usize| {
            let EdgeAttribute { numbers, default, has_text, .. } = &attributes[at];
            !numbers.is_empty() || default.is_some() || *has_text
        };
        let used: Vec<_> = (0..names.len()).filter(is_used).collect();
        let given = options.weight.as_ref().map(|name| find_name(&names, name, "edge attribute"));
        let key = choose_weight(&headings, &used, given.transpose()?, options)?;
        let weighting = Weighting::of_plain(options, key.is_some())?;
        let mut ignored = unused(&names, key.as_slice());
        ignored.retain(|column| is_used(&column.index));
        let mut summary = GraphSummary {
            layout: Layout { ignored, ..Layout::default() },
            weight: key.map(|key| Column::new(key, names[key])),
            weighting,
            ..GraphSummary::default()
        };
        let Some(key) = key else { return Ok((None, summary)) };

        let EdgeAttribute { numbers, default, fault, .. } = attributes.swap_remove(key);
        if let Some((cause, line)) = fault {
            return Err(cause.at(line));
        }
        let in_edge = |cause: Cause, edge: usize| {
            let [a, b] = self.pairs[edge].map(|end| shown(self.ids.get(end.index())));
            cause.within(format!("the edge from {a} to {b}"))
        };
        let mut weights = vec![f64::NAN; edges];
        for (edge, number) in numbers {
            if !weights[edge].is_nan() && weights[edge] != number {
                return Err(in_edge(
                    malformed!("it has several weights; keep one, or pass --unweighted"),
                    edge,
                )
                .into());
            }
            weights[edge] = number;
        }
        for (edge, (weight, [a, b])) in weights.iter_mut().zip(&self.pairs).enumerate() {
            let found = match if weight.is_nan() { default } else { Some(*weight) } {
                Some(number) => weighting.weight(number, a == b),
                None => {
                    summary.default_weights += 1;
                    weighting.default_weight()
                }
            };
            *weight = found.map_err(|cause| in_edge(cause, edge))?;
        }
        Ok((Some(weights), summary))
    }
}

#[inline]
fn checked_key(name: &str) -> Result<&[u8], Cause> {
    checked(name.as_bytes()).map_err(|_| malformed!("an attribute's name is empty, or too long"))
}

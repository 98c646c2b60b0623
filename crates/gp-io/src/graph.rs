//! A graph with its names, and how it was read.

use std::fmt::Display;

use gp_graph::{Dropped, Graph, GraphBuilder, Links, Run, TextColumn};

use crate::columns::{Column, Layout};
use crate::error::{Cause, malformed};
use crate::format::Format;
use crate::formats::kept::KeptAttributes;
use crate::formats::node_texts::NodeTexts;
use crate::names::{Mentions, Names, Numbering, checked};
use crate::options::GraphOptions;
use crate::weights::Weighting;

/// A graph with the names of its nodes.
#[derive(Debug, Clone)]
pub struct NamedGraph {
    /// The graph.
    pub graph: Graph,
    /// One name for each of its nodes.
    pub names: Names,
    /// How the file was understood.
    pub summary: GraphSummary,
    /// Its edges as they were listed, if [`GraphOptions::keep_links`] asked for them.
    pub links: Option<Links>,
    /// What a picture calls each node, if the file has [`GraphOptions::caption`].
    pub captions: Option<TextColumn>,
    /// What else its file says, if [`GraphOptions::keep_attributes`] asked for it.
    pub kept: Option<KeptAttributes>,
}

impl NamedGraph {
    /// A graph that came from no graph file, such as one made from features.
    ///
    /// # Panics
    /// When there is not one name for each node.
    pub fn new(graph: Graph, names: Names) -> Self {
        assert_eq!(graph.node_count(), names.len(), "each node needs one name");
        Self {
            graph,
            names,
            summary: GraphSummary::default(),
            links: None,
            captions: None,
            kept: None,
        }
    }

    /// The graph of the listed `edges`. It adds to the `summary` what was dropped.
    pub(crate) fn of_edges(
        edges: GraphBuilder,
        names: Names,
        summary: GraphSummary,
        options: &GraphOptions,
    ) -> Result<Self, Cause> {
        let links = options.keep_links.then(|| edges.links());
        let (graph, dropped) = edges.build(names.len(), options.repeats)?;
        Ok(Self { summary: GraphSummary { dropped, ..summary }, links, ..Self::new(graph, names) })
    }

    /// Adds those of the nodes 0 to `count - 1` that it lacks, and gives each node's number.
    pub(crate) fn add_numbered_nodes(&mut self, count: usize) -> Result<Vec<usize>, Cause> {
        let numbers =
            self.names.integers().filter(|all| all.iter().all(|it| (0..count as i64).contains(it)));
        let numbers = numbers.ok_or_else(|| {
            malformed!("its {count} values are not one for each node, counted from 0")
        })?;
        let mut numbers = Vec::from_iter(numbers.into_iter().map(|number| number as usize));
        for number in 0..count {
            if self.names.push(&number.to_string()).is_ok() {
                numbers.push(number);
            }
        }
        self.graph.add_isolated_nodes(count - self.graph.node_count())?;
        Ok(numbers)
    }

    /// The graph of edges in memory, each two names and a weight, as if a file listed them.
    ///
    /// # Errors
    /// When a name is empty or too long, or a weight is negative or not finite.
    pub fn from_edges<N: Display>(
        edges: impl IntoIterator<Item = (N, N, f64)>,
    ) -> Result<Self, Cause> {
        let (mut numbering, mut builder) = (Numbering::default(), GraphBuilder::default());
        let (mut text, mut mentions) = (Vec::new(), Mentions::default());
        for (source, target, weight) in edges {
            for name in [source, target].map(|name| name.to_string()) {
                numbering.mention_joined(
                    [b"", checked(name.as_bytes())?],
                    &mut text,
                    &mut mentions,
                );
            }
            numbering.look_up([&text; 2], &mut mentions);
            numbering.admit([&text; 2], &mut mentions)?;
            builder.add(mentions.ids[0], mentions.ids[1], weight)?;
            text.clear();
            mentions.clear();
        }
        let names = numbering.finish(&mut builder);
        Self::of_edges(builder, names, GraphSummary::default(), &GraphOptions::default())
    }
}

/// Which parts of a graph file were used, and which edges were merged or dropped.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct GraphSummary {
    /// The file's format, if there was a file.
    pub format: Option<Format>,
    /// The separator, the header, and the lines and columns that were not used.
    pub layout: Layout,
    /// The columns of the two ends, in an edge list.
    pub ends: Option<[Column; 2]>,
    /// The column or the attribute of the weights, where a file could have several.
    pub weight: Option<Column>,
    /// Where the weights came from.
    pub weighting: Weighting,
    /// How many edges had no weight while others had one, and so weigh 1.
    pub default_weights: usize,
    /// Whether the nodes are called `left:NAME` and `right:NAME`.
    pub is_two_sided: bool,
    /// The node attribute that names the nodes, unless the format's identifiers do.
    pub name_attribute: Option<String>,
    /// The node attributes of GML, GraphML or GEXF.
    pub node_attributes: Vec<String>,
    /// The listed edges that did not become edges of their own.
    pub dropped: Dropped,
}

/// What goes before the names of the two sides.
pub(crate) const SIDES: [&str; 2] = ["left:", "right:"];

/// What the reader of a format is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub options: &'a GraphOptions,
    pub label_attribute: Option<&'a str>,
    pub run: &'a Run<'a>,
}

/// Its answer: the graph, and the label attribute if one was asked for.
pub(crate) type Answer = (NamedGraph, NodeTexts);

//! Reads a graph in any format.

use std::fmt::Display;

use gp_graph::{Dropped, Graph, GraphBuilder, Repeats, Run};

use crate::error::Fault;
use crate::formats::{self, NodeTexts};
use crate::input::Content;
use crate::names::{Mentions, Numbering, checked};
use crate::{
    Cause, Column, Format, Header, Input, LabelOptions, Layout, NamedLabels, Names, ReadError,
    Weighting, WeightsAre, edges, labels,
};

/// How to read a graph. A column is given by its name, or by its number from 1.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct GraphOptions {
    /// Whether the first row of a table names the columns.
    pub header: Header,
    /// What a pair that is listed more than once weighs.
    pub repeats: Repeats,
    /// The column of one end.
    pub source: Option<String>,
    /// The column of the other end.
    pub target: Option<String>,
    /// The column or the edge attribute of the weights.
    pub weight: Option<String>,
    /// Whether every edge that is listed weighs 1.
    pub unweighted: bool,
    /// What the weights measure. By default they are similarities, except in DIMACS `p sp`.
    pub weights_are: Option<WeightsAre>,
    /// Whether sources and targets, or rows and columns, are different nodes even when their names
    /// are the same. They are then called `left:NAME` and `right:NAME`.
    pub two_sided: bool,
    /// The node attribute that names the nodes; `id` is the format's own identifier.
    pub name_attribute: Option<String>,
}

/// A graph with the names of its nodes.
#[derive(Debug, Clone)]
pub struct NamedGraph {
    /// The graph.
    pub graph: Graph,
    /// One name for each of its nodes.
    pub names: Names,
    /// How the file was understood.
    pub summary: GraphSummary,
}

impl NamedGraph {
    /// A graph that came from no graph file, such as one made from features.
    ///
    /// # Panics
    /// When there is not one name for each node.
    pub fn new(graph: Graph, names: Names) -> Self {
        assert_eq!(graph.node_count(), names.len(), "each node needs one name");
        Self { graph, names, summary: GraphSummary::default() }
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
        Ok(Self::new(builder.build(names.len(), Repeats::Max)?.0, names))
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

/// Reads a graph, in whichever [`Format`] its content shows. An empty file is the graph without
/// nodes.
///
/// The result is the same on any number of threads.
///
/// # Errors
/// When the file cannot be read, is malformed or ambiguous, or the run is cancelled.
pub fn read_graph(
    input: &Input,
    options: &GraphOptions,
    run: &Run,
) -> Result<NamedGraph, ReadError> {
    let answer = read(input, Request { options, label_attribute: None, run });
    answer.map(|answer| answer.0).map_err(|fault| fault.in_file(input.name()))
}

/// Reads a graph, and the labels in a node `attribute` of the same file. Of the `labels` options,
/// only `unknown` counts.
///
/// # Errors
/// As [`read_graph`], and when the file has no such attribute.
pub fn read_labelled_graph(
    input: &Input,
    options: &GraphOptions,
    attribute: &str,
    labels: &LabelOptions,
    run: &Run,
) -> Result<(NamedGraph, NamedLabels), ReadError> {
    let both = || -> Result<_, Fault> {
        let (named, texts) =
            read(input, Request { options, label_attribute: Some(attribute), run })?;
        let known = labels::of_attribute(attribute, &texts, named.names.len(), labels)?;
        Ok((named, known))
    };
    both().map_err(|fault| fault.in_file(input.name()))
}

fn read(input: &Input, request: Request) -> Result<Answer, Fault> {
    let content = input.open()?;
    let format = match &content {
        Content::Text(stream) => formats::recognise(stream, &input.name())?,
        Content::Npy(_) => Format::Npy,
        Content::Npz(_) => Format::Npz,
        #[cfg(feature = "parquet")]
        Content::Parquet(_) => Format::Parquet,
    };
    request.check_fits(format)?;
    let unlabelled = |named| (named, NodeTexts::default());
    let mut answer = match content {
        Content::Npy(reader) => unlabelled(formats::npz::read_dense(reader, request)?),
        Content::Npz(bytes) => formats::npz::read(&bytes, request)?,
        #[cfg(feature = "parquet")]
        Content::Parquet(frame) => unlabelled(crate::parquet::read_edges(frame, request)?),
        Content::Text(stream) => match format {
            Format::MatrixMarket => unlabelled(formats::market::read(stream, request)?),
            Format::Metis => unlabelled(formats::metis::read(stream, request)?),
            Format::Dimacs => unlabelled(formats::dimacs::read(stream, request)?),
            Format::Gml => formats::gml::read(stream, request)?,
            Format::GraphMl => formats::graphml::read(stream, request)?,
            Format::Gexf => formats::gexf::read(stream, request)?,
            Format::Pajek => formats::pajek::read(stream, request)?,
            Format::Dictionaries => formats::lists::read_dictionaries(stream, request)?,
            Format::AdjacencyList => formats::lists::read_adjacency(stream, request)?,
            Format::Lgl => formats::lists::read_lgl(stream, request)?,
            _ => unlabelled(edges::read(stream, request)?),
        },
    };
    answer.0.summary.format = Some(format);
    let NamedGraph { graph, summary, .. } = &answer.0;
    if let Some(name) = summary.weight.as_ref().and_then(|column| column.name.as_ref()) {
        let zero = (summary.dropped.zero_weights > 0).then_some(0.0);
        let weights = graph.weights().unwrap_or(&[1.0]).iter().copied();
        edges::check_weights(name, weights.chain(zero), request.options)?;
    }
    Ok(answer)
}

impl Request<'_> {
    /// Refuses an option that the reader of `format` would pass over.
    fn check_fits(&self, format: Format) -> Result<(), Cause> {
        use Format::{Dictionaries, Gexf, Gml, GraphMl, MatrixMarket, Npy, Npz, Pajek};
        let GraphOptions { source, target, weight, two_sided, name_attribute, .. } = self.options;
        let has_columns = matches!(format, Format::Table | Format::Parquet);
        let has_edge_attributes = matches!(format, Gml | GraphMl | Gexf | Dictionaries);
        let has_node_attributes = matches!(format, Gml | GraphMl | Gexf | Pajek | Npz);
        let is_matrix = matches!(format, MatrixMarket | Npy | Npz);
        let options = [
            ("--source", source.is_some(), has_columns),
            ("--target", target.is_some(), has_columns),
            ("--weight", weight.is_some(), has_columns || has_edge_attributes),
            ("--two-sided", *two_sided, has_columns || is_matrix),
            ("--name-attribute", name_attribute.is_some(), has_node_attributes),
            ("--label-attribute", self.label_attribute.is_some(), has_node_attributes),
        ];
        match options.into_iter().find(|&(_, is_given, fits)| is_given && !fits) {
            Some((option, ..)) => Err(Cause::NeedlessOption { option, format }),
            None => Ok(()),
        }
    }
}

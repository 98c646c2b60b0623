//! From files to a data set.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use gp_graph::{Numbers, Repeats, Run};
use gp_io::{Encoding, FeatureOptions, GraphOptions, Header, Input, LabelOptions};
use gp_io::{NamedGraph, ReadError, WeightsAre, escape_controls};
use gp_knn::{Fit, Join, Knn, Metric, Neighborhood, Rows, Search, Weighting};
use gp_report::counted;

use super::dataset::{Dataset, LabelUse};
use super::summary;
use crate::error::{Result, TaskError, refusal};
use crate::multi_label::LabelSets;
use crate::note::{Note, Topic, Warning};
use crate::options::{exclusive, options};

options! {
    /// How to read a graph file.
    GraphReading under "Reading" {
        /// Whether the graph's first row is a header [default: judge by its text]
        header: Option<Header> as "HEADER",
        /// The column of one end, by name or by number from 1
        source: Option<String> as "COLUMN",
        /// The column of the other end
        target: Option<String> as "COLUMN",
        /// The column or the edge attribute of the weights
        weight: Option<String> as "COLUMN",
        /// Ignore the weights
        unweighted: bool,
        /// What the weights measure [default: similarities, but distances in DIMACS `p sp`]
        weights_are: Option<WeightsAre> as "KIND",
        /// The weight of a pair that is listed more than once
        repeats: Repeats as "RULE" = "max",
        /// Keep sources and targets apart, as left:NAME and right:NAME
        two_sided: bool,
        /// The node attribute that names the nodes; id is the format's own
        name_attribute: Option<String> as "NAME",
        /// The encoding of text that is not UTF-8, such as windows-1252
        encoding: Option<Encoding> as "NAME"
    }
}

options! {
    /// How to read labels.
    LabelReading under "Reading" {
        /// Take the labels from this node attribute of the graph file, not from --labels
        label_attribute: Option<String> as "NAME",
        /// Whether the label file's first row is a header [default: judge by its text]
        labels_header: Option<Header> as "HEADER",
        /// The labels' column of nodes, by name or by number from 1
        node_column: Option<String> as "COLUMN",
        /// Their column of labels
        label_column: Option<String> as "COLUMN",
        /// The label file's encoding [default: that of --encoding]
        labels_encoding: Option<Encoding> as "NAME",
        /// A label that means "not known", as an empty one does
        unknown: Option<String> as "TEXT",
        /// What pictures call the nodes: a column of the labels, or an attribute in the graph file
        caption: Option<String> as "COLUMN"
    }
}

options! {
    /// How rows of features are read, and joined to their nearest.
    Neighbors under "Features" {
        /// How many nearest rows each row lists [default: 10]
        neighbors: Option<NonZeroUsize> as "K",
        /// List all rows within this distance instead
        radius: Option<f64> as "R",
        /// How far apart two rows are
        metric: Metric as "M" = "euclidean",
        /// Give every column mean 0 and deviation 1 first; for columns in different units
        standardize: bool,
        /// Join two rows only when each lists the other
        mutual: bool,
        /// What an edge weighs; local suits data whose density varies widely
        weighting: Weighting as "W" = "gaussian",
        /// How the nearest rows are found; auto goes by size
        search: Search as "S" = "auto",
        /// The column that names the rows [default: node or id]
        id_column: Option<String> as "COLUMN",
        /// Columns that are not features, separated by commas
        ignore: Vec<String> as "A,B"
    }
}

/// The files of a data set, and how to read them. `-` is standard input.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Source {
    /// The graph, or the features.
    pub path: PathBuf,
    /// Whether that file has a row of numbers for each node, to be joined to their nearest.
    pub is_features: bool,
    /// Rows of a node and its label.
    pub labels: Option<PathBuf>,
    /// How to read the graph.
    pub reading: GraphReading,
    /// How to read the labels.
    pub label_reading: LabelReading,
    /// How to read and join the features.
    pub neighbors: Neighbors,
    /// Whether to keep what the graph file says beyond its graph, for [`Dataset::kept`].
    pub keeps_attributes: bool,
    /// Whether to keep the label file's rows and columns, for `keep_columns` of a prediction.
    pub keeps_columns: bool,
}

impl GraphReading {
    /// The same for `gp-io`.
    ///
    /// # Errors
    /// When the weights are both ignored and described.
    pub fn options(&self) -> Result<GraphOptions> {
        let Self {
            header,
            source,
            target,
            weight,
            unweighted,
            weights_are,
            repeats,
            two_sided,
            name_attribute,
            ..
        } = self.clone();
        exclusive(&[("unweighted", unweighted), ("weight", weight.is_some())])?;
        exclusive(&[("unweighted", unweighted), ("weights_are", weights_are.is_some())])?;
        let header = header.unwrap_or_default();
        Ok(GraphOptions {
            header,
            repeats,
            source,
            target,
            weight,
            unweighted,
            weights_are,
            two_sided,
            name_attribute,
            ..GraphOptions::default()
        })
    }
}

impl Neighbors {
    /// The same for `gp-knn`.
    ///
    /// # Errors
    /// When both a number of neighbours and a radius are given.
    pub fn knn(&self) -> Result<Knn> {
        let &Self { neighbors, radius, metric, weighting, search, .. } = self;
        exclusive(&[("neighbors", neighbors.is_some()), ("radius", radius.is_some())])?;
        let listed =
            radius.map(Neighborhood::Radius).or(neighbors.map(|k| Neighborhood::Nearest(k.get())));
        let join = if self.mutual { Join::Mutual } else { Join::Union };
        Ok(Knn { neighborhood: listed.unwrap_or_default(), metric, join, weighting, search })
    }

    /// The graph of `rows`, and a warning if one of their columns alone decides it.
    ///
    /// # Errors
    /// As for [`knn`](Self::knn) and [`Knn::fit`].
    pub fn join(&self, rows: Rows, run: &Run) -> Result<(Fit, Option<Note>)> {
        let rows = if self.standardize { rows.standardized() } else { rows };
        let warning = rows.dominant_column().map(|column| {
            Warning::DominantFeature.says(format!(
                "Feature {} varies so much more than the others that it alone decides the \
                 neighbours. If the units differ, pass --standardize.",
                column + 1
            ))
        });
        Ok((self.knn()?.fit(&rows, run)?, warning))
    }
}

impl Source {
    /// Reads the files, for a task that makes this use of `labels`.
    ///
    /// # Errors
    /// When the options do not fit together, a file is refused, or the run is cancelled.
    pub fn read(&self, labels: LabelUse, run: &Run) -> Result<Dataset> {
        self.read_from(&self.input(&self.path, None), self.label_input().as_ref(), labels, run)
    }

    /// The same for these inputs in place of its paths.
    ///
    /// # Errors
    /// The same.
    pub fn read_from(
        &self,
        input: &Input,
        table: Option<&Input>,
        labels: LabelUse,
        run: &Run,
    ) -> Result<Dataset> {
        let LabelReading { label_attribute, node_column, label_column, .. } = &self.label_reading;
        let attribute = ("label_attribute", label_attribute.is_some());
        for (option, is_given) in [
            ("labels", table.is_some()),
            ("node_column", node_column.is_some()),
            ("label_column", label_column.is_some()),
            ("multi_label", labels == LabelUse::Sets),
        ] {
            exclusive(&[attribute, (option, is_given)])?;
        }
        if !self.is_features && self.neighbors != Neighbors::default() {
            return Err(refusal!("the options for features need --features in place of the graph"));
        }
        let caption = self.label_reading.caption.clone();
        let options = GraphOptions {
            keep_attributes: self.keeps_attributes,
            caption,
            ..self.reading.options()?
        };
        let mut data = if self.is_features {
            self.read_features(input, table, labels, run)?
        } else if let Some(attribute) = label_attribute {
            let (named, known) =
                gp_io::read_labelled_graph(input, &options, attribute, &self.label_options(), run)?;
            labelled(named, known, input, labels)?
        } else {
            self.with_labels_from(gp_io::read_graph(input, &options, run)?, table, labels)?
        };
        if labels.is_required() && data.classes.is_empty() {
            let file = shown(table.unwrap_or(input));
            return Err(refusal!("{file}: no node has a label; give rows of a node and its label"));
        }
        if let Some(caption) = options.caption.filter(|_| !data.has_captions()) {
            let cause = format!(
                "neither the labels nor the graph have a column or an attribute {caption:?}"
            );
            return Err(TaskError::BadValue { option: "caption".into(), cause });
        }
        data.title = self.path.file_name().unwrap_or_default().to_string_lossy().into();
        (data.encoding, data.header) = (self.reading.encoding, self.reading.header);
        Ok(data)
    }

    /// Reads the `table` of labels, if there is one, for a graph that is already there.
    ///
    /// # Errors
    /// When the file is refused, or the graph has no node.
    pub fn with_labels_from<'a>(
        &self,
        mut named: NamedGraph,
        table: impl Into<Option<&'a Input>>,
        labels: LabelUse,
    ) -> Result<Dataset> {
        let Some(input) = table.into() else { return Ok(named.into()) };
        if named.names.is_empty() {
            return Err(refusal!(
                "{}: there is no edge; give rows of two nodes",
                shown(&Input::from_argument(&self.path))
            ));
        }
        let options = self.label_options();
        if labels != LabelUse::Sets {
            let known = gp_io::read_labels(input, &options, &mut named)?;
            return labelled(named, known, input, labels);
        }
        let known = gp_io::read_multi_labels(input, &options, &mut named)?;
        let sets = LabelSets::new(named.names.len(), known.classes.len(), known.pairs)?;
        let mut data = Dataset::from(named).with_sets(sets, known.classes)?;
        data.label_file = Some((shown(input), known.summary, known.added_nodes));
        Ok(data)
    }

    fn read_features(
        &self,
        input: &Input,
        table: Option<&Input>,
        labels: LabelUse,
        run: &Run,
    ) -> Result<Dataset> {
        let GraphReading { header, encoding, .. } = self.reading;
        if self.reading != (GraphReading { header, encoding, ..Default::default() }) {
            return Err(refusal!("the options for the columns of edges do not go with --features"));
        } else if self.label_reading.label_attribute.is_some() {
            return Err(refusal!("features have no attributes; give --labels"));
        }
        self.neighbors.knn()?;
        // When the labels are a column of the features' own file, they are no feature.
        let is_shared = |other| {
            let [(one, sheet), (other, own)] = [&self.path, other].map(|it| Input::split_path(it));
            sheet == own && same_file::is_same_file(one, other).unwrap_or(false)
        };
        let label =
            self.label_reading.label_column.iter().filter(|_| self.labels.iter().any(is_shared));
        let ignore = self.neighbors.ignore.iter().chain(label).cloned().collect();
        let (header, node_column) = (header.unwrap_or_default(), self.neighbors.id_column.clone());
        let options = FeatureOptions { header, node_column, ignore };
        let features = gp_io::read_features(input, &options, run)?;
        let (numbers, columns) = features.dense().map_err(|cause| ReadError {
            file: input.name(),
            line: None,
            cause,
        })?;
        let rows = match &*numbers {
            Numbers::F32(values) => Rows::new(values, columns),
            Numbers::F64(values) => Rows::new(values, columns),
        }?;
        let (count, width) = (counted(rows.len(), "row"), counted(rows.columns(), "column"));
        let (fit, warning) = self.neighbors.join(rows, run)?;

        let mut data =
            self.with_labels_from(NamedGraph::new(fit.graph, features.names), table, labels)?;
        let mut layout = features.summary.layout;
        layout.ignored.extend(features.summary.texts);
        layout.ignored.sort_by_key(|column| column.index);
        let naming =
            features.summary.node.map_or("numbered from 0".into(), |it| format!("named by {it}"));
        let (size, ignored) = (summary::size(data.graph()), summary::ignored(&layout));
        let line =
            format!("Features: {count} of {width}, {naming}. The search was {}.", fit.search);
        data.origin = [line, format!("{size}, from features.{ignored}")]
            .map(|it| Topic::Input.says(it))
            .into();
        data.origin.extend(warning);
        Ok(data)
    }

    /// The label file, if there is one.
    pub fn label_input(&self) -> Option<Input> {
        self.labels.as_ref().map(|path| self.input(path, self.label_reading.labels_encoding))
    }

    fn input(&self, path: &Path, encoding: Option<Encoding>) -> Input {
        Input::from_argument(path).encoded(encoding.or(self.reading.encoding))
    }

    /// How `gp-io` is to read the labels.
    pub fn label_options(&self) -> LabelOptions {
        let LabelReading { labels_header, node_column, label_column, unknown, caption, .. } =
            self.label_reading.clone();
        let [header, unclear_header] =
            [labels_header, self.reading.header].map(Option::unwrap_or_default);
        LabelOptions {
            header,
            unclear_header,
            unknown,
            node_column,
            label_column,
            caption,
            keep_columns: self.keeps_columns,
        }
    }
}

fn labelled(
    named: NamedGraph,
    known: gp_io::NamedLabels,
    input: &Input,
    labels: LabelUse,
) -> Result<Dataset> {
    let numbers = (labels == LabelUse::Numbers).then(|| known.numbers(&named.names)).transpose();
    let mut data = Dataset::from(named).with_classes(known.labels, known.classes)?;
    data.numbers = numbers.map_err(|cause| refusal!("{}: {cause}", shown(input)))?;
    data.label_file = Some((shown(input), known.summary, known.added_nodes));
    Ok(data)
}

/// What a message calls an input.
fn shown(input: &Input) -> String {
    escape_controls(&input.name())
}

//! From a file of features to a graph.

use anyhow::Result;
use clap::Args;
use gp_graph::Run;
use gp_io::{FeatureOptions, FeatureValues, Header, Input, NamedFeatures, NamedGraph};
use gp_knn::{Join, Knn, Metric, Neighborhood, Rows, Search, Weighting};

use crate::options::by_name;
use crate::summary::counted;

/// How rows are read and joined.
#[derive(Debug, Default, PartialEq, Args)]
#[command(about = None, long_about = None)]
pub struct Neighbors {
    /// How many nearest rows each row lists [default: 10]
    #[arg(short, long = "neighbors", value_name = "K", help_heading = "Features")]
    k: Option<usize>,
    /// List all rows within this distance instead
    #[arg(
        long,
        value_name = "R",
        conflicts_with = "k",
        allow_negative_numbers = true,
        help_heading = "Features"
    )]
    radius: Option<f64>,
    /// How far apart two rows are [default: euclidean]
    #[arg(long, value_name = "M", value_parser = by_name(&Metric::ALL, Metric::name), help_heading = "Features")]
    metric: Option<Metric>,
    /// Give every column mean 0 and deviation 1 first; for columns in different units
    #[arg(long, visible_alias = "standardise", help_heading = "Features")]
    standardize: bool,
    /// Join two rows only when each lists the other
    #[arg(long, help_heading = "Features")]
    mutual: bool,
    /// What an edge weighs; local suits data whose density varies widely [default: gaussian]
    #[arg(long, value_name = "W", value_parser = by_name(&Weighting::ALL, Weighting::name), help_heading = "Features")]
    weighting: Option<Weighting>,
    /// How the nearest rows are found [default: auto, by size]
    #[arg(long, value_name = "S", value_parser = by_name(&Search::ALL, Search::name), help_heading = "Features")]
    search: Option<Search>,
    /// The column that names the rows [default: node or id]
    #[arg(long, value_name = "COLUMN", help_heading = "Features")]
    id_column: Option<String>,
    /// Columns that are not features, separated by commas
    #[arg(long, value_name = "A,B", value_delimiter = ',', help_heading = "Features")]
    ignore: Vec<String>,
}

impl Neighbors {
    /// The column of the `labels`, if the file has one, is left out.
    pub fn read(
        &self,
        input: &Input,
        header: Header,
        labels: Option<&String>,
        run: &Run,
    ) -> Result<NamedFeatures> {
        let node_column = self.id_column.clone();
        let ignore = self.ignore.iter().chain(labels).cloned().collect();
        Ok(gp_io::read_features(input, &FeatureOptions { header, node_column, ignore }, run)?)
    }

    /// The graph. Its summary says how it was made.
    pub fn join(&self, features: NamedFeatures, run: &Run) -> Result<NamedGraph> {
        let listed = self.radius.map(Neighborhood::Radius).or(self.k.map(Neighborhood::Nearest));
        let knn = Knn {
            neighborhood: listed.unwrap_or_default(),
            metric: self.metric.unwrap_or_default(),
            join: if self.mutual { Join::Mutual } else { Join::Union },
            weighting: self.weighting.unwrap_or_default(),
            search: self.search.unwrap_or_default(),
        };
        let rows = match &features.values {
            FeatureValues::F32(values) => Rows::new(values, features.columns),
            FeatureValues::F64(values) => Rows::new(values, features.columns),
        }?;
        let rows = if self.standardize { rows.standardized() } else { rows };
        let fit = knn.fit(&rows, run)?;

        let naming = features.summary.node.as_ref();
        let naming = naming.map_or("numbered from 0".into(), |column| format!("named by {column}"));
        let (count, width) = (counted(rows.len(), "row"), counted(rows.columns(), "column"));
        let line =
            format!("Features: {count} of {width}, {naming}. The search was {}.", fit.search);
        let dominance = rows.dominant_column().map(|column| {
            format!(
                "Warning: feature {} varies so much more than the others that it alone decides the \
                 neighbours. If the units differ, pass --standardize.",
                column + 1
            )
        });
        let mut named = NamedGraph::new(fit.graph, features.names);
        named.summary.layout = features.summary.layout;
        named.summary.origin = [line].into_iter().chain(dominance).collect();
        Ok(named)
    }
}

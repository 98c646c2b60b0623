//! `graphpredict predict`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use gp_batch::{Basis, Prediction};
use gp_graph::{NodeId, Run};
use gp_io::{
    NamedGraph, Names, NodeAttribute, NodeValues, Output, WeightColumn, write_graphml, write_table,
};
use gp_tasks::report::of_prediction;
use gp_tasks::{METHODS, Method};

use super::convert::label_attributes;
use super::multi_label::MultiLabel;
use crate::context::Context;
use crate::options::{self, GraphFile, LabelReading, TreeOptions};
use crate::report::ReportOption;
use crate::summary::{self, counted, percent};

pub const DECIMALS: usize = 4;

/// Label every node, with a confidence
#[derive(Debug, Args)]
#[command(after_help = "\
The table has a row for every node. Its confidence estimates the probability that the label is
right. Its basis is `known` (given), `graph` (predicted) or `prior` (no known label is connected
to it). An output that ends in .graphml is the graph with these attributes, for Gephi or
Cytoscape.

Examples:
  graphpredict predict edges.tsv --labels known.tsv
  graphpredict predict edges.csv.gz --labels known.csv --probabilities --output predicted.csv
  graphpredict predict network.gml --label-attribute party --output predicted.graphml
  graphpredict predict --features embeddings.npy --labels known.tsv --report predicted.html
  graphpredict predict edges.tsv --labels known.tsv --explain alice
  graphpredict predict edges.tsv --labels known.tsv --method wta --trees 51")]
pub struct Predict {
    #[command(flatten)]
    graph: GraphFile,
    /// The known labels: rows of a node and its label
    #[arg(long, value_name = "KNOWN", required_unless_present = "label_attribute")]
    labels: Option<PathBuf>,
    /// How to predict
    #[arg(long, value_parser = options::methods(), default_value = METHODS[0].name,
          default_value_if("numeric", "true", "harmonic"))]
    method: &'static Method,
    /// Add a column p_CLASS for each class
    #[arg(long)]
    probabilities: bool,
    /// Take the labels as real numbers, and predict one for every node; the method is harmonic
    #[arg(long, conflicts_with_all = ["probabilities", "report"])]
    numeric: bool,
    /// A node may have several labels, one a row; each class is predicted on its own
    #[arg(long, conflicts_with_all = ["numeric", "report"])]
    multi_label: bool,
    /// The confidence from which a node gets more classes than its likeliest [default: 0.5]
    #[arg(long, value_name = "P", requires = "multi_label")]
    threshold: Option<f32>,
    /// Instead of the labels, list the 20 known nodes that count most for NODE, each with its share
    /// of all that spreads to NODE and its distance in edges
    #[arg(long, value_name = "NODE", allow_negative_numbers = true,
          conflicts_with_all = ["numeric", "multi_label", "probabilities", "report"])]
    explain: Option<String>,
    #[command(flatten)]
    report: ReportOption,
    #[command(flatten)]
    reading: LabelReading,
    #[command(flatten)]
    trees: TreeOptions,
}

impl Predict {
    pub fn run(&self, context: &Context) -> Result<()> {
        ensure!(
            !self.numeric || self.method.name == "harmonic",
            "--numeric needs --method harmonic"
        );
        ensure!(
            self.explain.is_none() || self.method.name == "auto",
            "only the default method explains its answers; leave out --method"
        );
        ensure!(
            self.threshold.is_none_or(|threshold| (0.0..=1.0).contains(&threshold)),
            "--threshold must lie between 0 and 1"
        );
        let (labels, inputs) = (self.labels.as_deref(), self.graph.with(&[&self.labels]));
        let output = context.any_output(&inputs)?;
        if self.numeric || self.multi_label || self.explain.is_some() {
            output.check_table()?;
        }
        output.check_extension(&["graphml"], ".tsv, .csv or .graphml")?;
        let report = self.report.open(context, &output, &inputs)?;
        let predictor = self.method.predictor(&self.trees.method_options());
        if self.multi_label {
            let read =
                |run: &Run| MultiLabel::new(self.reading.read_sets(&self.graph, labels, run)?);
            let job = context.read(read)?;
            return job.predict(context, output, &*predictor, self.threshold, self.probabilities);
        }
        let (named, known) =
            context.read(|run| self.reading.read_both(&self.graph, labels, run))?;
        if self.numeric {
            let path = labels.unwrap_or(self.graph.path());
            return super::numeric::predict(context, output, &named, &known, path);
        } else if let Some(node) = &self.explain {
            return super::explain::run(context, output, (&named, &known), node);
        }
        let prediction =
            context.compute(|run| Ok(predictor.predict(&named.graph, &known.labels, run)?))?;

        let bases = named.graph.nodes().map(|node| prediction.basis(node));
        let mut lines = vec![summary::graph(&named), summary::labels(&known), coverage(bases)];
        lines.extend(expectation(&prediction, known.classes.len()));
        lines.extend(self.trees.unused_by(&[self.method]));
        context.write(|run| {
            report.write((&named, &known.classes), &lines, |heading, network| {
                of_prediction(heading, network, &prediction, run)
            })?;
            match output.extension().as_str() {
                "graphml" => self.write_graph(output, &prediction, &named, &known.classes, run),
                _ => self.write(output, &prediction, &named.names, &known.classes, run),
            }
        })?;
        context.summarise(lines);
        Ok(())
    }

    fn write(
        &self,
        output: Output,
        prediction: &Prediction,
        names: &Names,
        classes: &[String],
        run: &Run,
    ) -> Result<()> {
        let shown = if self.probabilities { classes } else { &[] };
        Ok(write_table(output, &columns(shown), prediction.node_count(), run, |node, cells| {
            let node = NodeId::new(node);
            cells.node(names, node).text(&classes[prediction.label(node)]);
            cells.probability(prediction.confidence(node).into(), DECIMALS);
            cells.text(prediction.basis(node).name());
            for &probability in &prediction.probabilities(node)[..shown.len()] {
                cells.probability(probability.into(), DECIMALS);
            }
        })?)
    }

    /// The graph, with the table's columns as attributes of its nodes.
    fn write_graph(
        &self,
        output: Output,
        prediction: &Prediction,
        named: &NamedGraph,
        classes: &[String],
        run: &Run,
    ) -> Result<()> {
        let scale = 10f64.powi(DECIMALS as i32);
        let rounded = move |probability: f32| (f64::from(probability) * scale).round() / scale;
        let mut attributes = label_attributes(|node| &classes[prediction.label(node)]);
        let mut add =
            |name: &str, values| attributes.push(NodeAttribute { name: name.into(), values });
        add(
            "confidence",
            NodeValues::Number(Box::new(move |node| rounded(prediction.confidence(node)))),
        );
        add("basis", NodeValues::Text(Box::new(|node| prediction.basis(node).name())));
        for (at, class) in classes.iter().enumerate().filter(|_| self.probabilities) {
            let probability = move |node| rounded(prediction.probabilities(node)[at]);
            add(&format!("p_{class}"), NodeValues::Number(Box::new(probability)));
        }
        let weights = WeightColumn::IfWeighted;
        Ok(write_graphml(output, &named.graph, &named.names, weights, &attributes, run)?)
    }
}

/// The columns of the table, with those for the probabilities of `classes`.
pub fn columns(classes: &[String]) -> Vec<String> {
    let usual = ["node", "label", "confidence", "basis"].map(String::from);
    usual.into_iter().chain(classes.iter().map(|class| format!("p_{class}"))).collect()
}

pub fn coverage(bases: impl Iterator<Item = Basis>) -> String {
    let mut counts = [0; 3];
    bases.for_each(|basis| counts[basis as usize] += 1);
    let count = |basis: Basis| counts[basis as usize];
    let line = format!("Predicted {} from the graph.", counted(count(Basis::Graph), "node"));
    match count(Basis::Prior) {
        0 => line,
        unreached => format!(
            "{line} Guessed {} that no known label is connected to.",
            counted(unreached, "node")
        ),
    }
}

/// What accuracy to expect, and a warning when the graph does not help.
fn expectation(prediction: &Prediction, classes: usize) -> Vec<String> {
    /// With fewer held-out labels, even a good method may fail to show a lead.
    const CONCLUSIVE: usize = 30;
    if classes == 1 {
        return vec![
            "Only one class is known, so every node gets it. Label some nodes of another class."
                .into(),
        ];
    }
    let Some(held_out) = prediction.held_out().filter(|tally| tally.is_telling()) else {
        return vec![
            "Expected accuracy: unknown, and the confidences are rough. Testing takes several \
             labels of each class in one component."
                .into(),
        ];
    };
    let (low, high) = held_out.interval();
    let mut lines = vec![format!(
        "Expected accuracy: {} (likely {} to {}), from {}.",
        percent(held_out.accuracy()),
        percent(low),
        percent(high),
        counted(held_out.labels, "held-out label"),
    )];
    let guess = format!("guessing the commonest class ({})", percent(held_out.guessing_accuracy()));
    if held_out.beats_guessing() {
        return lines;
    }
    if held_out.labels < CONCLUSIVE && held_out.right > held_out.commonest {
        lines.push(format!("That is too few labels to be sure of a lead over {guess}."));
    } else {
        lines.push(format!(
            "Warning: as far as these labels show, the graph is no better than {guess}."
        ));
    }
    lines
}

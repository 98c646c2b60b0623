//! `graphpredict convert`

use anyhow::{Result, ensure};
use clap::{ArgMatches, Command};
use gp_io::{WeightColumn, write_graph, write_labels};
use gp_tasks::LabelUse;

use super::context::Context;
use super::{arguments, write};

const DETAILS: &str = "\
The formats are .tsv, .csv, .mtx (Matrix Market), .graphml and .parquet. Each keeps the names, the
weights and the isolated nodes. Edges are written once, without direction, and with similarities.

Examples:
  graphpredict convert network.gexf --output edges.csv
  graphpredict convert books.gml --label-attribute value -o edges.tsv --labels-output all.tsv
  graphpredict convert edges.tsv --labels known.tsv --output network.graphml";

pub fn command() -> Command {
    let labels =
        arguments::file("labels", "Labels to carry along, into GraphML or into --labels-output");
    Command::new("convert")
        .about("Write a graph in another format, chosen by the extension of --output")
        .after_help(DETAILS)
        .args(arguments::of_source(Some(labels)))
        .arg(arguments::file("labels-output", "Write the labels to FILE"))
}

pub fn run(typed: &ArgMatches, context: &Context) -> Result<()> {
    let source = arguments::source(typed)?;
    let inputs = Vec::from_iter([source.path.clone()].into_iter().chain(source.labels.clone()));
    let (output, labels_output) =
        context.graph_and_labels(arguments::path(typed, "labels-output"), &inputs)?;
    let has_labels = source.labels.is_some() || source.label_reading.label_attribute.is_some();
    let holds_labels = has_labels && output.extension() == "graphml";
    ensure!(
        has_labels || labels_output.is_none(),
        "--labels-output needs --labels or --label-attribute"
    );
    ensure!(
        !has_labels || labels_output.is_some() || holds_labels,
        "only GraphML holds labels; pass --labels-output to write them to a file of their own"
    );
    let data = context.read(|run| Ok(source.read(LabelUse::Optional, run)?))?;
    context.compute(|_| Ok(()))?;
    context.write(|run| {
        let (names, labels, classes) = (data.names(), data.labels(), data.classes());
        if holds_labels {
            write::labelled_graph(
                output,
                &data,
                |v| labels[v].map_or("", |it| &classes[it]),
                Vec::new(),
                run,
            )?;
        } else {
            write_graph(output, data.graph(), names, WeightColumn::IfWeighted, run)?;
        }
        Ok(labels_output
            .map_or(Ok(()), |output| write_labels(output, labels, names, classes, run))?)
    })?;
    context.summarise(data.notes(LabelUse::Optional));
    Ok(())
}

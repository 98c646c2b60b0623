//! `graphpredict audit`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gp_io::write_table;
use gp_tasks::audit;

use crate::context::Context;
use crate::options::{GraphFile, LabelReading};
use crate::summary::{self, counted};

const COLUMNS: [&str; 5] = ["node", "label", "suggested", "confidence", "suspicion"];
const DECIMALS: usize = 4;

/// List the known labels that the rest of the graph contradicts, worst first
#[derive(Debug, Args)]
#[command(after_help = "\
Each label is judged by a prediction that has not seen it. `confidence` is the probability of the
suggested class. `suspicion` is the likeliest other class's share of its own probability and the
label's; above 0.5, the label is contradicted. It ranks labels, and is not the chance of an error.

Examples:
  graphpredict audit edges.tsv --labels known.tsv
  graphpredict audit edges.tsv --labels known.tsv --all --output audit.csv")]
pub struct Audit {
    #[command(flatten)]
    graph: GraphFile,
    /// The known labels: rows of a node and its label
    #[arg(long, value_name = "KNOWN", required_unless_present = "label_attribute")]
    labels: Option<PathBuf>,
    /// Also list the labels that the graph agrees with
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    reading: LabelReading,
}

impl Audit {
    pub fn run(&self, context: &Context) -> Result<()> {
        let output = context.output(&self.graph.with(&[&self.labels]))?;
        let (named, known) =
            context.read(|run| self.reading.read_both(&self.graph, self.labels.as_deref(), run))?;
        let findings = context.compute(|run| Ok(audit(&named.graph, &known.labels, run)?))?;
        let contradicted = || findings.iter().filter(|finding| finding.is_contradicted());
        let shown: Vec<_> =
            if self.all { findings.iter().collect() } else { contradicted().collect() };
        context.write(|run| {
            Ok(write_table(output, &COLUMNS, shown.len(), run, |row, cells| {
                let finding = shown[row];
                cells.node(&named.names, finding.node);
                cells.text(&known.classes[finding.label]).text(&known.classes[finding.suggested]);
                cells.probability(finding.confidence.into(), DECIMALS);
                cells.probability(finding.suspicion.into(), DECIMALS);
            })?)
        })?;

        let [wrong, judged] = [contradicted().count(), findings.len()].map(|n| counted(n, "label"));
        let mut line = format!("Judged {judged}. The graph contradicts {wrong}.");
        let sizes = known.labels.class_sizes();
        let alone = contradicted().filter(|finding| sizes[finding.label] == 1).count();
        if alone > 0 {
            let classes = counted(alone, "class");
            line +=
                &format!(" That includes {classes} with one label, which no other can back up.");
        }
        let unjudged = known.labels.known_count() - findings.len();
        if unjudged > 0 {
            let labels = counted(unjudged, "label");
            line += &format!(" Left out {labels} with no connected label to be judged by.");
        }
        context.summarise([summary::graph(&named), summary::labels(&known), line]);
        Ok(())
    }
}

//! Features without a graph, beside logistic regression and the neighbour graph alone.

use std::path::PathBuf;

use anyhow::Result;
use gp_tasks::{Neighbors, Source};
use serde_json::json;

use super::rivals::Rivals;
use super::set::Set;
use super::{BUDGETS, Study, mean};
use crate::shell::target;

/// The set, and the file of texts whose embeddings stand in for its features.
const CASES: [(&str, Option<&str>); 4] = [
    ("usps", None),
    ("pubmed", None),
    ("cora-text", Some("features.csv.gz")),
    ("facebook-pages", Some("names.csv.gz")),
];

pub fn run(study: &mut Study) -> Result<()> {
    let mut rivals = Rivals::start()?;
    for (name, texts) in CASES {
        let embedded = target()?.join(format!("python/{name}.parquet"));
        if let Some(texts) = texts.filter(|_| !embedded.exists()) {
            let arguments =
                json!({ "texts": study.data.join(name).join(texts), "output": embedded });
            rivals.0.call::<()>("embeddings.write", arguments)?;
        }
        let read = |is_graph_only| {
            Set::read_as(study.data, name, |source: &mut Source| {
                (source.path, source.neighbors) = (PathBuf::new(), Neighbors::default());
                source.features = texts.map(|_| embedded.clone()).or(source.features.take());
                source.is_graph_only = is_graph_only;
            })
        };
        let (set, joined, mut leads) = (read(false)?, read(true)?, Vec::new());
        for (budget, training) in BUDGETS {
            let mut trial = |trial| {
                let known = set.draw(training, trial, study.seed)?;
                Ok([
                    set.ours(&known)?,
                    joined.ours(&known)?,
                    rivals.best(&set, &known, &["logistic"])?.0,
                ])
            };
            let trials: Vec<_> = (0..study.trials).map(&mut trial).collect::<Result<_>>()?;
            let [ours, graph, logistic] = [0, 1, 2].map(|at| mean(trials.iter().map(|it| it[at])));
            println!(
                "{name:16} {budget:11} {ours:5.1}; the graph alone {graph:5.1}, logistic {logistic:5.1}"
            );
            leads.push(ours - graph.max(logistic));
        }
        let lead = mean(leads);
        study.targets.check(&format!("{name}: lead {lead:+.2}, at least 0"), lead >= 0.0);
    }
    Ok(())
}

//! `graphpredict online --stream`: one answer for each line.

use std::collections::HashMap;
use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::ArgMatches;
use gp_graph::{ClassId, GraphError, NodeId};
use gp_io::{MAX_ROW_BYTES, Names, escape_controls};
use gp_tasks::gp_online::{Learner, OnlineError};
use gp_tasks::{LabelUse, Online, Source};

use super::{arguments, context};

const USAGE: &str = "write `predict NODE` or `reveal NODE LABEL`";
/// The most words that a node's name may have in a request without tabs.
const MOST_WORDS: usize = 64;

pub fn run(
    source: &Source,
    inputs: &[PathBuf],
    typed: &ArgMatches,
    context: &context::Context,
) -> Result<()> {
    ensure!(
        context.output_path().is_none(),
        "--stream answers on standard output; leave out --output"
    );
    ensure!(
        !inputs.contains(&"-".into()),
        "--stream reads its requests from standard input; give each file a path"
    );
    context.output(&[inputs, &["-".into()]].concat())?;
    let mut options = Online::default();
    arguments::set(&mut options, typed)?;
    let data = context.read(|run| Ok(source.read(LabelUse::Optional, run)?))?;
    let learner =
        context.compute(|run| Ok(options.learner(data.graph(), data.labels(), run)?))?;
    context.summarise(data.notes(LabelUse::Optional));
    let (classes, unknown) = (data.classes().to_vec(), source.label_reading.unknown.as_deref());
    let ids = classes.iter().cloned().zip((0..).map(ClassId::new)).collect();
    Dialogue { learner, names: data.names(), classes, ids, unknown }.serve()
}

struct Dialogue<'a> {
    learner: Box<dyn Learner + 'a>,
    names: &'a Names,
    /// The classes of the label file, and then the others in the order of their arrival.
    classes: Vec<String>,
    ids: HashMap<String, ClassId>,
    /// The label that reveals nothing.
    unknown: Option<&'a str>,
}

impl Dialogue<'_> {
    /// Answers standard input until it ends, or until nobody listens.
    fn serve(mut self) -> Result<()> {
        let (mut input, mut output, mut line) =
            (io::stdin().lock(), io::stdout().lock(), Vec::new());
        while input.by_ref().take(MAX_ROW_BYTES as u64 + 1).read_until(b'\n', &mut line)? > 0 {
            if line.len() > MAX_ROW_BYTES && !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
            }
            let answer = self
                .answer(&line)
                .unwrap_or_else(|error| format!("error\t{}", escape_controls(&error.to_string())));
            match writeln!(output, "{answer}").and_then(|()| output.flush()) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
                written => written.context("cannot write standard output")?,
            }
            line.clear();
        }
        Ok(())
    }

    fn answer(&mut self, line: &[u8]) -> Result<String> {
        ensure!(line.len() <= MAX_ROW_BYTES, "the line is longer than {MAX_ROW_BYTES} bytes");
        let line = str::from_utf8(line).context("the line is not UTF-8")?;
        let line = line.trim_start_matches('\u{feff}').trim_ascii();
        match line.split_once([' ', '\t']).map(|(verb, rest)| (verb, rest.trim_ascii())) {
            Some(("predict", name)) => Ok(match self.learner.predict(self.node(name)?) {
                Some(class) if class.index() < self.classes.len() => {
                    format!("label\t{}", escape_controls(&self.classes[class]))
                }
                _ => "unknown".into(),
            }),
            Some(("reveal", rest)) => {
                let (name, label) = self.split(rest)?;
                self.reveal(name.trim_ascii(), label.trim_ascii()).map(|()| "ok".into())
            }
            _ => bail!("{line:?} is not a request; {USAGE}"),
        }
    }

    fn node(&self, name: &str) -> Result<NodeId> {
        self.names.node(name).with_context(|| format!("node {name:?} is not in the graph"))
    }

    /// Parts a node from its label: at the tab, or else at the one space that follows a node's name.
    fn split<'t>(&self, text: &'t str) -> Result<(&'t str, &'t str)> {
        if let Some((name, label)) = text.split_once('\t') {
            ensure!(!label.trim_ascii().contains('\t'), "there is text after the label; {USAGE}");
            return Ok((name, label));
        }
        let ways = text.match_indices(' ').take(MOST_WORDS).map(|(at, _)| text.split_at(at));
        let mut fitting = ways.filter(|(name, _)| self.names.node(name).is_some());
        ensure!(
            self.names.node(text).is_none() || fitting.clone().next().is_some(),
            "the label is missing; {USAGE}"
        );
        match (fitting.next(), fitting.next()) {
            (Some(parts), None) if self.names.node(text).is_none() => Ok(parts),
            (None, _) => {
                text.rsplit_once(' ').with_context(|| format!("the label is missing; {USAGE}"))
            }
            _ => bail!("cannot tell where the node ends in {text:?}; put a tab before the label"),
        }
    }

    fn reveal(&mut self, name: &str, label: &str) -> Result<()> {
        if self.unknown == Some(label) {
            return self.node(name).map(drop);
        }
        let class = self.ids.get(label).copied().unwrap_or(ClassId::new(self.classes.len()));
        match self.learner.reveal(self.node(name)?, class) {
            Err(OnlineError::Graph(GraphError::ConflictingLabels { first, .. })) => {
                bail!("node {name:?} already has the label {:?}", self.classes[first])
            }
            revealed => revealed?,
        }
        if class.index() == self.classes.len() {
            self.classes.push(label.into());
            self.ids.insert(label.into(), class);
        }
        Ok(())
    }
}

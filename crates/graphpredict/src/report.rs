//! `--report`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use gp_io::{NamedGraph, Output};
use gp_report::{Heading, Network};

use crate::context::Context;

#[derive(Debug, Args)]
pub struct ReportOption {
    /// Also write a self-contained page with pictures
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

/// Where the page goes, if one was asked for, and its title.
pub struct Report(Option<(Output, String)>);

impl ReportOption {
    /// Call it before the work. The first of `inputs` gives the title.
    pub fn open(&self, context: &Context, main: &Output, inputs: &[&Path]) -> Result<Report> {
        let output = context.second_output("--report", self.report.as_deref(), main, inputs)?;
        let is_page = |output: &Output| matches!(&*output.extension(), "html" | "htm");
        ensure!(
            output.as_ref().is_none_or(is_page),
            "--report writes a page; end its name in .html"
        );
        let title = inputs[0].file_name().unwrap_or_default().to_string_lossy();
        Ok(Report(output.map(|output| (output, title.into_owned()))))
    }
}

impl Report {
    /// Call it before the table is written, since a closed pipe ends the program.
    pub fn write<E: Into<anyhow::Error>>(
        self,
        (named, classes): (&NamedGraph, &[String]),
        summary: &[String],
        page: impl FnOnce(&Heading, &Network) -> Result<String, E>,
    ) -> Result<()> {
        let Some((output, title)) = self.0 else { return Ok(()) };
        let network =
            Network { graph: &named.graph, name: &|node| named.names.name(node), classes };
        let summary =
            &Vec::from_iter(summary.iter().flat_map(|part| part.lines().map(String::from)));
        let page = page(&Heading { title: &title, summary }, &network).map_err(Into::into)?;
        Ok(output.write_bytes(page.as_bytes())?)
    }
}

//! `cargo xtask check-bounds`: tries to break the inequalities that the algorithms are sold on.
//!
//! A [`Claim`] measures the two sides of one inequality on one [`Case`]. A [`Section`] lists some
//! claims and searches for cases. To add rows, write a section in `rows/` and list it there.

mod case;
mod claim;
mod instances;
mod learners;
mod orders;
mod report;
mod rows;
mod small;
#[cfg(test)]
mod tests;

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use gp_graph::Seed;

use case::{Case, Written};
use claim::{Check, Claim, Section};
use learners::Learners;

/// Check the theorems, exhaustively on small cases and adversarially on large ones
#[derive(Debug, clap::Args)]
pub struct CheckBounds {
    /// Search larger cases, and more of them
    #[arg(long)]
    thorough: bool,
    /// The seed of the random cases
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print the rows as JSON
    #[arg(long)]
    json: bool,
    /// Also use real graphs: each folder of DIR that has edges.tsv or edges.tsv.gz, and labels.tsv
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Run only this section
    #[arg(long, value_parser = clap::builder::PossibleValuesParser::new(rows::SECTIONS.iter().map(|section| section.name)))]
    only: Option<String>,
    /// Measure one case that a failed run printed
    #[arg(long, value_name = "CASE", exclusive = true)]
    replay: Option<String>,
}

impl CheckBounds {
    pub fn run(&self) -> Result<()> {
        if let Some(text) = &self.replay {
            panic::set_hook(Box::new(|_| {}));
            let sides = replay(text, &Learners::REAL)?;
            println!("left side {}, right side {}", sides.left, sides.right);
            ensure!(sides.holds(), "the inequality is violated");
            return Ok(());
        }
        let real =
            self.data.as_deref().map(instances::real_graphs).transpose()?.unwrap_or_default();
        let check = Check {
            thorough: self.thorough,
            seed: Seed(self.seed),
            learners: Learners::REAL,
            real,
        };
        let mut lines = Vec::new();
        for section in rows::SECTIONS {
            if self.only.as_ref().is_none_or(|only| only == section.name) {
                let start = std::time::Instant::now();
                lines.extend(report::search(section, &check)?);
                eprintln!("{}: {:.1} s", section.name, start.elapsed().as_secs_f64());
            }
        }
        if self.json {
            println!("{}", serde_json::to_string_pretty(&lines)?);
        } else {
            print!("{}", report::table(&lines));
        }
        let failed = lines.iter().filter(|line| line.verdict != report::Verdict::Holds).count();
        ensure!(failed == 0, "{failed} of {} rows failed", lines.len());
        Ok(())
    }
}

fn replay(text: &str, learners: &Learners) -> Result<claim::Sides> {
    let written: Written = serde_json::from_str(text).context("that is not a printed case")?;
    let mut claims = rows::SECTIONS.iter().flat_map(|section| section.claims);
    let claim = claims.find(|claim| claim.name == written.row);
    let claim = claim.with_context(|| format!("no row is called {:?}", written.row))?;
    let case = written.read()?;
    // A row relies on what its own search gives it, such as a tree; an edited case may lack that.
    panic::catch_unwind(AssertUnwindSafe(|| (claim.measure)(&case, learners))).map_err(|panic| {
        let cause = panic.downcast_ref().map(String::as_str).or(panic.downcast_ref().copied());
        anyhow!("the row {:?} cannot measure this case: {}", claim.name, cause.unwrap_or_default())
    })?
}

//! `cargo xtask rank`: rankings from seeds beside the peers', and whether their statistics hold.

mod chance;
mod negatives;
mod sample;
mod seeds;
mod speed;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use gp_graph::Seed;

use crate::targets::Targets;

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Part {
    /// Average precision from seeds alone
    Seeds,
    /// The same with features and known negatives, beside LightGBM
    Negatives,
    /// Warnings and discoveries with random seeds, and the range of the recall with real ones
    Chance,
    /// Many sets, and one set on a large graph
    Speed,
}

/// Measure `rank` beside its peers, and fail when a target is missed
#[derive(Debug, Args)]
pub struct Ranking {
    /// The parts to run [default: all]
    parts: Vec<Part>,
    /// The folder of real graphs
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// The number of draws of the hidden members, or of the known labels
    #[arg(long, default_value_t = 3)]
    trials: usize,
    /// The seed of those draws
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Ranking {
    pub fn run(self) -> Result<()> {
        let mut targets = Targets::default();
        for part in if self.parts.is_empty() { Part::value_variants() } else { &self.parts } {
            println!("\n== {part:?}");
            match part {
                Part::Seeds => seeds::run(&self, &mut targets),
                Part::Negatives => negatives::run(&self, &mut targets),
                Part::Chance => chance::run(&self, &mut targets),
                Part::Speed => speed::run(&self, &mut targets),
            }?;
        }
        targets.finish()
    }

    fn seed(&self, set: &str) -> Seed {
        Seed(self.seed).child(set, 0)
    }
}

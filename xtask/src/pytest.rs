//! `cargo xtask pytest`

use anyhow::Result;
use clap::Args;

use crate::shell::{command, install_package, python_with, run, target};

/// Install the Python package into an environment of its own, and test it
#[derive(Debug, Args)]
pub struct Pytest;

impl Pytest {
    pub fn run(&self) -> Result<()> {
        let python = python_with("tests", "crates/gp-python/tests/requirements.txt")?;
        install_package(&python, "dev")?;
        // The tests compare with the command line. This is the build of it that `cargo test` makes.
        run(&mut command("cargo", "test --quiet --workspace --no-run"))?;
        let program = target()?.join("debug/graphpredict-under-test");
        run(command(python, "-m pytest --quiet crates/gp-python")
            .env("GRAPHPREDICT_PROGRAM", program))
    }
}

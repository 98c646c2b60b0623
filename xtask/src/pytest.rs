//! `cargo xtask pytest`

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::shell::{command, install_package, python_with, root, run, target};

/// Test the Python package, in an environment of its own
#[derive(Debug, Args)]
pub struct Pytest {
    /// Install it with pip, which builds the libraries once more, and not from the tests' build
    #[arg(long)]
    install: bool,
}

impl Pytest {
    pub fn run(&self) -> Result<()> {
        let python = python_with("tests", "crates/gp-python/tests/requirements.txt")?;
        // The tests compare with the command line. This is the build of it that `cargo test` makes.
        run(&mut command("cargo", "build --quiet --workspace --all-targets"))?;
        let mut pytest = command(&python, "-m pytest --quiet crates/gp-python");
        match self.install {
            true => install_package(&python, "dev")?,
            false => _ = pytest.env("PYTHONPATH", staged()?),
        }
        run(pytest.env("GRAPHPREDICT_PROGRAM", target()?.join("debug/graphpredict-under-test")))
    }
}

/// A folder that holds the package, with the compiled half that the tests' build has made.
fn staged() -> Result<PathBuf> {
    let folder = target()?.join("python/staged");
    let package = folder.join("graphpredict");
    _ = fs::remove_dir_all(&package);
    fs::create_dir_all(&package)?;
    for entry in fs::read_dir(root().join("crates/gp-python/python/graphpredict"))? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            fs::copy(entry.path(), package.join(entry.file_name()))?;
        }
    }
    let library = target()?.join(format!("debug/{DLL_PREFIX}_core{DLL_SUFFIX}"));
    fs::copy(library, package.join(if cfg!(windows) { "_core.pyd" } else { "_core.abi3.so" }))?;
    Ok(folder)
}

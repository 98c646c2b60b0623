//! The other libraries, which run on one thread in a Python process of their own.
//!
//! A call names a function in `xtask/peers`. Its arguments and its result are JSON, and large
//! arrays travel as files.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Stdio};

use anyhow::{Context, Result};
use bytemuck::Pod;
use gp_graph::{Graph, Labels};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::shell::{command, python_with, root, target};

pub struct Peers {
    process: Child,
    answers: BufReader<ChildStdout>,
    scratch: TempDir,
    files: usize,
}

impl Peers {
    /// The Python that has the peers.
    pub fn python() -> Result<PathBuf> {
        python_with("libraries", "xtask/peers/libraries.txt")
    }

    /// Starts Python, after installing the peers if need be.
    pub fn start() -> Result<Self> {
        Self::start_with(Self::python()?)
    }

    /// Starts the `python` of another environment.
    pub fn start_with(python: PathBuf) -> Result<Self> {
        let mut python = command(python, "xtask/peers/serve.py");
        for pool in ["OMP", "OPENBLAS", "MKL", "NUMBA"] {
            python.env(format!("{pool}_NUM_THREADS"), "1");
        }
        let mut process = python.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(process.stdout.take().context("no pipe from Python")?);
        Ok(Self { process, answers, scratch: TempDir::new()?, files: 0 })
    }

    /// Calls `module.function` with keyword `arguments`.
    pub fn call<T: DeserializeOwned>(&mut self, function: &str, arguments: Value) -> Result<T> {
        let requests = self.process.stdin.as_mut().context("no pipe to Python")?;
        writeln!(requests, "{}", json!({ "function": function, "arguments": arguments }))?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        serde_json::from_str(&answer).with_context(|| format!("{function} failed in Python"))
    }

    /// A fresh path in a folder that goes when the peers do.
    pub fn scratch_path(&mut self, extension: &str) -> PathBuf {
        self.files += 1;
        self.scratch.path().join(format!("{}.{extension}", self.files))
    }

    /// Hands over an array, for `numpy.fromfile`.
    pub fn array<T: Pod>(&mut self, values: &[T]) -> Result<Value> {
        let path = self.scratch_path("bin");
        std::fs::write(&path, bytemuck::cast_slice(values))?;
        Ok(json!(path))
    }

    /// Hands over a graph, for `inputs.matrix`.
    pub fn graph(&mut self, graph: &Graph) -> Result<Value> {
        let weights = graph.weights().map(|weights| self.array(weights)).transpose()?;
        Ok(json!([self.array(graph.offsets())?, self.array(graph.targets())?, weights]))
    }

    /// Hands over labels, for `inputs.labels`.
    pub fn labels(&mut self, labels: &Labels) -> Result<Value> {
        let classes = labels.as_slice().iter().map(|class| class.map_or(-1, |c| c.index() as i32));
        self.array(&classes.collect::<Vec<_>>())
    }
}

impl Drop for Peers {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.process.wait();
    }
}

/// What `measure` gives. Peers take minutes, so that is kept for as long as their `code` and the `key`
/// stay the same.
pub fn kept<T: Serialize + DeserializeOwned>(
    code: &[&str],
    key: impl Hash,
    measure: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let mut hasher = DefaultHasher::new();
    let code = code.iter().map(|file| std::fs::read(root().join("xtask/peers").join(file)).ok());
    (Vec::from_iter(code), key).hash(&mut hasher);
    let path = target()?.join(format!("python/scores-{:x}.json", hasher.finish()));
    if !path.exists() {
        std::fs::write(&path, json!(measure()?).to_string())?;
    }
    Ok(serde_json::from_slice(&std::fs::read(path)?)?)
}

/// How a peer's classifier did on the hidden nodes.
#[derive(Debug, Clone, Copy, serde::Deserialize)]
pub struct Classified {
    pub accuracy: f64,
    pub seconds: f64,
}

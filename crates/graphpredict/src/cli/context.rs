//! What every command works with: the common options, its threads, its phases and its output.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use clap::Args;
use gp_graph::Run;
use gp_io::{Input, Output, escape_controls};
use same_file::Handle;

use super::console::{Bar, say};

const MOST_THREADS: i64 = 1024;

#[derive(Debug, Args)]
#[command(next_help_heading = "Common options")]
pub struct GlobalOptions {
    /// Write to FILE, not standard output; its extension chooses the format, and .gz or .zst compresses
    #[arg(long, short, global = true, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The seed of all random choices
    #[arg(long, global = true, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The number of threads; it never changes a result [default: all cores]
    #[arg(long, global = true, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
    /// Print no progress bar and no summary
    #[arg(long, short, global = true)]
    quiet: bool,
    /// Print the seconds taken to read, compute and write
    #[arg(long, global = true)]
    timings: bool,
}

pub struct Context {
    options: GlobalOptions,
    bar: Bar,
}

impl Context {
    /// Runs `command` on the threads that the options ask for.
    pub fn run_with(
        options: GlobalOptions,
        command: impl FnOnce(&Self) -> Result<()> + Send,
    ) -> Result<()> {
        let threads = options.threads.map_or(0, usize::from);
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build()?;
        let context = Self { bar: Bar::new(!options.quiet), options };
        pool.install(|| command(&context))
    }

    /// Where a graph goes, and where its labels go if `--labels-output` has a `path`.
    pub fn graph_and_labels(
        &self,
        path: Option<PathBuf>,
        inputs: &[PathBuf],
    ) -> Result<(Output, Option<Output>)> {
        let graph = self.output(inputs)?;
        graph.check_graph()?;
        let labels = self.second_output("--labels-output", path, &graph, inputs)?;
        labels.as_ref().map(Output::check_table).transpose()?;
        Ok((graph, labels))
    }

    /// Opens a file that `option` asks for beside the `main` output.
    pub fn second_output(
        &self,
        option: &str,
        path: Option<PathBuf>,
        main: &Output,
        inputs: &[PathBuf],
    ) -> Result<Option<Output>> {
        let Some(path) = path else { return Ok(None) };
        let output = create_apart_from(&path, inputs)?;
        let written = |path| file_at(path, Handle::stdout);
        let is_shared = written(&path).is_some_and(|it| Some(it) == written(self.main_path()));
        ensure!(
            !is_shared && !output.has_target_of(main),
            "--output and {option} name the same file; choose two names"
        );
        Ok(Some(output))
    }

    /// Opens where the result goes. Call it before the work, so that a bad path fails at once.
    pub fn output(&self, inputs: &[PathBuf]) -> Result<Output> {
        let from_stdin = inputs.iter().filter(|path| *path == Path::new("-")).count();
        ensure!(
            from_stdin <= 1,
            "only one file can be read from standard input; give the other a path"
        );
        create_apart_from(self.main_path(), inputs)
    }

    fn main_path(&self) -> &Path {
        self.output_path().unwrap_or(Path::new("-"))
    }

    /// The path of `--output`, unless the result goes to standard output.
    pub fn output_path(&self) -> Option<&Path> {
        self.options.output.as_deref().filter(|path| *path != Path::new("-"))
    }

    /// The phase that reads the input.
    pub fn read<T>(&self, work: impl FnOnce(&Run) -> Result<T>) -> Result<T> {
        self.phase("read", true, work)
    }

    /// The phase that does the job.
    pub fn compute<T>(&self, work: impl FnOnce(&Run) -> Result<T>) -> Result<T> {
        self.phase("compute", true, work)
    }

    /// The phase that writes the result. A bar would garble a table on the same screen.
    pub fn write<T>(&self, work: impl FnOnce(&Run) -> Result<T>) -> Result<T> {
        self.phase("write", self.output_path().is_some() || !io::stdout().is_terminal(), work)
    }

    fn phase<T>(
        &self,
        name: &str,
        shows_bar: bool,
        work: impl FnOnce(&Run) -> Result<T>,
    ) -> Result<T> {
        let run = Run::seeded(self.options.seed);
        let start = Instant::now();
        let result = work(&if shows_bar { run.with_progress(&self.bar) } else { run });
        self.bar.clear();
        if self.options.timings && result.is_ok() {
            say(format_args!("{name}\t{:.6}", start.elapsed().as_secs_f64()));
        }
        result
    }

    /// Prints the summary, which comes last so that it stays on the screen.
    pub fn summarise(&self, lines: impl IntoIterator<Item = impl Display>) {
        if !self.options.quiet {
            lines.into_iter().for_each(say);
        }
    }
}

/// Opens `path` for writing, unless that would change a file that one of the `inputs` reads.
fn create_apart_from(path: &Path, inputs: &[PathBuf]) -> Result<Output> {
    let is_input = |written| {
        let mut read = inputs.iter().flat_map(|input| files_of(input));
        read.any(|path| file_at(&path, Handle::stdin).as_ref() == Some(&written))
    };
    if file_at(path, Handle::stdout).is_some_and(is_input) {
        ensure!(path != "-", "standard output goes into an input file; send it to another");
        let name = escape_controls(&path.to_string_lossy());
        bail!("writing {name} would replace an input file; choose another name");
    }
    Ok(Output::create(path)?)
}

/// The files that an input may stand for: itself, the workbook of `BOOK#Sheet`, or a folder's parts.
fn files_of(input: &Path) -> Vec<PathBuf> {
    if let Ok(entries) = input.read_dir() {
        let paths = entries.flatten().map(|entry| entry.path());
        let parts = |it: PathBuf| if it.is_symlink() { vec![it] } else { files_of(&it) };
        return paths.flat_map(parts).collect();
    }
    vec![Input::split_path(input).0.to_owned()]
}

/// The regular file at `path`, or for `-` behind the `standard` stream. Terminals and pipes have
/// nothing to lose, and opening one could block.
fn file_at(path: &Path, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    let handle =
        if path == "-" { standard() } else { Handle::from_path(path.is_file().then_some(path)?) };
    handle.ok().filter(|it| it.as_file().metadata().is_ok_and(|it| it.is_file()))
}

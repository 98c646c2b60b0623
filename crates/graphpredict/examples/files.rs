//! Several tasks on files, which share one fitted model: `cargo run --example files EDGES LABELS`.

use graphpredict::gp_io::Output;
use graphpredict::{Audit, LabelUse, Predict, Run, Select, Source, Task};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut paths = std::env::args_os().skip(1).map(Into::into);
    let path = paths.next().ok_or("give a file of edges and a file of labels")?;
    let run = Run::default();
    let data =
        Source { path, labels: paths.next(), ..Source::default() }.read(LabelUse::Classes, &run)?;

    let select = Select { budget: Some(3), ..Select::default() };
    let tasks: [&dyn Task; 3] = [&Predict::default(), &Audit::default(), &select];
    for task in tasks {
        let outcome = task.run(&data, &run)?;
        outcome.table.write(Output::stdout(), &data, &run)?;
        outcome.notes.iter().for_each(|note| eprintln!("{note}"));
    }
    Ok(())
}

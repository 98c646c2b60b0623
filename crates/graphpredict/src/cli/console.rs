//! Standard error: messages, and the progress bar.

use std::fmt::Display;
use std::io::Write;
use std::ops::ControlFlow;

use gp_graph::Progress;
use indicatif::{ProgressBar, ProgressStyle};

/// Prints one line. Nothing can be done when standard error is closed, so that is no failure.
pub fn say(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// The Parquet library panics on some damaged pages. `gp-io` turns that into an ordinary error, so
/// the panic's own report would only be noise.
pub fn hush_parquet_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("parquet-")) {
            report(panic);
        }
    }));
}

/// One bar for whatever stage is running. It shows only on a terminal.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new(visible: bool) -> Self {
        let style = ProgressStyle::with_template("{msg:20} {bar:40} {percent:>3}%");
        let bar = if visible { ProgressBar::no_length() } else { ProgressBar::hidden() };
        Self(bar.with_style(style.expect("the template is valid")))
    }

    /// Takes the bar off the screen, until the next report.
    pub fn clear(&self) {
        self.0.finish_and_clear();
    }
}

impl Progress for Bar {
    fn report(&self, stage: &str, done: u64, total: u64) -> ControlFlow<()> {
        if !self.0.is_hidden() {
            if self.0.is_finished() {
                self.0.reset();
            }
            self.0.set_message(stage.to_owned());
            self.0.set_length(if total == 0 { u64::MAX } else { total });
            self.0.set_position(done);
        }
        ControlFlow::Continue(())
    }
}

//! Standard error: messages, and the progress bar.

use std::fmt::Display;
use std::io::Write;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use gp_graph::Progress;
use indicatif::{ProgressBar, ProgressStyle};

/// The exit code of any error.
pub const FAILURE: u8 = 2;

/// Prints one line. Nothing can be done when standard error is closed, so that is no failure.
pub fn say(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// The libraries that read files panic on some damaged ones. `gp-io` turns that into an ordinary error, so
/// the panic's own report would only be noise.
pub fn hush_reading_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let file = panic.location().map_or("", |place| place.file());
        if !["parquet-", "arrow-", "calamine-", "npyz-"].iter().any(|it| file.contains(it)) {
            report(panic);
        }
    }));
}

/// One bar for whatever stage is running. It shows only on a terminal.
pub struct Bar {
    bar: ProgressBar,
    /// The thousandths that were done at the last report. Some stages report every few nanoseconds.
    shown: AtomicU64,
}

impl Bar {
    pub fn new(visible: bool) -> Self {
        let style = ProgressStyle::with_template("{msg:20} {bar:40} {percent:>3}%");
        let bar = if visible { ProgressBar::no_length() } else { ProgressBar::hidden() };
        Self { bar: bar.with_style(style.expect("the template is valid")), shown: 0.into() }
    }

    /// Takes the bar off the screen, until the next report.
    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

impl Progress for Bar {
    fn report(&self, stage: &str, done: u64, total: u64) -> ControlFlow<()> {
        let share = done.saturating_mul(1000).checked_div(total).unwrap_or(0);
        if done > 0 && total > 0 && share == self.shown.load(Relaxed) {
            return ControlFlow::Continue(());
        }
        self.shown.store(share, Relaxed);
        if !self.bar.is_hidden() {
            if self.bar.is_finished() {
                self.bar.reset();
            }
            self.bar.set_message(stage.to_owned());
            self.bar.set_length(if total == 0 { u64::MAX } else { total });
            self.bar.set_position(done);
        }
        ControlFlow::Continue(())
    }
}

//! Why a file could not be written.

use std::io;

use gp_graph::Cancelled;

use crate::text::{escape_controls, shown};

/// Why a file was not written. A file that was there before is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The system refused.
    #[error("cannot write {}: {error}", escape_controls(.file))]
    Io {
        /// The path, or `standard output`.
        file: String,
        /// The system's reason.
        error: io::Error,
    },
    /// The extension promises a format that cannot hold the result, or is not written.
    #[error(
        "{} would not be what its extension says; end the name in {choices}",
        escape_controls(.file)
    )]
    OtherFormat {
        /// The path.
        file: String,
        /// The extensions that would do.
        choices: &'static str,
    },
    /// A name or a label has a character that XML forbids.
    #[error("GraphML and GEXF cannot hold the control character in {}; write a table instead", shown(.0))]
    NotXml(String),
    /// The run's listener asked to stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl WriteError {
    /// Whether the reader of a pipe went away, as `head` does. That deserves no message.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Io { error, .. } if error.kind() == io::ErrorKind::BrokenPipe)
    }
}

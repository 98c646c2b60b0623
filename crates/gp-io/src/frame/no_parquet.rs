//! What a build without the feature `parquet` says to such a file.

use super::columns::Frame;
use crate::error::Cause;

pub(crate) fn at(_: impl Sized) -> Result<Frame, Cause> {
    Err(Cause::OtherFormat { format: "Parquet", remedy: "build gp-io with its feature `parquet`" })
}

pub(crate) use at as of_bytes;

//! Counts the bytes that are read, and limits what they may unpack to.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use gp_graph::{Cancelled, Run};

use crate::error::{Cause, malformed};

/// Any file may unpack to so much, and beyond that to so many times its size.
pub(crate) const FREE_BYTES: u64 = 128 << 20;
const MOST_RATIO: u64 = 300;

pub(crate) type Reader = Box<dyn Read + Send>;

/// Refuses a compression bomb.
pub(crate) fn check_unpacked(unpacked: u64, stored: u64) -> Result<(), Cause> {
    if unpacked.saturating_sub(FREE_BYTES) / MOST_RATIO <= stored {
        return Ok(());
    }
    Err(malformed!(
        "{stored} bytes unpack to {unpacked}, past the limit of {MOST_RATIO} times as many and \
         another {FREE_BYTES}; if the file is sound, store it without compression"
    ))
}

/// Stored bytes read so far, out of a `total` that is 0 for a pipe.
#[derive(Clone, Default)]
pub(crate) struct Gauge {
    done: Arc<AtomicU64>,
    total: u64,
}

impl Gauge {
    /// A gauge, and the `stored` bytes as they move it.
    pub fn on(stored: Reader, total: u64) -> (Self, Reader) {
        let gauge = Self { done: Arc::default(), total };
        let done = gauge.done.clone();
        let note = move |count| {
            done.store(count, Ordering::Relaxed);
            Ok(())
        };
        (gauge, Box::new(Counted(stored, 0, note)))
    }

    /// What `unpacked` gives, for as long as that is in proportion to the stored bytes.
    pub fn limit(&self, unpacked: impl Read + Send + 'static) -> Reader {
        let done = self.done.clone();
        Box::new(Counted(unpacked, 0, move |count| {
            check_unpacked(count, done.load(Ordering::Relaxed))
        }))
    }

    pub fn report(&self, run: &Run) -> Result<(), Cancelled> {
        run.report("reading", self.done.load(Ordering::Relaxed), self.total)
    }
}

/// A reader, the number of bytes that it has given, and what is told of that number.
struct Counted<R, F>(R, u64, F);

impl<R: Read, F: Fn(u64) -> Result<(), Cause>> Read for Counted<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1 += count as u64;
        self.2(self.1).map(|()| count).map_err(io::Error::other)
    }
}

//! Text that streams by, and its lines.

use std::io::{self, Cursor, Read};
use std::str::FromStr;

use encoding_rs_io::DecodeReaderBytesBuilder;
use gp_graph::{Cancelled, Run};
use memchr::{memchr2, memrchr2};

use crate::error::{Cause, Fault};
use crate::text::MAX_ROW_BYTES;
use crate::unpack::{Gauge, Reader};

/// The limit on a row of METIS and on a piece of XML, which may be a hub or a picture.
pub(crate) const MAX_PIECE_BYTES: usize = 16 << 20;

const REFILL_BYTES: usize = 128 << 10;

/// How a text without a byte-order mark is encoded. It parses from a label such as `latin1`,
/// `windows-1252`, `shift_jis` or `utf-16le`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = Cause;

    fn from_str(label: &str) -> Result<Self, Cause> {
        // Python writes `latin-1` and `utf_16le`.
        let spellings = [label.to_owned(), label.replace(['-', '_'], ""), label.replace('_', "-")];
        let known =
            |label: &String| encoding_rs::Encoding::for_label_no_replacement(label.as_ref());
        spellings
            .iter()
            .find_map(known)
            .map(Self)
            .ok_or_else(|| Cause::NoSuchEncoding(label.into()))
    }
}

/// A window on a text. At first it shows a little more than [`MAX_ROW_BYTES`], to be judged by.
pub(crate) struct Stream {
    reader: Reader,
    gauge: Gauge,
    buffer: Vec<u8>,
    /// How much of the buffer has been passed.
    at: usize,
    /// The line on which the buffer starts.
    line: u64,
    at_end: bool,
    /// Whether a byte-order mark or the caller has settled the encoding.
    has_encoding: bool,
}

impl Stream {
    pub fn new(
        bytes: Reader,
        gauge: Gauge,
        encoding: Option<Encoding>,
        is_marked: bool,
    ) -> io::Result<Self> {
        // Bytes that should be UTF-8 pass as they are, so that a bad one is found and not replaced.
        let decoder = encoding.map(|e| e.0).filter(|&e| e != encoding_rs::UTF_8 && !is_marked);
        let mut builder = DecodeReaderBytesBuilder::new();
        let reader = builder.encoding(decoder).utf8_passthru(true).strip_bom(true).build(bytes);
        let mut stream = Self {
            reader: Box::new(reader),
            gauge,
            buffer: Vec::new(),
            at: 0,
            line: 1,
            at_end: false,
            has_encoding: is_marked || encoding.is_some(),
        };
        stream.read_more(MAX_ROW_BYTES + 2)?;
        Ok(stream)
    }

    pub fn of_text(text: Vec<u8>) -> io::Result<Self> {
        Self::new(Box::new(Cursor::new(text)), Gauge::default(), None, true)
    }

    /// The untouched stream again, in the encoding that its text declares.
    pub fn declared_as(self, encoding: Encoding) -> io::Result<Self> {
        if self.has_encoding || encoding.0.output_encoding() == encoding_rs::UTF_8 {
            return Ok(self);
        }
        let bytes = Box::new(Cursor::new(self.buffer).chain(self.reader));
        Self::new(bytes, self.gauge, Some(encoding), false)
    }

    /// What is in the window and has not been passed.
    #[inline]
    pub fn rest(&self) -> &[u8] {
        &self.buffer[self.at..]
    }

    /// The same, less a last line that goes on beyond the window.
    pub fn whole_lines(&self) -> &[u8] {
        let rest = self.rest();
        if self.at_end { rest } else { &rest[..last_line_end(rest).unwrap_or(0)] }
    }

    /// Whether the text ends where the window does.
    #[inline]
    pub fn is_whole(&self) -> bool {
        self.at_end
    }

    #[inline]
    pub fn advance(&mut self, len: usize) {
        self.at += len;
    }

    /// The last `len` bytes that were passed, if there has been no refill since.
    #[inline]
    pub fn behind(&self, len: usize) -> &[u8] {
        &self.buffer[self.at - len..self.at]
    }

    /// The line on which the rest starts. Counting takes time.
    pub fn line(&self) -> u64 {
        self.line + count_lines(&self.buffer[..self.at])
    }

    /// Moves the window on. The rest is an unfinished row or value, and so must not be long.
    pub fn refill(&mut self) -> Result<(), Cause> {
        if self.rest().len() > MAX_ROW_BYTES + 1 {
            return Err(Cause::RowTooLong(MAX_ROW_BYTES));
        }
        // A CR stays with its LF, so that the two count as one line end.
        let passed = self.at - usize::from(self.buffer[..self.at].ends_with(b"\r"));
        self.line += count_lines(&self.buffer[..passed]);
        self.buffer.drain(..passed);
        self.at -= passed;
        Ok(self.read_more(REFILL_BYTES)?)
    }

    fn read_more(&mut self, len: usize) -> io::Result<()> {
        if !self.at_end {
            self.buffer.reserve(len);
            self.at_end =
                self.reader.by_ref().take(len as u64).read_to_end(&mut self.buffer)? < len;
        }
        Ok(())
    }

    /// Appends the next `len` bytes to `text`, or all that are left, and says how many. Lines are
    /// no longer counted.
    pub fn hand_over(&mut self, len: usize, text: &mut Vec<u8>) -> io::Result<usize> {
        let at_hand = len.min(self.rest().len());
        text.reserve(len);
        text.extend_from_slice(&self.rest()[..at_hand]);
        self.advance(at_hand);
        let wanted = if self.at_end { 0 } else { len - at_hand };
        Ok(at_hand + self.reader.by_ref().take(wanted as u64).read_to_end(text)?)
    }

    /// Shows `visit` each line that is not blank, without the blanks around it, for as long as it
    /// answers `true`.
    pub fn each_line(
        &mut self,
        run: &Run,
        mut visit: impl FnMut(&[u8]) -> Result<bool, Cause>,
    ) -> Result<(), Fault> {
        self.each_numbered_line(run, |line, _| visit(line))
    }

    /// The same, and `visit` can ask for the number of its line.
    pub fn each_numbered_line(
        &mut self,
        run: &Run,
        mut visit: impl FnMut(&[u8], &dyn Fn() -> u64) -> Result<bool, Cause>,
    ) -> Result<(), Fault> {
        loop {
            let rest = self.rest();
            let (len, with_end) = match memchr2(b'\n', b'\r', rest) {
                Some(end) if end + 1 < rest.len() || self.at_end => {
                    (end, end + 1 + usize::from(rest[end..].starts_with(b"\r\n")))
                }
                None if self.at_end && rest.is_empty() => return Ok(()),
                None if self.at_end => (rest.len(), rest.len()),
                _ => {
                    self.report(run)?;
                    self.refill().map_err(|cause| cause.at(self.line()))?;
                    continue;
                }
            };
            let line = rest[..len].trim_ascii();
            let goes_on = line.is_empty()
                || visit(line, &|| self.line()).map_err(|cause| cause.at(self.line()))?;
            self.advance(with_end);
            if !goes_on {
                return Ok(());
            }
        }
    }

    pub fn report(&self, run: &Run) -> Result<(), Cancelled> {
        self.gauge.report(run)
    }
}

#[inline]
pub(crate) fn utf8(bytes: &[u8]) -> Result<&str, Cause> {
    str::from_utf8(bytes).map_err(|_| Cause::NotUtf8)
}

#[inline]
pub(crate) fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// The number of line ends, which are LF, CRLF or a bare CR.
pub(crate) fn count_lines(text: &[u8]) -> u64 {
    let is_bare = |&at: &usize| text.get(at + 1) != Some(&b'\n');
    let bare_returns = memchr::memchr_iter(b'\r', text).filter(is_bare).count();
    (memchr::memchr_iter(b'\n', text).count() + bare_returns) as u64
}

/// The offset after the last line end. A final CR does not count, since its LF may follow.
pub(crate) fn last_line_end(text: &[u8]) -> Option<usize> {
    memrchr2(b'\n', b'\r', text.strip_suffix(b"\r").unwrap_or(text)).map(|at| at + 1)
}

/// The lines that are not blank, each with the offset at which it starts.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let located = text.split(|&byte| is_line_end(byte)).scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len() + 1);
        Some((start, line.trim_ascii()))
    });
    located.filter(|(_, line)| !line.is_empty())
}

pub(crate) fn is_comment(line: &[u8]) -> bool {
    matches!(line, [b'#' | b'%', ..])
}

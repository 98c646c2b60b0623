//! Reads words and numbers that are separated by blanks.

use crate::error::{Cause, Fault, malformed};
use crate::names::{leading_decimal, leading_number};
use crate::stream::is_line_end;
use crate::table::Block;
use crate::text::shown_bytes;

/// The rest of a text. Nothing passes the end of a line but [`Words::next_line`].
#[derive(Clone, Copy)]
pub(super) struct Words<'a>(pub &'a [u8]);

impl<'a> Words<'a> {
    /// The first byte of the next word, unless the line ends first.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        while let [b' ' | b'\t', rest @ ..] = self.0 {
            self.0 = rest;
        }
        self.0.first().copied().filter(|&byte| !is_line_end(byte))
    }

    /// The next word, which is empty at the end of the line.
    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        self.peek();
        self.take(self.0.iter().position(|&byte| ends_word(byte)).unwrap_or(self.0.len()))
    }

    /// The next word, or the text between the quotes that come next.
    pub fn phrase(&mut self) -> &'a [u8] {
        if self.peek() != Some(b'"') {
            return self.word();
        }
        // A quote inside a word ends nothing.
        let closes = |&at: &usize| self.0[at] == b'"' && self.ends_at(at + 1);
        match (1..self.0.len()).find(closes) {
            Some(close) => &self.take(close + 1)[1..close],
            None => self.word(),
        }
    }

    /// A whole number, which the message calls `what`.
    #[inline(always)]
    pub fn integer(&mut self, what: &str) -> Result<u64, Cause> {
        self.peek();
        match leading_number(self.0) {
            Some((number, len)) if ends_word(self.0[len]) => {
                self.take(len);
                Ok(number.into())
            }
            _ => self.unusual_integer(what),
        }
    }

    fn unusual_integer(&mut self, what: &str) -> Result<u64, Cause> {
        let word = self.word();
        str::from_utf8(word).ok().and_then(|word| word.parse().ok()).ok_or_else(|| match word {
            [] => malformed!("the line ends where {what} should follow"),
            _ => malformed!("{} stands where {what} should, as a whole number", shown_bytes(word)),
        })
    }

    /// The next word, and its value or NaN.
    #[inline(always)]
    pub fn number(&mut self) -> (&'a [u8], f64) {
        self.peek();
        match leading_decimal(self.0) {
            Some((number, len)) if self.ends_at(len) => (self.take(len), number),
            _ => self.long_number(),
        }
    }

    fn long_number(&mut self) -> (&'a [u8], f64) {
        match fast_float2::parse_partial(self.0) {
            Ok((number, len)) if self.ends_at(len) => (self.take(len), number),
            _ => {
                // Fortran writes 1.5D+03.
                let word = self.word();
                let number = String::from_utf8_lossy(word).replacen(['D', 'd'], "e", 1).parse();
                (word, number.unwrap_or(f64::NAN))
            }
        }
    }

    /// Refuses anything more on this line.
    #[inline(always)]
    pub fn end(&mut self) -> Result<(), Cause> {
        match self.peek() {
            None => Ok(()),
            Some(_) => {
                Err(malformed!("{} stands where the line should end", shown_bytes(self.word())))
            }
        }
    }

    #[inline(always)]
    pub fn next_line(&mut self) {
        self.0 = match self.0 {
            [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] | [b'\r', rest @ ..] => rest,
            text => match memchr::memchr2(b'\n', b'\r', text) {
                Some(end) => &text[end + 1 + usize::from(text[end..].starts_with(b"\r\n"))..],
                None => &[],
            },
        };
    }

    #[inline(always)]
    fn ends_at(&self, len: usize) -> bool {
        self.0.get(len).is_none_or(|&byte| ends_word(byte))
    }

    #[inline(always)]
    fn take(&mut self, len: usize) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(len);
        self.0 = rest;
        taken
    }
}

#[inline(always)]
fn ends_word(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

/// Shows `visit` each line of a block, also the blank ones, starting at offset `from`.
#[inline(always)]
pub(super) fn each_line(
    block: &Block,
    from: usize,
    mut visit: impl FnMut(&mut Words) -> Result<(), Cause>,
) -> Result<(), Fault> {
    let mut words = Words(&block.text()[from..]);
    while !words.0.is_empty() {
        if let Err(cause) = visit(&mut words) {
            return Err(cause.at(block.line_at(block.text().len() - words.0.len())));
        }
        words.next_line();
    }
    Ok(())
}

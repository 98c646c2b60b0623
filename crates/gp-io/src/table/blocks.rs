//! Cuts a stream of text into blocks of whole rows, and shares them out to threads.

use gp_graph::Run;
use memchr::memchr;
use rayon::prelude::*;

use super::rows::{Block, closing_quote};
use crate::error::{Cause, Fault};
use crate::separator::Separator;
use crate::stream::{Stream, count_lines, last_line_end};

/// A block and what is parsed from it fit in the second-level cache.
const BLOCK_BYTES: usize = 128 << 10;

/// Enough for threads to even out their loads between two meetings.
const BLOCKS_PER_THREAD: usize = 8;

pub(crate) struct Blocks {
    stream: Stream,
    /// The separator of a table, whose quoted cells may hold line ends.
    separator: Option<Separator>,
    row_limit: usize,
    /// The start of a row that the last block had no room for, and its line.
    unfinished: Vec<u8>,
    line: u64,
    at_end: bool,
}

impl Blocks {
    pub fn new(stream: Stream, separator: Option<Separator>, row_limit: usize) -> Self {
        let line = stream.line();
        Self { stream, separator, row_limit, unfinished: Vec::new(), line, at_end: false }
    }

    /// Puts the next rows into `block`, and says whether there were any.
    pub(super) fn fill(&mut self, block: &mut Block) -> Result<bool, Fault> {
        let text = block.restart(self.line);
        text.append(&mut self.unfinished);
        while !self.at_end {
            self.at_end = self.stream.hand_over(BLOCK_BYTES, text)? < BLOCK_BYTES;
            if self.at_end {
                break;
            }
            let end = match self.separator {
                Some(separator) => last_row_end(text, separator),
                None => last_line_end(text),
            };
            if let Some(end) = end {
                self.unfinished.extend_from_slice(&text[end..]);
                text.truncate(end);
                break;
            } else if text.len() > self.row_limit + 1 {
                return Err(Cause::RowTooLong(self.row_limit).at(self.line));
            }
        }
        self.line += count_lines(text);
        Ok(!text.is_empty())
    }

    /// Takes every block through three steps, with a `P` that is used again and again.
    ///
    /// All threads but one `parse` a batch of blocks, and may look at `shared`. Meanwhile that one
    /// will `store` the batch before, and read the batch after. Between two batches, `settle` may
    /// change `shared`. Those two steps see the blocks in file order.
    pub fn process<P: Default + Send, S: Sync>(
        mut self,
        run: &Run,
        shared: &mut S,
        parse: impl Fn(&mut Block, &mut P, &S) -> Result<(), Fault> + Sync,
        mut settle: impl FnMut(&Block, &mut P, &mut S) -> Result<(), Fault>,
        mut store: impl FnMut(&P) -> Result<(), Fault> + Send,
    ) -> Result<(), Fault> {
        let (mut parsing, mut parsed) = (Vec::<(Block, P)>::new(), Vec::<(Block, P)>::new());
        loop {
            self.stream.report(run)?;
            let seen = &*shared;
            let (refilled, outcomes): (_, Vec<_>) = rayon::join(
                || {
                    parsed.iter().try_for_each(|(_, piece)| store(piece))?;
                    Ok::<_, Fault>(self.refill(&mut parsed))
                },
                || {
                    let pieces = parsing.par_iter_mut().with_max_len(1);
                    pieces.map(|(block, piece)| parse(block, piece, seen)).collect()
                },
            );
            let refilled = refilled?;
            for ((block, piece), outcome) in parsing.iter_mut().zip(outcomes) {
                outcome.and_then(|()| settle(block, piece, shared))?;
            }
            if let Err(fault) = refilled {
                // A bad row before the failure comes first, however long a batch is.
                parsed.iter_mut().try_for_each(|(block, piece)| parse(block, piece, shared))?;
                return Err(fault);
            }
            std::mem::swap(&mut parsing, &mut parsed);
            if parsing.is_empty() && parsed.is_empty() {
                return Ok(());
            }
        }
    }

    /// Reads the next batch. It is left with the blocks that were filled, also after an error.
    fn refill<P: Default>(&mut self, batch: &mut Vec<(Block, P)>) -> Result<(), Fault> {
        batch.resize_with(BLOCKS_PER_THREAD * rayon::current_num_threads(), Default::default);
        for at in 0..batch.len() {
            let filled = self.fill(&mut batch[at].0);
            if !matches!(filled, Ok(true)) {
                batch.truncate(at);
                return filled.map(drop);
            }
        }
        Ok(())
    }
}

/// The offset after the last line end that is not inside a quoted cell.
fn last_row_end(text: &[u8], separator: Separator) -> Option<usize> {
    let mut quoted = Vec::new();
    let mut from = 0;
    while let Some(quote) = memchr(b'"', &text[from..]).map(|at| from + at) {
        from = quote + 1;
        let before = text[..quote].iter().rfind(|&&byte| !separator.pads(byte));
        if before.is_none_or(|&byte| separator.ends_cell(byte)) {
            from = closing_quote(text, quote).map_or(text.len(), |close| close + 1);
            quoted.push(quote..from);
        }
    }
    let mut end = last_line_end(text)?;
    for cell in quoted.iter().rev() {
        if cell.contains(&(end - 1)) {
            end = last_line_end(&text[..=cell.start])?;
        }
    }
    Some(end)
}

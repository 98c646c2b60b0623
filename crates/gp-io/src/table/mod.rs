//! The table layer: from bytes to rows of cells, for any kind of file.
//!
//! [`Table::open`] looks at the first lines and finds the separator and any header of known names.
//! The reader of each kind of file then chooses its columns from the [`Head`], and takes the rest
//! as [`Block`]s of whole rows, which threads can split into cells independently.

mod blocks;
mod head;
mod numbers;
mod rows;
mod sample;

use std::fmt;

pub(crate) use blocks::Blocks;
pub(crate) use head::{Head, Vocabulary};
pub(crate) use numbers::{Marks, is_number};
pub(crate) use rows::{Block, PADDING, Row, Span};
#[cfg(feature = "parquet")]
pub(crate) use sample::SAMPLE_LINES;
pub(crate) use sample::SampleRow;

use crate::arrays::{Archive, Array};
use crate::error::Fault;
use crate::input::Content;
use crate::stream::{Stream, is_line_end};
use crate::{Cause, Cells, Column, Format, Header, Input};

/// Rows of up to this many bytes are read, and so are this many bytes of leading comments.
pub const MAX_ROW_BYTES: usize = 1 << 20;

/// What stands between the cells of a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    /// One tab.
    Tab,
    /// One semicolon.
    Semicolon,
    /// One comma.
    Comma,
    /// Any run of spaces and tabs.
    Spaces,
}

impl Separator {
    /// Names are least likely to hold the first of these, and most likely the last.
    const ALL: [Self; 4] = [Self::Tab, Self::Semicolon, Self::Comma, Self::Spaces];

    /// The bytes that end a cell.
    pub(crate) fn bytes(self) -> [u8; 2] {
        match self {
            Self::Tab => [b'\t'; 2],
            Self::Semicolon => [b';'; 2],
            Self::Comma => [b','; 2],
            Self::Spaces => [b' ', b'\t'],
        }
    }

    /// Whether `byte` is a blank that may stand around a cell.
    fn pads(self, byte: u8) -> bool {
        matches!(byte, b' ' | b'\t') && !self.bytes().contains(&byte)
    }

    fn ends_cell(self, byte: u8) -> bool {
        is_line_end(byte) || self.bytes().contains(&byte)
    }
}

impl fmt::Display for Separator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tab => "tabs",
            Self::Semicolon => "semicolons",
            Self::Comma => "commas",
            Self::Spaces => "spaces",
        })
    }
}

/// How a file was understood.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Layout {
    /// What separates its cells, if it is a table in text.
    pub separator: Option<Separator>,
    /// Whether a row was taken for the header.
    pub has_header: bool,
    /// The comment and title lines that were skipped.
    pub skipped_lines: usize,
    /// The columns or attributes that were not used.
    pub ignored: Vec<Column>,
}

/// A table of which only the start has been read.
pub(crate) struct Table {
    pub head: Head,
    stream: Stream,
}

impl Table {
    /// A small table of nodes. Parquet and npy are turned into text, so that one reader serves all.
    pub fn open(input: &Input, header: Header, known: &impl Vocabulary) -> Result<Self, Fault> {
        let remedy =
            "a table is needed here; for labels inside a graph file, use --label-attribute";
        let text = match input.open()? {
            Content::Text(stream) => {
                return match Format::of_text(stream.rest())? {
                    Format::Table => Self::of(stream, header, known),
                    format => Err(Cause::WrongFormat { format, remedy }.into()),
                };
            }
            Content::Npz(bytes) => {
                Archive::open(&bytes)?;
                return Err(Cause::WrongFormat { format: Format::Npz, remedy }.into());
            }
            Content::Npy(reader) => {
                let mut cells = Cells::new(2, false);
                cells.text("node").text("label");
                for (node, label) in Array::open(reader)?.texts()?.iter().enumerate() {
                    cells.integer(node).text(label);
                }
                cells.into_bytes()
            }
            #[cfg(feature = "parquet")]
            Content::Parquet(frame) => frame.to_text()?,
        };
        Self::of(Stream::of_text(text)?, Header::Yes, known)
    }

    pub fn of(stream: Stream, header: Header, known: &impl Vocabulary) -> Result<Self, Fault> {
        let head = Head::find(stream.whole_lines(), stream.is_whole(), header, known)?;
        Ok(Self { head, stream })
    }

    /// The data rows, which start where [`Head::rows`] does.
    pub fn into_blocks(mut self) -> Result<Blocks, Fault> {
        let separator = self.head.separator;
        self.stream.advance(self.head.data_start()?);
        Ok(Blocks::new(self.stream, Some(separator), MAX_ROW_BYTES))
    }

    /// Shows `visit` each data row, in order.
    pub fn each_row(
        self,
        mut visit: impl FnMut(Row<'_>) -> Result<(), Cause>,
    ) -> Result<(), Fault> {
        let separator = self.head.separator;
        let (mut blocks, mut block) = (self.into_blocks()?, Block::default());
        while blocks.fill(&mut block)? {
            block.split(0, separator, &mut visit)?;
        }
        Ok(())
    }
}

//! What separates the cells of a table in text.

use std::fmt;

/// What stands between the cells of a row.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Separator {
    /// One tab.
    #[default]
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
    pub(crate) const ALL: [Self; 4] = [Self::Tab, Self::Semicolon, Self::Comma, Self::Spaces];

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
    pub(crate) fn pads(self, byte: u8) -> bool {
        matches!(byte, b' ' | b'\t') && !self.bytes().contains(&byte)
    }

    pub(crate) fn ends_cell(self, byte: u8) -> bool {
        matches!(byte, b'\n' | b'\r') || self.bytes().contains(&byte)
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

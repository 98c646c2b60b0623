//! Keeps users' text from acting on a terminal or in a spreadsheet.

/// Rows of up to this many bytes are read, and so are this many bytes of leading comments.
pub const MAX_ROW_BYTES: usize = 1 << 20;

/// What is dropped around a cell without quotes.
pub(crate) const PADDING: [char; 3] = [' ', '\t', '\u{a0}'];

/// `text` with control characters, and those that reorder or break a line, written as escapes.
pub fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// A cell as a message shows it: escaped, in quotes, and cut short when long.
pub(crate) fn shown(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("\"{}…\"", escape_controls(&text[..cut])),
        None => format!("\"{}\"", escape_controls(text)),
    }
}

/// Bytes as a message shows them.
pub(crate) fn shown_bytes(bytes: &[u8]) -> String {
    shown(&String::from_utf8_lossy(bytes))
}

/// The first few of `names`, as a message shows them.
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    const MOST: usize = 12;
    let first: Vec<_> = names.iter().take(MOST).map(|name| shown(name.as_ref())).collect();
    match names.len() {
        0 => "none".to_owned(),
        1..=MOST => first.join(", "),
        count => format!("{} and {} more", first.join(", "), count - MOST),
    }
}

/// Whether a spreadsheet would run the cell, were it not for any leading apostrophes.
///
/// Looking past apostrophes makes the guard reversible: writing adds one, and reading drops one.
pub(crate) fn is_formula(cell: &[u8]) -> bool {
    let guards = cell.iter().take_while(|&&byte| byte == b'\'').count();
    match cell[guards..].trim_ascii_start() {
        [b'=', ..] => true,
        // A bracket calls a function, and a bar another program.
        [b'+' | b'-' | b'@', rest @ ..] => rest.iter().any(|byte| matches!(byte, b'(' | b'|')),
        _ => false,
    }
}

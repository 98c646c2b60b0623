//! The lists that NetworkX and igraph write, other than plain edge lists.

use std::collections::HashSet;

use super::attribute::{Line, Owner, Type};
use super::document::Document;
use crate::error::{Cause, Fault, malformed};
use crate::format::Format;
use crate::graph::{Answer, Request};
use crate::signs::without_comment;
use crate::stream::{Stream, lines, utf8};
use crate::text::shown;

/// Shows `visit` each line that is not blank, and a way to find its number.
pub(super) fn read_lines(
    mut stream: Stream,
    request: Request,
    format: Format,
    mut visit: impl FnMut(&mut Document, &str, Line) -> Result<(), Cause>,
) -> Result<Answer, Fault> {
    let mut document = Document::new(request, format);
    stream.each_numbered_line(request.run, |line, number| {
        visit(&mut document, utf8(line)?, number).map(|()| true)
    })?;
    document.finish(&[])
}

/// Lines like `a b {'weight': 2.5}`.
pub(crate) fn read_dictionaries(stream: Stream, request: Request) -> Result<Answer, Fault> {
    read_lines(stream, request, Format::Dictionaries, |document, line, number| {
        let parts = without_comment(line).split_once('{').and_then(|(pair, rest)| {
            let separator = pair.chars().next_back()?;
            let (a, b) = pair.strip_suffix(separator)?.split_once(separator)?;
            (!b.contains(separator)).then_some((a, b, rest.strip_suffix('}')?))
        });
        let (a, b, dictionary) = match parts {
            Some(parts) => parts,
            None if line.starts_with('#') => return Ok(()),
            None => {
                return Err(malformed!(
                    "{} is not two names and a dictionary; if names hold spaces, write the file \
                     with a tab for a delimiter",
                    shown(line)
                ));
            }
        };
        let edge = Some(document.add_edge(a, b, None)?);
        for item in items(dictionary) {
            let (key, value) =
                item.split_once(": ").ok_or_else(|| malformed!("{} has no value", shown(item)))?;
            // NumPy shows its numbers as `np.float64(2.5)`.
            let bare = value
                .strip_prefix("np.")
                .and_then(|call| call.split_once('(')?.1.strip_suffix(')'));
            let key = document.key(Owner::Edge, key.trim_matches(['\'', '"']), Type::Text)?;
            document.set(key, edge, bare.unwrap_or(value).trim_matches('\''), number)?;
        }
        Ok(())
    })
}

/// The parts of a Python dictionary between the commas that are outside quotes and brackets.
fn items(dictionary: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quote, mut is_escaped) = (0usize, None, false);
    let is_between = move |c| {
        match (quote, c) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = Some(open).filter(|&open| open != c),
            (None, '\'' | '"') => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) => return c == ',' && depth == 0,
        }
        false
    };
    dictionary.split(is_between).map(str::trim).filter(|item| !item.is_empty())
}

/// Whether a text starts with the comments that NetworkX writes above an adjacency list.
pub(super) fn is_from_networkx(stream: &Stream) -> bool {
    lines(stream.rest()).nth(1).is_some_and(|(_, line)| line.starts_with(b"# GMT "))
}

/// Lines of a node and its neighbours.
pub(crate) fn read_adjacency(stream: Stream, request: Request) -> Result<Answer, Fault> {
    let is_written = is_from_networkx(&stream);
    let separator = separator_of(&String::from_utf8_lossy(stream.whole_lines()), is_written)?;
    read_lines(stream, request, Format::AdjacencyList, |document, whole, _| {
        let (line, comment) = split_comment(whole);
        if line.is_empty() {
            return Ok(());
        } else if line.ends_with('}') {
            return Err(malformed!(
                "an adjacency list of several lines a node cannot be read; use write_edgelist"
            ));
        } else if is_written && comment.chars().nth(1).is_some_and(|c| !c.is_whitespace()) {
            return Err(malformed!(
                "{} could be a node or a comment; use write_graphml for such names, or put a space \
                 after the # of a comment",
                shown(comment)
            ));
        }
        let mut names = names_in(line, if line.contains('\t') { '\t' } else { separator });
        let node = names.next().unwrap_or_default();
        document.mention(node)?;
        names.try_for_each(|neighbour| document.add_edge(node, neighbour, None).map(drop))
    })
}

/// A line before and from its comment. A `#` inside a name, as in `C#`, starts none.
fn split_comment(line: &str) -> (&str, &str) {
    let starts_word = |&at: &usize| at == 0 || line[..at].ends_with([' ', '\t', ',', ';', '|']);
    let start = line.match_indices('#').map(|found| found.0).find(starts_word);
    let (names, comment) = line.split_at(start.unwrap_or(line.len()));
    (names.trim_ascii(), comment)
}

fn names_in(line: &str, separator: char) -> impl Iterator<Item = &str> {
    line.split(separator).map(str::trim_ascii).filter(|name| !name.is_empty())
}

/// What separates the names in those lines of an adjacency list that have no tab.
fn separator_of(start: &str, is_written: bool) -> Result<char, Cause> {
    let lines = Vec::from_iter(start.split(['\n', '\r']).map(|line| split_comment(line).0));
    let has = |mark: &char| lines.iter().any(|line| line.contains(*mark));
    // NetworkX gives every node a line, so the right separator leaves no neighbour without one.
    let is_closed = |mark| {
        let nodes =
            HashSet::<_>::from_iter(lines.iter().filter_map(|line| names_in(line, mark).next()));
        lines.iter().flat_map(|line| names_in(line, mark)).all(|name| nodes.contains(name))
    };
    let has_spaces =
        |mark| lines.iter().flat_map(|line| names_in(line, mark)).any(|it| it.contains(' '));
    match ['\t', ',', ';', '|'].into_iter().find(has) {
        Some('\t') if is_written || is_closed('\t') => Ok('\t'),
        None | Some('\t') => Ok(' '),
        Some(mark) if !has_spaces(mark) => Ok(mark),
        Some(mark) if mark == '|' && !is_closed(mark) => Ok(' '),
        Some(mark) => match (is_closed(mark), is_closed(' ')) {
            (true, false) => Ok(mark),
            (false, true) => Ok(' '),
            _ => Err(malformed!(
                "cannot tell whether spaces or \"{mark}\" separate the names; write the file with a \
                 tab for a delimiter"
            )),
        },
    }
}

/// Lines `# node`, each followed by lines of a neighbour and an optional weight.
pub(crate) fn read_lgl(stream: Stream, request: Request) -> Result<Answer, Fault> {
    let mut node = String::new();
    read_lines(stream, request, Format::Lgl, |document, line, number| {
        let mut words = line.split_ascii_whitespace();
        match [words.next(), words.next(), words.next()] {
            [Some("#"), Some(name), None] => {
                document.mention(name)?;
                name.clone_into(&mut node);
            }
            [Some(neighbour), weight, None] if !node.is_empty() => {
                let (edge, key) = (
                    document.add_edge(&node, neighbour, None)?,
                    document.key(Owner::Edge, "weight", Type::Text)?,
                );
                document.set(key, Some(edge), weight.unwrap_or_default(), number)?;
            }
            _ => {
                return Err(malformed!(
                    "{} is neither `# node` nor a neighbour below one",
                    shown(line)
                ));
            }
        }
        Ok(())
    })
}

//! Cytoscape's simple interaction format: lines of a node, a relation, and any number of targets.

use super::attribute::{Owner, Type};
use super::document::RELATION;
use super::lists::read_lines;
use crate::error::{Fault, malformed};
use crate::format::Format;
use crate::graph::{Answer, Request};
use crate::stream::{Stream, lines};
use crate::text::shown;

/// Whether the first line names columns, which makes the file a table whatever it is called.
pub(super) fn has_header(stream: &Stream) -> bool {
    let first = lines(stream.rest()).next().map(|line| line.1.to_ascii_lowercase());
    first.is_some_and(|line| {
        line.starts_with(b"source") && memchr::memmem::find(&line, b"target").is_some()
    })
}

pub(crate) fn read(stream: Stream, request: Request) -> Result<Answer, Fault> {
    // Names may hold spaces if the file has a tab anywhere.
    let separator = if stream.rest().contains(&b'\t') { '\t' } else { ' ' };
    read_lines(stream, request, Format::Sif, |document, line, number| {
        let key = document.key(Owner::Edge, RELATION, Type::Text)?;
        let mut cells =
            line.split(separator).map(str::trim_ascii).filter(|cell| !cell.is_empty()).peekable();
        let (node, relation) = (cells.next().unwrap_or_default(), cells.next());
        if line.starts_with("# ") {
            return Ok(());
        } else if relation.is_some() && cells.peek().is_none()
            || separator == ' ' && line.contains('\t')
        {
            return Err(malformed!(
                "{} is not a node, a relation and its targets, separated as in the other lines; if \
                 the file is an edge list and not SIF, give it the extension .txt",
                shown(line)
            ));
        }
        document.mention(node)?;
        cells.try_for_each(|target| {
            let edge = document.add_edge(node, target, None)?;
            document.set(key, Some(edge), relation.unwrap_or_default(), number)
        })
    })
}

//! Walks the elements of an XML file. It follows no reference to anything outside the file, and
//! expands no entity that the file defines.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

use gp_graph::Run;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::attribute::{Line, Owner};
use super::document::MAX_DEPTH;
use super::entities;
use super::kept::KeptAttributes;
use crate::error::{Cause, Fault, malformed};
use crate::stream::{MAX_PIECE_BYTES, Stream};
use crate::text::shown;

/// The meaning of one format's elements.
pub(super) trait Dialect {
    /// What an open element is. The default is outside all of them.
    type Scope: Copy + Default;

    /// An element starts.
    fn enter(
        &mut self,
        parent: Self::Scope,
        tag: &BytesStart,
        line: Line,
    ) -> Result<Self::Scope, Cause>;

    fn wants_text(scope: Self::Scope) -> bool;

    /// The text of an element that wants it.
    fn text(&mut self, scope: Self::Scope, text: &str, line: Line) -> Result<(), Cause>;
}

pub(super) fn walk(mut stream: Stream, run: &Run, dialect: &mut impl Dialect) -> Result<(), Fault> {
    if let Ok(Event::Decl(declaration)) =
        Reader::from_reader(stream.rest()).read_event_into(&mut Vec::new())
        && let Some(Ok(label)) = declaration.encoding()
        && let Ok(encoding) = label.parse()
    {
        stream = stream.declared_as(encoding)?;
    }
    let mut reader = Reader::from_reader(Pieces { stream, run, piece: 0, fault: None });
    let walked = walk_events(&mut reader, dialect);
    let Pieces { stream, fault, .. } = reader.into_inner();
    walked.map_err(|cause| fault.unwrap_or(cause).at(stream.line()))
}

fn walk_events<D: Dialect>(reader: &mut Reader<Pieces>, dialect: &mut D) -> Result<(), Cause> {
    let (mut buffer, mut text) = (Vec::new(), String::new());
    let (mut scope, mut outer, mut has_root) = (D::Scope::default(), Vec::new(), false);
    loop {
        let wants_text = D::wants_text(scope);
        reader.config_mut().trim_text_start = !wants_text;
        reader.get_mut().piece = text.len();
        buffer.clear();
        let event = reader.read_event_into(&mut buffer).map_err(refusal)?;
        let line = &|| reader.get_ref().stream.line();
        match event {
            Event::Start(_) | Event::Empty(_)
                if outer.is_empty() && std::mem::replace(&mut has_root, true) =>
            {
                return Err(malformed!("a second document starts; save one a file"));
            }
            Event::Start(_) if outer.len() == MAX_DEPTH => {
                return Err(malformed!("elements are nested deeper than the limit of {MAX_DEPTH}"));
            }
            Event::Start(tag) => {
                outer.push(scope);
                scope = dialect.enter(scope, &tag, line)?;
            }
            Event::Empty(tag) => {
                let empty = dialect.enter(scope, &tag, line)?;
                if D::wants_text(empty) {
                    dialect.text(empty, "", line)?;
                }
            }
            Event::End(_) => {
                if wants_text {
                    dialect.text(scope, &text, line)?;
                    text.clear();
                }
                scope = outer.pop().unwrap_or_default();
            }
            Event::Text(part) if wants_text => text += &part.xml10_content(),
            Event::CData(part) if wants_text => text += &part.xml10_content(),
            Event::GeneralRef(name) if wants_text => {
                text.push(entities::character(&name).ok_or_else(|| {
                    malformed!("the entity {} is not expanded; write out its text", shown(&name))
                })?)
            }
            Event::Eof if has_root && outer.is_empty() => return Ok(()),
            Event::Eof => return Err(malformed!("the file ends inside an element; copy it again")),
            _ => {}
        }
    }
}

fn refusal(error: impl Into<quick_xml::Error>) -> Cause {
    match error.into() {
        quick_xml::Error::Encoding(_) => Cause::NotUtf8,
        error => {
            let detail = std::error::Error::source(&error).unwrap_or(&error).to_string();
            malformed!("the XML is not well formed: {detail:.200}")
        }
    }
}

/// The values of some of a tag's attributes; empty where it has none.
#[inline]
pub(super) fn attributes<'a, const N: usize>(
    tag: &'a BytesStart,
    names: [&str; N],
) -> Result<[Cow<'a, str>; N], Cause> {
    let mut values = [const { Cow::Borrowed("") }; N];
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(refusal)?;
        if let Some(at) = names.iter().position(|&name| name == attribute.key.0) {
            values[at] = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(refusal)?;
        }
    }
    Ok(values)
}

/// Keeps those of a tag's attributes as built-in properties of an item, if anything is `kept`.
#[inline]
pub(super) fn keep_built_in<const N: usize>(
    kept: &mut Option<KeptAttributes>,
    owner: Owner,
    item: usize,
    tag: &BytesStart,
    names: [&str; N],
) -> Result<(), Cause> {
    if let Some(kept) = kept {
        for (name, text) in names.into_iter().zip(attributes(tag, names)?) {
            kept.built_in(owner, item, name, &text);
        }
    }
    Ok(())
}

/// What a word for the direction of edges says, if anything.
#[inline]
pub(super) fn is_directed(word: &str) -> Option<bool> {
    (!word.is_empty()).then_some(matches!(word, "directed" | "true" | "1"))
}

/// A stream that refuses to let one `piece` of XML grow past the limit.
struct Pieces<'a> {
    stream: Stream,
    run: &'a Run<'a>,
    piece: usize,
    /// Why reading stopped, which an `io::Error` would only carry as text.
    fault: Option<Cause>,
}

impl Pieces<'_> {
    #[cold]
    fn refill(&mut self) -> Result<(), Cause> {
        if self.piece > MAX_PIECE_BYTES {
            return Err(Cause::RowTooLong(MAX_PIECE_BYTES));
        }
        self.stream.report(self.run)?;
        self.stream.refill()
    }
}

impl BufRead for Pieces<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.stream.rest().is_empty()
            && let Err(cause) = self.refill()
        {
            self.fault = Some(cause);
            return Err(io::ErrorKind::Other.into());
        }
        Ok(self.stream.rest())
    }

    #[inline]
    fn consume(&mut self, len: usize) {
        self.piece += len;
        self.stream.advance(len);
    }
}

impl Read for Pieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}

//! GML: keys, each followed by a number, a quoted text or a bracketed list of more keys.

use memchr::{memchr, memchr2};

use super::attribute::{Owner, Type};
use super::document::{Document, Key, MAX_DEPTH};
use super::entities;
use crate::error::{Cause, Fault, malformed};
use crate::format::Format;
use crate::graph::{Answer, Request};
use crate::stream::{Stream, utf8};
use crate::text::{shown, shown_bytes};

/// A token, with its length if it has a text. It lies just behind the stream's place.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    Open,
    Close,
    Word(usize),
    Quoted(usize),
    End,
}

struct Parser<'a> {
    stream: Stream,
    request: Request<'a>,
    document: Document<'a>,
    depth: usize,
    graphs: usize,
    is_in_graph: bool,
    /// Whether the list that is open inside the graph's is a node or an edge.
    item: Option<Owner>,
    /// Whether the last list inside that one is its `graphics`.
    is_in_graphics: bool,
    /// The id of the open node, or the ends of the open edge.
    ids: [String; 2],
    /// The open node's values, which may come before its id.
    values: Vec<(Key, String)>,
    /// The same for the graphics of a node or an edge.
    graphics: Vec<[String; 2]>,
}

pub(crate) fn read(stream: Stream, request: Request) -> Result<Answer, Fault> {
    let document = Document::new(request, Format::Gml);
    let (depth, graphs, is_in_graph, item, is_in_graphics, ids, values, graphics) =
        Default::default();
    let mut parser = Parser {
        stream,
        request,
        document,
        depth,
        graphs,
        is_in_graph,
        item,
        is_in_graphics,
        ids,
        values,
        graphics,
    };
    parser.parse().map_err(|cause| cause.at(parser.stream.line()))?;
    if let Some(id) = parser.document.undeclared() {
        return Err(malformed!("an edge ends at {}, which is the id of no node", shown(id)).into());
    }
    parser.document.finish(&["label", "name"])
}

impl Parser<'_> {
    fn parse(&mut self) -> Result<(), Cause> {
        let mut key = Vec::new();
        loop {
            match self.token()? {
                Token::Word(len) => self.stream.behind(len).clone_into(&mut key),
                Token::Close if self.depth > 0 => {
                    self.close()?;
                    continue;
                }
                Token::End if self.depth > 0 => {
                    return Err(malformed!("the file ends inside a list; copy it again"));
                }
                Token::End if self.graphs == 0 => {
                    return Err(malformed!("there is no list called graph"));
                }
                Token::End => return Ok(()),
                _ => return Err(malformed!("a bracket or a quote stands where a key should")),
            }
            match self.token()? {
                Token::Open => self.open(&key)?,
                Token::Word(len) => self.value(&key, len, Type::Integer)?,
                Token::Quoted(len) => self.value(&key, len, Type::Text)?,
                _ => return Err(malformed!("the key {} has no value", shown_bytes(&key))),
            }
        }
    }

    fn open(&mut self, key: &[u8]) -> Result<(), Cause> {
        self.depth += 1;
        match (self.depth, key) {
            (1, b"graph") if self.graphs > 0 => {
                return Err(malformed!("a second graph starts; save one a file"));
            }
            (1, b"graph") => (self.graphs, self.is_in_graph) = (1, true),
            (1, _) => self.is_in_graph = false,
            (2, b"node") if self.is_in_graph => self.item = Some(Owner::Node),
            (2, b"edge") if self.is_in_graph => self.item = Some(Owner::Edge),
            (3, _) => self.is_in_graphics = key == b"graphics" && self.document.kept.is_some(),
            (..=MAX_DEPTH, _) => {}
            _ => return Err(malformed!("lists are nested deeper than the limit of {MAX_DEPTH}")),
        }
        Ok(())
    }

    fn close(&mut self) -> Result<(), Cause> {
        self.depth -= 1;
        let Some(owner) = self.item.take_if(|_| self.depth == 1) else { return Ok(()) };
        let item = match (owner, self.ids.each_ref().map(String::as_str)) {
            (Owner::Node, ["", _]) => return Err(malformed!("the node has no id")),
            (Owner::Node, [id, _]) => self.document.declare(id)?,
            (_, [source, target]) => self.document.add_edge(source, target, None)?,
        };
        for (key, text) in self.values.drain(..) {
            self.document.set(key, Some(item), &text, &|| self.stream.line())?;
        }
        for [name, text] in self.graphics.drain(..) {
            self.document.kept.iter_mut().for_each(|kept| kept.built_in(owner, item, &name, &text));
        }
        self.ids.iter_mut().for_each(String::clear);
        Ok(())
    }

    /// The last `len` bytes are the value of `key`: a quoted text, or else a number of any `kind`.
    fn value(&mut self, key: &[u8], len: usize, kind: Type) -> Result<(), Cause> {
        let (value, document) = (self.stream.behind(len), &mut self.document);
        let owner = match (self.depth, self.item) {
            (1, _) if self.is_in_graph && key == b"directed" => {
                document.edges.default_direction = Some(value == b"1");
                return Ok(());
            }
            (2, Some(owner)) => owner,
            (3, Some(owner)) if self.is_in_graphics => owner,
            _ => return Ok(()),
        };
        let text = match kind {
            Type::Text => entities::unescape(utf8(&value[1..len - 1])?),
            _ => utf8(value)?.into(),
        };
        match (owner, key) {
            _ if self.depth == 3 => self.graphics.push([utf8(key)?.into(), text.into()]),
            (Owner::Node, b"id") | (Owner::Edge, b"source") => self.ids[0].replace_range(.., &text),
            (Owner::Edge, b"target") => self.ids[1].replace_range(.., &text),
            (Owner::Edge, _) => {
                let (key, edge) =
                    (document.key(owner, utf8(key)?, kind)?, document.edges.pairs.len());
                document.set(key, Some(edge), &text, &|| self.stream.line())?;
            }
            _ => self.values.push((document.key(owner, utf8(key)?, kind)?, text.into())),
        }
        Ok(())
    }

    #[inline(always)]
    fn token(&mut self) -> Result<Token, Cause> {
        loop {
            let blanks = self.stream.rest().iter().take_while(|&&byte| byte <= b' ').count();
            self.stream.advance(blanks);
            let rest = self.stream.rest();
            let at_end = self.stream.is_whole().then_some(rest.len());
            let found = match rest.first() {
                None => at_end.map(|_| (0, Some(Token::End))),
                Some(b'[') => Some((1, Some(Token::Open))),
                Some(b']') => Some((1, Some(Token::Close))),
                Some(b'#') => memchr2(b'\n', b'\r', rest).or(at_end).map(|len| (len, None)),
                Some(b'"') => {
                    memchr(b'"', &rest[1..]).map(|at| (at + 2, Some(Token::Quoted(at + 2))))
                }
                Some(_) => {
                    let ends = |&byte: &u8| byte <= b' ' || matches!(byte, b'[' | b']' | b'"');
                    rest.iter().position(ends).or(at_end).map(|len| (len, Some(Token::Word(len))))
                }
            };
            match found {
                Some((len, token)) => {
                    self.stream.advance(len);
                    if let Some(token) = token {
                        return Ok(token);
                    }
                }
                None if at_end.is_some() => return Err(malformed!("a quote is never closed")),
                None => {
                    self.stream.report(self.request.run)?;
                    self.stream.refill()?;
                }
            }
        }
    }
}

//! Pajek: sections that each start with a line like `*Vertices 5` or `*Edges`.

use std::collections::HashMap;

use super::attribute::{Owner, Type};
use super::entities;
use super::kept::KeptAttributes;
use super::listed::Listed;
use super::matrix::{Shape, miscounted};
use super::node_texts::NodeTexts;
use super::words::Words;
use crate::arrays::sparse::MAX_UNMENTIONED;
use crate::columns::{find_name, plain_name};
use crate::error::{Cause, Fault, malformed};
use crate::graph::{Answer, Request};
use crate::names::Names;
use crate::stream::{Stream, utf8};
use crate::text::{shown, shown_bytes};
use crate::weights::Weighting;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Section {
    Vertices,
    Pairs,
    Lists,
    /// With the number of values read so far, here and below.
    Matrix(u64),
    /// A partition or a vector, and whether it holds the labels.
    Values(usize, bool),
    #[default]
    Skipped,
}

#[derive(Default)]
struct Network {
    section: Section,
    shape: Option<Shape>,
    /// How many nodes are on the first side of a two-mode network.
    first_mode: Option<u64>,
    edges: Listed,
    /// Whether the section lists arcs, and the number of its relation.
    is_directed: bool,
    relation: String,
    /// The names of the relations that have one, and the relation of each edge.
    relation_names: HashMap<String, String>,
    relations: Option<NodeTexts>,
    /// The number of edges and described vertices.
    entries: usize,
    has_weights: bool,
    captions: NodeTexts,
    labels: NodeTexts,
    /// The names of the partitions and the vectors.
    attributes: Vec<String>,
    kept: Option<KeptAttributes>,
}

pub(crate) fn read(mut stream: Stream, request: Request) -> Result<Answer, Fault> {
    let mut network = Network {
        attributes: vec!["label".into()],
        relations: request.options.keep_links.then(NodeTexts::default),
        kept: request.options.keep_attributes.then(KeptAttributes::default),
        ..Network::default()
    };
    stream.each_line(request.run, |line| network.line(line, request).map(|()| true))?;
    network.end_section()?;
    Ok(network.finish(request)?)
}

impl Network {
    #[inline]
    fn line(&mut self, line: &[u8], request: Request) -> Result<(), Cause> {
        let mut words = Words(line);
        let shape = match (line[0], self.shape) {
            (b'*', _) => return self.start_section(words, request),
            (b'%' | b'#', _) | (_, None) => return Ok(()),
            (_, Some(shape)) => shape,
        };
        match self.section {
            Section::Pairs => self.pair(words, shape)?,
            Section::Vertices => self.vertex(words, shape, request.label_attribute)?,
            Section::Lists => {
                let node = words.integer("a node")?;
                while words.peek().is_some() {
                    // A minus before a neighbour gives the edge the weight -1.
                    let is_negative = words.peek() == Some(b'-');
                    words.0 = &words.0[usize::from(is_negative)..];
                    let entry = [node, words.integer("a neighbour")?];
                    let weight = match is_negative {
                        true => shape.weight(entry, (b"-1", -1.0))?,
                        false => shape.weighting.default_weight()?,
                    };
                    self.add(shape, entry, weight, None)?;
                }
            }
            Section::Matrix(mut done) => {
                let [rows, columns, before] = self.matrix(shape);
                while words.peek().is_some() {
                    if done == rows * columns {
                        return Err(malformed!(
                            "the matrix has more than {rows} by {columns} values"
                        ));
                    }
                    let (entry, number) =
                        ([1 + done / columns, 1 + before + done % columns], words.number());
                    if number.1 != 0.0 {
                        self.add(shape, entry, shape.weight(entry, number)?, None)?;
                    }
                    done += 1;
                }
                (self.section, self.has_weights) = (Section::Matrix(done), true);
            }
            Section::Values(node, are_labels) => {
                let (value, name) = (words.word(), self.attributes.last());
                if let Some((kept, name)) = self.kept.as_mut().zip(name.filter(|it| !it.is_empty()))
                {
                    kept.tables[Owner::Node as usize].set(
                        name,
                        Type::Integer,
                        Some(node),
                        utf8(value)?,
                    );
                }
                if are_labels {
                    self.labels.set(node, utf8(value)?)?;
                }
                self.section = Section::Values(node + 1, are_labels);
            }
            Section::Skipped => {}
        }
        Ok(())
    }

    fn start_section(&mut self, mut words: Words, request: Request) -> Result<(), Cause> {
        let Request { options, label_attribute, .. } = request;
        let keyword = words.word().to_ascii_lowercase();
        if keyword == b"*vertices"
            && self.shape.is_some()
            && matches!(self.section, Section::Values(0, _) | Section::Skipped)
        {
            // A partition repeats the number of nodes.
            return Ok(());
        }
        self.end_section()?;
        self.is_directed =
            keyword.starts_with(b"*arcs") || keyword == b"*matrix" && self.first_mode.is_none();
        self.relation.clear();
        if words.peek() == Some(b':') {
            self.relation = utf8(&words.word()[1..])?.into();
            if let name @ [_, ..] = words.phrase() {
                self.relation_names.insert(self.relation.clone(), utf8(name)?.into());
            }
        }
        self.section = match (&keyword[..], self.shape) {
            (b"*network", None) => Section::Skipped,
            (b"*vertices", None) => {
                let nodes = words.integer("the number of nodes")?;
                let first_mode = words.peek().map(|_| words.integer("the size of the first mode"));
                self.first_mode = first_mode.transpose()?.filter(|&size| 0 < size && size < nodes);
                self.shape =
                    Some(Shape::new([nodes; 2], 1, Weighting::of_plain(options, true)?, options)?);
                Section::Vertices
            }
            (b"*network" | b"*vertices", _) => {
                return Err(malformed!("a second network starts; save one a file"));
            }
            (b"*edges" | b"*arcs", Some(_)) => Section::Pairs,
            (b"*edgeslist" | b"*arcslist", Some(_)) => Section::Lists,
            (b"*matrix", Some(_)) => Section::Matrix(0),
            (b"*partition" | b"*vector", Some(_)) => {
                let name = utf8(words.0)?.trim().trim_matches('"');
                let name = name.trim_end_matches(".clu").trim_end_matches(".vec");
                self.attributes.push(name.to_owned());
                let is_wanted =
                    label_attribute.is_some_and(|wanted| plain_name(wanted) == plain_name(name));
                Section::Values(0, is_wanted && self.labels.is_empty())
            }
            (b"*permutation" | b"*cluster" | b"*hierarchy" | b"*description", _) => {
                Section::Skipped
            }
            _ => {
                return Err(malformed!(
                    "{} is no section of Pajek, or stands before *Vertices",
                    shown_bytes(&keyword)
                ));
            }
        };
        Ok(())
    }

    fn end_section(&self) -> Result<(), Cause> {
        let (declared, found) = match (self.section, self.shape) {
            (Section::Matrix(done), Some(shape)) => {
                (self.matrix(shape)[..2].iter().product(), done as usize)
            }
            (Section::Values(done, true), Some(shape)) => (shape.rows as u64, done),
            _ => return Ok(()),
        };
        if declared == found as u64 { Ok(()) } else { Err(miscounted("values", declared, found)) }
    }

    /// The rows and columns of a `*Matrix`, and how many nodes come before its first column.
    fn matrix(&self, shape: Shape) -> [u64; 3] {
        let nodes = shape.rows as u64;
        self.first_mode.map_or([nodes, nodes, 0], |size| [size, nodes - size, size])
    }

    /// `NUMBER [CAPTION] [X Y Z] [SHAPE] [KEY VALUE]…`
    fn vertex(
        &mut self,
        mut words: Words,
        shape: Shape,
        label_attribute: Option<&str>,
    ) -> Result<(), Cause> {
        let number = words.integer("a node")?;
        let node = shape.pair([number; 2])?[0].index();
        self.entries += 1;
        if node > MAX_UNMENTIONED + self.entries {
            return Err(malformed!(
                "more nodes before this one lack a line than the limit of {MAX_UNMENTIONED}"
            ));
        }
        let caption = entities::unescape(utf8(words.phrase())?);
        self.captions.set(node, &caption)?;
        if let Some(kept) = &mut self.kept {
            kept.built_in(Owner::Node, node, "label", &caption);
            let mut rest = words;
            for axis in ["x", "y", "z"] {
                let Some((text, _)) = Some(rest.number()).filter(|it| !it.1.is_nan()) else {
                    break;
                };
                kept.built_in(Owner::Node, node, axis, utf8(text)?);
            }
        }
        if let Some(wanted) = label_attribute {
            while words.peek().is_some() {
                if words.phrase().eq_ignore_ascii_case(wanted.as_bytes()) {
                    return self.labels.set(node, utf8(words.phrase())?);
                }
            }
        }
        Ok(())
    }

    /// `[RELATION:] FROM TO [WEIGHT] [KEY VALUE]…`
    #[inline]
    fn pair(&mut self, mut words: Words, shape: Shape) -> Result<(), Cause> {
        let mut after = words;
        let relation = after.word().strip_suffix(b":");
        if relation.is_some() {
            words = after;
        }
        let entry = Shape::read_entry(&mut words)?;
        let weight = match words.number() {
            // A key, or the times at which the edge exists.
            ([b'a'..=b'z' | b'A'..=b'Z', ..], number)
                if number.is_nan() && words.peek().is_some() =>
            {
                None
            }
            ([] | [b'[', ..], _) => None,
            number => Some(shape.weight(entry, number)?),
        };
        self.has_weights |= weight.is_some();
        let weight = weight.map_or_else(|| shape.weighting.default_weight(), Ok)?;
        self.add(shape, entry, weight, relation)
    }

    #[inline]
    fn add(
        &mut self,
        shape: Shape,
        entry: [u64; 2],
        weight: f64,
        relation: Option<&[u8]>,
    ) -> Result<(), Cause> {
        let edge = self.edges.push(shape.pair(entry)?, Some(self.is_directed));
        self.edges.weights.get_or_insert_default().push(weight);
        self.entries += 1;
        let Some(relations) = &mut self.relations else { return Ok(()) };
        let number = relation.map_or(Ok(&*self.relation), utf8)?;
        relations.set(edge, self.relation_names.get(number).map_or(number, String::as_str))
    }

    fn finish(mut self, request: Request) -> Result<Answer, Cause> {
        let Request { options, label_attribute, .. } = request;
        let mut shape = self.shape.ok_or(malformed!("there is no line *Vertices"))?;
        shape.weighting = Weighting::of_plain(options, self.has_weights)?;
        self.edges.weights.take_if(|_| !shape.weighting.uses_numbers());
        let mut named = shape.finish(self.edges.builder(options.signed)?, self.entries, options)?;
        let kinds = self.relations.as_ref().filter(|relations| !relations.is_empty());
        named.links =
            options.keep_links.then(|| self.edges.links(kinds.map(|it| ("relation", it))));
        named.kept = self.kept.map(|kept| KeptAttributes { edges: Some(self.edges), ..kept });
        let has_captions =
            options.caption.as_deref().is_some_and(|name| plain_name(name) == "label");
        named.captions = has_captions.then(|| self.captions.to_column("label", 0..shape.rows));
        let mut are_captions_labels = false;
        if let Some(wanted) = label_attribute.filter(|_| self.labels.is_empty()) {
            let attributes: Vec<_> = self.attributes.iter().map(String::as_str).collect();
            are_captions_labels = find_name(&attributes, wanted, "node attribute")? == 0;
        }
        let caption = |node: usize| {
            self.captions.get(node).map_or_else(|| (node + 1).to_string(), String::from)
        };
        let captions = || Names::from_distinct((0..shape.rows).map(caption));
        let names = match options.name_attribute.as_deref() {
            None if self.captions.is_empty() || are_captions_labels => None,
            None => captions().ok(),
            Some("id") => None,
            Some("label") => Some(captions()?),
            Some(other) => {
                return Err(malformed!(
                    "Pajek names its nodes by label or by id, not by {}",
                    shown(other)
                ));
            }
        };
        if let Some(names) = names {
            (named.names, named.summary.name_attribute) = (names, Some("label".into()));
        }
        Ok((named, if are_captions_labels { self.captions } else { self.labels }))
    }
}

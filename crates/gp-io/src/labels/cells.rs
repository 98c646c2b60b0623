//! A small table of nodes, held whole so that the graph's names can tell its columns and its header.

use std::collections::HashSet;

use gp_graph::NodeId;

use crate::columns::{Column, Layout, unused};
use crate::error::{Cause, Fault};
use crate::input::Content;
use crate::known::{MEMBERS, NODES, is_in, is_index, places, plain_name};
use crate::matching::in_any_form;
use crate::names::Names;
use crate::options::Header;
use crate::separator::Separator;
use crate::table::{SampleRow, Table, Vocabulary, is_number};

/// So many rows may stand above the first node.
const HEADING_ROWS: usize = 10;

pub(super) struct Line {
    pub cells: Vec<String>,
    /// As it was written, if it is in a file.
    pub text: String,
}

impl Line {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

pub(super) struct Cells<'a> {
    pub names: &'a Names,
    pub header: Vec<String>,
    pub lines: Vec<Line>,
    /// The column of the nodes.
    pub node: usize,
    /// How many of the first columns are the index of a data frame.
    index: usize,
    layout: Layout,
}

/// It knows no header, and leaves all rows to be judged.
struct NoWords;

impl Vocabulary for NoWords {
    const LEAST_COLUMNS: usize = 1;

    fn is_header(&self, _: &[String], _: &[SampleRow]) -> bool {
        false
    }
}

impl<'a> Cells<'a> {
    /// Without a name for it, the column of the nodes is the first of the `usual` ones that has any,
    /// or else the one with the most.
    pub fn read(content: Content, names: &'a Names, usual: usize) -> Result<Self, Fault> {
        let table = Table::open(content, Header::No, &NoWords)?;
        let head = &table.head;
        let (all, index) = (Vec::from_iter(0..head.filled_width()), head.index);
        let (mut layout, is_typed) = (head.layout(&all), !head.kinds.is_empty());
        let header = head.header.as_ref().map_or(Vec::new(), |header| header.cells.clone());
        // `#rust` at the top is a node, if the graph has it.
        let tags = head.comments.iter().filter(|comment| names.node(comment).is_some());
        let mut lines =
            Vec::from_iter(tags.map(|it| Line { cells: vec![it.clone()], text: it.clone() }));
        layout.skipped_lines -= lines.len();
        table.each_row(&all, |row, _| {
            let cells = (0..row.cells.len()).map(|at| row.text(at).to_owned()).collect();
            lines.push(Line {
                cells,
                text: if is_typed { String::new() } else { row.first_line() },
            });
            Ok(())
        })?;
        let mut cells = Self { names, header, lines, node: 0, index, layout };
        cells.node = cells.node_column(usual);
        if !is_typed {
            cells.take_heading();
        }
        Ok(cells)
    }

    pub fn find(&self, name: &str) -> Option<NodeId> {
        in_any_form(name, |name| self.names.node(name))
    }

    /// The node of a line, or the name that is none.
    pub fn node_of<'l>(&self, line: &'l Line) -> Result<NodeId, &'l str> {
        // In a single column, `New York` and `Smith, J.` are written without quotes.
        let whole = Some(line.text.trim()).filter(|_| self.is_prose(line));
        let name = line.cell(self.node);
        self.find(line.text.trim()).or_else(|| self.find(name)).ok_or(whole.unwrap_or(name))
    }

    pub fn width(&self) -> usize {
        let split = self
            .lines
            .iter()
            .filter(|it| self.find(it.text.trim()).is_none() && !self.is_prose(it));
        split.map(|line| line.cells.len()).fold(self.header.len().max(1), usize::max)
    }

    /// The columns that are neither the nodes nor an index.
    pub fn others(&self) -> Vec<usize> {
        let is_saved = |at: usize| {
            at < self.index
                || at == 0 && self.header.first().is_some_and(|it| is_index(&plain_name(it)))
        };
        (0..self.width()).filter(|&at| at != self.node && !is_saved(at)).collect()
    }

    /// Those of them whose name is one of the `words`, in the order of the words.
    pub fn called(&self, words: &str) -> Vec<usize> {
        let names = Vec::from_iter(self.header.iter().map(|name| plain_name(name)));
        places(&names, words).into_iter().filter(|&at| at != self.node).collect()
    }

    pub fn column(&self, at: usize) -> Column {
        Column::new(at, self.header.get(at).map_or("", String::as_str))
    }

    pub fn separator(&self) -> Option<Separator> {
        self.layout.separator
    }

    /// How the file was understood, if these columns are used besides the nodes.
    pub fn layout(&self, used: &[usize]) -> Layout {
        let names =
            Vec::from_iter((0..self.width()).map(|at| self.header.get(at).map_or("", |it| it)));
        let ignored = unused(&names, &[used, &[self.node]].concat());
        Layout { has_header: !self.header.is_empty(), ignored, ..self.layout.clone() }
    }

    /// Refuses a table in which no name is a node.
    pub fn check_some_node(&self) -> Result<(), Cause> {
        let mut found = self.lines.iter().map(|line| self.node_of(line));
        match found.clone().rfind(|it| *it != Err("")) {
            Some(Err(name)) if found.all(|it| it.is_err()) => Err(no_listed_node(name, self.names)),
            _ => Ok(()),
        }
    }

    /// Whether a line is words that spaces have split, and no row of cells.
    fn is_prose(&self, line: &Line) -> bool {
        self.separator() == Some(Separator::Spaces)
            && self.find(line.cell(self.node)).is_none()
            && !is_number(line.cell(line.cells.len().saturating_sub(1)))
    }

    fn node_column(&self, usual: usize) -> usize {
        let width = self.lines.iter().map(|line| line.cells.len()).max().unwrap_or(1);
        let count = |at: usize| {
            let nodes = self.lines.iter().take(1000).filter_map(|line| self.find(line.cell(at)));
            HashSet::<_>::from_iter(nodes).len()
        };
        let tops = self.lines.iter().take(HEADING_ROWS).map(|line| &line.cells);
        let is_heading =
            |cells: &&Vec<String>| cells.len() == width && cells.iter().all(|it| !is_number(it));
        let header = [&self.header].into_iter().chain(tops).find(is_heading);
        let header = Vec::from_iter(header.into_iter().flatten().map(|name| plain_name(name)));
        // pandas saves a Series under the header `,0`.
        let is_saved = header.first().is_some_and(|name| is_index(name))
            || self.lines.first().is_some_and(|line| line.cell(0).is_empty());
        let index = self.index.max(is_saved.into()).min(width - 1);
        let named = places(&header, NODES).into_iter().chain(places(&header, MEMBERS));
        let first = named.chain((index..width).take(usual)).find(|&at| count(at) > 0);
        first.unwrap_or_else(|| {
            (index..width).chain(0..index).rev().max_by_key(|&at| count(at)).unwrap_or(0)
        })
    }

    /// Takes the titles and the header off the top. Any other name there is a node that the graph lacks.
    fn take_heading(&mut self) {
        let is_series = self.lines.first().is_some_and(|line| line.cells == ["", "0"]);
        let strange =
            self.lines.iter().take(HEADING_ROWS).take_while(|it| self.node_of(it).is_err());
        let below = self.lines.iter().find(|line| self.node_of(line).is_ok());
        let is_heading = |line: &Line| {
            let name = line.cell(self.node);
            let is_above_number = |at: usize| {
                below.is_some_and(|it| is_number(it.cell(at)))
                    && !line.cell(at).is_empty()
                    && !is_number(line.cell(at))
                    && (at != self.node || !name.contains(char::is_numeric))
            };
            let has_words = |line: &Line| {
                self.node_of(line).err().unwrap_or(line.cell(self.node)).contains(' ')
            };
            name.is_empty()
                || is_word(name)
                || name.split([' ', '_', '.']).any(is_word) && !name.contains(char::is_numeric)
                || (0..line.cells.len()).any(is_above_number)
                || has_words(line)
                    && below
                        .is_some_and(|it| !has_words(it) && self.find(it.cell(self.node)).is_some())
        };
        let last = strange.enumerate().filter(|it| is_heading(it.1)).last().map(|it| it.0);
        if let Some(last) = last.or(is_series.then_some(0)) {
            let (line, rows) = (&self.lines[last], &self.lines[last + 1..]);
            // Spaces cut `Known genes` into as many cells as a node and its weight have.
            let is_spaced = self.separator() == Some(Separator::Spaces);
            let is_phrase =
                is_spaced && (self.node + 1..line.cells.len()).any(|at| is_word(line.cell(at)));
            let width = rows.iter().map(|it| it.cells.len()).max().unwrap_or(0);
            let is_title = is_phrase
                || line.cells.len() < width
                || width == 1 && line.cells.len() > 1 && (is_spaced || !is_word(line.cell(0)));
            let header = self.lines.drain(..=last).next_back().filter(|_| !is_title);
            self.layout.skipped_lines += last + usize::from(is_title);
            self.header = header.map_or(Vec::new(), |line| line.cells);
        }
    }
}

/// Whether a heading could call nodes so.
fn is_word(text: &str) -> bool {
    let plain = plain_name(text);
    [NODES, MEMBERS].iter().any(|words| is_in(words, plain.strip_suffix('s').unwrap_or(&plain)))
}

/// Why no name of a list, such as this one, is among the graph's `names`.
pub(super) fn no_listed_node(name: &str, names: &Names) -> Cause {
    let in_graph =
        (0..names.len().min(1)).map(|node| names.name(NodeId::new(node)).into()).collect();
    let (items, stranger, attributes) = ("listed nodes", name.into(), Default::default());
    names.check_stranger(name).err().unwrap_or(Cause::NoNodeInCommon {
        items,
        stranger,
        in_graph,
        attributes,
    })
}

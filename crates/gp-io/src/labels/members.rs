//! Reads the members of sets: a list of seeds, rows of a node and a set, or GMT.

use std::collections::{HashMap, HashSet};

use gp_graph::{NodeId, Run};

use super::cells::{Cells, no_listed_node};
use crate::columns::{Column, Layout};
use crate::error::{Fault, ReadError, malformed};
use crate::format::extensions;
use crate::input::{Content, Input};
use crate::known::{LABELS, SEED_WEIGHTS, SETS};
use crate::matching::in_any_form;
use crate::names::{Names, Texts};
use crate::stream::{Stream, is_comment, lines, utf8};
use crate::table::{Marks, is_number};
use crate::text::shown;

/// The sets that a file lists.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Members {
    /// Each set's name, and its members that are in the graph with their weights, all in the order of
    /// the file and with any repeats. A list of seeds is one set with an empty name.
    pub sets: Vec<(String, Vec<(NodeId, f64)>)>,
    /// The names that are not in the graph, each once.
    pub strangers: Vec<String>,
    /// The column of the weights. Without one, all are 1.
    pub weight: Option<Column>,
    /// How the file was understood.
    pub layout: Layout,
}

/// Reads a list of nodes, one a row or many, below any title or header. Weights are a
/// column called `weight` or the like, or a second column of numbers without a header.
///
/// # Errors
/// When the file cannot be read, has none of the graph's nodes, has a weight that is negative or no
/// number, or looks like a table of labels.
pub fn read_seeds(input: &Input, names: &Names) -> Result<Members, ReadError> {
    let read = || seeds(&Cells::read(input.open()?, names, 1)?);
    read().map_err(|fault| fault.in_file(input.name()))
}

/// Reads rows of a node and a set in either order, perhaps with a column called `weight`; or GMT,
/// which has a row for each set with its name, a description and its members.
///
/// # Errors
/// When the file cannot be read, has none of the graph's nodes, or its columns are unclear.
pub fn read_sets(input: &Input, names: &Names, run: &Run) -> Result<Members, ReadError> {
    let read = || match input.open()? {
        Content::Text(stream)
            if extensions(&input.name())[0] == "gmt" || is_gmt(&stream, names) =>
        {
            gmt(stream, names, run)
        }
        content => sets(&Cells::read(content, names, 0)?),
    };
    read().map_err(|fault| fault.in_file(input.name()))
}

fn seeds(cells: &Cells) -> Result<Members, Fault> {
    if is_running_text(cells) {
        let mut found = Found::default();
        for name in cells.lines.iter().flat_map(|line| &line.cells) {
            found.add("", cells.find(name).ok_or(name), 1.0);
        }
        return Ok(found.finish(None, Layout { ignored: Vec::new(), ..cells.layout(&[]) }));
    }
    if let Some(&at) = cells.called("label class").first() {
        let labels = HashSet::<_>::from_iter(cells.lines.iter().map(|line| line.cell(at)));
        if (2..=cells.lines.len() / 2).contains(&labels.len()) {
            return Err(malformed!(
                "{} has several classes, but every row would be a seed; pass the file to --labels, \
                 and name a class with --positive",
                cells.column(at)
            )
            .into());
        }
    }
    let is_numeric = |at| cells.lines.iter().any(|line| is_number(line.cell(at)));
    let weight = match cells.others()[..] {
        [at] if cells.header.is_empty() && is_numeric(at) => Some(at),
        _ => cells.called(SEED_WEIGHTS).first().copied(),
    };
    rows(cells, None, weight)
}

/// Whether every cell is a name, as in `a, b, c`. Numbers might be weights, unless they are one long row.
fn is_running_text(cells: &Cells) -> bool {
    let later = cells.lines.iter().flat_map(|line| line.cells.iter().skip(1));
    let is_one_row = matches!(&cells.lines[..], [line] if line.cells.len() > 2);
    let nodes =
        later.clone().filter(|it| cells.find(it).is_some() && (is_one_row || !is_number(it)));
    cells.header.len() < 2
        && cells.node == 0
        && cells.width() > 1
        && 2 * nodes.count() >= later.count().max(1)
}

fn sets(cells: &Cells) -> Result<Members, Fault> {
    let weight = cells.called("weight").first().copied();
    let others = Vec::from_iter(cells.others().into_iter().filter(|&at| Some(at) != weight));
    let set = match (&[cells.called(SETS), cells.called(LABELS)].concat()[..], &others[..]) {
        (&[set, ..], _) | ([], &[set]) => set,
        _ if cells.lines.is_empty() => return Ok(Members::default()),
        ([], []) => {
            return Err(malformed!(
                "there is only one column; give rows of a node and a set, or pass a list to --seeds"
            )
            .into());
        }
        _ => {
            return Err(malformed!(
                "cannot tell which column holds the sets; call one \"set\", and one \"node\""
            )
            .into());
        }
    };
    rows(cells, Some(set), weight)
}

fn rows(cells: &Cells, set: Option<usize>, weight: Option<usize>) -> Result<Members, Fault> {
    cells.check_some_node()?;
    let (mut found, mut marks) = (Found::default(), Marks::default());
    for line in &cells.lines {
        let (node, name) = (cells.node_of(line), set.map_or("", |at| line.cell(at)));
        let given = weight.filter(|_| node.is_ok()).map_or("1", |at| line.cell(at));
        let size = marks.number(given.as_bytes(), 0);
        if !(size >= 0.0 && size.is_finite()) {
            return Err(malformed!(
                "the weight of {} is {}, but must be a number of at least 0; a larger one counts more",
                shown(line.cell(cells.node)),
                shown(given),
            )
            .into());
        } else if set.is_none() || !name.is_empty() {
            found.add(name, node, size);
        }
    }
    if let Some((cause, _)) = marks.doubt(cells.separator()) {
        return Err(cause.into());
    }
    let layout = cells.layout(&Vec::from_iter(set.into_iter().chain(weight)));
    Ok(found.finish(weight.map(|at| cells.column(at)), layout))
}

/// Whether some row has a name that is no node, a description, and then several nodes.
fn is_gmt(stream: &Stream, names: &Names) -> bool {
    let rows = lines(stream.whole_lines()).take(100).filter_map(|line| utf8(line.1).ok());
    let rows = Vec::from_iter(rows.map(|row| Vec::from_iter(row.trim_end().split('\t'))));
    let nodes = |cells: &[&str]| cells.iter().filter(|cell| names.node(cell).is_some()).count();
    // A table with a header has numbers that may pass for nodes, too.
    rows.first().is_some_and(|row| row.len() > 2 && nodes(&row[2..]) > 0)
        && rows.iter().any(|row| row.len() > 3 && nodes(&row[..2]) == 0 && nodes(&row[2..]) > 1)
}

fn gmt(mut stream: Stream, names: &Names, run: &Run) -> Result<Members, Fault> {
    let mut found = Found::default();
    stream.each_line(run, |line| {
        let mut cells = utf8(line)?.split('\t').map(str::trim);
        match cells.next().filter(|_| !is_comment(line)) {
            Some(_) if !line.contains(&b'\t') && line.contains(&b' ') => {
                return Err(malformed!(
                    "GMT has tabs between the name of a set, its description and its members"
                ));
            }
            Some(set) => {
                found.set(set);
                for name in cells.skip(1) {
                    found.add(set, in_any_form(name, |name| names.node(name)).ok_or(name), 1.0);
                }
            }
            None => {}
        }
        Ok(true)
    })?;
    let members = found.finish(None, Layout::default());
    match members.strangers.last().filter(|_| members.sets.iter().all(|set| set.1.is_empty())) {
        Some(name) => Err(no_listed_node(name, names).into()),
        None => Ok(members),
    }
}

#[derive(Default)]
struct Found {
    places: HashMap<String, usize>,
    sets: Vec<(String, Vec<(NodeId, f64)>)>,
    strangers: Texts,
}

impl Found {
    fn set(&mut self, name: &str) -> usize {
        self.places.get(name).copied().unwrap_or_else(|| {
            self.places.insert(name.into(), self.sets.len());
            self.sets.push((name.into(), Vec::new()));
            self.sets.len() - 1
        })
    }

    fn add(&mut self, set: &str, node: Result<NodeId, &(impl AsRef<str> + ?Sized)>, weight: f64) {
        let set = self.set(set);
        match node.map_err(AsRef::as_ref) {
            Ok(node) => self.sets[set].1.push((node, weight)),
            Err("") => {}
            Err(name) => drop(self.strangers.intern(name.as_bytes())),
        }
    }

    fn finish(self, weight: Option<Column>, layout: Layout) -> Members {
        let sets = self.sets;
        Members {
            sets,
            strangers: self.strangers.iter().map(String::from).collect(),
            weight,
            layout,
        }
    }
}

//! Reads a list of nodes.

use gp_graph::{Labels, NodeId};

use crate::error::{Cause, Fault, ReadError, malformed};
use crate::input::Input;
use crate::known::{NODES, places};
use crate::names::Names;
use crate::options::Header;
use crate::table::{Head, SampleRow, Table, Vocabulary};

/// The nodes that a file lists.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct NodeList {
    /// Those that are in the graph, in the order of the file.
    pub nodes: Vec<NodeId>,
    /// The names that are not.
    pub strangers: Vec<String>,
}

struct NodeWords<'a>(&'a Names);

impl Vocabulary for NodeWords<'_> {
    const LEAST_COLUMNS: usize = 1;

    fn is_header(&self, names: &[String], below: &[SampleRow]) -> bool {
        // Split at tabs, the header `,node` of a table with an index would pass for one column.
        let is_unsplit = |row: &SampleRow| {
            let last = row.cell(0).rsplit_once([',', ';']).map(|cells| cells.1.trim_matches('"'));
            self.0.node(row.cell(0)).is_none()
                && last.is_some_and(|last| self.0.node(last).is_some())
        };
        !places(names, NODES).is_empty()
            && names.iter().any(|name| self.0.node(name).is_none())
            && !(names.len() == 1 && below.first().is_some_and(is_unsplit))
    }
}

/// Reads one node a row. Of several columns it takes the one called `node` or the like, else the
/// first.
///
/// # Errors
/// When the file cannot be read or is malformed.
pub fn read_nodes(input: &Input, names: &Names) -> Result<NodeList, ReadError> {
    let mut list = NodeList::default();
    let note = |node: Result<NodeId, String>| {
        match node {
            Ok(node) => list.nodes.push(node),
            Err(name) => list.strangers.push(name),
        }
        Ok(())
    };
    read(input, names, note).map_err(|fault| fault.in_file(input.name()))?;
    Ok(list)
}

/// Like [`read_nodes`], for the order in which the nodes that have `labels` are to be predicted.
///
/// # Errors
/// When the file cannot be read or is malformed, or a node is not in the graph, has no label or is
/// listed twice.
pub fn read_order(input: &Input, names: &Names, labels: &Labels) -> Result<Vec<NodeId>, ReadError> {
    let (mut order, mut is_listed) = (Vec::new(), vec![false; names.len()]);
    let note = |node: Result<NodeId, String>| {
        let node = node.map_err(Cause::StrangeNode)?;
        if labels[node].is_none() {
            return Err(Cause::Unlabelled(names.name(node).into()));
        } else if std::mem::replace(&mut is_listed[node], true) {
            return Err(Cause::RepeatedName(names.name(node).into()));
        }
        order.push(node);
        Ok(())
    };
    read(input, names, note).map_err(|fault| fault.in_file(input.name()))?;
    Ok(order)
}

/// The first column, unless that is a saved index and the nodes stand beside it.
fn unnamed_column(head: &mut Head, names: &Names) -> Result<usize, Fault> {
    if head.header.is_none() && head.rows.first().is_some_and(|top| top.cell(0).is_empty()) {
        head.take_header();
    } else if head.index == 0 {
        return Ok(0);
    }
    let holds_nodes = |column| head.cells(column).any(|cell| names.node(cell).is_some());
    let counts_from =
        |first: u64| head.rows.iter().zip(first..).all(|(row, n)| row.cell(0) == n.to_string());
    match (holds_nodes(0) && !counts_from(0) && !counts_from(1), holds_nodes(1)) {
        (true, true) => Err(head.blame(malformed!(
            "cannot tell whether the index or the column holds the nodes; call one \"node\""
        ))),
        (_, is_beside) => Ok(is_beside.into()),
    }
}

/// Tells `note` the node of each row, or the name that is none.
fn read(
    input: &Input,
    names: &Names,
    mut note: impl FnMut(Result<NodeId, String>) -> Result<(), Cause>,
) -> Result<(), Fault> {
    let mut table = Table::open(input.open()?, Header::Auto, &NodeWords(names))?;
    let column = match places(&table.head.plain_names(), NODES).first() {
        Some(&column) => column,
        None => unnamed_column(&mut table.head, names)?,
    };
    table.each_row(&[column], |row, _| {
        let name = String::from_utf8_lossy(row.cell(column));
        // In a single column, `New York` and `Smith, J.` are written without quotes.
        let node = names.node(&row.first_line()).or_else(|| names.node(&name));
        note(node.ok_or_else(|| name.into_owned()))
    })?;
    Ok(())
}

//! Reads given splits of the nodes into those to learn from and those to test on.

use gp_graph::NodeId;

use super::cells::Cells;
use crate::columns::Column;
use crate::error::{Fault, ReadError, malformed};
use crate::input::Input;
use crate::known::{SPLIT_PARTS, is_in, is_missing};
use crate::names::Names;
use crate::text::shown;

/// One column of a file of splits. Nodes that are not in the graph are left out.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct GivenSplit {
    /// The column.
    pub column: Column,
    /// The nodes marked `train`.
    pub train: Vec<NodeId>,
    /// Those marked `val`.
    pub validation: Vec<NodeId>,
    /// Those marked `test`.
    pub test: Vec<NodeId>,
}

/// Reads rows of a node and, for each split, `train`, `val`, `test` or nothing. Columns without
/// any of these words are no splits.
///
/// # Errors
/// When the file cannot be read, has no split or none of the graph's nodes, a split has another word,
/// or a node has two rows.
pub fn read_splits(input: &Input, names: &Names) -> Result<Vec<GivenSplit>, ReadError> {
    let read = || splits(&Cells::read(input.open()?, names, 1)?);
    read().map_err(|fault| fault.in_file(input.name()))
}

fn splits(cells: &Cells) -> Result<Vec<GivenSplit>, Fault> {
    cells.check_some_node()?;
    let rows =
        Vec::from_iter(cells.lines.iter().filter_map(|it| Some((cells.node_of(it).ok()?, it))));
    let mut has_row = vec![false; cells.names.len()];
    if let Some((node, _)) = rows.iter().find(|row| std::mem::replace(&mut has_row[row.0], true)) {
        let name = shown(&cells.names.name(*node));
        return Err(malformed!("{name} has two rows; give each split a column of its own").into());
    }
    let part = |cell: &str| SPLIT_PARTS.iter().position(|words| is_in(words, &cell.to_lowercase()));
    let mut splits = Vec::new();
    for at in cells.others() {
        if rows.iter().all(|row| part(row.1.cell(at)).is_none()) {
            continue;
        }
        let (column, mut parts) = (cells.column(at), [const { Vec::new() }; 3]);
        for (node, cell) in rows.iter().map(|row| (row.0, row.1.cell(at))) {
            match part(cell) {
                Some(part) => parts[part].push(node),
                None if cell.is_empty() || is_missing(cell) => {}
                None => {
                    let cell = shown(cell);
                    return Err(malformed!(
                        "{column} has {cell}; write train, val, test or nothing"
                    )
                    .into());
                }
            }
        }
        let [train, validation, test] = parts;
        splits.push(GivenSplit { column, train, validation, test });
    }
    match splits.is_empty() {
        true => {
            Err(malformed!("there is no split; give rows of a node and train, val or test").into())
        }
        false => Ok(splits),
    }
}

//! Reads pairs of nodes of a known graph.

use gp_graph::NodeId;

use super::head::{EdgeWords, choose};
use crate::error::{Cause, Fault, ReadError};
use crate::input::Input;
use crate::names::Names;
use crate::options::{GraphOptions, Header};
use crate::table::Table;

/// Reads a file like an edge list, keeping every row in its order. Other columns are ignored.
///
/// # Errors
/// When the file cannot be read, is malformed or ambiguous, or has a name that is not in `names`.
pub fn read_pairs(
    input: &Input,
    header: Header,
    names: &Names,
) -> Result<Vec<(NodeId, NodeId)>, ReadError> {
    read(input, header, names).map_err(|fault| fault.in_file(input.name()))
}

fn read(input: &Input, header: Header, names: &Names) -> Result<Vec<(NodeId, NodeId)>, Fault> {
    let options = GraphOptions { header, unweighted: true, ..GraphOptions::default() };
    let mut table = Table::open(input.open()?, header, &EdgeWords(&options))?;
    let [source, target] = choose(&mut table.head, None, &options)?.ends;
    let (width, mut pairs) = (table.head.width(), Vec::new());
    table.each_row(&[source, target], |row, _| {
        row.check_width(width)?;
        let node = |column, role| {
            row.required(column, role)?;
            names.node(row.text(column)).ok_or_else(|| Cause::UnknownNode(row.text(column).into()))
        };
        pairs.push((node(source, "source")?, node(target, "target")?));
        Ok(())
    })?;
    Ok(pairs)
}

//! A user's own table of nodes, kept so that it can be written again with our columns beside it.

use arrow_array::{ArrayRef, new_null_array};
use arrow_select::concat::concat;
use gp_graph::NodeId;

use crate::columns::find_column;
use crate::error::Cause;
use crate::frame::values::{converted, texts};
use crate::frame::written::{Spelled, Written, is_exact_number};
use crate::known::is_missing;
use crate::names::Names;
use crate::table::{Body, Row, Table};

type NamedColumn = (String, ArrayRef);

/// The rows and columns of a label file.
#[derive(Debug, Clone, PartialEq)]
pub struct NodeTable {
    columns: Vec<Written>,
    /// The node of each row.
    nodes: Vec<NodeId>,
    /// The column of their names, and what stands before those in the graph.
    key: (usize, &'static str),
}

impl NodeTable {
    /// The place of its column of nodes.
    pub fn node_column(&self) -> usize {
        self.key.0
    }

    /// Its columns as Parquet would hold them, with a further row for each of `names` that has none,
    /// and each row's node.
    ///
    /// # Errors
    /// When the column of the nodes cannot hold those names.
    pub fn columns(&self, names: &Names) -> Result<(Vec<NamedColumn>, Vec<NodeId>), Cause> {
        let (columns, nodes) = self.completed(names)?;
        Ok((columns.iter().map(|it| (it.field.name().clone(), it.typed())).collect(), nodes))
    }

    /// The filled cells of a `column`, which is given by its name or its number from 1, each with
    /// its row's node.
    ///
    /// # Errors
    /// When there is no such column, or it holds neither plain numbers nor text.
    pub fn cells(&self, column: &str) -> Result<Vec<(NodeId, String)>, Cause> {
        let names = Vec::from_iter(self.columns.iter().map(|it| it.field.name().as_str()));
        let cells =
            texts(&self.columns[find_column(&names, Some(column))?.unwrap_or_default()].values)?;
        let filled = |(&node, cell): (&NodeId, Option<&str>)| {
            Some((node, cell.filter(|it| !it.is_empty() && !is_missing(it))?.to_owned()))
        };
        Ok(self.nodes.iter().zip(&cells).filter_map(filled).collect())
    }

    /// The columns, with a further row for each of `names` that has none, and each row's node.
    pub(crate) fn completed(&self, names: &Names) -> Result<(Vec<Written>, Vec<NodeId>), Cause> {
        let mut has_row = vec![false; names.len()];
        self.nodes.iter().for_each(|&node| has_row[node] = true);
        let others =
            Vec::from_iter((0..names.len()).filter(|&node| !has_row[node]).map(NodeId::new));
        let mut columns = self.columns.clone();
        for (at, column) in columns.iter_mut().enumerate() {
            let mut added = new_null_array(column.values.data_type(), others.len());
            let mut is_typed = vec![false; others.len()];
            if at == self.key.0 {
                let mut keys = Spelled::default();
                for name in others.iter().map(|&node| names.name(node)) {
                    let name = name.strip_prefix(self.key.1).unwrap_or(&name);
                    keys.push(
                        name,
                        is_exact_number(name)
                            && column.is_typed.as_ref().is_none_or(|it| it.contains(&true)),
                    );
                }
                let keys = keys.finish("");
                // They take the column's type if that leaves them as they are, and else it takes theirs.
                match converted(&keys.values, column.values.data_type()) {
                    Ok(typed) if texts(&typed)? == texts(&keys.values)? => added = typed,
                    _ => {
                        (column.values, added) = (
                            converted(&texts(&column.values)?, keys.values.data_type())?,
                            keys.values,
                        )
                    }
                }
                is_typed = keys.is_typed.unwrap_or_default();
            }
            column.values = concat(&[&column.values, &added])?;
            column.is_typed.iter_mut().for_each(|all| all.extend(&is_typed));
        }
        Ok((columns, [&self.nodes[..], &others].concat()))
    }
}

/// Makes a [`NodeTable`] while its rows are read.
pub(crate) struct Keeper {
    table: NodeTable,
    /// The columns of a text, with their names.
    spelled: Vec<(String, Spelled)>,
    is_sheet: bool,
    last_row: Option<usize>,
}

impl Keeper {
    pub fn new(
        Table { head, body }: &Table,
        [node, label]: [usize; 2],
        side: &'static str,
    ) -> Result<Self, Cause> {
        let name = |at: usize| match head.header {
            Some(_) => head.column(at).name.unwrap_or_default(),
            None if at == node => "node".into(),
            None if at == label => "label".into(),
            None => head.column(at).to_string(),
        };
        let (mut columns, mut spelled) = (Vec::new(), Vec::new());
        for at in 0..head.width() {
            match body {
                Body::Text(_) => spelled.push((name(at), Spelled::default())),
                Body::Typed(frame) => columns.push(Written {
                    field: frame.fields[at].clone(),
                    values: frame.whole(at)?,
                    is_typed: None,
                }),
            }
        }
        let table = NodeTable { columns, nodes: Vec::new(), key: (node, side) };
        Ok(Self { table, spelled, is_sheet: head.sheet.is_some(), last_row: None })
    }

    /// Takes the `row` of this `number`, once.
    pub fn push(&mut self, row: Row, number: usize, node: NodeId) {
        if self.last_row.replace(number) != Some(number) {
            self.table.nodes.push(node);
            for (at, (_, column)) in self.spelled.iter_mut().enumerate() {
                // A sheet has in quotes any text that could pass for a date or a flag.
                let cell = row.text(at);
                column.push(cell, !row.is_quoted(at) && (self.is_sheet || is_exact_number(cell)));
            }
        }
    }

    pub fn finish(mut self) -> NodeTable {
        self.table
            .columns
            .extend(self.spelled.into_iter().map(|(name, column)| column.finish(&name)));
        self.table
    }
}

//! Gives the nodes of a graph their rows of features.

use gp_graph::NodeId;

use super::named::NamedFeatures;
use crate::error::{Cause, malformed};
use crate::graph::NamedGraph;
use crate::matching::{in_any_form, none_in_common, side_of};
use crate::names::Names;
use crate::text::shown;

/// Which row belongs to which node.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RowsOfNodes {
    /// The row of each node, if it has one.
    pub rows: Vec<Option<u32>>,
    /// How many rows were of no node, and were added to the graph as isolated nodes.
    pub added_nodes: usize,
    /// The number of the first row's node, if the rows have no names.
    pub first: Option<u32>,
}

impl NamedFeatures {
    /// Makes sure that rows without names are meant to be numbered.
    ///
    /// # Errors
    /// When a column could name them.
    pub fn check_key(&self) -> Result<(), Cause> {
        self.summary.key.as_ref().map_or(Ok(()), |key| {
            Err(malformed!(
                "cannot tell whether {key} names the rows; give it to --id-column if it does, and \
                 to --ignore if the rows are those of the nodes 0, 1, 2 and so on"
            ))
        })
    }

    /// Matches the rows to the nodes of `named` by name, and adds to it those that it lacks. Rows
    /// without names are counted from 0, or from 1 if the graph's numbers run from 1 to theirs.
    ///
    /// # Errors
    /// When no row is of a node, or as for [`check_key`](Self::check_key). The graph is then unchanged.
    pub fn rows_of(&self, named: &mut NamedGraph) -> Result<RowsOfNodes, Cause> {
        self.check_key()?;
        let (count, nodes) = (self.features.rows, named.names.len());
        let has = |number: usize| named.names.node(&number.to_string()).is_some();
        let first = self
            .summary
            .node
            .is_none()
            .then(|| u32::from(!has(0) && has(count) && !has(count + 1)));
        let numbered = first.map(|first| Names::places(first, count));
        let side = self.summary.node.as_ref().map_or("", |column| side_of(column, &named.summary));
        let (mut rows, mut strangers) = (vec![None; nodes], Vec::new());
        for row in 0..count {
            let name = numbered.as_ref().unwrap_or(&self.names).name(NodeId::new(row));
            let name = if name.starts_with(side) { name } else { [side, &name].concat().into() };
            match in_any_form(&name, |name| named.names.node(name)) {
                Some(node) if rows[node.index()].replace(row as u32).is_none() => {}
                Some(_) => return Err(Cause::RepeatedName(name.into())),
                None => strangers.push((row as u32, name)),
            }
        }
        if strangers.len() == count && nodes > 0 {
            return Err(match first {
                None => none_in_common("rows", &strangers[0].1, named),
                Some(_) => malformed!(
                    "the rows have no names, so they belong to the nodes 0, 1, 2 and so on, but the graph \
                     has names like {}; give a table with a column \"node\", or name one with --id-column",
                    shown(&named.names.name(NodeId(0)))
                ),
            });
        }
        strangers
            .iter()
            .filter(|_| first.is_none())
            .try_for_each(|it| named.names.check_stranger(&it.1))?;
        named.graph.add_isolated_nodes(strangers.len())?;
        strangers.iter().try_for_each(|it| named.names.push(&it.1))?;
        rows.extend(strangers.iter().map(|it| Some(it.0)));
        Ok(RowsOfNodes { rows, added_nodes: strangers.len(), first })
    }
}

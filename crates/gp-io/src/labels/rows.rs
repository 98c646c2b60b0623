//! Reads the rows of a label file.

use gp_graph::{ClassId, NodeId};

use super::by_place;
use super::columns::{LabelColumns, LabelWords, choose};
use crate::columns::{Column, Layout};
use crate::error::{Cause, Fault, malformed};
use crate::formats::node_texts::is_predicted;
use crate::frame::values::Kind;
use crate::graph::NamedGraph;
use crate::input::Input;
use crate::matching::{in_any_form, none_in_common, side_of};
use crate::names::{Coded, Names, Texts, checked};
use crate::node_table::{Keeper, NodeTable};
use crate::options::LabelOptions;
use crate::table::Table;

/// Where labels came from.
#[derive(Debug, Clone, PartialEq)]
pub struct LabelSummary {
    /// The separator, the header, and the lines and columns that were not used.
    pub layout: Layout,
    /// The column of the nodes, unless the labels are an attribute in the graph file.
    pub node: Option<Column>,
    /// The column or the attribute of the labels.
    pub label: Column,
    /// How many labels were left out because their `basis` says that they were predicted.
    pub predicted: usize,
    /// The whole table, if [`LabelOptions::keep_columns`] asked for it.
    pub table: Option<NodeTable>,
}

/// What a file says apart from each node's label.
pub(super) struct Read {
    /// In order of appearance.
    pub classes: Texts,
    pub added_nodes: usize,
    pub summary: LabelSummary,
    pub are_lists: bool,
}

/// Tells `assign` of each label, which answers with the class that the node has then.
pub(super) fn read(
    input: &Input,
    options: &LabelOptions,
    named: &mut NamedGraph,
    assign: impl FnMut(NodeId, ClassId) -> ClassId,
) -> Result<Read, Fault> {
    let mut table = Table::open(input.open()?, options.header, &LabelWords(options))?;
    if by_place::is_one_column(&table.head) {
        table = by_place::with_nodes(table, options, &named.names)?;
    }
    let LabelColumns { node, label, basis, caption } =
        choose(&mut table.head, options, &named.names)?;
    let used = Vec::from_iter([node].into_iter().chain(basis).chain(caption).chain([label]));
    let (layout, width) = (table.head.layout(&used), table.head.width());
    let is_text = table.head.kinds.is_empty();
    let are_lists = table.head.kinds.get(label) == Some(&Kind::List);
    let [node, label] = [node, label].map(|column| table.head.column(column));
    let side = side_of(&node, &named.summary);
    let mut keeper = options
        .keep_columns
        .then(|| Keeper::new(&table, [node.index, label.index], side))
        .transpose()?;
    let mut found = Found {
        graph: &named.names,
        assign,
        lowest: None,
        added: Texts::default(),
        classes: Texts::default(),
    };
    let (mut captions, mut predicted) = (Coded::default(), 0);
    table.each_row(&used, |row, number| {
        row.check_width(width)?;
        row.required(node.index, "node")?;
        let [name, text] = [&node, &label].map(|column| row.text(column.index));
        let sided = (!side.is_empty() && !name.starts_with(side)).then(|| [side, name].concat());
        let known = in_any_form(sided.as_deref().unwrap_or(name), |name| named.names.node(name));
        // A row like `7 blue` in a file of tabs is no new node without a label.
        let is_unsplit = || {
            name.split_once([' ', '\t', ',', ';'])
                .is_some_and(|it| named.names.node(it.0).is_some())
        };
        let id = match known {
            Some(id) => id,
            // Files that were joined bring their headers along.
            None if is_text
                && [node.name.as_deref(), label.name.as_deref()] == [Some(name), Some(text)] =>
            {
                return Ok(());
            }
            None if row.cells.len() == 1 && is_unsplit() => return Err(row.missing("label")),
            None => found.stranger(sided.as_deref().unwrap_or(name))?,
        };
        caption.inspect(|&column| captions.set(id.index(), row.text(column)));
        keeper.iter_mut().for_each(|keeper| keeper.push(row, number, id));
        if basis.is_some_and(|column| is_predicted(row.cell(column))) {
            predicted += 1;
        } else if !options.is_unknown(text) {
            found.label(id, name, text)?;
        }
        Ok(())
    })?;

    let Found { added, classes, lowest, .. } = found;
    if let Some(first) = lowest.and_then(|node| node.checked_sub(named.names.len())) {
        return Err(none_in_common("labelled nodes", added.get(first), named).into());
    } else if lowest.is_none() && predicted > 0 {
        return Err(malformed!(
            "the column \"basis\" says that every label was predicted; pass --label-column label to \
             take them as known"
        ).into());
    }
    named.graph.add_isolated_nodes(added.len())?;
    added.iter().try_for_each(|name| named.names.push(name))?;
    if caption.is_some() {
        named.captions = Some(captions.finish(options.caption.clone().unwrap_or_default()));
    }
    let table = keeper.map(Keeper::finish);
    let summary = LabelSummary { layout, node: Some(node), label, predicted, table };
    Ok(Read { classes, added_nodes: added.len(), summary, are_lists })
}

/// What the rows have said so far.
struct Found<'a, F> {
    graph: &'a Names,
    assign: F,
    /// The first node that has a label.
    lowest: Option<usize>,
    added: Texts,
    classes: Texts,
}

impl<F: FnMut(NodeId, ClassId) -> ClassId> Found<'_, F> {
    fn stranger(&mut self, name: &str) -> Result<NodeId, Cause> {
        self.graph.check_stranger(name)?;
        Ok(NodeId::new(self.graph.len() + self.added.intern(checked(name.as_bytes())?)))
    }

    fn label(&mut self, node: NodeId, name: &str, label: &str) -> Result<(), Cause> {
        self.lowest = Some(self.lowest.map_or(node.index(), |lowest| lowest.min(node.index())));
        let seen = in_any_form(label, |label| self.classes.find(label.as_bytes()));
        let class = ClassId::new(seen.unwrap_or_else(|| self.classes.intern(label.as_bytes())));
        match (self.assign)(node, class) {
            first if first == class => Ok(()),
            first => Err(Cause::TwoLabels(
                name.into(),
                self.classes.get(first.index()).into(),
                label.into(),
            )),
        }
    }
}

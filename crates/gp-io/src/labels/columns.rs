//! Decides whether a label file has a header, and which columns hold the node and the label.

use std::cmp::Reverse;

use crate::columns::{find_column, has_given_names, is_index, plain_name};
use crate::error::Fault;
use crate::table::{Head, SampleRow, Vocabulary, is_number};
use crate::{Cause, Header, LabelOptions, Names};

pub(crate) const NODES: &[&str] = &[
    "node", "nodeid", "id", "name", "nodename", "vertex", "vertexid", "protein", "gene", "user",
    "userid", "item", "paperid", "person", "account",
];
pub(crate) const LABELS: &[&str] = &[
    "label",
    "labels",
    "class",
    "classlabel",
    "category",
    "community",
    "group",
    "cluster",
    "modularityclass",
    "target",
    "type",
];

pub(super) struct LabelWords<'a>(pub &'a LabelOptions);

impl Vocabulary for LabelWords<'_> {
    fn is_header(&self, names: &[String], _: &[SampleRow]) -> bool {
        has_given_names(names, &[&self.0.node_column, &self.0.label_column])
            || !places(names, NODES).is_empty() && !places(names, LABELS).is_empty()
    }
}

/// The columns called by one of `words`, in the order of the words.
pub(super) fn places(names: &[String], words: &[&str]) -> Vec<usize> {
    let called = |word| (0..names.len()).filter(move |&at| names[at] == word);
    words.iter().copied().flat_map(called).collect()
}

/// The columns of a table of labels that are used, counted from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LabelColumns {
    /// That of the node.
    pub node: usize,
    /// That of the label.
    pub label: usize,
    /// That in which the output of a prediction says which of its labels were known.
    pub basis: Option<usize>,
}

pub(super) fn choose(
    head: &mut Head,
    options: &LabelOptions,
    graph: &Names,
) -> Result<LabelColumns, Fault> {
    if head.header.is_none()
        && options.header == Header::Auto
        && starts_with_header(head, options, graph)?
    {
        head.take_header();
    }
    let starts_with_node = |comment: &&String| {
        comment.split(['\t', ',', ';', ' ']).next().is_some_and(|first| graph.node(first).is_some())
    };
    if let Some(comment) =
        head.comments.iter().find(starts_with_node).filter(|_| head.header.is_none())
    {
        return Err(Cause::NodeLikeComment(comment.clone()).into());
    }
    let in_graph = |at| head.rows.iter().filter(|row| graph.node(row.cell(at)).is_some()).count();
    choose_label_columns(&head.names(), in_graph, options).map_err(|cause| head.blame(cause))
}

/// Chooses the columns of a table of labels by their `names`, which may be empty. `in_graph` counts
/// the nodes of the graph among the first values of a column.
///
/// # Errors
/// When `options` names a column that is not there, or several columns could play one role.
pub fn choose_label_columns(
    names: &[&str],
    in_graph: impl Fn(usize) -> usize,
    options: &LabelOptions,
) -> Result<LabelColumns, Cause> {
    let find = |option: &Option<String>| find_column(names, option.as_deref());
    let (given_node, given_label) = (find(&options.node_column)?, find(&options.label_column)?);
    let has_names = names.iter().any(|name| !name.is_empty());
    let names: Vec<_> = names.iter().map(|name| plain_name(name)).collect();
    let has_index = has_names && names.len() > 2 && is_index(&names[0]);
    let unclear = |role| Cause::UnclearColumn { role };
    let choices = |given: Option<usize>, words, taken: Option<usize>| {
        let mut choices = given.map_or_else(|| places(&names, words), |at| vec![at]);
        choices.retain(|&at| Some(at) != taken);
        choices
    };
    let mut nodes = choices(given_node, NODES, given_label);
    let labels = choices(given_label, LABELS, given_node);
    if nodes.is_empty() {
        nodes.extend((usize::from(has_index)..names.len()).filter(|at| !labels.contains(at)));
        // An index may well hold the nodes.
        nodes.extend(has_index.then_some(0));
    }
    let node = match &nodes[..] {
        [0, 1] if names.len() == 2 && places(&names, NODES).is_empty() => 0,
        [first, ..] if names[*first] == "node" => *first,
        _ => nodes
            .iter()
            .copied()
            .min_by_key(|&at| Reverse(in_graph(at)))
            .ok_or_else(|| unclear("node"))?,
    };
    let others: Vec<_> = (usize::from(has_index)..names.len()).filter(|&at| at != node).collect();
    let label = match (&labels[..], &others[..]) {
        (&[label], _) | ([], &[label]) => label,
        // Beside `Id`, Gephi's `Label` is a caption, so only `node` and `label` settle it.
        (&[label, next, ..], _)
            if names[node] == "node" && names[label] == "label" && names[next] != "label" =>
        {
            label
        }
        _ => return Err(unclear("label")),
    };
    let is_prediction = given_label.is_none() && names[label] == "label";
    let basis = others.into_iter().find(|&at| is_prediction && names[at] == "basis");
    Ok(LabelColumns { node, label, basis })
}

/// Whether a first row of unknown names is a header. The graph's names help to tell.
fn starts_with_header(head: &Head, options: &LabelOptions, graph: &Names) -> Result<bool, Fault> {
    let Some((first, below)) = head.rows.split_first() else { return Ok(false) };
    let (node, label) = (first.cell(0), first.cell(1));
    let is_class = below.iter().any(|row| row.cell(1) == label);
    let ask = || match options.unclear_header {
        Header::Auto => Err(head.blame(Cause::UnclearLabelHeader(first.text.clone()))),
        answer => Ok(answer == Header::Yes),
    };
    // pandas numbers the columns that have no names.
    if first.cells == ["0", "1"]
        && below.len() > 1
        && !below.iter().any(|row| is_number(row.cell(1)))
        && below.iter().any(|row| !options.is_unknown(row.cell(1)))
    {
        return ask();
    } else if graph.node(node).is_some() || options.is_unknown(label) {
        return Ok(false);
    } else if node.is_empty() {
        return Ok(true);
    } else if is_class {
        return Ok(false);
    }
    let names: Vec<_> = first.cells.iter().map(|cell| plain_name(cell)).collect();
    if !places(&names, NODES).is_empty()
        || !places(&names, LABELS).is_empty()
        || (0..names.len()).any(|column| head.has_text_above_numbers(column))
    {
        return Ok(true);
    }
    // An isolated node that is alone in its class looks just like a header.
    let is_text = first.cells.iter().all(|cell| !is_number(cell));
    if is_text && below.iter().any(|row| graph.node(row.cell(0)).is_some()) {
        return ask();
    }
    Ok(false)
}

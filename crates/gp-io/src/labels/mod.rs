//! Reads a label file.

pub(crate) mod columns;
pub(crate) mod nodes;

use gp_graph::{ClassId, Labels, NodeId};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Fault, malformed};
use crate::formats::node_texts::{NodeTexts, is_predicted};
use crate::names::{Texts, checked};
use crate::table::{Marks, Row, Table};
use crate::text::shown;
use crate::{
    Cause, Column, Input, LabelColumns, LabelOptions, Layout, NamedGraph, Names, ReadError,
};

/// A partial labelling with the names of its classes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamedLabels {
    /// One entry for each node of the graph, the added ones too.
    pub labels: Labels,
    /// The name of each class, in ascending order of their bytes.
    pub classes: Vec<String>,
    /// How many nodes were in no edge, and were added to the graph as isolated nodes.
    pub added_nodes: usize,
    /// How the file was understood.
    pub summary: LabelSummary,
}

/// Any number of labels a node, with the names of their classes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamedMultiLabels {
    /// Each node with each of its classes, once, in ascending order.
    pub pairs: Vec<(NodeId, ClassId)>,
    /// The name of each class, in ascending order of their bytes.
    pub classes: Vec<String>,
    /// How many nodes were in no edge, and were added to the graph as isolated nodes.
    pub added_nodes: usize,
    /// How the file was understood.
    pub summary: LabelSummary,
}

/// Where labels came from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LabelSummary {
    /// The separator, the header, and the lines and columns that were not used.
    pub layout: Layout,
    /// The column of the nodes, unless the labels are an attribute in the graph file.
    pub node: Option<Column>,
    /// The column or the attribute of the labels.
    pub label: Column,
    /// How many labels were left out because their `basis` says that they were predicted.
    pub predicted: usize,
}

impl NamedLabels {
    /// Each node's label as a number, with a decimal point or a decimal comma.
    ///
    /// # Errors
    /// When a label is not a finite number, or its comma could mark thousands.
    pub fn numbers(&self, names: &Names) -> Result<Vec<Option<f64>>, Cause> {
        let mut marks = Marks::default();
        let parsed: Vec<_> =
            self.classes.iter().map(|text| marks.number(text.as_ref(), 0)).collect();
        if let Some((node, class)) = self.labels.known().find(|known| !parsed[known.1].is_finite())
        {
            return Err(Cause::NotNumeric(names.name(node).into(), self.classes[class].clone()));
        } else if let Some((cause, _)) = marks.doubt(self.summary.layout.separator) {
            return Err(cause);
        }
        Ok(self.labels.as_slice().iter().map(|class| Some(parsed[(*class)?])).collect())
    }
}

/// Reads the labels of `graph`, and adds to it the nodes that only this file has.
///
/// # Errors
/// When the file cannot be read, is malformed or ambiguous, gives a node two labels, or labels
/// only nodes that are not in the graph. The graph is then unchanged.
pub fn read_labels(
    input: &Input,
    options: &LabelOptions,
    graph: &mut NamedGraph,
) -> Result<NamedLabels, ReadError> {
    let mut of = vec![None; graph.names.len()];
    let assign = |node: NodeId, class| {
        of.resize(of.len().max(node.index() + 1), None);
        *of[node].get_or_insert(class)
    };
    let in_file = |fault: Fault| fault.in_file(input.name());
    let (classes, added_nodes, summary) = read(input, options, graph, assign).map_err(in_file)?;
    of.resize(graph.names.len(), None);
    let (labels, classes) = in_order(of, &classes).map_err(in_file)?;
    Ok(NamedLabels { labels, classes, added_nodes, summary })
}

/// Like [`read_labels`], for a file that repeats a node on one row for each of its labels.
///
/// # Errors
/// When the file cannot be read, is malformed or ambiguous, or labels only nodes that are not in
/// the graph, which is then unchanged; and as for [`check_label_sets`].
pub fn read_multi_labels(
    input: &Input,
    options: &LabelOptions,
    graph: &mut NamedGraph,
) -> Result<NamedMultiLabels, ReadError> {
    let mut pairs = Vec::new();
    let assign = |node, class| {
        pairs.push((node, class));
        class
    };
    let in_file = |fault: Fault| fault.in_file(input.name());
    let read = read(input, options, graph, assign).map_err(|fault| {
        fault.with_cause(|cause| match cause {
            Cause::UnclearColumn { role: "label" } => malformed!(
                "cannot tell which column holds the label; give each label of a node a row of its \
                 own, not a column, or name one column with --label-column"
            ),
            other => other,
        })
    });
    let (classes, added_nodes, summary) = read.map_err(in_file)?;
    let (classes, new_ids) = sorted(&classes);
    pairs.iter_mut().for_each(|(_, class)| *class = new_ids[*class]);
    pairs.sort_unstable();
    pairs.dedup();
    if options.label_column.is_none() && pairs.windows(2).all(|two| two[0].0 != two[1].0) {
        check_label_sets(&classes).map_err(|cause| in_file(cause.into()))?;
    }
    Ok(NamedMultiLabels { pairs, classes, added_nodes, summary })
}

/// Checks the `classes` of a table that may give a node several labels, but gives none more than one.
///
/// # Errors
/// When a class looks like a list, as `a;b` does.
pub fn check_label_sets(classes: &[String]) -> Result<(), Cause> {
    classes.iter().find(|class| class.contains([';', ',', '|'])).map_or(Ok(()), |class| {
        Err(malformed!(
            "no node has two labels, and {} looks like a list of them; give each label a row of its \
             own, or name the column with --label-column if that is one label",
            shown(class)
        ))
    })
}

/// The labels in an attribute of a graph's `nodes`.
pub(crate) fn of_attribute(
    name: &str,
    texts: &NodeTexts,
    nodes: usize,
    options: &LabelOptions,
) -> Result<NamedLabels, Fault> {
    let mut classes = Texts::default();
    let of = (0..nodes).map(|node| {
        let label = texts.get(node).filter(|label| !options.is_unknown(label))?;
        Some(ClassId::new(classes.intern(label.as_bytes())))
    });
    let (labels, classes) = in_order(of.collect(), &classes)?;
    let (label, predicted) = (Column::new(0, name), texts.predicted);
    let summary = LabelSummary { layout: Layout::default(), node: None, label, predicted };
    Ok(NamedLabels { labels, classes, added_nodes: 0, summary })
}

/// The names in ascending order, and the place of each there.
fn sorted(classes: &Texts) -> (Vec<String>, Vec<ClassId>) {
    let mut order: Vec<_> = (0..classes.len()).collect();
    order.sort_unstable_by_key(|&class| classes.get(class));
    let mut places = vec![ClassId::new(0); order.len()];
    order.iter().enumerate().for_each(|(place, &class)| places[class] = ClassId::new(place));
    (order.into_iter().map(|class| classes.get(class).to_owned()).collect(), places)
}

fn in_order(mut of: Vec<Option<ClassId>>, classes: &Texts) -> Result<(Labels, Vec<String>), Fault> {
    let (classes, new_ids) = sorted(classes);
    of.iter_mut().flatten().for_each(|class| *class = new_ids[*class]);
    Ok((Labels::new(classes.len(), of)?, classes))
}

/// Tells `assign` of each label, which answers with the class that the node has then. Returns the
/// classes in order of appearance, and the number of nodes added.
fn read(
    input: &Input,
    options: &LabelOptions,
    named: &mut NamedGraph,
    mut assign: impl FnMut(NodeId, ClassId) -> ClassId,
) -> Result<(Texts, usize, LabelSummary), Fault> {
    let table = Table::open(input, options.header, &columns::LabelWords(options));
    let mut table = table.map_err(|fault| {
        fault.with_cause(|cause| match cause {
            Cause::OneColumn(row) => malformed!(
                "{} is one cell, but two columns are needed; put each node before its label, with a \
                 tab or a comma, or save a bare list of labels with numpy.save",
                shown(&row)
            ),
            other => other,
        })
    })?;
    let LabelColumns { node, label, basis } =
        columns::choose(&mut table.head, options, &named.names)?;
    let used = Vec::from_iter([node, label].into_iter().chain(basis));
    let [node, label] = [node, label].map(|column| table.head.column(column));
    let (layout, width) = (table.head.layout(&used), table.head.width());
    let mut found = Found {
        graph: &named.names,
        options,
        columns: [&node, &label],
        basis,
        predicted: 0,
        lowest: None,
        added: Texts::default(),
        classes: Texts::default(),
    };
    table.each_row(|row| row.check_width(width).and_then(|()| found.add(row, &mut assign)))?;
    found.check_overlap(&named.summary.node_attributes)?;

    let Found { added, classes, predicted, lowest, .. } = found;
    if lowest.is_none() && predicted > 0 {
        let cause = malformed!(
            "the column \"basis\" says that every label was predicted; pass --label-column label to \
             take them as known"
        );
        return Err(cause.into());
    }
    named.graph.add_isolated_nodes(added.len())?;
    added.iter().try_for_each(|name| named.names.push(name))?;
    Ok((classes, added.len(), LabelSummary { layout, node: Some(node), label, predicted }))
}

/// What `find` has for `text`, or for the same letters with their accents composed or apart. Systems
/// differ in that, and nobody can see it.
fn in_any_form<T>(text: &str, find: impl Fn(&str) -> Option<T>) -> Option<T> {
    find(text).or_else(|| {
        let text = Some(text).filter(|text| !text.is_ascii())?;
        find(&String::from_iter(text.nfc())).or_else(|| find(&String::from_iter(text.nfd())))
    })
}

/// What the rows have said so far, with classes in order of appearance.
struct Found<'a> {
    graph: &'a Names,
    options: &'a LabelOptions,
    columns: [&'a Column; 2],
    basis: Option<usize>,
    predicted: usize,
    /// The first node that has a label.
    lowest: Option<usize>,
    added: Texts,
    classes: Texts,
}

impl Found<'_> {
    fn add(
        &mut self,
        row: Row<'_>,
        assign: &mut impl FnMut(NodeId, ClassId) -> ClassId,
    ) -> Result<(), Cause> {
        row.required(self.columns[0].index, "node")?;
        let text = |column: &Column| str::from_utf8(row.cell(column.index)).unwrap_or_default();
        let [name, label] = self.columns.map(text);
        let node = match in_any_form(name, |name| self.graph.node(name)) {
            Some(node) => node.index(),
            // Files that were joined bring their headers along.
            None if self.columns.iter().all(|c| c.name.as_deref() == Some(text(c))) => {
                return Ok(());
            }
            None if self.has_other_separator(row, name) => return Err(row.missing("label")),
            None => {
                self.graph.check_start(name)?;
                self.check_float(name)?;
                self.graph.len() + self.added.intern(checked(name.as_bytes())?)
            }
        };
        if self.basis.is_some_and(|column| is_predicted(row.cell(column))) {
            self.predicted += 1;
        } else if !self.options.is_unknown(label) {
            self.lowest = Some(self.lowest.map_or(node, |lowest| lowest.min(node)));
            let seen = in_any_form(label, |label| self.classes.find(label.as_bytes()));
            let class = ClassId::new(seen.unwrap_or_else(|| self.classes.intern(label.as_bytes())));
            let first = assign(NodeId::new(node), class);
            if first != class {
                let first = self.classes.get(first.index());
                return Err(Cause::TwoLabels(name.into(), first.into(), label.into()));
            }
        }
        Ok(())
    }

    /// Whether a row is like `7 blue` in a file of tabs, rather than a new node without a label.
    fn has_other_separator(&self, row: Row<'_>, name: &str) -> bool {
        let split = name.split_once([' ', '\t', ',', ';']);
        row.cells.len() == 1 && split.is_some_and(|(node, _)| self.graph.node(node).is_some())
    }

    /// Refuses a stranger `7.0` beside the node `7`, as pandas writes it in a column with a gap.
    fn check_float(&self, name: &str) -> Result<(), Cause> {
        let is_node =
            |whole: &&str| whole.parse::<i64>().is_ok() && self.graph.node(whole).is_some();
        name.strip_suffix(".0").filter(is_node).map_or(Ok(()), |whole| {
            let [name, whole] = [name, whole].map(shown);
            Err(malformed!(
                "the graph has the node {whole}, but not {name}; save the nodes as whole numbers"
            ))
        })
    }

    fn check_overlap(&self, attributes: &[String]) -> Result<(), Cause> {
        match self.lowest.and_then(|node| node.checked_sub(self.graph.len())) {
            Some(added) => Err(Cause::NoNodeInCommon {
                labelled: self.added.get(added).to_owned(),
                in_graph: (!self.graph.is_empty()).then(|| self.graph.name(NodeId(0)).into()),
                attributes: attributes.into(),
            }),
            None => Ok(()),
        }
    }
}

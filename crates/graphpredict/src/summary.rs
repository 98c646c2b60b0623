//! The lines of the summary that several commands print.

use std::cmp::Reverse;

use gp_io::{
    Column, GraphSummary, LabelSummary, Layout, NamedGraph, NamedLabels, NamedMultiLabels,
    Weighting, escape_controls,
};
use indicatif::HumanCount;

const CLASSES_SHOWN: usize = 12;
const COLUMNS_SHOWN: usize = 20;
const CHARACTERS_SHOWN: usize = 40;
/// What other programs write for a missing label. Here they are classes like any other.
const MISSING_MARKERS: [&str; 9] = ["NA", "N/A", "#N/A", "NaN", "nan", "NULL", "None", "?", "-1"];

/// `1 node` or `2,708 nodes`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", HumanCount(count as u64))
}

/// A share as a whole percentage, which is never 100% unless it is exactly that.
pub fn percent(share: f64) -> String {
    if (0.99..1.0).contains(&share) {
        format!("{:.1}%", (share * 1000.0).floor() / 10.0)
    } else {
        format!("{:.0}%", share * 100.0)
    }
}

/// What was read from the graph file, and what was left out. For features it has several lines.
pub fn graph(named: &NamedGraph) -> String {
    let GraphSummary { format, layout, ends, weight, weighting, dropped, .. } = &named.summary;
    let (nodes, edges) = (named.graph.node_count(), named.graph.edge_count());
    let mut line = format!("Graph: {} and {}", counted(nodes, "node"), counted(edges, "edge"));
    let Some(format) = format else {
        return format!(
            "{}\n{line}, from features.{}",
            named.summary.origin.join("\n"),
            ignored(layout)
        );
    };
    line += &match ends {
        Some([source, target]) => format!(", from {source} and {target}"),
        None => format!(", from {format}"),
    };
    let numbers = weight.as_ref().map_or("its numbers".into(), Column::to_string);
    line += &match weighting {
        Weighting::Absent => ", with no weights.".into(),
        Weighting::Ignored => ", with any weights ignored.".into(),
        Weighting::Similarities => format!(", weighted by {numbers}."),
        Weighting::Distances => {
            format!(", weighted by the inverses of {numbers}, which are distances.")
        }
    };
    if named.summary.default_weights > 0 {
        line += &format!(
            " Gave weight 1 to {} with none.",
            counted(named.summary.default_weights, "edge")
        );
    }
    if named.summary.is_two_sided {
        line += " Its two sides are called left:NAME and right:NAME.";
    }
    if let Some(attribute) = &named.summary.name_attribute {
        line += &format!(" Named the nodes by \"{}\".", escape_controls(attribute));
    }
    line += &ignored(layout);
    for (verb, count, noun) in [
        ("Merged", dropped.repeats, "repeated pair"),
        ("Dropped", dropped.self_loops, "self-loop"),
        ("Dropped", dropped.zero_weights, "zero weight"),
    ] {
        if count > 0 {
            line += &format!(" {verb} {}.", counted(count, noun));
        }
    }
    line
}

/// What was read from the label file, with the largest classes.
pub fn labels(named: &NamedLabels) -> String {
    let NamedLabels { labels, classes, added_nodes, summary } = named;
    let amount = counted(labels.known_count(), "node");
    describe_labels(
        &amount,
        classes.iter().zip(labels.class_sizes()).collect(),
        summary,
        *added_nodes,
    )
}

/// The same with several labels a node.
pub fn label_sets(named: &NamedMultiLabels) -> String {
    let NamedMultiLabels { pairs, classes, added_nodes, summary } = named;
    let mut classes: Vec<_> = classes.iter().map(|class| (class, 0)).collect();
    pairs.iter().for_each(|&(_, class)| classes[class].1 += 1);
    let nodes = counted(pairs.chunk_by(|a, b| a.0 == b.0).count(), "node");
    let amount = format!("{} on {nodes}", HumanCount(pairs.len() as u64));
    describe_labels(&amount, classes, summary, *added_nodes)
}

fn describe_labels(
    amount: &str,
    mut classes: Vec<(&String, usize)>,
    summary: &LabelSummary,
    added_nodes: usize,
) -> String {
    classes.sort_by_key(|&(_, size)| Reverse(size));
    let show = |(name, size): &(&String, usize)| {
        let short: String = name.chars().take(CHARACTERS_SHOWN).collect();
        format!("{} ({})", escape_controls(&short), HumanCount(*size as u64))
    };
    let mut shown: Vec<_> = classes.iter().take(CLASSES_SHOWN).map(show).collect();
    if classes.len() > CLASSES_SHOWN {
        shown.push(format!("and {} more", classes.len() - CLASSES_SHOWN));
    }
    let marker = classes.iter().find(|(name, _)| MISSING_MARKERS.contains(&name.as_str()));
    let hint =
        marker.map(|(name, _)| format!(" If {name} means not known, pass --unknown '{name}'."));
    let classes = counted(classes.len(), "class");
    let mut line =
        format!("Labels: {amount}, from {}, in {classes}: {}.", origin(summary), shown.join(", "));
    line += &(ignored(&summary.layout) + &predicted(summary));
    if added_nodes > 0 {
        line += &format!(" Added {} with no edge.", counted(added_nodes, "node"));
    }
    line + &hint.unwrap_or_default()
}

/// What was read from a label file of numbers.
pub fn numbers(named: &NamedLabels) -> String {
    let count = counted(named.labels.known_count(), "number");
    format!("Labels: {count}, from {}.{}", origin(&named.summary), predicted(&named.summary))
}

fn predicted(summary: &LabelSummary) -> String {
    let way_out = summary.node.as_ref().map_or("", |_| "; --label-column label takes them too");
    match summary.predicted {
        0 => String::new(),
        count => format!(
            " Left out {} that \"basis\" calls predicted{way_out}.",
            counted(count, "label")
        ),
    }
}

fn origin(LabelSummary { node, label, .. }: &LabelSummary) -> String {
    node.as_ref().map_or(format!("the attribute {label}"), |node| format!("{node} and {label}"))
}

fn ignored(layout: &Layout) -> String {
    let mut names: Vec<_> =
        layout.ignored.iter().take(COLUMNS_SHOWN).map(Column::to_string).collect();
    if layout.ignored.len() > COLUMNS_SHOWN {
        names.push(format!("and {} more", layout.ignored.len() - COLUMNS_SHOWN));
    }
    let mut text = String::new();
    if layout.skipped_lines > 0 {
        text += &format!(" Skipped {} at the top.", counted(layout.skipped_lines, "line"));
    }
    if !names.is_empty() {
        text += &format!(" Ignored {}.", names.join(", "));
    }
    text
}

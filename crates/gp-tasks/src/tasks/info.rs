//! `info`

use gp_graph::{Components, Edge, Graph, Labels, Run, cut};
use gp_resistance::{Accuracy, Answer, Source, cut_within};

use crate::error::Result;
use crate::input::{Dataset, LabelUse};
use crate::note::Note;
use crate::options::options;
use crate::table::{Column, Table};
use crate::task::{Outcome, Task};

/// Each name with its value, spelled as in JSON.
type Facts = Vec<(&'static str, String)>;

const CUT_EPSILON: f64 = 0.02;

options! {
    /// Count the nodes, edges and components, and see how well labels fit the graph
    ///
    /// The cut is the edges whose two ends have different labels. Edges with an unknown end do not count.
    /// Its three sizes count the edges, add their weights, and add weight × resistance. On a large graph
    /// the last is estimated: with 99% certainty it is within resistance_cut_error. The agreement is the
    /// share of the edges with two known ends that are not cut.
    ///
    /// Examples:
    ///   graphpredict info edges.tsv
    ///   graphpredict info edges.tsv --labels known.tsv --json
    Info {}
}

impl Task for Info {
    fn labels(&self) -> LabelUse {
        LabelUse::Optional
    }

    fn work(&self, data: &Dataset, notes: Vec<Note>, run: &Run) -> Result<Outcome> {
        let mut facts = of_graph(data.graph());
        if data.has_labels() {
            facts.extend(of_labels(data.graph(), data.labels(), run)?);
        }
        let (names, values) =
            facts.into_iter().map(|(name, value)| (name.to_owned(), value)).unzip();
        Ok(Outcome::new(
            Table::of([("name", Column::Texts(names)), ("value", Column::Texts(values))]),
            notes,
        ))
    }
}

fn of_graph(graph: &Graph) -> Facts {
    let components = Components::of(graph);
    let degrees = || graph.nodes().map(|node| graph.degree(node));
    vec![
        ("nodes", graph.node_count().to_string()),
        ("edges", graph.edge_count().to_string()),
        ("weighted", graph.is_weighted().to_string()),
        ("total_weight", total(graph.total_weight(), graph.edges())),
        ("components", components.count().to_string()),
        ("largest_component", components.sizes().iter().max().unwrap_or(&0).to_string()),
        ("isolated_nodes", degrees().filter(|&degree| degree == 0).count().to_string()),
        ("max_degree", degrees().max().unwrap_or(0).to_string()),
    ]
}

/// The `sum` of the weights of `edges`, even if no float holds it, as for `3.4e308`.
fn total(sum: f64, edges: impl Iterator<Item = Edge>) -> String {
    if sum.is_finite() {
        return format!("{sum:?}");
    }
    let scaled = format!("{:.11e}", edges.map(|edge| edge.weight / 1e300).sum::<f64>());
    let (digits, exponent) = scaled.split_once('e').unwrap_or_default();
    let exponent = exponent.parse::<i32>().unwrap_or_default() + 300;
    format!("{}e{exponent}", digits.trim_end_matches('0').trim_end_matches('.'))
}

fn of_labels(graph: &Graph, labels: &Labels, run: &Run) -> Result<Facts> {
    let cut = cut(graph, labels)?;
    let Answer { value: resistance, source } =
        cut_within(graph, labels, Accuracy::new(CUT_EPSILON, 0.01)?, run)?;
    let error = match source {
        Source::Exact => 0.0,
        _ => CUT_EPSILON * (resistance / (1.0 - CUT_EPSILON)).max(1.0),
    };
    let is_cut =
        |edge: &Edge| labels[edge.source].zip(labels[edge.target]).is_some_and(|(a, b)| a != b);
    let agreement = (cut.labelled_edges - cut.edges) as f64 / cut.labelled_edges as f64;
    Ok(vec![
        ("labelled_nodes", labels.known_count().to_string()),
        ("classes", labels.class_count().to_string()),
        ("labelled_edges", cut.labelled_edges.to_string()),
        ("cut_size", cut.edges.to_string()),
        ("weighted_cut_size", total(cut.weight, graph.edges().filter(is_cut))),
        ("resistance_cut_size", format!("{resistance:?}")),
        ("resistance_cut_error", format!("{error:?}")),
        ("agreement", if agreement.is_nan() { "null".into() } else { format!("{agreement:?}") }),
    ])
}

//! The library, as a Rust user meets it.

use std::ops::ControlFlow;
use std::sync::Arc;

use graphpredict::gp_io::{GraphOptions, Input, read_graph};
use graphpredict::{Audit, Basis, Column, Dataset, Node, Predict, Row, Run, Select, Task};
use graphpredict::{Topic, Warning, predict};

fn path(labels: &[(&str, &str)]) -> Dataset {
    let edges = [("a", "b"), ("b", "c"), ("c", "d")];
    Dataset::from_edges(edges).unwrap().with_labels(labels.iter().copied()).unwrap()
}

#[test]
fn edges_in_memory_are_numbered_as_a_file_of_them() {
    let edges = [
        ("x", "10", 2.0),
        ("9", "007", 1.0),
        ("10", "x", 3.0),
        ("y y", "y y", 1.0),
        ("99999999999", "9", 0.5),
    ];
    let text = String::from_iter(edges.map(|(a, b, weight)| format!("{a}\t{b}\t{weight}\n")));
    let input = Input::memory("edges.tsv", format!("source\ttarget\tweight\n{text}"));
    let read = read_graph(&input, &GraphOptions::default(), &Run::default()).unwrap();
    let data = Dataset::from_weighted_edges(edges).unwrap();
    assert_eq!(**data.graph(), read.graph);
    assert!(read.graph.nodes().all(|node| data.names().name(node) == read.names.name(node)));
}

#[test]
fn a_label_adds_its_node_and_an_empty_one_is_unknown() {
    let found =
        predict(&path(&[("a", "x"), ("d", "y"), ("a", "x"), ("e", "y"), ("f", "")])).unwrap();
    let rows =
        Vec::from_iter(found.rows.iter().map(|row| (&*row.node, &*row.label, row.basis.name())));
    assert_eq!(rows[..2], [("a", "x", "known"), ("b", "x", "graph")]);
    assert_eq!(rows[4..], [("e", "y", "known"), ("f", "y", "prior")]);
    assert_eq!(found.get("g"), None);
}

#[test]
fn bad_input_is_refused_by_name() {
    let refusal = |task: Predict, data| task.run(&data, &Run::default()).unwrap_err().to_string();
    assert!(refusal(Predict::default(), path(&[])).contains("no label"));
    assert!(
        refusal(Predict::default(), path(&[("a", "x"), ("a", "y")]))
            .contains("\"a\" is labelled both")
    );
    assert!(
        refusal(Predict { numeric: true, ..Default::default() }, path(&[("a", "x")]))
            .contains("\"x\"")
    );
    let explain = Some(Node::Name("q".into()));
    assert!(
        refusal(Predict { explain, ..Default::default() }, path(&[("a", "x"), ("b", "y")]))
            .contains("\"q\" is not a node")
    );
    assert!(Dataset::from_edges([("a", "")]).is_err());
    assert!(Dataset::from_weighted_edges([("a", "b", -1.0)]).is_err());
}

#[test]
fn numbers_and_several_labels_a_node_need_only_their_option() {
    let numbers = Predict { numeric: true, ..Default::default() }
        .run(&path(&[("a", "0"), ("d", "3")]), &Run::default());
    let Some(Column::Labels(values)) = numbers.unwrap().table.column("label").cloned() else {
        panic!()
    };
    assert!(
        values.iter().zip(0..).all(|(value, expected)| (value - f64::from(expected)).abs() < 1e-6)
    );
    let data = path(&[("a", "x"), ("a", "y"), ("d", "z")]);
    let sets =
        Predict { multi_label: true, ..Default::default() }.run(&data, &Run::default()).unwrap();
    assert!(matches!(sets.table.column("node"), Some(Column::Nodes(nodes)) if nodes.len() == 6));
}

#[test]
fn labels_that_are_mostly_in_no_edge_are_a_warning() {
    let warns = |labels| {
        let notes = predict(&path(labels)).unwrap().notes;
        notes.iter().any(|note| note.topic == Topic::Warning(Warning::LabelsInNoEdge))
    };
    assert!(warns(&[("a", "x"), ("C", "y"), ("D", "y")]));
    assert!(!warns(&[("a", "x"), ("c", "y"), ("D", "y")]));
}

#[test]
fn the_tasks_of_one_data_set_share_one_fit() {
    let data = path(&[("a", "x"), ("d", "y")]);
    let first = data.model(&Run::default()).unwrap();
    let explain = Predict { explain: Some(Node::Name("b".into())), ..Default::default() };
    let select = Select { budget: Some(1), ..Default::default() };
    let no_fit = |stage: &str, _: u64, _: u64| match stage {
        "spreading labels" => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    for task in [&Predict::default() as &dyn Task, &explain, &select] {
        task.run(&data, &Run::default().with_progress(&no_fit)).unwrap();
    }
    Audit::default().run(&data, &Run::default()).unwrap();
    assert!(Arc::ptr_eq(&first, &data.model(&Run::default()).unwrap()));
    assert!(Predict::default().run(&data, &Run::seeded(1).with_progress(&no_fit)).is_err());
}

/// This text must load in every later release.
#[test]
fn version_1_of_a_row_loads_and_is_still_written() {
    let json = r#"{"node":"a","label":"x","confidence":1.0,"basis":"known"}"#;
    let row: Row = serde_json::from_str(json).unwrap();
    assert_eq!(row, predict(&path(&[("a", "x"), ("d", "y")])).unwrap().rows[0]);
    assert_eq!(serde_json::to_string(&row).unwrap(), json);
    assert_eq!(serde_json::to_string(&Basis::ALL).unwrap(), r#"["known","graph","prior"]"#);
}

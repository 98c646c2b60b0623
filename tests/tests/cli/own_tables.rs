//! Users' own tables, with our columns beside them.

use crate::sandbox::{Sandbox, TRIANGLES};

const NODES: &str = "id,full name,team,confidence,code\n\
    f,\"Fay, F.\",right,high,007\nb,=1+1,,low,1.10\na,Ann,left,,3\n";
const PREDICT: &str = "predict edges.tsv --label-column team --keep-columns --labels";

#[test]
fn rows_and_columns_come_back_unchanged_in_every_format() {
    let sandbox = Sandbox::with(&[("edges.tsv", TRIANGLES), ("nodes.csv", NODES)]);
    let table = sandbox.ok(&format!("{PREDICT} nodes.csv"));
    let own = ["id", "full name", "team", "confidence", "code"];
    assert_eq!(table.header(), [&own[..], &["label", "predicted_confidence", "basis"]].concat());
    assert_eq!(table.column("id"), ["f", "b", "a", "c", "d", "e"]);
    assert_eq!(table.column("code")[..3], ["007", "1.10", "3"]);
    assert_eq!(table.column("full name")[..2], ["Fay, F.", "=1+1"]);
    assert_eq!(table.column("label"), ["right", "left", "left", "left", "right", "right"]);

    for file in ["out.xlsx", "out.parquet", "out.csv"] {
        sandbox.ok(&format!("{PREDICT} nodes.csv -o {file}"));
        let again = sandbox.ok(&format!("{PREDICT} {file}"));
        for name in own.into_iter().chain(["label", "basis"]) {
            assert_eq!(again.column(name), table.column(name), "{name} in {file}");
        }
    }
    assert!(sandbox.read("out.csv").contains("'=1+1"));
}

#[test]
fn a_prediction_in_any_format_gives_back_only_its_known_labels() {
    let sandbox = Sandbox::of(TRIANGLES, "a\t1\nf\t2\n");
    let first = sandbox.predict("");
    for file in ["out.xlsx", "out.parquet"] {
        sandbox.predict(&format!("--probabilities -o {file}"));
        assert_eq!(sandbox.ok(&format!("predict edges.tsv --labels {file}")).stdout, first.stdout);
    }
}

#[test]
fn what_has_no_row_a_node_keeps_no_columns() {
    let sandbox = Sandbox::with(&[("edges.tsv", TRIANGLES), ("nodes.csv", NODES)]);
    sandbox.refused(&format!("{PREDICT} nodes.csv --multi-label"), &["--keep-columns"]);
    sandbox.refused(&format!("{PREDICT} nodes.csv -o out.graphml"), &["out.graphml", ".xlsx"]);
    sandbox.refused(&format!("{PREDICT} nodes.csv -o book.xlsx#Out"), &["book.xlsx#Out"]);
    sandbox.ok(&format!("{PREDICT} nodes.csv -o book.xlsx"));
    sandbox.refused(&format!("{PREDICT} book.xlsx#Sheet1 -o book.xlsx"), &["replace an input"]);
}

#[test]
fn a_picture_calls_nodes_by_a_column() {
    let nodes = "node,label,title\na,left,Ann <b>\nf,right,Fay\n";
    let sandbox = Sandbox::of(TRIANGLES, nodes);
    sandbox.predict("--caption title --picture out.svg");
    assert!(sandbox.read("out.svg").contains("Ann &lt;b&gt;"));
    sandbox
        .refused("predict edges.tsv --labels known.tsv --caption name", &["--caption", "\"name\""]);
}

#[test]
fn names_that_look_like_one_get_a_warning() {
    let sandbox = Sandbox::of("New York\tb\nb\tnew\u{a0}york\n", "b\tRed\nNew York\tred.\n");
    sandbox.predict("").mentions(&["york\" are taken as two nodes", "\"Red\" and \"red.\" are"]);
    assert!(!Sandbox::of(TRIANGLES, "a\tT+\nf\tT-\n").predict("").stderr.contains("taken as two"));
}

#[test]
fn labelled_nodes_in_no_edge_are_named() {
    let sandbox = Sandbox::of(TRIANGLES, "a\tleft\nf\tright\n1-Dec\tleft\nidle\t\n");
    sandbox.predict("").mentions(&["Added 2 nodes", "in no edge: \"1-Dec\"."]);
}

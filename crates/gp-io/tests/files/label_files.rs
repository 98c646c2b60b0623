use gp_io::{Header, Input, LabelOptions, NamedGraph, ReadError, read_labels, read_multi_labels};

use crate::{assert_mentions, names, read};

fn graph() -> NamedGraph {
    read("a b\nb c\nc 1")
}

/// The known labels as `node=class`.
fn with(options: &LabelOptions, text: &str) -> Result<String, ReadError> {
    let mut named = graph();
    let known = read_labels(&Input::memory("known", text), options, &mut named)?;
    let pairs = known.labels.known();
    let pairs =
        pairs.map(|(node, class)| format!("{}={}", named.names.name(node), known.classes[class]));
    Ok(pairs.collect::<Vec<_>>().join(" "))
}

fn labels(text: &str) -> Result<String, ReadError> {
    with(&LabelOptions::default(), text)
}

#[test]
fn every_way_to_save_labels_gives_the_same() {
    for text in [
        "a x\nb y",
        "c,\na,x\nb,y\na,x\nb,",
        "c\na\tx\nb\ty",
        "c\na x\nb y",
        "\u{feff}Label;Node\r\nx;a\r\ny;b",
        "# node label\na x\nb y",
        "Known so far\n\nid,class\na,x\nb,y",
        ",node,label\n0,a,x\n1,b,y",
        ",party\na,x\nb,y",
        "person,label\na,x\nb,y",
        "party,node\nx,a\ny,b",
        "id,name,group\n7,a,x\n8,b,y",
        "node,label,confidence,basis\na,x,1,known\nb,y,1,\nc,y,0.5,graph",
        "node,label\na,x\nnode,label\nb,y",
    ] {
        assert_eq!(labels(text).unwrap(), "a=x b=y", "{text:?}");
    }
}

#[test]
fn only_the_empty_label_and_the_marker_are_unknown() {
    assert_eq!(labels("a,0\nb,-1\nc,\n1,NA").unwrap(), "1=NA a=0 b=-1");
    let options = LabelOptions { unknown: Some("-1".into()), ..LabelOptions::default() };
    assert_eq!(with(&options, "a,0\nb,-1\nc,").unwrap(), "a=0");
    assert_eq!(labels("").unwrap(), "");
}

#[test]
fn classes_are_sorted_and_new_nodes_are_isolated() {
    let mut named = graph();
    let input = Input::memory("known", "node,label\nz,b\na,9\nb,10\n0,\nz,b");
    let known = read_labels(&input, &LabelOptions::default(), &mut named).unwrap();
    assert_eq!(known.classes, ["10", "9", "b"]);
    assert_eq!(names(&named), ["1", "a", "b", "c", "z", "0"]);
    assert_eq!((known.added_nodes, known.labels.node_count()), (2, 6));
    let zero = named.names.node("0").unwrap();
    assert_eq!((zero.index(), named.graph.degree(zero), named.graph.edge_count()), (5, 0, 3));
}

#[test]
fn no_node_in_common_shows_a_name_from_each_file_and_changes_nothing() {
    let mut named = graph();
    let input = Input::memory("known", "node,label\nA,x\nb,");
    let error = read_labels(&input, &LabelOptions::default(), &mut named).unwrap_err();
    assert_mentions(&error, &["known", "\"A\"", "\"1\""]);
    assert_eq!((named.names.len(), named.graph.node_count()), (4, 4));
}

#[test]
fn two_labels_mention_the_option() {
    let error = labels("a,x\nb,x\na,y").unwrap_err();
    assert_mentions(&error, &["line 3", "\"a\"", "\"x\"", "\"y\"", "--multi-label"]);
}

#[test]
fn the_graph_helps_to_tell_an_unknown_header() {
    assert_eq!(labels("person,party\na,0\nb,1").unwrap(), "a=0 b=1");
    assert_eq!(labels("a,other\nb,1\nc,2").unwrap(), "a=other b=1 c=2");
    assert_eq!(labels("z,x\na,x").unwrap(), "a=x z=x");
    let unclear = "who,party\na,x";
    assert_mentions(&labels(unclear).unwrap_err(), &["line 1", "--labels-header"]);
    let told = |header| with(&LabelOptions { header, ..LabelOptions::default() }, unclear).unwrap();
    assert_eq!([told(Header::Yes), told(Header::No)], ["a=x", "a=x who=party"]);
}

#[test]
fn unclear_columns_and_rows_are_refused() {
    assert_mentions(&labels("Id,Label,modularity_class\na,Ann,0").unwrap_err(), &["which column"]);
    assert_mentions(&labels("a,x,y\nb,x,y").unwrap_err(), &["which column"]);
    assert_mentions(&labels("a x\nb deep learning").unwrap_err(), &["line 2", "learning"]);
    assert_mentions(&labels("a\tx\nc\tx\nb y").unwrap_err(), &["line 3", "tabs"]);
}

#[test]
fn a_node_may_have_several_labels() {
    let mut named = graph();
    let input = Input::memory("known", "node\tlabel\nb\ty\na\ty\nb\tx\nb\ty\nc\t\nz\tx\n");
    let known = read_multi_labels(&input, &LabelOptions::default(), &mut named).unwrap();
    let pairs = known
        .pairs
        .iter()
        .map(|&(node, class)| format!("{}={}", named.names.name(node), known.classes[class]));
    assert_eq!(pairs.collect::<Vec<_>>(), ["a=y", "b=x", "b=y", "z=x"]);
    assert_eq!((known.added_nodes, named.graph.node_count()), (1, 5));
}

#[test]
fn options_choose_the_columns() {
    let columns = |node: &str, label: &str| LabelOptions {
        node_column: Some(node.into()),
        label_column: Some(label.into()),
        ..LabelOptions::default()
    };
    let gephi = "Id,Label,modularity_class\na,Ann,0";
    assert_eq!(with(&columns("id", "Modularity Class"), gephi).unwrap(), "a=0");
    assert_eq!(with(&columns("3", "1"), "x,7,a\nx,8,b").unwrap(), "a=x b=x");
    assert_mentions(&with(&columns("id", "party"), gephi).unwrap_err(), &["party", "\"Label\""]);
}

#[test]
fn labels_that_count_from_another_start_are_refused() {
    let mut named = read("%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2");
    let error =
        read_labels(&Input::memory("known", "0,x\n1,y"), &LabelOptions::default(), &mut named);
    assert_mentions(&error.unwrap_err(), &["line 1", "numbered from 1"]);
}

#[test]
fn what_pandas_adds_is_not_taken_for_nodes_or_labels() {
    assert_mentions(&labels("1.0,x\na,y").unwrap_err(), &["\"1.0\"", "whole numbers"]);
    assert_mentions(&labels("0,1\na,x\nb,y").unwrap_err(), &["--labels-header"]);
    let named = read("0 1\n1 2\n2 3");
    let nodes = |text| {
        let list = gp_io::read_nodes(&Input::memory("nodes", text), &named.names);
        list.map(|list| Vec::from_iter(list.nodes.iter().map(|node| node.index())))
    };
    assert_eq!(nodes(",0\n0,3\n1,2").unwrap(), [3, 2]);
    assert_eq!(nodes(",score\n3,0.5\n2,0.1").unwrap(), [3, 2]);
    assert_mentions(&nodes(",0\n3,1\n0,2").unwrap_err(), &["\"node\""]);
}

#[test]
fn accents_match_whether_composed_or_apart() {
    let mut named = read("Zo\u{eb} Rene\u{301}");
    let input = Input::memory("known", "Zoe\u{308}\tcaf\u{e9}\nRen\u{e9}\tcafe\u{301}");
    let known = read_labels(&input, &LabelOptions::default(), &mut named).unwrap();
    assert_eq!((known.labels.known_count(), known.added_nodes), (2, 0));
    assert_eq!(known.classes, ["caf\u{e9}"]);
}

#[test]
fn predicted_labels_are_not_known_unless_their_column_is_named() {
    let predicted = "node,label,basis\na,x,known\nb,x,graph\nc,y,prior";
    assert_eq!(labels(predicted).unwrap(), "a=x");
    let options = LabelOptions { label_column: Some("label".into()), ..LabelOptions::default() };
    assert_eq!(with(&options, predicted).unwrap(), "a=x b=x c=y");
    assert_mentions(&labels("node,label,basis\nb,x,graph").unwrap_err(), &["--label-column label"]);
}

#[test]
fn labels_in_other_layouts_are_told_the_right_one() {
    assert_mentions(&labels("2\n1\n1").unwrap_err(), &["each node before its label"]);
    let sets = |text| {
        read_multi_labels(&Input::memory("known", text), &LabelOptions::default(), &mut graph())
    };
    assert_mentions(&sets("node,label\na,x;y\nb,y").unwrap_err(), &["\"x;y\"", "row of its own"]);
    assert_mentions(&sets("node,x,y\na,1,0\nb,0,1").unwrap_err(), &["row of its own"]);
    assert_eq!(sets("node,label\na,x;y\na,z").unwrap().classes, ["x;y", "z"]);
}

#[test]
fn names_in_an_attribute_are_used_or_pointed_to() {
    let graphml = |key| {
        read(format!(
            "<graphml><key id='{key}' for='node'/><key id='name' for='node'/><graph>\
             <node id='71'><data key='name'>a</data></node></graph></graphml>"
        ))
    };
    assert_eq!(names(&graphml("SUID")), ["a"]);
    let input = Input::memory("known", "node,label\na,x");
    let error = read_labels(&input, &LabelOptions::default(), &mut graphml("age")).unwrap_err();
    assert_mentions(&error, &["--name-attribute", "\"age\", \"name\""]);
}

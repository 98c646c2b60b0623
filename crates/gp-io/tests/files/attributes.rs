//! What the attributes, directions and comments of graph files mean.

use gp_graph::{Links, Repeats, Run, TextColumn};
use gp_io::{GraphOptions, Input, LabelOptions, NamedGraph, ReadError, WeightsAre};
use gp_io::{read_graph, read_labelled_graph};

use crate::{assert_mentions, assert_reads, assert_refused, edges, names, read, try_read};

fn read_as(file: &str, text: &str, options: GraphOptions) -> Result<NamedGraph, ReadError> {
    read_graph(&Input::memory(file, text), &options, &Run::default())
}

/// Each node's label in the attribute `c`, with `?` for none.
fn labels(text: &str) -> String {
    let (input, run) = (Input::memory("graph", text), Run::default());
    let (_, known) =
        read_labelled_graph(&input, &GraphOptions::default(), "c", &LabelOptions::default(), &run)
            .unwrap();
    Vec::from_iter(known.labels.as_slice().iter().map(|it| it.map_or("?", |it| &known.classes[it])))
        .join(" ")
}

fn texts(column: &TextColumn) -> String {
    Vec::from_iter(column.rows.iter().map(|row| row.map_or("?", |at| &column.texts[at as usize])))
        .join(" ")
}

fn distances() -> GraphOptions {
    GraphOptions { weights_are: Some(WeightsAre::Distances), ..GraphOptions::default() }
}

#[test]
fn an_adjacency_list_may_have_comments_and_any_usual_delimiter() {
    let list = |text: &str| read_as("g.adjlist", text, GraphOptions::default());
    const WRITTEN: &str = "#x.py\n# GMT Mon\n# \n";
    for (text, expected) in [
        ("C# F# #the languages\nx y\t# note", "C#-F#:1 x-y:1"),
        ("p; q; r # a, b\nq", "p-q:1 p-r:1"),
        ("Ann Lee,Bo Ray\nBo Ray", "Ann Lee-Bo Ray:1"),
        ("Lee,Ann Ray,Bo\nRay,Bo", "Lee,Ann-Ray,Bo:1"),
        (&format!("{WRITTEN}Ann Lee\tBo Ray\nBo Ray"), "Ann Lee-Bo Ray:1"),
        (&format!("{WRITTEN}1|2|3\n2\n3"), "1-2:1 1-3:1"),
    ] {
        assert_eq!(edges(&list(text).unwrap()), expected, "{text:?}");
    }
    assert_mentions(&list("a b,c d").unwrap_err(), &["cannot tell", "tab"]);
    assert_refused(format!("{WRITTEN}ann #rust\n#rust"), &["#rust", "node or a comment"]);
    assert_reads("a b {'weight': 2} # {first}\nb c {'n': '} #', 'weight': 3}#", "a-b:2 b-c:3");
}

#[test]
fn entries_of_matrix_market_at_one_place_add_up() {
    let market = |kind: &str, size: &str, entries: &str| {
        let count = entries.lines().count();
        format!("%%MatrixMarket matrix coordinate {kind}\n{size} {count}\n{entries}")
    };
    let both_ways = market("integer general", "3 3", "3 1 4\n1 3 5\n2 2 1\n3 1 2");
    assert_reads(&both_ways, "1-3:6");
    let mean =
        try_read(&both_ways, GraphOptions { repeats: Repeats::Mean, ..GraphOptions::default() })
            .unwrap();
    assert_eq!((edges(&mean), mean.summary.dropped.self_loops), ("1-3:5.5".into(), 1));
    assert_reads(&market("real symmetric", "2 2", "1 2 0.5\n2 1 1"), "1-2:1.5");
    assert_reads(&market("real general", "1 2", "1 2 1\n1 2 1"), "left:1-right:2:2");
    assert_reads(&market("pattern general", "2 2", "1 2\n1 2"), "1-2:1");
    let lengths = market("real general", "2 2", "1 2 2\n1 2 2");
    assert_eq!(edges(&try_read(lengths, distances()).unwrap()), "1-2:0.25");
}

#[test]
fn typed_labels_are_compared_by_value_and_a_gap_is_unknown() {
    let graphml = |kind: &str, values: &[&str]| {
        let node = |(id, value)| format!("<node id='{id}'><data key='c'>{value}</data></node>");
        let nodes = String::from_iter(values.iter().enumerate().map(node));
        labels(&format!(
            "<graphml><key id='c' for='node' attr.type='{kind}'><default>0</default></key>\
             <graph>{nodes}<node id='last'/></graph></graphml>"
        ))
    };
    assert_eq!(graphml("float", &["2.50", "2.5", "nan", "", "0.0"]), "2.50 2.50 ? ? 0 0");
    assert_eq!(graphml("boolean", &["True", "true", "false"]), "True True 0 0");
    assert_eq!(graphml("string", &["2.50", "2.5", "nan", " "]), "2.50 2.5 nan ? 0");
    assert_eq!(
        graphml("long", &["9007199254740992", "9007199254740993"]),
        "9007199254740992 9007199254740993 0"
    );
    assert_eq!(
        labels("graph [ node [ id 1 c 3 ] node [ id 2 c 3.0 ] node [ id 3 c NAN ] ]"),
        "3 3 ?"
    );
    let node = |(id, value)| {
        format!("<node id='{id}'><attvalues><attvalue for='0' value='{value}'/></attvalues></node>")
    };
    let nodes = String::from_iter(["7", "7.0", "NaN", ""].into_iter().enumerate().map(node));
    let gexf = format!(
        "<gexf><graph><attributes class='node'><attribute id='0' title='c' type='long'><default>1\
         </default></attribute></attributes><nodes>{nodes}<node id='x'/></nodes></graph></gexf>"
    );
    assert_eq!(labels(&gexf), "7 7 ? ? 1");
}

#[test]
fn an_attribute_of_unknown_name_weighs_only_on_request() {
    for text in [
        "a b {'lanes': 4}",
        "graph [ node [ id a ] node [ id b ] edge [ source a target b lanes 4 ] ]",
    ] {
        let named = read(text);
        assert_eq!(edges(&named), "a-b:1");
        assert_eq!(named.summary.layout.ignored[0].name.as_deref(), Some("lanes"));
        let options = GraphOptions { weight: Some("lanes".into()), ..GraphOptions::default() };
        assert_eq!(edges(&try_read(text, options).unwrap()), "a-b:4");
    }
}

#[test]
fn a_weight_of_gexf_is_1_by_default_and_may_change_with_time() {
    let gexf = "<gexf><graph><attributes class='edge' mode='dynamic'><attribute id='weight' title='Weight'/>\
        </attributes><edges><edge source='a' target='b'><attvalues><attvalue for='weight' value='8' end='1'/>\
        <attvalue for='weight' value='2' start='1'/></attvalues></edge><edge source='b' target='c' weight='4'/>\
        <edge source='c' target='d'/></edges></graph></gexf>";
    assert_reads(gexf, "a-b:8 b-c:4 c-d:1");
    assert_eq!(edges(&try_read(gexf, distances()).unwrap()), "a-b:0.5 b-c:0.25 c-d:1");
    let sum = GraphOptions { repeats: Repeats::Sum, ..GraphOptions::default() };
    assert_eq!(edges(&try_read(gexf, sum).unwrap()), "a-b:10 b-c:4 c-d:1");
}

#[test]
fn the_captions_of_yed_name_the_nodes_if_they_tell_them_apart() {
    let yed = |second: &str| {
        let drawn = |caption| {
            format!(
                "<data key='g'><y:GenericNode><y:Geometry x='1' y='2'/><y:NodeLabel>{caption}\
             <y:LabelModel><y:Smart/></y:LabelModel>\n</y:NodeLabel></y:GenericNode></data>"
            )
        };
        read(format!(
            "<graphml xmlns:y='y'><key id='g' for='node' yfiles.type='nodegraphics'/><graph>\
             <node id='n0'>{}<graph><node id='n0::n0'>{}</node></graph></node></graph></graphml>",
            drawn("R &amp; D"),
            drawn(second)
        ))
    };
    assert_eq!(names(&yed("Sales")), ["R & D", "Sales"]);
    assert_eq!(names(&yed("")), ["n0", "n0::n0"]);
}

#[test]
fn less_usual_starts_and_entries_are_read_or_named() {
    let body = "node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]";
    for start in [
        "Version 1\ngraph\n[",
        "name \"graph [ x\" year 2001 graph [",
        "label \"a\nb\"\n# c\ngraph[",
    ] {
        assert_reads(&format!("{start} {body}"), "1-2:1");
    }
    assert_reads("a\tb\ngraph\t[1]\nc\td", "[1]-graph:1 a-b:1 c-d:1");
    assert_reads("p tww 3 1\n1 3", "1-3:1");
    assert_refused("c sets\np hs 3 1\n1 2 3", &["PACE"]);
    let signed = "*Vertices 3\n*Edgeslist\n3 -1 2";
    assert_refused(signed, &["line 3", "negative", "--unweighted"]);
    let unweighted = GraphOptions { unweighted: true, ..GraphOptions::default() };
    assert_eq!(edges(&try_read(signed, unweighted).unwrap()), "1-3:1 2-3:1");
}

#[test]
fn sif_lists_any_number_of_targets() {
    let sif = |text| read_as("g.sif", text, GraphOptions::default());
    let named = sif("p 53\tbinds to\tx\ty\nlone one\n").unwrap();
    assert_eq!((edges(&named), named.names.len()), ("p 53-x:1 p 53-y:1".into(), 4));
    assert_eq!(edges(&sif("1 -1  2 3\n3 1 4").unwrap()), "1-2:1 1-3:1 3-4:1");
    assert_eq!(edges(&sif("source\tinteraction\ttarget\na\tpp\tb").unwrap()), "a-b:1");
    assert_mentions(&sif("a pp b\nb c").unwrap_err(), &["line 2", "relation"]);
}

#[test]
fn links_keep_their_directions_and_kinds() {
    let links = |file, text, edge_type: Option<&str>| {
        let edge_type = edge_type.map(String::from);
        let named = read_as(
            file,
            text,
            GraphOptions { keep_links: true, edge_type, ..GraphOptions::default() },
        )
        .unwrap();
        let Links { pairs, weights, kinds, is_directed } = named.links.unwrap();
        let pairs = pairs.iter().map(|pair| pair.map(|end| named.names.name(end)).concat());
        (Vec::from_iter(pairs).join(" "), weights, kinds.as_ref().map(texts), is_directed)
    };
    let mixed = (
        "21 23 32".into(),
        Some(vec![1.0, 5.0, 5.0]),
        Some("likes knows knows".into()),
        Some(true),
    );
    let graphml = "<graphml><key id='k' for='edge'><default>knows</default></key><graph edgedefault='directed'>\
        <edge source='2' target='1'><data key='k'>likes</data></edge><edge source='1' target='1'/>\
        <edge source='2' target='3' directed='false'><data key='weight'>5</data></edge></graph></graphml>";
    assert_eq!(links("g", graphml, Some("k")), mixed);
    let gexf = "<gexf><graph><edges><edge source='2' target='1' type='directed' label='likes'/>\
        <edge source='2' target='3' label='knows' weight='5'/></edges></graph></gexf>";
    assert_eq!(links("g", gexf, Some("label")), mixed);
    let pajek =
        "*Vertices 3\n*Arcs :1 \"likes\"\n2 1\n*Edges :2 \"knows\"\n*Edges\n2: 2 3 5\n1 3 0";
    assert_eq!(links("g", pajek, None), mixed);
    let gml = "graph [ node [ id 1 ] node [ id 2 ] edge [ source 2 target 1 ] directed 1 ]";
    assert_eq!(links("g", gml, None), ("21".into(), None, None, Some(true)));
    assert_eq!(
        links("g.sif", "b pd a c", None),
        ("ba bc".into(), None, Some("pd pd".into()), None)
    );
    let market = "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1";
    assert_eq!(links("g", market, None), ("21".into(), None, None, Some(false)));
    assert_eq!(links("g.graph", "2 1\n2\n1", None), ("12".into(), None, None, Some(false)));
}

#[test]
fn captions_come_from_the_attribute_that_is_named() {
    let captions = |text, name: &str| {
        let options = GraphOptions { caption: Some(name.into()), ..GraphOptions::default() };
        try_read(text, options).unwrap().captions.as_ref().map(texts)
    };
    let gml = "graph [ node [ id 1 Title \"x\" ] node [ id 2 ] node [ id 3 Title \"x\" ] ]";
    assert_eq!(captions(gml, "title").unwrap(), "x ? x");
    assert_eq!(captions(gml, "name"), None);
    assert_eq!(captions("*Vertices 2\n2 \"Bo\"", "label").unwrap(), "? Bo");
}

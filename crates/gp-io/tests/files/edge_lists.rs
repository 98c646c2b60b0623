use gp_graph::{Dropped, NodeId, Repeats};
use gp_io::{GraphOptions, Header, Separator, WeightsAre};

use crate::{assert_mentions, assert_reads, assert_refused, edges, names, read, try_read};

#[test]
fn repeats_in_either_direction_are_one_edge() {
    for (repeats, weighted, plain) in [
        (Repeats::default(), "a-b:3", "a-b:1 b-c:1"),
        (Repeats::Sum, "a-b:4", "a-b:2 b-c:1"),
        (Repeats::Mean, "a-b:2", "a-b:1 b-c:1"),
    ] {
        let options = GraphOptions { repeats, ..GraphOptions::default() };
        assert_eq!(edges(&try_read("a b 3\nb a 1", options.clone()).unwrap()), weighted);
        assert_eq!(edges(&try_read("a b\nb a\nb c", options).unwrap()), plain);
    }
}

#[test]
fn loops_and_zero_weights_keep_their_nodes_and_are_reported() {
    let named = read("# note\nTo,kind,From,Weight\na,x,a,1\nb,x,c,0\nd,x,e,1\ne,x,d,1\n");
    assert_eq!(names(&named), ["a", "c", "b", "e", "d"]);
    assert_eq!(edges(&named), "d-e:1");
    let summary = named.summary;
    assert_eq!(summary.dropped, Dropped { self_loops: 1, zero_weights: 1, repeats: 1 });
    assert_eq!(summary.ends.unwrap().map(|end| end.index), [2, 0]);
    assert_eq!(summary.weight.unwrap().to_string(), "\"Weight\"");
    assert_eq!(summary.layout.ignored[0].name.as_deref(), Some("kind"));
    assert_eq!(
        (summary.layout.separator, summary.layout.skipped_lines),
        (Some(Separator::Comma), 1)
    );
}

#[test]
fn bad_weights_are_errors() {
    for (weight, fault) in [
        ("-1", "negative"),
        ("inf", "infinite"),
        ("1e999", "infinite"),
        ("1e-999", "too small"),
        ("NaN", "not a number"),
        ("high", "not a number"),
    ] {
        assert_refused(format!("a\tb\t1\r\n\r\nb\tc\t{weight}"), &["edges, line 3", weight, fault]);
    }
    assert_refused("a,b,1\nb,c,\n", &["line 2", "weight is missing"]);
    assert_reads("a b 1e-300\nb c 1e300", "a-b:1e-300 b-c:1e300");
}

#[test]
fn a_header_has_known_names_or_text_above_numbers() {
    assert_reads("source target\na b", "a-b:1");
    assert_reads("node_1,node_2\na,b", "a-b:1");
    assert_reads("left right\n1 2", "1-2:1");
    assert_reads("left right affinity\na b 2", "a-b:2");
    assert_reads("left right\na b", "a-b:1 left-right:1");
    assert_reads("node1 node2\nnode3 node4", "node1-node2:1 node3-node4:1");
    assert_reads("u v\nv w", "u-v:1 v-w:1");
    assert_reads("source target 2\na b 3", "a-b:3 source-target:2");
}

#[test]
fn the_header_can_be_overridden() {
    let with = |header, text| {
        edges(&try_read(text, GraphOptions { header, ..GraphOptions::default() }).unwrap())
    };
    assert_eq!(with(Header::Yes, "left right\na b"), "a-b:1");
    assert_eq!(with(Header::Yes, "0,1\n2,3"), "2-3:1");
    assert_eq!(with(Header::No, "source target\n1 2"), "1-2:1 source-target:1");
}

#[test]
fn a_row_that_could_be_header_or_data_is_not_dropped() {
    assert_refused("1 2 n/a\n2 3 1", &["line 1", "--header"]);
    assert_refused("went to\nback from\nfrom to\nto be", &["line 3", "--header"]);
    assert_refused("source,target\na,b\nsource,target\nc,d", &["line 3", "header appears again"]);
}

#[test]
fn comments_stand_only_before_the_first_row() {
    assert_reads("# edges from a to b\n% more\na b\n#rust a", "#rust-a:1 a-b:1");
    assert_reads("source,target\n#rust,#go", "#go-#rust:1");
    assert_reads("# target source weight\na b 2", "a-b:2");
    assert_reads("#weight,source,target\n2,a,b", "a-b:2");
    assert_reads("# source target\n# note\n#rust a", "#rust-a:1");
    assert_reads("# source target distance\na b 7", "a-b:1");
}

#[test]
fn names_come_back_as_written() {
    let named = read("source,target\n NA ,007\n7,\" x \"\n9000000000000,-1\n1.0,67108864\n10,é");
    let expected = ["7", "10", "67108864", "9000000000000", "NA", "007", " x ", "-1", "1.0", "é"];
    assert_eq!(names(&named), expected);
    for (index, name) in expected.into_iter().enumerate() {
        assert_eq!(named.names.node(name), Some(NodeId::new(index)));
    }
    assert_eq!(["07", "+7", "8", ""].map(|name| named.names.node(name)), [None; 4]);
    assert_eq!(names(&read("2 0\n1 2")), ["0", "1", "2"]);
}

#[test]
fn lengths_and_times_are_never_similarities() {
    for name in ["distance", "Length", "cost", "timestamp", "travel_time_s", "Distance (km)", "id"]
    {
        assert_reads(&format!("source,target,{name}\na,b,7"), "a-b:1");
        assert_reads(&format!("x,y,{name},weight\na,b,7,2"), "a-b:2");
    }
    assert_reads("source,target,sentiment\na,b,7", "a-b:7");
    assert_refused("1 2 1082040961\n2 3 1082155839", &["looks like a time"]);
    assert_refused("source,target,x,y\na,b,1,2", &["which column", "weight"]);
    assert_refused("0 1 1 0\n1 0 0 1", &["which column", "weight"]);
}

#[test]
fn empty_files_and_single_nodes() {
    for text in ["", "\n \n", "# nothing\n", "source\ttarget\n", "\u{feff}"] {
        assert_eq!(read(text).graph.node_count(), 0, "{text:?}");
    }
    assert_eq!(names(&read("a a")), ["a"]);
}

#[test]
fn malformed_rows_are_named() {
    assert_refused("a b\nb c d", &["line 2", "\"d\"", "2 columns"]);
    assert_refused("a,b\rb,c\rc\r", &["line 3", "target is missing"]);
    assert_refused("a,b\n\"x\ny\",b\n,c", &["line 4", "source is missing"]);
    assert_refused("title\nsource,target\n\"a,b\nc,d", &["line 3", "quote"]);
    assert_refused("a,b\n\"a\"x,b", &["line 2", "quote"]);
    assert_refused("a\nb\n", &["line 1", "two columns"]);
    assert_refused("My graph\na\tb\nb\tc", &["line 1", "My graph"]);
    assert_refused(b"a,b\nb,caf\xe9", &["line 2", "UTF-8"]);
}

#[test]
fn messages_escape_control_characters() {
    assert_refused("a,b,1\nb,c,\x1b[2J\u{202e}", &["\\u{1b}[2J\\u{202e}"]);
}

#[test]
fn distances_become_resistances_and_must_be_declared() {
    let weights_are = Some(WeightsAre::Distances);
    let distances = || GraphOptions { weights_are, ..GraphOptions::default() };
    let text = "source,target,lanes,length\na,b,3,4\nb,a,3,2\nc,c,1,0";
    assert_eq!(edges(&try_read(text, distances()).unwrap()), "a-b:0.5");
    assert_mentions(&try_read("a b 0", distances()).unwrap_err(), &["line 1", "distance is 0"]);
    assert_mentions(&try_read("a b", distances()).unwrap_err(), &["no distances"]);
    let named = GraphOptions { weight: Some("length".into()), ..GraphOptions::default() };
    assert_mentions(&try_read(text, named).unwrap_err(), &["--weights-are"]);
}

#[test]
fn options_choose_the_columns_by_name_or_number() {
    let with = |[source, target, weight]: [&str; 3], text| {
        let [source, target, weight] =
            [source, target, weight].map(|name| (!name.is_empty()).then(|| name.into()));
        edges(
            &try_read(text, GraphOptions { source, target, weight, ..GraphOptions::default() })
                .unwrap(),
        )
    };
    assert_eq!(with(["Who", "whom", ""], "how,whom,who\nx,a,b"), "a-b:1");
    assert_eq!(with(["", "via", ""], "from,to,via\na,b,c"), "a-c:1");
    assert_eq!(with(["", "", "4"], "a b 5 6"), "a-b:6");
    assert_eq!(with(["2", "3", ""], "5 a b"), "a-b:5");
}

#[test]
fn two_sides_stay_apart() {
    assert_reads("% bip unweighted\n1 1\n1 2", "left:1-right:1:1 left:1-right:2:1");
    let ratings = "userId,movieId,rating\n1,1,4";
    assert_refused(ratings, &["--two-sided"]);
    let options = GraphOptions { two_sided: true, ..GraphOptions::default() };
    assert_eq!(edges(&try_read(ratings, options).unwrap()), "left:1-right:1:4");
    assert_reads("user,item\nann,tea", "ann-tea:1");
}

#[test]
fn columns_that_describe_an_edge_are_not_its_ends() {
    assert_refused("Year,Exporter,Importer,Value\n2020,US,DE,5", &["--source"]);
    assert_refused("id,a,b\n1,10,11\n2,11,12", &["--source"]);
    assert_refused("subject,predicate,object,weight\na,knows,b,1", &["--target"]);
    assert_refused("#Interaction ID\tEntrez A\tEntrez B\n103\t6416\t2318", &["--source"]);
    assert_refused("a\tpp\tb\nb\tpp\tc", &["--source 1 --target 3"]);
    assert_refused("1,a,b\n2,b,c", &["--source 2 --target 3"]);
    assert_refused("TF,Target\nTP53,MDM2", &["--header"]);
    assert_reads("voter_id,candidate_id,stars\na,b,2", "a-b:2");
}

#[test]
fn ids_times_and_lengths_under_other_names_are_no_weights() {
    for name in ["SUID", "relationId", "createdAt", "hops", "FDR"] {
        assert_reads(&format!("source,target,{name}\na,b,7"), "a-b:1");
    }
    assert_refused("source,target,seen\na,b,1600000123", &["looks like a time"]);
    assert_reads("# city1 city2 distance\n1 2 4", "1-2:1");
    assert_reads("# my small graph\n1 2 4", "1-2:4");
}

#[test]
fn float_names_and_bare_matrices_are_refused() {
    assert_refused("source,target\n1,2.0\n2,3.0\n3,1.0", &["\"2.0\"", "whole numbers"]);
    assert_refused("0 1 0\n1 0 2\n0 2 0", &["adjacency matrix"]);
    assert_refused("a,b,c\n0,1,0\n1,0,2\n0,2,0", &["adjacency matrix"]);
    assert_refused(",x,y,z\na,0,1,0\nb,1,0,2", &["matrix"]);
}

#[test]
fn a_column_of_0_and_1_under_an_unknown_name_may_be_a_flag() {
    let signs = "source,target,sign\na,b,1\nb,c,0";
    assert_refused(signs, &["\"sign\"", "--unweighted"]);
    assert_refused(format!("source,target,sign\n{}b,c,0", "a,b,1\n".repeat(2000)), &["flag"]);
    let weights_are = Some(WeightsAre::Similarities);
    assert_eq!(
        edges(&try_read(signs, GraphOptions { weights_are, ..Default::default() }).unwrap()),
        "a-b:1"
    );
    for header in ["", "from,to,weight\n", "from,to,value\n", "0,1,2\n"] {
        assert_reads(&format!("{header}a,b,1\nb,c,0"), "a-b:1");
    }
    assert_reads(&format!("from,to,calls\n{}c,d,2", "b,c,0\n".repeat(2000)), "c-d:2");
}

#[test]
fn an_attribute_of_flags_or_times_is_no_weight() {
    assert_reads("a b {'sign': 1}\nb c {'sign': 0}", "a-b:1 b-c:1");
    assert_reads("a b {'seen': 1600000123.5}", "a-b:1");
}

#[test]
fn the_numbered_header_of_pandas_is_told_from_an_edge_where_the_rows_show_it() {
    assert_reads("0,1\na,b\nb,c", "a-b:1 b-c:1");
    assert_reads("0,1,2\na,b,3", "a-b:3");
    assert_refused("0,1,2\n5,6,0.5\n6,7,1.0", &["\"0,1,2\"", "--header"]);
    assert_refused(format!("0,1,2\n{}", "1,2,0.5\n".repeat(10)), &["--header"]);
    assert_refused(format!("0,1\n{}", "1,tea\n".repeat(10)), &["--header"]);
    assert_refused("0,1,2\n0.0,1.0,0.0\n1.0,0.0,2.0\n0.0,2.0,0.0", &["adjacency matrix"]);

    assert_reads("0,1", "0-1:1");
    assert_reads("0,1\n2,3", "0-1:1 2-3:1");
    assert_reads("0,1\n1,a", "0-1:1 1-a:1");
    assert_reads("0,1,2\n1,2,0.5", "0-1:2 1-2:0.5");
    assert_reads("0,1,2\n5,6,3", "0-1:2 5-6:3");
}

#[test]
fn features_in_the_place_of_edges_are_pointed_to_their_command() {
    assert_refused("gene,a,b,c\n7,0.1,0.2,0.3", &["which column", "--features"]);
}

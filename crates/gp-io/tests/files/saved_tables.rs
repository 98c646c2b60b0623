use std::io::Write;

use crate::{assert_reads, assert_refused, edges, read};

const EXPECTED: &str = "a-b:2 b-c:0.5";

#[test]
fn every_way_to_save_a_table_gives_the_same_graph() {
    for text in [
        "a\tb\t2\nb\tc\t0.5",
        "  a   b 2 \n\n b c  .5\n",
        "a b 2\nb c 0,5",
        "a,b\u{a0},2\n\u{a0} b,c,0.5\u{a0}",
        "a, b, 2,\r\nb , c, 5e-1,\r\n,,\r\n",
        "\u{feff}source,target,weight\ra,b,2\rb,c,0.5\r",
        "Source;Target;Weight\na;b;2\nb;c;0,5",
        "sep=;\nsource;target;weight\na;b;2\nb;c;0,500",
        "source\ttarget\tweight\na\tb\t2\nb\tc\t0,5",
        "Links from A to B,,\n,,\nWEIGHT ,Target ,Source \n2,b,a\n0.5,c,b",
        "Links, all, 2020\n\nsource,target,weight\na,b,2\nb,c,0.5",
        ",source,target,weight\n0,a,b,2\n1,b,c,0.5",
        ",0,1,2\n0,a,b,2\n1,b,c,0.5",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",\"a\",\"b\",2\n\"2\",\"b\",\"c\",0.5",
        "\"from\" \"to\" \"weight\"\n\"1\" \"a\" \"b\" 2\n\"2\" \"b\" \"c\" 0.5",
        "Source,Target,Type,Id,Label,timeset,Weight\na,b,Undirected,0,,,2\nb,c,Undirected,1,,,0.5",
        "protein1 protein2 fusion combined_score\na b 0 2\nb c 9 0.5",
        "#node1\tnode2\tcoexpression\tcombined_score\na\tb\t0\t2\nb\tc\t9\t0.5",
        "% sym posweighted\n% 2 3 3\na b  2 1082040961\nb c 0.5 1082040962",
    ] {
        assert_reads(text, EXPECTED);
    }
    assert_reads("# Nodes: 3 Edges: 2\r\n# FromNodeId\tToNodeId\r\n1\t2\r\n", "1-2:1");
    assert_reads("1 2\t3\n2 3\t4", "1-2:3 2-3:4");
}

#[test]
fn names_may_hold_other_separators_and_quoted_ones() {
    assert_reads("Lee, A\tDoe, J\t2", "Doe, J-Lee, A:2");
    assert_reads("Ann Lee,Jo Doe\nJo Doe,Al Roe", "Al Roe-Jo Doe:1 Ann Lee-Jo Doe:1");
    assert_reads("\"a,\r\nb\", \"c \"\"d\"\"\" \n5\" disk,e", "5\" disk-e:1 a,\r\nb-c \"d\":1");
}

#[test]
fn a_comma_that_may_mark_thousands_is_refused() {
    assert_refused("a\tb\t5\nb\tc\t1,234", &["line 2", "1,234", "thousands"]);
    assert_refused("a;b;1.234\nb;c;0,5", &["line 2", "thousands"]);
    assert_refused("a;b;1\nb;c;1.234,5", &["line 2", "1.234,5"]);
}

#[test]
fn utf16_and_gzip_are_recognised_by_content() {
    let units = || "\u{feff}a\tb\t2\r\nb\tc\t0.5".encode_utf16();
    let little: Vec<_> = units().flat_map(u16::to_le_bytes).collect();
    assert_eq!(edges(&read(&little)), EXPECTED);
    assert_eq!(edges(&read(units().flat_map(u16::to_be_bytes).collect::<Vec<_>>())), EXPECTED);
    assert_refused(&little[2..], &["byte-order mark"]);

    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&little).unwrap();
    let gzip = gzip.finish().unwrap();
    assert_eq!(edges(&read(&gzip)), EXPECTED);
    assert_refused(&gzip[..gzip.len() - 5], &["cannot read"]);
}

#[test]
fn other_formats_are_refused_by_name() {
    for (text, format) in [
        ("<!DOCTYPE html>\n<html>", "HTML"),
        ("digraph G {\na -> b\n}", "Graphviz"),
        ("{\"nodes\": [], \"links\": []}", "JSON"),
        ("PK\x03\x04", "Zip"),
    ] {
        assert_refused(text, &[format]);
    }
    assert_reads("graph theory\nc d", "c-d:1 graph-theory:1");
}

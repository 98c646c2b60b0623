use gp_graph::Run;
use gp_io::{
    GraphOptions, Input, LabelOptions, MAX_ROW_BYTES, NamedGraph, read_graph, read_labelled_graph,
};

use crate::samples::{GRAPHS, converted, npy, npy_of, npz, sparse_matrices};
use crate::{
    assert_mentions, assert_reads, assert_refused, edges, names, on_threads, read, try_read,
};

fn read_as(file: &str, bytes: impl AsRef<[u8]>) -> NamedGraph {
    let named = read_graph(&Input::memory(file, bytes), &GraphOptions::default(), &Run::default());
    named.unwrap_or_else(|error| panic!("{error}"))
}

fn sample(name: &str) -> &'static str {
    GRAPHS.iter().find(|sample| sample.0 == name).unwrap().1
}

#[test]
fn every_format_is_read_with_any_line_end_and_compression() {
    for &(file, text, expected) in GRAPHS {
        for end in ["\n", "\r\n", "\r"] {
            assert_eq!(edges(&read_as(file, text.replace('\n', end))), expected, "{file} {end:?}");
        }
        let utf16 =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        assert_eq!(
            edges(&read_as(file, zstd::bulk::compress(&utf16, 1).unwrap())),
            expected,
            "{file}"
        );
    }
    for arrays in sparse_matrices() {
        assert_eq!(edges(&read(npz(&arrays))), "0-1:2 1-2:0.5");
    }
    assert_eq!(edges(&read(npy("2, 2", &[0.0, 3.0, 0.0, 0.0]))), "0-1:3");
}

#[test]
fn labels_come_from_an_attribute() {
    let labels = |bytes: &[u8]| {
        let (input, options) = (Input::memory("graph", bytes), GraphOptions::default());
        let read = read_labelled_graph(
            &input,
            &options,
            "kind",
            &LabelOptions::default(),
            &Run::default(),
        );
        read.map(|(_, known)| {
            known.labels.known().map(|(_, class)| &*known.classes[class]).collect::<String>()
        })
    };
    for (file, expected) in [("gml", "1x"), ("graphml", "1xx"), ("gexf", "1xx"), ("pajek", "1222")]
    {
        assert_eq!(labels(sample(file).as_bytes()).unwrap(), expected, "{file}");
    }
    assert_eq!(labels(&npz(&sparse_matrices()[0])).unwrap(), "122");
    assert_mentions(&labels(b"a b").unwrap_err(), &["--label-attribute", "table"]);
    assert_mentions(&labels(b"graph [ node [ id 1 kind 1 kind 2 ] ]").unwrap_err(), &["both"]);
}

#[test]
fn an_attribute_names_the_nodes_only_if_it_tells_them_apart() {
    let gml =
        |second| format!("graph [ node [ id 4 label \"a\" ] node [ id 2 label \"{second}\" ] ]");
    assert_eq!(names(&read(gml("b"))), ["a", "b"]);
    assert_eq!(names(&read(gml("a"))), ["4", "2"]);
    let by =
        |name: &str| GraphOptions { name_attribute: Some(name.into()), ..GraphOptions::default() };
    assert_eq!(names(&try_read(gml("b"), by("id")).unwrap()), ["4", "2"]);
    assert_mentions(&try_read(gml("a"), by("label")).unwrap_err(), &["\"a\"", "twice"]);
}

#[test]
fn an_attribute_of_lengths_is_no_weight() {
    let gml = "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 length 4 ] ]";
    assert_reads(gml, "1-2:1");
    let weights_are = Some(gp_io::WeightsAre::Distances);
    let named = try_read(gml, GraphOptions { weights_are, ..GraphOptions::default() });
    assert_eq!(edges(&named.unwrap()), "1-2:0.25");
    assert_reads(&gml.replace("length 4", "x 4 y 5"), "1-2:1");
    assert_refused(gml.replace("length 4", "weight 4 Weight 5"), &["--weight"]);
    assert_refused(gml.replace("length 4", "\nweight -4"), &["line 2", "negative"]);
}

#[test]
fn a_file_that_is_cut_short_or_breaks_its_rules_is_refused() {
    const MARKET: &str = "%%MatrixMarket matrix coordinate real general\n";
    assert_refused(format!("{MARKET}2 2 1\n2 1 -3"), &["line 3", "entry (2, 1)", "-3"]);
    assert_refused(format!("{MARKET}2 2 1\n0 1 3"), &["entry (0, 1)", "from 1"]);
    assert_refused(format!("{MARKET}2 2 2\n2 1 3"), &["declares 2 entries", "has 1"]);
    assert_refused(MARKET.replace("real", "complex") + "1 1 0", &["complex"]);
    assert_refused("p sp 2 2\na 1 2 3\n", &["declares 2 edges"]);
    assert_refused("graph [ edge [ source 1 target 2 ] ]", &["\"1\"", "no node"]);
    assert_refused("<graphml><graph><hyperedge/></graph></graphml>", &["hyperedge"]);
    assert_refused("a b\n# note\nb c", &["line 2", "comment"]);
    assert_refused(npy("2, 1", &[1.0, 2.0]), &["knn"]);
    for file in ["gml", "graphml", "gexf"] {
        assert_refused(&sample(file)[..sample(file).len() - 1], &["line"]);
    }
    let mut damaged = npz(&sparse_matrices()[1]);
    let half = damaged.windows(8).position(|bytes| bytes == 0.5f64.to_le_bytes()).unwrap();
    damaged[half] = 1;
    assert_refused(damaged, &["checksum"]);
}

#[test]
fn what_is_past_a_limit_is_refused() {
    for nodes in ["1000000000000", "2000000000"] {
        let market =
            format!("%%MatrixMarket matrix coordinate pattern general\n{nodes} {nodes} 1\n1 2");
        for text in [market, format!("p sp {nodes} 0"), format!("*Vertices {nodes}\n{nodes} a")] {
            assert_refused(text, &["limit"]);
        }
        let metis = Input::memory("g.graph", format!("{nodes} 1\n2\n1"));
        let refusal = read_graph(&metis, &GraphOptions::default(), &Run::default()).unwrap_err();
        assert_mentions(&refusal, &[nodes]);
        assert_refused(npy(&format!("{nodes}, 1000000"), &[1.0]), &["array"]);
    }
    assert_refused("graph [ ".repeat(5000), &["nested", "limit"]);
    assert_refused("<graphml>".repeat(5000), &["nested", "limit"]);
    let long = "1".repeat(17 * MAX_ROW_BYTES);
    for start in ["graph [ label \"", "<graphml a='", "*Vertices 1\n", "p sp 1 1\n"] {
        assert_refused(format!("{start}{long}"), &["limit"]);
    }
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_nested_thousands_deep_is_refused() {
    // In Thrift: the version, 2^15 required groups called `g` with one child each, and a number.
    let groups = b"\x35\x00\x18\x01g\x15\x02\x00".repeat(1 << 15);
    let footer =
        [&b"\x15\x02\x19\xfc\x81\x80\x02"[..], &groups, b"\x15\x02\x25\x00\x18\x01n\x00"].concat();
    let file = [b"PAR1", &footer[..], &(footer.len() as u32).to_le_bytes(), b"PAR1"].concat();
    assert_refused(file, &["nested", "limit"]);
}

#[test]
fn xml_loads_and_expands_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let other = folder.path().join("other.txt");
    std::fs::write(&other, "b").unwrap();
    let doctype = format!("<!DOCTYPE graphml [<!ENTITY e SYSTEM 'file://{}'>]>", other.display());
    let file = |node| format!("{doctype}<graphml><graph>{node}</graph></graphml>");
    assert_eq!(names(&read(file("<node id='a'/>"))), ["a"]);
    assert_refused(file("<node id='&e;'/>"), &["entity"]);
    assert_refused(file("<node id='a'><data key='name'>&e;</data></node>"), &["entity"]);
    assert_refused(file("<locator href='other.txt'/>"), &["never loaded"]);
}

#[test]
fn xml_may_declare_its_encoding() {
    let file = |declared: &str| {
        [
            b"<?xml version='1.0' encoding='",
            declared.as_bytes(),
            b"'?><graphml><graph><node id='\xe9'/></graph></graphml>",
        ]
        .concat()
    };
    assert_eq!(names(&read(file("ISO-8859-1"))), ["é"]);
    assert_refused(file("UTF-8"), &["--encoding"]);
}

/// Files of many blocks and windows, with a name that needs every escape.
#[test]
fn what_is_written_in_any_format_reads_back_the_same() {
    let rows = (0..40_000).map(|at| format!("n{}\t{}\t{}\n", at % 9973, at * 7 % 5003, 1 + at % 7));
    let text = format!(
        "from\tto\tweight\n\" <\"\"&#38;\r\n\t\"\tn1\t1e-300\nz\tz\t0\n{}",
        rows.collect::<String>()
    );
    let (expected, mut extensions) = (read(&text), vec!["mtx", "graphml", "gexf", "mtx.gz"]);
    extensions.extend(cfg!(feature = "parquet").then_some("parquet"));
    for extension in extensions {
        let again = on_threads(3, || read(converted(&text, extension)));
        assert!(edges(&again) == edges(&expected), "{extension}");
        assert_eq!(again.names.len(), expected.names.len(), "{extension}");
    }
}

#[test]
fn long_texts_give_the_same_graph_and_the_right_line() {
    const NODES: usize = 60_000;
    let each = |line: &dyn Fn(usize, usize) -> String| -> String {
        (1..=NODES).map(|node| line(node, node % NODES + 1) + "\r\n").collect()
    };
    let ring = read(each(&|a, b| format!("{a} {b} 2"))).graph;
    let gml_nodes = each(&|a, _| format!("node [ id {a} ]"));
    for (start, body, end) in [
        (
            format!("{NODES} {NODES} 1"),
            each(&|a, b| format!("{b}  2  {}  2    ", (a + NODES - 2) % NODES + 1)),
            "",
        ),
        (format!("p max {NODES} {NODES}"), each(&|a, b| format!("a {a} {b} 2.000000")), ""),
        (format!("*Vertices {NODES}\r\n*Edges"), each(&|a, b| format!("{a} {b} 2.000000")), ""),
        (
            "graph [".into(),
            gml_nodes + &each(&|a, b| format!("edge [ source {a} target {b} weight 2 ]")),
            "]",
        ),
    ] {
        let text = format!("{start}\r\n{body}");
        assert!(read(format!("{text}{end}")).graph == ring, "{start}");
        assert_refused(format!("{text}\""), &[&format!("line {}:", text.lines().count() + 1)]);
    }
}

#[test]
fn repeated_entries_of_a_sparse_matrix_add_up_as_in_scipy() {
    let matrix = |layout: &str, data, places: [(&str, &[u8]); 2]| {
        let counts = |(name, values): (_, &[u8])| {
            (name, npy_of("|u1", &format!("{},", values.len()), values))
        };
        let mut arrays = places.map(counts).to_vec();
        arrays.extend([("format", npy_of("|S3", "", layout.as_bytes())), ("data", data)]);
        arrays.push(counts(("shape", &[2, 2])));
        edges(&read(npz(&arrays)))
    };
    let data = || npy("3,", &[1.0, 2.5, 2.0]);
    let coordinates = [("row", &[0, 1, 0][..]), ("col", &[1, 0, 1])];
    assert_eq!(matrix("coo", data(), coordinates), "0-1:3");
    assert_eq!(matrix("coo", npy_of("|b1", "3,", &[1; 3]), coordinates), "0-1:1");
    assert_eq!(matrix("csr", data(), [("indptr", &[0, 2, 3]), ("indices", &[1, 1, 0])]), "0-1:3.5");
}

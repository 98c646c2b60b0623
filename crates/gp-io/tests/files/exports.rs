//! Tables in the layouts of other programs, and what those programs do to names.

use gp_io::{
    GraphOptions, Input, LabelOptions, NamedGraph, ReadError, read_labels, sounds_unknown,
};

use crate::samples::{npy_of, npz};
use crate::{assert_mentions, assert_reads, assert_refused, edges, read, try_read};

/// The known labels as `node=class`.
fn labels(mut named: NamedGraph, bytes: impl AsRef<[u8]>) -> Result<String, ReadError> {
    let known = read_labels(&Input::memory("known", bytes), &LabelOptions::default(), &mut named)?;
    let pair = |(node, class)| format!("{}={}", named.names.name(node), known.classes[..][class]);
    Ok(Vec::from_iter(known.labels.known().map(pair)).join(" "))
}

#[test]
fn neo4js_headers_give_the_ends_and_their_id_spaces() {
    assert_reads("note,b:END_ID,a:START_ID,:TYPE\nx,2,1,KNOWS", "1-2:1");
    assert_reads(":START_ID(P),:END_ID(P),weight:float\n1,2,0.5", "1-2:0.5");
    let text = "who:START_ID(User),stars,:END_ID(Book)\n1,x,1\n2,y,1";
    assert_reads(text, "left:1-right:1:1 left:2-right:1:1");
    assert_eq!(labels(read(text), "isbn:ID(Book),genre\n1,novel").unwrap(), "right:1=novel");
    assert_refused("_id,_labels,_start,_end,_type\n1,:A,,,\n,,1,1,X", &["Neo4j", "_start"]);
}

#[test]
fn cytoscapes_table_of_edges_is_refused_whatever_is_advised() {
    let text = "SUID,interaction,name,selected\n7,pp,a (pp) b,false\n8,pp,b (pp) c,false";
    assert_refused(text, &["Cytoscape", "SIF"]);
    let (source, target) = (Some("interaction".into()), Some("name".into()));
    let named = try_read(text, GraphOptions { source, target, ..Default::default() });
    assert_mentions(&named.unwrap_err(), &["Cytoscape"]);
}

#[test]
fn a_header_of_unknown_words_is_no_edge() {
    assert_reads("card,merchant\nC1,M1\nC2,M1", "C1-M1:1 C2-M1:1");
    for header in ["_c0,_c1", "column0,column1", "column_1,column_2", "employee,manager"] {
        assert_reads(&format!("{header}\nann,bob"), "ann-bob:1");
    }
    assert_reads("source,target,relation\n1,2,0\n2,3,2", "1-2:1 2-3:1");
    assert_refused("konto,gerät\nK1,G1\nK2,G1\nK3,G2", &["header or data"]);
    assert_refused("wer,wen\nAnn,Bob\nBob,Cy\nCy,Dee", &["header or data"]);
    assert_reads("hub,K1\nK1,G1\nK2,G1\nK3,G2", "G1-K1:1 G1-K2:1 G2-K3:1 K1-hub:1");
}

#[test]
fn a_mark_for_a_gap_is_no_node_among_numbers_or_quoted_names() {
    for gap in ["NA", "NULL", "\\N", "#N/A", "None", "nan", "-", "?"] {
        assert_refused(format!("from,to\n1,2\n2,{gap}"), &["line 3", "missing end"]);
        assert_refused(format!("from,to\n\"a\",\"b\"\n\"b\",{gap}"), &["line 3", "missing end"]);
    }
    assert_reads("from,to\n\"US\",\"NA\"", "NA-US:1");
    for gap in ["#N/A", "#REF!", "\\N"] {
        assert_refused(format!("from,to\nann,bob\nbob,{gap}"), &["line 3", "missing end"]);
    }
    assert_reads("from,to\nUS,NA", "NA-US:1");
    assert_eq!(edges(&read(crate::samples::converted("1 2\n2 \"NA\"", "csv"))), "1-2:1 2-NA:1");
}

#[test]
fn ids_that_a_spreadsheet_rounded_are_refused() {
    assert_refused("a;b\n4,5E+15;7\n7;8", &["rounded"]);
    assert_mentions(&labels(read("1 2"), "1\tx\n9.87E+11\ty").unwrap_err(), &["rounded"]);
    assert_mentions(&labels(read("100000 2"), "2 x\n1e+05 y").unwrap_err(), &["\"100000\""]);
    assert_mentions(&labels(read("3e+05 2"), "2 x\n300000 y").unwrap_err(), &["\"3e+05\""]);
    assert_reads("2310009E13 1E5", "1E5-2310009E13:1");
}

#[test]
fn gephis_captions_are_no_classes() {
    let refusal = labels(read("1 2"), "Id,Label,team\n1,Ann,x\n2,Bob,y").unwrap_err();
    assert_mentions(&refusal, &["--label-column", "\"team\""]);
    assert_eq!(labels(read("1 2"), "Id,Label\n1,x\n2,y").unwrap(), "1=x 2=y");
}

#[test]
fn labels_find_their_side_by_the_name_of_their_column() {
    let options = GraphOptions { two_sided: true, ..Default::default() };
    let graph = || try_read("reader,book\n1,1\n2,1", options.clone()).unwrap();
    assert_eq!(labels(graph(), "Book,genre\n1,x").unwrap(), "right:1=x");
    assert_eq!(labels(graph(), "reader,age\n1,x").unwrap(), "left:1=x");
    assert_mentions(&labels(graph(), "id,age\n1,x").unwrap_err(), &["left:1", "right:1"]);
}

#[test]
fn arrays_of_edges_and_lines_of_labels_count_nodes_from_0() {
    let by_rows = npy_of("|u1", "2, 3", &[0, 1, 2, 1, 2, 3]);
    let by_columns = npy_of("|u1", "3, 2", &[0, 1, 1, 2, 2, 3]);
    let archive =
        npz(&[("edge_index", by_rows.clone()), ("y", npy_of("|u1", "4, 1", &[7, 7, 8, 8]))]);
    for bytes in [&by_rows, &by_columns, &archive] {
        assert_eq!(edges(&read(bytes)), "0-1:1 1-2:1 2-3:1");
    }
    for bytes in [&archive[..], b"7\n7\n8\n8\n", b"class\r\n7\r\n7\r\n8\r\n8"] {
        assert_eq!(labels(read(&by_rows), bytes).unwrap(), "0=7 1=7 2=8 3=8");
    }
    assert_eq!(labels(read(&by_rows), "7\n\n7\n8\n").unwrap(), "0=7 2=7 3=8");
    assert_mentions(&labels(read(&by_rows), "7\n7\n8\n").unwrap_err(), &["one for each node"]);
    assert_mentions(&labels(read("a b"), "x\nx\n").unwrap_err(), &["one for each node"]);
}

#[test]
fn usual_words_for_no_label_are_noticed() {
    let words =
        "NA|n/a|N.A.|<NA>|NaN|null|None|(blank)|Unknown|UNLABELED|not assigned|?|-|--|-1|#N/A|TBD";
    assert_eq!(words.split('|').find(|word| !sounds_unknown(word)), None);
    assert_eq!("0|1|no|known|other|Nancy|-2".split('|').find(|word| sounds_unknown(word)), None);
}

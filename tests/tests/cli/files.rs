//! Formats in and out, and what becomes of an output file when the program cannot finish it.

use crate::sandbox::{Sandbox, TRIANGLE_LABELS, TRIANGLES};

const CLUBS: &str = r#"graph [
  node [ id 0 label "a" club "x" ] node [ id 1 label "b" club "x" ] node [ id 2 label "c" club "y" ]
  node [ id 3 label "d" club "y" ]
  edge [ source 0 target 1 ] edge [ source 1 target 2 ] edge [ source 2 target 3 ]
]"#;

#[test]
fn every_command_takes_its_labels_from_an_attribute() {
    let sandbox = Sandbox::with(&[("clubs.gml", CLUBS)]);
    let commands = [
        "predict",
        "evaluate",
        "online",
        "explore --start a",
        "select --budget 1",
        "audit",
        "info",
    ];
    for command in commands {
        let outcome = sandbox.ok(&format!("{command} clubs.gml --label-attribute club"));
        outcome.mentions(&["from GML", "4 nodes, from the attribute \"club\""]);
    }
    sandbox.refused("predict clubs.gml", &["--labels"]);
    sandbox.refused("predict clubs.gml --label-attribute team", &["\"team\"", "\"club\""]);
    sandbox.refused("predict clubs.gml --label-attribute club --labels x", &["--labels"]);
}

#[test]
fn convert_keeps_names_weights_and_isolated_nodes_in_every_format() {
    let edges = "source\ttarget\tweight\na <&>\tb\t2.5\nb\té\t1e-300\nalone\talone\t0\n";
    let sandbox = Sandbox::of(edges, "");
    for file in ["g.csv", "g.mtx", "g.graphml", "g.gexf", "g.parquet", "g.mtx.zst", "g.graphml.gz"]
    {
        sandbox.ok(&format!("convert edges.tsv -o {file}"));
        assert_eq!(sandbox.ok(&format!("convert {file}")).stdout, edges, "{file}");
    }
    sandbox.refused("convert edges.tsv -o g.gml", &["g.gml", ".graphml", ".gexf"]);
    sandbox.refused("resistance edges.tsv -o r.graphml", &["r.graphml", ".csv"]);
    sandbox.ok("tree edges.tsv -o tree.graphml");
    assert_eq!(sandbox.ok("convert tree.graphml").stdout, edges);
}

#[test]
fn convert_drops_no_labels() {
    let sandbox = Sandbox::with(&[("clubs.gml", CLUBS)]);
    let convert = "convert clubs.gml --label-attribute club";
    sandbox.refused(&format!("{convert} -o g.tsv"), &["--labels-output"]);
    sandbox.ok(&format!("{convert} -o g.graphml"));
    sandbox.ok("convert g.graphml --label-attribute class -o g.tsv --labels-output all.tsv");
    assert_eq!(sandbox.read("all.tsv"), "node\tlabel\na\tx\nb\tx\nc\ty\nd\ty\n");
}

#[test]
fn a_prediction_as_graphml_has_the_columns_of_the_table() {
    let sandbox = Sandbox::of(TRIANGLES, TRIANGLE_LABELS);
    let table = sandbox.predict("");
    sandbox.predict("--probabilities -o out.graphml");
    for (attribute, column) in [("label", "label"), ("class", "label"), ("basis", "basis")] {
        let again = sandbox.ok(&format!("predict out.graphml --label-attribute {attribute}"));
        assert_eq!(again.column("label"), table.column(column));
    }
    let again = sandbox.ok("predict out.graphml --label-attribute confidence --numeric");
    assert_eq!(again.numbers("label"), table.numbers("confidence"));
    assert!(sandbox.read("out.graphml").contains("attr.name=\"p_left\""));
}

#[test]
fn options_choose_the_columns_and_their_meaning() {
    let sandbox =
        Sandbox::of("n,x,y,km,cars\n1,a,b,4,7\n", "who,age,party\na,\"0,5\",red\nb,2,blue\n");
    let total = |options: &str| {
        let command = format!("info edges.tsv --json --source x --target y {options}");
        sandbox.ok(&command).json()["total_weight"].as_f64().unwrap()
    };
    assert_eq!(["", "--unweighted", "--weights-are distances"].map(total), [7.0, 1.0, 0.25]);
    sandbox.refused("info edges.tsv --source x --target y --weight km", &["--weights-are"]);
    let columns = "--source x --target y --node-column who --label-column";
    assert_eq!(sandbox.predict(&format!("{columns} party")).column("label"), ["red", "blue"]);
    assert_eq!(sandbox.predict(&format!("{columns} age --numeric")).numbers("label"), [0.5, 2.0]);
}

#[test]
fn another_encoding_must_be_named() {
    let sandbox = Sandbox::of("", "café\tx\nb\ty\n");
    std::fs::write(sandbox.path("edges.tsv"), b"caf\xe9\tb\n").unwrap();
    sandbox.refused("info edges.tsv", &["line 1", "--encoding"]);
    let outcome = sandbox.predict("--encoding latin-1 --labels-encoding utf-8");
    assert_eq!(outcome.column("node"), ["café", "b"]);
}

#[test]
fn a_total_weight_that_overflows_is_still_shown() {
    let sandbox = Sandbox::of("a b 1.5e308\nb c 1.5e308\n", "");
    assert_eq!(sandbox.ok("info edges.tsv --json").json()["total_weight"], "3e308");
    assert!(sandbox.ok("info edges.tsv").stdout.contains("total_weight\t3e308\n"));
}

/// A limit on the size of files stands in for a full disk. Its signal either kills the program in
/// mid-write, as an interrupt would, or is ignored, so that the write fails.
#[cfg(target_os = "linux")]
#[test]
fn a_write_that_is_killed_or_fails_leaves_the_folder_as_it_was() {
    for (trap, status) in [("", None), ("trap '' XFSZ;", Some(2))] {
        for file in ["old.tsv", "new.tsv", "new.graphml", "new.parquet", "new.mtx.gz"] {
            let sandbox = Sandbox::with(&[("old.tsv", "precious")]);
            let program = sandbox.command("").get_program().to_owned();
            let script =
                format!("{trap} ulimit -c 0; ulimit -f 8; exec \"$0\" generate blocks -o {file}");
            let mut shell = std::process::Command::new("sh");
            let outcome =
                shell.args(["-c", &script]).arg(program).current_dir(sandbox.path("")).output();
            assert_eq!(outcome.unwrap().status.code(), status, "{trap} {file}");
            assert_eq!((sandbox.read("old.tsv").as_str(), sandbox.file_count()), ("precious", 1));
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_in_mid_write_leaves_the_folder_as_it_was() {
    use std::fs;
    use std::process::Command;

    for signal in ["INT", "TERM", "KILL"] {
        let sandbox = Sandbox::with(&[("old.graphml.gz", "precious")]);
        let arguments = "generate path --nodes 2000000 --threads 1 -o old.graphml.gz";
        let mut child = sandbox.command(arguments).spawn().unwrap();
        let folder = sandbox.path("").canonicalize().unwrap();
        let is_draft = |entry: fs::DirEntry| {
            fs::read_link(entry.path()).is_ok_and(|file| file.starts_with(&folder))
                && fs::metadata(entry.path()).is_ok_and(|file| file.len() > 100)
        };
        while !fs::read_dir(format!("/proc/{}/fd", child.id())).unwrap().flatten().any(is_draft) {
            assert!(child.try_wait().unwrap().is_none(), "it ended before it wrote");
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        // A job in the background ignores SIGINT, and then finishes its file.
        let has_finished = child.wait().unwrap().success();
        let is_old = fs::read(sandbox.path("old.graphml.gz")).unwrap() == b"precious";
        assert_eq!((is_old, sandbox.file_count()), (!has_finished, 1), "{signal}");
    }
}

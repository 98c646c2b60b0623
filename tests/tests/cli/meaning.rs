//! The options and the summary that say what the files mean. `gp-io` tests the rules one by one.

use crate::sandbox::{Sandbox, TRIANGLES};

#[test]
fn the_summary_says_what_was_used_merged_and_dropped() {
    let edges = "from,to,distance,weight\na,b,9,1\nb,a,9,3\nc,c,9,1\nc,d,9,0\n";
    let sandbox = Sandbox::of(edges, "a,0\nd,-1\nz,0\n");
    sandbox.predict("").mentions(&[
        "from \"from\" and \"to\", weighted by \"weight\"",
        "Ignored \"distance\"",
        "Merged 1 repeated pair",
        "Dropped 1 self-loop",
        "Dropped 1 zero weight",
        "2 classes: 0 (2), -1 (1)",
        "Added 1 node",
    ]);
    for (rule, total) in [("max", 3.0), ("sum", 4.0), ("mean", 2.0)] {
        assert_eq!(
            sandbox.ok(&format!("info edges.tsv --json --repeats {rule}")).json()["total_weight"],
            total
        );
    }
}

#[test]
fn unknown_names_another_marker() {
    let sandbox = Sandbox::of(TRIANGLES, "a\t0\nb\t-1\nf\t1\n");
    assert_eq!(sandbox.predict("").column("label")[1], "-1");
    let outcome = sandbox.predict("--unknown -1");
    assert_eq!((outcome.column("label")[1], outcome.column("basis")[1]), ("0", "graph"));
}

#[test]
fn header_overrides_the_guess() {
    let sandbox =
        Sandbox::with(&[("named.tsv", "source\ttarget\na\tb\n"), ("odd.tsv", "foo\tbar\na\tb\n")]);
    let edges = |arguments| sandbox.ok(&format!("info --json {arguments}")).json()["edges"].clone();
    assert_eq!([edges("named.tsv"), edges("named.tsv --header no")], [1, 2]);
    assert_eq!([edges("odd.tsv"), edges("odd.tsv --header yes")], [2, 1]);
}

#[test]
fn names_and_labels_come_back_as_written() {
    let sandbox = Sandbox::of(
        "007,7\n7,NA\nNA,#rust\n#rust,9000000000000\n9000000000000,=1+1\n",
        "007,=A1\n7,=A1\n=1+1,=B2\n",
    );
    let outcome = sandbox.predict("");
    let mut nodes = outcome.column("node");
    nodes.sort_unstable();
    assert_eq!(nodes, ["#rust", "007", "7", "9000000000000", "=1+1", "NA"]);
    assert!(outcome.stdout.contains("\n007\t=A1\t") && outcome.stdout.contains("\n=1+1\t=B2\t"));
    sandbox.predict("--output out.csv");
    assert!(sandbox.read("out.csv").contains("'=1+1,'=B2,"));
}

#[test]
fn control_characters_are_escaped_in_messages() {
    let outcome = Sandbox::of(TRIANGLES, "a\t\x1b[31mred\nf\tblue\n").predict("");
    assert!(outcome.stdout.contains('\x1b') && !outcome.stderr.contains('\x1b'));
}

#[test]
fn the_scale_of_the_weights_changes_no_prediction() {
    let at = |exponent: i32| {
        let edges: String = (1..)
            .zip(TRIANGLES.lines())
            .map(|(w, row)| format!("{row}\t{w}e{exponent}\n"))
            .collect();
        Sandbox::of(&edges, "a\tx\nf\ty\n").predict("").column("label").join(" ")
    };
    assert_eq!([at(-300), at(300)], [at(0), at(0)]);
}

#[test]
fn each_file_has_its_own_header_option() {
    let sandbox = Sandbox::of("a b\nb c\nc d\n", "who party\na x\nd y\n");
    sandbox.refused("predict edges.tsv --labels known.tsv", &["known.tsv", "--labels-header"]);
    assert_eq!(sandbox.predict("--labels-header yes").column("label"), ["x", "x", "y", "y"]);

    sandbox.write("edges.tsv", "who whom\na b\nb c\nc d\n");
    assert_eq!(sandbox.predict("--header yes").column("label"), ["x", "x", "y", "y"]);
    sandbox.write("known.tsv", "a x\nd y\n");
    assert_eq!(sandbox.predict("--header yes").column("label"), ["x", "x", "y", "y"]);
}

#[test]
fn everyday_column_names_are_a_header() {
    for ends in ["user_id,friend_id", "Person,Friend", "follower,followed"] {
        let sandbox =
            Sandbox::of(&format!("{ends}\nann,bob\nbob,cy\n"), "user_id,country\nann,x\ncy,y\n");
        assert_eq!(sandbox.predict("").column("node"), ["ann", "bob", "cy"], "{ends}");
    }
}

#[test]
fn a_label_is_never_lost_as_a_comment() {
    let sandbox = Sandbox::of("# tags\nc d\n#rust #go\n#go c\n", "#rust x\nd y\n");
    sandbox.refused("predict edges.tsv --labels known.tsv", &["known.tsv", "#rust x", "header"]);
    sandbox.write("known.tsv", "node label\n#rust x\nd y\n");
    sandbox.predict("").mentions(&["Skipped 1 line", "2 classes"]);
}

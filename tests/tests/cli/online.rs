//! `graphpredict online`, and the online learners in `predict`.

use std::io::{BufRead, BufReader, Write};

use crate::sandbox::{Sandbox, TRIANGLE_LABELS, TRIANGLES};

const ALL: &str = "wta,treeopt,shazoo,halving,gpa,gpa-graph,graphtron,omv";

#[test]
fn every_learner_stays_within_its_bound_and_the_adversary_is_worse_than_chance() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("generate grid --nodes 400 --classes 3 --weights 1 -o edges.tsv --labels-output all.tsv --known 0.9");
    let total = |options: &str| {
        let outcome =
            sandbox.ok(&format!("online edges.tsv --labels all.tsv --method {ALL} {options}"));
        assert_eq!(outcome.header(), ["method", "predictions", "mistakes", "bound", "guarantee"]);
        assert_eq!(outcome.column("guarantee")[..3], ["proven", "proven", "empirical"]);
        assert!(outcome.numbers("predictions").iter().all(|count| (355.0..365.0).contains(count)));
        let mistakes = outcome.numbers("mistakes");
        assert!(
            mistakes.iter().zip(outcome.numbers("bound")).all(|(&m, bound)| m >= 2.0 && m <= bound)
        );
        mistakes.iter().sum::<f64>()
    };
    assert!(total("--order adversary") > total("--order random"));
    assert!(total("--trees 9") < total("--trees 1"));
    assert_eq!(total("--threads 1"), total("--threads 3"));
}

#[test]
fn an_order_comes_from_the_node_column() {
    let sandbox = Sandbox::of("a\tb c\nb c\td\nd\te\n", "a\tx\nb c\ty\nd\ty\n");
    let command = "online edges.tsv --labels known.tsv --method omv --order order.csv";
    for order in [
        "node\nb c\nd\n",
        "b c\nd\n",
        "\u{feff}Node\r\n\"b c\"\r\nd\r\n",
        ",node\n0,b c\n1,d\n",
        "rank\tnode\n1\tb c\n2\td",
    ] {
        sandbox.write("order.csv", order);
        let outcome = sandbox.ok(command);
        assert_eq!(
            (outcome.numbers("predictions"), outcome.numbers("mistakes")),
            (vec![2.0], vec![1.0]),
            "{order}"
        );
    }
    for (order, words) in [
        ("node\na\nz\n", ["line 3", "\"z\""]),
        ("node\na\na\n", ["line 3", "\"a\" is listed twice"]),
        ("node\ne\n", ["line 2", "\"e\" has no label"]),
    ] {
        sandbox.write("order.csv", order);
        sandbox.refused(command, &words);
    }
}

#[test]
fn a_stream_answers_each_line_at_once_and_survives_bad_ones() {
    let sandbox = Sandbox::with(&[("edges.tsv", "a\tb\nb\tNew York\nNew York\tNew\n")]);
    for method in ALL.split(',').chain(["graphtron-2"]) {
        let mut child = sandbox
            .command(&format!("online edges.tsv --stream --method {method}"))
            .spawn()
            .unwrap();
        let (mut input, mut output) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        let long = [b"predict ".as_slice(), &vec![b'x'; 2 << 20]].concat();
        let exchanges: [(&[u8], &str); 14] = [
            (b"predict a", "unknown\n"),
            (b"reveal a dark red\r", "ok\n"),
            (b"reveal a blue", "error\tnode \"a\" already has the label \"dark red\"\n"),
            (b"reveal b", "error\tthe label is missing"),
            (b"reveal z red", "error\tnode \"z\" is not in the graph\n"),
            (b"reveal New York blue", "error\tcannot tell"),
            (b"reveal New York", "error\tcannot tell"),
            (b"guess b", "error\t"),
            (b"", "error\t"),
            (b"predict \xff", "error\tthe line is not UTF-8\n"),
            (&long, "error\tthe line is longer"),
            (b"predict b", "label\tdark red\n"),
            (b"reveal\tNew York\tblue", "ok\n"),
            (b"predict New York", "label\tblue\n"),
        ];
        for (request, expected) in exchanges {
            input.write_all(&[request, b"\n"].concat()).unwrap();
            let mut answer = String::new();
            output.read_line(&mut answer).unwrap();
            assert!(answer.starts_with(expected), "{method}: {answer:?} is not {expected:?}");
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_stream_starts_from_known_labels_and_keeps_its_channels_to_itself() {
    let sandbox = Sandbox::of(TRIANGLES, TRIANGLE_LABELS);
    let outcome = sandbox.run_with_input(
        "online edges.tsv --stream --labels known.tsv --method omv",
        "predict b\npredict e",
    );
    assert_eq!(outcome.stdout, "label\tleft\nlabel\tright\n");
    sandbox.refused("online - --stream", &["standard input"]);
    sandbox.refused("online edges.tsv --stream --output out.tsv", &["--output"]);
    sandbox.refused("online edges.tsv --stream --method wta,omv", &["one --method"]);
    sandbox.refused("online edges.tsv", &["--labels"]);
}

#[test]
fn the_batch_forms_split_two_triangles() {
    let sandbox = Sandbox::of(TRIANGLES, TRIANGLE_LABELS);
    for method in ["shazoo", "treeopt", "gpa", "omv"] {
        let outcome = sandbox.predict(&format!("--method {method}"));
        assert_eq!(
            outcome.column("label"),
            ["left", "left", "left", "right", "right", "right"],
            "{method}"
        );
    }
}

#[test]
fn a_stream_follows_a_path_and_skips_unknown_labels() {
    let sandbox = Sandbox::of("a b 1\nb c 1000\n", "");
    let requests = "reveal a P\nreveal b Q\nreveal c NA\npredict c\n";
    for seed in 0..4 {
        let arguments = format!("online edges.tsv --stream --unknown NA --seed {seed}");
        let answers = sandbox.run_with_input(&arguments, requests).stdout;
        assert!(answers.ends_with("Q\n"), "{answers}");
    }
}

#[test]
fn many_trees_on_a_forest_are_one() {
    let sandbox = Sandbox::of("a b\nb c\nd e\n", "a x\nb x\nc y\nd y\ne y\n");
    let table = |trees| {
        let arguments = "online edges.tsv --labels known.tsv --method wta,shazoo,gpa";
        sandbox.ok(&format!("{arguments} --trees {trees}")).stdout
    };
    assert_eq!(table(5), table(1));
}

#[test]
fn weights_too_far_apart_for_the_graph_perceptron_have_a_way_out() {
    let sandbox = Sandbox::of("a b 1e-200\nb c 1e200\nc d 1\n", "a x\nb x\nc y\nd y\n");
    let command = "online edges.tsv --labels known.tsv --method";
    sandbox.refused(&format!("{command} gpa-graph"), &["too far apart", "use gpa"]);
    sandbox.ok(&format!("{command} gpa"));
}

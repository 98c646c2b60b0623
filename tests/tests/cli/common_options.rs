//! What all commands promise about options, streams, errors and output files.

use std::io::Read;

use crate::sandbox::{Sandbox, TRIANGLE_LABELS, TRIANGLES};

const PREDICT: &str = "predict edges.tsv --labels known.tsv";

#[test]
fn results_go_to_standard_output_and_the_summary_to_standard_error() {
    let sandbox = Sandbox::of(TRIANGLES, TRIANGLE_LABELS);
    let plain = sandbox.predict("");
    assert_eq!(plain.stderr.lines().count(), 6, "{}", plain.stderr);
    assert!(!plain.stderr.contains(['\r', '\x1b']), "no bar off a terminal");

    let to_file = sandbox.predict("--output out.tsv --quiet");
    assert_eq!((&*to_file.stdout, &*to_file.stderr), ("", ""));
    assert_eq!(sandbox.read("out.tsv"), plain.stdout);
}

#[test]
fn timings_name_three_phases() {
    let sandbox = Sandbox::of(TRIANGLES, "a\tx\nb\tx\nf\ty\n");
    for command in [
        PREDICT,
        "evaluate edges.tsv --labels known.tsv",
        "info edges.tsv",
        "tree edges.tsv",
        "generate path",
    ] {
        let outcome = sandbox.ok(&format!("{command} --timings --quiet"));
        let lines: Vec<_> =
            outcome.stderr.lines().map(|line| line.split_once('\t').unwrap()).collect();
        assert_eq!(
            lines.iter().map(|line| line.0).collect::<Vec<_>>(),
            ["read", "compute", "write"]
        );
        assert!(lines.iter().all(|line| line.1.parse::<f64>().unwrap() >= 0.0));
    }
}

#[test]
fn a_dash_reads_standard_input() {
    let sandbox = Sandbox::of(TRIANGLES, TRIANGLE_LABELS);
    let expected = sandbox.predict("").stdout;
    assert_eq!(sandbox.run_with_input("predict - --labels known.tsv", TRIANGLES).stdout, expected);
    assert_eq!(
        sandbox.run_with_input("predict edges.tsv --labels -", TRIANGLE_LABELS).stdout,
        expected
    );
    sandbox.refused("predict - --labels -", &["standard input"]);
}

#[test]
fn the_seed_decides_the_bytes_and_the_threads_do_not() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("generate hubs --nodes 30000 --classes 3 -o edges.tsv --labels-output known.tsv --known 0.02");
    for method in ["auto", "wta"] {
        let with = |options| {
            sandbox.predict(&format!("--probabilities --method {method} {options}")).stdout
        };
        let plain = with("--threads 1");
        assert!(plain == with("--threads 3") && plain == with(""), "{method}");
        assert!(plain != with("--seed 1"), "{method}");
    }
    sandbox.refused(&format!("{PREDICT} --threads 0"), &["--threads"]);
}

#[test]
fn bad_input_is_named_and_leaves_the_output_file_as_it_was() {
    for (edges, known, words) in [
        ("a\tb\t1\nb\tc\t-2\n", TRIANGLE_LABELS, &["edges.tsv", "line 2", "-2"][..]),
        ("", TRIANGLE_LABELS, &["edges.tsv"]),
        (TRIANGLES, "", &["known.tsv"]),
        (TRIANGLES, "node\tlabel\na\t\n", &["known.tsv", "label"]),
        (TRIANGLES, "a\tx\nb\tx\na\ty\n", &["known.tsv", "line 3", "--multi-label"]),
        (TRIANGLES, "node\tlabel\nA1\tx\nA2\ty\n", &["known.tsv", "A1", "\"a\""]),
    ] {
        let sandbox = Sandbox::of(edges, known);
        sandbox.write("out.tsv", "precious");
        sandbox.refused(&format!("{PREDICT} --output out.tsv"), words);
        assert_eq!((sandbox.read("out.tsv").as_str(), sandbox.file_count()), ("precious", 3));
    }
}

#[test]
fn bad_paths_are_named() {
    let sandbox = Sandbox::of(TRIANGLES, TRIANGLE_LABELS);
    sandbox.refused("predict missing.tsv --labels known.tsv", &["missing.tsv"]);
    sandbox.refused(&format!("{PREDICT} --output out.ods"), &["out.ods", ".csv"]);
    sandbox.refused("predict . --labels known.tsv", &["directory"]);
    sandbox.refused(&format!("{PREDICT} --output nowhere/out.tsv"), &["nowhere/out.tsv"]);
}

#[test]
fn an_input_file_is_never_overwritten() {
    let sandbox = Sandbox::of(TRIANGLES, TRIANGLE_LABELS);
    sandbox.refused(&format!("{PREDICT} --output ./known.tsv"), &["known.tsv", "input"]);
    assert_eq!(sandbox.read("known.tsv"), TRIANGLE_LABELS);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let sandbox = Sandbox::with(&[]);
    let mut child = sandbox.command("generate path --nodes 500000").spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn every_command_has_help_with_examples() {
    let sandbox = Sandbox::with(&[]);
    let overview = sandbox.ok("--help").stdout;
    let listed = overview
        .lines()
        .skip_while(|&line| line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(commands.contains(&"predict"));
    for command in commands.into_iter().filter(|&command| !["help", ""].contains(&command)) {
        let help = sandbox.ok(&format!("{command} --help")).stdout;
        assert!(help.contains(&format!("Examples:\n  graphpredict {command} ")), "{command}");
    }
}

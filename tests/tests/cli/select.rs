//! `select`, `audit`, `evaluate --select` and `--method pred`.

use crate::sandbox::{Sandbox, TRIANGLE_LABELS, TRIANGLES};

fn path(nodes: usize) -> String {
    (1..nodes).map(|node| format!("{}\t{node}\n", node - 1)).collect()
}

/// Cliques of eight nodes in a ring, and the label of every node.
fn cliques(count: usize) -> (String, String) {
    let inside = (0..8 * count).flat_map(|a| (a / 8 * 8..a).map(move |b| (a, b)));
    let between = (0..count).map(|clique| (8 * clique, (8 * clique + 9) % (8 * count)));
    let edges = inside.chain(between).map(|(a, b)| format!("{a}\t{b}\n")).collect();
    (edges, (0..8 * count).map(|node| format!("{node}\tc{}\n", node / 8)).collect())
}

#[test]
fn on_a_tree_the_picks_are_sels_and_come_with_a_limit() {
    let sandbox = Sandbox::of(&path(7), "");
    let outcome = sandbox.ok("select edges.tsv --budget 3");
    assert_eq!(outcome.stdout, "node\tstands_for\n3\t3\n1\t2\n5\t2\n");
    outcome.mentions(&["at most 1 mistake for each edge"]);
    assert_eq!(sandbox.ok("select edges.tsv --budget 3 --labels known.tsv").stdout, outcome.stdout);
    assert_eq!(sandbox.ok("select edges.tsv --cut-size 1").column("node"), ["3"]);
    sandbox.ok("select edges.tsv --cut-size 2").mentions(&["Chose 3 nodes", "at most 2 mistakes"]);
}

#[test]
fn pred_takes_the_nearest_label() {
    let outcome = Sandbox::of(&path(6), "0\ta\n5\tb\n").predict("--method pred");
    assert_eq!(outcome.column("label"), ["a", "a", "a", "b", "b", "b"]);
}

#[test]
fn budgets_at_and_past_the_ends_get_what_there_is() {
    let sandbox = Sandbox::of(TRIANGLES, TRIANGLE_LABELS);
    assert_eq!(sandbox.ok("select edges.tsv --budget 0").stdout, "node\tstands_for\n");
    let outcome = sandbox.ok("select edges.tsv --budget 7 --tree breadth-first");
    assert_eq!(outcome.numbers("stands_for"), [1.0; 6]);
    outcome.mentions(&["fewer than the budget"]);
    assert!(!outcome.stderr.contains("Guarantee"));

    let outcome = sandbox.ok("select edges.tsv --budget 7 --labels known.tsv");
    let mut nodes = outcome.column("node");
    nodes.sort_unstable();
    assert_eq!(nodes, ["b", "c", "d", "e"]);
    sandbox.refused("select edges.tsv", &["--budget"]);
    sandbox.refused("select edges.tsv --cut-size 1 --labels known.tsv", &["--budget"]);
}

#[test]
fn candidates_are_read_as_people_save_them() {
    let sandbox = Sandbox::of("New York\tNew\nNew\tSmith, J.\nSmith, J.\tRome\n", "");
    let arguments = "select edges.tsv --budget 4 --candidates list.txt";
    for list in [
        "New York\nSmith, J.\n",
        "\u{feff}Node\r\nNew York\r\n\r\n\"Smith, J.\"\r\n",
        "cities\nNew York\nSmith, J.\nNew York\nParis",
        ",node,cost\n0,New York,3\n1,\"Smith, J.\",4\n",
    ] {
        sandbox.write("list.txt", list);
        let outcome = sandbox.ok(arguments);
        let mut nodes = outcome.column("node");
        nodes.sort_unstable();
        assert_eq!(nodes, ["New York", "Smith, J."], "{list}");
    }
    sandbox.write("list.txt", "");
    sandbox.refused(arguments, &["list.txt", "no candidate"]);
    sandbox.write("list.txt", "Paris\n");
    sandbox.refused(arguments, &["list.txt", "Paris", "New York"]);
}

#[test]
fn audit_puts_a_wrong_label_first() {
    let (edges, labels) = cliques(3);
    let sandbox = Sandbox::of(&edges, &(labels.replace("\n12\tc1", "\n12\tc2") + "alone\tc0\n"));
    let outcome = sandbox.ok("audit edges.tsv --labels known.tsv");
    assert_eq!(
        ["node", "label", "suggested"].map(|name| outcome.column(name)),
        [["12"], ["c2"], ["c1"]]
    );
    outcome.mentions(&["Judged 24 labels", "Left out 1 label"]);
    let suspicions = sandbox.ok("audit edges.tsv --labels known.tsv --all").numbers("suspicion");
    assert!(suspicions.len() == 24 && suspicions.is_sorted_by(|a, b| a >= b));

    sandbox.write("known.tsv", "3\tc0\n");
    sandbox.ok("audit edges.tsv --labels known.tsv").mentions(&["Judged 0 labels"]);
}

#[test]
fn audit_judges_every_connected_label_and_contradicts_a_lone_class() {
    let pairs = String::from_iter((0..200).map(|pair| format!("a{pair}\tb{pair}\n")));
    let labels = (0..200).map(|pair| format!("a{pair}\tc{0}\nb{pair}\tc{0}\n", pair % 2));
    let sandbox = Sandbox::of(&pairs, &String::from_iter(labels));
    sandbox.ok("audit edges.tsv --labels known.tsv").mentions(&["Judged 400 labels"]);

    let star = String::from_iter((1..=20).map(|leaf| format!("0\t{leaf}\n")));
    let labels = String::from_iter((1..=20).map(|leaf| format!("{leaf}\tc{}\n", leaf % 2)));
    let outcome =
        Sandbox::of(&star, &(labels + "0\ttypo\n")).ok("audit edges.tsv --labels known.tsv");
    assert_eq!(outcome.column("label")[0], "typo");
}

#[test]
fn evaluation_shows_selection_beside_chance() {
    let (edges, labels) = cliques(6);
    let sandbox = Sandbox::of(&edges, &labels);
    let arguments = "evaluate edges.tsv --labels known.tsv --select";
    let outcome = sandbox.ok(arguments);
    assert_eq!(outcome.column("budget"), ["6", "12", "30"]);
    assert!(outcome.numbers("accuracy")[0] > outcome.numbers("random")[0] + 0.1, "{outcome:?}");
    let outcome = sandbox.ok(&format!("{arguments} --budget 12,3,6 --in-rounds"));
    assert!(outcome.numbers("accuracy")[2] > 0.95, "{outcome:?}");
    for budget in [0, 48] {
        sandbox.refused(&format!("{arguments} --budget {budget}"), &["budget", "48 labels"]);
    }
}

//! What `predict` says of its own accuracy is true, however the labels were chosen.

use crate::sandbox::{Outcome, Sandbox, TRIANGLE_LABELS, TRIANGLES};

/// A generated graph whose nodes are numbered from 0, and the class of each.
struct Planted {
    sandbox: Sandbox,
    truth: Vec<String>,
}

impl Planted {
    fn new(options: &str) -> Self {
        let sandbox = Sandbox::with(&[]);
        sandbox.ok(&format!("generate {options} -o edges.tsv --labels-output all.tsv"));
        let all = sandbox.read("all.tsv");
        let truth = all.lines().skip(1).map(|row| row.split_once('\t').unwrap().1.into()).collect();
        Self { sandbox, truth }
    }

    /// The nodes in an order that has nothing to do with the graph.
    fn shuffled(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.truth.len()).map(|at| at * 1237 % self.truth.len())
    }

    fn label(&self, nodes: impl IntoIterator<Item = usize>) {
        let rows = nodes.into_iter().map(|node| format!("{node}\t{}\n", self.truth[node]));
        self.sandbox.write("known.tsv", &format!("node\tlabel\n{}", String::from_iter(rows)));
    }

    fn select(&self, options: &str) -> Vec<usize> {
        nodes(&self.sandbox.ok(&format!("select edges.tsv {options}")))
    }

    /// The number of predicted rows that pass `test`, and the share of them that is right.
    fn accuracy(&self, found: &Outcome, test: impl Fn(usize) -> bool) -> (usize, f64) {
        let (nodes, labels, bases) = (nodes(found), found.column("label"), found.column("basis"));
        let rows = Vec::from_iter((0..nodes.len()).filter(|&it| bases[it] != "known" && test(it)));
        let right = rows.iter().filter(|&&row| labels[row] == self.truth[nodes[row]]).count();
        (rows.len(), right as f64 / rows.len() as f64)
    }

    #[track_caller]
    fn assert_range_holds(&self, found: &Outcome) -> f64 {
        let after = |words: &str| {
            let range = &found.stderr[found.stderr.find("(likely ").expect(&found.stderr)..];
            range.split(words).nth(1).unwrap().split('%').next().unwrap().parse::<f64>().unwrap()
        };
        let (low, high, truth) =
            (after("likely "), after(" to "), self.accuracy(found, |_| true).1);
        assert!((low..=high).contains(&(100.0 * truth)), "{truth}: {}", found.stderr);
        high - low
    }
}

fn nodes(found: &Outcome) -> Vec<usize> {
    found.column("node").iter().map(|node| node.parse().unwrap()).collect()
}

const NOISY: &str = "blocks --nodes 4000 --edges 12000 --classes 4";
const CLEAN: &str = "blocks --nodes 4000 --edges 40000 --classes 4";

#[test]
fn after_rounds_of_select_the_range_rests_on_a_fair_sample() {
    let (graph, mut known) = (Planted::new(NOISY), Vec::new());
    for round in 0..8 {
        let labels = if round == 0 { "" } else { "--labels known.tsv" };
        known.extend(graph.select(&format!("--budget 25 --seed {round} {labels}")));
        graph.label(known.clone());
    }
    let found = graph.sandbox.predict("");
    found.mentions(&["held-out labels of the fair sample"]);
    assert!(graph.assert_range_holds(&found) < 33.0);

    let fair = graph.select("--budget 40 --fair 1");
    assert!(fair.iter().all(|node| known.contains(node)));
    // Whatever its labels say, the next picks are the same.
    let next = graph.select("--budget 10 --labels known.tsv");
    let mut misled = graph;
    fair.iter().for_each(|&node| misled.truth[node] = misled.truth[fair[0]].clone());
    misled.label(known);
    assert_eq!(misled.select("--budget 10 --labels known.tsv"), next);
}

#[test]
fn a_smaller_budget_gives_the_start_of_the_same_list() {
    let graph = Planted::new(NOISY);
    graph.sandbox.ok("select edges.tsv --budget 60").mentions(&["Drew 5 of them at random"]);
    assert_eq!(graph.select("--budget 300")[..60], graph.select("--budget 60"));
    graph.sandbox.refused("select edges.tsv --budget 5 --fair 2", &["--fair", "between 0 and 1"]);
}

#[test]
fn picks_without_a_fair_sample_get_a_wide_range_and_no_acceptance() {
    let graph = Planted::new(NOISY);
    graph.label(graph.select("--budget 200 --fair 0"));
    let found = graph.sandbox.predict("--accept 0.7");
    found.mentions(&["unlike the others", "do not look like a random draw", "select --fair 1"]);
    graph.assert_range_holds(&found);
    assert!(!found.column("accepted").contains(&"yes"));
}

#[test]
fn the_expected_accuracy_counts_the_rows_that_no_label_reaches() {
    let mut graph = Planted::new(CLEAN);
    let pairs = (2000..4000).map(|pair| format!("{}\t{}\n", 2 * pair, 2 * pair + 1));
    graph
        .sandbox
        .write("edges.tsv", &(graph.sandbox.read("edges.tsv") + &String::from_iter(pairs)));
    graph.label(graph.shuffled().take(200));
    graph.truth.extend_from_within(..);
    graph.assert_range_holds(&graph.sandbox.predict(""));
}

#[test]
fn classes_with_one_label_hint_at_classes_with_none() {
    let graph = Planted::new("blocks --nodes 3000 --edges 30000 --classes 30");
    graph.label(graph.shuffled().filter(|node| node * node % 67 < 30).take(45));
    let found = graph.sandbox.predict("");
    found.mentions(&["Classes with one label suggest"]);
    graph.assert_range_holds(&found);
}

#[test]
fn few_labels_give_no_certainty_and_a_seed_changes_none() {
    let graph = Planted::new(CLEAN);
    let sure = |from: f64, seed: u64| {
        let found = graph.sandbox.predict(&format!("--seed {seed}"));
        let confidences = found.numbers("confidence");
        graph.accuracy(&found, |row| confidences[row] >= from).0
    };
    graph.label(graph.shuffled().take(30));
    assert_eq!(sure(0.98, 0), 0);
    graph.label(graph.shuffled().take(200));
    let counts = [0, 1, 2].map(|seed| sure(0.95, seed));
    assert!(counts.iter().all(|&it| it > 3000 && it.abs_diff(counts[0]) < 100), "{counts:?}");
}

#[test]
fn a_class_without_labels_is_doubted_named_and_visited() {
    let graph = Planted::new(CLEAN);
    let is_absent = |node: usize| graph.truth[node] == graph.truth[0];
    graph.label(graph.shuffled().take(400));
    assert!(!graph.sandbox.predict("").stderr.contains("No label vouches"));

    graph.label(graph.shuffled().take(400).filter(|&node| !is_absent(node)));
    let found = graph.sandbox.predict("--novelty");
    found.mentions(&["Warning: No label vouches for"]);
    let (nodes, confidence, novelty) =
        (nodes(&found), found.numbers("confidence"), found.numbers("novelty"));
    let count = |test: &dyn Fn(usize) -> bool| (0..nodes.len()).filter(|&row| test(row)).count();
    assert!(count(&|row| is_absent(nodes[row]) && confidence[row] >= 0.9) < 50);
    let mut order = Vec::from_iter(0..nodes.len());
    order.sort_by(|&a, &b| novelty[b].total_cmp(&novelty[a]));
    assert!(order[..1000].iter().filter(|&&row| is_absent(nodes[row])).count() > 850);
    graph.assert_range_holds(&found);
    assert_eq!(graph.sandbox.predict("").column("confidence"), found.column("confidence"));
    let picks = graph.select("--budget 6 --labels known.tsv --fair 0");
    assert!(picks.iter().filter(|&&node| is_absent(node)).count() >= 4);
}

#[test]
fn accepted_rows_keep_the_promise_and_nothing_else_changes() {
    let graph = Planted::new(NOISY);
    graph.label(graph.shuffled().take(600));
    for method in ["auto", "harmonic"] {
        let found = graph.sandbox.predict(&format!("--accept 0.85 --method {method}"));
        found.mentions(&["With 90% certainty at least 85% of them are right", "300 labels"]);
        let accepted = found.column("accepted");
        let (count, right) = graph.accuracy(&found, |row| accepted[row] == "yes");
        assert!(count > 500 && right >= 0.85, "{method}: {count}, {right}");
        let plain = graph.sandbox.predict(&format!("--method {method}"));
        assert_eq!(plain.column("confidence"), found.column("confidence"));
    }
}

#[test]
fn with_too_few_labels_it_says_how_many_would_do() {
    let graph = Planted::new(CLEAN);
    let mut known = graph.select("--budget 60");
    graph.label(known.clone());
    let found = graph.sandbox.predict("--accept 0.9");
    assert!(!found.column("accepted").contains(&"yes"));
    let advice = found.stderr.split("would do: select ").nth(1).expect(&found.stderr);
    known.extend(
        graph.select(&format!("--labels known.tsv {}", advice.split(" lists").next().unwrap())),
    );
    graph.label(known);
    let found = graph.sandbox.predict("--accept 0.9");
    found.mentions(&["of the fair sample"]);
    assert!(found.column("accepted").iter().filter(|&&it| it == "yes").count() > 3000);
}

#[test]
fn true_shares_correct_labels_that_were_balanced() {
    let mut graph = Planted::new("blocks --nodes 5000 --edges 20000 --classes 25");
    let rare = graph.truth[0].clone();
    graph.truth.iter_mut().for_each(|it| *it = if *it == rare { "yes" } else { "no" }.into());
    let of = |class: &'static str| {
        graph.shuffled().filter(|&it| graph.truth[it] == class).take(10).collect::<Vec<_>>()
    };
    graph.label([of("yes"), of("no")].concat());
    let expected = |found: &Outcome| found.numbers("p_yes").iter().sum::<f64>();
    let plain = graph.sandbox.predict("--probabilities");
    plain.mentions(&["\"yes\" has 50% of those", "--shares"]);
    let corrected = graph.sandbox.predict("--probabilities --shares yes=0.04");
    let [before, after] = [&plain, &corrected].map(expected);
    assert!(before > 1000.0 && after < 400.0, "{before}, {after}");
    assert!(graph.accuracy(&corrected, |_| true).1 > 0.95);
    graph.assert_range_holds(&corrected);
}

#[test]
fn equal_shares_find_the_neck_of_a_thin_graph() {
    // Two strips, four nodes wide, meet in one edge. One label lies next to it, and one far away.
    let along = (0..1596).filter(|node| !(797..800).contains(node)).map(|node| (node, node + 4));
    let across = (0..1600).filter(|node| node % 4 < 3).map(|node| (node, node + 1));
    let edges = along.chain(across).map(|(a, b)| match (a, b) {
        (796, 800) => format!("{a}\t{b}\t0.001\n"),
        _ => format!("{a}\t{b}\t1\n"),
    });
    let sandbox = Sandbox::of(&String::from_iter(edges), "780\ta\n1599\tb\n");
    let found = sandbox.predict("--shares equal");
    let right = nodes(&found).into_iter().zip(found.column("label"));
    assert!(right.filter(|&(node, label)| (node < 800) == (label == "a")).count() > 1560);
}

#[test]
fn new_columns_come_last_in_tables_and_go_into_graphs() {
    let sandbox = Sandbox::of(TRIANGLES, TRIANGLE_LABELS);
    let found = sandbox.predict("--novelty --accept 0.9 --probabilities");
    assert_eq!(found.header()[3..], ["basis", "p_left", "p_right", "accepted", "novelty"]);
    sandbox.predict("--novelty --accept 0.9 -o out.graphml");
    assert!(
        ["\"accepted\"", "\"novelty\""].iter().all(|it| sandbox.read("out.graphml").contains(it))
    );
    for (options, words) in [
        ("--accept 90", "above 0 and below 1"),
        ("--accept 0.9 --multi-label", "--multi-label"),
        ("--novelty --method wta", "only the default method"),
        ("--shares up=0.5", "no label is \"up\""),
        ("--shares left=0.5,right=0.2", "add up to 0.700"),
        ("--shares even", "neither equal nor a list"),
    ] {
        sandbox.refused(&format!("predict edges.tsv --labels known.tsv {options}"), &[words]);
    }
}

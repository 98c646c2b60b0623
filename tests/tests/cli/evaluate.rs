//! `graphpredict evaluate`

use crate::sandbox::{Sandbox, TRIANGLE_LABELS, TRIANGLES};

fn blocks(inside: f64) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok(&format!(
        "generate blocks --nodes 2000 --inside {inside} -o edges.tsv --labels-output all.tsv"
    ));
    sandbox
}

#[test]
fn methods_are_compared_on_the_same_splits() {
    let sandbox = blocks(0.75);
    let outcome = sandbox
        .ok("evaluate edges.tsv --labels all.tsv --train 0.05 --trials 3 --method wta,auto,wta");
    assert_eq!(outcome.header()[..2], ["method", "accuracy"]);
    assert_eq!(outcome.column("method"), ["wta", "auto", "wta"]);
    let accuracy = outcome.numbers("accuracy");
    assert!(
        accuracy[1] > 0.95 && accuracy[0] < accuracy[1] && accuracy[0] == accuracy[2],
        "{accuracy:?}"
    );
    assert!(outcome.numbers("accuracy_sd")[0] > 0.0 && outcome.numbers("macro_f1")[1] > 0.95);
    assert!(outcome.numbers("calibration_error")[1] < 0.1 && outcome.numbers("seconds")[1] > 0.0);
    outcome.mentions(&["3 trials", "100 labels known"]);
}

#[test]
fn only_hidden_nodes_are_scored() {
    let outcome = blocks(0.5).ok("evaluate edges.tsv --labels all.tsv --train 0.8");
    assert!((0.4..0.6).contains(&outcome.numbers("accuracy")[0]), "{}", outcome.stdout);
}

#[test]
fn impossible_splits_are_refused() {
    let sandbox = Sandbox::of(TRIANGLES, TRIANGLE_LABELS);
    sandbox.refused("evaluate edges.tsv --labels known.tsv", &["none is left"]);
    sandbox.refused("evaluate edges.tsv --labels known.tsv --train 5", &["between 0 and 1"]);
    sandbox.refused("evaluate edges.tsv --labels known.tsv --trials 0", &["--trials"]);
}

/// A ring of 40 nodes, of which the first ten are rare. Every second one was labelled in January.
fn ring() -> Sandbox {
    let rows = |row: &dyn Fn(usize) -> String| (0..40).map(|i| row(i) + "\n").collect::<String>();
    let class = |i: usize| if i < 10 { "rare" } else { "usual" };
    let labels =
        rows(&|i| format!("n{i},{},2024-{}-5,{},3/{i}/24", class(i), 2 + 8 * (i % 2), 9 + i % 2));
    let parts = ["train", "test", "train", "val"];
    Sandbox::with(&[
        ("edges.tsv", &rows(&|i| format!("n{i}\tn{}", (i + 1) % 40))),
        ("all.csv", &format!("node,label,date,step,day\n{labels}")),
        (
            "splits.tsv",
            &format!(
                "node\t0\t1\n{}",
                rows(&|i| format!("n{i}\t{}\t{}", parts[i % 4], parts[(i + 2) % 4]))
            ),
        ),
    ])
}

#[test]
fn a_positive_class_adds_its_figures_last() {
    let sandbox = ring();
    let run = "evaluate edges.tsv --labels all.csv --train 0.5";
    let (plain, rare) = (sandbox.ok(run), sandbox.ok(&format!("{run} --positive rare --top 20")));
    assert_eq!(
        rare.header(),
        [&plain.header()[..], &["auroc", "average_precision", "precision_at_top"]].concat()
    );
    assert!(
        rare.numbers("auroc")[0] > 0.9 && rare.numbers("average_precision")[0] > 0.8,
        "{rare:?}"
    );
    assert!((0.15..0.35).contains(&rare.numbers("precision_at_top")[0]));
    sandbox.refused(&format!("{run} --positive odd"), &["not a class"]);
    sandbox.refused(&format!("{run} --top 3"), &["--positive"]);
}

#[test]
fn earlier_labels_predict_later_ones() {
    let sandbox = ring();
    let run = "evaluate edges.tsv --labels all.csv --train 0.4 --split-by";
    sandbox
        .ok(&format!("{run} date"))
        .mentions(&["1 trial with 20 labels known", "up to 2024-2-5"]);
    sandbox.ok(&format!("{run} step")).mentions(&["up to 9 predicted those from 10"]);
    sandbox.refused(&format!("{run} day"), &["order is unclear"]);
    sandbox.refused(&format!("{run} week"), &["no column \"week\""]);
}

#[test]
fn given_splits_train_on_train_and_score_test() {
    let sandbox = ring();
    let run = "evaluate edges.tsv --labels all.csv --splits splits.tsv";
    sandbox.ok(run).mentions(&["2 trials with 20 labels known and 10 labels hidden", "val"]);
    sandbox.refused(&format!("{run} --train 0.3"), &["does not go with"]);
    sandbox.write("splits.tsv", "n1\ttrain\nn2\ttest\nn3\ttset\n");
    sandbox.refused(run, &["\"tset\""]);
}

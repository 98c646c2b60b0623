//! `graphpredict rank`

use crate::sandbox::{Outcome, Sandbox, TRIANGLES};

/// Twenty blocks of a hundred nodes, and the members of each.
fn blocks() -> (Sandbox, Vec<Vec<String>>) {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("generate blocks --nodes 2000 --classes 20 -o edges.tsv --labels-output all.tsv");
    let mut members = vec![Vec::new(); 20];
    for (node, class) in
        sandbox.read("all.tsv").lines().skip(1).filter_map(|it| it.split_once('\t'))
    {
        members[class.parse::<usize>().unwrap()].push(node.to_owned());
    }
    (sandbox, members)
}

fn hits(outcome: &Outcome, members: &[String]) -> usize {
    outcome.column("node").iter().filter(|&&node| members.iter().any(|it| it == node)).count()
}

#[test]
fn the_rest_of_a_block_comes_first_with_its_reasons() {
    let (sandbox, members) = blocks();
    let (seeds, rest) = members[0].split_at(30);
    sandbox.write("seeds.txt", &seeds.join("\n"));
    let all = sandbox.ok("rank edges.tsv --seeds seeds.txt");
    assert_eq!(all.header(), ["node", "score", "z_score", "fdr", "distance", "nearest_seeds"]);
    assert_eq!((all.column("node").len(), hits(&all, seeds)), (1970, 0));
    assert!(all.numbers("score").is_sorted_by(|a, b| a >= b) && all.numbers("fdr").is_sorted());
    assert!(
        all.numbers("fdr")[40] < 0.05
            && all.numbers("fdr")[500] > 0.5
            && all.numbers("z_score")[0] > 3.0
    );
    assert!(all.column("nearest_seeds")[0].split(", ").all(|it| seeds.contains(&it.into())));

    let top =
        sandbox.ok("rank edges.tsv --seeds seeds.txt --top 50 --threads 1 --report page.html");
    assert!(all.stdout.starts_with(&top.stdout) && hits(&top, rest) >= 48, "{}", top.stdout);
    top.mentions(&[
        "Expected recall: ",
        "in the top 50",
        "Expected precision: ",
        "By degree alone",
    ]);
    assert!(
        !top.stderr.contains("Warning") && sandbox.read("page.html").contains("Recall to expect")
    );

    let best = all.column("node")[0];
    let why = sandbox.ok(&format!("rank edges.tsv --seeds seeds.txt --explain {best} --top 30"));
    why.mentions(&["number 1 of 1,970", "nearby seeds"]);
    assert_eq!((hits(&why, seeds), why.column("distance")[0]), (30, "1"));
    assert!((why.numbers("share").iter().sum::<f64>() - 1.0).abs() < 0.01);
    sandbox.refused(
        &format!("rank edges.tsv --seeds seeds.txt --explain {}", seeds[0]),
        &["is a seed"],
    );
}

#[test]
fn scattered_seeds_get_a_warning_and_no_discovery() {
    let (sandbox, members) = blocks();
    sandbox.write("seeds.txt", &Vec::from_iter(members.iter().map(|it| it[0].clone())).join("\n"));
    let outcome = sandbox.ok("rank edges.tsv --seeds seeds.txt");
    outcome.mentions(&["Warning: The seeds are no closer together than chance"]);
    assert!(outcome.numbers("fdr")[0] > 0.05);
}

#[test]
fn weights_and_known_negatives_decide_between_two_blocks() {
    let (sandbox, members) = blocks();
    let rows = |block: usize, range: std::ops::Range<usize>, cell: &str| {
        members[block][range].iter().map(|node| format!("{node},{cell}\n")).collect::<String>()
    };
    sandbox.write("seeds.csv", &(rows(0, 0..20, "0.1") + &rows(1, 0..20, "5")));
    let weighted = sandbox.ok("rank edges.tsv --seeds seeds.csv --top 50");
    assert!(hits(&weighted, &members[1]) >= 48, "{}", weighted.stdout);

    let negatives =
        rows(1, 15..60, "no") + &(2..20).map(|block| rows(block, 0..5, "no")).collect::<String>();
    sandbox.write("known.csv", &(rows(0, 0..15, "yes") + &rows(1, 0..15, "yes") + &negatives));
    let known = sandbox.ok("rank edges.tsv --labels known.csv --positive yes");
    assert_eq!(known.column("node").len(), 2000 - 165);
    let first = sandbox.ok("rank edges.tsv --labels known.csv --positive yes --top 50");
    assert!(hits(&first, &members[0]) >= 45, "{}", first.stdout);
    sandbox.refused("rank edges.tsv --labels known.csv", &["--positive"]);
    sandbox
        .refused("rank edges.tsv --labels known.csv --positive Yes", &["not a class", "\"yes\""]);
}

#[test]
fn features_find_members_that_the_graph_does_not() {
    let (sandbox, _) = blocks();
    let row = |node: usize| {
        format!("{node},{},{}\n", node % 13, if node.is_multiple_of(25) { "red" } else { "blue" })
    };
    sandbox.write(
        "rows.csv",
        &format!("node,size,colour\n{}", (0..2000).map(row).collect::<String>()),
    );
    let members = Vec::from_iter((0..2000).step_by(25).map(|node| node.to_string()));
    sandbox.write("seeds.txt", &members[..30].join("\n"));
    for input in ["edges.tsv --features rows.csv", "--features rows.csv"] {
        let outcome = sandbox.ok(&format!("rank {input} --seeds seeds.txt --top 50"));
        assert!(
            hits(&outcome, &members) >= 45 && !outcome.stderr.contains("Warning"),
            "{outcome:?}"
        );
    }
}

#[test]
fn each_of_many_sets_gets_the_ranking_that_it_gets_alone() {
    let (sandbox, members) = blocks();
    // The last set shares a node with the first, and could gain any other of its nodes.
    let mut sets = Vec::from_iter((0..6).map(|block| members[block][..12].to_vec()));
    sets.push(members[0][11..20].to_vec());
    let gmt =
        sets.iter().zip(0..).map(|(set, at)| format!("s{at}\tabout it\t{}\n", set.join("\t")));
    sandbox.write("sets.gmt", &(gmt.collect::<String>() + "lost\t\tx\ty\n"));
    let many = sandbox.ok("rank edges.tsv --sets sets.gmt --top 90 --report page.html");
    many.mentions(&["Sets: 7", "\"lost\"", "\"x\", \"y\""]);
    assert!(sandbox.read("page.html").contains("<td>s6</td>"));

    let rows = sets
        .iter()
        .zip(0..)
        .flat_map(|(set, at)| set.iter().map(move |it| format!("{it}\ts{at}\n")));
    sandbox.write("sets.tsv", &rows.collect::<String>());
    assert_eq!(sandbox.ok("rank edges.tsv --sets sets.tsv --top 90").stdout, many.stdout);

    sandbox.write("seeds.txt", &sets[6].join("\n"));
    let alone = sandbox.ok("rank edges.tsv --seeds seeds.txt --top 90");
    let last = many.stdout.lines().filter_map(|row| row.strip_prefix("s6\t"));
    assert!(last.eq(alone.stdout.lines().skip(1)) && hits(&alone, &sets[0]) > 5);
}

#[test]
fn odd_seeds_get_a_sound_answer_or_a_clear_error() {
    let sandbox = Sandbox::with(&[("edges.tsv", &format!("{TRIANGLES}z\tz\n"))]);
    let run = "rank edges.tsv --seeds seeds.txt";
    let rank = |seeds: &str| (sandbox.write("seeds.txt", seeds), sandbox.ok(run)).1;
    let one = rank("a\n");
    assert_eq!(one.column("node")[..2], ["b", "c"]);
    assert_eq!((one.column("node")[5], one.column("distance")[5]), ("z", ""));
    one.mentions(&["One seed"]);
    rank("z\n").mentions(&["Warning: No seed has an edge"]);
    rank("z\na\nb\n").mentions(&["without an edge", "\"z\""]);
    let tidy = rank("e\nf\n");
    let untidy = rank("My two nodes\n\ne\nf\ne\nmissing\n\n");
    untidy.mentions(&["Seeds: 2 nodes", "1 repeat", "1 seed not in the graph: \"missing\""]);
    assert_eq!((tidy.column("node")[0], &tidy.stdout), ("d", &untidy.stdout));
    for (seeds, words) in [
        ("a\nb\nc\nd\ne\nf\nz\n", "every node is a seed"),
        ("A\nB\n", "spell names the same way"),
        ("\n", "no seed"),
        ("a\t-1\nb\t2\n", "at least 0"),
    ] {
        sandbox.write("seeds.txt", seeds);
        sandbox.refused(run, &[words]);
    }
    sandbox.refused("rank edges.tsv", &["--seeds"]);
    sandbox.refused(&format!("{run} --output seeds.txt"), &["replace an input"]);
}

#[test]
fn one_known_class_is_for_rank_and_select() {
    let sandbox = Sandbox::of(TRIANGLES, "a\tx\nb\tx\n");
    for command in ["predict", "evaluate", "predict --multi-label", "predict --explain c"] {
        sandbox.refused(&format!("{command} edges.tsv --labels known.tsv"), &["one class", "rank"]);
    }
    assert_eq!(sandbox.ok("rank edges.tsv --labels known.tsv").column("node")[0], "c");
    assert_eq!(
        sandbox.ok("select edges.tsv --labels known.tsv --budget 1").column("node").len(),
        1
    );
}

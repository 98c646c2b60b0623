//! Lists of seeds and of sets, as people save them.

use gp_io::gp_graph::Run;
use gp_io::{Input, Members, Names, read_seeds, read_sets};

fn names() -> Names {
    Names::from_distinct(["TP53", "EGFR", "New York", "#rust", "0", "1", "2", "7", "9"]).unwrap()
}

/// The sets as `name: node*weight …`, and the strangers after `!`.
fn spelled(members: Members) -> String {
    let member = |&(node, weight): &(_, f64)| match names().name(node) {
        name if weight == 1.0 => name.into_owned(),
        name => format!("{name}*{weight}"),
    };
    let sets = members
        .sets
        .iter()
        .map(|(name, set)| format!("{name}:{}", Vec::from_iter(set.iter().map(member)).join("|")));
    Vec::from_iter(sets.chain(members.strangers.iter().map(|it| format!("!{it}")))).join(" ")
}

#[test]
fn seeds_are_found_below_any_heading_and_beside_other_columns() {
    for (text, expected) in [
        ("TP53\nEGFR\n\n", ":TP53|EGFR"),
        ("\u{feff}Gene symbol\r\n TP53 \r\nEGFR\r\n", ":TP53|EGFR"),
        ("Top 2 hits, March\n\ngene\nTP53\nEGFR\n", ":TP53|EGFR"),
        ("My disease genes\nTP53\n", ":TP53"),
        ("Two hits\nTP53\nEGFR\n", ":TP53|EGFR"),
        ("# from a paper\nBRCA9\nTP53\nBRCA9\n", ":TP53 !BRCA9"),
        ("\"x\"\n\"TP53\"\n\"EGFR\"\n", ":TP53|EGFR"),
        ("\"\",\"x\"\n\"1\",\"TP53\"\n\"2\",\"EGFR\"\n", ":TP53|EGFR"),
        (",0\n0,7\n1,9\n", ":7|9"),
        (",gene\n0,7\n1,9\n", ":7|9"),
        ("Entrez\n7\n8\n9\n", ":7|9 !8"),
        ("TP53, EGFR, MYC\n", ":TP53|EGFR !MYC"),
        ("TP53, EGFR\nMYC, #rust\n", ":TP53|EGFR|#rust !MYC"),
        ("Known genes\nTP53 2\nEGFR 1\n", ":TP53*2|EGFR"),
        ("LOC12\n7\n", ":7 !LOC12"),
        ("7 9 2\n", ":7|9|2"),
        ("New York\nSan Jose\n", ":New York !San Jose"),
        ("#rust\nTP53\n", ":#rust|TP53"),
        ("7 2\n9 1\n", ":7*2|9"),
        ("7\t2\n", ":7*2"),
        ("Hits of the screen\ngene;weight\nTP53;0,5\nEGFR;2\n", ":TP53*0.5|EGFR*2"),
        ("rank\tsymbol\tscore\n1\tTP53\t3\n2\tEGFR\t2\n", ":TP53*3|EGFR*2"),
        ("gene,padj\nTP53,0.01\nEGFR,0.04\n", ":TP53|EGFR"),
        ("TP53\ta tumour suppressor\nEGFR\ta receptor\n", ":TP53|EGFR"),
    ] {
        let found = read_seeds(&Input::memory("seeds", text), &names());
        assert_eq!(
            found.map(spelled).map_err(|it| it.to_string()).as_deref(),
            Ok(expected),
            "{text:?}"
        );
    }
}

#[test]
fn doubtful_seeds_are_refused() {
    for (text, words) in [
        ("tp53\negfr\n", "spell names the same way"),
        ("TP53,-1.5\nEGFR,2\n", "at least 0"),
        ("node,weight\nTP53,\nEGFR,2\n", "must be a number"),
        ("node,label\n0,a\n1,a\n2,b\n7,b\n", "--positive"),
    ] {
        let error = read_seeds(&Input::memory("seeds", text), &names()).unwrap_err().to_string();
        assert!(error.contains(words), "{text:?}: {error}");
    }
}

#[test]
fn sets_are_rows_in_either_order_or_gmt() {
    for (file, text, expected) in [
        ("a.tsv", "TP53\tdeath\nEGFR\tgrowth\nTP53\tgrowth\n", "death:TP53 growth:EGFR|TP53"),
        ("a.csv", "cell death,TP53\ncell death,MYC\n", "cell death:TP53 !MYC"),
        ("a.csv", "pathway,source,gene\np,x,TP53\nq,x,EGFR\n", "p:TP53 q:EGFR"),
        ("a.tsv", "7\t0\n9\t0\n8\t1\n2\t1\n", "0:7|9 1:2 !8"),
        ("a.csv", "node,set,weight\n7,p,2\n9,p,1\n", "p:7*2|9"),
        ("a.gmt", "p\t\"odd\t7\nq\t\t9\t8\t\n", "p:7 q:9 !8"),
        ("a.txt", "p\tna\tTP53\tEGFR\nq\tna\t7\n", "p:TP53|EGFR q:7"),
    ] {
        let found = read_sets(&Input::memory(file, text), &names(), &Run::default());
        assert_eq!(
            found.map(spelled).map_err(|it| it.to_string()).as_deref(),
            Ok(expected),
            "{text:?}"
        );
    }
    let list = read_sets(&Input::memory("a", "TP53\nEGFR\n"), &names(), &Run::default());
    assert!(list.unwrap_err().to_string().contains("--seeds"));
}

//! The check can fail: it catches broken learners, and rows that say nothing.

use gp_graph::{ClassId, NodeId};
use gp_online::{Graphtron, Learner, OnlineError};
use gp_trees::Line;

use super::case::Shape;
use super::claim::{Kind, Sides};
use super::report::{self, Verdict};
use super::*;

/// A learner that applies a rule to the revealed labels.
struct Rule<'s> {
    shape: &'s Shape,
    known: Vec<Option<ClassId>>,
    rule: Predict,
}

type Predict = fn(&Shape, &[Option<ClassId>], NodeId) -> Option<ClassId>;

/// A rule takes linear time a step, so it stands in for the real learner only on small trees.
fn when_small(shape: &Shape, rule: Predict, real: learners::Maker) -> Box<dyn Learner + '_> {
    let known = vec![None; shape.nodes()];
    if shape.nodes() <= 32 { Box::new(Rule { shape, known, rule }) } else { real(shape) }
}

impl Learner for Rule<'_> {
    fn predict(&mut self, node: NodeId) -> Option<ClassId> {
        self.known[node].or_else(|| (self.rule)(self.shape, &self.known, node))
    }

    fn reveal(&mut self, node: NodeId, class: ClassId) -> Result<(), OnlineError> {
        self.known[node] = Some(class);
        Ok(())
    }
}

/// TreeOpt without its forks: the nearest label in the tree.
fn nearest_label(shape: &Shape, known: &[Option<ClassId>], node: NodeId) -> Option<ClassId> {
    let mut queue = std::collections::VecDeque::from([(node, node)]);
    while let Some((here, back)) = queue.pop_front() {
        for &next in shape.graph.neighbors(here).iter().filter(|&&next| next != back) {
            if known[next].is_some() {
                return known[next];
            }
            queue.push_back((next, here));
        }
    }
    None
}

/// WTA that takes the farther of its two neighbours on the line.
fn farther_neighbor(shape: &Shape, known: &[Option<ClassId>], node: NodeId) -> Option<ClassId> {
    let line = Line::of(shape.forest());
    let (here, is_known) =
        (line.place(node), |&place: &usize| known[line.nodes()[place]].is_some());
    let sides = [(0..here).rfind(is_known), (here..known.len()).find(is_known)];
    let distance = |place: usize| -> f64 {
        (place.min(here)..place.max(here))
            .filter_map(|at| line.link_after(at))
            .map(f64::recip)
            .sum()
    };
    let farther =
        sides.into_iter().flatten().max_by(|&a, &b| distance(a).total_cmp(&distance(b)))?;
    known[line.nodes()[farther]]
}

/// A Graphtron that forgets its second mistake.
struct Forgetful<L> {
    inner: L,
    mistakes: usize,
    forgotten: Option<(NodeId, ClassId)>,
}

impl<L: Learner> Learner for Forgetful<L> {
    fn predict(&mut self, node: NodeId) -> Option<ClassId> {
        let own = self.forgotten.filter(|forgotten| forgotten.0 == node);
        own.map(|forgotten| forgotten.1).or_else(|| self.inner.predict(node))
    }

    fn reveal(&mut self, node: NodeId, class: ClassId) -> Result<(), OnlineError> {
        self.mistakes += usize::from(self.predict(node) != Some(class));
        if self.mistakes == 2 && self.forgotten.is_none() {
            self.forgotten = Some((node, class));
            return Ok(());
        }
        self.inner.reveal(node, class)
    }
}

fn judge(section: &Section, learners: Learners) -> Vec<report::Line> {
    let check = Check { thorough: false, seed: Seed(0), learners, real: Vec::new() };
    report::search(section, &check).unwrap()
}

/// The row is violated, by a small case that replays with the broken learner and not with ours.
fn assert_caught(section: &Section, row: &str, broken: Learners) {
    let lines = judge(section, broken);
    let line = lines.iter().find(|line| line.name == row).unwrap();
    assert_eq!(line.verdict, Verdict::Violated);
    let printed = report::table(std::slice::from_ref(line));
    let case = printed.split('\'').nth(1).unwrap();
    assert!(line.violation.as_ref().unwrap().read().unwrap().nodes() <= 30, "{case}");
    assert!(!replay(case, &broken).unwrap().holds());
    assert!(replay(case, &Learners::REAL).unwrap().holds());
}

#[test]
fn tree_opt_that_ignores_forks_is_caught() {
    let broken = Learners {
        tree_opt: |shape| when_small(shape, nearest_label, Learners::REAL.tree_opt),
        ..Learners::REAL
    };
    assert_caught(&rows::tree_opt::SECTION, "treeopt", broken);
}

#[test]
fn wta_that_takes_the_farther_neighbor_is_caught() {
    let broken = Learners {
        wta: |shape| when_small(shape, farther_neighbor, Learners::REAL.wta),
        ..Learners::REAL
    };
    assert_caught(&rows::wta::SECTION, "wta", broken);
}

#[test]
fn a_graphtron_that_forgets_a_mistake_is_caught() {
    let broken = Learners {
        graphtron: |shape| {
            Box::new(Forgetful {
                inner: Graphtron::new(&shape.graph),
                mistakes: 0,
                forgotten: None,
            })
        },
        ..Learners::REAL
    };
    assert_caught(&rows::graphtron::SECTION, "graphtron-weight", broken);
}

#[test]
fn cga_that_walks_depth_first_is_caught() {
    let broken = Learners { cga: || Box::new(gp_explore::DepthFirst::default()), ..Learners::REAL };
    assert_caught(&rows::cga::SECTION, "cga", broken);
}

#[test]
fn cga_that_ignores_the_size_of_losses_is_caught() {
    let broken =
        Learners { real_cga: |path, _| path.cga(gp_explore::loss::zero_one), ..Learners::REAL };
    assert_caught(&rows::cga::SECTION, "cga-loss", broken);
}

#[test]
fn a_selector_that_takes_the_highest_degrees_is_caught() {
    let sel = |shape: &Shape, picks| {
        let mut nodes: Vec<_> = shape.graph.nodes().collect();
        nodes.sort_by_key(|&node| std::cmp::Reverse(shape.graph.degree(node)));
        nodes.into_iter().take(picks).collect()
    };
    assert_caught(&rows::active::SECTION, "sel-largest-piece", Learners { sel, ..Learners::REAL });
}

#[test]
fn a_row_fails_when_it_is_untried_trivial_or_slack() {
    const fn claim(name: &'static str, measure: fn(&Case, &Learners) -> Result<Sides>) -> Claim {
        Claim { name, source: "", statement: "", kind: Kind::Proven, near: 0.5, measure }
    }
    const CLAIMS: &[&Claim] = &[
        &claim("untried", |_, _| Ok(Sides::counts(1, 1))),
        &claim("trivial", |case, _| Ok(Sides::mistakes(2.0, 2.0, case))),
        &claim("slack", |_, _| Ok(Sides::counts(1, 3))),
        &claim("near", |_, _| Ok(Sides::counts(2, 3))),
    ];
    let section = Section {
        name: "",
        claims: CLAIMS,
        search: |_, tally| tally.test(&CLAIMS[1..], &Case::on(&Shape::tree(small::tree(&[0])))),
    };
    let verdicts: Vec<_> =
        judge(&section, Learners::REAL).iter().map(|line| line.verdict).collect();
    assert_eq!(verdicts, [Verdict::Vacuous, Verdict::Vacuous, Verdict::Vacuous, Verdict::Holds]);
}

#[test]
fn rows_have_distinct_names() {
    let names = || rows::SECTIONS.iter().flat_map(|section| section.claims).map(|claim| claim.name);
    assert_eq!(names().collect::<std::collections::BTreeSet<_>>().len(), names().count());
}

#[test]
fn an_edited_case_that_does_not_fit_its_row_is_refused() {
    for (rooted, edges, cause) in [
        (false, "[1,0,1]", "takes trees"),
        (true, "[1,0,0]", "weighs nothing"),
        (true, "[1,0,1],[1,2,1]", "two parents"),
    ] {
        let rest = r#""row":"wta","labels":[0,1,1],"order":[0,1],"k":0,"seed":0"#;
        let case = format!(r#"{{"rooted":{rooted},"edges":[{edges}],{rest}}}"#);
        let error = replay(&case, &Learners::REAL).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

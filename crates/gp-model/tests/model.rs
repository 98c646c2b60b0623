//! What a fitted model promises beyond sensible labels.

use gp_graph::generate::{self, Labelled, PlantedPartition};
use gp_graph::{Basis, Graph, Labels, NodeId, Run, Seed};
use gp_model::Model;
use rand::RngExt;

fn blocks(nodes: usize, edges: usize, classes: usize, inside: f64) -> Labelled {
    PlantedPartition { nodes, edges, classes, inside, hubs: true }.generate(Seed(1)).unwrap()
}

/// The first `count` labels of each class.
fn few(all: &Labels, count: usize) -> Labels {
    let of_class = |class| all.known().filter(move |label| label.1.index() == class).take(count);
    all.keeping((0..all.class_count()).flat_map(of_class).map(|label| label.0))
}

fn accuracy(graph: &Graph, known: &Labels, all: &Labels, seed: u64) -> f64 {
    let found = Model::fit(graph, known, &Run::seeded(seed)).unwrap().predict();
    let hidden = Vec::from_iter(all.known().filter(|label| known[label.0].is_none()));
    hidden.iter().filter(|label| found.label(label.0) == label.1).count() as f64
        / hidden.len() as f64
}

#[test]
fn isolated_nodes_change_no_other_answer() {
    let Labelled { graph, labels } = blocks(1500, 3000, 4, 0.8);
    let weighted = generate::with_random_weights(&graph, 1.0, Seed(2)).unwrap();
    for (graph, count, step) in
        [(&graph, 1, 2), (&graph, 2, 3), (&weighted, 5, 2), (&graph, 100, 200)]
    {
        let edges =
            graph.edges().map(|e| (step * e.source.index(), step * e.target.index(), e.weight));
        let (padded, known) =
            (Graph::from_weighted_edges(step * 1500, edges).unwrap(), few(&labels, count));
        let spaced = known.known().map(|(node, class)| (step * node.index(), class.index()));
        let spaced = Labels::from_known(step * 1500, spaced).unwrap();
        let [plain, other] = [(graph, &known), (&padded, &spaced)]
            .map(|(graph, known)| Model::fit(graph, known, &Run::default()).unwrap().predict());
        for node in graph.nodes() {
            let same = NodeId::new(step * node.index());
            assert_eq!(plain.probabilities(node), other.probabilities(same), "{count} a class");
        }
    }
}

#[test]
fn a_dozen_misleading_labels_do_not_reverse_the_answer() {
    // Each class has two far regions with a label in each, so every held-out label is predicted wrongly.
    let (graph, class) =
        (generate::path(1200, 1).unwrap().graph, |node: usize| (node, node / 100 % 6));
    let all = Labels::from_known(1200, (0..1200).map(class)).unwrap();
    let known = Labels::from_known(1200, (50..1200).step_by(100).map(class)).unwrap();
    for seed in 0..8 {
        let found = accuracy(&graph, &known, &all, seed);
        assert!(found > 0.9, "seed {seed}: {found}");
    }
}

#[test]
fn more_labels_cost_no_accuracy_at_any_step_of_the_plan() {
    let Labelled { graph, labels } = blocks(6000, 18_000, 3, 0.8);
    let steps = [2, 3, 4, 5, 9, 10, 11, 20, 33, 40, 100, 399, 401, 1000];
    let found = steps.map(|count| accuracy(&graph, &few(&labels, count), &labels, 0));
    assert!(found.windows(2).all(|two| two[1] > two[0] - 0.03), "{found:?}");
}

#[test]
fn a_star_is_not_given_a_rare_class_that_says_nothing_of_its_neighbours() {
    let stars = Graph::from_edges(3000, (0..3000).map(|node| (node / 15 * 15, node))).unwrap();
    let mut stream = Seed(3).stream();
    let labels = (0..3000).step_by(8).map(|node| (node, usize::from(stream.random_ratio(1, 15))));
    let known = Labels::from_known(3000, labels).unwrap();
    let found = Model::fit(&stars, &known, &Run::default()).unwrap().predict();
    assert!(stars.nodes().all(|node| known[node].is_some() || found.label(node).index() == 0));
}

#[test]
fn the_held_out_accuracy_is_that_of_the_answers() {
    // With the most labels, the one fold's experts also answer.
    for (nodes, step, fold_answers) in [(12_000, 4, false), (60_000, 2, true)] {
        let Labelled { graph, labels } = blocks(nodes, 3 * nodes, 3, 0.6);
        let known = labels.keeping(graph.nodes().step_by(step));
        let model = Model::fit(&graph, &known, &Run::default()).unwrap();
        assert!(
            model.has_converged() && model.plan().fold_answers == fold_answers,
            "{}",
            model.plan()
        );
        let (low, high) = model.predict().held_out().unwrap().interval();
        assert!((low..high).contains(&accuracy(&graph, &known, &labels, 0)), "{low} to {high}");
    }
}

#[test]
fn a_label_that_the_answering_fold_hides_still_names_its_component() {
    let pairs = Graph::from_edges(60_000, (0..30_000).map(|it| (2 * it, 2 * it + 1))).unwrap();
    let known = Labels::from_known(60_000, (0..30_000).map(|pair| (2 * pair, pair % 2))).unwrap();
    let model = Model::fit(&pairs, &known, &Run::default()).unwrap();
    let found = model.predict();
    assert!(model.plan().fold_answers);
    for node in pairs.nodes().skip(1).step_by(2) {
        assert_eq!(
            (found.label(node).index(), found.basis(node)),
            (node.index() / 2 % 2, Basis::Graph)
        );
    }
}

#[test]
fn one_node_gets_the_answer_that_the_whole_prediction_has() {
    let Labelled { graph, labels } = blocks(300, 400, 3, 0.8);
    let model = Model::fit(&graph, &few(&labels, 5), &Run::default()).unwrap();
    let all = model.predict();
    for node in graph.nodes() {
        assert_eq!(model.answer(node), (all.label(node), all.confidence(node), all.basis(node)));
    }
}

#[test]
fn a_refit_without_weights_is_a_fit() {
    let (Labelled { graph, labels }, run) = (blocks(300, 900, 3, 0.8), &Run::default());
    let (first, other) = (Model::fit(&graph, &few(&labels, 2), run).unwrap(), few(&labels, 9));
    let (again, fresh) =
        (first.refit(&other, run).unwrap(), Model::fit(&graph, &other, run).unwrap());
    assert!(graph.nodes().all(|node| again.answer(node) == fresh.answer(node)));
}

#[test]
fn a_hidden_label_is_judged_as_by_a_fit_without_it() {
    let (grid, run) = (generate::grid(30, 30, 4, Seed(1)).unwrap(), &Run::default());
    let known = grid.labels.keeping(grid.graph.nodes().step_by(4));
    let model = Model::fit(&grid.graph, &known, run).unwrap();
    let judged = model.cross_predict(run, |node, row| (node, row.to_vec())).unwrap();
    assert_eq!(judged.len(), known.known_count());
    let gap = |(node, row): &(NodeId, Vec<f32>)| {
        let mut rest = known.clone();
        rest.set(*node, None);
        let found = Model::fit(&grid.graph, &rest, run).unwrap().predict_untempered();
        (row[found.label(*node)] - found.confidence(*node)).abs()
    };
    let mean = judged.iter().map(gap).sum::<f32>() / judged.len() as f32;
    assert!(mean < 0.02, "{mean}");
}

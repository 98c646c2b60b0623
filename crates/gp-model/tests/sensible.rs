//! Graphs on which anyone can see the right answer, and on which centring easily gives an absurd one.

use std::ops::Range;

use gp_graph::generate::{self, PlantedPartition};
use gp_graph::{Basis, Graph, Labels, NodeId, Run, Seed};
use gp_model::{Model, Prediction};

type Edges = Vec<(usize, usize)>;

fn predict(graph: &Graph, known: impl IntoIterator<Item = (usize, usize)>) -> Prediction {
    let known = Labels::from_known(graph.node_count(), known).unwrap();
    Model::fit(graph, &known, &Run::default()).unwrap().predict()
}

fn labels(prediction: &Prediction, nodes: Range<usize>) -> Vec<usize> {
    nodes.map(|node| prediction.label(NodeId::new(node)).index()).collect()
}

fn share(prediction: &Prediction, nodes: Range<usize>, class: usize) -> f64 {
    let count = nodes.len() as f64;
    labels(prediction, nodes).into_iter().filter(|&label| label == class).count() as f64 / count
}

fn highest_guess(prediction: &Prediction) -> f32 {
    let nodes = (0..prediction.node_count()).map(NodeId::new);
    let guessed = nodes.filter(|&node| prediction.basis(node) != Basis::Known);
    guessed.map(|node| prediction.confidence(node)).fold(0.0, f32::max)
}

fn clique(nodes: Range<usize>) -> Edges {
    nodes.clone().flat_map(|a| (nodes.start..a).map(move |b| (a, b))).collect()
}

fn ring(nodes: Range<usize>) -> Edges {
    nodes.clone().zip(nodes.cycle().skip(1)).collect()
}

fn random_cluster(nodes: usize, degree: usize) -> Edges {
    let settings =
        PlantedPartition { nodes, edges: nodes * degree / 2, classes: 1, ..Default::default() };
    let graph = settings.generate(Seed(5)).unwrap().graph;
    graph.edges().map(|edge| (edge.source.index(), edge.target.index())).collect()
}

#[test]
fn two_triangles_split_at_their_edge() {
    let graph = generate::barbell(3, 0).unwrap().graph;
    for (first, second) in (0..3).flat_map(|first| (3..6).map(move |second| (first, second))) {
        let prediction = predict(&graph, [(first, 0), (second, 1)]);
        assert_eq!(labels(&prediction, 0..6), [0, 0, 0, 1, 1, 1], "labels at {first}, {second}");
    }
}

#[test]
fn a_path_labelled_at_its_ends_splits_in_the_middle() {
    for nodes in [5, 101, 1001, 100_001, 10_000_001] {
        let graph = generate::path(nodes, 2).unwrap().graph;
        let prediction = predict(&graph, [(0, 0), (nodes - 1, 1)]);
        assert_eq!(share(&prediction, 0..nodes / 2, 0), 1.0, "{nodes} nodes");
        assert_eq!(share(&prediction, nodes / 2 + 1..nodes, 1), 1.0, "{nodes} nodes");
    }
}

#[test]
fn a_component_with_one_class_of_labels_gets_that_class() {
    let others = [2, 4, 9, 12, 50, 400, 1000].map(|labelled| (1000, 1200, labelled));
    for (long, small, labelled) in
        [(5000, 30, 25), (200, 200, 150), (10, 3000, 2500)].into_iter().chain(others)
    {
        let edges = [ring(0..long), ring(long..long + small)].concat();
        let graph = Graph::from_edges(long + small, edges).unwrap();
        for lone in [0, 1] {
            let many = (long..long + labelled).map(|node| (node, 1 - lone));
            let prediction = predict(&graph, many.chain([(0, lone)]));
            assert_eq!(share(&prediction, 0..long, lone), 1.0);
            assert_eq!(share(&prediction, long..long + small, 1 - lone), 1.0);
        }
    }
}

#[test]
fn so_it_does_beside_a_component_in_which_classes_compete() {
    let shape =
        PlantedPartition { nodes: 2000, edges: 10_000, classes: 2, inside: 0.8, hubs: false };
    let blocks = shape.generate(Seed(1)).unwrap();
    let edges = blocks.graph.edges().map(|edge| (edge.source.index(), edge.target.index()));
    let graph = Graph::from_edges(3000, edges.chain(ring(2000..3000))).unwrap();
    for (step, lone) in [500, 100, 10, 2].into_iter().flat_map(|step| [(step, 1), (step, 2)]) {
        let known =
            blocks.labels.known().step_by(step).map(|(node, class)| (node.index(), class.index()));
        assert_eq!(
            share(&predict(&graph, known.chain([(2000, lone)])), 2000..3000, lone),
            1.0,
            "{step}"
        );
    }
}

#[test]
fn a_class_that_is_known_only_elsewhere_wins_no_node() {
    let tails = (0..30).flat_map(|tail| {
        (0..12).map(move |at| {
            (if at == 0 { tail } else { 599 + 12 * tail + at }, 600 + 12 * tail + at)
        })
    });
    let graph = Graph::from_edges(
        964,
        random_cluster(600, 4).into_iter().chain(tails).chain([(960, 961), (962, 963)]),
    )
    .unwrap();
    let prediction = predict(&graph, [(40, 1), (41, 2), (42, 1), (43, 2), (960, 0), (962, 0)]);
    let predicted = graph.nodes().take(960).filter(|&node| prediction.basis(node) == Basis::Graph);
    assert_eq!(predicted.filter(|&node| prediction.label(node).index() == 0).count(), 0);
}

#[test]
fn it_gets_the_other_class_when_known_neighbours_always_differ() {
    let graph = Graph::from_edges(400, (0..200).map(|pair| (2 * pair, 2 * pair + 1))).unwrap();
    let whole_pairs = (0..300).map(|node| (node, node % 2));
    let prediction = predict(&graph, whole_pairs.chain([(300, 0), (303, 1)]));
    assert_eq!(labels(&prediction, 300..304), [0, 1, 0, 1]);
}

#[test]
fn a_huge_cluster_keeps_its_one_label_against_a_tiny_cluster_with_five() {
    let clusters =
        [(100, clique(0..100)), (500, random_cluster(500, 20)), (5000, random_cluster(5000, 10))];
    for (huge, edges) in clusters {
        for tiny in [6, 10, 30] {
            let edges = [edges.clone(), clique(huge..huge + tiny), vec![(1, huge + tiny - 1)]];
            let graph = Graph::from_edges(huge + tiny, edges.concat()).unwrap();
            let prediction =
                predict(&graph, (huge..huge + 5).map(|node| (node, 0)).chain([(0, 1)]));
            let kept = share(&prediction, 0..huge, 1);
            assert!(kept > 0.98, "{huge} beside {tiny}: {kept}");
            assert_eq!(share(&prediction, huge..huge + tiny, 0), 1.0);
        }
    }
}

#[test]
fn a_star_with_known_leaves_gives_the_others_the_commonest_class() {
    for nodes in [30, 1000, 150_000] {
        let graph = generate::star(nodes, 1).unwrap().graph;
        for sizes in [[1, 2, 0], [2, 3, 0], [5, 1, 1], [4, 4, 6], [9, 10, 0], [2, 20, 5]] {
            let classes = (0..3).flat_map(|class| std::iter::repeat_n(class, sizes[class]));
            let prediction = predict(&graph, (1..).zip(classes));
            let commonest = (0..3).max_by_key(|&class| sizes[class]).unwrap();
            let unknown = 1 + sizes.iter().sum::<usize>()..nodes;
            assert_eq!(share(&prediction, unknown, commonest), 1.0, "{nodes} nodes, {sizes:?}");
            assert_eq!(labels(&prediction, 0..1), [commonest], "{nodes} nodes, {sizes:?}");
        }
    }
}

#[test]
fn graphs_that_say_nothing_give_modest_confidences() {
    let complete = Graph::from_edges(60, clique(0..60)).unwrap();
    let empty = Graph::from_edges(60, []).unwrap();
    let labels_apart = Graph::from_edges(60, ring(30..60)).unwrap();
    for (name, graph) in [("clique", complete), ("no edges", empty), ("labels apart", labels_apart)]
    {
        for count in [2, 3, 10, 30] {
            let highest = highest_guess(&predict(&graph, (0..count).map(|node| (node, node % 2))));
            assert!(highest < 0.75, "{name}, {count} labels: {highest}");
        }
    }
}

#[test]
fn a_class_for_every_label_gives_modest_confidences() {
    let graph = Graph::from_edges(500, random_cluster(500, 10)).unwrap();
    let prediction = predict(&graph, (0..100).map(|node| (node, node)));
    assert!(highest_guess(&prediction) < 0.5, "{}", highest_guess(&prediction));
    assert_eq!(prediction.held_out(), None);
}

#[test]
fn an_unreached_node_gets_the_commonest_class_as_a_prior() {
    let graph = Graph::from_edges(6, [(0, 1), (1, 2), (2, 3)]).unwrap();
    let prediction = predict(&graph, [(0, 0), (1, 1), (2, 1), (4, 1)]);
    let bases: Vec<_> = graph.nodes().map(|node| prediction.basis(node).name()).collect();
    assert_eq!(bases, ["known", "known", "known", "graph", "known", "prior"]);
    assert_eq!(labels(&prediction, 5..6), [1]);
    assert!((0.55..0.9).contains(&prediction.confidence(NodeId(5))));
}

#[test]
fn the_heavier_edge_wins_however_faint_both_are() {
    for (light, heavy) in [(1.0, 2.0f64), (1e-20, 1e-15), (1e-300, 1e300)] {
        let edges = [(0, 1, 1.0), (1, 2, light), (2, 3, heavy), (3, 4, heavy.max(1.0))];
        let graph = Graph::from_weighted_edges(5, edges).unwrap();
        assert_eq!(labels(&predict(&graph, [(0, 0), (4, 1)]), 0..5), [0, 0, 1, 1, 1], "{light}");
    }
}

#[test]
fn a_heavy_edge_elsewhere_does_not_change_which_edge_wins() {
    for (nearer, beyond) in [(3.0, 20.0), (20.0, 1000.0), (100.0, 1e6)] {
        let edges = [(0, 1, 1.0), (1, 2, nearer), (2, 3, beyond)];
        let graph = Graph::from_weighted_edges(4, edges).unwrap();
        assert_eq!(labels(&predict(&graph, [(0, 0), (2, 1)]), 0..4), [0, 1, 1, 1], "{nearer}");
    }
}

#[test]
fn labels_do_not_leak_past_a_known_node() {
    for nodes in [50, 5000] {
        let graph = generate::path(nodes, 1).unwrap().graph;
        for (first, second) in [(1, 1), (3, 1), (10, 1), (5, 2), (20, 3)] {
            let known = (0..first + second).map(|node| (node, usize::from(node >= first)));
            let beyond = share(&predict(&graph, known), first..nodes, 1);
            assert_eq!(beyond, 1.0, "{first} and {second} labels on {nodes} nodes");
        }
    }
}

#[test]
fn noise_is_not_taken_for_skill() {
    let graph = Graph::from_edges(3000, random_cluster(3000, 20)).unwrap();
    for (classes, labels) in [(30, 1000), (12, 200), (2, 2000)] {
        let prediction = predict(&graph, (0..labels).map(|node| (node, node % classes)));
        let held_out = prediction.held_out().unwrap();
        assert!(!held_out.beats_guessing(), "{classes} classes: {held_out:?}");
        let unknown = (labels..3000).map(|node| prediction.confidence(NodeId::new(node)));
        let mean = unknown.sum::<f32>() / (3000 - labels) as f32;
        assert!(mean < 1.0 / classes as f32 + 0.07, "{classes} classes: {mean}");
    }
}

#[test]
fn labels_placed_one_to_a_component_are_not_held_out() {
    let graph = Graph::from_edges(400, (0..200).map(|pair| (2 * pair, 2 * pair + 1))).unwrap();
    let prediction = predict(&graph, (0..200).map(|pair| (2 * pair, pair % 2)));
    assert_eq!(prediction.held_out(), None);
    assert_eq!(labels(&prediction, 0..4), [0, 0, 1, 1]);
}

#[test]
fn plentiful_labels_mute_faint_edges_between_the_classes() {
    // Few edges a node suggest flat weights, under which the many faint edges would outvote the others.
    let planted = |edges, inside, seed| {
        let settings = PlantedPartition { nodes: 6000, edges, classes: 1, inside, hubs: false };
        settings.generate(Seed(seed)).unwrap().graph
    };
    let inside = planted(16_000, 1.0, 1);
    let inside = inside.edges().filter(|edge| edge.source.0 % 2 == edge.target.0 % 2);
    let noise = planted(10_000, 1.0, 2);
    let edges = (inside.map(|edge| (edge, 3.0)).chain(noise.edges().map(|edge| (edge, 1.0))))
        .map(|(edge, weight)| (edge.source.index(), edge.target.index(), weight));
    let graph = Graph::from_weighted_edges(6000, edges).unwrap();
    let prediction = predict(&graph, (0..1800).map(|node| (node, node % 2)));
    let right = labels(&prediction, 1800..6000).into_iter().zip(0..).filter(|&(a, b)| a == b % 2);
    let accuracy = right.count() as f64 / 4200.0;
    assert!(accuracy > 0.94, "{accuracy}");
}

#[test]
fn the_expected_accuracy_holds_however_the_folds_fill_their_blocks() {
    // Neighbours always differ, which the combiner learns only from a fair half of the labels.
    let edges =
        (0..200).flat_map(|at| (1..12).map(move |k| (2 * at, 2 * ((at + 7 * k * k) % 200) + 1)));
    let graph = Graph::from_edges(400, edges).unwrap();
    for labels in 96..104 {
        let held_out = predict(&graph, (0..labels).map(|at| (3 * at, at % 2))).held_out().unwrap();
        assert!(held_out.accuracy() > 0.8, "{labels} labels: {held_out:?}");
    }
}

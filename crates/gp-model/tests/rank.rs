//! Rankings from seeds.

use gp_model::gp_graph::generate::{self, Labelled, PlantedPartition};
use gp_model::gp_graph::{Graph, NodeId, Run, Seed};
use gp_model::{Nearest, Ranker, Seeds};
use proptest::prelude::*;
use rand::seq::{IndexedRandom, SliceRandom};

/// Forty blocks with hubs, which the graph only half tells apart.
fn blocks() -> (Graph, Vec<Vec<NodeId>>) {
    let settings =
        PlantedPartition { nodes: 2400, edges: 12_000, classes: 40, inside: 0.3, hubs: true };
    let Labelled { graph, labels } = settings.generate(Seed(1)).unwrap();
    let mut members = vec![Vec::new(); 40];
    labels.known().for_each(|(node, class)| members[class].push(node));
    members.iter_mut().for_each(|set| set.shuffle(&mut Seed(2).stream()));
    (graph, members)
}

#[test]
fn the_recall_of_hidden_members_is_as_expected() {
    let (graph, members) = blocks();
    let sets = Vec::from_iter(members.iter().map(|set| Seeds::new(set[set.len() / 3..].to_vec())));
    let found = Ranker::new(&graph).rank_each(&sets, &Run::default(), |set, ranking| {
        let (hidden, recovery) =
            (&members[set][..members[set].len() / 3], ranking.recovery().unwrap());
        let hits = ranking.best(100).iter().filter(|it| hidden.contains(&it.node)).count();
        (hits as f64 / hidden.len() as f64, recovery.expected(100), recovery.p_value)
    });
    let found = found.unwrap();
    let covered =
        found.iter().filter(|(recall, it, _)| (it.interval.0..=it.interval.1).contains(recall));
    let [real, expected, by_degree] = found.iter().fold([0.0; 3], |sum, (recall, it, _)| {
        [sum[0] + recall / 40.0, sum[1] + it.recall / 40.0, sum[2] + it.recall_by_degree / 40.0]
    });
    assert!(covered.count() >= 36 && (real - expected).abs() < 0.08, "{real} {expected}");
    assert!(
        real > 0.4 && by_degree < 0.07 && found.iter().all(|it| it.2 < 0.05),
        "{real} {by_degree}"
    );
}

#[test]
fn random_hubs_are_no_closer_than_chance() {
    let (graph, mut stream) = (blocks().0, Seed(3).stream());
    let hubs = Vec::from_iter(graph.nodes().filter(|&node| graph.degree(node) > 12));
    let sets = Vec::from_iter((0..100).map(|_| Seeds::new(hubs.sample(&mut stream, 30).copied())));
    let found = Ranker::new(&graph).rank_each(&sets, &Run::default(), |_, ranking| {
        [ranking.recovery().unwrap().p_value, ranking.best(1)[0].false_discovery_rate.into()]
    });
    let found = found.unwrap();
    let alarms = [0, 1].map(|at| found.iter().filter(|it| it[at] < 0.05).count());
    assert!(alarms[0] <= 10 && alarms[1] <= 5, "{alarms:?}");
}

#[test]
fn threads_change_no_ranking() {
    let (graph, members) = blocks();
    let sets = Vec::from_iter(members[..21].iter().map(|set| Seeds::new(set[..20].to_vec())));
    let rank = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Ranker::new(&graph).rank_each(&sets, &Run::default(), |_, it| it.best(500)))
    };
    assert_eq!(rank(1), rank(3));
}

#[test]
fn along_a_path_and_across_a_grid_nearer_nodes_come_first() {
    let path = Graph::from_edges(60, (1..60).map(|node| (node - 1, node))).unwrap();
    let grid = generate::grid(21, 21, 1, Seed(0)).unwrap().graph;
    for (graph, seed) in [(&path, 0), (&path, 30), (&grid, 220)] {
        let seeds = Seeds::new([NodeId(seed)]);
        let best = Ranker::new(graph).rank(&seeds, &Run::default()).unwrap().best(usize::MAX);
        let nearest = Nearest::of(graph, &seeds, &Vec::from_iter(best.iter().map(|it| it.node)));
        let distances = Vec::from_iter(nearest.iter().map(|it| it.distance().unwrap()));
        let (near, far) = distances.split_at(distances.iter().filter(|&&it| it <= 6).count());
        assert!(near[..graph.degree(NodeId(seed))].iter().all(|&it| it == 1), "{near:?}");
        assert!(far.is_sorted() && far[0] == 7, "{far:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn any_small_job_gives_finite_scores_and_true_distances(
        edges in prop::collection::vec((0..24usize, 0..24usize, -200..200i32), 0..40),
        seeds in prop::collection::vec((0..24u32, -300..300i32), 1..30),
        negatives in prop::collection::vec(0..24u32, 0..30),
        has_negatives: bool,
    ) {
        let edges = Vec::from_iter(edges.iter().map(|&(a, b, power)| (a, b, 10f64.powi(power))));
        let graph = Graph::from_weighted_edges(24, edges.iter().copied()).unwrap();
        let seeds = Seeds::weighted(seeds.iter().map(|&(node, power)| (NodeId(node), 10f64.powi(power))))
            .with_negatives(negatives.into_iter().map(NodeId).filter(|_| has_negatives));
        let ranking = Ranker::new(&graph).rank(&seeds, &Run::default()).unwrap();
        let rows = ranking.best(usize::MAX);
        prop_assert_eq!(rows.len(), 24 - seeds.positives().len() - seeds.negatives().len());
        prop_assert!(rows.is_sorted_by(|a, b| a.score >= b.score));
        for row in &rows {
            prop_assert!((row.score + row.z_score).is_finite() && (0.0..=1.0).contains(&row.false_discovery_rate), "{row:?}");
        }
        if let Some(it) = ranking.recovery().map(|it| it.expected(5)) {
            prop_assert!([0.0, it.interval.0, it.recall, it.interval.1, 1.0].is_sorted() && it.precision <= 1.0, "{it:?}");
        }

        // Floyd and Warshall's distances.
        let mut hops = [[99; 24]; 24];
        edges.iter().for_each(|&(a, b, _)| (hops[a][b], hops[b][a]) = (1, 1));
        for (by, a, b) in (0..24 * 24 * 24).map(|at| (at / 576, at / 24 % 24, at % 24)) {
            hops[a][b] = hops[a][b].min(hops[a][by] + hops[by][b]);
        }
        let nodes = Vec::from_iter(rows.iter().map(|row| row.node));
        for (node, nearest) in nodes.iter().zip(Nearest::of(&graph, &seeds, &nodes)) {
            let to = |seed: NodeId| hops[node.index()][seed.index()];
            let least = seeds.positives().iter().map(|seed| to(seed.0)).min().filter(|&it| it < 99);
            prop_assert_eq!(nearest.distance(), least);
            prop_assert!(nearest.seeds().iter().all(|&it| seeds.contains(it) && Some(to(it)) == least));
        }
    }
}

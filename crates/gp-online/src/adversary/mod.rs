//! Opponents for any [`Learner`], and the lower bounds that they prove.

mod blanket;

use gp_graph::{ClassId, Graph, Labels, NodeId, Run, Seed};
use rand::RngExt;

use crate::{Game, Learner, OnlineError, random_order};
pub use blanket::{Blanket, Family};

/// A round that finds fewer than one mistake in this many nodes gives up as large a share of them.
const PATIENCE: usize = 16;

/// Chooses the order for fixed labels: it keeps asking nodes that the learner would now get wrong.
///
/// It looks through the hidden nodes in rounds. When a round finds hardly any mistake, it also asks
/// a sixteenth of the rest.
///
/// # Complexity
/// `O(n)` predictions, and one reveal for each of the `n` labelled nodes.
///
/// # Errors
/// When the learner refuses a label, or the run is cancelled.
///
/// # Example
/// ```
/// use gp_online::gp_graph::{NodeId, Run, generate};
/// use gp_online::{MajorityVote, adversary};
///
/// // Two neighbours of classes 0 and 1. A first guess counts as class 0, so node 1 goes first.
/// let pair = generate::path(2, 2)?;
/// let mut learner = MajorityVote::new(&pair.graph);
/// let game = adversary::greedy(&mut learner, &pair.labels, &Run::default())?;
/// assert_eq!(game.mistaken, [NodeId(1), NodeId(0)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn greedy(
    learner: &mut (impl Learner + ?Sized),
    labels: &Labels,
    run: &Run,
) -> Result<Game, OnlineError> {
    let order = random_order(labels, run.seed);
    let mut hidden: Vec<_> = order.iter().filter_map(|&node| Some((node, labels[node]?))).collect();
    let mut game = Game::default();
    while !hidden.is_empty() {
        let round = std::mem::take(&mut hidden);
        for &(node, class) in &round {
            game.report(order.len(), run)?;
            if Game::scored(learner.predict(node)) == class {
                hidden.push((node, class));
            } else {
                game.ask(learner, node, |_| class)?;
            }
        }
        if (round.len() - hidden.len()) * PATIENCE < hidden.len() {
            for (node, class) in hidden.split_off(hidden.len() - hidden.len().div_ceil(PATIENCE)) {
                game.report(order.len(), run)?;
                game.ask(learner, node, |_| class)?;
            }
        }
    }
    Ok(game)
}

/// Chooses labels and order to force [`Blanket::worth`] mistakes, and one more in each tree, with
/// at most one cut edge on each line (Theorem 2.1). It returns the labels too, of classes 0 and 1.
///
/// On each line it searches by halves for the cut edge, always in the half that the learner ruled
/// out.
///
/// # Complexity
/// One prediction and one reveal a node, and `O(n)` besides.
///
/// # Errors
/// When the learner refuses a label.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 2.2 and Theorem 2.1.
///
/// # Example
/// ```
/// use gp_online::gp_graph::{NodeId, cut};
/// use gp_online::gp_trees::Forest;
/// use gp_online::{Wta, adversary};
///
/// let parents = Vec::from_iter((0..8u32).map(|node| node.checked_sub(1).map(NodeId)));
/// let path = Forest::from_parents(&parents, None)?;
/// let blanket = adversary::Blanket::best(&path, 1, adversary::Family::Thesis)?;
/// let (game, labels) = adversary::dichotomic(&mut Wta::new(&path), &blanket)?;
/// assert!(game.mistaken.len() >= 1 + 3 && cut(&path.to_graph(), &labels)?.edges <= 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn dichotomic(
    learner: &mut (impl Learner + ?Sized),
    blanket: &Blanket,
) -> Result<(Game, Labels), OnlineError> {
    let opposite = |class: ClassId| ClassId::new(usize::from(class.index() == 0));
    let nodes = blanket.descent.len();
    let mut line_from = vec![None; nodes];
    blanket.lines().iter().for_each(|line| line_from[line[1]] = Some(&line[1..]));
    let (mut game, mut classes) = (Game::default(), vec![None; nodes]);
    for &(node, parent) in &blanket.descent {
        let Some(top) = classes[parent] else {
            classes[node] = Some(game.ask(learner, node, opposite)?);
            continue;
        };
        let Some(line) = line_from[node] else {
            classes[node].get_or_insert(top);
            continue;
        };
        // The first node of the other class is one of `low..=high`, where the length means none.
        let (mut low, mut high) = (0, line.len());
        while low < high {
            let middle = (low + high - 1) / 2;
            if game.ask(learner, line[middle], opposite)? == top {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        for (place, &node) in line.iter().enumerate() {
            classes[node] = Some(if place < low { top } else { opposite(top) });
        }
    }
    let labels = Labels::new(2, classes.clone())?;
    game.order.iter().for_each(|&asked| classes[asked] = None);
    for (node, class) in Labels::new(2, classes)?.known() {
        game.ask(learner, node, |_| class)?;
    }
    Ok((game, labels))
}

/// The adversary of Theorem 3.1, which needs no look at the learner: an order and random labels, of
/// classes 0 and 1, on which any learner expects `count / 2` mistakes in its first `count` steps.
///
/// Those steps ask the nodes of least degree in a random spanning tree, so that the tree's expected
/// cut size stays below `count`. `resistances` has each edge's effective resistance, by edge id.
///
/// # Complexity
/// `O(edges + n log n)` for `n` nodes.
///
/// # Errors
/// When `resistances` has not one entry an edge.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 3.3 and Theorem 3.1.
///
/// # Example
/// ```
/// use gp_online::gp_graph::{Graph, NodeId, Seed, cut};
/// use gp_online::adversary;
///
/// let path = Graph::from_edges(3, [(0, 1), (1, 2)])?;
/// let (order, labels) = adversary::coin_flips(&path, &[1.0, 1.0], 2, Seed(7))?;
/// assert_eq!(order, [0, 2, 1].map(NodeId)); // The two ends get the coin flips.
/// assert!(cut(&path, &labels)?.edges < 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn coin_flips(
    graph: &Graph,
    resistances: &[f64],
    count: usize,
    seed: Seed,
) -> Result<(Vec<NodeId>, Labels), OnlineError> {
    OnlineError::check_length("resistances", resistances.len(), graph.edge_count())?;
    let chances = || graph.edges().zip(resistances).map(|(edge, r)| (edge, edge.weight * r));
    let mut degrees = vec![0.0; graph.node_count()];
    for (edge, chance) in chances() {
        degrees[edge.source] += chance;
        degrees[edge.target] += chance;
    }
    let mut order: Vec<_> = graph.nodes().collect();
    order.sort_by(|&a, &b| f64::total_cmp(&degrees[a], &degrees[b]));

    let mut stream = seed.child("coin flips", 0).stream();
    let mut flips = vec![None; order.len()];
    order.iter().take(count).for_each(|&node| flips[node] = Some(stream.random_range(0..2)));
    let mut pull = [0.0; 2];
    for (edge, chance) in chances() {
        if let (Some(flip), None) | (None, Some(flip)) = (flips[edge.source], flips[edge.target]) {
            pull[flip] += chance;
        }
    }
    let common = usize::from(pull[1] > pull[0]);
    let classes = flips.into_iter().map(|flip| Some(ClassId::new(flip.unwrap_or(common))));
    Ok((order, Labels::new(2, classes.collect())?))
}

//! The most mistakes that each learner can make on a labelling, whatever the order.
//!
//! Every bound counts the first prediction in each component, counts a prediction of `None` as a
//! mistake, and holds for any number of classes. It may exceed the number of nodes. Every node needs
//! a label; when some are never asked, any labels for them give a valid bound.

mod frames;

use std::collections::BTreeMap;

use gp_graph::{ClassId, Components, Graph, GraphError, Labels, NodeId};
use gp_trees::{Forest, Line, Resistance};

use crate::weights::mean_weight;
use crate::{OnlineError, TreeKernel};
pub use frames::tree_opt;

/// The class of each of `nodes` nodes.
fn complete(labels: &Labels, nodes: usize) -> Result<Vec<ClassId>, OnlineError> {
    if labels.node_count() != nodes {
        return Err(GraphError::SizeMismatch { labelled: labels.node_count(), nodes }.into());
    }
    let class = |node| labels[node].ok_or(OnlineError::Unlabelled { node });
    (0..nodes).map(NodeId::new).map(class).collect()
}

/// `log₂(1 + a / b)`, also where the quotient overflows.
fn log_ratio(a: f64, b: f64) -> f64 {
    (a + b).log2() - b.log2()
}

/// The bound of [`Wta`](crate::Wta), from the proof of Lemma 3.1.
///
/// Each stretch of equal labels on the line costs 1, and `⌊log₂(1 + R·w)⌋` for each cut link at its
/// ends, where `R` is the resistance of the stretch and `w` the weight of the link.
///
/// # Complexity
/// `O(n)` for `n` nodes.
///
/// # Errors
/// Here and in the other bounds: when `labels` has another number of nodes, or a node has no label.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 3.4.1, Lemma 3.1.
///
/// # Example
/// ```
/// use gp_online::gp_graph::{NodeId, generate};
/// use gp_online::gp_trees::Forest;
/// use gp_online::bounds;
///
/// let parents = Vec::from_iter((0..8u32).map(|node| node.checked_sub(1).map(NodeId)));
/// let path = Forest::from_parents(&parents, None)?;
/// // Each half has a resistance of 3 and one cut link, so it costs 1 + log₂ 4.
/// assert_eq!(bounds::wta(&path, &generate::path(8, 2)?.labels)?, 2 * 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn wta(forest: &Forest, labels: &Labels) -> Result<usize, OnlineError> {
    let classes = complete(labels, forest.node_count())?;
    let (line, resistance) = (Line::of(forest), Resistance::fitting(forest.weights()));
    let (mut bound, mut inside, mut entry) = (0, 0.0, None);
    for (place, &node) in line.nodes().iter().enumerate() {
        let link = line.link_after(place).map(|weight| resistance.of(weight));
        match link {
            Some(link) if classes[node] == classes[line.nodes()[place + 1]] => inside += link,
            _ => {
                let halvings = |cut| (log_ratio(inside, cut) + 1e-9) as usize;
                bound += 1 + entry.map_or(0, halvings) + link.map_or(0, halvings);
                (inside, entry) = (0.0, link);
            }
        }
    }
    Ok(bound)
}

/// An **empirical** bound of [`Shazoo`](crate::Shazoo): `1 + ξ·(1 + log₂(1 + Φw·R))` for each tree.
///
/// `Φw` is the weight of the cut edges, `R` the resistance of the others, and `ξ` the largest
/// number of edges that together weigh at most `Φw`. It has the form of the published bound, but no
/// proof.
///
/// # Complexity
/// `O(n log n)` for `n` nodes.
///
/// # Errors
/// As for [`wta`].
///
/// # Reference
/// Simplified from Vitale, Cesa-Bianchi, Gentile and Zappella, "See the tree through the lines: the
/// Shazoo algorithm", NIPS 2011. It is not their theorem.
///
/// # Example
/// ```
/// use gp_online::gp_graph::{NodeId, generate};
/// use gp_online::gp_trees::Forest;
/// use gp_online::bounds;
///
/// let parents = [None, Some(0), Some(1), Some(2), Some(3)].map(|parent| parent.map(NodeId));
/// let path = Forest::from_parents(&parents, None)?;
/// // One edge is cut, so Φw = 1, ξ = 1 and R = 3.
/// assert_eq!(bounds::shazoo(&path, &generate::path(5, 2)?.labels)?, 4.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn shazoo(forest: &Forest, labels: &Labels) -> Result<f64, OnlineError> {
    let classes = complete(labels, forest.node_count())?;
    let components = Components::of(&forest.to_graph());
    let mut trees = vec![Vec::new(); components.count()];
    for edge in forest.edges() {
        let is_cut = classes[edge.source] != classes[edge.target];
        trees[components.containing(edge.source)].push((edge.weight, is_cut));
    }
    let of_tree = |mut edges: Vec<(f64, bool)>| {
        edges.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let Some(&(unit, _)) = edges.iter().rfind(|edge| edge.1) else { return 1.0 };
        let cut: f64 = edges.iter().filter(|edge| edge.1).map(|edge| edge.0 / unit).sum();
        let resistance: f64 = edges.iter().filter(|edge| !edge.1).map(|edge| unit / edge.0).sum();
        let mut left = cut * (1.0 + 1e-9);
        let affordable = edges.iter().take_while(|edge| {
            left -= edge.0 / unit;
            left >= 0.0
        });
        1.0 + affordable.count() as f64 * (1.0 + log_ratio((cut * resistance).min(f64::MAX), 1.0))
    };
    Ok(trees.into_iter().map(of_tree).sum())
}

/// The bound of a [`Committee`](crate::Committee) whose members have these bounds: twice their
/// mean, because at least half of the members fail whenever the vote does.
///
/// # Complexity
/// `O(members)`.
///
/// # Example
/// ```
/// use gp_online::bounds;
///
/// assert_eq!(bounds::committee(&[2.0, 3.0, 7.0]), 8.0);
/// assert_eq!(bounds::committee(&[5.0]), 5.0); // A lone member keeps its own bound.
/// ```
pub fn committee(members: &[f64]) -> f64 {
    match members {
        [] => f64::INFINITY,
        &[only] => only,
        _ => 2.0 * members.iter().sum::<f64>() / members.len() as f64,
    }
}

/// The bound of the [`Graphtron`](crate::Graphtron) and of [`MajorityVote`](crate::MajorityVote):
/// the cut size plus the independence number.
///
/// A mistake has either a voter across a cut edge or no voter at all, and nodes of the second kind
/// are independent. The size of a greedy cover by cliques stands in for the independence number,
/// which is never larger.
///
/// # Complexity
/// `O(n + edges · log n)` for `n` nodes.
///
/// # Errors
/// As for [`wta`].
///
/// # Reference
/// Pelckmans and Suykens, "The Graphtron", slides of MLG 2008, give the bound for a cut size of 0.
/// The argument above extends it.
///
/// # Example
/// ```
/// use gp_online::gp_graph::generate;
/// use gp_online::bounds;
///
/// // Two triangles, one of each class, and an edge between them.
/// let barbell = generate::barbell(3, 0)?;
/// assert_eq!(bounds::neighbor_vote(&barbell.graph, &barbell.labels)?, 1 + 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn neighbor_vote(graph: &Graph, labels: &Labels) -> Result<usize, OnlineError> {
    complete(labels, graph.node_count())?;
    let mut covered = vec![false; graph.node_count()];
    let (mut cliques, mut clique) = (0, Vec::new());
    for node in graph.nodes() {
        if !covered[node] {
            cliques += 1;
            clique.clear();
            for &other in graph.neighbors(node).iter().filter(|&&other| other > node) {
                if !covered[other] && clique.iter().all(|&at| graph.weight(other, at).is_some()) {
                    covered[other] = true;
                    clique.push(other);
                }
            }
        }
    }
    Ok(cliques + gp_graph::cut(graph, labels)?.edges)
}

/// The bound of the [`Perceptron`](crate::Perceptron), by Novikoff's theorem. With two classes it
/// is `(4Φw + ȳ²)(1 + max L⁺ᵢᵢ)` for each component, where `ȳ` is the mean of the labels ±1.
///
/// With more it is the sum over the classes, plus 1 for each further class's first node. `diagonal`
/// has `L⁺ᵢᵢ`, or more, for each node, with the weights divided by their mean.
///
/// # Complexity
/// `O(edges + n log n)` for `n` nodes.
///
/// # Errors
/// As for [`wta`], and when `diagonal` has not one entry a node.
///
/// # Reference
/// Novikoff's theorem, for the kernel in F. Vitale, "Fast Learning on Graphs", section 3.7.
///
/// # Example
/// ```
/// use gp_online::gp_graph::generate;
/// use gp_online::bounds;
///
/// // One cut edge: Φw = 1, ȳ = 0 and L⁺ᵢᵢ = 1/4.
/// let pair = generate::path(2, 2)?;
/// let bound = bounds::perceptron(&pair.graph, &pair.labels, &[0.25, 0.25])?;
/// assert!((bound - 4.0 * 1.25).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn perceptron(graph: &Graph, labels: &Labels, diagonal: &[f64]) -> Result<f64, OnlineError> {
    let classes = complete(labels, graph.node_count())?;
    OnlineError::check_length("diagonal entries", diagonal.len(), graph.node_count())?;
    let (components, unit) = (Components::of(graph), mean_weight(graph.edges()));
    let count = labels.class_count().max(2) as f64;
    // Over all classes, 4Φw + ȳ² adds up to 8Φw + count - 4 + 4·Σ share².
    let mut norms = vec![count - 4.0; components.count()];
    let mut radii = vec![0.0f64; components.count()];
    for edge in graph.edges().filter(|edge| classes[edge.source] != classes[edge.target]) {
        norms[components.containing(edge.source)] += 8.0 * (edge.weight / unit);
    }
    let mut sizes = BTreeMap::new();
    for node in graph.nodes() {
        let component = components.containing(node);
        radii[component] = radii[component].max(diagonal[node]);
        *sizes.entry((component, classes[node])).or_insert(0.0) += 1.0;
    }
    for ((component, _), size) in sizes {
        norms[component] += 4.0 * (size / components.sizes()[component] as f64).powi(2);
    }
    // The margin covers a cut so light that rounding has lost it.
    let total: f64 =
        norms.iter().zip(radii).map(|(norm, most)| (norm + 1e-12) * (1.0 + most)).sum();
    Ok(if count == 2.0 { total / 2.0 } else { total + count - 2.0 })
}

/// [`perceptron`] for [`Perceptron::on_forest`](crate::Perceptron::on_forest).
///
/// # Complexity
/// `O(n log n)` for `n` nodes.
///
/// # Errors
/// As for [`wta`].
///
/// # Reference
/// As for [`perceptron`].
///
/// # Example
/// ```
/// use gp_online::gp_graph::{Labels, NodeId};
/// use gp_online::gp_trees::Forest;
/// use gp_online::bounds;
///
/// let edge = Forest::from_parents(&[None, Some(NodeId(0))], None)?;
/// let bound = bounds::tree_perceptron(&edge, &Labels::from_known(2, [(0, 0), (1, 1)])?)?;
/// assert!((bound - 4.0 * 1.25).abs() < 1e-9); // Φw = 1, ȳ = 0 and L⁺ᵢᵢ = 1/4.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn tree_perceptron(forest: &Forest, labels: &Labels) -> Result<f64, OnlineError> {
    perceptron(&forest.to_graph(), labels, &TreeKernel::new(forest).diagonal())
}

/// [`perceptron`] for [`Perceptron::on_graph`](crate::Perceptron::on_graph), with the resistance
/// diameter in place of each `L⁺ᵢᵢ`, which is never larger.
///
/// # Complexity
/// That of [`gp_resistance::resistance_diameter`], and of [`perceptron`].
///
/// # Errors
/// As for [`wta`], and when the solver fails or the run is cancelled.
///
/// # Reference
/// As for [`perceptron`].
///
/// # Example
/// ```
/// use gp_online::gp_graph::{Run, generate};
/// use gp_online::bounds;
///
/// // One cut edge: Φw = 1, ȳ = 0 and the diameter is 1.
/// let pair = generate::path(2, 2)?;
/// let bound = bounds::graph_perceptron(&pair.graph, &pair.labels, &Run::default())?;
/// assert!((bound - 4.0 * 2.0).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "solver")]
pub fn graph_perceptron(
    graph: &Graph,
    labels: &Labels,
    run: &gp_graph::Run,
) -> Result<f64, OnlineError> {
    let diameter = gp_resistance::resistance_diameter(graph, run)? * mean_weight(graph.edges());
    perceptron(graph, labels, &vec![diameter; graph.node_count()])
}

/// The bound of [`Halving`](crate::Halving): for each tree with `e` edges, of which `Φ` are cut, 1
/// plus the sum of `1 + log₂(2·C(e, k))` over `k` from 1 to `Φ`.
///
/// While the least cut stays `k`, each mistake halves the at most `2·C(e, k)` labellings that have
/// it. With more than two classes in a tree it is the sum over them, each against the rest.
///
/// # Complexity
/// `O(n log classes)` for `n` nodes.
///
/// # Errors
/// As for [`wta`].
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 2.4.1, for the algorithm. The bound follows from
/// the argument above.
///
/// # Example
/// ```
/// use gp_online::gp_graph::{NodeId, generate};
/// use gp_online::gp_trees::Forest;
/// use gp_online::bounds;
///
/// let parents = Vec::from_iter((0..9u32).map(|node| node.checked_sub(1).map(NodeId)));
/// let path = Forest::from_parents(&parents, None)?;
/// // One of 8 edges is cut: 1 + 1 + log₂ 16.
/// assert_eq!(bounds::halving(&path, &generate::path(9, 2)?.labels)?, 6.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn halving(forest: &Forest, labels: &Labels) -> Result<f64, OnlineError> {
    let classes = complete(labels, forest.node_count())?;
    let components = Components::of(&forest.to_graph());
    let mut cuts = vec![BTreeMap::new(); components.count()];
    for edge in forest.edges().filter(|edge| classes[edge.source] != classes[edge.target]) {
        for end in [edge.source, edge.target] {
            *cuts[components.containing(end)].entry(classes[end]).or_insert(0) += 1;
        }
    }
    let of_tree = |(cuts, &nodes): (&BTreeMap<ClassId, usize>, &usize)| {
        let counted = cuts.values().skip(usize::from(cuts.len() == 2));
        let of_class = counted.map(|&cut| {
            let phases = (1..=cut).scan(0.0, |choices, k| {
                *choices += ((nodes - k) as f64 / k as f64).log2();
                Some(2.0 + *choices)
            });
            1.0 + phases.sum::<f64>()
        });
        of_class.sum::<f64>().max(1.0)
    };
    Ok(cuts.iter().zip(components.sizes()).map(of_tree).sum())
}

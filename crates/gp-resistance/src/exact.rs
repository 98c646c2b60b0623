//! Exact effective resistances.

use gp_graph::{Components, Graph, Labels, NodeId, Run};

use crate::System;
use crate::cholesky::{Budget, Cholesky};
use crate::error::{ResistanceError, Result, check_finite, check_pairs};
use crate::network::Network;
use crate::weights::{STIFF, WeightRange};

/// The error of a resistance is about the square of the residual.
const TOLERANCE: f64 = 1e-9;
/// Fewer pairs than this are solved for, unless the weights call for a factor.
const MANY_PAIRS: usize = 256;
/// The multiplications for each node and edge that one solve is worth.
const PAIR_WORK: f64 = 100.0;
pub(crate) const COLUMNS_AT_ONCE: usize = 16;

/// The effective resistance of every edge, in the order of [`Graph::edges`].
///
/// Each has nearly full relative accuracy, however far apart the weights are.
///
/// # Complexity
/// About three sparse Cholesky factorisations: `O(nodes³)` at worst, and far less on a graph with
/// small separators.
///
/// # Errors
/// [`ResistanceError::TooMuchFill`] past [`MAX_CYCLES`](crate::MAX_CYCLES) or
/// [`MAX_FACTOR_ENTRIES`](crate::MAX_FACTOR_ENTRIES), before the factor is allocated.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 1.6.2. The method is Takahashi's selected
/// inversion, with pivots summed as Grassmann, Taksar and Heyman do.
///
/// # Example
/// ```
/// use gp_resistance::gp_graph::{Graph, Run};
/// use gp_resistance::edge_resistances;
///
/// let triangle = Graph::from_edges(3, [(0, 1), (1, 2), (2, 0)])?;
/// let resistances = edge_resistances(&triangle, &Run::default())?;
/// assert!(resistances.iter().all(|r| (r - 2.0 / 3.0).abs() < 1e-12)); // 1 in parallel with 2.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn edge_resistances(graph: &Graph, run: &Run) -> Result<Vec<f64>> {
    let edges = graph.edges().map(|edge| (edge.source, edge.target));
    by_factor(graph, edges, Budget::FULL, run)?
        .ok_or(ResistanceError::TooMuchFill { edges: graph.edge_count() })
}

/// The effective resistance of each pair, to a relative 1e-9 or better.
///
/// It is 0 from a node to itself, and infinite between components.
///
/// # Complexity
/// One solve a pair, or one factor for all of them where that is cheaper. With weights more than
/// 1e4 apart, it takes a factor whenever one fits.
///
/// # Errors
/// When a node does not exist, or the graph is too large to factor and its weights are too far
/// apart to iterate.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 1.6.2.
///
/// # Example
/// ```
/// use gp_resistance::gp_graph::{Graph, NodeId, Run};
/// use gp_resistance::pair_resistances;
///
/// let graph = Graph::from_weighted_edges(4, [(0, 1, 1.0), (1, 2, 0.5)])?;
/// let pairs = [(NodeId(0), NodeId(2)), (NodeId(0), NodeId(3))];
/// let resistances = pair_resistances(&graph, &pairs, &Run::default())?;
/// assert!((resistances[0] - 3.0).abs() < 1e-9); // 1 in series with 2.
/// assert_eq!(resistances[1], f64::INFINITY);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn pair_resistances(graph: &Graph, pairs: &[(NodeId, NodeId)], run: &Run) -> Result<Vec<f64>> {
    for_joined_pairs(graph, pairs, |pairs| {
        let is_stiff = WeightRange::of(graph).spread() > STIFF;
        if is_stiff || pairs.len() >= MANY_PAIRS || graph.edge_count() < graph.node_count() {
            let budget = if is_stiff { Budget::FULL } else { solving_budget(graph, pairs.len()) };
            if let Some(resistances) = by_factor(graph, pairs.iter().copied(), budget, run)? {
                return Ok(resistances);
            }
        }
        by_solving(graph, pairs, run)
    })
}

/// The resistance-weighted cut size: the sum of weight × resistance over the edges whose ends are
/// known and differ. It is the expected number of them in a random spanning tree.
///
/// # Complexity
/// That of [`pair_resistances`], with a pair for each cut edge.
///
/// # Errors
/// When the labelling belongs to another graph, and as for [`pair_resistances`].
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", sections 1.6.2 and 3.2.
///
/// # Example
/// ```
/// use gp_resistance::gp_graph::{Graph, Labels, Run};
/// use gp_resistance::resistance_cut;
///
/// let triangle = Graph::from_edges(3, [(0, 1), (1, 2), (2, 0)])?;
/// let labels = Labels::from_known(3, [(0, 0), (1, 0), (2, 1)])?;
/// let found = resistance_cut(&triangle, &labels, &Run::default())?;
/// assert!((found - 4.0 / 3.0).abs() < 1e-9); // Two cut edges of resistance 2/3.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn resistance_cut(graph: &Graph, labels: &Labels, run: &Run) -> Result<f64> {
    labels.check_fits(graph)?;
    let cut = graph.edges().filter(|edge| is_cut(labels, edge.source, edge.target));
    let pairs: Vec<_> = cut.clone().map(|edge| (edge.source, edge.target)).collect();
    let resistances = pair_resistances(graph, &pairs, run)?;
    Ok(cut.zip(resistances).fold(0.0, |sum, (edge, resistance)| sum + edge.weight * resistance))
}

/// What so many solves would cost.
pub(crate) fn solving_budget(graph: &Graph, solves: usize) -> Budget {
    let size = (graph.node_count() + graph.edge_count()) as f64;
    Budget::new(usize::MAX, PAIR_WORK * size * solves as f64)
}

pub(crate) fn is_cut(labels: &Labels, a: NodeId, b: NodeId) -> bool {
    labels[a].zip(labels[b]).is_some_and(|(a, b)| a != b)
}

/// Answers 0 or infinity where that is right, and leaves the other pairs to `resistances`.
pub(crate) fn for_joined_pairs(
    graph: &Graph,
    pairs: &[(NodeId, NodeId)],
    resistances: impl FnOnce(&[(NodeId, NodeId)]) -> Result<Vec<f64>>,
) -> Result<Vec<f64>> {
    check_pairs(graph, pairs)?;
    let components = Components::of(graph);
    let is_joined = |(a, b)| a != b && components.containing(a) == components.containing(b);
    let joined: Vec<_> = pairs.iter().copied().filter(|&pair| is_joined(pair)).collect();
    let mut found = if joined.is_empty() { Vec::new() } else { resistances(&joined)? }.into_iter();
    let answer = |&(a, b): &_| match is_joined((a, b)) {
        true => found.next(),
        false => Some(if a == b { 0.0 } else { f64::INFINITY }),
    };
    Ok(pairs.iter().filter_map(answer).collect())
}

/// Reads joined pairs off a factor in which each is a link of no weight, if that fits the budget.
pub(crate) fn by_factor(
    graph: &Graph,
    pairs: impl Iterator<Item = (NodeId, NodeId)> + Clone,
    budget: Budget,
    run: &Run,
) -> Result<Option<Vec<f64>>> {
    let range = WeightRange::of(graph);
    let scale = range.scale()?;
    let network =
        Network::of(graph, scale, pairs.clone().map(|(a, b)| (a.index(), b.index(), 0.0)));
    let Some(factor) = Cholesky::of(&network, range.spread(), budget, run)? else {
        return Ok(None);
    };
    let all = factor.into_resistances(run)?;
    let resistances: Vec<_> =
        pairs.map(|(a, b)| all.between(a.index(), b.index()) * scale).collect();
    check_finite(&resistances)?;
    Ok(Some(resistances))
}

/// Sends a unit of current between each joined pair.
fn by_solving(graph: &Graph, pairs: &[(NodeId, NodeId)], run: &Run) -> Result<Vec<f64>> {
    let range = WeightRange::of(graph);
    let solver = System::new(graph).tolerance(TOLERANCE).solves(pairs.len()).prepare(run)?;
    let mut resistances = Vec::with_capacity(pairs.len());
    for group in pairs.chunks(COLUMNS_AT_ONCE) {
        run.report("pairs", resistances.len() as u64, pairs.len() as u64)?;
        let at = |node: NodeId, column| node.index() * group.len() + column;
        let mut currents = vec![0.0; graph.node_count() * group.len()];
        for (column, &(a, b)) in group.iter().enumerate() {
            (currents[at(a, column)], currents[at(b, column)]) = (1.0, -1.0);
        }
        let solution = solver.solve(&currents, group.len(), run)?;
        // Potentials can be accurate while a difference inside a heavy cluster is not.
        if range.spread() > STIFF && solution.residual > TOLERANCE.sqrt() {
            return Err(range.too_wide());
        }
        // Dirichlet's principle, whose error is of second order in that of the potentials.
        let x = &solution.values;
        let row = |node| &x[at(node, 0)..][..group.len()];
        let mut powers = [0.0; COLUMNS_AT_ONCE];
        for edge in graph.edges() {
            for ((power, a), b) in powers.iter_mut().zip(row(edge.source)).zip(row(edge.target)) {
                *power += edge.weight * (a - b) * (a - b);
            }
        }
        for (column, &(a, b)) in group.iter().enumerate() {
            let drop = x[at(a, column)] - x[at(b, column)];
            resistances.push(drop * (drop / powers[column]));
        }
    }
    Ok(resistances)
}

//! The cheapest way to an accuracy, which is often an exact answer.
//!
//! Costs are counted in a factor's multiplications, so a choice is the same on every machine.

use gp_graph::{Graph, Labels, NodeId, Run};

use crate::cholesky::Budget;
use crate::error::{ResistanceError, Result};
use crate::estimate::{
    Accuracy, Projection, cut_by_trees, edges_by_trees, usual_cut_trees, usual_trees,
};
use crate::exact::{by_factor, for_joined_pairs, is_cut, solving_budget};
use crate::{edge_resistances, pair_resistances, resistance_cut};

/// What a tree costs for each node and edge.
const TREE_WORK: f64 = 50.0;
/// The cost of a factor is known only once its order is, and that takes as long as some 50 trees.
const TREES_WORTH_AN_ORDER: f64 = 120.0;
/// So many trees cost as much as one solve.
const TREES_A_SOLVE: f64 = 2.0;
/// With more edges a node than this, an order takes longer, and a factor is seldom small.
const DENSE: f64 = 4.0;
/// With no more edges a node than this, walks are long and a factor is usually small.
const SPARSE: f64 = 1.25;
/// A resistance cut is exact on a graph of so many edges, or when it takes so few solves.
const EXACT_EDGES: usize = 50_000;
const EXACT_CUT_EDGES: usize = 16;

/// A value, and how it was reached.
#[derive(Debug, Clone, PartialEq)]
pub struct Answer<T> {
    /// What was asked for.
    pub value: T,
    /// How it was reached.
    pub source: Source,
}

/// How an [`Answer`] was reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// By a factor or by solves.
    Exact,
    /// Estimated from random spanning trees.
    Trees,
    /// Estimated by a [`Projection`].
    Projection,
}

impl Source {
    fn gives<T>(self, value: T) -> Answer<T> {
        Answer { value, source: self }
    }
}

/// The resistance of every edge, with the guarantee of [`edges_by_trees`]. They are exact where
/// that costs no more than the trees would.
///
/// # Complexity
/// About that of [`edges_by_trees`] at most, plus the time to order a factor where one is tried.
///
/// # Errors
/// As for [`edges_by_trees`].
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 1.6.2.
///
/// # Example
/// ```
/// use gp_resistance::gp_graph::{Graph, Run};
/// use gp_resistance::{Accuracy, Source, edges_within};
///
/// let triangle = Graph::from_edges(3, [(0, 1), (1, 2), (2, 0)])?;
/// let answer = edges_within(&triangle, Accuracy::new(0.01, 0.01)?, &Run::default())?;
/// assert_eq!(answer.source, Source::Exact);
/// assert!((answer.value[0] - 2.0 / 3.0).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn edges_within(graph: &Graph, accuracy: Accuracy, run: &Run) -> Result<Answer<Vec<f64>>> {
    let trees = usual_trees(graph, accuracy);
    let density = graph.edge_count() as f64 / graph.node_count() as f64;
    if trees >= TREES_WORTH_AN_ORDER * (density / DENSE).powi(2).max(1.0) || is_sparse(graph) {
        let edges = graph.edges().map(|edge| (edge.source, edge.target));
        if let Some(exact) = by_factor(graph, edges, trees_budget(graph, trees), run)? {
            return Ok(Source::Exact.gives(exact));
        }
    }
    Ok(Source::Trees.gives(edges_by_trees(graph, accuracy, run)?.resistances))
}

/// The resistance of every edge: by [`edge_resistances`] if the graph is within its limits, however
/// long that takes, and else by [`edges_by_trees`].
///
/// # Complexity
/// That of [`edge_resistances`]. Past its limits, that of [`edges_by_trees`], plus the time to find
/// that the factor is too large.
///
/// # Errors
/// As for [`edges_by_trees`].
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 1.6.2.
///
/// # Example
/// ```
/// use gp_resistance::gp_graph::{Graph, Run};
/// use gp_resistance::{Accuracy, Source, edges_exact_or_within};
///
/// let square = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3), (3, 0)])?;
/// let answer = edges_exact_or_within(&square, Accuracy::new(0.5, 0.5)?, &Run::default())?;
/// assert_eq!(answer.source, Source::Exact);
/// assert!((answer.value[0] - 0.75).abs() < 1e-12); // 1 in parallel with 3.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn edges_exact_or_within(
    graph: &Graph,
    accuracy: Accuracy,
    run: &Run,
) -> Result<Answer<Vec<f64>>> {
    Ok(match edge_resistances(graph, run) {
        Err(ResistanceError::TooMuchFill { .. }) => {
            Source::Trees.gives(edges_by_trees(graph, accuracy, run)?.resistances)
        }
        exact => Source::Exact.gives(exact?),
    })
}

/// The resistance of each pair. With probability `1 − delta`, no relative error is above `epsilon`.
/// They are exact unless a [`Projection`] is cheaper.
///
/// # Complexity
/// About one solve for each pair or for each [dimension](Projection::dimensions), whichever are
/// fewer. Where a projection is refused, that of [`pair_resistances`].
///
/// # Errors
/// As for [`pair_resistances`].
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", section 1.6.2. See also [`Projection`].
///
/// # Example
/// ```
/// use gp_resistance::gp_graph::{Graph, NodeId, Run};
/// use gp_resistance::{Accuracy, Source, pairs_within};
///
/// let square = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3), (3, 0)])?;
/// let corners = [(NodeId(0), NodeId(2))];
/// let answer = pairs_within(&square, &corners, Accuracy::new(0.1, 0.01)?, &Run::default())?;
/// assert_eq!(answer.source, Source::Exact);
/// assert!((answer.value[0] - 1.0).abs() < 1e-9); // 2 in parallel with 2.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn pairs_within(
    graph: &Graph,
    pairs: &[(NodeId, NodeId)],
    accuracy: Accuracy,
    run: &Run,
) -> Result<Answer<Vec<f64>>> {
    let mut source = Source::Exact;
    let value = for_joined_pairs(graph, pairs, |pairs| {
        // A dimension costs a solve, and so at most does an exact pair.
        let accuracy = accuracy.shared_by(pairs.len());
        let solves = Projection::dimensions(accuracy);
        if solves >= pairs.len() {
            return pair_resistances(graph, pairs, run);
        }
        let budget = solving_budget(graph, solves);
        if let Some(exact) = by_factor(graph, pairs.iter().copied(), budget, run)? {
            return Ok(exact);
        }
        match Projection::new(graph, accuracy, run) {
            Err(ResistanceError::TooAccurate { .. } | ResistanceError::WeightSpread { .. }) => {
                pair_resistances(graph, pairs, run)
            }
            projection => {
                let projection = projection?;
                source = Source::Projection;
                pairs.iter().map(|&(a, b)| projection.resistance(a, b)).collect()
            }
        }
    })?;
    Ok(source.gives(value))
}

/// The [`resistance_cut`], with the guarantee of [`cut_by_trees`]. It is exact on a graph that is
/// small or nearly a tree, and for a cut so small that solves cost less than trees.
///
/// # Complexity
/// That of [`resistance_cut`] with at most 50,000 edges or 16 cut edges. Otherwise about the
/// lesser of that and [`cut_by_trees`], but a graph that is nearly a tree first tries a factor that
/// costs no more than some 120 trees.
///
/// # Errors
/// As for [`resistance_cut`].
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", sections 1.6.2 and 3.2.
///
/// # Example
/// ```
/// use gp_resistance::gp_graph::{Graph, Labels, Run};
/// use gp_resistance::{Accuracy, Source, cut_within};
///
/// let triangle = Graph::from_edges(3, [(0, 1), (1, 2), (2, 0)])?;
/// let labels = Labels::from_known(3, [(0, 0), (1, 0), (2, 1)])?;
/// let answer = cut_within(&triangle, &labels, Accuracy::new(0.1, 0.01)?, &Run::default())?;
/// assert_eq!(answer.source, Source::Exact);
/// assert!((answer.value - 4.0 / 3.0).abs() < 1e-9); // Two cut edges of resistance 2/3.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn cut_within(
    graph: &Graph,
    labels: &Labels,
    accuracy: Accuracy,
    run: &Run,
) -> Result<Answer<f64>> {
    labels.check_fits(graph)?;
    let cut = graph.edges().filter(|edge| is_cut(labels, edge.source, edge.target));
    if graph.edge_count() <= EXACT_EDGES || cut.clone().nth(EXACT_CUT_EDGES).is_none() {
        return Ok(Source::Exact.gives(resistance_cut(graph, labels, run)?));
    }
    if is_sparse(graph) {
        let pairs = cut.clone().map(|edge| (edge.source, edge.target));
        let budget = trees_budget(graph, TREES_WORTH_AN_ORDER);
        if let Some(exact) = by_factor(graph, pairs, budget, run)? {
            return Ok(Source::Exact.gives(cut.zip(exact).map(|(edge, r)| edge.weight * r).sum()));
        }
    }
    // The smaller a cut is, the fewer solves it takes, and the more trees.
    let trees = usual_cut_trees(graph, cut.clone(), accuracy);
    if TREES_A_SOLVE * cut.count() as f64 <= trees {
        match resistance_cut(graph, labels, run) {
            Err(ResistanceError::WeightSpread { .. } | ResistanceError::NotConverged { .. }) => {}
            exact => return Ok(Source::Exact.gives(exact?)),
        }
    }
    Ok(Source::Trees.gives(cut_by_trees(graph, labels, accuracy, run)?))
}

fn is_sparse(graph: &Graph) -> bool {
    graph.edge_count() as f64 <= SPARSE * graph.node_count() as f64
}

fn trees_budget(graph: &Graph, trees: f64) -> Budget {
    let size = (graph.node_count() + graph.edge_count()) as f64;
    Budget::new(usize::MAX, TREE_WORK * size * trees)
}

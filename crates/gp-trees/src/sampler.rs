//! One entry point for every kind of tree.

use gp_graph::{Cancelled, Graph, Run};

use crate::random::RandomTrees;
use crate::shortest_path::shortest_path;
use crate::traversal::{Members, breadth_first, depth_first};
use crate::{Forest, Roots, TreeKind, min_resistance::min_resistance};

/// Draws spanning forests of one kind from one graph: a tree for each component.
///
/// What all draws share is worked out once. Threads may draw from one sampler at the same time.
///
/// # Complexity
/// Preparing takes about linear time. A draw costs what its [`TreeKind`] says.
///
/// # Reference
/// F. Vitale, "Fast Learning on Graphs", sections 1.6.2 and 3.7.
///
/// # Example
/// ```
/// use gp_trees::gp_graph::{Graph, Run};
/// use gp_trees::{TreeKind, TreeSampler};
///
/// let triangle_and_edge = Graph::from_edges(5, [(0, 1), (1, 2), (2, 0), (3, 4)])?;
/// let sampler = TreeSampler::new(&triangle_and_edge, TreeKind::Random);
/// let forest = sampler.sample(&Run::seeded(7))?;
/// assert_eq!((forest.roots().count(), forest.edges().count()), (2, 3));
/// assert_eq!(forest, sampler.sample(&Run::seeded(7))?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct TreeSampler<'g> {
    graph: &'g Graph,
    method: Method<'g>,
    at_leaves: bool,
}

#[derive(Debug)]
enum Method<'g> {
    Random(Box<RandomTrees<'g>>),
    DepthFirst(Members),
    BreadthFirst(Members),
    MinResistance,
    ShortestPath(Members, Roots),
}

impl<'g> TreeSampler<'g> {
    /// Prepares to draw from `graph`, in about linear time.
    pub fn new(graph: &'g Graph, kind: TreeKind) -> Self {
        let random = |weighted| Method::Random(Box::new(RandomTrees::new(graph, weighted)));
        let method = match kind {
            TreeKind::Random => random(true),
            TreeKind::RandomUnweighted => random(false),
            TreeKind::DepthFirst => Method::DepthFirst(Members::of(graph)),
            TreeKind::BreadthFirst => Method::BreadthFirst(Members::of(graph)),
            TreeKind::MinResistance => Method::MinResistance,
            TreeKind::ShortestPath => Method::ShortestPath(Members::of(graph), Roots::default()),
        };
        Self { graph, method, at_leaves: false }
    }

    /// Sets the roots that [`TreeKind::ShortestPath`] tries. The other kinds have no use for them.
    #[must_use]
    pub fn with_roots(mut self, roots: Roots) -> Self {
        if let Method::ShortestPath(_, tried) = &mut self.method {
            *tried = roots;
        }
        self
    }

    /// Makes the forests fit for WTA. In a graph with no more edges than nodes, they are
    /// [rooted at leaves](Forest::rooted_at_leaves): a path rooted in the middle folds into a line
    /// that joins its far ends, and no other tree could outvote that.
    #[must_use]
    pub fn for_lines(self) -> Self {
        Self { at_leaves: self.graph.edge_count() <= self.graph.node_count(), ..self }
    }

    /// Whether the kind of tree takes no notice of the seed, so that one draw is enough.
    pub fn is_deterministic(&self) -> bool {
        matches!(self.method, Method::MinResistance | Method::ShortestPath(_, Roots::All))
    }

    /// The forest that belongs to the seed of `run`, with the graph's weights on its edges.
    ///
    /// Only a draw that takes much more than linear time reports its progress.
    ///
    /// # Errors
    /// When the listener of `run` cancels it.
    pub fn sample(&self, run: &Run) -> Result<Forest, Cancelled> {
        self.sample_each(&[*run]).next().expect("there is a forest for each run")
    }

    /// The [`sample`](Self::sample) of each run, in turn. Random trees come faster this way, since
    /// they share a pass over the graph, and take 4 bytes a node for each run in the meantime.
    pub fn sample_each<'a>(
        &'a self,
        runs: &'a [Run<'a>],
    ) -> impl Iterator<Item = Result<Forest, Cancelled>> {
        let (graph, each) = (self.graph, runs.iter());
        let forests: Box<dyn Iterator<Item = _>> = match &self.method {
            Method::Random(trees) => Box::new(trees.sample_each(runs)),
            Method::DepthFirst(members) => {
                Box::new(each.map(|run| Ok(depth_first(graph, members, run.seed))))
            }
            Method::BreadthFirst(members) => {
                Box::new(each.map(|run| Ok(breadth_first(graph, members, run.seed))))
            }
            Method::MinResistance => Box::new(each.map(|_| Ok(min_resistance(graph)))),
            Method::ShortestPath(members, roots) => {
                Box::new(each.map(|run| shortest_path(graph, members, *roots, run)))
            }
        };
        forests.map(|forest| {
            let forest = forest?.with_weights_of(graph);
            Ok(if self.at_leaves { forest.rooted_at_leaves() } else { forest })
        })
    }
}

//! The one list of online learners.

use gp_graph::{ClassId, Components, Graph, GraphError, Labels, NodeId, Run, memory};
use gp_online::{
    Committee, Game, Graphtron, Halving, Learner, MajorityVote, OnlineError, Perceptron, Shazoo,
    Wta, adversary, bounds, play, random_order,
};
use gp_trees::{Forest, TreeKind, TreeSampler, nearest_labels};

/// The most mistakes that a learner can make on some labels, in any order.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bound {
    /// The number. It can exceed the number of nodes.
    pub mistakes: f64,
    /// Whether a proof stands behind it, and not only a search for counterexamples.
    pub is_proven: bool,
}

fn proven(mistakes: f64) -> Bound {
    Bound { mistakes, is_proven: true }
}

/// A learner's pass over the labels, beside its bound.
#[derive(Debug, Clone, PartialEq)]
pub struct Pass {
    /// What was asked, and where the learner erred.
    pub game: Game,
    /// Its bound, if it has one.
    pub bound: Option<Bound>,
}

impl Pass {
    /// `proven`, `empirical` or `none`.
    pub fn guarantee(&self) -> &'static str {
        self.bound.map_or("none", |bound| if bound.is_proven { "proven" } else { "empirical" })
    }
}

/// A way to predict labels one at a time.
#[derive(Debug)]
pub struct OnlineMethod {
    /// What users call it.
    pub name: &'static str,
    /// One line on what it does.
    pub about: &'static str,
    basis: Basis,
}

type TreeBound = fn(&Forest, &Labels) -> Result<Bound, OnlineError>;
type GraphLearner =
    for<'g> fn(&'g Graph, &Run) -> Result<Box<dyn Learner + Send + 'g>, OnlineError>;
type GraphBound = fn(&Graph, &Labels, &Run) -> Result<Option<Bound>, OnlineError>;

#[derive(Debug)]
enum Basis {
    /// With about the bytes that its learner takes for a node.
    Trees(fn(&Forest) -> Box<dyn Learner + Send>, TreeBound, usize),
    Graph(GraphLearner, GraphBound),
}

const TREE_OPT: TreeBound = |tree, labels| Ok(proven(bounds::tree_opt(tree, labels)? as f64));
const VOTE: GraphBound =
    |graph, labels, _| Ok(Some(proven(bounds::neighbor_vote(graph, labels)? as f64)));

/// Every online learner. The first is the default.
pub static ONLINE_METHODS: &[OnlineMethod] = &[
    OnlineMethod {
        name: "wta",
        about: "The nearest label along a spanning tree's line",
        basis: Basis::Trees(
            |tree| Box::new(Wta::new(tree)),
            |tree, labels| Ok(proven(bounds::wta(tree, labels)? as f64)),
            32,
        ),
    },
    OnlineMethod {
        name: "treeopt",
        about: "Least cuts at a tree's branchings, and the nearest label between them",
        basis: Basis::Trees(|tree| Box::new(Shazoo::tree_opt(tree)), TREE_OPT, 128),
    },
    OnlineMethod {
        name: "shazoo",
        about: "The same with weights",
        basis: Basis::Trees(
            |tree| Box::new(Shazoo::new(tree)),
            |tree, labels| match tree.weights() {
                Some(_) => Ok(Bound { mistakes: bounds::shazoo(tree, labels)?, is_proven: false }),
                None => TREE_OPT(tree, labels),
            },
            160,
        ),
    },
    OnlineMethod {
        name: "halving",
        about: "The majority of a tree's labellings of least cut; slow",
        basis: Basis::Trees(
            |tree| Box::new(Halving::new(tree)),
            |tree, labels| bounds::halving(tree, labels).map(proven),
            48,
        ),
    },
    OnlineMethod {
        name: "gpa",
        about: "The graph Perceptron on a spanning tree",
        basis: Basis::Trees(
            |tree| Box::new(Perceptron::on_forest(tree)),
            |tree, labels| bounds::tree_perceptron(tree, labels).map(proven),
            96,
        ),
    },
    OnlineMethod {
        name: "gpa-graph",
        about: "The graph Perceptron on the whole graph; slow",
        basis: Basis::Graph(
            |graph, run| Ok(Box::new(Perceptron::on_graph(graph, run)?)),
            |graph, labels, run| {
                // A graph can be within the solver's reach while its exact diameter is not.
                match bounds::graph_perceptron(graph, labels, run) {
                    Err(OnlineError::Solver(_)) => Ok(None),
                    bound => bound.map(proven).map(Some),
                }
            },
        ),
    },
    OnlineMethod {
        name: "graphtron",
        about: "The vote of the neighbours that it got wrong",
        basis: Basis::Graph(|graph, _| Ok(Box::new(Graphtron::new(graph))), VOTE),
    },
    OnlineMethod {
        name: "graphtron-2",
        about: "The same over two hops, on A·A + A",
        basis: Basis::Graph(
            |graph, _| Ok(Box::new(Graphtron::two_hops(graph))),
            |_, _, _| Ok(None),
        ),
    },
    OnlineMethod {
        name: "omv",
        about: "The vote of all revealed neighbours",
        basis: Basis::Graph(|graph, _| Ok(Box::new(MajorityVote::new(graph))), VOTE),
    },
];

impl PartialEq for OnlineMethod {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl OnlineMethod {
    /// The learner of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        ONLINE_METHODS.iter().find(|method| method.name == name)
    }

    /// Whether it runs on spanning trees.
    pub fn uses_trees(&self) -> bool {
        matches!(self.basis, Basis::Trees(..))
    }

    /// A learner that knows no label.
    ///
    /// # Errors
    /// When the solver refuses the graph, or the run is cancelled.
    pub fn learner<'g>(
        &self,
        graph: &'g Graph,
        trees: &gp_batch::Committee,
        run: &Run,
    ) -> Result<Box<dyn Learner + Send + 'g>, OnlineError> {
        match self.basis {
            Basis::Trees(learner, _, bytes) => {
                let mut members = on_each_tree(graph, trees, run, bytes, |tree| Ok(learner(tree)))?;
                Ok(if members.len() == 1 {
                    members.remove(0)
                } else {
                    Box::new(Committee::new(members))
                })
            }
            Basis::Graph(learner, _) => learner(graph, run),
        }
    }

    /// A [`learner`](Self::learner) to which the `known` labels were revealed, in random order.
    ///
    /// # Errors
    /// The same, and when it refuses a label.
    pub fn learner_knowing<'g>(
        &self,
        graph: &'g Graph,
        known: &Labels,
        trees: &gp_batch::Committee,
        run: &Run,
    ) -> Result<Box<dyn Learner + Send + 'g>, OnlineError> {
        let (mut learner, order) =
            (self.learner(graph, trees, run)?, random_order(known, run.seed));
        learner.check_room_for(known.class_count())?;
        let labels = order.iter().filter_map(|&node| Some((node, known[node]?)));
        for ((node, class), done) in labels.zip(0..) {
            run.report("revealing", done, order.len() as u64)?;
            learner.reveal(node, class)?;
        }
        Ok(learner)
    }

    /// Has a new learner predict the nodes of `order`, or else in an order that an adversary chooses.
    ///
    /// # Errors
    /// As for [`learner`](Self::learner) and [`gp_online::play`].
    pub fn play(
        &self,
        graph: &Graph,
        labels: &Labels,
        order: Option<&[NodeId]>,
        trees: &gp_batch::Committee,
        run: &Run,
    ) -> Result<Pass, OnlineError> {
        let mut learner = self.learner(graph, trees, run)?;
        learner.check_room_for(labels.class_count())?;
        let game = match order {
            Some(order) => play(&mut learner, labels, order, run)?,
            None => adversary::greedy(&mut learner, labels, run)?,
        };
        drop(learner);
        Ok(Pass { game, bound: self.bound(graph, labels, trees, run)? })
    }

    /// The bound of the [`learner`](Self::learner) with the same trees and seed, if it has one.
    /// Nodes without a label are taken never to be asked.
    ///
    /// # Errors
    /// When the labels do not fit the graph, or the run is cancelled.
    pub fn bound(
        &self,
        graph: &Graph,
        labels: &Labels,
        trees: &gp_batch::Committee,
        run: &Run,
    ) -> Result<Option<Bound>, OnlineError> {
        labels.check_fits(graph)?;
        match self.basis {
            Basis::Trees(_, bound, _) => {
                let each = on_each_tree(graph, trees, run, 0, |tree| {
                    bound(tree, &filled_in(tree, labels)?)
                })?;
                let mistakes =
                    bounds::committee(&Vec::from_iter(each.iter().map(|bound| bound.mistakes)));
                Ok(Some(Bound { mistakes, is_proven: each.iter().all(|bound| bound.is_proven) }))
            }
            Basis::Graph(_, bound) => {
                let tree = TreeSampler::new(graph, TreeKind::BreadthFirst).sample(run)?;
                bound(graph, &filled_in(&tree, labels)?, run)
            }
        }
    }
}

/// Each result keeps about `bytes_a_node`.
fn on_each_tree<T>(
    graph: &Graph,
    trees: &gp_batch::Committee,
    run: &Run,
    bytes_a_node: usize,
    work: impl Fn(&Forest) -> Result<T, OnlineError>,
) -> Result<Vec<T>, OnlineError> {
    let sampler = TreeSampler::new(graph, trees.kind).for_lines();
    // Copies of one tree would only double the bound.
    let is_forest = || graph.edge_count() + Components::of(graph).count() == graph.node_count();
    let count = match trees.trees.get() {
        2.. if sampler.is_deterministic() || is_forest() => 1,
        count => count,
    };
    memory::check(count as usize * bytes_a_node * graph.node_count()).map_err(GraphError::from)?;
    let member = |index: u32| {
        run.report("drawing trees", index.into(), count.into())?;
        let tree = sampler.sample(&run.child("member", index as usize))?;
        work(&if trees.unit_weights { tree.with_unit_weights() } else { tree })
    };
    (0..count).map(member).collect()
}

/// Any labels for the unlabelled nodes give a valid bound, and the nearest keep the cut small.
fn filled_in(tree: &Forest, labels: &Labels) -> Result<Labels, OnlineError> {
    let nearest = nearest_labels(tree, labels).expect("the labels fit the graph, and so its tree");
    let classes = nearest.into_iter().map(|class| class.or(Some(ClassId::new(0))));
    Ok(Labels::new(labels.class_count().max(1), classes.collect())?)
}

//! Wilson's algorithm: walk from each node until the forest is met, and keep the walk without its
//! cycles.
//!
//! The steps out of a node are independent, so they can be drawn before they are needed. Every node
//! keeps one such step ready, and the first ones come from a single pass over the graph.

use gp_graph::{Cancelled, Components, Graph, NodeId, Run, Seed, memory};
use rand::RngExt;

use super::race::Race;
use super::steps::{Steps, cumulative_chances};
use super::{far, near};
use crate::Forest;

const REPORT_STEPS: u64 = 1 << 24;
/// The rows of this many nodes stay in the cache while several draws read them.
const SHARED_ROWS: usize = 1024;
/// A graph of so few edges stays in the cache, wherever a walk goes.
const CACHED_EDGES: usize = 1 << 16;
/// The first walk on a smaller graph is too short to be worth a race.
const RACE_NODES: usize = 1 << 18;
const RACES: usize = 2;
const PROBES: usize = 256;

/// What all draws from one graph share.
#[derive(Debug)]
pub(crate) struct Walks {
    /// One node of each component.
    roots: Vec<NodeId>,
    chances: Option<Vec<f64>>,
    /// Whether walks stay in the cache.
    is_near: bool,
    race: Option<Race>,
}

impl Walks {
    pub(crate) fn new(graph: &Graph, weighted: bool) -> Self {
        let weights = graph.weights().filter(|_| weighted);
        let chances = weights.map(|weights| cumulative_chances(graph, weights));
        let roots = busiest_nodes(graph, weights);
        // The probes only choose between exact methods, so their seed can be fixed.
        let mut steps = Steps { graph, chances: chances.as_deref(), stream: Seed(0).stream() };
        let is_near = graph.edge_count() <= CACHED_EDGES || often_returns(&mut steps);
        let race = if is_near { None } else { race_to(&roots, &mut steps) };
        Self { roots, chances, is_near, race }
    }

    pub(crate) fn component_count(&self) -> usize {
        self.roots.len()
    }

    /// Walks in the manner of a well-connected graph, with a race that is often lost.
    #[cfg(test)]
    pub(crate) fn far(self, start: Option<NodeId>) -> Self {
        let race = start.map(|start| Race { start, root: self.roots[0], long_cycle: 3, limit: 2 });
        Self { is_near: false, race, ..self }
    }

    fn steps<'a>(&'a self, graph: &'a Graph, seed: Seed) -> Steps<'a> {
        Steps { graph, chances: self.chances.as_deref(), stream: seed.stream() }
    }

    /// For each seed, a step from every node. The graph is read once for them all.
    pub(crate) fn first_steps(&self, graph: &Graph, seeds: &[Seed]) -> Vec<Vec<NodeId>> {
        let nodes = graph.node_count();
        let start = |seed: &Seed| {
            (self.steps(graph, seed.child("first steps", 0)), memory::with_capacity(nodes))
        };
        let mut draws: Vec<_> = seeds.iter().map(start).collect();
        for first in (0..nodes).step_by(SHARED_ROWS) {
            for (steps, ready) in &mut draws {
                steps.draw_range(first..nodes.min(first + SHARED_ROWS), ready);
            }
        }
        draws.into_iter().map(|(_, ready)| ready).collect()
    }

    /// A forest of the graph given to `new`, or `None` if that takes more than `budget` steps.
    /// `ready` holds the [`first_steps`](Self::first_steps) for the seed of `run`.
    pub(crate) fn sample(
        &self,
        graph: &Graph,
        ready: Vec<NodeId>,
        budget: u64,
        run: &Run,
    ) -> Result<Option<Forest>, Cancelled> {
        match self.grow(graph, ready, Budget::new(budget, run), run.seed) {
            Ok(forest) => Ok(Some(forest)),
            Err(Stop::Steps | Stop::LongCycles) => Ok(None),
            Err(Stop::Cancelled) => Err(Cancelled),
        }
    }

    fn grow(
        &self,
        graph: &Graph,
        mut ready: Vec<NodeId>,
        budget: Budget,
        seed: Seed,
    ) -> Result<Forest, Stop> {
        if self.is_near {
            return near::grow(&self.roots, ready, self.steps(graph, seed), budget);
        }
        for (attempt, race) in self.race.iter().cycle().take(RACES).enumerate() {
            let seed = seed.child("race", attempt);
            let mut steps = self.steps(graph, seed);
            let (trunk, left) = match race.run(&mut steps, budget) {
                Err(Stop::LongCycles) => break,
                outcome => outcome?,
            };
            match far::grow(&self.roots, trunk.nodes(), ready, steps, left) {
                Err(Stop::LongCycles) => ready = self.first_steps(graph, &[seed]).remove(0),
                outcome => return outcome,
            }
        }
        far::grow(&self.roots, &[], ready, self.steps(graph, seed), budget)
    }
}

/// Why a draw was dropped.
pub(super) enum Stop {
    Steps,
    LongCycles,
    Cancelled,
}

/// What a draw may spend. Only the cycles that it erases are independent of its forest, so it must
/// pay for all of them, and for nothing else that varies.
#[derive(Clone, Copy)]
pub(super) struct Budget<'r> {
    run: &'r Run<'r>,
    steps: u64,
    spent: u64,
    next_check: u64,
    long_cycle: usize,
    left_for_long_cycles: usize,
}

impl<'r> Budget<'r> {
    fn new(steps: u64, run: &'r Run) -> Self {
        let next_check = steps.min(REPORT_STEPS);
        Self { run, steps, spent: 0, next_check, long_cycle: usize::MAX, left_for_long_cycles: 0 }
    }

    /// The same, with at most `limit` steps for cycles of at least `long_cycle` nodes.
    pub(super) fn limiting_cycles(self, long_cycle: usize, limit: usize) -> Self {
        Self { long_cycle, left_for_long_cycles: limit, ..self }
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, steps: u64) -> Result<(), Stop> {
        self.spent += steps;
        if self.spent > self.next_check {
            if self.spent > self.steps {
                return Err(Stop::Steps);
            }
            self.run.report("walking", self.spent, self.steps).map_err(|_| Stop::Cancelled)?;
            self.next_check = self.steps.min(self.spent + REPORT_STEPS);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn spend_on_cycle(&mut self, length: usize) -> Result<(), Stop> {
        if length >= self.long_cycle {
            let left = self.left_for_long_cycles.checked_sub(length);
            self.left_for_long_cycles = left.ok_or(Stop::LongCycles)?;
        }
        self.spend(length as u64)
    }
}

/// Whether at least one walk in eight is back after two steps. The graph must have an edge.
fn often_returns(steps: &mut Steps) -> bool {
    let targets = steps.graph.targets();
    let returns = (0..PROBES).filter(|_| {
        let start = targets[steps.stream.random_range(0..targets.len())];
        let middle = steps.draw(start);
        steps.draw(middle) == start
    });
    returns.count() >= PROBES / 8
}

/// A race to the root with the most edges, if walks would be slow to find it.
fn race_to(roots: &[NodeId], steps: &mut Steps) -> Option<Race> {
    let (graph, nodes) = (steps.graph, steps.graph.node_count());
    let root = *roots.iter().max_by_key(|&&root| graph.degree(root))?;
    let usual_length = graph.targets().len() / graph.degree(root);
    (nodes >= RACE_NODES && usual_length > nodes / 8).then(|| {
        let start = (0..PROBES).fold(root, |node, _| steps.draw(node));
        Race { start, root, long_cycle: 32, limit: nodes / 96 }
    })
}

/// The node of each component that walks visit most, and so find soonest.
fn busiest_nodes(graph: &Graph, weights: Option<&[f64]>) -> Vec<NodeId> {
    let components = Components::of(graph);
    let mut busiest = vec![((0, 0), NodeId(0)); components.count()];
    for node in graph.nodes() {
        let traffic = match weights {
            Some(weights) => weights[graph.row(node)].iter().fold(0.0, |a, b| a + b).to_bits(),
            None => graph.degree(node) as u64,
        };
        // The lowest of equal nodes tends to lie in a corner, so ties go by a scrambled id.
        let rank = (traffic, node.0.wrapping_mul(0x9e37_79b9));
        let best = &mut busiest[components.containing(node)];
        if rank >= best.0 {
            *best = (rank, node);
        }
    }
    busiest.into_iter().map(|(_, node)| node).collect()
}

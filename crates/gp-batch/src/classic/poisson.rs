//! Poisson learning.

use std::ops::Range;
use std::sync::Arc;

use gp_graph::{Components, Graph, Labels, NodeId, Run};
use gp_model::{Reach, Reached};
use gp_resistance::{System, weight_spread};
use rayon::prelude::*;

use super::table::Table;
use super::{TOLERANCE, answer_each, middle_weight, strength, tamed};
use crate::{Question, Result, Scorer, Scores};

/// Past this spread of weights, a faint node's potential can swamp the mean that a solver removes.
const WIDE_SPREAD: f64 = 1e4;
/// Keeps the sum of all weights finite.
const VOLUME_SCALE: f64 = 1.0 / (1u64 << 30) as f64;
/// The least lead of the best class, so that single precision never makes a tie of it.
const LEAD: f32 = 1e-3;

/// Poisson learning: each known node is a source of its own class and a sink of the mean label, and
/// a node takes the class with the highest potential. It does well with very few labels.
///
/// Each component is balanced on its own. Otherwise the equation has no solution on a disconnected
/// graph.
///
/// # Reference
/// J. Calder, B. Cook, M. Thorpe and D. Slepčev, "Poisson learning: graph based semi-supervised
/// learning at very low label rates", ICML 2020.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Poisson {
    /// The solver's [tolerance](System::tolerance); 1e-8 by default.
    pub tolerance: f64,
}

impl Default for Poisson {
    fn default() -> Self {
        Self { tolerance: TOLERANCE }
    }
}

impl Scorer for Poisson {
    fn scores(&self, graph: &Graph, questions: &[Question], run: &Run) -> Result<Vec<Scores>> {
        let graph = &*tamed(graph)?;
        let layout = Layout::of(graph);
        let solves = questions.iter().map(|question| question.known.class_count()).sum();
        let system = System::new(graph).tolerance(self.tolerance);
        let is_wide = weight_spread(graph) > WIDE_SPREAD;
        let shared = (!is_wide).then(|| system.solves(solves).prepare(run)).transpose()?;
        answer_each(questions, |known| {
            let anchors =
                if is_wide { layout.anchors(known) } else { vec![false; graph.node_count()] };
            let solver = match &shared {
                Some(solver) => solver,
                None => &system.fixed(&anchors).solves(known.class_count()).prepare(run)?,
            };
            let load = |classes, sides: &mut _| layout.sources(known, &anchors, classes, sides);
            let table = Table::solve(solver, known, run, load, |width, x| layout.center(width, x))?;
            Ok(layout.softened(table, known))
        })
    }
}

/// What the method needs of the graph, whatever the labels.
struct Layout {
    components: Arc<Components>,
    /// Each node's share of the weighted degrees of its component.
    shares: Vec<f64>,
    current: f64,
}

impl Layout {
    fn of(graph: &Graph) -> Self {
        let components = Arc::new(Components::of(graph));
        let mut shares: Vec<_> = graph.nodes().map(|v| strength(graph, v, VOLUME_SCALE)).collect();
        let mut volumes = vec![0.0; components.count()];
        graph.nodes().for_each(|node| volumes[components.containing(node)] += shares[node]);
        for node in graph.nodes() {
            let volume = volumes[components.containing(node)];
            shares[node] = if volume > 0.0 { shares[node] / volume } else { 1.0 };
        }
        Self { components, shares, current: middle_weight(graph) }
    }

    fn component(&self, node: usize) -> usize {
        self.components.containing(NodeId::new(node))
    }

    /// Marks the heaviest known node of each component. Holding it at 0 changes no difference.
    fn anchors(&self, known: &Labels) -> Vec<bool> {
        let mut heaviest: Vec<Option<NodeId>> = vec![None; self.components.count()];
        for (node, _) in known.known() {
            let best = &mut heaviest[self.components.containing(node)];
            if best.is_none_or(|best| self.shares[node] > self.shares[best]) {
                *best = Some(node);
            }
        }
        let mut anchors = vec![false; known.node_count()];
        heaviest.into_iter().flatten().for_each(|node| anchors[node] = true);
        anchors
    }

    fn sources(&self, known: &Labels, anchors: &[bool], classes: Range<usize>, sides: &mut [f64]) {
        let width = classes.len();
        let mut totals = vec![0.0; self.components.count()];
        let mut counts = vec![0.0; self.components.count() * width];
        for (node, class) in known.known() {
            let component = self.components.containing(node);
            totals[component] += 1.0;
            if classes.contains(&class.index()) {
                counts[component * width + class.index() - classes.start] += 1.0;
            }
        }
        for (node, own) in known.known().filter(|&(node, _)| !anchors[node]) {
            let component = self.components.containing(node);
            for (column, class) in classes.clone().enumerate() {
                let mean = counts[component * width + column] / totals[component];
                let source = f64::from(class == own.index()) - mean;
                sides[node.index() * width + column] = source * self.current;
            }
        }
    }

    /// Makes each column's mean, weighted by degree, 0 in every component.
    fn center(&self, width: usize, values: &mut [f64]) {
        let mut means = vec![0.0; self.components.count() * width];
        for (node, row) in values.chunks_exact(width).enumerate() {
            let means = &mut means[self.component(node) * width..];
            means.iter_mut().zip(row).for_each(|(mean, value)| *mean += value * self.shares[node]);
        }
        for (node, row) in values.chunks_exact_mut(width).enumerate() {
            let means = &means[self.component(node) * width..];
            row.iter_mut().zip(means).for_each(|(value, mean)| *value -= mean);
        }
    }

    /// Turns potentials into positive scores of the same order: their exponentials, in units of the
    /// component's typical potential.
    fn softened(&self, table: Table, known: &Labels) -> Scores {
        let Table { mut multiples, units, .. } = table;
        let mut typical = vec![f64::MIN_POSITIVE; self.components.count()];
        for (node, unit) in units.iter().enumerate() {
            typical[self.component(node)] += unit * self.shares[node];
        }
        let reach = Reach::new(&self.components, known.known());
        multiples.par_rows_mut().enumerate().for_each(|(node, row)| {
            match reach.at(NodeId::new(node)) {
                Reached::ByNone => row.fill(0.0),
                Reached::ByOne(class) => {
                    row.fill(0.0);
                    row[class] = 1.0;
                }
                Reached::BySeveral => {
                    let sharpness = (units[node] / typical[self.component(node)]).min(1e30) as f32;
                    let top = row.iter().copied().fold(f32::MIN, f32::max);
                    for value in row {
                        // A class without a label in the component has no potential at all.
                        *value = match *value {
                            0.0 => 0.0,
                            x if x == top => 1.0,
                            x => ((x - top) * sharpness - LEAD).exp(),
                        };
                    }
                }
            }
        });
        multiples
    }
}

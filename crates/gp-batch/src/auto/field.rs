//! The finished runs of a batch, and what they tell the calibrator about a node.

use std::sync::Arc;

use gp_graph::{Cancelled, ClassId, Components, Graph, Labels, NodeId, Run};
use rayon::prelude::*;

use super::batch::Batch;
use super::enclosed::enclosing_classes;
use super::sample::Probe;
use super::sheet::{Sheet, View};
use super::smooth::{Lens, STAY, Smoother};
use super::spread::{spread, steps_needed};
use super::walk::{Block, Walk};
use crate::calibrate::{Calibrator, Evidence, Examples, Prior};
use crate::lanes::{self, LANES, Lane, vectorized};
use crate::reach::Hears;
use crate::{Prediction, Scores};

const fn prior(mean: f32, stiffness: f32) -> Prior {
    Prior { mean, stiffness }
}

/// The priors of the features, in the order of [`Describer::describe`]. The first is a fixed blend
/// and is left loose, so that a few labels can change the confidence without changing the answers.
const FEATURES: [Prior; 9] = [
    prior(1.0, 3.0),  // the blend
    prior(0.0, 15.0), // the smoothed belief
    prior(0.0, 15.0), // the share of the spread scores
    prior(0.0, 8.0),  // known neighbours
    prior(0.0, 8.0),  // known nodes two steps away
    prior(0.0, 25.0), // the size of the class
    prior(0.0, 25.0), // the belief, times the degree
    prior(0.0, 4.0),  // being the only class in the component
    prior(1.0, 25.0), // the size of the class, at a node that no label reaches
];

/// The feature that costs a sweep of its own.
pub(super) const FURTHER: usize = 4;

/// The stiffness of the traits: being reached, the degree, and not being reached.
const TRAITS: [f32; 3] = [20.0, 40.0, 3.0];
/// That of the known neighbours of each class, which capture that one class lies beside another.
const NEIGHBOR_TRAIT: f32 = 10.0;
/// Those take a weight for each pair of classes, so they need as many labels, and few classes.
const MOST_PAIRED_CLASSES: usize = 32;

/// What all runs on one graph and labelling share.
pub(super) struct Setting<'a> {
    pub graph: &'a Graph,
    pub components: Components,
    /// Whether a component whose labels are all of one class gets that class.
    neighbors_agree: bool,
    /// The mean and the deviation of `ln(1 + degree)`.
    log_degree: (f32, f32),
}

impl<'a> Setting<'a> {
    pub fn new(graph: &'a Graph, known: &Labels) -> Self {
        let sampled = graph.nodes().step_by(graph.node_count() / 4096 + 1);
        let logs: Vec<_> = sampled.map(|node| lanes::ln(1.0 + graph.degree(node) as f32)).collect();
        let mean = logs.iter().sum::<f32>() / logs.len() as f32;
        let variance = logs.iter().map(|log| (log - mean).powi(2)).sum::<f32>() / logs.len() as f32;
        let components = Components::of(graph);
        let neighbors_agree = !known_neighbors_differ(graph, known);
        Self { graph, components, neighbors_agree, log_degree: (mean, variance.sqrt().max(0.3)) }
    }

    /// The model at its prior, with as many traits as `held_out` labels can support.
    pub fn calibrator(known: &Labels, held_out: usize) -> Calibrator {
        let classes = known.class_count();
        let paired = classes <= MOST_PAIRED_CLASSES && held_out >= classes * classes;
        let mut traits = TRAITS.to_vec();
        traits.resize(TRAITS.len() + if paired { classes } else { 0 }, NEIGHBOR_TRAIT);
        Calibrator::new(known, &FEATURES, &traits)
    }
}

/// Whether edges between known nodes agree less often than chance, by two standard errors.
fn known_neighbors_differ(graph: &Graph, known: &Labels) -> bool {
    const MOST_LABELS: usize = 2000;
    let (sizes, total) = (known.class_sizes(), known.known_count());
    let (mut agreeing, mut expected, mut variance) = (0.0, 0.0, 0.0);
    for (node, class) in known.known().step_by(total / MOST_LABELS + 1) {
        let chance = (sizes[class] - 1) as f64 / (total - 1).max(1) as f64;
        let higher = graph.neighbors(node).iter().filter(|&&other| other > node);
        for other in higher.filter_map(|&other| known[other]) {
            agreeing += f64::from(other == class);
            expected += chance;
            variance += chance * (1.0 - chance);
        }
    }
    agreeing < expected - 2.0 * variance.sqrt()
}

pub(super) struct Field<'a> {
    setting: &'a Setting<'a>,
    pub walk: Arc<Walk<'a>>,
    pub batch: Batch<'a>,
    spread: Scores,
    /// What the last round of smoothing averages.
    pub beliefs: Sheet,
    /// The share of each node's weight that leads to known nodes of each class.
    votes: Scores,
    lenses: Vec<Lens>,
    /// Empty, or for each node the class that encloses it.
    enclosing: Vec<Option<ClassId>>,
}

impl<'a> Field<'a> {
    /// Runs the method once for each set of known nodes in `hidden`, without their labels.
    pub fn new(
        setting: &'a Setting,
        walk: &Arc<Walk<'a>>,
        known: &Labels,
        hidden: &[&[NodeId]],
        run: &Run,
    ) -> Result<Self, Cancelled> {
        let batch = Batch::new(&setting.components, known, hidden);
        let (mut spread, mut tables) = spread(walk, &batch, steps_needed(walk.graph, &batch), run)?;
        let probe = Probe::new(walk.graph, &batch, run.seed);
        let lenses = Smoother { runs: hidden.len(), walk, batch: &batch, probe: &probe, run }
            .smooth(&mut spread, &mut tables)?;
        let [beliefs, spare] = tables;
        let mut votes = spare.into_blank();
        batch.add_votes(walk, &mut votes, &batch.pins, |_| 1.0);
        let walk = Arc::clone(walk);
        Ok(Self { setting, walk, batch, spread, beliefs, votes, lenses, enclosing: Vec::new() })
    }

    /// What `run` says about `nodes`, block by block.
    pub fn evidence(&self, run: usize, nodes: &[NodeId], calibrator: &Calibrator) -> Vec<Evidence> {
        let mut describer = Describer::new(self, run, calibrator);
        let mut block = Block::new(describer.columns.end);
        let of_block = |nodes| {
            let mut evidence = calibrator.blank_evidence();
            let spread = &mut block.own(View::of(&self.spread), nodes)[describer.columns.clone()];
            describer.describe(nodes, spread, &mut evidence);
            evidence
        };
        nodes.chunks(LANES).map(of_block).collect()
    }

    /// What `run` says about `nodes`, whose labels it did not see, beside the `truth`.
    pub fn examples(
        &self,
        run: usize,
        nodes: &[NodeId],
        truth: &Labels,
        calibrator: &Calibrator,
    ) -> Vec<Examples> {
        let blocks = self.evidence(run, nodes, calibrator).into_iter().zip(nodes.chunks(LANES));
        blocks.map(|(evidence, nodes)| Examples::new(evidence, nodes, truth)).collect()
    }

    /// For each of `nodes` that a label reaches in `run`, what `judge` makes of its probabilities. A
    /// class of which the run saw no label has none.
    pub fn judge<T: Send>(
        &self,
        run: usize,
        nodes: &[NodeId],
        calibrator: &Calibrator,
        judge: impl Fn(NodeId, &[f32]) -> T + Sync,
    ) -> Vec<T> {
        let of_job = |nodes: &[NodeId]| {
            let (mut classes, mut row) = (vec![Lane::ZERO; self.batch.classes], Vec::new());
            let mut judged = Vec::with_capacity(nodes.len());
            for (evidence, nodes) in
                self.evidence(run, nodes, calibrator).iter().zip(nodes.chunks(LANES))
            {
                calibrator.predict(evidence, &mut classes);
                let unseen = classes.iter_mut().zip(&self.batch.sizes[run]).filter(|it| *it.1 == 0);
                unseen.for_each(|(class, _)| *class = Lane::ZERO);
                lanes::normalise(&mut classes);
                for (place, &node) in nodes.iter().enumerate() {
                    if self.batch.reach[run].at(node) != Hears::Nothing {
                        row.splice(.., classes.iter().map(|class| class.0[place]));
                        judged.push(judge(node, &row));
                    }
                }
            }
            judged
        };
        nodes.par_chunks(8 * LANES).flat_map_iter(of_job).collect()
    }

    /// The first run's answer for every node. Labels that it hid still count as neighbours.
    pub fn into_prediction(mut self, known: &Labels, calibrator: &Calibrator) -> Prediction {
        let revealed = self.batch.reveal(&self.setting.components);
        self.batch.add_votes(&self.walk, &mut self.votes, &revealed, |_| 1.0);
        if self.setting.neighbors_agree {
            self.enclosing = enclosing_classes(self.walk.graph, known);
        }
        let table = std::mem::take(&mut self.spread);
        Prediction::assemble(table, known, &self.batch.reach[0], calibrator, || {
            let mut describer = Describer::new(&self, 0, calibrator);
            move |nodes: &[_], spread: &mut [_], evidence: &mut _| {
                describer.describe(nodes, spread, evidence)
            }
        })
    }
}

/// Scratch and constants for describing the blocks of one run.
struct Describer<'a> {
    field: &'a Field<'a>,
    run: usize,
    columns: std::ops::Range<usize>,
    blocks: [Block; 3],
    only: Vec<Lane>,
    looks_further: bool,
    /// For each class, the log of its share of the labels, and of its odds where no label reaches.
    log_sizes: Vec<(f32, f32)>,
}

impl<'a> Describer<'a> {
    fn new(field: &'a Field, run: usize, calibrator: &Calibrator) -> Self {
        let (sizes, columns) = (&field.batch.sizes[run], field.batch.columns_of(run));
        let classes = sizes.len() as f32;
        let total = sizes.iter().sum::<usize>() as f32 + classes;
        let log_sizes = sizes.iter().zip(&field.lenses[run].means).map(|(&size, share)| {
            let size = size as f32;
            (((size + 1.0) * classes / total).ln(), (size + classes * share.max(1e-3)).ln())
        });
        Self {
            field,
            run,
            blocks: std::array::from_fn(|_| Block::new(columns.end)),
            only: vec![Lane::ZERO; sizes.len()],
            looks_further: calibrator.heeds(FURTHER),
            log_sizes: log_sizes.collect(),
            columns,
        }
    }

    fn describe(&mut self, nodes: &[NodeId], spread: &mut [Lane], evidence: &mut Evidence) {
        let Field { setting, walk, batch, beliefs, votes, lenses, enclosing, .. } = self.field;
        let (beliefs, votes) = (beliefs.view(), View::of(votes));
        let [first, second, third] = &mut self.blocks;
        let beliefs = &mut first.averaged(walk, beliefs, nodes, STAY)[self.columns.clone()];
        let near = &second.own(votes, nodes)[self.columns.clone()];
        if self.looks_further {
            third.averaged(walk, votes, nodes, 0.0);
        }
        let further = &third.lanes[self.columns.clone()];

        let (mut reached, mut contested) = (Lane::ZERO, Lane::ZERO);
        let (mut weight, mut degree) = (Lane::ZERO, Lane::ZERO);
        evidence.settled.clear();
        for (place, &node) in nodes.iter().enumerate() {
            let enclosed = enclosing.get(node.index()).copied().flatten();
            let hears = enclosed.map_or(batch.reach[self.run].at(node), Hears::Only);
            reached.0[place] = f32::from(hears != Hears::Nothing);
            contested.0[place] = f32::from(hears == Hears::Several);
            (weight.0[place], degree.0[place]) =
                (walk.degree(node), walk.graph.degree(node) as f32);
            if let Hears::Only(class) = hears {
                self.only[class].0[place] = 1.0;
                evidence.settled.extend(setting.neighbors_agree.then_some((place, class)));
            }
        }

        let floor = 0.3 / spread.len() as f32;
        vectorized! {
            lenses[self.run].shares(spread);
            lenses[self.run].beliefs(beliefs);
            let unreached = Lane::splat(1.0) - reached;
            let degree = ((degree + 1.0).ln() - setting.log_degree.0) / setting.log_degree.1 * reached;
            evidence.traits[..TRAITS.len()].copy_from_slice(&[reached, degree, unreached]);
            for (class, &(log_size, log_odds)) in self.log_sizes.iter().enumerate() {
                let only = std::mem::replace(&mut self.only[class], Lane::ZERO);
                let belief = (beliefs[class] * contested + only + floor).ln();
                let share = (spread[class] * contested + only + floor).ln();
                let near = (near[class] * weight + 1.0).ln();
                let further = (further[class] * weight + 1.0).ln();
                let size = reached * log_size;
                let blend = belief * 0.9 + share * 0.1 + near * 0.3 + size * 0.1;
                let features = [blend, belief, share, near, further, size, belief * degree, only, unreached * log_odds];
                evidence.set_features(class, features);
                if let Some(neighbor_trait) = evidence.traits.get_mut(TRAITS.len() + class) {
                    *neighbor_trait = near;
                }
            }
        }
    }
}

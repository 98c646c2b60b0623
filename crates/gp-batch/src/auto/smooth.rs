//! The nonlinear stage: each node leans towards its best class, then listens to its neighbours.
//!
//! Where the graph mixes quickly, the spread scores differ little from their means over the graph,
//! and those say more about where the labels happen to sit than about the classes. So the scores
//! are *centred* on their means, and their contrast is restored after each round. Where the plain
//! scores already divide the graph along a narrow cut, centring could only do harm, and is left out.

use gp_graph::{Cancelled, NodeId, Run};

use super::batch::Batch;
use super::sample::{Moments, Probe};
use super::sheet::{Sheet, View};
use super::spread::{relay_to_far_nodes, strength};
use super::walk::{Block, Walk};
use crate::Scores;
use crate::lanes::{self, LANES, Lane, vectorized};
use crate::prediction::block_from;
use crate::reach::Hears;

const ROUNDS: usize = 4;
/// A round that changes at most one node in this many is the last.
const SETTLED: usize = 400;
/// The share of its own belief that a node keeps in a round.
pub(super) const STAY: f32 = 0.15;
/// Log-odds gained by a share that is one deviation above its class's mean.
const SHARPNESS: f32 = 3.0;
const MOST_GAIN: f32 = 5.0;
/// Added to every spread score, in units of the mean score, so that faint ones say little.
const HAZE: f32 = 0.05;
/// A node whose scores sum to less than this many mean scores has heard nothing.
const FAINT: f32 = 0.3;
/// Centring starts where some class has this share of its weight on cut edges, and is full at twice it.
const NARROW_CUT: f32 = 0.06;
/// With fewer labels than this in a class, the rounds decide whether a cut is narrow.
const SCARCE: usize = 6;

/// What one run needs to turn spread scores, and the last round's averages, into beliefs.
#[derive(Debug, Clone)]
pub(super) struct Lens {
    haze: f32,
    /// Each class's mean over the graph of the last round's averages.
    pub means: Vec<f32>,
    gain: f32,
}

impl Lens {
    /// From spread scores to each class's share of them.
    #[inline(always)]
    pub fn shares(&self, classes: &mut [Lane]) {
        for class in classes.iter_mut() {
            *class = class.at_least(0.0) + self.haze;
        }
        lanes::normalise(classes);
    }

    /// From averages over the neighbours to beliefs. Averaging shrinks the differences between
    /// nodes but not those between class means, so the former are scaled up again.
    #[inline(always)]
    pub fn beliefs(&self, classes: &mut [Lane]) {
        for (class, &mean) in classes.iter_mut().zip(&self.means) {
            *class = ((*class - mean) * self.gain + mean).at_least(0.0);
        }
        lanes::normalise(classes);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Smoother<'a> {
    /// How many of the batch's first runs are smoothed.
    pub runs: usize,
    pub walk: &'a Walk<'a>,
    pub batch: &'a Batch<'a>,
    pub probe: &'a Probe,
    pub run: &'a Run<'a>,
}

impl Smoother<'_> {
    /// Runs all rounds but the last, which is only needed at the nodes asked about. It leaves in
    /// `tables[0]` what that round must average, and returns each run's lens for it.
    pub fn smooth(
        &self,
        spread: &mut Scores,
        tables: &mut [Sheet; 2],
    ) -> Result<Vec<Lens>, Cancelled> {
        let batch = self.batch;
        let mut lenses = Vec::new();
        for run in batch.runs() {
            let mean = self.mean_score(spread, run);
            relay_to_far_nodes(self.walk, batch, run, FAINT * mean, spread);
            lenses.push(Lens { haze: (HAZE * mean).max(1e-30), means: Vec::new(), gain: 1.0 });
        }
        let spread = View::of(spread);
        let mut centring = self.centring_for(spread);
        // A lone label behind a narrow cut is usually a stray member of a large class. Several
        // there mean a small class, which only a trial without centring can reveal.
        let scarce = batch.sizes[0].iter().any(|size| (1..SCARCE).contains(size));
        if centring > 0.0 && scarce && batch.labels_per_class(0) > 1.0 {
            Self { runs: 1, ..*self }.rounds(spread, tables, &mut lenses, 0.0, ROUNDS)?;
            centring = centring.min(self.centring_for(tables[0].view()));
        }
        self.rounds(spread, tables, &mut lenses, centring, 2)?;
        Ok(lenses)
    }

    /// The score that a step of the walk finds on average.
    fn mean_score(&self, spread: &Scores, run: usize) -> f32 {
        let contested = |&&node: &&NodeId| self.batch.reach[run].at(node) == Hears::Several;
        let (mut sum, mut total) = (0.0, 1e-30);
        for &node in self.probe.nodes.iter().filter(contested) {
            sum += self.walk.degree(node) * strength(spread, self.batch, run, node).max(0.0);
            total += self.walk.degree(node);
        }
        sum / total / self.batch.classes as f32
    }

    /// From 0 when the first run's best classes in `table` all have narrow cuts, to 1.
    fn centring_for(&self, table: View) -> f32 {
        const NODES: usize = 256;
        const EDGES_A_NODE: usize = 16;
        const LABELS_A_CLASS: usize = 8;
        let classes = self.batch.classes;
        let mut row = vec![0.0; classes];
        let mut best = |node: NodeId| {
            table.copy(node.index(), &mut row);
            // Positive numbers are in the order of their bits, whose maximum vectorises.
            let bits = row.iter().map(|score| score.to_bits() as i32);
            let top = bits.clone().fold(0, i32::max);
            bits.clone().position(|score| score == top).unwrap_or(0)
        };
        // A class that has won only its own labels would be missed by the sample.
        let mut taken = vec![0; classes];
        let labelled = self.batch.pins.iter().filter(|pin| {
            taken[pin.class] += 1;
            taken[pin.class] <= LABELS_A_CLASS
        });
        let sampled = self.probe.nodes.iter().step_by(self.probe.nodes.len() / NODES + 1);
        let mut nodes: Vec<_> = sampled.map(|&node| (node, best(node))).collect();
        nodes.extend(labelled.map(|pin| (pin.node, pin.class.index())));

        let (mut cut, mut volume) = (vec![0.0; classes], vec![1e-30; classes]);
        for (node, class) in nodes {
            let skip = self.walk.graph.degree(node) / EDGES_A_NODE + 1;
            for (other, weight) in self.walk.steps(node).step_by(skip) {
                volume[class] += weight * skip as f32;
                cut[class] += weight * skip as f32 * f32::from(best(other) != class);
            }
        }
        let widest = cut.iter().zip(&volume).map(|(cut, volume)| cut / volume).fold(0.0, f32::max);
        (widest / NARROW_CUT - 1.0).clamp(0.0, 1.0)
    }

    fn rounds(
        &self,
        spread: View,
        [beliefs, spare]: &mut [Sheet; 2],
        lenses: &mut [Lens],
        centring: f32,
        least_rounds: usize,
    ) -> Result<(), Cancelled> {
        let (walk, batch) = (self.walk, self.batch);
        let shares = |run: usize, classes: &mut [Lane]| vectorized!(lenses[run].shares(classes));
        let of_shares = self.moments(|block, nodes| block.own(spread, nodes), shares);
        let sharpen = |run: usize, classes: &mut [Lane]| {
            let Moments { means, deviation, .. } = &of_shares[run];
            vectorized! {
                lenses[run].shares(classes);
                for ((class, mean), &size) in classes.iter_mut().zip(means).zip(&batch.sizes[run]) {
                    let odds = class.ln() + (*class - centring * mean) * (SHARPNESS / deviation);
                    *class = if size > 0 { odds } else { Lane::splat(f32::MIN) };
                }
                lanes::softmax(classes);
            }
        };
        let sharpened = self.moments(|block, nodes| block.own(spread, nodes), sharpen);
        self.rewrite(beliefs, |block, nodes| block.own(spread, nodes), sharpen);

        for round in 1..=ROUNDS {
            self.run.report("smoothing", round as u64, ROUNDS as u64)?;
            let last = beliefs.view();
            let averages =
                self.moments(|block, nodes| block.averaged(walk, last, nodes, STAY), |_, _| ());
            for ((lens, averages), sharpened) in lenses.iter_mut().zip(averages).zip(&sharpened) {
                let restoring = sharpened.contrast / averages.deviation;
                lens.gain = 1.0 + centring * (restoring.min(MOST_GAIN) - 1.0);
                lens.means = averages.means;
            }
            if round == ROUNDS || (round >= least_rounds && self.has_settled(last, &lenses[0])) {
                break;
            }
            let balance: Vec<_> =
                (0..self.runs).map(|run| self.balance(run, &lenses[run], centring)).collect();
            let decide = |run: usize, classes: &mut [Lane]| {
                vectorized! {
                    lenses[run].beliefs(classes);
                    for (class, &balance) in classes.iter_mut().zip(&balance[run]) {
                        *class = *class * *class * balance;
                    }
                    lanes::normalise(classes);
                }
            };
            self.rewrite(spare, |block, nodes| block.averaged(walk, last, nodes, STAY), decide);
            std::mem::swap(beliefs, spare);
        }
        Ok(())
    }

    /// Whether this round changes the first run's best class at hardly any unknown node.
    fn has_settled(&self, beliefs: View, lens: &Lens) -> bool {
        let classes = self.batch.classes;
        let mut block = Block::new(classes);
        let mut allowed = self.probe.nodes.len() / SETTLED;
        self.probe.nodes.chunks(LANES).all(|nodes| {
            let before = lanes::best_classes(&block.own(beliefs, nodes)[..classes]);
            let after = &mut block.averaged(self.walk, beliefs, nodes, STAY)[..classes];
            lens.beliefs(after);
            let pairs = nodes.iter().zip(before.into_iter().zip(lanes::best_classes(after)));
            let changed = pairs.filter(|&(&node, (a, b))| a != b && !self.batch.knows(0, node));
            allowed.checked_sub(changed.count()).inspect(|&left| allowed = left).is_some()
        })
    }

    /// A factor for each class that nudges its share of the graph towards its share of the labels,
    /// the more firmly the more labels there are.
    fn balance(&self, run: usize, lens: &Lens, centring: f32) -> Vec<f32> {
        let (sizes, per_class) = (&self.batch.sizes[run], self.batch.labels_per_class(run));
        let firmness = 0.5 * centring * per_class / (per_class + 2.0);
        let total = (sizes.iter().sum::<usize>() + sizes.len()) as f32;
        let ratios =
            sizes.iter().zip(&lens.means).map(|(&n, mean)| (n + 1) as f32 / total / mean.max(1e-6));
        ratios.map(|ratio| ratio.powf(firmness)).collect()
    }

    /// The moments, for each run, of what `load` and then `change` make of the probe's nodes.
    fn moments(&self, load: impl Load, change: impl Fn(usize, &mut [Lane])) -> Vec<Moments> {
        let (batch, columns) = (self.batch, self.runs * self.batch.classes);
        let mut block = Block::new(columns);
        let mut sampled = Vec::with_capacity(self.probe.nodes.len().div_ceil(LANES) * columns);
        for nodes in self.probe.nodes.chunks(LANES) {
            let lanes = &mut load(&mut block, nodes)[..columns];
            (0..self.runs).for_each(|run| change(run, &mut lanes[batch.columns_of(run)]));
            sampled.extend_from_slice(lanes);
        }
        let of_run = |run| {
            let blocks = sampled.chunks(columns).map(|lanes| &lanes[batch.columns_of(run)]);
            self.probe.moments(run, batch.classes, blocks)
        };
        (0..self.runs).map(of_run).collect()
    }

    /// Fills `table` with what `load` and then `change` make of every node, but for the known ones.
    fn rewrite(
        &self,
        sheet: &mut Sheet,
        load: impl Load,
        change: impl Fn(usize, &mut [Lane]) + Sync,
    ) {
        let (batch, stride, nodes) =
            (self.batch, sheet.view().stride, self.walk.graph.node_count());
        sheet.update(
            || Block::new(self.runs * batch.classes),
            |block, first, rows| {
                let lanes = load(block, &block_from(first)[..LANES.min(nodes - first)]);
                (0..self.runs).for_each(|run| change(run, &mut lanes[batch.columns_of(run)]));
                lanes::write(lanes, rows, stride);
                batch.pull_to_labels(first, rows, |_| 1.0);
            },
        );
    }
}

/// Brings a block of nodes into lanes.
trait Load: for<'b> Fn(&'b mut Block, &[NodeId]) -> &'b mut [Lane] + Sync {}
impl<F: for<'b> Fn(&'b mut Block, &[NodeId]) -> &'b mut [Lane] + Sync> Load for F {}

//! Several runs of the method side by side in one table, so that they share every sweep.
//!
//! All runs start from the same known labels, and each hides its own fold of them. Run `r` has the
//! columns from `r · classes`.

use std::ops::Range;

use gp_graph::{ClassId, Components, Labels, NodeId, memory};
use rayon::prelude::*;

use super::sheet::Sheet;
use super::walk::Walk;
use crate::Scores;
use crate::lanes::{LANES, vectorized};
use crate::reach::Reach;

/// A known label.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pin {
    pub node: NodeId,
    pub class: ClassId,
    /// The run that may not see it, or the number of runs.
    hidden_from: u32,
}

impl Pin {
    pub fn is_seen_by(&self, run: usize) -> bool {
        self.hidden_from as usize != run
    }
}

pub(super) struct Batch<'a> {
    pub classes: usize,
    nodes: usize,
    pub pins: Vec<Pin>,
    /// Where the pins of each block of nodes start.
    block_starts: Vec<u32>,
    /// For each value of `hidden_from`, 1 in the columns of the runs that see the label.
    seen: Scores,
    /// For each class, 1 in its column of every run.
    one_hot: Scores,
    /// For each run, how many labels of each class it sees.
    pub sizes: Vec<Vec<usize>>,
    pub reach: Vec<Reach<'a>>,
}

impl<'a> Batch<'a> {
    /// One run for each of the disjoint, sorted sets of known nodes in `hidden`.
    pub fn new(components: &'a Components, known: &Labels, hidden: &[&[NodeId]]) -> Self {
        let (nodes, classes, runs) = (known.node_count(), known.class_count(), hidden.len());
        let pin = |(node, class)| Pin { node, class, hidden_from: runs as u32 };
        let mut pins: Vec<_> = known.known().map(pin).collect();
        for (run, fold) in hidden.iter().enumerate() {
            let mut rest = pins.iter_mut();
            for hidden in fold.iter().filter_map(|&node| rest.find(|pin| pin.node == node)) {
                hidden.hidden_from = run as u32;
            }
        }

        let mut block_starts = vec![0; nodes.div_ceil(LANES) + 1];
        pins.iter().for_each(|pin| block_starts[pin.node.index() / LANES + 1] += 1);
        (1..block_starts.len()).for_each(|block| block_starts[block] += block_starts[block - 1]);

        let mut seen = Scores::zeros(runs + 1, runs * classes);
        let mut one_hot = Scores::zeros(classes, runs * classes);
        for column in 0..runs * classes {
            one_hot.row_mut(column % classes)[column] = 1.0;
            (0..=runs)
                .for_each(|run| seen.row_mut(run)[column] = f32::from(run != column / classes));
        }

        let (mut sizes, mut reach) = (vec![vec![0; classes]; runs], Vec::new());
        for (run, sizes) in sizes.iter_mut().enumerate() {
            let visible = pins.iter().filter(|pin| pin.is_seen_by(run));
            let counted = visible.inspect(|pin| sizes[pin.class] += 1);
            reach.push(Reach::new(components, counted.map(|pin| (pin.node, pin.class))));
        }
        Self { classes, nodes, pins, block_starts, seen, one_hot, sizes, reach }
    }

    /// Lets the labels that the first run hid reach their components, and returns them unhidden.
    pub fn reveal(&mut self, components: &'a Components) -> Vec<Pin> {
        self.reach[0] = Reach::new(components, self.pins.iter().map(|pin| (pin.node, pin.class)));
        let hidden = self.pins.iter().filter(|pin| !pin.is_seen_by(0));
        hidden.map(|&pin| Pin { hidden_from: self.sizes.len() as u32, ..pin }).collect()
    }

    pub fn runs(&self) -> Range<usize> {
        0..self.sizes.len()
    }

    pub fn columns_of(&self, run: usize) -> Range<usize> {
        run * self.classes..(run + 1) * self.classes
    }

    pub fn column_count(&self) -> usize {
        self.sizes.len() * self.classes
    }

    pub fn blank_table(&self) -> Scores {
        Scores::zeros(self.nodes, self.column_count())
    }

    pub fn blank_sheet(&self, is_rounded: bool) -> Sheet {
        Sheet::zeros(self.nodes, self.column_count(), is_rounded)
    }

    /// The number of labels that a run sees for the average class.
    pub fn labels_per_class(&self, run: usize) -> f32 {
        let sizes = self.sizes[run].iter().filter(|&&size| size > 0);
        sizes.clone().sum::<usize>() as f32 / sizes.count() as f32
    }

    /// The pins among the block of nodes that holds `node`.
    fn pins_near(&self, node: usize) -> &[Pin] {
        let block = node / LANES;
        &self.pins[self.block_starts[block] as usize..self.block_starts[block + 1] as usize]
    }

    pub fn knows(&self, run: usize, node: NodeId) -> bool {
        self.pins_near(node.index()).iter().any(|pin| pin.node == node && pin.is_seen_by(run))
    }

    /// In the block of rows that starts at node `first`, moves each known node's row a share
    /// `pull` of the way to its own class.
    pub fn pull_to_labels(&self, first: usize, rows: &mut [f32], pull: impl Fn(&Pin) -> f32) {
        let stride = self.seen.stride();
        vectorized! {
            for pin in self.pins_near(first) {
                let pull = pull(pin);
                let row = &mut rows[(pin.node.index() - first) * stride..][..stride];
                let seen = &self.seen.padded()[pin.hidden_from as usize * stride..][..stride];
                let own = &self.one_hot.padded()[pin.class.index() * stride..][..stride];
                let fours = row.as_chunks_mut::<4>().0.iter_mut();
                for ((row, seen), own) in fours.zip(seen.as_chunks::<4>().0).zip(own.as_chunks::<4>().0) {
                    *row = std::array::from_fn(|i| row[i] + pull * seen[i] * (own[i] - row[i]));
                }
            }
        }
    }

    /// Adds one step of the walk from `amount` at each of `pins`, visiting only their edges.
    pub fn add_votes(
        &self,
        walk: &Walk,
        table: &mut Scores,
        pins: &[Pin],
        amount: impl Fn(&Pin) -> f32 + Sync,
    ) {
        // Each thread reads all labels and writes its own rows, so the order of every sum is fixed.
        const MOST_PARTS: usize = 8;
        let parts = (pins.len() / 2048).clamp(1, MOST_PARTS).min(rayon::current_num_threads());
        let (stride, rows) = (table.stride(), self.nodes.next_multiple_of(LANES).div_ceil(parts));
        table.padded_mut().par_chunks_mut(rows * stride).enumerate().for_each(|(part, table)| {
            let own_steps = |node| walk.steps_into(node, part * rows..(part + 1) * rows);
            let cell = |node: NodeId, column: usize| (node.index() - part * rows) * stride + column;
            let mut columns = Vec::new();
            for (index, pin) in pins.iter().enumerate() {
                if let Some([sooner, .., later]) = pins.get(index + 2..index + 8) {
                    memory::prefetch(walk.graph.targets(), walk.graph.row(later.node).start);
                    for (neighbor, _) in own_steps(sooner.node).take(32) {
                        memory::prefetch(table, cell(neighbor, sooner.class.index()));
                        walk.prefetch_degree(neighbor);
                    }
                }
                let runs = self.runs().filter(|&run| pin.is_seen_by(run));
                columns.clear();
                columns.extend(runs.map(|run| run * self.classes + pin.class.index()));
                let amount = amount(pin);
                for (neighbor, weight) in own_steps(pin.node) {
                    let vote = amount * weight / walk.degree(neighbor);
                    columns.iter().for_each(|&column| table[cell(neighbor, column)] += vote);
                }
            }
        });
    }
}

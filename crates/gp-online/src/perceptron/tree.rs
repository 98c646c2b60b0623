//! The Perceptron's kernel on a forest, without a matrix.
//!
//! Let `G(i, j)` be the resistance that the paths from the root to `i` and to `j` share, `g(i)` its
//! mean over `j`, and `ḡ` the mean of `g`. Then `L⁺(i, j) = G(i, j) - g(i) - g(j) + ḡ`. The way to the
//! root meets `O(log n)` heavy paths, and a Fenwick tree on each adds up the shared resistances.

use std::array::from_fn;
use std::hint::select_unpredictable;

use gp_graph::{NodeId, memory};
use gp_trees::Forest;

use super::Kernel;
use crate::OnlineError;
use crate::weights::mean_weight;

/// No sum of resistances this large, over all pairs of nodes, overflows.
const LARGEST: f64 = 1e270;
/// A score below this share of the terms that it came from is zero.
const ROUNDING: f64 = 1e-12;
const NONE: u32 = u32::MAX;

/// The kernel of [`Perceptron::on_forest`](super::Perceptron::on_forest).
#[derive(Debug, Clone)]
pub struct TreeKernel {
    places: Vec<u32>,
    /// By place: heavy paths are consecutive, and parents come first.
    steps: Vec<Step>,
    /// `ḡ` of each tree.
    means: Vec<f64>,
}

#[derive(Debug, Clone, Copy)]
struct Step {
    /// The places of the heavy path, and the place that it hangs from.
    start: u32,
    end: u32,
    above: u32,
    tree: u32,
    /// The resistance to that place.
    depth: f64,
    /// `g`.
    mean: f64,
}

/// Columns, as pairs of a sum of signs and a sum of signed values, for `L` classes side by side.
#[derive(Debug, Clone)]
pub struct TreeSum<const L: usize = 1> {
    /// Fenwick trees over the depths at which the columns' ways to the root meet each heavy path.
    paths: Vec<Pair<L>>,
    /// For each tree, over `g` of the columns.
    trees: Vec<Pair<L>>,
}

type Pair<const L: usize> = [[f64; L]; 2];

impl TreeKernel {
    pub(crate) fn new(forest: &Forest) -> Self {
        let (nodes, unit) =
            (forest.node_count(), forest.weights().map_or(1.0, |_| mean_weight(forest.edges())));
        // For each node: the size of its subtree, and its largest child with that child's size.
        let mut below = memory::filled(nodes, (1u32, NONE, 0u32));
        for &node in forest.order().iter().rev() {
            if let Some(parent) = forest.parent(node) {
                let (size, (total, heavy, most)) = (below[node].0, below[parent]);
                let (most, heavy) = (most, heavy).max((size, node.0));
                below[parent] = (total + size, heavy, most);
            }
        }
        let mut places = memory::filled(nodes, NONE);
        let mut steps: Vec<Step> = memory::with_capacity(nodes);
        let (mut means, mut sizes) = (Vec::new(), Vec::new());
        for &top in forest.order() {
            if places[top] != NONE {
                continue;
            }
            let above = forest.parent(top).map_or(NONE, |parent| places[parent]);
            let (tree, mut mean) = match steps.get(above as usize) {
                Some(step) => (step.tree, step.mean),
                None => {
                    means.push(0.0);
                    sizes.push(f64::from(below[top].0));
                    (means.len() as u32 - 1, 0.0)
                }
            };
            let (start, size, mut depth) = (steps.len() as u32, sizes[tree as usize], 0.0);
            let heavy =
                |&node: &NodeId| Some(NodeId(below[node].1)).filter(|child| child.0 != NONE);
            for node in std::iter::successors(Some(top), heavy) {
                if forest.parent(node).is_some() {
                    let resistance = (unit / forest.weight(node)).min(LARGEST);
                    depth += resistance;
                    mean += resistance * f64::from(below[node].0) / size;
                }
                means[tree as usize] += mean / size;
                places[node] = steps.len() as u32;
                steps.push(Step { start, end: start, above, tree, depth, mean });
            }
            let end = steps.len() as u32;
            steps[start as usize..].iter_mut().for_each(|step| step.end = end);
        }
        Self { places, steps, means }
    }

    pub(super) fn place(&self, node: NodeId) -> usize {
        self.places[node] as usize
    }

    /// The diagonal of `L⁺`, by node.
    pub(crate) fn diagonal(&self) -> Vec<f64> {
        let entry = |&place: &u32| {
            let depth: f64 = self.way_up(place).map(|(_, step)| step.depth).sum();
            let step = &self.steps[place as usize];
            depth - 2.0 * step.mean + self.means[step.tree as usize]
        };
        self.places.iter().map(entry).collect()
    }

    /// Where the way from `place` to the root meets each heavy path, counted from 1 along the path.
    fn way_up(&self, mut place: u32) -> impl Iterator<Item = (usize, &Step)> {
        std::iter::from_fn(move || {
            let step = self.steps.get(place as usize)?;
            Some(((std::mem::replace(&mut place, step.above) - step.start) as usize + 1, step))
        })
    }

    pub(super) fn node_count(&self) -> usize {
        self.places.len()
    }

    pub(super) fn tree_count(&self) -> usize {
        self.means.len()
    }

    pub(super) fn tree_of(&self, node: NodeId) -> usize {
        self.steps[self.place(node)].tree as usize
    }

    pub(super) fn no_columns<const L: usize>(&self) -> TreeSum<L> {
        let zeros = |count| memory::filled(count, [[0.0; L]; 2]);
        TreeSum { paths: zeros(self.steps.len()), trees: zeros(self.means.len()) }
    }

    pub(super) fn add_column<const L: usize>(
        &self,
        sum: &mut TreeSum<L>,
        node: NodeId,
        signs: [f64; L],
    ) {
        let pair = |value: f64| [signs, signs.map(|sign| sign * value)];
        let own = &self.steps[self.place(node)];
        add(&mut sum.trees[own.tree as usize], pair(own.mean));
        for (mut rank, step) in self.way_up(self.places[node]) {
            let path = &mut sum.paths[step.start as usize..step.end as usize];
            while let Some(total) = path.get_mut(rank - 1) {
                add(total, pair(step.depth));
                rank += rank & rank.wrapping_neg();
            }
        }
    }

    pub(super) fn scores<const L: usize>(&self, sum: &TreeSum<L>, node: NodeId) -> [f64; L] {
        let mut shared = [0.0; L];
        for (rank, step) in self.way_up(self.places[node]) {
            let path = &sum.paths[step.start as usize..step.end as usize];
            let ([signs, depths], [all, _]) = (prefix(path, rank), prefix(path, path.len()));
            shared = from_fn(|i| shared[i] + (depths[i] + (all[i] - signs[i]) * step.depth));
        }
        self.centred(sum, &self.steps[self.place(node)], shared)
    }

    /// Scores, from the signed sums of `G` over the columns.
    #[inline]
    fn centred<const L: usize>(&self, sum: &TreeSum<L>, step: &Step, shared: [f64; L]) -> [f64; L] {
        let ([signs, means], mean) =
            (sum.trees[step.tree as usize], self.means[step.tree as usize]);
        from_fn(|i| {
            let score = shared[i] - means[i] + signs[i] * (mean - step.mean + 1.0);
            let size = (1.0 + signs[i].abs()) * (1.0 + mean + step.mean) + shared[i].abs();
            if score.abs() <= ROUNDING * size { 0.0 } else { score }
        })
    }

    /// Shows `visit` each place with its tree and its scores, for the `sum` of `columns`, in linear time.
    pub(super) fn visit_scores<const L: usize>(
        &self,
        sum: &TreeSum<L>,
        columns: &[(NodeId, [f64; L])],
        mut visit: impl FnMut(usize, usize, [f64; L]),
    ) {
        // Whether a path starts is a toss-up. Above a root is one more place, which holds 0.
        let count = self.steps.len();
        let parent = |place: usize, step: &Step| {
            let inner = (place.wrapping_sub(1), self.steps[place.saturating_sub(1)].depth);
            let hanging = ((step.above as usize).min(count), 0.0);
            select_unpredictable(step.start as usize == place, hanging, inner)
        };
        let mut values = memory::filled(count + 1, [0.0; L]);
        columns.iter().for_each(|&(node, signs)| values[self.place(node)] = signs);
        for (place, step) in self.steps.iter().enumerate().rev() {
            let above = parent(place, step).0;
            values[above] = from_fn(|i| values[above][i] + values[place][i]);
        }
        values[count] = [0.0; L];
        for (place, step) in self.steps.iter().enumerate() {
            let (above, depth) = parent(place, step);
            values[place] = from_fn(|i| values[above][i] + values[place][i] * (step.depth - depth));
            visit(place, step.tree as usize, self.centred(sum, step, values[place]));
        }
    }
}

impl Kernel for TreeKernel {
    type Sum = TreeSum;

    fn zero(&self) -> TreeSum {
        self.no_columns()
    }

    fn bytes_per_sum(&self) -> usize {
        (self.steps.len() + self.means.len()) * size_of::<Pair<1>>()
    }

    fn add(&self, node: NodeId, sums: &mut [(&mut TreeSum, f64)]) -> Result<(), OnlineError> {
        sums.iter_mut().for_each(|(sum, sign)| self.add_column(sum, node, [*sign]));
        Ok(())
    }

    fn score(&self, sum: &TreeSum, node: NodeId) -> f64 {
        self.scores(sum, node)[0]
    }
}

#[inline]
fn add<const L: usize>(total: &mut Pair<L>, pair: Pair<L>) {
    *total = from_fn(|half| from_fn(|i| total[half][i] + pair[half][i]));
}

/// The total of the first `count` entries of a Fenwick tree.
#[inline]
fn prefix<const L: usize>(tree: &[Pair<L>], mut count: usize) -> Pair<L> {
    let mut total = [[0.0; L]; 2];
    while count > 0 {
        add(&mut total, tree[count - 1]);
        count &= count - 1;
    }
    total
}

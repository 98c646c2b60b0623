//! The linear stage: known labels flow through the graph.
//!
//! Each known node is tied to its class by one more edge, of weight about 1/2, and the scores move
//! towards the harmonic solution of that graph. Where labels are far apart in resistance, as on
//! trees and meshes, such a tie holds its node firmly, as in label propagation. Where they are
//! close, as in social graphs, each tie feeds in the same current, as in Poisson learning.

use gp_graph::{Cancelled, Graph, NodeId, Run, memory};
use rayon::prelude::*;

use super::batch::{Batch, Pin};
use super::sheet::Sheet;
use super::walk::{CACHED_VALUES, Walk};
use crate::Scores;
use crate::lanes::{LANES, vectorized};
use crate::prediction::block_from;
use crate::reach::Hears;

/// The weight of the edge that ties a label of an average class to its node.
const TIE: f32 = 0.5;
/// Step `t` has momentum `t / (t + FRICTION)`. Less friction goes further, but leaves ripples.
const FRICTION: f32 = 5.0;
/// The steps may grow to this many visits of an edge by eight columns, within the two limits.
const WORK: usize = 200_000_000;
const STEP_LIMITS: (usize, usize) = (20, 1000);
/// Over more steps, the errors of rounding would pile up.
const MOST_ROUNDED_STEPS: usize = 32;

/// How many steps the labels need to meet and mix. With momentum, distance grows in step with them.
pub(super) fn steps_needed(graph: &Graph, batch: &Batch) -> usize {
    // Scarce labels may all sit at the edge of their class, so they must travel further.
    let factor = 4.0 + 2.5 / batch.labels_per_class(0).sqrt();
    // So must they in a graph that is nearly a tree, whose branches fill through one edge.
    let cycles_a_node = (graph.edge_count() as f32 / graph.node_count() as f32 - 1.0).max(0.0);
    let factor = factor * (3.0 - 10.0 * cycles_a_node).max(1.0);
    let sweep = (graph.targets().len() + 4 * graph.node_count()) * batch.classes.div_ceil(8);
    let most = (WORK / sweep).clamp(STEP_LIMITS.0, STEP_LIMITS.1);
    ((factor * typical_distance(graph, batch)).round() as usize).clamp(4, most)
}

/// About the median number of hops from an unknown node to its nearest label.
fn typical_distance(graph: &Graph, batch: &Batch) -> f32 {
    let reach = &batch.reach[0];
    let contested = batch.pins.iter().filter(|pin| reach.at(pin.node) == Hears::Several);
    let mut queue: Vec<_> = contested.map(|pin| pin.node).collect();
    let mut visited = vec![false; graph.node_count()];
    queue.iter().for_each(|&node| visited[node] = true);
    let half = (reach.count(|hears| hears == Hears::Several) + queue.len()) / 2;

    let (mut level, mut distance) = (0..queue.len(), 0.5);
    while !level.is_empty() {
        for next in level.clone() {
            if let Some(&later) = queue.get(next + 8) {
                memory::prefetch(graph.targets(), graph.row(later).start);
            }
            let (found, neighbors) = (queue.len(), graph.neighbors(queue[next]));
            queue.extend_from_slice(neighbors);
            // Compacting in place needs no branch, which would be a coin toss.
            let mut kept = found;
            for &neighbor in neighbors {
                queue[kept] = neighbor;
                kept += usize::from(!std::mem::replace(&mut visited[neighbor], true));
            }
            queue.truncate(kept);
            if kept >= half {
                return distance + (next + 1 - level.start) as f32 / level.len() as f32;
            }
        }
        (level, distance) = (level.end..queue.len(), distance + 1.0);
    }
    distance
}

/// For each label, the share of its node's weight that its tie has.
pub(super) fn pulls(walk: &Walk, batch: &Batch) -> impl Fn(&Pin) -> f32 + Sync {
    // A rare class gets stronger ties, which halves its handicap on the log scale.
    let average = batch.labels_per_class(0);
    let tie = |&size: &usize| TIE * (average / size.max(1) as f32).sqrt();
    let ties: Vec<f32> = batch.sizes[0].iter().map(tie).collect();
    move |pin| ties[pin.class] / (ties[pin.class] + walk.degree(pin.node))
}

pub(super) fn momentum(step: usize) -> f32 {
    step as f32 / (step as f32 + FRICTION)
}

/// The scores after `steps` steps, and two spare sheets of the same shape.
///
/// The momentum is that of the Gegenbauer polynomials. It needs two tables and no inner products,
/// so a step is one pass over memory where conjugate gradients take three.
pub(super) fn spread(
    walk: &Walk,
    batch: &Batch,
    steps: usize,
    run: &Run,
) -> Result<(Scores, [Sheet; 2]), Cancelled> {
    let (pull, nodes) = (&pulls(walk, batch), walk.graph.node_count());

    // The first two steps touch only the known nodes and their edges.
    let mut table = batch.blank_table();
    let stride = table.stride();
    batch.add_votes(walk, &mut table, &batch.pins, pull);
    let is_rounded = nodes * stride >= CACHED_VALUES && steps <= MOST_ROUNDED_STEPS;
    let mut previous = batch.blank_sheet(is_rounded);
    let mut current = match is_rounded {
        true => Sheet::rounding(&table),
        false => Sheet::exact(std::mem::replace(&mut table, batch.blank_table())),
    };
    for sheet in [&mut previous, &mut current] {
        sheet.update(|| (), |(), first, rows| batch.pull_to_labels(first, rows, pull));
    }

    for step in 2..steps {
        run.report("spreading labels", step as u64, steps as u64)?;
        let momentum = momentum(step);
        let scratch = || vec![0.0; LANES * stride];
        previous.update(scratch, |target, first, rows| {
            let block = &block_from(first)[..LANES.min(nodes - first)];
            walk.average(current.view(), block, 0.0, target, stride);
            batch.pull_to_labels(first, target, pull);
            vectorized!(for (score, &target) in rows.iter_mut().zip(target.iter()) {
                *score = target + momentum * (target - *score);
            });
        });
        std::mem::swap(&mut previous, &mut current);
    }
    current.move_to(&mut table);
    Ok((table, [previous, current]))
}

/// The sum of one run's scores at a node.
#[inline]
pub(super) fn strength(scores: &Scores, batch: &Batch, run: usize, node: NodeId) -> f32 {
    scores.row(node.index())[batch.columns_of(run)].iter().sum()
}

/// Nodes whose strength is at most `faint` have heard too little to go by. In breadth-first order,
/// each takes the mean of its neighbours one level nearer to those that have heard.
pub(super) fn relay_to_far_nodes(
    walk: &Walk,
    batch: &Batch,
    run: usize,
    faint: f32,
    scores: &mut Scores,
) {
    const UNSEEN: u32 = u32::MAX;
    let is_far = |&node: &NodeId| {
        strength(scores, batch, run, node) <= faint
            && batch.reach[run].at(node) == Hears::Several
            && !batch.knows(run, node)
    };
    let nodes = (0..scores.row_count()).into_par_iter().with_min_len(1 << 14);
    let far: Vec<_> = nodes.map(NodeId::new).filter(is_far).collect();
    if far.is_empty() {
        return;
    }
    let mut level = memory::zeroed::<u32>(scores.row_count());
    far.iter().for_each(|&node| level[node] = UNSEEN);
    let mut queue = far;
    queue.retain(|&node| walk.graph.neighbors(node).iter().any(|&other| level[other] == 0));
    queue.iter().for_each(|&node| level[node] = 1);

    let columns = batch.columns_of(run);
    let mut sum = vec![0.0; batch.classes];
    let mut next = 0;
    while let Some(&node) = queue.get(next) {
        next += 1;
        sum.fill(0.0);
        let mut total = 0.0;
        for (other, weight) in walk.steps(node) {
            if level[other] == UNSEEN {
                level[other] = level[node] + 1;
                queue.push(other);
            } else if level[other] < level[node] {
                let row = &scores.row(other.index())[columns.clone()];
                sum.iter_mut().zip(row).for_each(|(sum, score)| *sum += weight * score);
                total += weight;
            }
        }
        let row = &mut scores.row_mut(node.index())[columns.clone()];
        row.iter_mut().zip(&sum).for_each(|(score, sum)| *score = sum / total);
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use gp_graph::{Components, Labels, Seed, generate};
    use nalgebra::DMatrix;

    use super::*;

    #[test]
    fn each_run_converges_to_the_direct_solution_for_its_own_labels() {
        let graph = generate::grid(6, 7, 1, Seed(0)).unwrap().graph;
        let labels = [(0, 0), (9, 0), (20, 1), (33, 1), (40, 2), (41, 2)];
        let known = Labels::from_known(42, labels).unwrap();
        let hidden: [&[NodeId]; 2] = [&[], &[NodeId(9), NodeId(40)]];
        let components = Components::of(&graph);
        let batch = Batch::new(&components, &known, &hidden);
        let (scores, _) = spread(&Walk::new(&graph, None), &batch, 1000, &Run::default()).unwrap();

        for (run, hidden) in hidden.iter().enumerate() {
            let mut system = DMatrix::from_fn(42, 42, |a, b| {
                let (a, b) = (NodeId::new(a), NodeId::new(b));
                graph
                    .weight(a, b)
                    .map_or(if a == b { graph.degree(a) as f32 } else { 0.0 }, |_| -1.0)
            });
            let mut sources = DMatrix::zeros(42, 3);
            for &(node, class) in labels.iter().filter(|(v, _)| !hidden.contains(&NodeId::new(*v)))
            {
                system[(node, node)] += TIE;
                sources[(node, class)] = TIE;
            }
            let found = DMatrix::from_fn(42, 3, |node, class| scores.row(node)[3 * run + class]);
            assert_abs_diff_eq!(found, system.lu().solve(&sources).unwrap(), epsilon = 1e-3);
        }
    }
}

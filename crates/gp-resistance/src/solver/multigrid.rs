//! Conjugate gradients preconditioned by aggregation multigrid, with Notay's K-cycle.
//!
//! A cycle is a Gauss-Seidel sweep up the nodes, a correction from the next coarser network, and a
//! sweep down. The correction is itself one or two steps of conjugate gradients. Coarse networks
//! only add conductances up, so a light edge between heavy clusters is never rounded away.

use gp_graph::{Run, memory};

use super::aggregate::coarsen;
use crate::cholesky::{Budget, Cholesky};
use crate::error::Result;
use crate::lanes::Double;
use crate::network::{Network, inverse};

const COARSEST_NODES: usize = 128;
/// Each level that takes two steps may cost this share of the last such level.
const SHRINK: f64 = 0.75;

#[derive(Debug)]
pub(super) struct Multigrid {
    levels: Vec<Level>,
    coarsest: Cholesky,
    coarsest_nodes: usize,
}

#[derive(Debug)]
struct Level {
    network: Network,
    inverses: Vec<f64>,
    /// Each node's place in the next level.
    groups: Vec<u32>,
    /// How many steps a correction from the next level takes.
    coarse_steps: usize,
}

/// The vectors of one level.
pub(super) struct Vectors<const K: usize> {
    /// The residual.
    pub(super) r: Vec<Double<K>>,
    /// The correction so far.
    pub(super) x: Vec<Double<K>>,
    /// The preconditioned residual, which estimates the error.
    pub(super) z: Vec<Double<K>>,
    p: Vec<Double<K>>,
    q: Vec<Double<K>>,
    pulls: Vec<Double<K>>,
    /// `p·q`, or 0 before the first step.
    curvature: Double<K>,
}

impl Multigrid {
    pub(super) fn new(mut network: Network, spread: f64, run: &Run) -> Result<Self> {
        let (mut levels, mut allowed) = (Vec::new(), network.size() as f64);
        while levels.is_empty() || network.node_count() > COARSEST_NODES {
            run.report("coarsening", levels.len() as u64, 0)?;
            let (coarse, groups) = coarsen(&network);
            let twice = 2.0 * coarse.size() as f64 <= SHRINK * allowed;
            allowed *= if twice { SHRINK / 2.0 } else { 1.0 };
            let mut inverses = network.totals();
            inverses.iter_mut().for_each(|total| *total = inverse(*total));
            levels.push(Level { network, inverses, groups, coarse_steps: 1 + usize::from(twice) });
            network = coarse;
        }
        let coarsest = Cholesky::of(&network, spread, Budget::FULL, run)?;
        let coarsest = coarsest.expect("so few nodes are within any budget");
        Ok(Self { levels, coarsest, coarsest_nodes: network.node_count() })
    }

    /// The vectors of every level, finest first.
    pub(super) fn vectors<const K: usize>(&self) -> Vec<Vectors<K>> {
        let sizes = self.levels.iter().map(|level| level.groups.len()).chain([self.coarsest_nodes]);
        let vectors = sizes.map(|nodes| {
            let [r, x, z, p, q, pulls] = [(); 6].map(|()| memory::zeroed(nodes));
            Vectors { r, x, z, p, q, pulls, curvature: Double::zero() }
        });
        vectors.collect()
    }

    /// One step of flexible conjugate gradients on level `depth`, whose vectors come first. A
    /// `first` step starts from no correction. Returns `r·r`.
    pub(super) fn step<const K: usize>(
        &self,
        depth: usize,
        vectors: &mut [Vectors<K>],
        first: bool,
    ) -> Double<K> {
        let level = &self.levels[depth];
        let (own, coarser) = vectors.split_at_mut(1);
        let own = &mut own[0];
        level.sweep_up(own, &mut coarser[0].r);
        if depth + 1 == self.levels.len() {
            self.coarsest.solve(&coarser[0].r, &mut coarser[0].x);
        } else {
            for step in 0..level.coarse_steps {
                self.step(depth + 1, coarser, step == 0);
            }
        }
        let overlap = level.sweep_down(own, &coarser[0].x);
        if first {
            own.x.fill(Double::zero());
            own.curvature = Double::zero();
        }
        level.descend(own, overlap.over(own.curvature))
    }
}

impl Level {
    /// Smooths from `z = 0`, and sums what is left of `r` over each group.
    fn sweep_up<const K: usize>(&self, own: &mut Vectors<K>, coarse: &mut [Double<K>]) {
        let nodes = self.groups.len();
        let (r, z, left) = (&own.r[..nodes], &mut own.z[..nodes], &mut own.pulls[..nodes]);
        for node in 0..nodes {
            let links = self.network.lower.row(node);
            let inflow = links.clone().fold(r[node], |sum, (other, w)| sum + z[other] * w);
            let potential = inflow * self.inverses[node];
            z[node] = potential;
            links.for_each(|(other, weight)| left[other] += potential * weight);
        }
        coarse.fill(Double::zero());
        for (left, &group) in left.iter_mut().zip(&self.groups) {
            coarse[group as usize] += std::mem::replace(left, Double::zero());
        }
    }

    /// Adds the coarse correction to `z` and smooths again. Returns `z·q`.
    fn sweep_down<const K: usize>(&self, own: &mut Vectors<K>, coarse: &[Double<K>]) -> Double<K> {
        let nodes = self.groups.len();
        let (r, q) = (&own.r[..nodes], &own.q[..nodes]);
        let (z, pulls) = (&mut own.z[..nodes], &mut own.pulls[..nodes]);
        z.iter_mut().zip(&self.groups).for_each(|(z, &group)| *z += coarse[group as usize]);
        let mut overlap = Double::zero();
        for node in (0..nodes).rev() {
            let links = self.network.lower.row(node);
            let inflow = links.clone().fold(r[node], |sum, (other, w)| sum + z[other] * w);
            let from_above = std::mem::replace(&mut pulls[node], Double::zero());
            let potential = (inflow + from_above) * self.inverses[node];
            z[node] = potential;
            overlap += potential * q[node];
            links.for_each(|(other, weight)| pulls[other] += potential * weight);
        }
        overlap
    }

    /// Moves to the lowest point along `p = z − undo · p`. Returns `r·r`.
    fn descend<const K: usize>(&self, own: &mut Vectors<K>, undo: Double<K>) -> Double<K> {
        let nodes = self.groups.len();
        let (r, x, z) = (&mut own.r[..nodes], &mut own.x[..nodes], &own.z[..nodes]);
        let (p, q, ground) =
            (&mut own.p[..nodes], &mut own.q[..nodes], &self.network.ground[..nodes]);
        let (mut slope, mut curvature) = (Double::zero(), Double::zero());
        for node in 0..nodes {
            let potential = z[node] - p[node] * undo;
            let mut outflow = potential * ground[node];
            let mut energy = outflow * potential;
            for (other, weight) in self.network.lower.row(node) {
                let drop = potential - p[other];
                let current = drop * weight;
                q[other] -= current;
                outflow += current;
                energy += current * drop;
            }
            (p[node], q[node]) = (potential, outflow);
            slope += potential * r[node];
            curvature += energy;
        }
        own.curvature = curvature;
        let (step, mut squares) = (slope.over(curvature), Double::zero());
        for node in 0..nodes {
            x[node] += p[node] * step;
            r[node] -= q[node] * step;
            squares += r[node] * r[node];
        }
        squares
    }
}

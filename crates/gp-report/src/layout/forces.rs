//! Moves the nodes of one level towards a balance of springs, repulsion and gravity.
//!
//! No one law suits every graph. A tree needs Hooke's springs, repulsion of short range (`1 / d²`)
//! and strong gravity, or its branches fold onto its trunk. A dense graph needs springs that give
//! (`√d`) and repulsion of long range (`1 / d`), or its communities melt into one ball. `density`,
//! from 0 to 1, blends the two.

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::levels::Level;
use super::{Point, distance};

/// Nodes in a tile. A far tile repels as one body, and a tile's nodes fill the vector lanes.
const TILE: usize = 32;
/// The square of the distance below which repulsion fades, to keep it finite.
const SOFTENING: f32 = 1e-2;
const MOMENTUM: f32 = 0.85;

/// Expects springs of mean length 1, and keeps them near it.
pub fn relax(level: &Level, points: &mut [Point], density: f32) {
    let (count, masses) = (points.len(), &level.masses);
    let gravity_share = (0.72 - 0.5 * density.sqrt()).min(0.4 + count as f32 / 500.0);
    let total: f32 = masses.iter().sum();
    let edges = level.edge_count();
    let steps = (100_000 / count).clamp(70, 200).min(10 * count);

    let mut velocities = vec![[0.0; 2]; count];
    let mut order: Vec<usize> = (0..count).collect();
    for step in 0..steps {
        let (centre, spread) = centre_and_spread(points, masses);
        let mut forces = repulsion(points, masses, density * density, &mut order);
        // The outward work of repulsion is scaled to what gravity and springs of length 1 take up.
        let outward =
            |node: usize, i: usize| masses[node] * forces[node][i] * (points[node][i] - centre[i]);
        let work =
            (0..count).map(|node| outward(node, 0) + outward(node, 1)).sum::<f32>().max(1e-6);
        let charge = edges / ((1.0 - gravity_share) * work);
        let gravity = gravity_share * work / (total * spread.max(SOFTENING));
        for ((force, point), mass) in forces.iter_mut().zip(&*points).zip(masses) {
            *force = [0, 1].map(|i| charge * mass * (force[i] - gravity * (point[i] - centre[i])));
        }
        let mut stiffness = vec![0.0; count];
        for &(a, b, edges) in &level.springs {
            let rate =
                edges / (1.0 - density + density * (distance(points[a], points[b]) + 0.1).sqrt());
            for axis in 0..2 {
                let pull = rate * (points[b][axis] - points[a][axis]);
                forces[a][axis] += pull;
                forces[b][axis] -= pull;
            }
            stiffness[a] += rate;
            stiffness[b] += rate;
        }
        let limit = 0.02 + (1.0 - step as f32 / steps as f32).powi(2);
        for (node, (point, velocity)) in points.iter_mut().zip(&mut velocities).enumerate() {
            let free =
                [0, 1].map(|i| MOMENTUM * velocity[i] + 0.6 * forces[node][i] / stiffness[node]);
            let brake = limit / distance(free, [0.0; 2]).max(limit);
            *velocity = free.map(|speed| speed * brake);
            *point = [point[0] + velocity[0], point[1] + velocity[1]];
        }
    }
}

/// The centre of mass, and the mean squared distance from it.
fn centre_and_spread(points: &[Point], masses: &[f32]) -> (Point, f32) {
    let total: f32 = masses.iter().sum();
    let bodies = points.iter().zip(masses);
    let centre = [0, 1].map(|i| bodies.clone().map(|(at, mass)| at[i] * mass).sum::<f32>() / total);
    (centre, bodies.map(|(&at, mass)| mass * distance(at, centre).powi(2)).sum::<f32>() / total)
}

/// A force on each node of a tile, by axis.
type Pushes = [[f32; TILE]; 2];

/// Nodes that are near each other. Spare places have no mass.
struct Tile {
    xs: [f32; TILE],
    ys: [f32; TILE],
    masses: [f32; TILE],
    count: usize,
    centre: Point,
    mass: f32,
    radius: f32,
}

impl Tile {
    fn new(nodes: &[usize], points: &[Point], all_masses: &[f32]) -> Self {
        let (mut places, mut masses) = ([points[nodes[0]]; TILE], [0.0; TILE]);
        for (at, &node) in nodes.iter().enumerate() {
            (places[at], masses[at]) = (points[node], all_masses[node]);
        }
        let (centre, _) = centre_and_spread(&places, &masses);
        let radius = places.iter().map(|&place| distance(place, centre)).fold(0.0, f32::max);
        let (xs, ys) = (places.map(|place| place[0]), places.map(|place| place[1]));
        Self { xs, ys, masses, count: nodes.len(), centre, mass: masses.iter().sum(), radius }
    }

    /// The push of all `tiles` on each node of this one.
    fn pushed_by(&self, tiles: &[Self], reach: f32) -> Pushes {
        let mut pushes = [[0.0; TILE]; 2];
        dispatch!(fearless_simd::Level::new(), _ => {
            for tile in tiles {
                if distance(self.centre, tile.centre) > self.radius + 1.2 * tile.radius {
                    self.add_push(tile.centre, tile.mass, reach, &mut pushes);
                    continue;
                }
                for at in 0..tile.count {
                    self.add_push([tile.xs[at], tile.ys[at]], tile.masses[at], reach, &mut pushes);
                }
            }
        });
        pushes
    }

    #[inline(always)]
    fn add_push(&self, [x, y]: Point, mass: f32, reach: f32, [across, down]: &mut Pushes) {
        for at in 0..TILE {
            let (dx, dy) = (self.xs[at] - x, self.ys[at] - y);
            let nearness = (dx * dx + dy * dy + SOFTENING).sqrt().recip();
            let rate = mass * nearness * nearness * (reach + (1.0 - reach) * nearness);
            across[at] += rate * dx;
            down[at] += rate * dy;
        }
    }
}

/// The push on a unit mass at each point, of which the share `reach` has long range. `order` is any
/// order of the nodes.
pub fn repulsion(points: &[Point], masses: &[f32], reach: f32, order: &mut [usize]) -> Vec<Point> {
    sort_along(0, points, order);
    for strip in order.chunks_mut(TILE * points.len().div_ceil(TILE).isqrt()) {
        sort_along(1, points, strip);
    }
    let tiles: Vec<_> = order.chunks(TILE).map(|nodes| Tile::new(nodes, points, masses)).collect();
    let pushes: Vec<_> =
        tiles.par_iter().with_min_len(16).map(|tile| tile.pushed_by(&tiles, reach)).collect();
    let mut forces = vec![[0.0; 2]; points.len()];
    for (at, &node) in order.iter().enumerate() {
        forces[node] = [0, 1].map(|axis| pushes[at / TILE][axis][at % TILE]);
    }
    forces
}

/// Whole words, with a coordinate above its node, sort several times as fast as nodes by a look-up.
fn sort_along(axis: usize, points: &[Point], nodes: &mut [usize]) {
    let word = |&node: &usize| ((points[node][axis] * 4096.0) as i32 as i64) << 32 | node as i64;
    let mut words = Vec::from_iter(nodes.iter().map(word));
    words.sort_unstable();
    nodes.iter_mut().zip(words).for_each(|(node, word)| *node = word as u32 as usize);
}

//! The nodes nearest to each dot, and the lines between these regions.

use gp_graph::{Components, Graph, NodeId, Run, Seed, memory};
use rayon::prelude::*;

use crate::ReportError;

const UNREACHED: u16 = u16::MAX;
const PREFETCH_NODES: usize = 8;

pub struct Regions {
    /// Two bytes a node, so that a million of them stay in the cache.
    of: Vec<u16>,
    members: Vec<Vec<NodeId>>,
}

/// How strongly a region touches another.
#[derive(Clone, Copy)]
struct Contact {
    other: usize,
    strength: f64,
}

impl Regions {
    /// Grows all regions at once, breadth first.
    pub fn around(graph: &Graph, centres: &[NodeId]) -> Self {
        let mut of = vec![UNREACHED; graph.node_count()];
        centres.iter().zip(0..).for_each(|(&node, region)| of[node] = region);
        let mut queue = centres.to_vec();
        let mut next = 0;
        while next < queue.len() && queue.len() < of.len() {
            prefetch_row(graph, &queue, next);
            let node = queue[next];
            for &other in graph.neighbors(node) {
                if of[other] == UNREACHED {
                    of[other] = of[node];
                    queue.push(other);
                }
            }
            next += 1;
        }
        let mut members = vec![Vec::new(); centres.len()];
        queue.into_iter().for_each(|node| members[usize::from(of[node])].push(node));
        Self { of, members }
    }

    pub fn containing(&self, node: NodeId) -> Option<usize> {
        (self.of[node] != UNREACHED).then(|| self.of[node].into())
    }

    /// Joins each region to the `each` that it touches most, and then the pieces that this leaves
    /// to each other, until there are no more than the `components` that the regions lie in.
    pub fn lines(
        &self,
        graph: &Graph,
        each: usize,
        components: usize,
        run: &Run,
    ) -> Result<Graph, ReportError> {
        let (count, unit) = (self.members.len(), graph.max_weight());
        let strongest = |most: usize, is_wanted: &(dyn Fn(usize, usize) -> bool + Sync)| {
            let of_region = |region| {
                let mut contacts = self.contacts(graph, unit, region, run.seed);
                contacts.retain(|contact| is_wanted(region, contact.other));
                if contacts.len() > most {
                    contacts.select_nth_unstable_by(most, |a, b| b.strength.total_cmp(&a.strength));
                }
                Vec::from_iter(contacts.iter().take(most).map(|&contact| (region, contact)))
            };
            (0..count).into_par_iter().flat_map_iter(of_region).collect::<Vec<_>>()
        };
        let mut kept = strongest(each, &|_, _| true);
        loop {
            let lines = Graph::from_edges(count, kept.iter().map(|(a, b)| (*a, b.other)))?;
            let pieces = Components::of(&lines);
            if pieces.count() == components {
                return Ok(lines);
            }
            run.report("sampling", 0, 0)?;
            // A round of Borůvka's algorithm: every piece takes its strongest way out.
            let piece = |region| pieces.containing(NodeId::new(region));
            let mut exits = strongest(1, &|a, b| piece(a) != piece(b));
            exits.sort_by(|(a, x), (b, y)| {
                piece(*a).cmp(&piece(*b)).then(y.strength.total_cmp(&x.strength))
            });
            exits.dedup_by_key(|(region, _)| piece(*region));
            kept.extend(exits);
        }
    }

    fn contacts(&self, graph: &Graph, unit: f64, region: usize, seed: Seed) -> Vec<Contact> {
        let members = &self.members[region];
        let mut weights = vec![0.0; self.members.len()];
        // Writing every region and advancing past the new ones spares a branch that is a toss-up.
        let (mut touched, mut count) = (vec![0; self.members.len() + 1], 0);
        for (at, &node) in members.iter().enumerate() {
            prefetch_row(graph, members, at);
            for edge in graph.edges_at(node) {
                touched[count] = self.of[edge.target];
                let weight = &mut weights[usize::from(touched[count])];
                count += usize::from(*weight == 0.0);
                *weight += (edge.weight / unit).max(1e-300);
            }
        }
        let seed = seed.child("ties", region);
        let contact = |other: usize| {
            let tie_break = 1.0 + 1e-6 * (seed.child("", other).0 as f64 / u64::MAX as f64);
            // A large region touches everything, so it counts for less.
            let size = self.members[other].len() as f64;
            Contact { other, strength: weights[other] * tie_break / size.sqrt() }
        };
        let touched = touched[..count].iter().map(|&other| usize::from(other));
        touched.filter(|&other| other != region).map(contact).collect()
    }
}

/// Asks for the rows of the nodes that come a little after `nodes[at]`.
fn prefetch_row(graph: &Graph, nodes: &[NodeId], at: usize) {
    if let Some(far) = nodes.get(at + 2 * PREFETCH_NODES) {
        memory::prefetch(graph.offsets(), far.index());
        let start = graph.offsets()[nodes[at + PREFETCH_NODES]];
        memory::prefetch(graph.targets(), start);
        memory::prefetch(graph.targets(), start + 16);
    }
}

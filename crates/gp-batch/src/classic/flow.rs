//! Minimum cuts by Goldberg and Tarjan's push and relabel, first in first out.
//!
//! Terminals are not nodes: a node's links to the source and the sink are one signed supply. A push
//! either empties a node or fills an edge exactly, so it ends on real capacities too.

use std::collections::VecDeque;

use gp_graph::{Cancelled, Graph, NodeId, Run, memory};

const UNREACHED: u32 = u32::MAX;
/// The two directions of an entry's room.
const ALONG: usize = 0;
const AGAINST: usize = 1;
const AHEAD: usize = 8;
/// With fewer nodes left than this many times a level has, each of them looks for that level.
const PULL_SHARE: usize = 3;

pub(super) struct Flow<'g> {
    graph: &'g Graph,
    /// For each entry of the graph, the capacity left along it and against it.
    pub(super) room: Vec<[f64; 2]>,
    /// What each node has to pass on. A node that is short of flow leads to the sink.
    pub(super) supply: Vec<f64>,
    /// A lower bound on the hops to a node that is short.
    heights: Vec<u32>,
    /// Where in its row each node goes on looking for a way down.
    cursors: Vec<u32>,
}

impl<'g> Flow<'g> {
    pub(super) fn new(graph: &'g Graph) -> Self {
        let nodes = graph.node_count();
        let (room, supply) = (memory::zeroed(graph.targets().len()), memory::zeroed(nodes));
        Self { graph, room, supply, heights: memory::zeroed(nodes), cursors: memory::zeroed(nodes) }
    }

    /// The smallest sink side of a minimum cut. It uses up `room`, which must be the same in both
    /// directions, and `supply`.
    pub(super) fn sink_side(&mut self, run: &Run) -> Result<Vec<NodeId>, Cancelled> {
        // Flow that finds no way out wanders for long, so it starts from the side that has less.
        if self.supply.iter().sum::<f64>() <= 0.0 {
            return self.saturate(run);
        }
        self.supply.iter_mut().for_each(|supply| *supply = -*supply);
        self.saturate(run)?;
        self.supply.iter_mut().for_each(|supply| *supply = -*supply);
        Ok(self.measure_heights(ALONG))
    }

    /// Pushes until no supply can reach a node that is short. Returns the nodes that could.
    fn saturate(&mut self, run: &Run) -> Result<Vec<NodeId>, Cancelled> {
        let graph = self.graph;
        loop {
            run.report("cutting", 0, 0)?;
            let reached = self.measure_heights(AGAINST);
            let has_supply = |node: &NodeId| self.supply[*node] > 0.0;
            let mut active: VecDeque<_> =
                reached.iter().rev().copied().filter(has_supply).collect();
            if active.is_empty() {
                return Ok(reached);
            }
            // Heights go stale, so they are measured again after as much work as that takes.
            let mut work: usize = reached.iter().map(|&node| graph.degree(node)).sum::<usize>() / 4;
            work += graph.node_count() / 16 + 1;
            while work > 0
                && let Some(node) = active.pop_front()
            {
                self.prefetch(active.get(AHEAD), active.get(2 * AHEAD));
                work = work.saturating_sub(self.discharge(node, &mut active));
            }
        }
    }

    /// Sets the true heights by a breadth-first search through the room in one `direction`, and
    /// returns the nodes that have one.
    fn measure_heights(&mut self, direction: usize) -> Vec<NodeId> {
        let graph = self.graph;
        self.heights.fill(UNREACHED);
        self.cursors.fill(0);
        let mut queue = memory::with_capacity(graph.node_count());
        queue.extend(graph.nodes().filter(|&node| self.supply[node] < 0.0));
        queue.iter().for_each(|&node| self.heights[node] = 0);
        let (mut level, mut height) = (0..queue.len(), 0);
        while !level.is_empty() {
            // Late in a search most edges lead to nodes that are found already.
            let left = graph.node_count() - queue.len();
            if PULL_SHARE * level.len() > left.max(graph.node_count() / 16) {
                for node in graph.nodes() {
                    let mut edges = graph.neighbors(node).iter().zip(&self.room[graph.row(node)]);
                    if self.heights[node] == UNREACHED
                        && edges.any(|(&other, room)| {
                            self.heights[other] == height && room[1 - direction] > 0.0
                        })
                    {
                        self.heights[node] = height + 1;
                        queue.push(node);
                    }
                }
            } else {
                for next in level.clone() {
                    self.prefetch(queue.get(next + AHEAD), queue.get(next + 2 * AHEAD));
                    let node = queue[next];
                    for (&other, room) in
                        graph.neighbors(node).iter().zip(&self.room[graph.row(node)])
                    {
                        if self.heights[other] == UNREACHED && room[direction] > 0.0 {
                            self.heights[other] = height + 1;
                            queue.push(other);
                        }
                    }
                }
            }
            (level, height) = (level.end..queue.len(), height + 1);
        }
        queue
    }

    /// Pushes a node's supply downhill, raising the node as needed. Returns the work of raising it.
    fn discharge(&mut self, node: NodeId, active: &mut VecDeque<NodeId>) -> usize {
        let (row, targets) = (self.graph.row(node), self.graph.targets());
        let mut work = 0;
        while self.heights[node] != UNREACHED {
            let rest = row.start + self.cursors[node] as usize..row.end;
            for (entry, &other) in rest.clone().zip(&targets[rest]) {
                if self.room[entry][ALONG] > 0.0 && self.heights[other] < self.heights[node] {
                    self.push(node, entry, active);
                    if self.supply[node] == 0.0 {
                        self.cursors[node] = (entry - row.start) as u32;
                        return work;
                    }
                }
            }
            let open = row.clone().filter(|&entry| self.room[entry][ALONG] > 0.0);
            let lowest = open.map(|entry| self.heights[targets[entry]]).min().unwrap_or(UNREACHED);
            self.heights[node] =
                if (lowest as usize) < self.heights.len() { lowest + 1 } else { UNREACHED };
            self.cursors[node] = 0;
            work += row.len();
        }
        work
    }

    #[inline]
    fn push(&mut self, node: NodeId, entry: usize, active: &mut VecDeque<NodeId>) {
        let (other, [along, against]) = (self.graph.targets()[entry], self.room[entry]);
        let rank = self.graph.neighbors(other).partition_point(|&neighbor| neighbor < node);
        let amount = self.supply[node].min(along);
        self.room[entry] = [along - amount, against + amount];
        self.room[self.graph.row(other).start + rank] = [against + amount, along - amount];
        self.supply[node] -= amount;
        let was_idle = self.supply[other] <= 0.0;
        self.supply[other] += amount;
        if was_idle && self.supply[other] > 0.0 {
            active.push_back(other);
        }
    }

    /// Starts loading the row of the node that comes `soon`, and where that of a `later` one is.
    #[inline]
    fn prefetch(&self, soon: Option<&NodeId>, later: Option<&NodeId>) {
        if let (Some(&soon), Some(later)) = (soon, later) {
            memory::prefetch(self.graph.offsets(), later.index());
            let row = self.graph.row(soon);
            memory::prefetch(self.graph.targets(), row.start);
            row.step_by(4).take(8).for_each(|entry| memory::prefetch(&self.room, entry));
        }
    }
}

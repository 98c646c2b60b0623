//! METIS: a line `NODES EDGES [FLAGS [NODE_WEIGHTS]]`, and then each node's neighbours on a line.

use std::collections::HashSet;

use gp_graph::{Graph, Links, NodeId, Repeats, memory};

use super::matrix::{Shape, miscounted};
use super::words::{Words, each_line};
use crate::error::{Cause, Fault, malformed};
use crate::graph::{NamedGraph, Request};
use crate::stream::{MAX_PIECE_BYTES, Stream};
use crate::table::Blocks;
use crate::weights::Weighting;

/// How many rows are looked at to recognise a file.
const SAMPLE_ROWS: u64 = 1000;

/// So many edges that are listed at both ends do not come about by chance.
const MUTUAL_EDGES: usize = 16;

#[derive(Clone, Copy)]
struct Header {
    nodes: u64,
    edges: u64,
    /// How many numbers stand before a node's neighbours.
    leading: u64,
    has_weights: bool,
}

impl Header {
    fn parse(words: &mut Words) -> Result<Self, Cause> {
        let (nodes, edges) =
            (words.integer("the number of nodes")?, words.integer("the number of edges")?);
        let mut optional = |what| words.peek().map_or(Ok(0), |_| words.integer(what));
        let (flags, node_weights) =
            (optional("the flags")?, optional("the number of node weights")?);
        words.end()?;
        let [size, weighs, has_weights] = [flags / 100, flags / 10 % 10, flags % 10];
        if size.max(weighs).max(has_weights) > 1 {
            return Err(malformed!(
                "the flags of METIS are three digits that are 0 or 1, not {flags}"
            ));
        }
        let leading = size.saturating_add(weighs * node_weights.max(1));
        Ok(Self { nodes, edges, leading, has_weights: has_weights == 1 })
    }

    /// Shows `visit` each neighbour on a line, and leaves it to read any weight.
    #[inline(always)]
    fn each_neighbour(
        &self,
        words: &mut Words,
        mut visit: impl FnMut(NodeId, &mut Words) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        if words.peek().is_some() {
            (0..self.leading).try_for_each(|_| words.integer("a node's weight").map(drop))?;
        }
        while words.peek().is_some() {
            let neighbour = words.integer("a neighbour")?;
            if neighbour.wrapping_sub(1) >= self.nodes {
                let nodes = self.nodes;
                return Err(malformed!(
                    "there is no node {neighbour}; METIS numbers them from 1 to {nodes}"
                ));
            }
            visit(NodeId((neighbour - 1) as u32), words)?;
        }
        Ok(())
    }
}

/// Whether a text is METIS. The format has no mark, so without its extension the rows must show it:
/// every edge is listed at both ends.
pub(super) fn is_it(stream: &Stream, extension: &str) -> bool {
    let mut words = Words(stream.whole_lines());
    while words.peek().is_none_or(|byte| byte == b'%') && !words.0.is_empty() {
        words.next_line();
    }
    let Ok(header) = Header::parse(&mut words) else { return false };
    if ["graph", "mgraph", "metis"].contains(&extension) {
        return true;
    }
    let (mut listed, mut rows, mut widths) = (HashSet::new(), 0, HashSet::new());
    words.next_line();
    while !words.0.is_empty() && rows < SAMPLE_ROWS {
        if words.peek() != Some(b'%') {
            let before = listed.len();
            let row = header.each_neighbour(&mut words, |neighbour, words| {
                listed.insert((rows, u64::from(neighbour.0)));
                header.has_weights.then(|| words.number());
                Ok(())
            });
            if row.is_err() || rows >= header.nodes && listed.len() > before {
                return false;
            }
            widths.extend(Some(listed.len() - before).filter(|&width| width > 0));
            rows += 1;
        }
        words.next_line();
    }
    let inside = || listed.iter().filter(|&&(_, neighbour)| neighbour < rows);
    inside().all(|&(a, b)| a != b && listed.contains(&(b, a)))
        && match stream.is_whole() && words.0.is_empty() {
            true => header.edges > 0 && header.edges.checked_mul(2) == Some(listed.len() as u64),
            false => widths.len() > 2 || inside().count() >= 2 * MUTUAL_EDGES,
        }
}

/// The rows of a block, with their `ends` counted from its start.
#[derive(Default)]
struct Rows {
    ends: Vec<usize>,
    targets: Vec<NodeId>,
    weights: Vec<f64>,
}

pub(crate) fn read(mut stream: Stream, request: Request) -> Result<NamedGraph, Fault> {
    let Request { options, run, .. } = request;
    let mut header = None;
    stream.each_line(run, |line| {
        header = (line[0] != b'%').then(|| Header::parse(&mut Words(line))).transpose()?;
        Ok(header.is_none())
    })?;
    let header = header.ok_or(malformed!("the file ends before the numbers of nodes and edges"))?;
    let weighting = Weighting::of_plain(options, header.has_weights)?;
    let shape = Shape::new([header.nodes; 2], 1, weighting, options)?;

    let room = header.edges.min(1 << 21) as usize * 2;
    let (mut offsets, mut targets) = (vec![0], memory::with_capacity(room));
    let mut weights = memory::with_capacity(if weighting.uses_numbers() { room } else { 0 });
    Blocks::new(stream, None, MAX_PIECE_BYTES).process(
        run,
        &mut (),
        |block, rows: &mut Rows, ()| {
            rows.ends.clear();
            rows.targets.clear();
            rows.weights.clear();
            each_line(block, 0, |words| {
                if words.peek() == Some(b'%') {
                    return Ok(());
                }
                header.each_neighbour(words, |neighbour, words| {
                    rows.targets.push(neighbour);
                    if header.has_weights {
                        let (cell, number) = words.number();
                        let weight = weighting.weight_in(cell, number, false)?;
                        rows.weights.extend(weighting.uses_numbers().then_some(weight));
                    }
                    Ok(())
                })?;
                rows.ends.push(rows.targets.len());
                Ok(())
            })
        },
        |_, _, ()| Ok(()),
        |rows| {
            offsets.extend(rows.ends.iter().map(|end| targets.len() + end));
            targets.extend_from_slice(&rows.targets);
            weights.extend_from_slice(&rows.weights);
            Ok(())
        },
    )?;

    // Editors add and remove blank lines at the end, which are isolated nodes.
    let (entries, filled) = (targets.len(), offsets.partition_point(|&at| at < targets.len()));
    let fits = filled <= shape.rows && shape.rows <= offsets.len() - 1 + SAMPLE_ROWS as usize;
    if !fits {
        return Err(not_metis(miscounted("nodes", header.nodes, offsets.len() - 1)).into());
    }
    offsets.resize(shape.rows + 1, entries);
    // An edge is listed at both ends by rule, so that is no repeat.
    let weights = weighting.uses_numbers().then_some(weights);
    let (graph, mut dropped) = Graph::from_csr(offsets, targets, weights, Repeats::Max)?;
    let doubled = header.edges.saturating_mul(2);
    if ![entries, entries + dropped.self_loops].contains(&(doubled as usize)) {
        return Err(not_metis(miscounted("edges", header.edges, entries / 2)).into());
    }
    dropped.repeats = dropped.repeats.saturating_sub(graph.edge_count());
    let links = options.keep_links.then(|| Links {
        pairs: graph.edges().map(|edge| [edge.source, edge.target]).collect(),
        weights: graph.is_weighted().then(|| graph.edges().map(|edge| edge.weight).collect()),
        is_directed: Some(false),
        kinds: None,
    });
    Ok(NamedGraph { links, ..shape.name((graph, dropped))? })
}

fn not_metis(cause: Cause) -> Cause {
    malformed!("{cause}; if it is an edge list and not METIS, give it the extension .txt")
}

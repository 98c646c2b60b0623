//! What the formats that number their nodes have in common.

use gp_graph::{Dropped, Graph, GraphBuilder, MAX_NODES, NodeId, SparseRows};

use super::words::{Words, each_line};
use crate::arrays::sparse::MAX_UNMENTIONED;
use crate::error::{Cause, Fault, malformed};
use crate::graph::{GraphSummary, NamedGraph, Request, SIDES};
use crate::names::{Names, leading_pairs, leading_triples};
use crate::options::GraphOptions;
use crate::separator::Separator;
use crate::stream::Stream;
use crate::table::Blocks;
use crate::text::MAX_ROW_BYTES;
use crate::weights::Weighting;

/// The size of a matrix, and what its entries mean.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub rows: usize,
    pub columns: usize,
    /// The number of the first row and column.
    first: u32,
    /// Whether the columns are other nodes than the rows.
    pub is_two_sided: bool,
    pub weighting: Weighting,
}

impl Shape {
    pub fn new(
        [rows, columns]: [u64; 2],
        first: u32,
        weighting: Weighting,
        options: &GraphOptions,
    ) -> Result<Self, Cause> {
        let is_two_sided = rows != columns || options.two_sided;
        let nodes = rows.saturating_add(if is_two_sided { columns } else { 0 });
        if nodes > MAX_NODES as u64 {
            return Err(malformed!(
                "the header declares {nodes} nodes, more than the limit of {MAX_NODES}"
            ));
        }
        Ok(Self { rows: rows as usize, columns: columns as usize, first, is_two_sided, weighting })
    }

    pub fn nodes(&self) -> usize {
        self.rows + if self.is_two_sided { self.columns } else { 0 }
    }

    /// The nodes of an entry, whose row and column are numbered as in the file.
    #[inline(always)]
    pub fn pair(&self, entry: [u64; 2]) -> Result<[NodeId; 2], Cause> {
        let [row, column] = entry.map(|number| number.wrapping_sub(self.first.into()));
        if row >= self.rows as u64 || column >= self.columns as u64 {
            return Err(self.outside(entry));
        }
        Ok([row as usize, self.nodes() - self.columns + column as usize].map(NodeId::new))
    }

    #[cold]
    fn outside(&self, entry: [u64; 2]) -> Cause {
        let Self { rows, columns, first, .. } = self;
        in_entry(malformed!("the header allows {rows} by {columns}, numbered from {first}"), entry)
    }

    /// Reads a row and a column.
    #[inline(always)]
    pub(super) fn read_entry(words: &mut Words) -> Result<[u64; 2], Cause> {
        Ok([words.integer("a node")?, words.integer("a second node")?])
    }

    /// Reads the tidy entries that a text starts with as the rows of an edge list, and says how many
    /// bytes that took. It takes none if one of them needs a closer look.
    pub fn leading_entries(
        &self,
        text: &[u8],
        ends: &mut Vec<NodeId>,
        weights: &mut Vec<f64>,
    ) -> usize {
        let len = match self.weighting {
            _ if self.is_two_sided => 0,
            Weighting::Absent => leading_pairs(text, Separator::Spaces, ends),
            Weighting::Similarities => leading_triples(text, Separator::Spaces, ends, weights),
            Weighting::Ignored | Weighting::Signed | Weighting::Distances => 0,
        };
        ends.iter_mut().for_each(|end| end.0 = end.0.wrapping_sub(self.first));
        let are_inside = ends.iter().max().is_none_or(|last| last.index() < self.rows);
        ends.truncate(if are_inside { ends.len() } else { 0 });
        weights.resize(ends.len() / 2, 1.0);
        if are_inside { len } else { 0 }
    }

    /// The weight of an entry that has this `number`, which was read from `cell`.
    #[inline(always)]
    pub fn weight(&self, entry: [u64; 2], (cell, number): (&[u8], f64)) -> Result<f64, Cause> {
        let is_loop = entry[0] == entry[1] && !self.is_two_sided;
        self.weighting.weight_in(cell, number, is_loop).map_err(|cause| in_entry(cause, entry))
    }

    /// Lists an entry of a binary or dense matrix. A stored 0 is no edge, whatever is ignored.
    #[inline]
    pub fn add(&self, edges: &mut GraphBuilder, entry: [u64; 2], number: f64) -> Result<(), Cause> {
        let [a, b] = self.pair(entry)?;
        let weight = match self.weighting {
            Weighting::Ignored if number == 0.0 => 0.0,
            weighting => {
                weighting.weight(number, a == b).map_err(|cause| in_entry(cause, entry))?
            }
        };
        Ok(edges.add(a, b, weight)?)
    }

    /// The edges of a dense matrix, which is given row by row.
    pub fn dense_edges(&self, numbers: &[f64]) -> Result<GraphBuilder, Cause> {
        let mut edges = self.weighting.builder();
        for (at, &number) in numbers.iter().enumerate().filter(|entry| *entry.1 != 0.0) {
            let entry =
                [at / self.columns, at % self.columns].map(|at| at as u64 + u64::from(self.first));
            self.add(&mut edges, entry, number)?;
        }
        Ok(edges)
    }

    /// The edges of a sparse matrix, whose rows are numbered from 0.
    pub fn sparse_edges(
        &self,
        SparseRows { offsets, columns, values, .. }: &SparseRows,
    ) -> Result<GraphBuilder, Cause> {
        let mut edges = self.weighting.builder();
        for (row, ends) in (u64::from(self.first)..).zip(offsets.windows(2)) {
            let entry = |at: usize| [row, u64::from(self.first + columns[at])];
            (ends[0]..ends[1]).try_for_each(|at| self.add(&mut edges, entry(at), values[at]))?;
        }
        Ok(edges)
    }

    /// The graph of `edges`, which came from so many `entries` of the file.
    pub fn finish(
        &self,
        edges: GraphBuilder,
        entries: usize,
        options: &GraphOptions,
    ) -> Result<NamedGraph, Cause> {
        if self.nodes() > MAX_UNMENTIONED.saturating_add(entries.saturating_mul(2)) {
            return Err(malformed!(
                "the header declares {} nodes for {entries} entries, but the limit on nodes \
                 without an entry is {MAX_UNMENTIONED}; correct it, or give an edge list",
                self.nodes()
            ));
        }
        let links = options.keep_links.then(|| edges.links());
        Ok(NamedGraph { links, ..self.name(edges.build(self.nodes(), options.repeats)?)? })
    }

    pub fn name(&self, (graph, dropped): (Graph, Dropped)) -> Result<NamedGraph, Cause> {
        let Self { rows, columns, first, is_two_sided, weighting } = *self;
        let side = |(side, count): (&'static str, usize)| {
            (first as usize..).take(count).map(move |number| format!("{side}{number}"))
        };
        let names = match is_two_sided {
            true => Names::from_distinct(SIDES.into_iter().zip([rows, columns]).flat_map(side))?,
            false => Names::places(first, rows),
        };
        let summary = GraphSummary { weighting, is_two_sided, dropped, ..GraphSummary::default() };
        Ok(NamedGraph { summary, ..NamedGraph::new(graph, names) })
    }
}

#[cold]
pub(super) fn in_entry(cause: Cause, [row, column]: [u64; 2]) -> Cause {
    cause.within(format!("entry ({row}, {column})"))
}

/// Reads the rest of a text on all threads. `parse` finds the edge on a line, if there is one.
/// `shortcut` may read the start of a block instead, and say how many bytes that was. `watch` sees
/// the pairs in their order. Returns the edges and their number.
pub(super) fn read_entries(
    stream: Stream,
    request: Request,
    shortcut: impl Fn(&[u8], &mut Vec<NodeId>, &mut Vec<f64>) -> usize + Sync,
    parse: impl Fn(&mut Words) -> Result<Option<([NodeId; 2], f64)>, Cause> + Sync,
    mut watch: impl FnMut(&[[NodeId; 2]]) + Send,
) -> Result<(GraphBuilder, usize), Fault> {
    let (mut edges, mut count) = (GraphBuilder::signed(request.options.signed), 0);
    Blocks::new(stream, None, MAX_ROW_BYTES).process(
        request.run,
        &mut (),
        |block, (ends, weights): &mut (Vec<_>, Vec<_>), ()| {
            ends.clear();
            weights.clear();
            let from = shortcut(block.text(), ends, weights);
            each_line(block, from, |words| {
                if let Some((pair, weight)) = parse(words)? {
                    ends.extend_from_slice(&pair);
                    weights.push(weight);
                }
                Ok(())
            })
        },
        |_, _, ()| Ok(()),
        |(ends, weights)| {
            count += weights.len();
            watch(ends.as_chunks().0);
            Ok(edges.add_all(ends.as_chunks().0, Some(weights))?)
        },
    )?;
    Ok((edges, count))
}

pub(super) fn miscounted(what: &str, declared: u64, found: usize) -> Cause {
    malformed!(
        "the header declares {declared} {what}, but the file has {found}; if it is cut short, copy \
         it again, and otherwise correct the header"
    )
}

//! Reads an edge list.

mod doubts;
mod head;
mod pairs;
mod roles;

#[cfg(feature = "parquet")]
pub(crate) use doubts::check_sides;
pub use doubts::check_weights;
use gp_graph::GraphBuilder;
pub use pairs::read_pairs;
pub use roles::{EdgeColumns, are_two_kinds, choose_edge_columns};
pub(crate) use roles::{choose_weight, sure_ends};

use crate::error::{Fault, malformed};
use crate::graph::{Request, SIDES};
use crate::names::{Mentions, Numbering, leading_pairs, leading_triples};
use crate::stream::Stream;
use crate::table::{Block, Marks, Span, Table, is_number};
use crate::{Cause, GraphSummary, Header, NamedGraph, Separator, Weighting, formats};

pub(crate) fn read(stream: Stream, request: Request) -> Result<NamedGraph, Fault> {
    let Request { options, run, .. } = request;
    let mut table = Table::of(stream, options.header, &head::EdgeWords(options))?;
    if options.source.is_none() && table.head.header.is_none() {
        head::check_bare_matrix(&table.head)?;
    }
    if options.header != Header::No && options.source.is_none() && head::is_matrix(&table.head) {
        return formats::read_adjacency_table(table, request);
    }
    let head = &mut table.head;
    let columns = head::choose(head, options)?;
    let ends = columns.ends.map(|end| head.column(end));
    let summary = GraphSummary {
        layout: head.layout(&Vec::from_iter(columns.ends.into_iter().chain(columns.weight))),
        ends: Some(ends.clone()),
        weight: columns.weight.map(|column| head.column(column)),
        weighting: Weighting::of_plain(options, columns.weight.is_some())?,
        is_two_sided: options.two_sided || head::konect_kind(head) == Some("bip"),
        ..GraphSummary::default()
    };
    let [source, target] = ends.map(|end| end.name);
    let parser = Parser {
        columns,
        width: head.width(),
        separator: head.separator,
        header: source.filter(|name| !is_number(name)).zip(target),
        weighting: summary.weighting,
        is_two_sided: summary.is_two_sided,
    };

    let (mut edges, mut numbering) = (GraphBuilder::default(), Numbering::default());
    let mut marks = Marks::default();
    table.into_blocks()?.process(
        run,
        &mut numbering,
        |block, piece, numbering| parser.parse(block, piece, numbering),
        |block, piece: &mut Piece, numbering| {
            marks.merge(&mut piece.marks, block);
            let text = if parser.is_two_sided { &piece.sided } else { block.text() };
            Ok(numbering.admit([text; 2], &mut piece.ends)?)
        },
        |Piece { ends, weights, .. }| {
            Ok(edges.add_all(ends.ids.as_chunks().0, columns.weight.map(|_| &weights[..]))?)
        },
    )?;
    marks.check(parser.separator)?;
    let names = numbering.finish(&mut edges);
    Ok(NamedGraph::of_edges(edges, names, summary, options)?)
}

struct Parser {
    columns: EdgeColumns,
    width: usize,
    separator: Separator,
    /// The names of the two ends, to notice files that were joined with their headers.
    header: Option<(String, String)>,
    weighting: Weighting,
    is_two_sided: bool,
}

/// The edges of a block.
#[derive(Default)]
struct Piece {
    ends: Mentions,
    /// The text of `ends` when each has its side before it.
    sided: Vec<u8>,
    weights: Vec<f64>,
    marks: Marks,
}

impl Parser {
    #[inline(always)]
    fn is_header(&self, text: &[u8], [a, b]: [Span; 2]) -> bool {
        self.header.as_ref().is_some_and(|(first, second)| {
            text[a.start()] == first.as_bytes()[0]
                && (a.of(text), b.of(text)) == (first.as_bytes(), second.as_bytes())
        })
    }

    fn parse(
        &self,
        block: &mut Block,
        piece: &mut Piece,
        numbering: &Numbering,
    ) -> Result<(), Fault> {
        let Piece { ends, sided, weights, marks } = piece;
        let EdgeColumns { ends: [source, target], weight } = self.columns;
        ends.clear();
        sided.clear();
        weights.clear();
        let from = match (source, target, weight, self.is_two_sided) {
            (0, 1, None, false) => {
                let text = block.text();
                let from = leading_pairs(text, self.separator, &mut ends.ids);
                block.leading_rows_of_two(from, self.separator, |cells| {
                    let is_edge = !self.is_header(text, cells);
                    if is_edge {
                        numbering.mention_pair([text; 2], cells, ends);
                    }
                    is_edge
                })
            }
            (0, 1, Some(2), false) if self.weighting == Weighting::Similarities => {
                let len = leading_triples(block.text(), self.separator, &mut ends.ids, weights);
                marks.note_points(&block.text()[..len]);
                len
            }
            _ => 0,
        };
        block.split(from, self.separator, |row| {
            row.check_width(self.width)?;
            let (a, b) = (row.required(source, "source")?, row.required(target, "target")?);
            let names = || (a.of(row.text), b.of(row.text));
            if self.is_header(row.text, [a, b]) {
                return Err(Cause::RepeatedHeader);
            } else if row.text[row.start] == b'#'
                && row.text[row.start + 1] == b' '
                && self.separator == Separator::Spaces
            {
                return Err(malformed!("a comment stands among the rows; move it above the first"));
            }
            if self.is_two_sided {
                numbering.mention_joined([SIDES[0].as_bytes(), names().0], sided, ends);
                numbering.mention_joined([SIDES[1].as_bytes(), names().1], sided, ends);
            } else {
                numbering.mention_pair([row.text; 2], [a, b], ends);
            }
            if let Some(column) = weight {
                let cell = row.required(column, "weight")?.of(row.text);
                let number = marks.number(cell, row.start);
                let is_loop = number == 0.0 && !self.is_two_sided && names().0 == names().1;
                weights.push(self.weighting.weight_in(cell, number, is_loop)?);
            }
            Ok(())
        })?;
        numbering.look_up([if self.is_two_sided { sided } else { block.text() }; 2], ends);
        Ok(())
    }
}

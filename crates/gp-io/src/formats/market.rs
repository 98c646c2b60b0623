//! Matrix Market: a banner, comments, the size, and then one entry a line.

use gp_graph::{GraphBuilder, NodeId};
use rayon::prelude::*;

use super::entities;
use super::matrix::{Shape, in_entry, miscounted, read_entries};
use super::words::Words;
use crate::arrays::sparse::added_up;
use crate::error::{Cause, Fault, malformed};
use crate::graph::{NamedGraph, Request};
use crate::names::Names;
use crate::options::GraphOptions;
use crate::signs::is_market_banner;
use crate::stream::{Stream, is_comment, utf8};
use crate::text::shown;
use crate::weights::Weighting;

/// The comment after which our own files name their rows, and the start of each name's comment.
pub(crate) const NAMES_FOLLOW: &str = "% The nodes of the rows, in order:";
pub(crate) const NAME_MARK: &str = "%node ";

#[derive(Clone, Copy, Default)]
struct Banner {
    is_dense: bool,
    has_values: bool,
    is_symmetric: bool,
}

pub(crate) fn read(mut stream: Stream, request: Request) -> Result<NamedGraph, Fault> {
    let Request { options, run, .. } = request;
    let (mut banner, mut names, mut size) = (None, None::<Names>, None);
    stream.each_line(run, |line| {
        if let (Some(names), Some(name)) = (&mut names, line.strip_prefix(NAME_MARK.as_bytes())) {
            let name = utf8(name)?.trim_matches('"');
            names.push(&entities::unescape(name))?;
        } else if line == NAMES_FOLLOW.as_bytes() {
            names = Some(Names::default());
        } else if !is_comment(line) {
            size = Some(read_size(line, banner.unwrap_or_default(), options)?);
        } else if banner.is_none() {
            banner = Banner::parse(&String::from_utf8_lossy(line).to_lowercase())?;
        }
        Ok(size.is_none())
    })?;
    let (shape, declared) =
        size.ok_or(malformed!("the file ends before the size of the matrix"))?;
    let banner = banner.unwrap_or_default();

    let shortcut =
        |text: &_, ends: &mut _, weights: &mut _| shape.leading_entries(text, ends, weights);
    // Entries that ascend by row, or by column, cannot repeat a place. Those of a pattern are flags,
    // which do not add up.
    let (mut last, mut ascend) = ([0; 2], [true; 2]);
    let watch = |pairs: &[[NodeId; 2]]| {
        for &pair in pairs.iter().take_while(|_| shape.weighting.uses_numbers()) {
            let [row, column] = banner.place(pair).map(|at| at as u64);
            let ranks = [row << 32 | column, column << 32 | row].map(|rank| rank + 1);
            (ascend, last) = ([0, 1].map(|by| ascend[by] & (ranks[by] > last[by])), ranks);
        }
    };
    let (edges, entries) = match banner.is_dense {
        true => read_dense(stream, shape, banner, request)?,
        false => read_entries(
            stream,
            request,
            shortcut,
            |words| {
                if words.peek().is_none_or(|byte| byte == b'%') {
                    return Ok(None);
                }
                let entry = Shape::read_entry(words)?;
                let weight = match banner.has_values.then(|| words.number()) {
                    None => 1.0,
                    Some(([], _)) => {
                        return Err(in_entry(malformed!("the value is missing"), entry));
                    }
                    Some((_, 0.0)) if options.unweighted => 0.0,
                    Some(number) => shape.weight(entry, number)?,
                };
                words.end()?;
                Ok(Some((shape.pair(entry)?, weight)))
            },
            watch,
        )?,
    };
    if entries as u64 != declared {
        return Err(miscounted("entries", declared, entries).into());
    }
    let sums = if ascend.contains(&true) { None } else { sums(&edges, banner, shape)? };
    let mut named = shape.finish(edges, entries, options)?;
    if let Some(sums) = sums {
        named = NamedGraph { summary: named.summary, ..shape.finish(sums, entries, options)? };
    }
    named
        .links
        .iter_mut()
        .for_each(|links| links.is_directed = banner.is_symmetric.then_some(false));
    match names.filter(|_| !shape.is_two_sided) {
        None => Ok(named),
        Some(names) if names.len() == shape.rows => Ok(NamedGraph { names, ..named }),
        Some(names) => {
            Err(malformed!("the comments name {} of {} rows", names.len(), shape.rows).into())
        }
    }
}

/// The `edges` with those at one place added up, unless all are at different places.
fn sums(edges: &GraphBuilder, banner: Banner, shape: Shape) -> Result<Option<GraphBuilder>, Cause> {
    let links = edges.links();
    let places = || links.pairs.iter().map(|&pair| banner.place(pair));
    let mut ranks =
        Vec::from_iter(places().map(|[row, column]| (row as u64) << 32 | column as u64));
    ranks.par_sort_unstable();
    if ranks.is_sorted_by(|a, b| a < b) {
        return Ok(None);
    }
    let entries = places().enumerate().map(|(at, [row, column])| {
        let weight = links.weights.as_ref().map_or(1.0, |weights| weights[at]);
        let number = if shape.weighting == Weighting::Distances { 1.0 / weight } else { weight };
        ([row, column - (shape.nodes() - shape.columns)], number)
    });
    shape.sparse_edges(&added_up(entries.collect(), [shape.rows, shape.columns])?).map(Some)
}

impl Banner {
    /// Where an entry is stored. In a symmetric matrix it stands for its mirror image too.
    #[inline]
    fn place(self, pair: [NodeId; 2]) -> [usize; 2] {
        let [a, b] = pair.map(NodeId::index);
        if self.is_symmetric { [a.max(b), a.min(b)] } else { [a, b] }
    }

    fn parse(line: &str) -> Result<Option<Self>, Cause> {
        if !is_market_banner(line) {
            return Ok(None);
        }
        match line.split_whitespace().skip(1).collect::<Vec<_>>()[..] {
            [
                "matrix",
                layout @ ("coordinate" | "array"),
                field @ ("pattern" | "integer" | "unsigned-integer" | "real" | "double"),
                symmetry @ ("general" | "symmetric"),
            ] => Ok(Some(Self {
                is_dense: layout == "array",
                has_values: field != "pattern" || layout == "array",
                is_symmetric: symmetry == "symmetric",
            })),
            _ => Err(malformed!(
                "{} is no matrix of similarities; it must be pattern, integer or real, and general \
                 or symmetric",
                shown(line)
            )),
        }
    }
}

/// The shape, and the number of entries that should follow.
fn read_size(line: &[u8], banner: Banner, options: &GraphOptions) -> Result<(Shape, u64), Cause> {
    let mut words = Words(line);
    let size = [words.integer("the number of rows")?, words.integer("the number of columns")?];
    let shape = Shape::new(size, 1, Weighting::of_plain(options, banner.has_values)?, options)?;
    if banner.is_symmetric && shape.is_two_sided {
        return Err(malformed!("a symmetric matrix must be square, and cannot be two-sided"));
    }
    let entries = match banner {
        Banner { is_dense: false, .. } => words.integer("the number of entries")?,
        Banner { is_symmetric: true, .. } => size[0] * (size[0] + 1) / 2,
        Banner { .. } => size[0] * size[1],
    };
    words.end().map(|()| (shape, entries))
}

/// The values come column by column; those of a symmetric matrix from the diagonal down.
fn read_dense(
    mut stream: Stream,
    shape: Shape,
    banner: Banner,
    request: Request,
) -> Result<(GraphBuilder, usize), Fault> {
    let (mut edges, mut count, mut row, mut column) = (shape.weighting.builder(), 0, 1, 1);
    stream.each_line(request.run, |line| {
        let mut words = Words(line);
        while words.peek().is_some_and(|byte| byte != b'%') {
            let number = words.number().1;
            if number != 0.0 {
                shape.add(&mut edges, [row, column], number)?;
            }
            (count, row) = (count + 1, row + 1);
            if row > shape.rows as u64 {
                column += 1;
                row = if banner.is_symmetric { column } else { 1 };
            }
        }
        Ok(true)
    })?;
    Ok((edges, count))
}

//! DIMACS: a line `p PROBLEM NODES EDGES`, and then lines that each start with a letter.

use super::matrix::{Shape, miscounted, read_entries};
use super::words::Words;
use crate::error::{Cause, Fault, malformed};
use crate::graph::{NamedGraph, Request};
use crate::options::{GraphOptions, WeightsAre};
use crate::stream::Stream;
use crate::text::shown_bytes;
use crate::weights::Weighting;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Problem {
    /// `a FROM TO LENGTH`
    Paths,
    /// `a FROM TO CAPACITY`
    Flow,
    /// `a FROM TO LOWER UPPER COST`
    CostlyFlow,
    /// `e A B` with an optional weight, or just `A B`
    Plain,
}

pub(crate) fn read(mut stream: Stream, request: Request) -> Result<NamedGraph, Fault> {
    let mut header = None;
    stream.each_line(request.run, |line| {
        if matches!(line, [b'p' | b'P', ..]) {
            header = Some(read_header(line, request.options)?);
        }
        Ok(header.is_none())
    })?;
    let (problem, shape, declared) =
        header.ok_or(malformed!("there is no line that starts with p"))?;

    let (edges, count) = read_entries(
        stream,
        request,
        |_, _, _| 0,
        |words| {
            match words.peek() {
                // Comments, and what some problems say of nodes.
                None | Some(b'c' | b'n' | b'v' | b'd' | b'x') => return Ok(None),
                Some(b'a' | b'e') => words.0 = &words.0[1..],
                Some(b'0'..=b'9') if problem == Problem::Plain => {}
                Some(_) => {
                    return Err(malformed!(
                        "{} starts no line of DIMACS",
                        shown_bytes(words.word())
                    ));
                }
            }
            let entry = Shape::read_entry(words)?;
            let weight = match words.peek() {
                None if problem == Problem::Plain => shape.weighting.default_weight()?,
                None => {
                    return Err(malformed!("the line ends where the arc's number should follow"));
                }
                Some(_) => shape.weight(entry, words.number())?,
            };
            if problem != Problem::CostlyFlow {
                words.end()?;
            }
            Ok(Some((shape.pair(entry)?, weight)))
        },
        |_| {},
    )?;
    // Some files for colouring list each edge once, and count it at both ends.
    if count as u64 != declared && !(problem == Problem::Plain && 2 * count as u64 == declared) {
        return Err(miscounted("edges", declared, count).into());
    }
    let mut named = shape.finish(edges, count, request.options)?;
    if problem == Problem::Plain
        && shape.weighting == Weighting::Similarities
        && !named.graph.is_weighted()
    {
        named.summary.weighting = Weighting::Absent;
    }
    named.links.iter_mut().for_each(|links| links.is_directed = Some(problem != Problem::Plain));
    Ok(named)
}

fn read_header(line: &[u8], options: &GraphOptions) -> Result<(Problem, Shape, u64), Cause> {
    let mut words = Words(&line[1..]);
    let (problem, numbers) = match &words.word().to_ascii_lowercase()[..] {
        b"sp" => (Problem::Paths, WeightsAre::Distances),
        b"max" => (Problem::Flow, WeightsAre::Similarities),
        b"min" if options.unweighted => (Problem::CostlyFlow, WeightsAre::Similarities),
        b"min" => {
            return Err(malformed!(
                "an arc has two bounds and a cost, but no weight; pass --unweighted"
            ));
        }
        _ => (Problem::Plain, WeightsAre::Similarities),
    };
    let nodes = words.integer("the number of nodes")?;
    let shape = Shape::new([nodes; 2], 1, Weighting::of(options, Some(numbers))?, options)?;
    Ok((problem, shape, words.integer("the number of edges")?))
}

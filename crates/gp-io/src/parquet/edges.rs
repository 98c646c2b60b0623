//! Reads an edge list from Parquet.

use gp_graph::GraphBuilder;

use super::{Frame, Values};
use crate::columns::{names_of, unused};
use crate::edges::check_sides;
use crate::error::Fault;
use crate::graph::{Request, SIDES};
use crate::names::{Mentions, Numbering, checked};
use crate::{Column, GraphSummary, Layout, NamedGraph, Weighting, choose_edge_columns};

pub(crate) fn read_edges(frame: Frame, request: Request) -> Result<NamedGraph, Fault> {
    let Request { options, run, .. } = request;
    let headings = frame.headings(false);
    let columns = choose_edge_columns(&headings, options)?;
    let used = Vec::from_iter(columns.ends.into_iter().chain(columns.weight));
    used.iter().try_for_each(|&column| frame.check_plain(column))?;
    let [source, target] = columns.ends;
    let first = || Ok([frame.sample(source)?, frame.sample(target)?]);
    check_sides([&headings[source], &headings[target]], first, options)?;
    let weighting = Weighting::of_plain(options, columns.weight.is_some())?;
    let sides = if options.two_sided { SIDES } else { [""; 2] };

    let (mut edges, mut numbering) = (GraphBuilder::default(), Numbering::default());
    let (mut ends, mut weights) = (Mentions::default(), Vec::new());
    let (mut text, mut buffer) = (Vec::new(), String::new());
    frame.each_batch(&used, |done, batches| {
        run.report("reading", done as u64, frame.rows())?;
        used.iter()
            .zip(batches)
            .try_for_each(|(&at, batch)| frame.check_filled(at, done, batch))?;
        ends.clear();
        text.clear();
        let texts = match (&batches[0].values, &batches[1].values, options.two_sided) {
            (Values::Integers(a), Values::Integers(b), false) if ends.push_small(a, b) => {
                [&[][..]; 2]
            }
            (Values::Texts(a), Values::Texts(b), false) if !a.need_checks && !b.need_checks => {
                let texts = [&a.bytes[..], &b.bytes[..]];
                for (&source, &target) in a.spans.iter().zip(&b.spans) {
                    numbering.mention_pair(texts, [source, target], &mut ends);
                }
                texts
            }
            _ => {
                for (row, side) in (0..batches[0].rows).flat_map(|row| [(row, 0), (row, 1)]) {
                    let name = (batches[side].values.text(row, &mut buffer))
                        .and_then(|name| checked(name.as_bytes()))
                        .map_err(|cause| frame.in_cell(cause, done + row, used[side]))?;
                    numbering.mention_joined([sides[side].as_bytes(), name], &mut text, &mut ends);
                }
                [&text[..]; 2]
            }
        };
        numbering.look_up(texts, &mut ends);
        numbering.admit(texts, &mut ends)?;
        let pairs = ends.ids.as_chunks().0;
        weights.clear();
        if let Some(batch) = batches.get(2) {
            if let Values::Doubles(numbers) = &batch.values
                && weighting.keeps(numbers)
            {
                return Ok(edges.add_all(pairs, Some(numbers))?);
            }
            for (row, [a, b]) in pairs.iter().enumerate() {
                let weight = weighting.weight(batch.values.number(row), a == b);
                weights.push(weight.map_err(|cause| frame.in_cell(cause, done + row, used[2]))?);
            }
        }
        Ok(edges.add_all(pairs, columns.weight.map(|_| &weights[..]))?)
    })?;
    drop(frame);

    let names = numbering.finish(&mut edges);
    let (graph, dropped) = edges.build(names.len(), options.repeats)?;
    let column = |at: usize| Column::new(at, &headings[at].name);
    let summary = GraphSummary {
        layout: Layout { ignored: unused(&names_of(&headings), &used), ..Layout::default() },
        ends: Some(columns.ends.map(column)),
        weight: columns.weight.map(column),
        weighting,
        is_two_sided: options.two_sided,
        dropped,
        ..GraphSummary::default()
    };
    Ok(NamedGraph { summary, ..NamedGraph::new(graph, names) })
}

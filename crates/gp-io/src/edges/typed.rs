//! Reads the rows of an edge list in typed columns.

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;
use gp_graph::Run;

use super::listing::{Listing, add};
use super::roles::EdgeColumns;
use crate::error::Cause;
use crate::frame::values::{converted, numbers, texts};
use crate::frame::{BATCH_ROWS, Frame};
use crate::graph::{GraphSummary, SIDES};
use crate::names::{Mentions, checked};
use crate::table::Span;

/// Names are copied until they fill about so many bytes, and then looked up together.
const RUN_BYTES: usize = 128 << 10;

pub(super) fn read(
    frame: &Frame,
    columns: EdgeColumns,
    summary: &GraphSummary,
    run: &Run,
) -> Result<Listing, Cause> {
    let Listing { mut edges, mut numbering, mut kinds } = Listing::new(summary.weighting);
    let (used, sides) = (columns.used(), if summary.is_two_sided { SIDES } else { [""; 2] });
    let (mut mentions, mut ends, mut text, mut spans) =
        (Mentions::default(), Vec::new(), Vec::new(), Vec::new());
    frame.each_batch(&used, BATCH_ROWS, |done, arrays| {
        run.report("reading", done as u64, frame.rows)?;
        let blame = |cause, row: usize, at: usize| frame.blame(cause, Some(done + row), used[at]);
        let texts_of =
            |at: usize| texts(&arrays[at]).map_err(|cause| frame.blame(cause, None, used[at]));
        let mut admit = |text: &[u8], spans: &[Span], mentions: &mut Mentions| {
            spans
                .as_chunks()
                .0
                .iter()
                .for_each(|&pair| numbering.mention_pair([text; 2], pair, mentions));
            numbering.look_up([text; 2], mentions);
            numbering.admit([text; 2], mentions)?;
            ends.append(&mut mentions.ids);
            mentions.clear();
            Ok::<_, Cause>(())
        };
        let integers =
            integers(&arrays[0]).zip(integers(&arrays[1])).filter(|_| !summary.is_two_sided);
        let values = |array: &ArrayRef| array.as_primitive::<Int64Type>().values().clone();
        if integers.is_some_and(|(a, b)| mentions.push_small(&values(&a), &values(&b))) {
            admit(&[], &[], &mut mentions)?;
        } else {
            let names = [texts_of(0)?, texts_of(1)?];
            for row in 0..names[0].len() {
                for (side, role) in ["source", "target"].into_iter().enumerate() {
                    let name = names[side].is_valid(row).then(|| names[side].value(row).as_bytes());
                    let name = name
                        .filter(|name| !name.is_empty())
                        .ok_or(Cause::Gap(role))
                        .and_then(checked);
                    let start = text.len();
                    text.extend_from_slice(sides[side].as_bytes());
                    text.extend_from_slice(name.map_err(|cause| blame(cause, row, side))?);
                    spans.push(Span::new(start..text.len()));
                }
                if text.len() > RUN_BYTES || row + 1 == names[0].len() {
                    // Numbers are read eight bytes at a time.
                    text.extend_from_slice(&[0; 8]);
                    admit(&text, &spans, &mut mentions)?;
                    text.clear();
                    spans.clear();
                }
            }
        }
        let mut weights = columns.weight.map(|_| numbers(&arrays[2])).transpose()?;
        if let Some(numbers) = weights
            .as_mut()
            .filter(|it| it.null_count() > 0 || !summary.weighting.keeps(it.values()))
        {
            let weight = |(row, [a, b]): (usize, &[_; 2])| {
                match numbers.is_valid(row) {
                    true => summary.weighting.weight(numbers.value(row), a == b),
                    false => match texts(&arrays[2].slice(row, 1))?.iter().next().flatten() {
                        Some(cell) => summary.weighting.weight_in(cell.as_bytes(), f64::NAN, false),
                        None => Err(Cause::Gap("weight")),
                    },
                }
                .map_err(|cause| blame(cause, row, 2))
            };
            *numbers = ends
                .as_chunks()
                .0
                .iter()
                .enumerate()
                .map(weight)
                .collect::<Result<Vec<_>, _>>()?
                .into();
        }
        let named = columns.kind.map(|_| texts_of(used.len() - 1)).transpose()?;
        let named = named.iter().flatten().map(Option::unwrap_or_default);
        add((&mut edges, &mut kinds), &ends, weights.as_ref().map(|it| &it.values()[..]), named)?;
        ends.clear();
        Ok(true)
    })?;
    Ok(Listing { edges, numbering, kinds })
}

/// A column of whole numbers without a gap, as `i64`.
fn integers(array: &ArrayRef) -> Option<ArrayRef> {
    let is_whole = array.data_type().is_integer() && array.null_count() == 0;
    is_whole.then(|| converted(array, &DataType::Int64).ok())?
}

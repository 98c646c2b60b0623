//! Reads features from Parquet: columns of numbers, and columns of lists of them.

use gp_graph::Run;
use rayon::prelude::*;

use super::{Batch, Field, Frame, Kind, Values};
use crate::columns::{names_of, unused};
use crate::error::malformed;
use crate::text::shown;
use crate::{
    Cause, Column, FeatureOptions, FeatureSummary, FeatureValues, Format, Layout, NamedFeatures,
    Names, choose_feature_columns,
};

/// So many rows stay in the cache while every column adds to them.
const TILE_ROWS: usize = 64;

pub(crate) fn read_features(
    frame: &Frame,
    options: &FeatureOptions,
    run: &Run,
) -> Result<NamedFeatures, Cause> {
    let headings = frame.headings(true);
    // A damaged column is met again when it is read.
    let integers = |at: usize| match frame.fields[at] {
        Field { kind: Kind::Integer, is_list: false, .. } => {
            frame.sample(at).ok()?.iter().map(|cell| cell.parse().ok()).collect()
        }
        _ => None,
    };
    let roles = choose_feature_columns(&headings, integers, options)?;
    roles.node.map_or(Ok(()), |column| frame.check_plain(column))?;
    let used = roles.used();
    let is_single = |&at: &usize| matches!(frame.fields[at].kind, Kind::Single | Kind::Flag);
    let mut values = match roles.features.iter().all(is_single) {
        true => FeatureValues::F32(Vec::new()),
        false => FeatureValues::F64(Vec::new()),
    };
    let (mut names, mut widths, mut buffer) = (Names::default(), Vec::new(), String::new());
    frame.each_batch(&used, |done, batches| {
        run.report("reading", done as u64, frame.rows())?;
        for (at, (&column, batch)) in used.iter().zip(batches).enumerate() {
            frame.check_filled(column, done, batch)?;
            let lengths = batch.lengths();
            widths.extend(lengths.first().filter(|_| done == 0));
            if let Some(row) = (0..batch.rows).find(|&row| lengths.get(row) != widths.get(at)) {
                let cause = malformed!("the list is not as long as that of the first row");
                return Err(frame.in_cell(cause, done + row, column));
            }
        }
        let (features, node) = batches.split_at(roles.features.len());
        match &mut values {
            FeatureValues::F32(values) => append(values, features, &widths, |value| value as f32),
            FeatureValues::F64(values) => append(values, features, &widths, |value| value),
        }
        for (batch, column) in node.iter().zip(roles.node) {
            for row in 0..batch.rows {
                let pushed = batch.values.text(row, &mut buffer).and_then(|name| names.push(name));
                pushed.map_err(|cause| frame.in_cell(cause, done + row, column))?;
            }
        }
        Ok(())
    })?;

    widths.truncate(roles.features.len());
    let columns = widths.iter().sum::<usize>().max(1);
    if roles.node.is_none() {
        let count = match &values {
            FeatureValues::F32(values) => values.len(),
            FeatureValues::F64(values) => values.len(),
        };
        names = Names::places(0, count / columns);
    }
    let layout = Layout { ignored: unused(&names_of(&headings), &used), ..Layout::default() };
    let node = roles.node.map(|at| Column::new(at, &headings[at].name));
    let summary = FeatureSummary { format: Format::Parquet, layout, node };
    let features = NamedFeatures { names, columns, values, summary };
    features.check_finite(|place| {
        let mut fields = used.iter().zip(&widths).flat_map(|(&at, &n)| std::iter::repeat_n(at, n));
        format!("column {}", shown(fields.nth(place).map_or("", |at| &headings[at].name)))
    })?;
    Ok(features)
}

/// Adds the rows of `batches`, each of which has its one of `widths` values a row.
fn append<T: Copy + Default + Send>(
    values: &mut Vec<T>,
    batches: &[Batch],
    widths: &[usize],
    narrow: impl Fn(f64) -> T + Sync,
) {
    let (start, columns) = (values.len(), widths[..batches.len()].iter().sum::<usize>());
    values.resize(start + batches[0].rows * columns, T::default());
    let batches: Vec<_> = batches.iter().map(|batch| &batch.values).collect();
    values[start..].par_chunks_mut(TILE_ROWS * columns).enumerate().for_each(|(tile, rows)| {
        let mut offset = 0;
        for (batch, &width) in batches.iter().zip(widths) {
            for (row, cells) in (tile * TILE_ROWS..).zip(rows.chunks_mut(columns)) {
                let cells = cells[offset..offset + width].iter_mut();
                match batch {
                    Values::Singles(singles) => cells
                        .zip(&singles[row * width..])
                        .for_each(|(cell, &value)| *cell = narrow(value.into())),
                    others => cells
                        .zip(row * width..)
                        .for_each(|(cell, at)| *cell = narrow(others.number(at))),
                }
            }
            offset += width;
        }
    });
}

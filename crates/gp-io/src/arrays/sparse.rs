//! Sparse matrices, in any layout of SciPy's `save_npz`.

use arrow_array::types::{Float64Type, Int64Type, UInt32Type, UInt64Type};
use arrow_schema::DataType;
use gp_graph::{MAX_NODES, SparseRows, memory};
use rayon::prelude::*;

use super::archive::Archive;
use crate::error::{Cause, malformed};

/// How many rows or nodes a header may declare beyond those that the entries could mention. Without
/// a limit, a file of twenty bytes could ask for gigabytes.
pub(crate) const MAX_UNMENTIONED: usize = 1 << 22;

/// The matrix whose arrays `data`, `indices` and so on have the first of these `prefixes` that any has.
pub(crate) fn read(archive: &Archive, prefixes: &[&str]) -> Result<Option<SparseRows>, Cause> {
    let has = |prefix: &str, name: &str| archive.has(&format!("{prefix}{name}"));
    let Some(prefix) = prefixes.iter().find(|it| has(it, "shape") && has(it, "data")) else {
        return Ok(None);
    };
    let array = |name: &str| archive.array(&format!("{prefix}{name}"));
    let places = |name: &str| array(name)?.to_vec::<UInt32Type>();
    let layout =
        if has(prefix, "format") { array("format")?.texts()?.concat() } else { "csr".into() };
    let [height, width] = array("shape")?.to_vec::<UInt64Type>()?[..] else {
        return Err(damaged());
    };
    let (data, columns) = rayon::join(
        || array("data"),
        || match layout.as_str() {
            "coo" if has(prefix, "coords") => places("coords"),
            "coo" => Ok([places("row")?, places("col")?].concat()),
            "dia" => Ok(Vec::new()),
            _ => places("indices"),
        },
    );
    let (data, columns, height, width) = (data?, columns?, height as usize, width as usize);
    let values = data.to_vec::<Float64Type>()?;
    if height > MAX_UNMENTIONED + 2 * values.len() || width > MAX_NODES {
        return Err(malformed!(
            "the matrix declares {height} by {width} for {} entries, but the limit on rows without \
             an entry is {MAX_UNMENTIONED}",
            values.len()
        ));
    }
    let offsets = |rows: usize| {
        let offsets = array("indptr")?.to_vec::<UInt64Type>()?.into_iter().map(|at| at as usize);
        let offsets = Vec::from_iter(offsets);
        let fits = offsets.len() == rows + 1 && offsets[0] == 0 && offsets[rows] == columns.len();
        if fits && offsets.is_sorted() { Ok(offsets) } else { Err(damaged()) }
    };

    let mut entries = Vec::new();
    match (layout.as_str(), &data.shape[..]) {
        ("csr" | "csc", &[count]) if count == columns.len() => {
            let offsets = offsets(if layout == "csr" { height } else { width })?;
            let is_tidy = |ends: &[usize]| {
                let row = &columns[ends[0]..ends[1]];
                row.is_sorted_by(|a, b| a < b)
                    && row.last().is_none_or(|&last| (last as usize) < width)
            };
            if layout == "csr" && offsets.windows(2).all(is_tidy) {
                return Ok(Some(SparseRows { width, offsets, columns, values }));
            }
            for (major, ends) in offsets.windows(2).enumerate() {
                let place = |minor| if layout == "csr" { [major, minor] } else { [minor, major] };
                entries
                    .extend((ends[0]..ends[1]).map(|at| (place(columns[at] as usize), values[at])));
            }
        }
        ("coo", &[count]) if 2 * count == columns.len() => {
            let place = |at| [at, count + at].map(|at| columns[at] as usize);
            entries.extend((0..count).map(|at| (place(at), values[at])));
        }
        ("bsr", &[count, tall @ (1..), wide @ (1..)]) if count == columns.len() => {
            for (band, ends) in offsets(height / tall)?.windows(2).enumerate() {
                let filled =
                    (ends[0] * tall * wide..ends[1] * tall * wide).filter(|&at| values[at] != 0.0);
                entries.extend(filled.map(|at| {
                    let column = columns[at / (tall * wide)] as usize * wide + at % wide;
                    ([band * tall + at / wide % tall, column], values[at])
                }));
            }
        }
        ("dia", &[count, len]) => {
            let diagonals = array("offsets")?.to_vec::<Int64Type>()?;
            let diagonals = diagonals.get(..count).ok_or_else(damaged)?;
            for (at, &value) in values.iter().enumerate().filter(|entry| *entry.1 != 0.0) {
                let row = ((at % len) as i64).saturating_sub(diagonals[at / len]);
                // A diagonal is stored at full length, with padding outside the matrix.
                if (0..height as i64).contains(&row) && at % len < width {
                    entries.push(([row as usize, at % len], value));
                }
            }
        }
        _ => return Err(damaged()),
    }
    let mut rows = added_up(entries, [height, width])?;
    if data.values.data_type() == &DataType::Boolean {
        rows.values.iter_mut().for_each(|flag| *flag = flag.min(1.0));
    }
    Ok(Some(rows))
}

/// The matrix of some `entries`. As in SciPy, those at one place add up.
pub(crate) fn added_up(
    mut entries: Vec<([usize; 2], f64)>,
    [height, width]: [usize; 2],
) -> Result<SparseRows, Cause> {
    memory::check(size_of_val(&entries[..]))?;
    entries.par_sort_by_key(|entry| entry.0);
    let mut rows = SparseRows { width, offsets: vec![0], columns: Vec::new(), values: Vec::new() };
    for same in entries.chunk_by(|a, b| a.0 == b.0) {
        let [row, column] = same[0].0;
        if row >= height || column >= width {
            return Err(malformed!("the entry ({row}, {column}) lies outside {height} by {width}"));
        }
        rows.offsets.resize(row + 1, rows.columns.len());
        rows.columns.push(column as u32);
        rows.values.push(same.iter().map(|entry| entry.1).sum());
    }
    rows.offsets.resize(height + 1, rows.columns.len());
    Ok(rows)
}

fn damaged() -> Cause {
    malformed!(
        "the arrays do not fit together as a sparse matrix; save it with scipy.sparse.save_npz"
    )
}

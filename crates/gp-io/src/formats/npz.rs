//! Adjacency matrices from NumPy and SciPy: dense, or sparse in any layout of `save_npz`.

use std::io::Read;

use gp_graph::{Graph, NodeId};

use super::matrix::{Shape, added_up};
use super::node_texts::NodeTexts;
use crate::arrays::{Archive, Array};
use crate::error::malformed;
use crate::graph::{Answer, Request};
use crate::text::{listed, shown};
use crate::{Cause, NamedGraph, Names, Weighting};

/// What stands before `data`, `indices` and the rest: in SciPy, and in published data sets.
const PREFIXES: [&str; 3] = ["", "adj_", "adj_matrix."];

pub(crate) fn read_dense(reader: impl Read, request: Request) -> Result<NamedGraph, Cause> {
    dense(Array::open(reader)?, request)
}

fn dense(array: Array<impl Read>, Request { options, .. }: Request) -> Result<NamedGraph, Cause> {
    let size = match array.shape[..] {
        [rows, columns] if rows == columns || options.two_sided => [rows as u64, columns as u64],
        [2, _] | [_, 2] => {
            return Err(malformed!(
                "an array of the shape {:?} is no adjacency matrix; if it lists edges, save it as \
                 text with one pair a row; use knn for features, or --two-sided for two kinds of node",
                array.shape
            ));
        }
        _ => {
            return Err(malformed!(
                "an array of the shape {:?} is no adjacency matrix; pass --two-sided if its rows \
                 and columns are two kinds of node, or use knn if it holds features",
                array.shape
            ));
        }
    };
    let shape = Shape::new(size, 0, Weighting::of_plain(options, true)?, options)?;
    let numbers = array.floats()?;
    shape.finish(shape.dense_edges(&numbers)?, numbers.len(), options)
}

pub(crate) fn read(bytes: &[u8], request: Request) -> Result<Answer, Cause> {
    let archive = Archive::open(bytes)?;
    let members = archive.names();
    let has_matrix = |prefix: &&str| {
        ["shape", "data"].iter().all(|name| members.contains(&&*format!("{prefix}{name}")))
    };
    let mut named = match (PREFIXES.into_iter().find(has_matrix), &members[..]) {
        (Some(prefix), _) => Sparse { archive: &archive, prefix }.read(request)?,
        (None, [only]) => dense(archive.array(only)?, request)?,
        (None, _) => {
            let members = listed(&members.iter().map(|&name| name.into()).collect::<Vec<_>>());
            return Err(malformed!(
                "the arrays {members} are no matrix; save it with scipy.sparse.save_npz"
            ));
        }
    };
    let nodes = named.names.len();
    let of_nodes = |name| match archive.array(name)?.texts()? {
        texts if texts.len() == nodes => Ok(texts),
        texts => Err(malformed!(
            "the array {} has {} values for {nodes} nodes",
            shown(name),
            texts.len()
        )),
    };
    if let Some(name) = request.options.name_attribute.as_deref().filter(|&name| name != "id") {
        named.names = Names::from_distinct(of_nodes(name)?)?;
        named.summary.name_attribute = Some(name.to_owned());
    }
    let mut labels = NodeTexts::default();
    for (node, text) in
        request.label_attribute.map(of_nodes).transpose()?.iter().flatten().enumerate()
    {
        labels.set(node, text)?;
    }
    Ok((named, labels))
}

struct Sparse<'a> {
    archive: &'a Archive<'a>,
    prefix: &'static str,
}

impl<'a> Sparse<'a> {
    fn array(&self, name: &str) -> Result<Array<impl Read + use<'a>>, Cause> {
        self.archive.array(&format!("{}{name}", self.prefix))
    }

    fn has(&self, name: &str) -> bool {
        self.archive.names().contains(&&*format!("{}{name}", self.prefix))
    }

    /// An array of rows or columns. One that no id can hold becomes the largest.
    fn places(&self, name: &str) -> Result<Vec<NodeId>, Cause> {
        let place = |integer: i64| NodeId(integer.try_into().unwrap_or(u32::MAX));
        self.array(name)?.numbers(place, |_| NodeId(u32::MAX))
    }

    fn read(&self, Request { options, run, .. }: Request) -> Result<NamedGraph, Cause> {
        let layout =
            if self.has("format") { self.array("format")?.texts()?.concat() } else { "csr".into() };
        let [rows, columns] = self.array("shape")?.counts()?[..] else { return Err(damaged()) };
        let weighting = Weighting::of_plain(options, true)?;
        let shape = Shape::new([rows as u64, columns as u64], 0, weighting, options)?;
        let (are_flags, data_shape) =
            self.array("data").map(|data| (data.holds_flags(), data.shape))?;
        let (data, places) = rayon::join(
            || self.array("data")?.floats(),
            || match layout.as_str() {
                "coo" if self.has("coords") => self.places("coords"),
                "coo" => Ok([self.places("row")?, self.places("col")?].concat()),
                "dia" => Ok(Vec::new()),
                _ => self.places("indices"),
            },
        );
        let (data, places) = (data?, places?);
        run.report("reading", 1, 2)?;

        let mut entries = Vec::new();
        let mut add = |row: usize, column: usize, number| entries.push(([row, column], number));
        match (layout.as_str(), &data_shape[..]) {
            ("csr" | "csc", &[count]) if count == places.len() => {
                let is_by_row = layout == "csr";
                let offsets = self.offsets(if is_by_row { rows } else { columns }, count)?;
                // No early exit, so that the check becomes vector instructions.
                let has_no_repeats = |ends: &[usize]| {
                    let row = &places[ends[0]..ends[1]];
                    row.iter().zip(row.iter().skip(1)).fold(true, |all, (a, b)| all & (a < b))
                };
                if weighting.keeps(&data)
                    && !shape.is_two_sided
                    && offsets.windows(2).all(has_no_repeats)
                {
                    return shape.name(Graph::from_csr(
                        offsets,
                        places,
                        Some(data),
                        options.repeats,
                    )?);
                }
                for (major, ends) in offsets.windows(2).enumerate() {
                    for at in ends[0]..ends[1] {
                        let minor = places[at].index();
                        if is_by_row {
                            add(major, minor, data[at])
                        } else {
                            add(minor, major, data[at])
                        }
                    }
                }
            }
            ("coo", &[count]) if 2 * count == places.len() => {
                (0..count)
                    .for_each(|at| add(places[at].index(), places[count + at].index(), data[at]));
            }
            ("bsr", &[count, height @ (1..), width @ (1..)]) if count == places.len() => {
                for (band, ends) in self.offsets(rows / height, count)?.windows(2).enumerate() {
                    for at in ends[0] * height * width..ends[1] * height * width {
                        let column = places[at / (height * width)].index() * width + at % width;
                        if data[at] != 0.0 {
                            add(band * height + at / width % height, column, data[at]);
                        }
                    }
                }
            }
            ("dia", &[count, len]) => {
                let diagonals =
                    self.array("offsets")?.numbers(|offset| offset, |offset| offset as i64)?;
                if diagonals.len() != count {
                    return Err(damaged());
                }
                for (at, &number) in data.iter().enumerate().filter(|entry| *entry.1 != 0.0) {
                    let row = ((at % len) as i64).saturating_sub(diagonals[at / len]);
                    // A diagonal is stored at full length, with padding outside the matrix.
                    if (0..rows as i64).contains(&row) && at % len < columns {
                        add(row as usize, at % len, number);
                    }
                }
            }
            _ => return Err(damaged()),
        }
        let count = data.len();
        drop((data, places));
        shape.finish(added_up(entries, are_flags, &shape)?, count, options)
    }

    /// Where each of `rows` starts among so many `entries`.
    fn offsets(&self, rows: usize, entries: usize) -> Result<Vec<usize>, Cause> {
        let offsets = self.array("indptr")?.counts()?;
        let fits = offsets.len() == rows + 1 && offsets[0] == 0 && offsets[rows] == entries;
        if fits && offsets.is_sorted() { Ok(offsets) } else { Err(damaged()) }
    }
}

fn damaged() -> Cause {
    malformed!(
        "the arrays do not fit together as a sparse matrix; save it with scipy.sparse.save_npz"
    )
}

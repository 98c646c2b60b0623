//! Graphs from NumPy and SciPy: adjacency matrices, and arrays of edges.

use arrow_array::UInt64Array;
use arrow_array::types::Float64Type;
use gp_graph::{Graph, NodeId, SparseRows};

use super::matrix::Shape;
use super::node_texts::NodeTexts;
use crate::arrays::archive::Archive;
use crate::arrays::array::Array;
use crate::arrays::sparse;
use crate::edges;
use crate::error::{Cause, Fault, malformed};
use crate::frame::Frame;
use crate::graph::{Answer, NamedGraph, Request};
use crate::input::Content;
use crate::known::EDGE_ARRAY;
use crate::names::Names;
use crate::text::shown;
use crate::weights::Weighting;

/// What stands before `data`, `indices` and the rest: in SciPy, and in published data sets.
const PREFIXES: [&str; 3] = ["", "adj_", "adj_matrix."];

/// With `is_of_edges`, a square of two rows is no matrix.
pub(crate) fn read_array(
    array: Array,
    is_of_edges: bool,
    request: Request,
) -> Result<NamedGraph, Fault> {
    let options = request.options;
    let is_whole = array.values.data_type().is_integer();
    let (strides, count) = match array.shape[..] {
        [rows, columns] if !is_of_edges && (rows == columns || options.two_sided) => {
            let weighting = Weighting::of_plain(options, true)?;
            let shape = Shape::new([rows as u64, columns as u64], 0, weighting, options)?;
            let numbers = array.to_vec::<Float64Type>()?;
            return Ok(shape.finish(shape.dense_edges(&numbers)?, numbers.len(), options)?);
        }
        [2, count] if is_whole => ([1, count], count),
        [count, 2] if is_whole => ([2, 1], count),
        _ => {
            return Err(malformed!(
                "an array of the shape {:?} is neither an adjacency matrix, nor edges in two rows \
                 or columns of integers; use knn if it holds features, or pass --two-sided if its \
                 rows and columns are two kinds of node",
                array.shape
            )
            .into());
        }
    };
    let column = |(end, name): (usize, &str)| {
        let places = (0..count).map(|edge| (edge * strides[0] + end * strides[1]) as u64);
        Ok((
            name.into(),
            arrow_select::take::take(&array.values, &UInt64Array::from_iter_values(places), None)?,
        ))
    };
    let columns =
        ["source", "target"].into_iter().enumerate().map(column).collect::<Result<_, Cause>>()?;
    edges::read(Content::Frame(Frame::new(columns, 0)?), request)
}

pub(crate) fn read(archive: &Archive, request: Request) -> Result<Answer, Fault> {
    let (name_attribute, label_attribute) = (
        request.options.name_attribute.as_deref().filter(|&name| name != "id"),
        request.label_attribute,
    );
    let mut named = match sparse::read(archive, &PREFIXES)? {
        Some(rows) => of_rows(rows, request)?,
        None => read_array(archive.array_among(EDGE_ARRAY)?, archive.has(EDGE_ARRAY), request)?,
    };
    let [names, labels] = [name_attribute, label_attribute].map(|name| {
        name.map(|name| Ok::<_, Cause>((name, archive.array(name)?.texts()?))).transpose()
    });
    let (names, labels) = (names?, labels?);
    // Value `i` is that of the node called `i`, which an array of edges may leave out.
    let mut places = Vec::from_iter(0..named.names.len());
    if let Some((name, texts)) =
        names.iter().chain(&labels).next().filter(|_| named.summary.ends.is_some())
    {
        places =
            named.add_numbered_nodes(texts.len()).map_err(|cause| cause.within(shown(name)))?;
    }
    if let Some((name, texts)) = names.iter().chain(&labels).find(|it| it.1.len() != places.len()) {
        Err(malformed!(
            "the array {} has {} values for {} nodes",
            shown(name),
            texts.len(),
            places.len()
        ))?;
    }
    if let Some((name, texts)) = names {
        named.names = Names::from_distinct(places.iter().map(|&at| &texts[at]))?;
        named.summary.name_attribute = Some(name.into());
    }
    let mut known = NodeTexts::default();
    if let Some((_, texts)) = labels {
        places.iter().enumerate().try_for_each(|(node, &at)| known.set(node, &texts[at]))?;
    }
    Ok((named, known))
}

fn of_rows(rows: SparseRows, Request { options, .. }: Request) -> Result<NamedGraph, Cause> {
    let weighting = Weighting::of_plain(options, true)?;
    let shape =
        Shape::new([rows.offsets.len() as u64 - 1, rows.width as u64], 0, weighting, options)?;
    if weighting.keeps(&rows.values) && !shape.is_two_sided {
        let targets = rows.columns.iter().copied().map(NodeId).collect();
        let (offsets, weights) = (rows.offsets.clone(), Some(rows.values.clone()));
        let (graph, dropped) = Graph::from_csr(offsets, targets, weights, options.repeats)?;
        // The links of a symmetric matrix tell nothing more.
        if !options.keep_links || dropped.repeats == graph.edge_count() {
            return shape.name((graph, dropped));
        }
    }
    shape.finish(shape.sparse_edges(&rows)?, rows.values.len(), options)
}

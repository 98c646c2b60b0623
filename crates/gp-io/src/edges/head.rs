//! Decides from the top of an edge list whether it has a header, and what its columns mean.

use std::collections::HashSet;

use super::doubts::{check_sides, check_weights};
use super::roles::{doubtful_ends, is_length, named_weight, sure_ends};
use super::{EdgeColumns, choose_edge_columns};
use crate::columns::{find_column, has_given_names, plain_name};
use crate::error::{Fault, malformed};
use crate::table::{Head, SampleRow, Vocabulary, is_number};
use crate::text::shown;
use crate::{Cause, GraphOptions, Header, Heading, Separator};

/// Above so many names in text, or weights with decimals, a whole number stands out.
const TELLING_ROWS: usize = 10;

pub(super) struct EdgeWords<'a>(pub &'a GraphOptions);

impl Vocabulary for EdgeWords<'_> {
    fn is_header(&self, names: &[String], below: &[SampleRow]) -> bool {
        let is_like_data = |ends: [usize; 2]| {
            let stem = |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
            let stems = ends.map(|end| stem(&names[end]));
            let cells = below.iter().flat_map(|row| ends.map(|end| row.cell(end)));
            cells.map(plain_name).any(|cell| stems.contains(&stem(&cell)))
        };
        let GraphOptions { source, target, weight, .. } = self.0;
        has_given_names(names, &[source, target, weight])
            || sure_ends(names).is_some()
            || doubtful_ends(names).is_some_and(|ends| !is_like_data(ends))
    }

    fn is_header_in_comment(&self, names: &SampleRow, separator: Separator) -> bool {
        // Prose has no tabs, and a length must not pass for a similarity.
        names.cells.iter().skip(2).any(|name| separator == Separator::Tab || is_length(name))
    }
}

pub(super) fn choose(head: &mut Head, options: &GraphOptions) -> Result<EdgeColumns, Fault> {
    if head.header.is_none() && options.header == Header::Auto && starts_with_header(head)? {
        head.take_header();
    }
    let columns =
        if head.header.is_some() { by_name(head, options) } else { by_place(head, options) };
    let checked = columns.and_then(|columns| check_floats(head, columns.ends).map(|()| columns));
    let could_be_features = sure_ends(&head.plain_names()).is_none()
        && (1..head.width()).all(|column| head.is_numeric(column));
    checked.map_err(|cause| match cause {
        Cause::UnclearColumn { .. } if could_be_features => head.blame(malformed!(
            "{cause}; if the rows are features and not edges, give them to knn or --features"
        )),
        _ => head.blame(cause),
    })
}

fn distinct_cells(head: &Head, column: usize) -> HashSet<&str> {
    head.rows.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty()).collect()
}

/// Refuses ends of which one is written `7` and the other `7.0`, as pandas does after a gap.
fn check_floats(head: &Head, [source, target]: [usize; 2]) -> Result<(), Cause> {
    let is_whole = |cell: &str| cell.parse::<i64>().is_ok();
    for [wholes, floats] in [[source, target], [target, source]] {
        let is_mixed = |row: &SampleRow| {
            is_whole(row.cell(wholes)) && row.cell(floats).strip_suffix(".0").is_some_and(is_whole)
        };
        if head.rows.len() > 2 && head.rows.iter().all(is_mixed) {
            let [whole, float] = [wholes, floats].map(|at| shown(head.rows[0].cell(at)));
            return Err(malformed!(
                "one end has names like {whole} and the other like {float}, so they would never \
                 meet; save both columns as whole numbers"
            ));
        }
    }
    Ok(())
}

/// Refuses a symmetric matrix with an empty diagonal and no names on its left.
pub(super) fn check_bare_matrix(head: &Head) -> Result<(), Fault> {
    let has_names = head.rows.first().is_some_and(|top| top.cells.len() + 1 == head.rows.len())
        && (counts_columns(&head.rows[0])
            || !head.rows[0].cells.iter().any(|cell| is_number(cell)));
    let rows = &head.rows[usize::from(has_names)..];
    let is_row = |(at, row): (usize, &SampleRow)| {
        let mirrors =
            |(cell, other): (&String, &SampleRow)| is_number(cell) && cell == other.cell(at);
        row.cells.len() == rows.len()
            && row.cell(at).parse() == Ok(0.0)
            && row.cells.iter().zip(rows).all(mirrors)
    };
    if rows.len() > 2 && rows.iter().enumerate().all(is_row) {
        return Err(head.blame(malformed!(
            "this looks like an adjacency matrix; put the names of the nodes on top and on the left, \
             or pass --source and --target if it lists edges"
        )));
    }
    Ok(())
}

/// The word by which KONECT says whether a network is `sym`, `asym` or `bip`.
pub(super) fn konect_kind(head: &Head) -> Option<&str> {
    let kind = head.comments.first()?.strip_prefix('%')?.split_whitespace().next()?;
    ["sym", "asym", "bip"].contains(&kind).then_some(kind)
}

/// Whether the table is an adjacency matrix: numbers, with the same names on top and on the left.
pub(super) fn is_matrix(head: &Head) -> bool {
    let mut rows = head.header.iter().chain(&head.rows);
    let Some(top) = rows.next() else { return false };
    let names = &top.cells[1..];
    // `,0,1,2` is also what pandas writes above an edge list.
    (names.len() > 3 || names.len() > 1 && !names.iter().all(|name| is_number(name)))
        && rows.clone().nth(1).is_some()
        && rows.enumerate().all(|(at, row)| {
            names.get(at) == row.cells.first() && row.cells[1..].iter().all(|cell| is_number(cell))
        })
}

fn by_name(head: &Head, options: &GraphOptions) -> Result<EdgeColumns, Cause> {
    let headings = head.headings(|at| head.is_numeric(at) && !(at == 0 && ascends(head)));
    let columns = choose_edge_columns(&headings, options)?;
    let names = head.plain_names();
    if options.source.is_none()
        && sure_ends(&names).or_else(|| doubtful_ends(&names)).is_none()
        && names[0].is_empty()
        && columns.ends == [1, 2]
        && !head.rows.is_empty()
        && (0..names.len()).all(|at| head.is_numeric(at) == (at > 0))
    {
        return Err(malformed!(
            "this looks like a matrix with other names on top than on the left; list its entries \
             as edges, or pass --source and --target if it does"
        ));
    }
    // Only the whole column can show that it is a flag, so its name is left out here.
    if let Some(column) = columns.weight.filter(|_| named_weight(&names).is_none()) {
        check_weights("", numbers(head, column), options)?;
    }
    let cells = |at| head.rows.iter().map(|row| row.cell(at).to_owned()).collect();
    let ends = columns.ends.map(|at| Heading::new(&headings[at].name, head.is_numeric(at)));
    check_sides(ends.each_ref(), || Ok(columns.ends.map(cells)), options)?;
    Ok(columns)
}

fn by_place(head: &Head, options: &GraphOptions) -> Result<EdgeColumns, Cause> {
    let names = head.names();
    let find = |option: &Option<String>| find_column(&names, option.as_deref());
    let given = [find(&options.source)?, find(&options.target)?, find(&options.weight)?];
    let mut free = (0..names.len()).filter(|&at| !given.contains(&Some(at)));
    let [source, target, weight] = given.map(|column| column.or_else(|| free.next()));
    let ends = source.zip(target).filter(|(source, target)| source != target);
    let ends = ends.ok_or(Cause::UnclearColumn { role: "target" })?.into();
    if given[..2] == [None; 2] && names.len() > 2 && !head.is_numeric(2) {
        // In `a likes b` and `1 a b`, names recur between the third column and one other.
        let cells = [0, 1, 2].map(|column| distinct_cells(head, column));
        let meets_third = (1..=2).find(|number| !cells[number - 1].is_disjoint(&cells[2]));
        if let Some(number) = meets_third.filter(|_| cells[0].is_disjoint(&cells[1])) {
            return Err(malformed!(
                "the third column seems to hold nodes; pass --source {number} --target 3 \
                 --unweighted, or name other columns so"
            ));
        }
    }
    let weight = weight.filter(|_| !options.unweighted);
    // KONECT says that its third column is the weight and its fourth a time.
    if let Some(column) = weight.filter(|_| given[2].is_none() && konect_kind(head).is_none()) {
        if free.any(|column| head.is_numeric(column)) {
            return Err(Cause::UnclearColumn { role: "weight" });
        }
        check_weights("", numbers(head, column), options)?;
    }
    Ok(EdgeColumns { ends, weight })
}

/// The first values of a column, with NaN for any that is not written plainly.
fn numbers(head: &Head, column: usize) -> impl Iterator<Item = f64> + Clone {
    head.rows.iter().map(move |row| row.cell(column).parse().unwrap_or(f64::NAN))
}

/// Whether a row is `0,1,…`, as pandas calls columns without names.
fn counts_columns(row: &SampleRow) -> bool {
    row.cells.iter().zip(0usize..).all(|(cell, at)| *cell == at.to_string())
}

/// Whether the first column numbers the rows, as a saved index does.
fn ascends(head: &Head) -> bool {
    let values: Option<Vec<u64>> = head.rows.iter().map(|row| row.cell(0).parse().ok()).collect();
    values.is_some_and(|values| values.is_sorted_by(|a, b| a < b))
}

/// Whether a first row of unknown names is a header.
fn starts_with_header(head: &Head) -> Result<bool, Fault> {
    let Some((first, below)) = head.rows.split_first() else { return Ok(false) };
    let width = first.cells.len();
    let is_from_pandas = first.cell(0).is_empty() && width > 2 && head.is_numeric(0);
    let names_a_measure =
        first.cells.iter().skip(2).map(|cell| plain_name(cell)).any(|name| {
            ["weight", "distance", "length", "cost", "timestamp"].contains(&name.as_str())
        });
    let is_node = |cell: &str| below.iter().any(|row| row.cell(0) == cell || row.cell(1) == cell);
    if is_from_pandas || names_a_measure {
        return Ok(true);
    } else if counts_columns(first) && !below.is_empty() {
        // That is also a common first edge, so the rows below must speak against it.
        let is_text = |end| !below.iter().any(|row| is_number(row.cell(end)));
        let is_odd_weight = width == 3
            && below.iter().all(|row| row.cell(2).contains(['.', ',', 'e']))
            && (below.len() >= TELLING_ROWS || !is_node("0") && !is_node("1"));
        return match is_text(0) && is_text(1) {
            false if is_odd_weight || is_text(0) != is_text(1) && below.len() >= TELLING_ROWS => {
                Err(head.blame(Cause::UnclearHeader(first.text.clone())))
            }
            is_header => Ok(is_header),
        };
    } else if !(0..width).any(|column| head.has_text_above_numbers(column)) {
        let ends = [first.cell(0), first.cell(1)];
        let is_end = |cell: &str| ["source", "target"].contains(&cell.to_lowercase().as_str());
        if ends.into_iter().any(is_end)
            && !ends.into_iter().any(|cell| is_node(cell) || is_number(cell))
            && !below.is_empty()
            && !(2..width).any(|at| is_number(first.cell(at)))
        {
            return Err(head.blame(Cause::UnclearHeader(first.text.clone())));
        }
        return Ok(false);
    }
    // `1 2 n/a` is more likely an edge with a bad weight, and dropping it would hide that.
    if first.cells.iter().take(2).any(|cell| is_number(cell) || is_node(cell)) {
        return Err(head.blame(Cause::UnclearHeader(first.text.clone())));
    }
    Ok(true)
}

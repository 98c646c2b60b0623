//! Decides from the top of an edge list whether it has a header, and what its columns mean.

use std::collections::HashSet;

use super::doubts::{check_export, check_floats, check_sides, check_weights};
use super::roles::{EdgeColumns, choose_edge_columns, is_length, named_weight};
use crate::columns::{find_column, has_given_names};
use crate::error::{Cause, Fault, malformed};
use crate::frame::Frame;
use crate::known::{CYTOSCAPE, doubtful_ends, is_in, neo4j_parts, plain_name, sure_ends};
use crate::options::{GraphOptions, Header};
use crate::separator::Separator;
use crate::table::{Head, SampleRow, Vocabulary, is_number};

/// Above so many names in text, or weights with decimals, a whole number stands out.
const TELLING_ROWS: usize = 10;

pub(super) struct EdgeWords<'a>(pub &'a GraphOptions);

impl Vocabulary for EdgeWords<'_> {
    const IS_OF_EDGES: bool = true;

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
            || names.iter().filter(|name| is_in(CYTOSCAPE, name)).count() > 2
            || doubtful_ends(names).is_some_and(|ends| !is_like_data(ends))
    }

    fn is_header_in_comment(&self, names: &SampleRow, separator: Separator) -> bool {
        // Prose has no tabs, and a length must not pass for a similarity.
        names.cells.iter().skip(2).any(|name| separator == Separator::Tab || is_length(name))
    }
}

pub(super) fn choose(
    head: &mut Head,
    frame: Option<&Frame>,
    options: &GraphOptions,
) -> Result<EdgeColumns, Fault> {
    if head.header.is_none() && options.header == Header::Auto && starts_with_header(head)? {
        head.take_header();
    }
    let columns =
        if head.header.is_some() { by_name(head, frame, options) } else { by_place(head, options) };
    check_export(head, columns.as_ref().ok().map(|it| it.ends))
        .map_err(|cause| head.blame(cause))?;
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
    head.cells(column).filter(|cell| !cell.is_empty()).collect()
}

/// Refuses a square of numbers that looks like a matrix, but has no names that show it.
pub(super) fn check_bare_matrix(head: &Head) -> Result<(), Fault> {
    let all = Vec::from_iter(head.header.iter().chain(&head.rows));
    let Some(top) = all.first() else { return Ok(()) };
    // A matrix has zeros on its diagonal and is symmetric. Names on the left stand in for either.
    let is_matrix = |rows: &[&SampleRow], left: usize| {
        let (cell, size) = (|row: usize, column: usize| rows[row].cell(left + column), rows.len());
        let is_full = |row: &&SampleRow| {
            row.cells.len() == left + size && row.cells.iter().all(|cell| is_number(cell))
        };
        let is_hollow = || (0..size).all(|at| cell(at, at).parse() == Ok(0.0));
        let is_symmetric = || (0..size).all(|a| (0..a).all(|b| cell(a, b) == cell(b, a)));
        size > 2
            && rows.iter().all(is_full)
            && usize::from(is_hollow()) + usize::from(is_symmetric()) + left >= 2
    };
    let has_names = head.header.is_none()
        && (counts_columns(top) || !top.cells.iter().any(|cell| is_number(cell)));
    // `,0,1,2` is also what pandas writes above an edge list.
    if is_matrix(&all, 0)
        || has_names && is_matrix(&all[1..], 0)
        || names_match(head) && is_matrix(&all[1..], 1)
    {
        return Err(head.blame(malformed!(
            "this looks like an adjacency matrix; put names of the nodes that are not 0, 1, 2 on top \
             and on the left, or pass --source and --target if it lists edges"
        )));
    }
    Ok(())
}

/// The word by which KONECT says whether a network is `sym`, `asym` or `bip`.
fn konect_kind(head: &Head) -> Option<&str> {
    let kind = head.comments.first()?.strip_prefix('%')?.split_whitespace().next()?;
    ["sym", "asym", "bip"].contains(&kind).then_some(kind)
}

/// Whether the table says that its `ends` are different nodes even under one name.
pub(super) fn declares_two_sides(head: &Head, ends: [usize; 2]) -> bool {
    let [source, target] = ends.map(|end| neo4j_parts(head.names()[end]));
    konect_kind(head) == Some("bip")
        || (source.1, target.1) == ("START_ID", "END_ID") && source.2 != target.2
}

/// Whether the edges have directions, if the table says so as KONECT, SNAP, Gephi or Neo4j do.
pub(super) fn declares_directions(head: &Head) -> Option<bool> {
    let comment = head.comments.first().and_then(|line| line.split_whitespace().nth(1));
    let kind = head
        .plain_names()
        .iter()
        .position(|name| name == "type")
        .and_then(|at| head.cells(at).next());
    let roles = head.names().into_iter().map(|name| neo4j_parts(name).1);
    comment.into_iter().chain(kind).chain(roles).find_map(|word| match word {
        "asym" | "Directed" | "START_ID" => Some(true),
        "sym" | "Undirected" => Some(false),
        _ => None,
    })
}

/// Whether the table is an adjacency matrix: numbers, with the same names on top and on the left.
pub(super) fn is_matrix(head: &Head) -> bool {
    let top = head.header.iter().chain(&head.rows).next().map_or(&[][..], |top| &top.cells[1..]);
    (top.len() > 3 || top.len() > 1 && !top.iter().all(|name| is_number(name))) && names_match(head)
}

fn names_match(head: &Head) -> bool {
    let mut rows = head.header.iter().chain(&head.rows);
    let Some(top) = rows.next() else { return false };
    rows.clone().nth(1).is_some()
        && rows.enumerate().all(|(at, row)| {
            is_top_name_of(top.cell(at + 1), row.cell(0))
                && row.cells[1..].iter().all(|cell| is_number(cell))
        })
}

/// Whether a column is named after a row. R puts a point for any sign, and an `X` before a digit.
pub(super) fn is_top_name_of(top: &str, left: &str) -> bool {
    let mended = left.replace(|c: char| !c.is_alphanumeric() && c != '_', ".");
    !top.is_empty() && (top == left || top == mended || top.strip_prefix('X') == Some(&mended))
}

fn by_name(
    head: &Head,
    frame: Option<&Frame>,
    options: &GraphOptions,
) -> Result<EdgeColumns, Cause> {
    let headings =
        head.headings(|at| head.is_numeric(at) && !(at == 0 && head.index == 0 && ascends(head)));
    let columns = choose_edge_columns(&headings, options)?;
    let names = head.plain_names();
    if options.source.is_none()
        && sure_ends(&names).or_else(|| doubtful_ends(&names)).is_none()
        && names[0].is_empty()
        && head.kinds.is_empty()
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
    check_sides(head, frame, columns.ends, options)?;
    Ok(columns)
}

fn by_place(head: &Head, options: &GraphOptions) -> Result<EdgeColumns, Cause> {
    let names = head.names();
    let find = |option: &Option<String>| find_column(&names, option.as_deref());
    let given = [find(&options.source)?, find(&options.target)?, find(&options.weight)?];
    let kind = find(&options.edge_type)?;
    let mut free = (0..names.len()).filter(|&at| !given.contains(&Some(at)) && Some(at) != kind);
    let [source, target, weight] = given.map(|column| column.or_else(|| free.next()));
    let ends = source.zip(target).filter(|(source, target)| source != target);
    let ends = ends.ok_or(Cause::unclear("target", []))?.into();
    if given[..2] == [None; 2] && kind.is_none() && names.len() > 2 && !head.is_numeric(2) {
        // In `a likes b` and `1 a b`, names recur between the third column and one other.
        let cells = [0, 1, 2].map(|column| distinct_cells(head, column));
        let meets_third = (1..=2).find(|number| !cells[number - 1].is_disjoint(&cells[2]));
        if let Some(number) = meets_third.filter(|_| cells[0].is_disjoint(&cells[1])) {
            // Those options would lose any further targets.
            let has_more =
                head.rows.iter().any(|row| row.cells.iter().skip(3).any(|it| !is_number(it)));
            return Err(match has_more {
                true => malformed!(
                    "the third and later columns seem to hold nodes; if this is SIF, end its name in .sif, and otherwise give it a header"
                ),
                false => malformed!(
                    "the third column seems to hold nodes; pass --source {number} --target 3 --unweighted, or name other columns so"
                ),
            });
        }
    }
    let weight = weight.filter(|_| !options.unweighted);
    // KONECT says that its third column is the weight and its fourth a time.
    if let Some(column) = weight.filter(|_| given[2].is_none() && konect_kind(head).is_none()) {
        if free.any(|column| head.is_numeric(column)) {
            return Err(Cause::unclear("weight", []));
        }
        check_weights("", numbers(head, column), options)?;
    }
    Ok(EdgeColumns { ends, weight, kind })
}

/// The first values of a column, with NaN for any that is not written plainly.
fn numbers(head: &Head, column: usize) -> impl Iterator<Item = f64> + Clone {
    head.cells(column).map(|cell| cell.parse().unwrap_or(f64::NAN))
}

/// Whether a row is `0,1,…`, as pandas calls columns without names.
fn counts_columns(row: &SampleRow) -> bool {
    row.cells.iter().zip(0usize..).all(|(cell, at)| *cell == at.to_string())
}

/// Whether the first column numbers the rows, as a saved index does.
fn ascends(head: &Head) -> bool {
    let values: Option<Vec<u64>> = head.cells(0).map(|cell| cell.parse().ok()).collect();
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
        // `account` stands out above `A1`, `Ann` or `ann@example.org`.
        let marks: [fn(char) -> bool; 3] =
            [char::is_numeric, char::is_uppercase, |c| "@:/.".contains(c)];
        let stands_out = |end: usize| {
            let is_mark = |mark| {
                !ends.iter().any(|cell| cell.contains(mark))
                    && below.iter().all(|row| row.cell(end).contains(mark))
            };
            below.len() > 2 && marks.into_iter().any(is_mark)
        };
        if (ends.into_iter().any(is_end) || (0..2).any(stands_out))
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

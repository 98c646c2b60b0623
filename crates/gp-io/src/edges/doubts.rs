//! What the values of an edge list can say against the roles that its columns were given.

use std::collections::HashSet;

use super::roles::named_weight;
use crate::error::{Cause, malformed};
use crate::frame::values::texts;
use crate::frame::{BATCH_ROWS, Frame};
use crate::known::{CYTOSCAPE, are_two_kinds, is_in, plain_name};
use crate::names::Texts;
use crate::options::GraphOptions;
use crate::table::{Head, SampleRow, is_number};
use crate::text::shown;

/// Refuses the `numbers` of a column that became the weight for want of a better one, if they look
/// like Unix times or, under a `name`, like a flag.
pub(crate) fn check_weights(
    name: &str,
    numbers: impl Iterator<Item = f64> + Clone,
    options: &GraphOptions,
) -> Result<(), Cause> {
    let plain = plain_name(name);
    if options.weight.is_some()
        || options.weights_are.is_some()
        || options.unweighted
        || named_weight(std::slice::from_ref(&plain)).is_some()
    {
        return Ok(());
    }
    let is_time = |number: f64| {
        [1.0, 1e3, 1e6, 1e9].iter().any(|per_second| (8e8..2e9).contains(&(number / per_second)))
    };
    if numbers.clone().all(is_time)
        && let Some(time) = numbers.clone().find(|time| time % 1e6 != 0.0)
    {
        return Err(Cause::TimeOrWeight(time.to_string()));
    }
    let is_named = !(plain.is_empty() || plain == "value" || is_number(&plain));
    if is_named
        && numbers.clone().all(|number| number == 0.0 || number == 1.0)
        && numbers.clone().any(|number| number == 0.0)
    {
        return Err(malformed!(
            "{} holds only 0 and 1, so it may be a flag and not a weight; pass --unweighted to keep \
             every edge, or --weights-are similarities to drop those with 0",
            shown(name)
        ));
    }
    Ok(())
}

/// Refuses `ends` that are named like two kinds of thing, if their names could collide. Of a `frame`
/// it sees all rows.
pub(super) fn check_sides(
    head: &Head,
    frame: Option<&Frame>,
    ends: [usize; 2],
    options: &GraphOptions,
) -> Result<(), Cause> {
    let names = head.names();
    if options.two_sided || options.source.is_some() || !are_two_kinds(ends.map(|end| names[end])) {
        return Ok(());
    }
    let refuse =
        |shared: Option<&str>| shared.map_or(Ok(()), |it| Err(Cause::UnclearSides(it.into())));
    if let Some(frame) = frame {
        let mut sources = Texts::default();
        frame.each_batch(&ends[..1], BATCH_ROWS, |_, column| {
            texts(&column[0])?
                .iter()
                .flatten()
                .for_each(|name| _ = sources.intern(name.as_bytes()));
            Ok(true)
        })?;
        return frame.each_batch(&ends[1..], BATCH_ROWS, |_, column| {
            let is_source = |name: &&str| sources.find(name.as_bytes()).is_some();
            refuse(texts(&column[0])?.iter().flatten().find(is_source)).map(|()| true)
        });
    }
    let sources: HashSet<_> = head.cells(ends[0]).collect();
    // Two ranges of numbers may first meet far below these rows.
    let are_numbers = ends.iter().all(|&end| head.is_numeric(end));
    refuse(head.cells(ends[1]).find(|name| are_numbers || sources.contains(name)))
}

/// Refuses the exports of Cytoscape and Neo4j in which no choice of columns would give the edges.
pub(super) fn check_export(head: &Head, ends: Option<[usize; 2]>) -> Result<(), Cause> {
    let (written, names) = (head.names(), head.plain_names());
    let first =
        |name: &str| Some(head.rows.first()?.cell(written.iter().position(|it| *it == name)?));
    let is_of_cytoscape = ["", "shared "].into_iter().any(|shared| {
        let [name, kind] =
            ["name", "interaction"].map(|column| first(&format!("{shared}{column}")));
        name.zip(kind).is_some_and(|(name, kind)| name.contains(&format!(" ({kind}) ")))
    });
    if is_of_cytoscape
        && ends.is_none_or(|ends| ends.iter().any(|&end| is_in(CYTOSCAPE, &names[end])))
    {
        Err(malformed!(
            "this is Cytoscape's table of edges, which has the two ends only inside each edge's \
             name; export the network itself, as GraphML or SIF"
        ))
    } else if first("_labels").is_some() && first("_start") == Some("") {
        Err(malformed!(
            "this export of Neo4j's has its nodes and its relationships in one table; keep only the \
             rows that have a _start, or export it as GraphML"
        ))
    } else {
        Ok(())
    }
}

/// Refuses ends of which one is written `7` and the other `7.0`, as pandas does after a gap.
pub(super) fn check_floats(head: &Head, [source, target]: [usize; 2]) -> Result<(), Cause> {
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

//! What the values of an edge list can say against the roles that its columns were given.

use std::collections::HashSet;

use super::roles::{are_two_kinds, named_weight};
use crate::columns::plain_name;
use crate::error::malformed;
use crate::table::is_number;
use crate::text::shown;
use crate::{Cause, GraphOptions, Heading};

/// Checks the `numbers` of a column that became the weight for want of a better one. Its `name` may
/// be empty.
///
/// # Errors
/// When neither the name nor `options` calls them weights, and they look like Unix times or, under a
/// name, like a flag.
pub fn check_weights(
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

/// Refuses `ends` that are named like two kinds of thing, if their `first` cells could collide.
pub(crate) fn check_sides(
    ends: [&Heading; 2],
    first: impl FnOnce() -> Result<[Vec<String>; 2], Cause>,
    options: &GraphOptions,
) -> Result<(), Cause> {
    if options.two_sided || options.source.is_some() || !are_two_kinds(ends.map(|end| &*end.name)) {
        return Ok(());
    }
    let [sources, targets] = first()?;
    let sources: HashSet<_> = sources.into_iter().collect();
    // Two ranges of numbers may first meet far below these rows.
    let are_numbers = ends.iter().all(|end| end.is_numeric);
    let shared = targets.into_iter().find(|name| are_numbers || sources.contains(name));
    shared.map_or(Ok(()), |name| Err(Cause::UnclearSides(name)))
}

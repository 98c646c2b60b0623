//! Decides by their names which columns or attributes hold the ends and the weight.

use crate::columns::{Heading, find_column, names_of};
use crate::error::Cause;
use crate::known::{
    LENGTHS, NEVER_ENDS, NEVER_WEIGHTS, WEIGHTS, doubtful_ends, is_index, plain_name, sure_ends,
};
use crate::options::{GraphOptions, WeightsAre};

/// The columns of an edge list that are used, counted from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct EdgeColumns {
    /// Those of the source and the target.
    pub ends: [usize; 2],
    /// That of the weight, if there is one.
    pub weight: Option<usize>,
    /// That of the kind of link, if one was asked for.
    pub kind: Option<usize>,
}

impl EdgeColumns {
    pub(super) fn used(self) -> Vec<usize> {
        self.ends.into_iter().chain(self.weight).chain(self.kind).collect()
    }
}

fn has_word(name: &str, [parts, words]: [&str; 2]) -> bool {
    // A capital after a small letter starts a word.
    let (mut spaced, mut is_after_small) = (String::new(), false);
    for c in name.chars() {
        spaced.extend(
            (std::mem::replace(&mut is_after_small, c.is_lowercase()) && c.is_uppercase())
                .then_some(' '),
        );
        spaced.extend(c.to_lowercase());
    }
    spaced.split(|c: char| !c.is_alphabetic()).any(|word| {
        words.split(' ').any(|whole| word == whole)
            || parts.split(' ').any(|part| word.starts_with(part) || word.ends_with(part))
    })
}

pub(super) fn is_length(name: &str) -> bool {
    has_word(name, LENGTHS)
        || ["distance", "length"].iter().any(|part| plain_name(name).contains(part))
}

fn is_never_weight(name: &str) -> bool {
    is_length(name) || has_word(name, NEVER_WEIGHTS) || plain_name(name).contains("timestamp")
}

/// Chooses the columns of an edge list by their names, as `options` asks.
///
/// The ends are a pair of known names, or else the first two columns. The weight has a known name,
/// or is the only other numeric column. A length, a cost or a time is never taken for a similarity.
pub(super) fn choose_edge_columns(
    headings: &[Heading],
    options: &GraphOptions,
) -> Result<EdgeColumns, Cause> {
    let written = names_of(headings);
    let names: Vec<_> = written.iter().map(|name| plain_name(name)).collect();
    let find = |option: &Option<String>| find_column(&written, option.as_deref());
    let (given, given_weight) =
        ([find(&options.source)?, find(&options.target)?], find(&options.weight)?);
    let kind = find(&options.edge_type)?;
    let index = headings.iter().filter(|heading| heading.is_index).count();
    let is_saved = names.len() > 2 && is_index(&names[0]) && !names[1].is_empty();
    let columns = (index.max(is_saved.into())..names.len()).filter(|&at| Some(at) != kind);
    let weight = given_weight.or_else(|| named_weight(&names).filter(|_| names.len() > 2));

    let known = sure_ends(&names).or_else(|| doubtful_ends(&names));
    // An index holds ends only when the other columns are too few.
    let is_needed = columns.clone().filter(|&at| Some(at) != weight).count() < 2;
    let possible = (0..index).filter(|_| is_needed).chain(columns.clone());
    let unclear = |role| Cause::unclear(role, written.iter().copied());
    let end = |side: usize, other: Option<usize>, role| {
        let usual = known.into_iter().flat_map(|ends| [ends[side], ends[1 - side]]);
        let mut free =
            usual.chain(possible.clone()).filter(|&at| ![weight, other].contains(&Some(at)));
        let end = given[side].or_else(|| free.next()).filter(|&at| Some(at) != other);
        end.ok_or_else(|| unclear(role))
    };
    let source = end(0, given[1], "source")?;
    let ends = [source, end(1, Some(source), "target")?];

    let is_twice = |at: usize| names.iter().filter(|name| **name == names[at]).count() > 1;
    let is_text = |at: usize| !headings[at].is_numeric;
    let has_rival = known.is_none()
        && index > 0
        && !is_needed
        && is_text(0)
        && is_text(ends[0])
        && !is_text(ends[1]);
    if given[0].is_none()
        && (has_rival || names.len() > 2 && is_twice(ends[0]) && !is_twice(ends[1]))
    {
        return Err(unclear("source"));
    }
    let others: Vec<_> = columns.filter(|at| !ends.contains(at)).collect();
    let has_choice = known.is_none() && others.iter().any(|&at| Some(at) != weight);
    for (side, role) in ["source", "target"].into_iter().enumerate() {
        let describes_edge = names[ends[side]] == "id" || has_word(written[ends[side]], NEVER_ENDS);
        if has_choice && given[side].is_none() && describes_edge {
            return Err(unclear(role));
        }
    }
    Ok(EdgeColumns { ends, kind, weight: choose_weight(headings, &others, given_weight, options)? })
}

pub(super) fn named_weight(names: &[String]) -> Option<usize> {
    WEIGHTS.iter().find_map(|word| names.iter().position(|name| name == word))
}

/// The weight: the `given` column, or else one of the `candidates`.
pub(crate) fn choose_weight(
    headings: &[Heading],
    candidates: &[usize],
    given: Option<usize>,
    options: &GraphOptions,
) -> Result<Option<usize>, Cause> {
    let name = |at: usize| headings[at].name.as_str();
    if options.unweighted {
        return Ok(None);
    } else if let Some(at) = given {
        let is_doubtful = is_length(name(at)) || plain_name(name(at)).contains("timestamp");
        return match options.weights_are {
            None if is_doubtful => Err(Cause::LengthOrWeight(name(at).to_owned())),
            _ => Ok(given),
        };
    }
    let those = |test: &dyn Fn(usize) -> bool| -> Vec<_> {
        candidates.iter().copied().filter(|&at| test(at)).collect()
    };
    let is_distance = options.weights_are == Some(WeightsAre::Distances);
    let lengths = those(&|at| is_distance && headings[at].is_numeric && is_length(name(at)));
    let named = WEIGHTS.iter().map(|word| those(&|at| plain_name(name(at)) == *word));
    let values = those(&|at| headings[at].is_numeric && plain_name(name(at)) == "value");
    let numeric = those(&|at| headings[at].is_numeric && !is_never_weight(name(at)));
    let mut choices = [lengths].into_iter().chain(named).chain([values, numeric]);
    match choices.find(|found| !found.is_empty()).as_deref() {
        None => Ok(None),
        Some(&[only]) => Ok(Some(only)),
        Some(several) => Err(Cause::unclear("weight", several.iter().map(|&at| name(at)))),
    }
}

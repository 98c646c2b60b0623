//! Decides by their names which columns or attributes hold the ends and the weight.

use crate::columns::{find_column, is_index, names_of, plain_name};
use crate::{Cause, GraphOptions, Heading, WeightsAre};

/// Words for the two ends. Each pair may be followed by one of [`END_SUFFIXES`].
const ENDS: &[[&str; 2]] = &[["source", "target"], ["from", "to"], ["src", "dst"]];
const END_SUFFIXES: &[&str] = &["", "id", "node", "nodeid", "name"];

/// Pairs that could as well be nodes, and so name columns only when the rows below differ.
const DOUBTFUL_ENDS: &[[&str; 2]] = &[
    ["source", "destination"],
    ["src", "dest"],
    ["origin", "destination"],
    ["sender", "receiver"],
    ["sender", "recipient"],
    ["parent", "child"],
    ["head", "tail"],
    ["start", "end"],
    ["startid", "endid"],
    ["u", "v"],
    ["row", "col"],
];

/// Likewise doubtful, when followed by `1` and `2` or by `a` and `b`.
const STEMS: &[&str] = &[
    "node",
    "id",
    "nodeid",
    "vertex",
    "v",
    "protein",
    "gene",
    "user",
    "item",
    "name",
    "interactor",
];

/// Likewise doubtful, when the first two columns have two of them, with one of [`END_SUFFIXES`].
const ROLES: &str = "user person account node friend neighbor neighbour contact partner follower \
    followed followee following citing cited paper author coauthor item product movie customer bait prey";

/// Names of similarities; the first that a header has is used.
const WEIGHTS: &[&str] =
    &["weight", "weights", "edgeweight", "combinedscore", "similarity", "strength", "w"];

/// Starts or ends of words, and whole words, in the names of lengths.
const LENGTHS: [&str; 2] = [
    "dist cost duration resistance dissimilar latency delay metres meters miles seconds minutes hours",
    "len km secs mins hops rmsd divergence",
];
/// The same for other columns that are not similarities.
const NEVER_WEIGHTS: [&str; 2] = [
    "time date year price pval qval rank type label index unnamed",
    "id edgeid suid osmid key ts t hour day week month epoch created updated modified lag class \
     group layer at p fdr evalue",
];

/// Words in the names of columns that describe an edge, and so are not its ends.
const NEVER_ENDS: [&str; 2] =
    ["timestamp", "year date time suid edge edgeid interaction relation predicate"];

/// The columns of an edge list that are used, counted from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EdgeColumns {
    /// Those of the source and the target.
    pub ends: [usize; 2],
    /// That of the weight, if there is one.
    pub weight: Option<usize>,
}

fn find_pair(names: &[String], pair: [String; 2]) -> Option<[usize; 2]> {
    let [a, b] = pair.map(|word| names.iter().position(|name| *name == word));
    Some([a?, b?])
}

pub(crate) fn sure_ends(names: &[String]) -> Option<[usize; 2]> {
    END_SUFFIXES.iter().find_map(|suffix| {
        ENDS.iter().find_map(|pair| find_pair(names, pair.map(|word| format!("{word}{suffix}"))))
    })
}

pub(super) fn doubtful_ends(names: &[String]) -> Option<[usize; 2]> {
    let stemmed = STEMS.iter().flat_map(|stem| {
        [["1", "2"], ["a", "b"]].map(|pair| pair.map(|suffix| format!("{stem}{suffix}")))
    });
    let mut pairs = DOUBTFUL_ENDS.iter().map(|pair| pair.map(String::from)).chain(stemmed);
    let is_role = |name: &String| {
        ROLES
            .split_whitespace()
            .any(|role| name.strip_prefix(role).is_some_and(|rest| END_SUFFIXES.contains(&rest)))
    };
    let roles = names.get(..2).is_some_and(|ends| ends[0] != ends[1] && ends.iter().all(is_role));
    pairs.find_map(|pair| find_pair(names, pair)).or(roles.then_some([0, 1]))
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
///
/// # Errors
/// When `options` names a column that is not there, or several columns could play one role.
pub fn choose_edge_columns(
    headings: &[Heading],
    options: &GraphOptions,
) -> Result<EdgeColumns, Cause> {
    let written = names_of(headings);
    let names: Vec<_> = written.iter().map(|name| plain_name(name)).collect();
    let find = |option: &Option<String>| find_column(&written, option.as_deref());
    let (given, given_weight) =
        ([find(&options.source)?, find(&options.target)?], find(&options.weight)?);
    let has_index = names.len() > 2 && is_index(&names[0]) && !names[1].is_empty();
    let columns = usize::from(has_index)..names.len();
    let weight = given_weight.or_else(|| named_weight(&names).filter(|_| names.len() > 2));

    let known = sure_ends(&names).or_else(|| doubtful_ends(&names));
    let end = |side: usize, other: Option<usize>, role| {
        let usual = known.into_iter().flat_map(|ends| [ends[side], ends[1 - side]]);
        let mut free =
            usual.chain(columns.clone()).filter(|&at| ![weight, other].contains(&Some(at)));
        let end = given[side].or_else(|| free.next()).filter(|&at| Some(at) != other);
        end.ok_or(Cause::UnclearColumn { role })
    };
    let source = end(0, given[1], "source")?;
    let ends = [source, end(1, Some(source), "target")?];

    let is_twice = |at: usize| names.iter().filter(|name| **name == names[at]).count() > 1;
    if given[0].is_none() && names.len() > 2 && is_twice(ends[0]) && !is_twice(ends[1]) {
        return Err(Cause::UnclearColumn { role: "source" });
    }
    let others: Vec<_> = columns.filter(|at| !ends.contains(at)).collect();
    let has_choice = known.is_none() && others.iter().any(|&at| Some(at) != weight);
    for (side, role) in ["source", "target"].into_iter().enumerate() {
        let describes_edge = names[ends[side]] == "id" || has_word(written[ends[side]], NEVER_ENDS);
        if has_choice && given[side].is_none() && describes_edge {
            return Err(Cause::UnclearColumn { role });
        }
    }
    Ok(EdgeColumns { ends, weight: choose_weight(headings, &others, given_weight, options)? })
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
        Some(_) => Err(Cause::UnclearColumn { role: "weight" }),
    }
}

/// Whether two ends are named like the users and the items of a table of ratings.
pub fn are_two_kinds(ends: [&str; 2]) -> bool {
    let is_one_of = |name: &str, words: &[&str]| {
        words
            .iter()
            .any(|word| plain_name(name).strip_suffix("id").unwrap_or(&plain_name(name)) == *word)
    };
    let [who, what] = [
        &["user", "customer", "author", "actor", "reader", "buyer", "student"][..],
        &["item", "product", "movie", "paper", "film", "book", "song", "course"],
    ];
    let [a, b] = ends;
    is_one_of(a, who) && is_one_of(b, what) || is_one_of(a, what) && is_one_of(b, who)
}

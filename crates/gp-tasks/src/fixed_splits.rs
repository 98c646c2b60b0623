//! Splits that are not random: by time, or from a file.

use std::cmp::Ordering;

use gp_graph::NodeId;
use gp_io::{GivenSplit, escape_controls, read_splits};
use gp_report::counted;

use crate::error::{Result, TaskError, refusal};
use crate::evaluate::Split;
use crate::input::{Dataset, Listing};

/// The splits of a file, and what a summary says of them.
pub(crate) fn given(listing: &Listing, data: &Dataset) -> Result<(Vec<Split>, String)> {
    let (input, all) = (listing.input(data), data.labels());
    let given = read_splits(&input, data.names())?;
    let split = |GivenSplit { column, train, test, .. }: &GivenSplit| {
        let [known, hidden] = [train, test].map(|nodes| all.keeping(nodes.iter().copied()));
        for (labels, part) in [(&known, "train"), (&hidden, "test")] {
            let file = escape_controls(&input.name());
            let lack = || refusal!("{file}: {column} marks no labelled node as {part}");
            labels.known().next().ok_or_else(lack)?;
        }
        Ok(Split { known, hidden })
    };
    let line = match given.iter().any(|split| !split.validation.is_empty()) {
        true => "The splits were given; their val nodes were neither seen nor scored.",
        false => "The splits were given.",
    };
    Ok((given.iter().map(split).collect::<Result<_>>()?, line.into()))
}

/// The split that knows about this `share` of the labels, those that come first by a `column` of
/// their table. Labels of one time stay together.
pub(crate) fn by_time(column: &str, share: f64, data: &Dataset) -> Result<(Split, String)> {
    let bad = |cause: String| TaskError::BadValue { option: "split_by".into(), cause };
    let table =
        data.node_table().ok_or(bad("it needs a table of labels, given with --labels".into()))?;
    if !(share > 0.0 && share < 1.0) {
        return Err(TaskError::BadShare { share });
    }
    let (all, mut cells) = (data.labels(), table.cells(column).map_err(|it| bad(it.to_string()))?);
    cells.retain(|cell| all[cell.0].is_some());
    let unclear = |text: &str| {
        bad(format!("{text:?} is no number, and no date like 2024-03-31, so its order is unclear"))
    };
    let times = cells
        .iter()
        .map(|(node, text)| Ok((Time::of(text).ok_or_else(|| unclear(text))?, *node, text)));
    let mut times: Vec<(Time, NodeId, &String)> = times.collect::<Result<_>>()?;
    times.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));
    if let (Some((Time::Number(_), _, number)), Some((Time::Date(_), _, date))) =
        (times.first(), times.last())
    {
        return Err(bad(format!("the column has both numbers and dates: {number:?} and {date:?}")));
    }
    // A node that is listed twice was known from the first time.
    let mut is_listed = vec![false; all.node_count()];
    times.retain(|time| !std::mem::replace(&mut is_listed[time.1], true));

    let cuts = (1..times.len()).filter(|&cut| times[cut - 1].0 != times[cut].0);
    let cut = cuts.min_by_key(|&cut| cut.abs_diff((share * times.len() as f64).round() as usize));
    let cut = cut.ok_or(bad("the labels do not have two different times".into()))?;
    let [known, hidden] =
        [&times[..cut], &times[cut..]].map(|part| all.keeping(part.iter().map(|it| it.1)));
    let mut line = format!(
        "Labels up to {} predicted those from {}; --train moves that line. All edges and features \
         were used, whatever their time.",
        escape_controls(times[cut - 1].2),
        escape_controls(times[cut].2),
    );
    if let timeless @ 1.. = all.known_count() - times.len() {
        line += &format!(" Left out {} with no time.", counted(timeless, "label"));
    }
    Ok((Split { known, hidden }, line))
}

#[derive(PartialEq, PartialOrd)]
enum Time {
    Number(f64),
    /// The year, the month, and any further numbers down to the second.
    Date(Vec<u64>),
}

impl Time {
    fn of(text: &str) -> Option<Self> {
        if let Ok(number) = text.parse::<f64>() {
            return number.is_finite().then_some(Self::Number(number));
        }
        let parts =
            Vec::from_iter(text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()));
        let has_words = text.contains(|c: char| c.is_alphabetic() && !"TZUCQW".contains(c));
        let is_date =
            parts.len() > 1 && parts[0].len() == 4 && text.starts_with(parts[0]) && !has_words;
        let numbers = parts.iter().take(6).map(|part| part.parse().ok());
        numbers.collect::<Option<_>>().filter(|_| is_date).map(Self::Date)
    }
}

//! From a list, some sets or the labels to the seeds of a ranking.

use gp_graph::{ClassId, Run};
use gp_io::{Members, escape_controls, read_seeds, read_sets};
use gp_model::Seeds;
use gp_report::{counted, grouped};

use super::Rank;
use crate::error::{Result, refusal};
use crate::input::Dataset;
use crate::input::summary::{ignored, listed};
use crate::note::{Note, Topic, Warning};

const STRANGERS_SHOWN: usize = 30;
const OTHERS_SHOWN: usize = 5;

/// At least one set, each with at least one seed.
pub(super) struct Sets {
    pub names: Vec<String>,
    pub seeds: Vec<Seeds>,
}

impl Sets {
    /// Adds to the `notes` how they were understood.
    pub fn of(rank: &Rank, data: &Dataset, notes: &mut Vec<Note>, run: &Run) -> Result<Self> {
        let sets = match rank.seeds.as_ref().or(rank.sets.as_ref()) {
            None => Self::of_labels(rank.positive.as_deref(), data, notes)?,
            Some(listing) => {
                let input = listing.input(data);
                let members = match rank.sets {
                    Some(_) => read_sets(&input, data.names(), run),
                    None => read_seeds(&input, data.names()),
                };
                if data.labels().known_count() > 0 && !data.has_captions() {
                    let text =
                        "The labels were not used; --positive takes seeds and negatives from them.";
                    notes.push(Warning::UnusedOptions.says(text));
                }
                let file = escape_controls(&input.name());
                Self::of_members(members?, rank.sets.is_some(), notes)
                    .ok_or(refusal!("{file}: there is no seed; list some nodes of the graph"))?
            }
        };
        let (graph, known) =
            (data.graph(), |it: &Seeds| it.positives().len() + it.negatives().len());
        if sets.seeds.iter().all(|seeds| known(seeds) == graph.node_count()) {
            let kind = if sets.seeds[0].negatives().is_empty() { "a seed" } else { "labelled" };
            return Err(refusal!("every node is {kind}, so none is left to rank"));
        }
        if let [seeds] = &sets.seeds[..] {
            let lone = seeds
                .positives()
                .iter()
                .filter(|seed| graph.degree(seed.0) == 0 && !data.has_row(seed.0));
            let lone = Vec::from_iter(lone.map(|seed| data.quoted(seed.0)));
            let (is_all, names) =
                (lone.len() == seeds.positives().len(), listed(lone.into_iter(), OTHERS_SHOWN));
            if is_all {
                let text = format!("No seed has an edge, so no node is near one: {names}.");
                notes.push(Warning::LabelsInNoEdge.says(text));
            } else if !names.is_empty() {
                notes.push(
                    Topic::Input
                        .says(format!("Seeds without an edge, which reach no node: {names}.")),
                );
            }
        }
        Ok(sets)
    }

    fn of_labels(positive: Option<&str>, data: &Dataset, notes: &mut Vec<Note>) -> Result<Self> {
        let class = match (positive, data.classes()) {
            (Some(_), []) => {
                return Err(refusal!("--positive needs --labels, with at least one label"));
            }
            (None, []) => {
                return Err(refusal!("give --seeds, --sets, or --labels with --positive"));
            }
            (Some(name), _) => data.class("positive", name)?,
            (None, [_]) => ClassId::new(0),
            (None, [first, ..]) => {
                return Err(refusal!(
                    "name the class to look for with --positive, such as {first:?}"
                ));
            }
        };
        let those = |are: bool| {
            data.labels().known().filter(move |it| (it.1 == class) == are).map(|it| it.0)
        };
        let (seeds, name) =
            (Seeds::new(those(true)).with_negatives(those(false)), &data.classes()[class]);
        seeds.positives().first().ok_or(refusal!("no node has the label {name:?}"))?;
        notes.push(Topic::Input.says(format!(
            "Seeds: {} of class \"{}\", with {}.",
            counted(seeds.positives().len(), "node"),
            escape_controls(name),
            counted(seeds.negatives().len(), "known negative"),
        )));
        Ok(Self { names: vec![name.clone()], seeds: vec![seeds] })
    }

    fn of_members(members: Members, are_sets: bool, notes: &mut Vec<Note>) -> Option<Self> {
        let Members { sets, strangers, weight, layout, .. } = members;
        let rows = sets.iter().flat_map(|set| &set.1);
        let (all, weightless) = (rows.clone().count(), rows.filter(|row| row.1 == 0.0).count());
        let sets = sets.into_iter().map(|(name, rows)| (name, Seeds::weighted(rows)));
        let (sets, empty): (Vec<_>, Vec<_>) = sets.partition(|set| !set.1.positives().is_empty());
        let sizes = sets.iter().map(|set| set.1.positives().len());
        let (least, most, total) =
            (sizes.clone().min()?, sizes.clone().max()?, sizes.sum::<usize>());

        let mut line = match (are_sets, least < most) {
            (false, _) => format!("Seeds: {}", counted(total, "node")),
            (true, false) => {
                format!("Sets: {}, with {}", grouped(sets.len()), counted(most, "seed"))
            }
            (true, true) => {
                format!("Sets: {}, with {least} to {}", grouped(sets.len()), counted(most, "seed"))
            }
        };
        line += &weight.map_or(".".into(), |column| format!(", weighted by {column}."));
        line += &ignored(&layout);
        if let repeats @ 1.. = all - weightless - total {
            line += &format!(" Merged {}.", counted(repeats, "repeat"));
        }
        if weightless > 0 {
            line += &format!(" Left out {} of weight 0.", counted(weightless, "row"));
        }
        notes.push(Topic::Input.says(line));

        let quoted = |name: &String| format!("\"{}\"", escape_controls(name));
        if !strangers.is_empty() {
            let names = listed(strangers.iter().map(quoted), STRANGERS_SHOWN);
            let text =
                format!("Skipped {} not in the graph: {names}.", counted(strangers.len(), "seed"));
            notes.push(Warning::SkippedSeeds.says(text));
        }
        if !empty.is_empty() {
            let names = listed(empty.iter().map(|set| quoted(&set.0)), OTHERS_SHOWN);
            let text = format!(
                "Skipped {} with no seed in the graph: {names}.",
                counted(empty.len(), "set")
            );
            notes.push(Warning::SkippedSeeds.says(text));
        }
        let (names, seeds) = sets.into_iter().unzip();
        Some(Self { names, seeds })
    }
}

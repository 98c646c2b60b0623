//! From declared options to clap's arguments, and from what was typed back to the options.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, ValueParser};
use clap::{Arg, ArgAction, ArgMatches};
use gp_tasks::options::{Declared, Given, Kind, Options};
use gp_tasks::{GraphReading, LabelReading, Neighbors, Source};

/// An argument for each of `options`.
pub fn of(options: &dyn Options) -> Vec<Arg> {
    let argument =
        |Declared { name, value_name, default, help, heading, kind, is_list, choices }| {
            let plain =
                Arg::new(name).long(name.replace('_', "-")).help(help).help_heading(heading);
            let choice = |&(name, help): &(&'static str, &'static str)| match help {
                "" => PossibleValue::new(name),
                _ => PossibleValue::new(name).help(help),
            };
            let argument = match kind {
                Kind::Flag => plain.action(ArgAction::SetTrue),
                _ if choices.is_empty() => plain.value_parser(ValueParser::os_string()),
                _ => plain.value_parser(PossibleValuesParser::new(choices.iter().map(choice))),
            };
            let argument = match is_list {
                true => argument.action(ArgAction::Append).value_delimiter(','),
                false => argument,
            };
            match (name, kind) {
                ("standardize", _) => argument.visible_alias("standardise"),
                (_, Kind::Flag) => argument,
                ("neighbors", _) => argument.value_name(value_name).short('k'),
                ("unknown", _) => argument.value_name(value_name).allow_hyphen_values(true),
                _ => argument
                    .value_name(value_name)
                    .default_value(default)
                    .allow_negative_numbers(true),
            }
        };
    options.declared().into_iter().map(argument).collect()
}

/// Sets those of `options` that were typed.
pub fn set(options: &mut dyn Options, typed: &ArgMatches) -> Result<()> {
    for Declared { name, kind, .. } in options.declared() {
        let texts = Vec::from_iter(
            typed.try_get_raw(name).ok().flatten().into_iter().flatten().map(OsString::from),
        );
        if !texts.is_empty() && (kind != Kind::Flag || typed.get_flag(name)) {
            options.set(name, &Given::Texts(texts))?;
        }
    }
    Ok(())
}

/// The value of the argument `name` as a path, if the command has it and it was given.
pub fn path(typed: &ArgMatches, name: &str) -> Option<PathBuf> {
    typed.try_get_raw(name).ok()??.next().map(PathBuf::from)
}

/// An option that takes the path of a file.
pub fn file(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name("FILE").value_parser(ValueParser::os_string()).help(help)
}

/// The arguments that say where the data is and how to read it, with or without `labels`.
pub fn of_source(labels: Option<Arg>) -> Vec<Arg> {
    const GRAPH: &str = "An edge list (source, target and, if any, a weight), or GraphML, GEXF, GML, \
                         Pajek, SIF, Matrix Market, METIS, DIMACS, npz or Parquet; - is standard input";
    let graph =
        file("graph", GRAPH).long(None).value_name("GRAPH").required_unless_present("features");
    let features = file(
        "features",
        "In place of GRAPH, a row of numbers for each node, to be joined as `knn` does",
    );
    let reading = labels.as_ref().map_or(Vec::new(), |_| of(&LabelReading::default()));
    let files = [graph, features.conflicts_with("graph").help_heading("Features")]
        .into_iter()
        .chain(labels);
    [files.collect(), of(&GraphReading::default()), reading, of(&Neighbors::default())].concat()
}

pub fn source(typed: &ArgMatches) -> Result<Source> {
    let (features, labels) = (path(typed, "features"), path(typed, "labels"));
    let (is_features, path) =
        (features.is_some(), features.or(path(typed, "graph")).unwrap_or_default());
    let mut source = Source { path, is_features, labels, ..Source::default() };
    set(&mut source.reading, typed).and(set(&mut source.label_reading, typed))?;
    set(&mut source.neighbors, typed)?;
    Ok(source)
}

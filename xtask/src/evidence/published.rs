//! The splits that papers use, in each set's `splits.tsv.gz`.

use anyhow::Result;
use gp_graph::Run;
use gp_io::{Input, LabelOptions, NamedGraph, read_labels};
use gp_tasks::METHODS;

use super::set::Set;
use super::{Study, mean};

/// The set, its number of splits, whether the validation labels are known too, and the target.
const CASES: [(&str, usize, bool, f64); 8] = [
    ("cora", 1, false, 84.0),
    ("citeseer", 1, false, 73.0),
    ("pubmed", 1, false, 80.5),
    ("amazon-photo", 1, true, 96.5),
    ("coauthor-cs", 1, true, 96.5),
    ("chameleon", 10, true, 46.0),
    ("minesweeper", 10, true, 96.0),
    ("tolokers", 10, true, 86.0),
];

pub fn run(study: &mut Study) -> Result<()> {
    for (name, splits, with_validation, target) in CASES {
        let set = Set::read(study.data, name)?;
        let (data, input) = (&set.data, Input::Path(study.data.join(name).join("splits.tsv.gz")));
        let predictor = data.predictor(&METHODS[0], &Default::default(), &Run::default())?;
        let score = |split: usize| {
            let mut named = NamedGraph::new((**data.graph()).clone(), data.names().clone());
            let [node_column, label_column] = [1, split + 2].map(|it| Some(it.to_string()));
            let options = LabelOptions {
                header: gp_io::Header::Yes,
                node_column,
                label_column,
                ..Default::default()
            };
            let parts = read_labels(&input, &options, &mut named)?;
            let of = |wanted: &[&str]| {
                let own = parts.labels.known().filter(|it| wanted.contains(&&*parts.classes[it.1]));
                data.labels().keeping(own.map(|it| it.0))
            };
            set.score_of(
                &*predictor,
                &of(&["train", "val"][..1 + usize::from(with_validation)]),
                &of(&["test"]),
            )
        };
        let found = mean((0..splits).map(score).collect::<Result<Vec<_>>>()?);
        study.targets.check(&format!("{name}: {found:.1}, at least {target}"), found >= target);
    }
    Ok(())
}

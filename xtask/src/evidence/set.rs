//! A real set, read as the command line reads it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use gp_batch::{Prediction, Predictor};
use gp_graph::{Labels, Run, Seed};
use gp_tasks::{Dataset, LabelUse, METHODS, Source, Training};

/// The sets with features. Constants were chosen on the first ten.
pub const WITH_FEATURES: [&str; 15] = [
    "amherst",
    "blog-users",
    "books",
    "chameleon",
    "citeseer",
    "coauthor-cs",
    "cora",
    "german-credit",
    "minesweeper",
    "pubmed",
    "actor",
    "amazon-photo",
    "cora-text",
    "facebook-pages",
    "tolokers",
];
pub const APART: usize = 10;

/// Those of two classes that are customarily scored by the area under the ROC curve.
const BY_AUC: [&str; 3] = ["books", "minesweeper", "tolokers"];

pub struct Set {
    pub name: &'static str,
    pub source: Source,
    pub data: Dataset,
}

/// The file in `folder` that has one of these `names`.
fn file(folder: &Path, names: [&str; 2]) -> Option<PathBuf> {
    names.into_iter().map(|name| folder.join(name)).find(|path| path.exists())
}

impl Set {
    /// With all the evidence that it has.
    pub fn read(data: &Path, name: &'static str) -> Result<Self> {
        Self::read_as(data, name, |_| {})
    }

    /// The same after a `change` to how it is read.
    pub fn read_as(
        data: &Path,
        name: &'static str,
        change: impl FnOnce(&mut Source),
    ) -> Result<Self> {
        let folder = data.join(name);
        let mut source = Source {
            path: file(&folder, ["edges.tsv", "edges.tsv.gz"]).unwrap_or_default(),
            features: file(&folder, ["features.npz", "features.csv.gz"]),
            labels: Some(folder.join("labels.tsv")),
            ..Source::default()
        };
        change(&mut source);
        Ok(Self { name, data: source.read(LabelUse::Classes, &Run::default())?, source })
    }

    pub fn is_by_auc(&self) -> bool {
        BY_AUC.contains(&self.name)
    }

    /// The known labels of a trial.
    pub fn draw(&self, training: Training, trial: usize, seed: Seed) -> Result<Labels> {
        Ok(training.draw(self.data.labels(), seed.child(self.name, trial))?)
    }

    /// The default method's score from the `known` labels, on the others.
    pub fn ours(&self, known: &Labels) -> Result<f64> {
        let run = &Run::default();
        let predictor = self.data.predictor(&METHODS[0], &Default::default(), run)?;
        self.score_of(&*predictor, known, &self.hidden(known))
    }

    pub fn hidden(&self, known: &Labels) -> Labels {
        let all = self.data.labels();
        all.keeping(all.known().map(|label| label.0).filter(|&node| known[node].is_none()))
    }

    /// Its accuracy or its AUC on the `tested` labels, in points.
    pub fn score_of(
        &self,
        predictor: &dyn Predictor,
        known: &Labels,
        tested: &Labels,
    ) -> Result<f64> {
        let found = predictor.predict(self.data.graph(), known, &Run::default())?;
        let right = tested.known().filter(|&(node, class)| found.label(node) == class);
        let accuracy = right.count() as f64 / tested.known_count() as f64;
        Ok(100.0 * if self.is_by_auc() { auc(&found, tested) } else { accuracy })
    }
}

/// The chance that a node of the second class scores above one of the first.
fn auc(found: &Prediction, tested: &Labels) -> f64 {
    let [mut lower, higher] = [0, 1].map(|side| {
        let own = tested.known().filter(|label| label.1.index() == side);
        Vec::from_iter(own.map(|label| found.probabilities(label.0)[1]))
    });
    lower.sort_by(f32::total_cmp);
    let twice = |score: &f32| {
        lower.partition_point(|it| it < score) + lower.partition_point(|it| it <= score)
    };
    higher.iter().map(twice).sum::<usize>() as f64 / (2 * lower.len() * higher.len()) as f64
}

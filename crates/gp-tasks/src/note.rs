//! What a task says besides its table.

use std::fmt;

use gp_model::{Expectation, Expected};

/// One line of a summary.
#[derive(Debug, Clone, PartialEq)]
pub struct Note {
    /// What it is about, with its figure if it has one.
    pub topic: Topic,
    /// Its sentences. They spell an option as the command line does.
    pub text: String,
}

/// What a [`Note`] is about.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Topic {
    /// How the input was understood.
    Input,
    /// What the task did.
    Result,
    /// The accuracy to expect.
    ExpectedAccuracy(Expectation),
    /// The recall and the precision to expect of a ranking.
    ExpectedRecall(Expected),
    /// The confidence from which a node gets further classes.
    Threshold(f64),
    /// The limit on the mistakes of a walk.
    MergingDegree(usize),
    /// The error of the resistances; 0 when they are exact.
    Epsilon(f64),
    /// Something that may make the result worthless.
    Warning(Warning),
}

/// A reason to doubt a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// One column of features alone decides the neighbours.
    DominantFeature,
    /// A class is called what other programs write for a missing label.
    UnknownMarker,
    /// Two nodes, or two classes, have names that a reader would take for one.
    LookAlikes,
    /// The features seem to be those of another graph.
    ForeignFeatures,
    /// A column of features repeats the known labels.
    CopiesLabel,
    /// Most labelled nodes are in no edge.
    LabelsInNoEdge,
    /// The held-out labels show no lead over guessing the commonest class.
    NoBetterThanGuessing,
    /// A part of the graph has so few labels that it may be of another class.
    UnlabelledRegion,
    /// Some options had no effect.
    UnusedOptions,
    /// Some candidates are not in the graph.
    SkippedCandidates,
    /// Some seeds are not in the graph.
    SkippedSeeds,
    /// There are too few seeds to test a ranking on.
    TooFewSeeds,
    /// Held-out seeds rank no higher than chance would have them.
    NoCloserThanChance,
}

impl Topic {
    pub(crate) fn says(self, text: impl Into<String>) -> Note {
        Note { topic: self, text: text.into() }
    }
}

impl Warning {
    pub(crate) fn says(self, text: impl Into<String>) -> Note {
        Topic::Warning(self).says(text)
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_warning = matches!(self.topic, Topic::Warning(_));
        write!(f, "{}{}", if is_warning { "Warning: " } else { "" }, self.text)
    }
}

/// A share as a whole percentage, which is never 100% unless it is exactly that.
pub(crate) fn percent(share: f64) -> String {
    if (0.99..1.0).contains(&share) {
        format!("{:.1}%", (share * 1000.0).floor() / 10.0)
    } else {
        format!("{:.0}%", share * 100.0)
    }
}

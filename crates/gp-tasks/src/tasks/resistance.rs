//! `resistance`

use gp_graph::Run;
use gp_io::{Header, read_pairs};
use gp_report::counted;
use gp_resistance::{Answer, ResistanceError, Source};

use crate::error::{Result, refusal};
use crate::input::{Dataset, LabelUse};
use crate::note::{Note, Topic};
use crate::options::{Nodes, exclusive, needs, options};
use crate::resistance::Precision;
use crate::table::{Column, Table};
use crate::task::{Outcome, Task};

options! {
    /// Compute effective resistances, of every edge or of given pairs
    ///
    /// Weights are conductances. The resistance is 0 from a node to itself, and inf between components.
    /// Results are exact, but for all the edges of a large, well connected graph. Those are estimated as
    /// with --epsilon 0.05, and the summary says so.
    ///
    /// Examples:
    ///   graphpredict resistance edges.tsv
    ///   graphpredict resistance edges.tsv --pairs pairs.tsv
    ///   graphpredict resistance edges.tsv --epsilon 0.1 --output resistances.tsv
    Resistance {
        /// Rows of two nodes [default: every edge]
        pairs: Option<Nodes> as "FILE",
        /// Never estimate; refuse a graph that is too large
        exact: bool,
        /// Allow an error where that is quicker. With 99% certainty for all rows at once, weight ×
        /// resistance of an edge is within E, or the resistance of a pair within a share E of itself
        epsilon: Option<f64> as "E",
        /// Like --header, for the file of pairs alone
        pairs_header: Option<Header> as "HEADER"
    }
}

impl Resistance {
    fn precision(&self) -> Precision {
        self.epsilon
            .map_or(if self.exact { Precision::Exact } else { Precision::Best }, Precision::Within)
    }
}

impl Task for Resistance {
    fn labels(&self) -> LabelUse {
        LabelUse::None
    }

    fn check(&self) -> Result<()> {
        exclusive(&[("exact", self.exact), ("epsilon", self.epsilon.is_some())])?;
        needs(&[("pairs_header", self.pairs_header.is_some())], ("pairs", self.pairs.is_some()))?;
        Ok(self.precision().accuracy().map(drop)?)
    }

    fn work(&self, data: &Dataset, mut notes: Vec<Note>, run: &Run) -> Result<Outcome> {
        let header = self.pairs_header.or(data.header).unwrap_or_default();
        let pairs: Vec<_> = match &self.pairs {
            Some(Nodes::File(path)) => read_pairs(&data.input(path), header, data.names())?,
            Some(Nodes::Ids(ends)) => ends.as_chunks().0.iter().map(|&[a, b]| (a, b)).collect(),
            None => data.graph().edges().map(|edge| (edge.source, edge.target)).collect(),
        };
        let found = self.precision().resistances(
            data.graph(),
            self.pairs.as_ref().map(|_| &pairs[..]),
            run,
        );
        let Answer { value, source } = found.map_err(|error| match error {
            ResistanceError::TooMuchFill { .. } => refusal!("{error} (see --epsilon and --pairs)"),
            error => error.into(),
        })?;
        let epsilon = if source == Source::Exact { 0.0 } else { self.precision().epsilon() };
        let estimated = |how, what| {
            format!("estimated {how}. With 99% certainty, every {what} is within {epsilon}")
        };
        let quality = match source {
            Source::Exact => "exact".into(),
            Source::Trees => estimated("from random trees", "weight × resistance"),
            Source::Projection => estimated("by projection", "relative error"),
        };
        let rows = counted(pairs.len(), if self.pairs.is_some() { "pair" } else { "edge" });
        notes.push(Topic::Epsilon(epsilon).says(format!("Resistances: {rows}, {quality}.")));
        Ok(Outcome::new(Table::of_edges(pairs, ("resistance", Column::Numbers(value))), notes))
    }
}

//! `audit`

use gp_graph::Run;
use gp_report::counted;

use crate::audit::findings;
use crate::error::Result;
use crate::input::{Dataset, LabelUse};
use crate::note::{Note, Topic};
use crate::options::options;
use crate::table::{Column, Table, each};
use crate::task::{Outcome, Task};

options! {
    /// List the known labels that the rest of the graph contradicts, worst first
    ///
    /// Each label is judged by a prediction that has not seen it. `confidence` is the probability of the
    /// suggested class. `suspicion` is the likeliest other class's share of its own probability and the
    /// label's; above 0.5, the label is contradicted. It ranks labels, and is not the chance of an error.
    ///
    /// Examples:
    ///   graphpredict audit edges.tsv --labels known.tsv
    ///   graphpredict audit edges.tsv --labels known.tsv --all --output audit.csv
    Audit {
        /// Also list the labels that the graph agrees with
        all: bool
    }
}

impl Task for Audit {
    fn labels(&self) -> LabelUse {
        LabelUse::Classes
    }

    fn uses_evidence(&self) -> bool {
        true
    }

    fn work(&self, data: &Dataset, mut notes: Vec<Note>, run: &Run) -> Result<Outcome> {
        let (mut rows, sizes) = (findings(&*data.model(run)?, run)?, data.labels().class_sizes());
        let contradicted = rows.iter().filter(|row| row.is_contradicted());
        let [judged, wrong] =
            [rows.len(), contradicted.clone().count()].map(|it| counted(it, "label"));
        let mut line = format!("Judged {judged}. The graph contradicts {wrong}.");
        if let alone @ 1.. = contradicted.filter(|row| sizes[row.label] == 1).count() {
            let classes = counted(alone, "class");
            line +=
                &format!(" That includes {classes} with one label, which no other can back up.");
        }
        if let unjudged @ 1.. = data.labels().known_count() - rows.len() {
            let labels = counted(unjudged, "label");
            line += &format!(" Left out {labels} with no connected label to be judged by.");
        }
        notes.push(Topic::Result.says(line));
        rows.retain(|row| self.all || row.is_contradicted());
        let columns = [
            ("node", Column::Nodes(each(&rows, |row| row.node))),
            ("label", Column::Classes(each(&rows, |row| row.label))),
            ("suggested", Column::Classes(each(&rows, |row| row.suggested))),
            ("confidence", Column::Probabilities(each(&rows, |row| row.confidence))),
            ("suspicion", Column::Probabilities(each(&rows, |row| row.suspicion))),
        ];
        Ok(Outcome::new(Table::of(columns), notes))
    }
}

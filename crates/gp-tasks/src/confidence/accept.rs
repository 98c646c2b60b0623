//! `--accept`

use gp_batch::Prediction;
use gp_graph::Labels;
use gp_model::{Acceptance, FairSample, Sampling};
use gp_report::{counted, grouped};

use crate::error::Result;
use crate::input::Dataset;
use crate::note::{Note, Topic};

/// Whether each row of `prediction` is accepted at this `precision`, and a line on why. `blind`
/// predicts in the same way from fewer labels.
pub(crate) fn accepted(
    data: &Dataset,
    prediction: &Prediction,
    precision: f64,
    blind: impl FnOnce(&Labels) -> Result<Prediction>,
) -> Result<(Vec<bool>, Note)> {
    let (graph, known) = (&**data.graph(), data.labels());
    let Acceptance { accepted, sampling, tested, .. } =
        Acceptance::of(graph, known, prediction, precision, blind)?;
    let share = format!("{}%", (precision * 1e8).round() / 1e6);
    let labels = counted(tested, "label");
    let test = match sampling {
        Sampling::Fair => format!("a test on {labels} of the fair sample"),
        _ => format!("a test on {labels}"),
    };
    let rows = graph.node_count() - known.known_count();
    let text = match accepted.iter().filter(|&&it| it).count() {
        _ if rows == 0 => "Accepted no row, since every label is known.".into(),
        0 => {
            let cause = match tested == 0 {
                true => "the labels do not look like a random draw".into(),
                false => format!("{test} cannot show that {share} are right"),
            };
            let needed = Acceptance::labels_needed(prediction, precision);
            format!("Accepted no row: {cause}. {}", advice(needed, tested, known))
        }
        count => format!(
            "Accepted {} of {}. With 90% certainty at least {share} of them are right, by {test}{}.",
            grouped(count),
            counted(rows, "predicted row"),
            if sampling == Sampling::Fair {
                ""
            } else {
                ", provided that all were drawn at random"
            },
        ),
    };
    Ok((accepted, Topic::Result.says(text)))
}

/// How many more labels would do, if a test has so many and has `needed` about so many.
fn advice(needed: Option<usize>, tested: usize, known: &Labels) -> String {
    // A test that has failed by chance takes more than a few further labels to pass.
    let needed = needed.map(|needed| needed.max(tested + tested / 2));
    // At most half of all labels test.
    let more = needed.map(|needed| {
        let fair = needed.saturating_sub(FairSample::among(known).nodes().len());
        fair.max((2 * needed).saturating_sub(known.known_count())).next_multiple_of(10).max(10)
    });
    match more.filter(|&more| more < known.node_count() - known.known_count()) {
        Some(more) => format!(
            "About {} more labels, drawn at random, would do: select --fair 1 --budget {more} lists them.",
            grouped(more),
        ),
        None => {
            "Too few rows are that sure for any number of labels to show it; ask for less.".into()
        }
    }
}

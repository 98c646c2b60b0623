//! The page and the picture of a prediction.

use std::fmt;

use gp_graph::{Basis, ClassId, NodeId, Run};
use maud::{Markup, html};
use rayon::prelude::*;

use crate::chart::{Axis, Chart};
use crate::explorer::{class_table, explorer, key_entry};
use crate::marks::{Mark, Ranking};
use crate::network::check_classes;
use crate::page::{card, page};
use crate::picture::{Look, Picture};
use crate::poster::{Entry, poster};
use crate::text::{counted, percent, px};
use crate::{Captioned, Heading, ReportError};

const BINS: usize = 20;
const LEAST_SURE: usize = 30;

/// The label of one node.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Answer {
    /// Its class.
    pub class: ClassId,
    /// The probability that the class is right.
    pub confidence: f32,
    /// Where the class comes from.
    pub basis: Basis,
}

/// The page of a prediction: the graph, class sizes, confidences, the least sure nodes, a search.
///
/// # Errors
/// When an answer's class has no name, or the job is cancelled.
pub fn predict_page<'a, 'name: 'a>(
    heading: &Heading,
    network: impl Into<Captioned<'a, 'name>>,
    answer: &dyn Fn(NodeId) -> Answer,
    run: &Run,
) -> Result<String, ReportError> {
    let prediction = Prediction::new(network.into(), answer, run)?;
    let Prediction { answers, picture, known, predicted } = &prediction;
    let order = prediction.least_sure_first();
    let unknown = &order[..predicted.iter().sum()];
    let key = html! {
        (key_entry(&[Look::KNOWN], Mark::KEY, "known"))
        (key_entry(&shades(), Mark::KEY, "predicted: 25%, 50%, 75% and 100% sure"))
    };
    let sidebar = html! {
        (class_table(picture, known, Some(predicted)))
        @if !unknown.is_empty() { (prediction.histogram(unknown)) }
    };
    let describe = |node: NodeId| (Some(answers[node].class), Status::of(answers[node]));
    let body = html! {
        (explorer(picture, key, sidebar, (order.iter().copied(), "the least sure"), describe))
        @if !unknown.is_empty() { (prediction.least_sure(unknown)) }
    };
    Ok(page("predict", heading, body))
}

/// The picture of [`predict_page`] with a legend, as an SVG document without script, style or ids.
///
/// # Errors
/// As for [`predict_page`].
pub fn predict_svg<'a, 'name: 'a>(
    network: impl Into<Captioned<'a, 'name>>,
    answer: &dyn Fn(NodeId) -> Answer,
    run: &Run,
) -> Result<String, ReportError> {
    let Prediction { answers, picture, .. } = Prediction::new(network.into(), answer, run)?;
    let [.., solid] = shades();
    let shade = |it: Look| Entry::dot(it, Mark::KEY, &format!("{}% sure", 100.0 * it.confidence));
    let mut key = vec![Entry::dot(Look::KNOWN, Mark::KEY, "known")];
    key.extend(shades().into_iter().rev().map(shade));
    Ok(poster(&picture, &[Entry::classes(&picture, solid), key], |node| {
        let answer = answers[node];
        format!("{}, {}", picture.network.class_name(answer.class), Status::of(answer))
    }))
}

fn shades() -> [Look; 4] {
    [0.25, 0.5, 0.75, 1.0].map(|confidence| Look { class: None, confidence, is_known: false })
}

/// What is said of a node besides its class: its basis, and its confidence in percent.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Status(Basis, u8);

impl Status {
    fn of(answer: Answer) -> Self {
        Self(answer.basis, (100.0 * answer.confidence).round() as u8)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Basis::Known => write!(f, "known"),
            Basis::Graph => write!(f, "{}% sure", self.1),
            Basis::Prior => write!(f, "{}% sure, a guess", self.1),
        }
    }
}

struct Prediction<'a, 'name> {
    answers: Vec<Answer>,
    picture: Picture<'a, 'name>,
    /// The known and the predicted nodes of each class.
    known: Vec<usize>,
    predicted: Vec<usize>,
}

impl<'a, 'name> Prediction<'a, 'name> {
    fn new(
        network: Captioned<'a, 'name>,
        answer: &dyn Fn(NodeId) -> Answer,
        run: &Run,
    ) -> Result<Self, ReportError> {
        let mut answers: Vec<_> = network.graph.nodes().map(answer).collect();
        check_classes(answers.iter().map(|answer| answer.class), network.classes)?;
        let [mut known, mut predicted, mut all] = [(); 3].map(|()| vec![0; network.classes.len()]);
        for Answer { class, confidence, basis } in &mut answers {
            *confidence = if *confidence > 0.0 { confidence.min(1.0) } else { 0.0 };
            let sizes = if *basis == Basis::Known { &mut known } else { &mut predicted };
            sizes[*class] += 1;
            all[*class] += 1;
        }
        let look = |node: NodeId| {
            let Answer { class, confidence, basis } = answers[node];
            Look { class: Some(class), confidence, is_known: basis == Basis::Known }
        };
        let picture = Picture::new(network, Ranking::by_size(&all), &look, &[], run)?;
        Ok(Self { answers, picture, known, predicted })
    }

    /// All nodes, with the known ones last.
    fn least_sure_first(&self) -> Vec<NodeId> {
        let key = |(node, answer): (usize, &Answer)| {
            let confidence = if answer.basis == Basis::Known { 2.0 } else { answer.confidence };
            u64::from(confidence.to_bits()) << 32 | node as u64
        };
        let mut keys: Vec<u64> = self.answers.iter().enumerate().map(key).collect();
        keys.par_sort_unstable();
        keys.into_iter().map(|key| NodeId(key as u32)).collect()
    }

    fn histogram(&self, unknown: &[NodeId]) -> Markup {
        let (mut counts, mut sum) = ([0; BINS], 0.0);
        for &node in unknown {
            let confidence = self.answers[node].confidence;
            counts[((confidence * BINS as f32) as usize).min(BINS - 1)] += 1;
            sum += f64::from(confidence);
        }
        let y = Axis::count("Nodes", counts.into_iter().max().unwrap_or(0) as f64);
        let chart = Chart::new(
            Axis::percent("Chance that the label is right", 0.0, 1.0),
            y,
            [320.0, 160.0],
            vec![],
        );
        let bars = html! {
            @for (bin, count) in counts.into_iter().enumerate() {
                @let [low, high] = [bin, bin + 1].map(|edge| edge as f64 / BINS as f64);
                @let ([left, top], [right, bottom]) =
                    (chart.at([low, count as f64]), chart.at([high, 0.0]));
                rect.bin x=(px(left + 0.5)) y=(top)
                    width=(px(right - left - 1.0)) height=(px(bottom - top)) {
                    title { (percent(low)) " to " (percent(high)) ": " (counted(count, "node")) }
                }
            }
        };
        let (nodes, mean) = (counted(unknown.len(), "prediction"), sum / unknown.len() as f64);
        let note = format!("{} on average, over {nodes}.", percent(mean));
        card("Confidence", &note, chart.draw(bars))
    }

    /// Guesses tie with each other and would fill the table, so they are left to the histogram.
    fn least_sure(&self, unknown: &[NodeId]) -> Markup {
        let Picture { network, ranking, .. } = &self.picture;
        let (reached, guessed): (Vec<NodeId>, Vec<NodeId>) =
            unknown.iter().partition(|&&node| self.answers[node].basis == Basis::Graph);
        let mut note = "The predictions most worth checking.".to_owned();
        if !guessed.is_empty() {
            let guessed = counted(guessed.len(), "node");
            note += &format!(" Left out: {guessed} that no known label is connected to.");
        }
        let tables = html! {
            div.columns {
                @for some in reached.chunks(LEAST_SURE / 3).take(3) {
                    table {
                        thead { tr { th { "Node" } th { "Label" } th.number { "Confidence" } } }
                        tbody { @for &node in some {
                            @let Answer { class, confidence, .. } = self.answers[node];
                            tr data-node=(network.node_name(node)) {
                                td.name { (network.button(node)) }
                                td.name { (ranking.mark(class).icon()) (network.class_name(class)) }
                                td.number { (percent(confidence.into())) }
                            }
                        } }
                    }
                }
            }
        };
        card("Least sure", &note, tables)
    }
}

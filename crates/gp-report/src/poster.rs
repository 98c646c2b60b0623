//! The picture alone, as an SVG document with its legend.

use gp_graph::{ClassId, NodeId};
use maud::{Markup, html};

use crate::marks::{INK, MUTED, Mark};
use crate::picture::{FONT, HEIGHT, Look, Picture, WIDTH};
use crate::text::{self, grouped, px, shown};

/// As many rows of a legend as fit beside the picture, with the gaps between its groups.
pub const LEGEND_ROWS: usize = 28;
const LEAST_LEGEND_WIDTH: f32 = 220.0;
const TEXT_SIZE: f32 = 13.0;

/// A row of a legend: a sign around the origin, and what it means.
pub struct Entry(Markup, String);

impl Entry {
    pub fn new(sign: Markup, meaning: &str) -> Self {
        Self(sign, shown(meaning, 22))
    }

    pub fn dot(look: Look, mark: Mark, meaning: &str) -> Self {
        Self::new(look.draw(mark, [0.0, 0.0], 5.5, html! {}), meaning)
    }

    /// The classes that have a mark, and one row for the others.
    pub fn classes(Picture { network, ranking, .. }: &Picture, look: Look) -> Vec<Self> {
        let of = |&class: &ClassId| Self::dot(look, ranking.mark(class), &network.classes[class]);
        let rest = ranking.classes.len() - ranking.marked().len();
        let more = (rest > 0).then(|| format!("{} more", grouped(rest)));
        let more = more.map(|text| Self::dot(look, Mark::PLAIN, &text));
        ranking.marked().iter().map(of).chain(more).collect()
    }
}

/// It has no script, style sheet or ids. A dot's tooltip names its node and adds what `describe` says.
pub fn poster(
    picture: &Picture,
    legend: &[Vec<Entry>],
    describe: impl Fn(NodeId) -> String,
) -> String {
    let tooltip = |node| {
        let (name, caption) = (picture.network.node_name(node), picture.network.node_caption(node));
        html! {
            title {
                @if let Some(caption) = caption { (caption) " (" (name) ")" } @else { (name) }
                ": " (describe(node))
            }
        }
    };
    let groups = legend.iter().filter(|group| !group.is_empty());
    let rows = groups.flat_map(|group| group.iter().map(Some).chain([None]));
    let widths = legend.iter().flatten().map(|entry| text::width(&entry.1, TEXT_SIZE) + 40.0);
    let (width, height) = (px(WIDTH + widths.fold(LEAST_LEGEND_WIDTH, f32::max)), HEIGHT + 36.0);
    let footnote = picture.sample.caption(picture.network.graph);
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) }
            width=(width) height=(height) style="max-width:100%;height:auto"
            font-family=(FONT) role="img" aria-label="The graph" {
            rect width=(width) height=(height) fill="#fff" {}
            (picture.draw(tooltip))
            @for (row, entry) in rows.enumerate() {
                @if let Some(Entry(sign, meaning)) = entry {
                    g transform={ "translate(" (WIDTH + 16.0) " " (30 + 22 * row) ")" } {
                        (sign)
                        text x="15" dy=".35em" font-size=(TEXT_SIZE) fill=(INK) { (meaning) }
                    }
                }
            }
            @for (row, sentence) in footnote.split_inclusive(". ").enumerate() {
                text x="12" y=(HEIGHT + 12.0 + 15.0 * row as f32) font-size="12" fill=(MUTED) {
                    (sentence)
                }
            }
        }
    };
    svg.into_string()
}

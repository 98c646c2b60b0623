//! The colours and shapes that tell classes and methods apart.

use std::cmp::Reverse;

use gp_graph::ClassId;
use maud::{Markup, html};

use crate::text::px;

pub const INK: &str = "#1c2430";
pub const MUTED: &str = "#5b6675";
/// How many classes get a mark of their own. More could not be told apart.
pub const MARKED_CLASSES: usize = 20;

/// Six from Okabe and Ito's palette for colour-blind readers, and four dark ones. In this order,
/// the first four, and any two classes of one shape, stay apart under simulated protanopia,
/// deuteranopia and tritanopia.
const COLORS: [&str; 10] = [
    "#0072b2", "#e69f00", "#009e73", "#8c510a", "#56b4e9", "#882255", "#5d3a9b", "#cc79a7",
    "#117733", "#d55e00",
];

/// Regular outlines of about equal area: corners, the turn of the first in degrees, and the radii
/// of even and odd corners. No corners make a circle.
const SHAPES: [(usize, f32, [f32; 2]); 7] = [
    (0, 0.0, [1.0, 1.0]),
    (4, 45.0, [1.22, 1.22]),
    (3, 0.0, [1.42, 1.42]),
    (4, 0.0, [1.25, 1.25]),
    (3, 180.0, [1.42, 1.42]),
    (10, 0.0, [1.45, 0.72]),
    (8, 45.0, [1.5, 0.68]),
];

/// A colour with a shape.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mark {
    pub color: &'static str,
    shape: usize,
}

impl Mark {
    /// For a node without a class, or of a class without a mark.
    pub const PLAIN: Self = Self { color: "#a3abb6", shape: 0 };
    /// For a key that holds for every class.
    pub const KEY: Self = Self { color: "#76818f", shape: 0 };

    /// Two marks of one colour differ in shape, for the first seventy.
    pub fn nth(rank: usize) -> Self {
        Self { color: COLORS[rank % COLORS.len()], shape: rank % SHAPES.len() }
    }

    /// SVG path data. It begins with a move to the centre, which the page's script reads.
    pub fn outline(self, [x, y]: [f32; 2], radius: f32) -> String {
        let (corners, turn, radii) = SHAPES[self.shape];
        let start = format!("M{} {}", px(x), px(y));
        if corners == 0 {
            let (r, d) = (px(radius), 2.0 * px(radius));
            return format!("{start}m-{r} 0a{r} {r} 0 1 0 {d} 0a{r} {r} 0 1 0-{d} 0z");
        }
        let corner = |at: usize| {
            let (sin, cos) = (turn + 360.0 * at as f32 / corners as f32).to_radians().sin_cos();
            let reach = radius * radii[at % 2];
            format!("{} {}", px(x + reach * sin), px(y - reach * cos))
        };
        format!("{start}M{}z", Vec::from_iter((0..corners).map(corner)).join(" "))
    }

    /// The mark alone, to stand in a line of text.
    pub fn icon(self) -> Markup {
        html! {
            svg.icon viewBox="0 0 16 16" aria-hidden="true" {
                path d=(self.outline([8.0, 8.0], 5.2)) fill=(self.color) {}
            }
        }
    }
}

/// The classes that have members, largest first. The first [`MARKED_CLASSES`] have their own marks.
pub struct Ranking {
    pub classes: Vec<ClassId>,
    /// Whether there is a mark for every class, so that each keeps its own from page to page.
    has_fixed_marks: bool,
}

impl Ranking {
    pub fn by_size(sizes: &[usize]) -> Self {
        let mut classes = Vec::from_iter((0..sizes.len()).map(ClassId::new));
        classes.retain(|&class| sizes[class] > 0);
        classes.sort_by_key(|&class| Reverse(sizes[class]));
        Self { classes, has_fixed_marks: sizes.len() <= COLORS.len() * SHAPES.len() }
    }

    pub fn marked(&self) -> &[ClassId] {
        &self.classes[..self.classes.len().min(MARKED_CLASSES)]
    }

    pub fn mark(&self, class: ClassId) -> Mark {
        match self.marked().iter().position(|&other| other == class) {
            Some(_) if self.has_fixed_marks => Mark::nth(class.index()),
            rank => rank.map_or(Mark::PLAIN, Mark::nth),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_keeps_its_mark_whatever_its_size() {
        let marks =
            |sizes: &[usize]| [0, 2].map(|at| Ranking::by_size(sizes).mark(ClassId::new(at)));
        assert_eq!(marks(&[1, 5, 9]), marks(&[7, 0, 2]));
    }

    #[test]
    fn the_largest_of_many_classes_have_different_marks() {
        let ranking =
            Ranking::by_size(&Vec::from_iter((0..71).map(|at| usize::from(at % 70 == 0))));
        assert_ne!(ranking.mark(ClassId::new(0)), ranking.mark(ClassId::new(70)));
    }
}

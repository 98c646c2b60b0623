//! The claims. `m` is the number of mistakes, `Φ` and `Φw` the number and the weight of the cut
//! edges, `wmax` the heaviest of them, and `R` the resistance of the other edges.

mod accept;
pub mod active;
pub mod cga;
pub mod graphtron;
mod lower;
mod perceptron;
mod random_trees;
mod shazoo;
pub mod tree_opt;
pub mod wta;

use super::Section;

pub const SECTIONS: &[&Section] = &[
    &lower::SECTION,
    &tree_opt::SECTION,
    &shazoo::SECTION,
    &wta::SECTION,
    &random_trees::SECTION,
    &perceptron::SECTION,
    &graphtron::SECTION,
    &cga::SECTION,
    &active::SECTION,
    &accept::SECTION,
];

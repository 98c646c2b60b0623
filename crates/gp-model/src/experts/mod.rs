//! The experts. To add one, write its file and list it here.

mod centroid;
mod class_shares;
mod degree;
mod diffusion;
mod like_features;
mod linear;
mod neighbors;
mod role;
mod sides;
mod table;
mod trees;

use crate::expert::Definition;

pub(crate) static EXPERTS: &[Definition] = &[
    diffusion::EXPERT,
    neighbors::EXPERT,
    class_shares::EXPERT,
    degree::EXPERT,
    class_shares::BESIDE_FEATURES,
    sides::ALIKE,
    sides::UNLIKE,
    linear::LINKS,
    role::EXPERT,
    linear::OWN,
    linear::SMOOTH,
    linear::WIDE,
    like_features::EXPERT,
    centroid::OWN,
    centroid::SMOOTH,
    trees::EXPERT,
];

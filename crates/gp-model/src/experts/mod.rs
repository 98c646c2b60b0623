//! The experts. To add one, write its file and list it here.

mod centroid;
mod class_shares;
mod degree;
mod diffusion;
mod like_features;
mod linear;
mod links;
mod neighbors;
mod nonlinear;
mod role;
mod sides;
mod table;

use crate::expert::Definition;

pub(crate) static EXPERTS: &[Definition] = &[
    diffusion::EXPERT,
    neighbors::EXPERT,
    class_shares::EXPERT,
    degree::EXPERT,
    class_shares::BESIDE_OTHERS,
    sides::ALIKE,
    sides::UNLIKE,
    links::EXPERT,
    role::EXPERT,
    linear::OWN,
    linear::SMOOTH,
    linear::WIDE,
    linear::NEAR,
    like_features::EXPERT,
    centroid::OWN,
    centroid::SMOOTH,
    nonlinear::TREES,
    nonlinear::NETWORK,
];

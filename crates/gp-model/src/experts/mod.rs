//! The experts. To add one, write its file and list it here.

mod class_shares;
mod degree;
mod diffusion;
mod neighbors;

use crate::expert::Definition;

pub(crate) static EXPERTS: &[Definition] =
    &[diffusion::EXPERT, neighbors::EXPERT, class_shares::EXPERT, degree::EXPERT];

//! How sure to be. All of it works on a finished prediction and its held-out answers, so it does
//! not depend on the experts.

mod accept;
mod caution;
mod expectation;
mod fair;
mod novelty;
mod shares;
mod survey;

pub use accept::{Acceptance, Ranked, certified_rows};
pub(crate) use caution::temper;
pub use expectation::{Expectation, Sampling};
pub use fair::FairSample;
pub(crate) use novelty::{has_gaps, novelty};
pub(crate) use survey::Survey;

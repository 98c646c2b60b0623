//! What `predict` does and says about how sure it is.

mod accept;
mod notes;
mod shares;

pub(crate) use accept::accepted;
pub(crate) use notes::notes;
pub use shares::{Shares, predict_with_shares};

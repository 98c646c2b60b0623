//! Names for our columns beside a user's own.

/// What goes before a name of ours that is taken.
pub(crate) const PREFIX: &str = "predicted_";

/// `wanted`, with `predicted_` before it as often as it takes to differ from all that are `taken`
/// in more than case.
pub fn free_name(wanted: &str, taken: &[impl AsRef<str>]) -> String {
    let mut name = wanted.to_owned();
    while taken.iter().any(|other| other.as_ref().to_lowercase() == name.to_lowercase()) {
        name.insert_str(0, PREFIX);
    }
    name
}

//! Names that a reader would take for one.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

/// The first two of some distinct `names` that differ only in case, spaces, the form of a letter, or
/// a full stop at the end.
pub fn look_alikes<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<[&'a str; 2]> {
    let mut seen = HashMap::default();
    names.into_iter().find_map(|name| {
        let letters = name.trim_end_matches('.').nfkc().flat_map(char::to_lowercase);
        let key = String::from_iter(letters.filter(|c| !c.is_whitespace() && !c.is_control()));
        Some([seen.insert(key, name)?, name])
    })
}

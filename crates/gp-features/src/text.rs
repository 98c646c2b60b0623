//! A column of text, as categories or as words.

use foldhash::HashMap;
use gp_graph::TextColumn;

use crate::sparse::Sparse;

/// Whether a sign is Chinese, Japanese, Thai, Lao, Khmer or Burmese.
fn is_unspaced(sign: char) -> bool {
    matches!(sign, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{9fff}')
}

/// A `run` of letters as one word, or in a script without spaces as each two signs in a row.
fn words_in(run: &str) -> impl Iterator<Item = &str> {
    let is_split = !run.is_ascii() && run.chars().count() > 2 && run.contains(is_unspaced);
    let starts = || run.char_indices().map(|it| it.0).chain([run.len()]);
    let pairs = starts().zip(starts().skip(2)).map(|(start, end)| &run[start..end]);
    is_split.then_some(pairs).into_iter().flatten().chain((!is_split).then_some(run))
}

/// Whether it is free text: most rows have a text of their own, or the texts are sentences.
pub(crate) fn is_free_text(column: &TextColumn) -> bool {
    // A word of a script without spaces has about two signs.
    let signs = |text: &String| text.chars().filter(|&it| is_unspaced(it)).count() / 2;
    let words =
        column.texts.iter().flat_map(|text| 0..text.split_whitespace().count().max(signs(text)));
    let (texts, rows) = (column.texts.len(), column.rows.iter().flatten().count());
    words.clone().nth(5 * texts).is_some() || (2 * texts > rows && words.count() > texts)
}

/// A 1 in the column of the category of each of `rows`. A gap is a category too.
pub(crate) fn categories(column: &TextColumn, rows: &[Option<u32>]) -> Sparse {
    let gap = column.texts.len();
    let category = |row: u32| column.rows[row as usize].map_or(gap, |text| text as usize);
    shared(&Sparse::from_rows(gap + 1, rows.iter().map(|row| row.map(|it| (category(it), 1.0)))))
}

/// How often each of `rows` has each word. Words are runs of letters and digits, in lower case.
pub(crate) fn word_counts(column: &TextColumn, rows: &[Option<u32>]) -> Sparse {
    let mut numbers = HashMap::<String, usize>::default();
    let mut count = |text: &String| {
        let text = text.to_lowercase();
        let words = text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
        let mut words = Vec::from_iter(words.flat_map(words_in).map(|word| {
            let next = numbers.len();
            numbers
                .get(word)
                .copied()
                .unwrap_or_else(|| *numbers.entry(word.into()).or_insert(next))
        }));
        words.sort_unstable();
        Vec::from_iter(words.chunk_by(usize::eq).map(|same| (same[0], same.len() as f32)))
    };
    let counts = Vec::from_iter(column.texts.iter().map(&mut count));
    let texts = rows.iter().map(|row| row.and_then(|row| column.rows[row as usize]));
    let of_text = |text: Option<u32>| text.into_iter().flat_map(|it| counts[it as usize].clone());
    shared(&Sparse::from_rows(numbers.len(), texts.map(of_text)))
}

/// Without the columns that fewer than two rows have, from which nothing can be learnt.
pub(crate) fn shared(matrix: &Sparse) -> Sparse {
    matrix.with_columns_of(2).0
}

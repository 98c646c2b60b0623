//! Reads the names that are small numbers, and short weights, eight digits at a time.

use gp_graph::NodeId;
use wide::u8x16;

use crate::separator::Separator;

/// Numbers below this are recorded in a bitmap, which therefore never passes 8 MB.
pub(super) const SMALL_NUMBERS: u32 = 1 << 26;

const ONES: u64 = u64::MAX / 0xff;

/// The value of the first `len` bytes, if they are a canonical number below [`SMALL_NUMBERS`].
/// `text` must have at least eight bytes for that.
#[inline(always)]
pub(super) fn small_number(text: &[u8], len: usize) -> Option<u32> {
    let digits = digits(text, len)?;
    let are_digits = (digits.wrapping_add(0x76 * ONES) | digits) & (0x80 * ONES) == 0;
    Some(value(digits)).filter(|&value| are_digits && value < SMALL_NUMBERS)
}

/// The value and the length of the digits that `text` starts with, if there are 1 to 7 of them
/// and `text` has eight bytes.
#[inline(always)]
pub(crate) fn leading_number(text: &[u8]) -> Option<(u32, usize)> {
    let word = u64::from_le_bytes(*text.first_chunk()?) ^ (0x30 * ONES);
    let others = (word.wrapping_add(0x76 * ONES) | word) & (0x80 * ONES);
    let len = others.trailing_zeros() as usize / 8;
    (1..8).contains(&len).then(|| (value(word << (64 - 8 * len)), len))
}

/// The same for a number like `12`, `0.25` or `2.5E-1`, with at most 7 digits on each side of the
/// point. Its digits and its power of ten are exact floats, so one division rounds correctly.
#[inline(always)]
pub(crate) fn leading_decimal(text: &[u8]) -> Option<(f64, usize)> {
    const POWERS: [f64; 17] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    ];
    let (whole, point) = match *text {
        [digit @ b'0'..=b'9', b'.', ..] => (u32::from(digit - b'0'), 1),
        _ => leading_number(text)?,
    };
    if text[point] != b'.' {
        return Some((whole.into(), point));
    }
    let (fraction, decimals) = leading_number(&text[point + 1..])?;
    let (digits, len) =
        (f64::from(whole) * POWERS[decimals] + f64::from(fraction), point + 1 + decimals);
    Some(match text[len..] {
        [b'e' | b'E', b'-', exponent @ b'1'..=b'9', ..] => {
            (digits / POWERS[decimals + usize::from(exponent - b'0')], len + 3)
        }
        _ => (digits / POWERS[decimals], len),
    })
}

/// The first `len` bytes less `'0'`, in the high bytes of a word, unless they have a leading zero.
#[inline(always)]
fn digits(text: &[u8], len: usize) -> Option<u64> {
    let word = u64::from_le_bytes(*text.first_chunk()?) ^ (0x30 * ONES);
    ((1..=8).contains(&len) && (word as u8 != 0 || len == 1)).then(|| word << (64 - 8 * len))
}

#[inline(always)]
fn value(digits: u64) -> u32 {
    let twos = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32
}

/// Reads rows for as long as they are two small numbers and nothing else, as in most large files,
/// and returns how many bytes that took. It is a shortcut: splitting the rows gives the same ids.
pub(crate) fn leading_pairs(text: &[u8], separator: Separator, ids: &mut Vec<NodeId>) -> usize {
    let separator = separator.bytes()[0];
    let mut rest = text;
    while let Some((pair, len)) = rest.first_chunk().and_then(|row| pair(row, separator)) {
        ids.extend_from_slice(&pair);
        rest = &rest[len..];
    }
    text.len() - rest.len()
}

/// The same for rows of two small numbers and a short positive weight.
pub(crate) fn leading_triples(
    text: &[u8],
    separator: Separator,
    ids: &mut Vec<NodeId>,
    weights: &mut Vec<f64>,
) -> usize {
    let separator = separator.bytes()[0];
    let mut rest = text;
    while let Some((pair, weight, len)) = rest.first_chunk().and_then(|row| triple(row, separator))
    {
        ids.extend_from_slice(&pair);
        weights.push(weight);
        rest = &rest[len..];
    }
    text.len() - rest.len()
}

#[inline(always)]
fn triple(row: &[u8; 48], separator: u8) -> Option<([NodeId; 2], f64, usize)> {
    let start = row.first_chunk()?;
    let (pair, end) = two_numbers(start, separator)?;
    // The next row is found without waiting for the weight.
    let line =
        vector_bits(start, |bytes| bytes.simd_eq(u8x16::splat(b'\n'))).trailing_zeros() as usize;
    let (weight, len) = leading_decimal(&row[end + 1..])?;
    let is_row = matches!(row.get(end + 1 + len..=line)?, b"\n" | b"\r\n");
    (row[end] == separator && is_row && weight > 0.0).then_some((pair, weight, line + 1))
}

#[inline(always)]
fn pair(row: &[u8; 32], separator: u8) -> Option<([NodeId; 2], usize)> {
    let (pair, end) = two_numbers(row, separator)?;
    match row.get(end..end + 2)? {
        [b'\n', _] => Some((pair, end + 1)),
        b"\r\n" => Some((pair, end + 2)),
        _ => None,
    }
}

/// The two small numbers that a row starts with, and where they end.
#[inline(always)]
fn two_numbers(row: &[u8; 32], separator: u8) -> Option<([NodeId; 2], usize)> {
    let others = !vector_bits(row, |bytes| {
        let bytes = bytes - u8x16::splat(b'0');
        bytes.min(u8x16::splat(9)).simd_eq(bytes)
    });
    let middle = others.trailing_zeros() as usize;
    let end = (others & others.wrapping_sub(1)).trailing_zeros() as usize;
    let a = value(digits(row, middle)?);
    let b = value(digits(&row[middle + 1..], end - middle - 1)?);
    (row[middle] == separator && (a | b) < SMALL_NUMBERS).then_some(([NodeId(a), NodeId(b)], end))
}

/// One bit for each byte that passes `test`.
#[inline(always)]
fn vector_bits(row: &[u8; 32], test: impl Fn(u8x16) -> u8x16) -> u32 {
    let half = |half: usize| test(u8x16::from(row.as_chunks().0[half])).to_bitmask() << (16 * half);
    half(0) | half(1)
}

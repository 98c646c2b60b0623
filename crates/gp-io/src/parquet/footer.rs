//! What is in the footer, and the library does not look at.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::Cause;
use crate::error::malformed;

/// The library follows nested groups by recursion.
const MAX_GROUPS: usize = 512;

pub(super) fn check_nesting(footer: &[u8]) -> Result<(), Cause> {
    match count_groups(footer) {
        Some(count) if count > MAX_GROUPS => {
            Err(malformed!("the columns are nested in more groups than the limit of {MAX_GROUPS}"))
        }
        _ => Ok(()),
    }
}

/// Walks the schema, which in Thrift's compact protocol follows the version as a list of structs.
/// A group is one whose field 5 gives it children.
fn count_groups(footer: &[u8]) -> Option<usize> {
    let mut bytes = footer.iter().copied();
    let [_, _version, _, list] = [bytes.next()?, bytes.next()?, bytes.next()?, bytes.next()?];
    let elements = if list >> 4 == 15 { varint(&mut bytes)? } else { usize::from(list >> 4) };
    let mut groups = 0;
    for _ in 0..elements {
        let (mut depth, mut field) = (1, 0);
        while depth > 0 && groups <= MAX_GROUPS {
            let header = bytes.next()?;
            field += usize::from(if depth == 1 { header >> 4 } else { 0 });
            if header != 0 && header >> 4 == 0 {
                varint(&mut bytes)?;
            }
            match header & 15 {
                0 => depth -= 1,
                1 | 2 => {}
                3 => _ = bytes.next()?,
                4..=6 => groups += usize::from(varint(&mut bytes)? > 0 && (depth, field) == (1, 5)),
                8 => {
                    let len = varint(&mut bytes)?;
                    bytes.by_ref().take(len).for_each(drop);
                }
                12 => depth += 1,
                _ => return None,
            }
        }
        if groups > MAX_GROUPS {
            break;
        }
    }
    Some(groups)
}

fn varint(bytes: &mut impl Iterator<Item = u8>) -> Option<usize> {
    let mut value = 0;
    for shift in (0..usize::BITS).step_by(7) {
        let byte = bytes.next()?;
        value |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}

/// The JSON in which pandas lists its index: names of columns, or the description of a range.
pub(super) struct PandasIndex<'a>(&'a str);

impl<'a> PandasIndex<'a> {
    pub fn of(metadata: Option<&'a str>) -> Self {
        let list =
            metadata.and_then(|json| json.split_once("\"index_columns\": [")?.1.split_once(']'));
        Self(list.map_or("", |list| list.0))
    }

    pub fn has(&self, column: &str) -> bool {
        !self.0.starts_with('{') && self.0.contains(&format!("\"{column}\""))
    }

    /// The name, the start and the step of a range.
    pub fn range(&self) -> Option<(&'a str, [i64; 2])> {
        let value =
            |key: &str| self.0.split_once(&format!("\"{key}\": "))?.1.split([',', '}']).next();
        let name = value("name")?.strip_prefix('"').map_or("", |name| name.trim_end_matches('"'));
        Some((name, [value("start")?.parse().ok()?, value("step")?.parse().ok()?]))
    }
}

/// The schema that Arrow's writers add, as a FlatBuffer. Only it tells durations from integers.
pub(super) struct ArrowSchema(Vec<u8>);

impl ArrowSchema {
    pub fn of(metadata: Option<&str>) -> Self {
        Self(metadata.and_then(|text| BASE64_STANDARD.decode(text).ok()).unwrap_or_default())
    }

    /// The names of the columns that hold durations.
    pub fn durations(&self) -> Option<Vec<&[u8]>> {
        // The places of fields in Arrow's `Message`, `Schema` and `Field`, and a code of its `Type`.
        const HEADER: usize = 2;
        const FIELDS: usize = 1;
        const NAME: usize = 0;
        const TYPE: usize = 2;
        const DURATION: u8 = 18;
        // A marker and a length stand before the message.
        let schema = self.follow(self.field(self.follow(8)?, HEADER)?)?;
        let (list, mut names) = (self.follow(self.field(schema, FIELDS)?)?, Vec::new());
        for entry in 1..=self.word(list)? {
            let column = self.follow(list + 4 * entry)?;
            if *self.0.get(self.field(column, TYPE)?)? == DURATION {
                let name = self.follow(self.field(column, NAME)?)?;
                names.push(self.0.get(name + 4..)?.get(..self.word(name)?)?);
            }
        }
        Some(names)
    }

    fn bytes<const N: usize>(&self, at: usize) -> Option<[u8; N]> {
        self.0.get(at..)?.first_chunk().copied()
    }

    fn word(&self, at: usize) -> Option<usize> {
        Some(u32::from_le_bytes(self.bytes(at)?) as usize)
    }

    fn follow(&self, at: usize) -> Option<usize> {
        at.checked_add(self.word(at)?)
    }

    /// Where a table keeps a field, which its list of offsets tells.
    fn field(&self, table: usize, field: usize) -> Option<usize> {
        let short = |at| self.bytes(at).map(|bytes| usize::from(u16::from_le_bytes(bytes)));
        let offsets = table.checked_sub_signed(i32::from_le_bytes(self.bytes(table)?) as isize)?;
        let entry = Some(4 + 2 * field).filter(|&entry| Some(entry) < short(offsets))?;
        short(offsets + entry).filter(|&offset| offset > 0).map(|offset| table + offset)
    }
}

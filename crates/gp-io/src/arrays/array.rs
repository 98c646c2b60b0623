//! The npy format, versions 1 to 3.

use std::io::{ErrorKind, Read};

use gp_graph::memory;

use super::half;
use crate::Cause;
use crate::error::malformed;
use crate::text::shown;

const MAX_HEADER_BYTES: usize = 1 << 16;
const CHUNK_BYTES: usize = 1 << 16;

/// Room for more items than this is only made as they arrive, since a header can claim anything.
const TRUSTED_ITEMS: usize = 1 << 22;

/// An array of which only the header has been read.
pub(crate) struct Array<R> {
    pub shape: Vec<usize>,
    is_column_major: bool,
    /// NumPy's letter for the type of an item, and the item's size in bytes.
    kind: u8,
    size: usize,
    is_big_endian: bool,
    reader: R,
}

impl<R: Read> Array<R> {
    pub fn open(mut reader: R) -> Result<Self, Cause> {
        let (mut start, mut len) = ([0; 8], [0; 4]);
        read_exactly(&mut reader, &mut start)?;
        read_exactly(&mut reader, &mut len[..if start[6] == 1 { 2 } else { 4 }])?;
        let len = u32::from_le_bytes(len) as usize;
        if !start.starts_with(b"\x93NUMPY") || len > MAX_HEADER_BYTES {
            return Err(malformed!("the header of the array is damaged; save it again"));
        }
        let mut header = vec![0; len];
        read_exactly(&mut reader, &mut header)?;
        let header = String::from_utf8_lossy(&header).replace('"', "'").replace(' ', "");
        Self::with_header(&header, reader).ok_or_else(|| {
            malformed!(
                "the array {} does not hold plain numbers or text; objects and records cannot be \
                 read, so convert it with astype",
                shown(header.trim())
            )
        })
    }

    /// A header is like `{'descr':'<f4','fortran_order':False,'shape':(3,2),}`.
    fn with_header(header: &str, reader: R) -> Option<Self> {
        let between = |start, end| Some(header.split_once(start)?.1.split_once(end)?.0);
        let descr = between("'descr':'", '\'')?;
        let (&[order, kind], count) =
            descr.as_bytes().split_first_chunk().map(|(letters, _)| (letters, descr.get(2..)))?;
        let size = match (kind, usize::from(count?.parse::<u16>().ok()?)) {
            (b'b', size @ 1) | (b'i' | b'u', size @ (1 | 2 | 4 | 8)) => size,
            (b'f', size @ (2 | 4 | 8)) | (b'S', size @ 1..) => size,
            (b'U', characters @ 1..) => 4 * characters,
            _ => return None,
        };
        // Python 2 wrote an L after each length.
        let lengths = between("'shape':(", ')')?.split(',').filter(|length| !length.is_empty());
        let shape: Vec<usize> = lengths
            .map(|length| length.trim_end_matches('L').parse().ok())
            .collect::<Option<_>>()?;
        shape.iter().try_fold(size, |bytes, &length| bytes.checked_mul(length.max(1)))?;
        let is_column_major = header.contains("'fortran_order':True");
        Some(Self { shape, is_column_major, kind, size, is_big_endian: order == b'>', reader })
    }

    /// Whether an `f32` holds every value of its type.
    pub fn fits_f32(&self) -> bool {
        self.size <= 2 || (self.kind, self.size) == (b'f', 4)
    }

    pub fn holds_flags(&self) -> bool {
        self.kind == b'b'
    }

    pub fn floats(self) -> Result<Vec<f64>, Cause> {
        self.numbers(|integer| integer as f64, |float| float)
    }

    /// The items as whole numbers. One that is negative or has a fraction becomes the largest.
    pub fn counts(self) -> Result<Vec<usize>, Cause> {
        let whole = |float: f64| {
            if float >= 0.0 && float.fract() == 0.0 { float as usize } else { usize::MAX }
        };
        self.numbers(|integer| integer.try_into().unwrap_or(usize::MAX), whole)
    }

    /// The items, with the last index changing fastest.
    pub fn numbers<T: Clone>(
        self,
        integer: impl Fn(i64) -> T,
        float: impl Fn(f64) -> T,
    ) -> Result<Vec<T>, Cause> {
        match (self.kind, self.size) {
            (b'b' | b'u', 1) => self.items(|[byte]| integer(byte.into())),
            (b'u', 2) => self.items(|bytes| integer(u16::from_le_bytes(bytes).into())),
            (b'u', 4) => self.items(|bytes| integer(u32::from_le_bytes(bytes).into())),
            (b'u', 8) => self.items(|bytes| {
                let number = u64::from_le_bytes(bytes);
                number.try_into().map_or_else(|_| float(number as f64), &integer)
            }),
            (b'i', 1) => self.items(|bytes| integer(i8::from_le_bytes(bytes).into())),
            (b'i', 2) => self.items(|bytes| integer(i16::from_le_bytes(bytes).into())),
            (b'i', 4) => self.items(|bytes| integer(i32::from_le_bytes(bytes).into())),
            (b'i', 8) => self.items(|bytes| integer(i64::from_le_bytes(bytes))),
            (b'f', 2) => self.items(|bytes| float(half(u16::from_le_bytes(bytes)).into())),
            (b'f', 4) => self.items(|bytes| float(f32::from_le_bytes(bytes).into())),
            (b'f', 8) => self.items(|bytes| float(f64::from_le_bytes(bytes))),
            _ => Err(malformed!("the array holds text where numbers are needed")),
        }
    }

    /// The items of a single row or column, as text. NaN is the empty text.
    pub fn texts(self) -> Result<Vec<String>, Cause> {
        if self.shape.iter().filter(|&&length| length > 1).count() > 1 {
            return Err(malformed!(
                "the array has the shape {:?}; give one value a node",
                self.shape
            ));
        } else if !matches!(self.kind, b'S' | b'U') {
            let float = |float: f64| if float.is_nan() { String::new() } else { float.to_string() };
            return self.numbers(|integer| integer.to_string(), float);
        }
        let (is_bytes, size, mut texts) = (self.kind == b'S', self.size, Vec::new());
        self.each_chunk(|chunk| {
            texts.extend(chunk.chunks(size).map(|item| {
                let character = |&code| char::from_u32(u32::from_le_bytes(code));
                let text: Option<String> = match is_bytes {
                    true => str::from_utf8(item).ok().map(String::from),
                    false => item.as_chunks().0.iter().map(character).collect(),
                };
                text.map(|text| text.trim_end_matches('\0').to_owned())
            }));
        })?;
        texts.into_iter().collect::<Option<_>>().ok_or(Cause::NotUtf8)
    }

    fn items<T: Clone, const SIZE: usize>(
        self,
        item: impl Fn([u8; SIZE]) -> T,
    ) -> Result<Vec<T>, Cause> {
        let shape = self.is_column_major.then(|| self.shape.clone());
        let mut items = memory::with_capacity(TRUSTED_ITEMS.min(self.shape.iter().product()));
        self.each_chunk(|chunk| items.extend(chunk.as_chunks().0.iter().copied().map(&item)))?;
        Ok(match shape {
            Some(shape) if shape.len() > 1 => row_major(&items, &shape),
            _ => items,
        })
    }

    /// Shows `visit` runs of whole items, in little-endian order.
    fn each_chunk(mut self, mut visit: impl FnMut(&[u8])) -> Result<(), Cause> {
        let mut left = self.size * self.shape.iter().product::<usize>();
        let mut buffer = vec![0; CHUNK_BYTES.next_multiple_of(self.size).min(left)];
        while left > 0 {
            let len = left.min(buffer.len());
            let chunk = &mut buffer[..len];
            read_exactly(&mut self.reader, chunk)?;
            if self.is_big_endian && self.kind != b'S' {
                let word = if self.kind == b'U' { 4 } else { self.size };
                chunk.chunks_mut(word).for_each(<[u8]>::reverse);
            }
            visit(chunk);
            left -= len;
        }
        // Reaching the end also has any checksum compared.
        match self.reader.read(&mut [0])? {
            0 => Ok(()),
            _ => Err(malformed!(
                "more follows the array of the shape {:?}; save one a file",
                self.shape
            )),
        }
    }
}

fn read_exactly(reader: &mut impl Read, buffer: &mut [u8]) -> Result<(), Cause> {
    reader.read_exact(buffer).map_err(|error| match error.kind() {
        ErrorKind::UnexpectedEof => malformed!("the array is cut short; copy the file again"),
        _ => error.into(),
    })
}

fn row_major<T: Clone>(column_major: &[T], shape: &[usize]) -> Vec<T> {
    let (mut index, mut at) = (vec![0; shape.len()], 0);
    let strides =
        shape.iter().scan(1, |stride, length| Some(std::mem::replace(stride, *stride * length)));
    let strides: Vec<usize> = strides.collect();
    memory::collect((0..column_major.len()).map(|_| {
        let item = column_major[at].clone();
        for axis in (0..shape.len()).rev() {
            (index[axis], at) = (index[axis] + 1, at + strides[axis]);
            if index[axis] < shape[axis] {
                break;
            }
            (index[axis], at) = (0, at - strides[axis] * shape[axis]);
        }
        item
    }))
}

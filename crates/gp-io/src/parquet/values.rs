//! Decodes a column, a run of rows at a time.

use std::fmt::Write;

use parquet::basic::{ConvertedType, LogicalType, Type};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::RowGroupReader;
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use super::strings::{StringPages, Strings};
use super::{Field, Place};
use crate::Cause;
use crate::arrays::half;
use crate::stream::utf8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Flag,
    Integer,
    Single,
    Double,
    Text,
    /// A count of some unit of time.
    Duration,
    /// Times, lists of lists, and the like.
    Other,
}

impl Kind {
    pub fn of(column: &ColumnDescriptor) -> Self {
        use ConvertedType::{
            DATE, DECIMAL, TIME_MICROS, TIME_MILLIS, TIMESTAMP_MICROS, TIMESTAMP_MILLIS,
        };
        match (column.physical_type(), column.converted_type(), column.logical_type_ref()) {
            _ if column.max_rep_level() > 1 => Self::Other,
            (_, DATE | TIME_MILLIS | TIME_MICROS | TIMESTAMP_MILLIS | TIMESTAMP_MICROS, _)
            | (.., Some(LogicalType::Time { .. } | LogicalType::Timestamp { .. })) => Self::Other,
            (Type::DOUBLE, ..) | (_, DECIMAL, _) => Self::Double,
            (Type::FLOAT, ..) | (.., Some(LogicalType::Float16)) => Self::Single,
            (Type::BOOLEAN, ..) => Self::Flag,
            (Type::INT32 | Type::INT64, ..) => Self::Integer,
            (Type::BYTE_ARRAY, ..) => Self::Text,
            _ => Self::Other,
        }
    }
}

/// The values of a batch, without its gaps.
pub(super) enum Values {
    Integers(Vec<i64>),
    Singles(Vec<f32>),
    Doubles(Vec<f64>),
    Texts(Strings),
}

impl Values {
    /// A value as text. A whole float has no fraction, and NaN is empty.
    #[inline]
    pub fn text<'a>(&'a self, at: usize, buffer: &'a mut String) -> Result<&'a str, Cause> {
        buffer.clear();
        let _ = match self {
            Self::Texts(texts) => return utf8(texts.get(at)),
            Self::Integers(integers) => buffer.write_str(itoa::Buffer::new().format(integers[at])),
            _ if self.number(at).is_nan() => Ok(()),
            Self::Singles(singles) => write!(buffer, "{}", singles[at]),
            Self::Doubles(doubles) => write!(buffer, "{}", doubles[at]),
        };
        Ok(buffer)
    }

    /// A value as a number, or NaN.
    #[inline]
    pub fn number(&self, at: usize) -> f64 {
        match self {
            Self::Integers(integers) => integers[at] as f64,
            Self::Singles(singles) => singles[at].into(),
            Self::Doubles(doubles) => doubles[at],
            Self::Texts(texts) => fast_float2::parse(texts.get(at)).unwrap_or(f64::NAN),
        }
    }
}

/// A column of one row group, and the rows of it that were read last.
pub(super) struct Batch {
    source: Source,
    pub rows: usize,
    pub values: Values,
    levels: Levels,
}

enum Source {
    Column(Box<ColumnReader>, ColumnDescPtr),
    Strings(Box<StringPages>),
    Range([i64; 2]),
}

/// For each value or gap, how much of its path exists, and whether it goes on with a list.
#[derive(Default)]
struct Levels {
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    filled: i16,
}

impl Levels {
    fn read<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
    ) -> Result<Vec<T::T>> {
        self.definitions.clear();
        self.repetitions.clear();
        let mut values = Vec::new();
        let levels = (Some(&mut self.definitions), Some(&mut self.repetitions));
        match reader.read_records(rows, levels.0, levels.1, &mut values)? {
            (read, ..) if read == rows && values.len() >= self.least_values(rows) => Ok(values),
            _ => Err(ParquetError::General("a column is shorter than its row group".into())),
        }
    }

    fn least_values(&self, rows: usize) -> usize {
        match self.filled {
            0 => rows,
            filled => self.definitions.iter().filter(|&&level| level == filled).count(),
        }
    }
}

impl Batch {
    pub fn open(field: &Field, group: &dyn RowGroupReader) -> Result<Self> {
        let mut levels = Levels::default();
        let source = match field.place {
            Place::Range(range) => Source::Range(range),
            Place::Column(at) => {
                let column = group.metadata().column(at).column_descr_ptr();
                levels.filled = column.max_def_level();
                if field.kind == Kind::Text
                    && !field.is_list
                    && StringPages::can_read(group.metadata().column(at))
                {
                    let pages = StringPages::new(group.get_column_page_reader(at)?, levels.filled);
                    Source::Strings(Box::new(pages))
                } else {
                    Source::Column(Box::new(group.get_column_reader(at)?), column)
                }
            }
        };
        Ok(Self { source, rows: 0, values: Values::Texts(Strings::default()), levels })
    }

    /// Reads the next `rows`, which follow `done` others in the file.
    pub fn advance(&mut self, done: usize, rows: usize) -> Result<()> {
        self.rows = rows;
        self.values = match &mut self.source {
            Source::Strings(pages) => {
                let Values::Texts(texts) = &mut self.values else { unreachable!("opened as text") };
                return pages.read(rows, &mut self.levels.definitions, texts);
            }
            Source::Column(reader, column) => decode(reader, column, &mut self.levels, rows)?,
            &mut Source::Range([start, step]) => {
                let value = |row: usize| start.wrapping_add(step.wrapping_mul(row as i64));
                Values::Integers((done..done + rows).map(value).collect())
            }
        };
        Ok(())
    }

    /// Whether a row of a column that is no list has a value.
    pub fn is_filled(&self, row: usize) -> bool {
        self.levels.definitions.get(row).is_none_or(|&level| level == self.levels.filled)
    }

    /// The first row that lacks its value, or one of its list.
    pub fn first_gap(&self) -> Option<usize> {
        let Levels { definitions, repetitions, filled } = &self.levels;
        // No early exit, so that the usual case becomes vector instructions.
        if definitions.iter().fold(true, |all, level| all & (level == filled)) {
            return None;
        }
        let at = definitions.iter().position(|level| level != filled)?;
        Some(at.saturating_sub(repetitions.iter().take(at + 1).filter(|&&level| level > 0).count()))
    }

    /// The length of each row's list, or 1 for each row without lists.
    pub fn lengths(&self) -> Vec<usize> {
        match &self.levels.repetitions[..] {
            [] => vec![1; self.rows],
            levels => levels.chunk_by(|_, &next| next > 0).map(<[i16]>::len).collect(),
        }
    }
}

fn decode(
    reader: &mut ColumnReader,
    column: &ColumnDescriptor,
    levels: &mut Levels,
    rows: usize,
) -> Result<Values> {
    fn each<T, U>(values: Vec<T>, convert: impl Fn(T) -> U) -> Vec<U> {
        values.into_iter().map(convert).collect()
    }
    let converted = column.converted_type();
    let unit = (converted == ConvertedType::DECIMAL).then(|| 10f64.powi(column.type_scale()));
    let integers = |values: Vec<i64>| match unit {
        Some(unit) => Values::Doubles(each(values, |value| value as f64 / unit)),
        None => Values::Integers(values),
    };
    let bytes = |values: Vec<ByteArray>| match unit {
        Some(unit) => Ok(Values::Doubles(each(values, |value| big_endian(value.data()) / unit))),
        None => Strings::of(values.iter()).map(Values::Texts),
    };
    Ok(match reader {
        ColumnReader::BoolColumnReader(reader) => {
            integers(each(levels.read(reader, rows)?, i64::from))
        }
        ColumnReader::Int32ColumnReader(reader) if converted == ConvertedType::UINT_32 => {
            integers(each(levels.read(reader, rows)?, |value| value.cast_unsigned().into()))
        }
        ColumnReader::Int32ColumnReader(reader) => {
            integers(each(levels.read(reader, rows)?, i64::from))
        }
        ColumnReader::Int64ColumnReader(reader) => match levels.read(reader, rows)? {
            values
                if converted == ConvertedType::UINT_64 && values.iter().any(|&value| value < 0) =>
            {
                Values::Texts(Strings::of(
                    values.iter().map(|value| value.cast_unsigned().to_string()),
                )?)
            }
            values => integers(values),
        },
        ColumnReader::FloatColumnReader(reader) => Values::Singles(levels.read(reader, rows)?),
        ColumnReader::DoubleColumnReader(reader) => Values::Doubles(levels.read(reader, rows)?),
        ColumnReader::ByteArrayColumnReader(reader) => bytes(levels.read(reader, rows)?)?,
        ColumnReader::FixedLenByteArrayColumnReader(reader) if unit.is_some() => {
            bytes(each(levels.read(reader, rows)?, ByteArray::from))?
        }
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            Values::Singles(each(levels.read(reader, rows)?, |value| {
                value.data().try_into().map_or(f32::NAN, |bits| half(u16::from_le_bytes(bits)))
            }))
        }
        ColumnReader::Int96ColumnReader(_) => return Err(ParquetError::NYI("96-bit times".into())),
    })
}

/// The value of an integer in two's complement.
fn big_endian(bytes: &[u8]) -> f64 {
    let sign = if bytes.first().is_some_and(|&byte| byte >= 0x80) { -1.0 } else { 0.0 };
    bytes.iter().fold(sign, |value, &byte| value * 256.0 + f64::from(byte))
}

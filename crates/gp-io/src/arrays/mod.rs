//! NumPy's arrays, alone and in archives, and SciPy's matrices.

pub(crate) mod archive;
pub(crate) mod array;
pub(crate) mod sparse;

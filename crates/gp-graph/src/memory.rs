//! Large arrays for kernels that wait on memory, and the [`check`] that a job will fit.
//!
//! On graphs of millions of nodes, page faults and misses in the address cache cost as much as the
//! work itself. These constructors ask Linux for huge pages, and are plain `Vec`s elsewhere.

mod limit;

use std::alloc::{Layout, handle_alloc_error};

use bytemuck::Zeroable;

pub use limit::{OutOfMemory, check, is_checking};

/// Starts loading `data[index]` into the cache. An index out of range is harmless.
#[inline(always)]
pub fn prefetch<T>(data: &[T], index: usize) {
    prefetch_index::prefetch_index(data, index);
}

/// The same for data that is read only once, and need not stay in the cache.
#[inline(always)]
pub fn prefetch_once<T>(data: &[T], index: usize) {
    prefetch_index::prefetch_index_nta(data, index);
}

/// An empty vector with room for `capacity` items.
pub fn with_capacity<T>(capacity: usize) -> Vec<T> {
    let vector = Vec::with_capacity(capacity);
    ask_for_huge_pages(&vector);
    vector
}

/// `len` zeros.
pub fn zeroed<T: Zeroable>(len: usize) -> Vec<T> {
    let out_of_memory = |()| handle_alloc_error(Layout::array::<T>(len).expect("the size fits"));
    let vector = bytemuck::allocation::try_zeroed_vec(len).unwrap_or_else(out_of_memory);
    ask_for_huge_pages(&vector);
    vector
}

/// `len` copies of `value`.
pub fn filled<T: Clone>(len: usize, value: T) -> Vec<T> {
    let mut vector = with_capacity(len);
    vector.resize(len, value);
    vector
}

/// The items of an iterator that knows its length.
pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut vector = with_capacity(items.len());
    vector.extend(items);
    vector
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn ask_for_huge_pages<T>(vector: &Vec<T>) {
    const HUGE_PAGE: usize = 2 << 20;
    let bytes = vector.capacity() * size_of::<T>();
    let skip = vector.as_ptr().cast::<u8>().align_offset(HUGE_PAGE);
    let length = bytes.saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        let start = vector.as_ptr().cast::<libc::c_void>().wrapping_byte_add(skip).cast_mut();
        // SAFETY: the range lies inside the vector's allocation, and this advice never changes
        // what the memory holds. A refusal only costs speed.
        unsafe { libc::madvise(start, length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages<T>(_: &[T]) {}

//! The program's allocator.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::sync::Once;

use gp_graph::memory::{self, OutOfMemory};
use mimalloc::MiMalloc;

use super::console::{FAILURE, say};

/// The allocator of [`main`](super::main). When memory runs out, it ends the process as any other
/// error does, where Rust would abort.
///
/// It is mimalloc, which reuses freed memory, where the system's allocator spends a quarter of a
/// small job on page faults.
#[derive(Debug)]
pub struct Allocator;

// SAFETY: each call goes to mimalloc as it came, and nothing here unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that mimalloc asks for.
        granted(unsafe { MiMalloc.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the same.
        granted(unsafe { MiMalloc.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the same.
        granted(unsafe { MiMalloc.realloc(old, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        // SAFETY: the same.
        unsafe { MiMalloc.dealloc(old, layout) }
    }
}

#[inline]
fn granted(pointer: *mut u8, bytes: usize) -> *mut u8 {
    static END: Once = Once::new();
    if pointer.is_null() && !memory::is_checking() {
        // Printing allocates nothing, and any other thread that fails waits here.
        END.call_once(|| {
            say(format_args!("error: {}", OutOfMemory { bytes }));
            std::process::exit(FAILURE.into());
        });
    }
    pointer
}

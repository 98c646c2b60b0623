//! The `graphpredict` program.

/// It reuses freed memory, where the system's allocator spends a quarter of a small job on page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    graphpredict::main()
}

//! The `graphpredict` program.

#[global_allocator]
static ALLOCATOR: graphpredict::Allocator = graphpredict::Allocator;

fn main() -> std::process::ExitCode {
    graphpredict::main()
}

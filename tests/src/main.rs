//! The `graphpredict` program, built where the tests can find it.

#[global_allocator]
static ALLOCATOR: graphpredict::Allocator = graphpredict::Allocator;

fn main() -> std::process::ExitCode {
    graphpredict::main()
}

/// Planners make very many small lists, and simulations a few huge ones. This allocator is quicker
/// than the system's at the first, and asks for large pages for the second.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tilescope::run_command_line()
}

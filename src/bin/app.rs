//! The page's WebAssembly module.

fn main() {
    tilescope::start_page();
}

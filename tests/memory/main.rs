//! Peak memory. It has a program of its own, as tests that ran beside it would be counted too.

use peak_alloc::PeakAlloc;
use std::io::Cursor;
use tilescope::internals::import::{Import, TableAnswers, read_any};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

#[test]
fn a_table_on_one_line_takes_a_few_times_its_size() {
    const VALUES: usize = 500_000;
    let line = "1.25,".repeat(VALUES);
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    let read = read_any(&mut Cursor::new(&line), &TableAnswers::default());
    let taken = HEAP.peak_usage() - before;
    assert!(matches!(read, Ok(Import::Data(data)) if data.values.shape == [VALUES]));
    assert!(taken < 3 * line.len(), "{taken} bytes for a file of {}", line.len());
}

//! Each sentence, held against the program that it describes.

use crate::support::{example, planned, simulated};
use tilescope::explain;
use tilescope::index::{SeenIndex, StepNumber};
use tilescope::ipu::Tile;
use tilescope::study::Selection;

#[test]
fn a_small_reduction_reads_as_it_did() {
    let study = simulated(planned(&example("two-stage")));
    let steps = (0..=study.last_step().0).map(|step| explain::narrate(&study, StepNumber(step)));
    let story: String = steps
        .map(|step| format!("{}: {} {}\n", step.heading, step.what, step.why.join(" ")))
        .collect();
    let trace = explain::selected(
        &study,
        &study.focus(Some(Selection::Output(SeenIndex(1)))),
        StepNumber(3),
    )
    .unwrap();
    insta::assert_snapshot!(format!(
        "{story}\n{}{}\n{trace}",
        explain::result(&study),
        explain::outputs(&study, 0)
    ));
}

#[test]
fn worklists_read_as_they_did() {
    let study = simulated(planned(&example("sort-8")));
    insta::assert_snapshot!(
        explain::selected(&study, &study.focus(Some(Selection::Tile(Tile::new(1)))), StepNumber(4))
            .unwrap()
    );
}

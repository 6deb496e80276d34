//! The target in the sentence: "on 4 tiles of a Mk2".

use super::field::Fields;
use super::{Field, FieldOption, FormPart, FormPhrase, FormTopic, words};
use crate::core::ipu::{Chip, Kernels};
use crate::core::scenario::{TargetSpec, Workload};
use crate::core::thresholds::Threshold;
use crate::core::words::count;

pub fn phrases(workload: &Workload) -> Vec<FormPhrase> {
    let spec = workload.target;
    let target = workload.target();
    let own = Fields::new("target", |workload| Some(&mut workload.target));
    let tiles = own
        .field("tiles", "Tiles", &Some(target.tiles_per_ipu()), |it, tiles| it.tiles = tiles)
        .placeholder("all")
        .hint(
            "A tile is one of the chip's many small processors, each with its own memory. This is \
             how many are in use on each chip.",
        );
    let chips = Chip::ALL.iter().map(|chip| {
        FieldOption::new(chip, format!("{}, {} tiles", chip.title(), count(chip.tiles())))
    });
    let set_reserved =
        |it: &mut TargetSpec, bytes: Option<u32>| it.reserved_bytes = bytes.unwrap_or(0);
    let set_kernels =
        |it: &mut TargetSpec, to: Option<Kernels>| it.kernels = to.unwrap_or_default();
    let chip = vec![
        own.field("chip", "Chip", &Some(spec.chip), set_chip)
            .choices(chips)
            .hint("The model of Graphcore IPU, which sets the tiles, their memory and the clock."),
        own.field("ipus", "IPUs", &spec.ipus, |it, ipus| it.ipus = ipus)
            .placeholder("1")
            .hint("How many chips work together. Their tiles are numbered chip after chip."),
        own.field("clock_ghz", "Clock", &spec.clock_ghz, |it, ghz| it.clock_ghz = ghz)
            .placeholder(spec.chip.clock().to_string())
            .hint("The clock speed in GHz. It converts cycles to time, and does not affect the plan."),
        own.field("reserved_bytes", "Reserved", &Some(spec.reserved_bytes), set_reserved)
            .placeholder("0 bytes")
            .hint("The memory that the rest of your program uses on each tile, in bytes."),
        own.field("kernels", "Kernels", &Some(spec.kernels), set_kernels)
            .names(Kernels::ALL)
            .hint("Whether ties and rounding follow the hardware (chip) or the IPU Model simulator (portable)."),
    ];
    let title = Fields::of_workload("")
        .field("title", "Title", &workload.title, |it, title| it.title = title)
        .hint("The title appears on exported figures, and in the list of your recent work.");
    let mut summary = match target.ipus {
        1 => format!("a {}", spec.chip.title()),
        ipus => format!("each of {ipus} {}s", spec.chip.title()),
    };
    if !workload.planner.is_poplibs() {
        summary += " (what if)";
    }
    let thresholds = Threshold::ALL.iter().map(|&it| threshold(workload, it)).collect();
    let part = FormPart::new(FormTopic::Target, summary, chip)
        .section("Scenario", vec![title])
        .folded("What if PopLibs had other thresholds", thresholds);
    let noun = if target.tiles_per_ipu() == 1 { "tile of" } else { "tiles of" };
    vec![words("on"), FormPhrase::Field(tiles), words(noun), FormPhrase::Part(part)]
}

/// A target that used the whole of one chip uses the whole of the next.
fn set_chip(target: &mut TargetSpec, chip: Option<Chip>) {
    let chip = chip.unwrap_or_default();
    let whole = target.chip.tiles();
    target.tiles.take_if(|&mut tiles| tiles == whole && tiles > chip.tiles());
    target.chip = chip;
}

fn threshold(workload: &Workload, threshold: Threshold) -> Field {
    let value = Some(workload.planner.get(threshold));
    let set = move |workload: &mut Workload, value: Option<usize>| {
        workload.planner.set(threshold, value.unwrap_or(threshold.usual()));
    };
    Fields::of_workload("planner")
        .field(threshold.name(), threshold.label(), &value, set)
        .placeholder(count(threshold.usual()))
        .hint(threshold.meaning())
}

//! The panels for a tile, a value and a comparison.

use super::reduction;
use crate::support::Lone;
use crate::support::{assert_numbers, example, numbers, planned, simulated};
use json::{Value, json};
use tilescope::internals::explain::{self, JumpLink, Row, Section, SectionBlock};
use tilescope::internals::index::{SeenIndex, StepNumber};
use tilescope::internals::ipu::Tile;
use tilescope::internals::study::{Selection, Study};

fn panel(study: &Study, selection: Selection, step: usize) -> Section {
    explain::selected(study, study.only(), &study.only().focus(Some(selection)), StepNumber(step))
        .unwrap()
}

fn tile_panel(study: &Study, tile: usize, step: usize) -> Section {
    panel(study, Selection::Tile(Tile::new(tile)), step)
}

/// The first list of links below the heading that starts like this.
fn links_under<'a>(section: &'a Section, heading: &str) -> &'a [JumpLink] {
    let is_heading = |block: &SectionBlock| matches!(block, SectionBlock::Heading(it) if it.starts_with(heading));
    let mut below = section.blocks.iter().skip_while(|block| !is_heading(block));
    let links =
        below.find_map(|block| if let SectionBlock::Links(it) = block { Some(it) } else { None });
    links.unwrap_or_else(|| panic!("no links under {heading} in {section}"))
}

fn last_table(section: &Section) -> &[Row] {
    let mut tables = section.blocks.iter().filter_map(|block| match block {
        SectionBlock::Table { rows, .. } => Some(rows),
        _ => None,
    });
    tables.next_back().unwrap()
}

#[test]
fn a_cell_is_empty_until_its_step_writes_it() {
    // Tile 0's own partials are gathered beside the received ones only in step 3.
    let study = simulated(planned(&example("two-stage")));
    let empty_cells = |step| {
        let section = tile_panel(&study, 0, step);
        links_under(&section, "received").iter().filter(|link| link.label == "empty").count()
    };
    assert_eq!([empty_cells(2), empty_cells(3)], [4, 0]);
}

#[test]
fn a_tiles_sync_work_and_wait_add_up_to_the_step() {
    let study = planned(&example("gpt2-squares"));
    let cycles = study.cost.step(StepNumber(2)).unwrap().cycles();
    let SectionBlock::Text(time) = &tile_panel(&study, 500, 2).blocks[0] else { panic!() };
    let [sync, works, waits, _slowest] = numbers(time)[..] else { panic!("{time}") };
    assert!(time.contains("sync"), "{time}");
    assert_eq!(sync + works + waits, cycles.0 as f64);
}

#[test]
fn every_sender_and_every_term_is_listed() {
    let partials = json!({"shape": [300, 2], "mapping": {"kind": "cyclic", "grain": 2}});
    let conv = json!({"partials": partials, "multi_stage": false});
    let study = simulated(planned(&json!({"version": 1, "conv_reduce": conv})));
    assert_eq!(links_under(&tile_panel(&study, 0, 1), "Receives").len(), 299);
    let output = panel(&study, Selection::Output(SeenIndex(0)), 2);
    assert_eq!(links_under(&output, "Made at").len(), 300);
}

#[test]
fn an_input_links_to_the_output_that_it_goes_into() {
    let study = simulated(planned(&example("two-stage")));
    let section = panel(&study, Selection::Input(SeenIndex(9)), 0);
    let SectionBlock::Links(links) = &section.blocks[1] else { panic!("{section}") };
    assert_numbers(&links[0].label, "It goes into output [1], which comes to 34");
    assert_eq!(links[0].jump.selection, Some(Selection::Output(SeenIndex(1))));
}

#[test]
fn the_tile_table_reaches_the_last_tile() {
    let mut start = 0;
    let alternating = (0..1472).map(|tile| {
        let len = 2 + 2 * (tile % 2);
        start += len;
        [[start - len, start]]
    });
    let mapping = json!({"kind": "explicit", "tiles": alternating.collect::<Vec<_>>()});
    let input = json!({"shape": [start / 2, 2], "mapping": mapping});
    let table = explain::tile_table(&planned(&reduction(1472, input, &[1])), StepNumber(1));
    let tiles = last_table(&table).iter().map(|row| row.cells[0].parse::<usize>().unwrap());
    assert!(tiles.eq(0..1472));
}

fn with_mapping(mapping: Value) -> Study {
    planned(&reduction(2, json!({"shape": [8, 4], "mapping": mapping}), &[0]))
}

#[test]
fn an_unset_mapping_is_compared_as_what_it_comes_to() {
    let unset = with_mapping(Value::Null);
    let section = explain::comparison(&unset, &with_mapping(json!({"kind": "cyclic", "grain": 4})));
    let [row] = last_table(&section) else { panic!("{section}") };
    assert_eq!(row.cells[0], "mapping");
    assert!(row.cells[1].starts_with("linear") && row.cells[2].starts_with("cyclic"), "{section}");
    assert_eq!(numbers(&row.cells[1]), [2.0, 32.0]);

    let spelt_out = with_mapping(json!({"kind": "linear", "grain": 2}));
    assert!(explain::comparison(&unset, &spelt_out).to_string().contains("the same settings"));
}

#[test]
fn two_painted_mappings_are_told_apart_by_where_they_first_differ() {
    let painted = |edge: usize| {
        let tiles = json!([[[0, 4], [8, 12], [16, edge]], [[4, 8], [12, 16], [edge, 32]]]);
        with_mapping(json!({"kind": "explicit", "tiles": tiles}))
    };
    let section = explain::comparison(&painted(20), &painted(24));
    let [row] = last_table(&section) else { panic!("{section}") };
    assert_numbers(&row.cells[1], "explicit, 6 ranges on 2 tiles; element 20 on tile 1");
    assert_numbers(&row.cells[2], "explicit, 6 ranges on 2 tiles; element 20 on tile 0");
}

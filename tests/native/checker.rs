//! The checker against programs that have been broken on purpose.

use crate::support::{example, planned};
use json::Value;
use std::rc::Rc;
use tilescope::check::check;
use tilescope::ipu::{Op, Tile};
use tilescope::program::{Action, Detail, Moves, Program, TileWork, Vertex};

fn scaled_squares() -> Value {
    let mut scenario = example("two-stage");
    let reduce = &mut scenario["reduce"];
    (reduce["op"], reduce["scale"], reduce["update"]) =
        ("square_add".into(), 0.5.into(), true.into());
    reduce["output_mapping"] = json::json!({"kind": "single", "tile": 0});
    scenario
}

fn assert_rejected(scenario: &Value, cause: &str, damage: impl FnOnce(&mut Program)) {
    let mut program = Program::clone(&planned(scenario).program);
    assert_eq!(check(&program), Ok(()));
    damage(&mut program);
    let verdict = check(&program).unwrap_err().to_string();
    assert!(verdict.contains(cause), "{verdict}");
}

/// Each tile's work in the first or last step of a kind.
fn works(program: &mut Program, exchange: bool, last: bool) -> Vec<&mut TileWork> {
    let mut steps = program.steps.iter_mut().filter_map(|step| match &mut step.action {
        Action::Compute(tile_steps) if !exchange => Some(tile_steps),
        Action::Exchange(own) if exchange => Some(&mut own.tile_steps),
        _ => None,
    });
    let tile_steps = if last { steps.next_back() } else { steps.next() }.unwrap();
    let own = tile_steps.iter_mut().map(|tile_step| {
        tile_step.detail = Detail::Kept(tile_step.work());
        let Detail::Kept(work) = &mut tile_step.detail else { unreachable!() };
        Rc::make_mut(work)
    });
    own.collect()
}

fn vertices(program: &mut Program, last: bool) -> Vec<&mut Vertex> {
    works(program, false, last).into_iter().flat_map(|work| &mut work.vertices).collect()
}

#[test]
fn an_input_that_is_left_out() {
    assert_rejected(&example("tile-local"), "output 0 should be", |program| {
        let job = &mut vertices(program, false).remove(0).jobs[0];
        job.inputs[0].len -= 1;
    });
}

#[test]
fn an_input_that_is_read_twice() {
    assert_rejected(&example("two-stage"), "was read before", |program| {
        let job = &mut vertices(program, false).remove(0).jobs[0];
        job.inputs.push(job.inputs[0]);
    });
}

#[test]
fn a_partial_that_joins_another_column() {
    assert_rejected(&example("two-stage"), "joins column", |program| {
        let work = works(program, true, false).remove(0);
        let Moves::Listed(moves) = &mut work.transfers[0].moves else { panic!("not listed") };
        (moves[0].from_offset, moves[0].len) = (moves[0].from_offset + 1, moves[0].len - 1);
        let mut rest = moves[0];
        (rest.from_offset, rest.to_offset, rest.len) =
            (rest.from_offset - 1, rest.to_offset + rest.len, 1);
        moves.push(rest);
    });
}

#[test]
fn a_missing_exchange() {
    assert_rejected(&example("two-stage"), "is not there", |program| {
        program.steps[1].action = Action::Compute(Default::default());
    });
}

#[test]
fn a_vertex_on_a_tile_that_lacks_its_inputs() {
    assert_rejected(&example("two-stage"), "on tile 3 is read, but is not there", |program| {
        vertices(program, true)[0].tile = Tile::new(3);
    });
}

#[test]
fn squaring_twice_or_never() {
    let every = |last, op| {
        move |program: &mut Program| {
            vertices(program, last).iter_mut().for_each(|v| v.kernel.op = op)
        }
    };
    assert_rejected(&scaled_squares(), "is already a sum", every(true, Op::SquareAdd));
    assert_rejected(&scaled_squares(), "squarings: 0", every(false, Op::Add));
}

#[test]
fn scaling_twice_or_never() {
    let every = |last, by| {
        move |program: &mut Program| {
            vertices(program, last).iter_mut().for_each(|v| v.kernel.scale = by)
        }
    };
    assert_rejected(&scaled_squares(), "scalings: 2", every(false, Some(0.5)));
    assert_rejected(&scaled_squares(), "scalings: 0", every(true, None));
}

#[test]
fn an_update_that_overwrites() {
    assert_rejected(&scaled_squares(), "still in use", |program| {
        vertices(program, true)[0].kernel.update = false
    });
}

#[test]
fn a_network_that_compares_before_it_rearranges() {
    assert_rejected(&example("sort-8"), "lacks two keys", |program| {
        program.steps[2].action = Action::Compute(Default::default());
    });
}

//! The checker against programs that have been broken on purpose.

use crate::support::Lone;
use crate::support::{example, planned};
use json::Value;
use std::rc::Rc;
use tilescope::internals::check::check_routine;
use tilescope::internals::ipu::{Op, Tile};
use tilescope::internals::program::{Action, Detail, Move, Moves, Routine, TileWork, Vertex};

fn scaled_squares() -> Value {
    let mut scenario = example("two-stage");
    let reduce = &mut scenario["reduce"];
    reduce["op"] = "square_add".into();
    reduce["scale"] = 0.5.into();
    reduce["update"] = true.into();
    reduce["output_mapping"] = json::json!({"kind": "single", "tile": 0});
    scenario
}

fn assert_rejected(scenario: &Value, cause: &str, damage: impl FnOnce(&mut Routine)) {
    let mut routine = Routine::clone(&planned(scenario).only().routine);
    assert_eq!(check_routine(&routine), Ok(()));
    damage(&mut routine);
    let verdict = check_routine(&routine).unwrap_err().to_string();
    assert!(verdict.contains(cause), "{verdict}");
}

/// The steps of the `two-stage` example, counted from 0.
const LOCAL: usize = 0;
const EXCHANGE: usize = 1;
const FINISH: usize = 2;

/// Each tile's work in a step, as its own copy.
fn works(routine: &mut Routine, step: usize) -> Vec<&mut TileWork> {
    let tile_steps = match &mut routine.steps[step].action {
        Action::Compute(tile_steps) => tile_steps,
        Action::Exchange(exchange) => &mut exchange.tile_steps,
        Action::Swap(_) => panic!("a round of a network lists no work"),
    };
    let own = Rc::make_mut(tile_steps).iter_mut().map(|tile_step| {
        tile_step.detail = Detail::Kept(tile_step.work());
        let Detail::Kept(work) = &mut tile_step.detail else { unreachable!() };
        Rc::make_mut(work)
    });
    own.collect()
}

fn vertices(routine: &mut Routine, step: usize) -> Vec<&mut Vertex> {
    works(routine, step).into_iter().flat_map(|work| &mut work.vertices).collect()
}

#[test]
fn an_input_that_is_left_out() {
    assert_rejected(&example("tile-local"), "output 0 should be", |routine| {
        let job = &mut vertices(routine, LOCAL).remove(0).jobs[0];
        job.inputs[0].len -= 1;
    });
}

#[test]
fn an_input_that_is_read_twice() {
    assert_rejected(&example("two-stage"), "was read before", |routine| {
        let job = &mut vertices(routine, LOCAL).remove(0).jobs[0];
        job.inputs.push(job.inputs[0]);
    });
}

#[test]
fn a_partial_that_joins_another_column() {
    assert_rejected(&example("two-stage"), "joins column", |routine| {
        let work = works(routine, EXCHANGE).remove(0);
        let Moves::Listed(moves) = &mut work.transfers[0].moves else { panic!("not listed") };
        // The first value of a message is made to land last.
        let whole = moves[0];
        moves[0] = Move { from_offset: whole.from_offset + 1, len: whole.len - 1, ..whole };
        moves.push(Move { to_offset: whole.to_offset + whole.len - 1, len: 1, ..whole });
    });
}

#[test]
fn a_missing_exchange() {
    assert_rejected(&example("two-stage"), "is not there", |routine| {
        routine.steps[EXCHANGE].action = Action::Compute(Default::default());
    });
}

#[test]
fn a_vertex_on_a_tile_that_lacks_its_inputs() {
    assert_rejected(&example("two-stage"), "on tile 3 is read, but is not there", |routine| {
        vertices(routine, FINISH)[0].tile = Tile::new(3);
    });
}

#[test]
fn squaring_twice_or_never() {
    let every = |step, op| {
        move |routine: &mut Routine| {
            vertices(routine, step).iter_mut().for_each(|v| v.kernel.op = op)
        }
    };
    assert_rejected(&scaled_squares(), "is already a sum", every(FINISH, Op::SquareAdd));
    assert_rejected(&scaled_squares(), "squarings: 0", every(LOCAL, Op::Add));
}

#[test]
fn scaling_twice_or_never() {
    let every = |step, by| {
        move |routine: &mut Routine| {
            vertices(routine, step).iter_mut().for_each(|v| v.kernel.scale = by)
        }
    };
    assert_rejected(&scaled_squares(), "scalings: 2", every(LOCAL, Some(0.5)));
    assert_rejected(&scaled_squares(), "scalings: 0", every(FINISH, None));
}

#[test]
fn an_update_that_overwrites() {
    assert_rejected(&scaled_squares(), "still in use", |routine| {
        vertices(routine, FINISH)[0].kernel.update = false
    });
}

#[test]
fn a_network_that_compares_before_it_rearranges() {
    assert_rejected(&example("sort-8"), "lacks two keys", |routine| {
        routine.steps[2].action = Action::Compute(Default::default());
    });
}

//! The starter, its hand-over to the whole engine, and a plan that is shown before its values.

use crate::support::example;
use tilescope::internals::draw::{ViewKind, ViewState};
use tilescope::internals::engine::{
    Caller, Engine, FileId, Reply, Request, Revision, SideTab, Source, Starter, Wanted,
};
use tilescope::internals::import::File;
use tilescope::internals::index::{OperationIndex, StepNumber};
use tilescope::internals::problem::{Problem, Result};
use tilescope::internals::scenario::Dataset;

#[derive(Default)]
struct Heard(Vec<Reply>);

impl Caller for Heard {
    fn open(&mut self, _: &FileId) -> Result<Box<dyn File>> {
        Err(Problem::new("there are no files"))
    }

    fn keep(&mut self, _: &FileId, _: &Dataset) {}

    fn deliver(&mut self, _: Vec<u8>) {}

    fn send(&mut self, reply: Reply) {
        self.0.push(reply);
    }
}

fn wanted(view: ViewKind, step: usize) -> Wanted {
    let view = ViewState { view, step: StepNumber(step), ..ViewState::default() };
    Wanted { view, ..Wanted::default() }
}

fn load(scenario: impl ToString, wanted: Wanted) -> Request {
    let source = Source {
        revision: Revision(1),
        scenario: scenario.to_string(),
        operation: OperationIndex(0),
        data: None,
        named_data: Default::default(),
        data_left_out: false,
    };
    Request::Load { source, with_values: true, at_end: false, wanted }
}

fn replies(engine: &mut Engine, request: &Request) -> Vec<Reply> {
    let mut heard = Heard::default();
    engine.handle(request.clone(), &mut heard);
    heard.0
}

#[test]
fn the_starter_answers_as_the_engine_does_or_not_at_all() {
    let (mut starter, mut engine) = (Starter::default(), Engine::default());
    let with_panel = Wanted { tab: Some(SideTab::Plan), ..wanted(ViewKind::Chip, 0) };
    let requests = [
        (load(example("two-stage"), wanted(ViewKind::Chip, 0)), true),
        (Request::Show(wanted(ViewKind::Chip, 2)), true),
        (load(example("max-and-sum"), wanted(ViewKind::Chip, 1)), true),
        (load("{", wanted(ViewKind::Chip, 0)), true),
        (Request::Show(wanted(ViewKind::Timeline, 2)), false),
        (Request::Show(with_panel), false),
        (load(example("gpt2-layer-norm"), wanted(ViewKind::Chip, 0)), false),
    ];
    for (place, (request, is_answered)) in requests.iter().enumerate() {
        let mut heard = Heard::default();
        assert_eq!(starter.handle(request, &mut heard), *is_answered, "request {place}");
        let expected = if *is_answered { replies(&mut engine, request) } else { Vec::new() };
        assert!(heard.0 == expected, "request {place}");
        assert_eq!(starter.is_in_use(), place > 0);
    }
}

#[test]
fn the_engine_shows_the_starters_plan_even_after_refusing_an_edit() {
    let first = load(example("two-stage"), wanted(ViewKind::Chip, 0));
    let mut starter = Starter::default();
    assert!(starter.handle(&first, &mut Heard::default()));
    let mut heir = Engine::default();
    heir.inherit(starter.retire());
    assert!(matches!(replies(&mut heir, &load("{", Wanted::default()))[..], [Reply::Refused(_)]));

    let mut engine = Engine::default();
    replies(&mut engine, &first);
    let show = Request::Show(wanted(ViewKind::Timeline, 2));
    let shown = replies(&mut heir, &show);
    assert!(matches!(shown[..], [Reply::Frame(_)]) && shown == replies(&mut engine, &show));
}

#[test]
fn a_plan_that_is_shown_early_says_that_its_values_are_to_come() {
    let with_result = Wanted { tab: Some(SideTab::Result), ..wanted(ViewKind::Network, 0) };
    let heard = replies(&mut Engine::default(), &load(example("sort-100k"), with_result));
    let [Reply::Interim(_, early), .., Reply::Loaded(_, whole)] = &heard[..] else {
        panic!("the plan did not come first");
    };
    let [early, whole] = [early, whole].map(|frame| format!("{frame:?}").to_lowercase());
    assert!(early.contains("the keys are being computed") && !early.contains("no values"));
    assert!(early.contains("the values are being computed") && !whole.contains("being computed"));
}

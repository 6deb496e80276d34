//! What is shown while the page waits: the picture in the HTML, and a plan before its values.

use crate::support::example;
use tilescope::internals::draw::{Length, Unit, ViewKind, ViewState};
use tilescope::internals::engine::{
    Caller, Engine, FileId, Reply, Request, Revision, SideTab, Source, Wanted,
};
use tilescope::internals::export;
use tilescope::internals::import::SeekableFile;
use tilescope::internals::index::{OperationIndex, StepNumber};
use tilescope::internals::problem::{Problem, Result};
use tilescope::internals::scenario::{Dataset, examples};
use tilescope::internals::store::{Message, Store};

#[derive(Default)]
struct Heard(Vec<Reply>);

impl Caller for Heard {
    fn open(&mut self, _: &FileId) -> Result<Box<dyn SeekableFile>> {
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
        files: Default::default(),
        data_left_out: false,
    };
    Request::Load { source, with_values: true, wanted }
}

fn replies(engine: &mut Engine, request: &Request) -> Vec<Reply> {
    let mut heard = Heard::default();
    engine.handle(request.clone(), &mut heard);
    heard.0
}

#[test]
fn the_first_picture_in_the_html_is_the_one_that_the_engine_draws() {
    const PATH: &str = "static/first-picture.svg";
    let mut store = Store::new("first");
    store.update(Message::Arrive { entry: None, fragment: None, latest: None });
    let view = ViewState { size: [1440.0, 614.0], ..store.screen.view.clone() };
    let first = &examples::ALL[0];
    let request = load(first.json(), Wanted { view, ..Wanted::default() });
    let [Reply::Loaded(_, frame)] = &replies(&mut Engine::default(), &request)[..] else {
        panic!("the first example was not shown");
    };
    let svg = export::svg(&frame.scene, Length { amount: 1.0, unit: Unit::Pixel }, first.title);
    if std::env::var_os("UPDATE_FIRST_PICTURE").is_some() {
        std::fs::write(PATH, &svg).unwrap();
    }
    let is_current = std::fs::read_to_string(PATH).unwrap() == svg;
    assert!(is_current, "{PATH} is out of date; run this test with UPDATE_FIRST_PICTURE=1");
}

#[test]
fn a_plan_that_is_shown_early_says_that_its_values_are_to_come() {
    let mut with_result = Wanted { tab: Some(SideTab::Result), ..wanted(ViewKind::Network, 0) };
    with_result.view.size = [1400.0, 700.0];
    let heard = replies(&mut Engine::default(), &load(example("sort-100k"), with_result));
    let [Reply::Interim(_, early), .., Reply::Loaded(_, whole)] = &heard[..] else {
        panic!("the plan did not come first");
    };
    let [early, whole] = [early, whole].map(|frame| format!("{frame:?}").to_lowercase());
    assert!(early.contains("the keys are being computed") && !early.contains("no values"));
    assert!(early.contains("the values are being computed") && !whole.contains("being computed"));
}

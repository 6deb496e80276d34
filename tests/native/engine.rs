//! The engine as the page uses it: links, saved files and edits.

use crate::generate::for_all;
use crate::readers::damaged;
use crate::support::{example, fixture, output, planned, simulated};
use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use json::{Value, json};
use tilescope::draw::{ViewKind, ViewState};
use tilescope::engine::{
    Caller, Edit, Engine, Format, Opened, Outline, Reply, Request, Source, Wanted,
};
use tilescope::index::{SeenIndex, StepNumber};
use tilescope::ipu::Tile;
use tilescope::problem::Result;
use tilescope::scenario::Side;
use tilescope::study::Selection;

#[derive(Default)]
struct Page {
    engine: Engine,
}

struct Exchange(Vec<u8>, Option<(Reply, Option<Vec<u8>>)>);

impl Caller for Exchange {
    fn file(&mut self) -> Result<Vec<u8>> {
        Ok(self.0.clone())
    }

    fn send(&mut self, reply: Reply, file: Option<Vec<u8>>) {
        self.1 = Some((reply, file));
    }
}

impl Page {
    fn ask(&mut self, request: Request, file: &[u8]) -> (Reply, Option<Vec<u8>>) {
        let mut exchange = Exchange(file.into(), None);
        self.engine.handle(request, &mut exchange);
        exchange.1.unwrap()
    }

    fn load(&mut self, scenario: &str, file: Option<&[u8]>) -> Outline {
        let source = Source { scenario: scenario.into(), data: file.map(|_| "data".into()) };
        let request = Request::Load { source, with_values: true, wanted: Wanted::default() };
        let (Reply::Loaded(outline, _), _) = self.ask(request, file.unwrap_or_default()) else {
            panic!("not loaded")
        };
        *outline
    }

    fn link(&mut self, look: &ViewState) -> (String, Option<String>) {
        let (reply, _) = self.ask(Request::Export(Format::Link, look.clone()), &[]);
        let Reply::Link { fragment, left_out } = reply else { panic!("{reply:?}") };
        (fragment, left_out)
    }
}

fn open(request: Request, file: &[u8]) -> std::result::Result<(Opened, Option<Vec<u8>>), String> {
    match Page::default().ask(request, file) {
        (Reply::Opened(opened), data) => Ok((opened, data)),
        (Reply::Refused(problem), _) => Err(problem.to_string()),
        (reply, _) => panic!("{reply:?}"),
    }
}

fn open_link(fragment: &str) -> std::result::Result<Opened, String> {
    open(Request::OpenLink(fragment.trim().into()), &[]).map(|(opened, _)| opened)
}

fn open_file(bytes: &[u8]) -> (Opened, Option<Vec<u8>>) {
    open(Request::Open { name: "saved.json".into(), scenario: String::new() }, bytes).unwrap()
}

fn packed(text: &[u8]) -> String {
    format!("v1.{}", BASE64_URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(text, 6)))
}

fn parsed(scenario: &str) -> Value {
    json::from_str(scenario).unwrap()
}

#[test]
fn a_link_restores_the_data_view_step_and_selection() {
    let mut page = Page::default();
    let before = page.load(&example("cast").to_string(), Some(b"1 2 3 0.5"));
    let look = ViewState {
        view: ViewKind::Timeline,
        step: StepNumber(2),
        selection: Some(Selection::Output(SeenIndex(0))),
        ..ViewState::default()
    };
    let opened = open_link(&page.link(&look).0).unwrap();
    assert_eq!((opened.look, opened.data_left_out), (Some(look), false));
    assert_eq!(Page::default().load(&opened.scenario, None), before);
}

#[test]
fn data_too_large_for_a_link_is_said_to_be_left_out_but_is_saved() {
    let (mut page, mut scenario) = (Page::default(), example("gpt2-layer-norm"));
    scenario["reduce"]["input"]["sample"] = Value::Null;
    let before =
        page.load(&scenario.to_string(), Some(&fixture("../../static/samples/gpt2-hidden.npy")));
    let (fragment, left_out) = page.link(&ViewState::default());
    assert!(left_out.is_some() && open_link(&fragment).unwrap().data_left_out);

    let (opened, data) = open_file(
        &page.ask(Request::Export(Format::Scenario, ViewState::default()), &[]).1.unwrap(),
    );
    assert_eq!(Page::default().load(&opened.scenario, data.as_deref()), before);
}

#[test]
fn version_1_files_and_links_open_whole() {
    let (opened, data) = open_file(&fixture("version-1/reduce.json"));
    assert_eq!(tilescope::import::read_data(&data.unwrap()).unwrap().iter().sum::<f64>(), 15.0);
    let mut saved = parsed(str::from_utf8(&fixture("version-1/reduce.json")).unwrap());
    saved["reduce"]["input"].as_object_mut().unwrap().remove("npy");
    assert_eq!(parsed(&opened.scenario), saved);

    for (name, result) in [("conv_reduce", [4.0, 6.0]), ("top_k", [1.0, 2.0])] {
        let (opened, _) = open_file(&fixture(&format!("version-1/{name}.json")));
        assert_eq!(output(&simulated(planned(&parsed(&opened.scenario))), 0), result);
    }

    let linked = open_link(str::from_utf8(&fixture("version-1/link.txt")).unwrap()).unwrap();
    let look = linked.look.unwrap();
    assert_eq!(
        (look.view, look.step, look.selection),
        (ViewKind::Timeline, StepNumber(2), Some(Selection::Tile(Tile::new(1))))
    );
    assert_eq!(output(&simulated(planned(&parsed(&linked.scenario))), 0), [3.0, 5.0, 7.0]);
}

#[test]
fn links_past_the_limits_are_refused_by_name() {
    assert!(open_link("v2.AAAA").unwrap_err().contains("format version 2, from a newer tilescope"));
    assert!(
        open_link(&packed(&vec![b' '; 5 << 20]))
            .unwrap_err()
            .contains("inflates past the limit of 4 MiB")
    );
    assert!(open_link(&packed(b"{}")[..5]).unwrap_err().contains("damaged"));
}

#[test]
fn a_damaged_link_is_refused_or_shown() {
    let look = json!({"view": "network", "step": 3, "row": 1, "selection": {"wire": {"rounds": 1, "row": 0, "place": 2}}});
    let cell = json!({"selection": {"cell": {"var": 1, "tile": 1, "offset": 1}}, "cameras": vec![json!({"level": 0.5, "corner": [0.1, 0.1]}); 5]});
    let samples = [("top-3", look), ("two-stage", cell)].map(|(name, look)| {
        json!({"scenario": example(name), "look": look, "data_left_out": false})
            .to_string()
            .into_bytes()
    });
    for_all(1500, damaged(samples.into()), |text| match open_link(&packed(&text)) {
        Err(cause) => assert!(cause.starts_with("the link: ")),
        Ok(Opened { scenario, look, .. }) => {
            let wanted = Wanted {
                look: ViewState { size: [800.0, 600.0], ..look.unwrap() },
                panels: Vec::new(),
            };
            let request = Request::Load {
                source: Source { scenario, data: None },
                with_values: true,
                wanted,
            };
            assert!(matches!(Page::default().ask(request, &[]).0, Reply::Loaded(..)));
        }
    });
}

#[test]
fn painting_gives_exactly_the_block_to_the_tile() {
    let (mut page, mut scenario) = (Page::default(), example("two-stage"));
    scenario["reduce"]["input"] = json!({"shape": [2, 3, 4], "mapping": {"kind": "single", "tile": 0},
        "view": {"stored_shape": [4, 2, 3], "shuffle": [1, 2, 0]}});
    page.load(&scenario.to_string(), None);
    for (side, rows, painted) in
        [(Side::Input, 1..3, vec![5, 6, 9, 10]), (Side::Output, 0..1, vec![1, 2])]
    {
        let paint = Edit::Paint { side, rows, columns: 1..3, width: 4, tile: Tile::new(3) };
        let (Reply::Edited(edited), _) = page.ask(Request::Edit(paint), &[]) else {
            panic!("not edited")
        };
        let program = planned(&parsed(&edited)).program;
        let port = if side == Side::Input { &program.inputs[0] } else { &program.outputs[0] };
        assert_eq!(
            (0..port.elements())
                .filter(|&at| port.cell(SeenIndex(at)).tile == Tile::new(3))
                .collect::<Vec<_>>(),
            painted
        );
    }
}

#[test]
fn a_tensor_past_the_simulation_limit_is_planned_without_values() {
    let reduce = json!({"input": {"shape": [16384, 16384], "type": "half"}, "dims": [1]});
    let outline = Page::default().load(&json!({"version": 1, "reduce": reduce}).to_string(), None);
    assert!(outline.fits && outline.notices.iter().any(|notice| notice.contains("without values")));
}

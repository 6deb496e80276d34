//! The messages per tile that a convolution's planner guesses at, beside those that really arrive.

use crate::core::cost::Inbox;
use crate::core::program::{ConvDecision, Decision};
use crate::core::study::Selection;
use crate::core::words::count;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Height, canvas, column, heading};
use crate::present::draw::parts::plain_cell;
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::view::{Picture, View};
use crate::present::draw::{Colour, Subject};
use crate::present::explain::Jump;
use crate::present::explain::captions::charts as words;
use kurbo::Rect;

const TALLEST_ROW: f64 = 64.0;
/// The room for a bar's name, and for its figure.
const NAME: f64 = 120.0;
const FIGURE: f64 = 56.0;

pub struct MessagesView;

struct Bar {
    name: String,
    messages: f64,
    figure: String,
    fill: Colour,
    tip: String,
    jump: Option<Jump>,
}

impl View for MessagesView {
    fn shows_one_group(&self) -> bool {
        true
    }

    fn is_timeless(&self) -> bool {
        true
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        let routine = &subject.study.routine;
        let theme = subject.medium.theme;
        let recorded = routine.decisions().find_map(|decision| match decision {
            Decision::Conv(ConvDecision::Stages(stages)) => Some(stages),
            _ => None,
        });
        let Some(recorded) = recorded else {
            return Picture::whole(words::no_convolution(), column(0.0, []));
        };
        let inbox = Inbox::fullest(routine);
        let mut bars = Vec::new();
        for (stages, messages) in (1..).zip(recorded.guessed_messages.map(f64::from)) {
            let [name, figure, tip] = words::guess(stages, messages);
            let is_chosen = stages == recorded.count();
            let fill = if is_chosen { theme.solid } else { theme.held };
            bars.push(Bar { name, messages, figure, fill, tip, jump: None });
            if is_chosen {
                bars.push(Bar {
                    name: words::COUNTED.into(),
                    messages: inbox.messages as f64,
                    figure: count(inbox.messages),
                    fill: theme.exchange,
                    tip: words::inbox_tip(inbox),
                    jump: Some(Jump::select(Selection::Tile(inbox.tile))),
                });
            }
        }
        let rows = bars.len() as f64;
        let chart = canvas(
            move |_| Height::between(16.0 * rows, 36.0 * rows),
            move |builder, room| draw(builder, &bars, room),
        );
        let name = heading(theme, words::MESSAGES, words::GUESSES);
        Picture::whole(
            words::messages(recorded, routine.planner, inbox),
            column(Space::SMALL, [name, chart]),
        )
    }
}

fn draw(builder: &mut SceneBuilder, bars: &[Bar], room: Rect) {
    let style = builder.theme.text(TextSize::BODY);
    let most = bars.iter().map(|bar| bar.messages).fold(f64::EPSILON, f64::max);
    let room = room.with_height(room.height().min(TALLEST_ROW * bars.len() as f64));
    for (bar, mut row) in bars.iter().zip(room.rows(bars.len(), 0.0)) {
        builder.hit(row, bar.tip.clone(), bar.jump);
        builder.label(row.cut_left(NAME), &[&bar.name], style);
        let length = (row.width() - FIGURE).max(0.0) * bar.messages / most;
        builder.push(plain_cell(row.cut_left(length).inflate(0.0, -0.16 * row.height()), bar.fill));
        row.cut_left(Space::TIGHT);
        builder.label(row, &[&bar.figure], style);
    }
}

//! The end of a softmax over labelled values: the likeliest words, each with a bar for its probability.

use crate::core::index::SeenIndex;
use crate::core::scenario::{LayerKind, Operation};
use crate::core::study::Site;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Block, Height, canvas, column, heading};
use crate::present::draw::parts::plain_cell;
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::{Hit, Opacity, Pick, Subject};
use crate::present::explain::captions::layer as words;
use crate::present::explain::captions::network::labels::in_quotes;
use crate::present::explain::{BriefNumber, Caption, element_jump, element_words};
use itertools::Itertools;
use kurbo::Rect;

const MOST_WORDS: usize = 12;
const FEWEST_WORDS: usize = 4;
const LINE: f64 = 22.0;
const WORD_WIDTH: f64 = 110.0;
const NUMBER_WIDTH: f64 = 76.0;

pub struct Likeliest<'a> {
    result: Site<'a>,
    followed: SeenIndex,
    /// Of the followed row, from the likeliest down.
    candidates: Vec<Candidate<'a>>,
}

struct Candidate<'a> {
    element: SeenIndex,
    word: &'a str,
    probability: f64,
}

impl<'a> Likeliest<'a> {
    /// `None` unless this step finishes a softmax whose values have labels and are all numbers.
    pub fn of(subject: &Subject<'a>) -> Option<Self> {
        let result = subject.result();
        let operation = subject.member.operation;
        let Operation::Layer(layer) = subject.whole.workload.operation(operation) else {
            return None;
        };
        let is_finished = subject.whole.group_of(operation) == result.group
            && subject.whole_step == result.made_at();
        if layer.kind != LayerKind::Softmax || !is_finished {
            return None;
        }
        let followed = subject.chain.as_ref()?.at(result)?;
        result.value(followed).filter(|value| value.is_finite())?;
        let rows = result.rows();
        let row = rows.elements_of(rows.row_of(followed));
        let values = row.map_while(|element| Some((element, result.value(element)?)));
        let likeliest =
            values.k_smallest_by(MOST_WORDS, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let candidate = |(element, probability)| {
            Some(Candidate { element, word: result.label(element)?, probability })
        };
        Some(Self {
            result,
            followed,
            candidates: likeliest.map(candidate).collect::<Option<_>>()?,
        })
    }

    /// `of_step` is what the last step would say of itself.
    pub fn caption(&self, of_step: Caption) -> Caption {
        let Candidate { word, probability, .. } = self.candidates[0];
        words::likeliest(self.result.study, word, probability, of_step)
    }

    pub fn block(self, subject: &Subject) -> Block<'a> {
        let remark = words::of_candidates(self.result.rows().row_len());
        let title = heading(subject.medium.theme, words::LIKELIEST, &remark);
        let count = self.candidates.len();
        let height = Height::between(count.min(FEWEST_WORDS) as f64 * LINE, count as f64 * LINE);
        let bars = canvas(move |_| height, move |builder, room| self.draw(builder, room));
        column(Space::TIGHT, [title, bars])
    }

    fn draw(&self, builder: &mut SceneBuilder, mut room: Rect) {
        let theme = builder.theme;
        let lines = (room.height() / LINE) as usize;
        let largest = self.candidates[0].probability.max(f64::MIN_POSITIVE);
        for &Candidate { element, word, probability } in self.candidates.iter().take(lines) {
            let mut line = room.cut_top(LINE);
            let hit = Hit::new(line, element_words(self.result, element, Some(probability)));
            builder.add_hit(hit.picking(Pick::Jump(element_jump(self.result, element))));

            let plain = theme.text(TextSize::BODY);
            let is_followed = element == self.followed;
            let style = if is_followed { plain.bold().coloured(theme.followed) } else { plain };
            let name = line.cut_left(WORD_WIDTH);
            builder.text_within(
                (name.x1, name.center().y),
                WORD_WIDTH,
                &in_quotes(word),
                style.at_end(),
            );
            line.cut_left(Space::SMALL);
            let length = (line.width() - NUMBER_WIDTH) * probability / largest;
            let bar = line.cut_left(length.max(1.0)).inflate(0.0, -Space::TIGHT + 1.0);
            let fill = if is_followed { theme.followed } else { theme.solid };
            builder.fade(vec![plain_cell(bar, fill)], 0.2..0.5, Opacity::APPEARS);
            line.cut_left(Space::SMALL);
            builder.label(line, &[BriefNumber::new(probability).to_string()], style);
        }
    }
}

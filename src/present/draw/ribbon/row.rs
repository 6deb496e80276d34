//! A tensor in the chain. A short row is a column of its real values, and a long one is a block that
//! holds only the followed value.

use crate::core::index::{BatchRow, SeenIndex, StepNumber};
use crate::core::study::Site;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::parts::{Lettering, plain_cell, trail_mark};
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::{Hit, Opacity, Pick, Subject, TextStyle};
use crate::present::explain::captions::layer as words;
use crate::present::explain::{element_jump, element_words, site_name};
use kurbo::Rect;

/// The height of the line that holds a tensor's name.
pub const NAME: f64 = 18.0;
/// The least and the most height of a value, with the gap beneath it.
pub const LINE: f64 = 17.0;
pub const TALLEST_LINE: f64 = 24.0;

pub struct RibbonRow<'a> {
    pub site: Site<'a>,
    pub rect: Rect,
    pub is_named_beneath: bool,
    /// The elements that are drawn, each with its cell.
    cells: Vec<(SeenIndex, Rect)>,
    is_block: bool,
    followed: Option<SeenIndex>,
}

/// How a tensor's followed element is marked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// It is the value that the caption follows in this step.
    Present,
    /// That value has passed through it, which is marked only if the reader selected the value.
    Passed,
    /// It is being reduced, and the caption follows one of the partials instead.
    Reduced,
}

impl<'a> RibbonRow<'a> {
    pub fn new(subject: &Subject, site: Site<'a>, rect: Rect) -> Self {
        let rows = site.rows();
        let len = if site.elements() == 0 { 0 } else { rows.row_len() };
        let followed = subject.chain.as_ref().and_then(|chain| chain.at(site));
        let is_block = len as f64 * LINE > rect.height() + 1.0;
        let cells = if len == 0 {
            Vec::new()
        } else if is_block {
            let cell = Rect::around(rect.center(), rect.width(), TALLEST_LINE - Space::TIGHT);
            followed.map(|element| (element, cell.intersect(rect).round())).into_iter().collect()
        } else {
            let row = followed.map_or(BatchRow(0), |element| rows.row_of(element));
            let places = rect.rows(len, 1.0).into_iter().map(|cell| cell.round());
            rows.elements_of(row).zip(places).collect()
        };
        // A plan diagram has no values, and so none to follow.
        let has_value =
            |&element: &SeenIndex| subject.medium.marks_step || site.value(element).is_some();
        let followed = followed.filter(|_| !subject.medium.omits.path).filter(has_value);
        Self { site, rect, is_named_beneath: false, cells, is_block, followed }
    }

    pub fn named_beneath(self) -> Self {
        Self { is_named_beneath: true, ..self }
    }

    /// The followed value and its cell, or else the first.
    pub fn chief_cell(&self) -> Option<(SeenIndex, Rect)> {
        let followed = self.cells.iter().find(|&&(element, _)| Some(element) == self.followed);
        followed.or(self.cells.first()).copied()
    }

    pub fn lettering(&self, subject: &Subject) -> Lettering {
        let values = self.cells.iter().filter_map(|&(element, _)| self.site.value(element));
        let size = self.cells.first().map_or(self.rect.size(), |(_, cell)| cell.size());
        Lettering::fit(subject.medium, values, size)
    }

    /// Writes each value's label, if it has one, in the room between `left` and the column.
    pub fn draw_labels(&self, builder: &mut SceneBuilder, left: f64, mark: Mark) {
        let theme = builder.theme;
        for &(element, cell) in self.shown_cells(mark) {
            let Some(label) = self.site.label(element) else { continue };
            let quiet = theme.quiet(TextSize::BODY).at_end();
            let is_followed = Some(element) == self.followed && mark == Mark::Present;
            let style = if is_followed { quiet.bold().coloured(theme.followed) } else { quiet };
            let room = Rect::new(left, cell.y0, (cell.x0 - Space::TIGHT).max(left), cell.y1);
            builder.label(room, &[words::word(label)], style);
        }
    }

    fn shown_cells(&self, mark: Mark) -> &[(SeenIndex, Rect)] {
        let is_bare = self.is_block && (mark == Mark::Reduced || self.followed.is_none());
        if is_bare { &[] } else { &self.cells }
    }

    /// Its name may be as wide as `name_room`. Returns whether any value is drawn rounded.
    pub fn draw(
        &self,
        builder: &mut SceneBuilder,
        subject: &Subject,
        name_room: f64,
        mark: Mark,
    ) -> bool {
        let theme = builder.theme;
        let now = if subject.medium.marks_step { subject.whole_step } else { StepNumber::NEVER };
        let made_at = self.site.made_at();
        let is_made = made_at <= now;
        self.draw_name(builder, name_room, is_made);
        if self.is_block || !is_made {
            let fill = theme.held.mix(theme.solid, if is_made { 0.5 } else { 0.0 });
            builder.push(plain_cell(self.rect, fill));
        }
        if self.is_block {
            self.draw_size(builder);
        }

        let lettering = self.lettering(subject);
        let cells = self.shown_cells(mark);
        for &(element, rect) in cells {
            let value = self.site.value(element).filter(|_| is_made);
            let hit = Hit::new(rect, element_words(self.site, element, value));
            builder.add_hit(hit.picking(Pick::Jump(element_jump(self.site, element))));
            let is_followed = Some(element) == self.followed;
            let is_present = is_followed && mark == Mark::Present;
            let fill = if is_present { theme.followed } else { theme.held };
            let mut shapes = lettering.cell(rect, fill, value);
            let is_traced = is_followed && !is_present && subject.selection.is_some();
            shapes.extend(is_traced.then(|| trail_mark(rect, theme)));
            if made_at == now && made_at != StepNumber::START {
                builder.fade(shapes, 0.1..0.3, Opacity::APPEARS);
            } else if is_made {
                builder.extend(shapes);
            }
        }
        is_made && !cells.is_empty() && lettering.has_rounded()
    }

    fn draw_name(&self, builder: &mut SceneBuilder, room: f64, is_made: bool) {
        let style = builder.theme.text(TextSize::BODY).bold().centred();
        let style = if is_made { style } else { style.coloured(builder.theme.muted) };
        let name = site_name(self.site);
        let size = if style.width(&name) > room { TextSize::SMALL } else { style.size };
        let reach = (self.rect.height() + NAME) / 2.0 + 1.0;
        let at = self.rect.center() + (0.0, if self.is_named_beneath { reach } else { -reach });
        builder.text_within(at, room, &name, TextStyle { size, ..style });
    }

    /// Says how many values a block stands for, beneath the place of the followed one.
    fn draw_size(&self, builder: &mut SceneBuilder) {
        let style = builder.theme.text(TextSize::SMALL).centred();
        let mut room = Rect { y0: self.rect.center().y + TALLEST_LINE / 2.0, ..self.rect };
        let fitting = (room.height() / style.line_height()) as usize;
        let [number, unit] = words::size(self.site);
        let lines = match fitting {
            0 => Vec::new(),
            // A bare number would read as a value, so it is the last resort.
            1 => vec![vec![format!("{number} {unit}"), number]],
            _ => vec![vec![number], vec![unit]],
        };
        for forms in lines.iter().rev() {
            builder.label(room.cut_bottom(style.line_height()), forms, style);
        }
    }
}

//! A tensor in the chain, drawn as its followed row: a column of real values under its name.

use crate::core::index::{BatchRow, Place, SeenIndex, StepNumber};
use crate::core::study::Site;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::parts::{Lettering, empty_cell};
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::{Hit, Opacity, Pick, Subject, TextStyle};
use crate::present::explain::captions::layer as words;
use crate::present::explain::{element_jump, element_words, site_name};
use kurbo::{Point, Rect, Size};

/// The height of the line that holds a tensor's name.
pub const NAME: f64 = 18.0;
/// The least and the most height of a value, with the gap beneath it.
pub const LINE: f64 = 17.0;
pub const TALLEST_LINE: f64 = 27.0;

pub struct RibbonRow<'a> {
    pub site: Site<'a>,
    /// The values that there is room for, which lie around the followed one.
    shown: Vec<SeenIndex>,
    hidden: usize,
    followed: Option<SeenIndex>,
    line_height: f64,
    pub rect: Rect,
}

impl<'a> RibbonRow<'a> {
    /// It has at most `lines` lines, of which the last counts any values that are left out.
    pub fn new(subject: &Subject, site: Site<'a>, lines: usize, centre: Point, line: Size) -> Self {
        let rows = site.rows();
        let len = if site.elements() == 0 { 0 } else { rows.row_len() };
        let followed = subject.chain.as_ref().and_then(|chain| chain.at(site));
        let (row, Place(place)) =
            followed.map_or((BatchRow(0), Place(0)), |it| (rows.row_of(it), rows.place_of(it)));
        let count = if len <= lines { len } else { (lines - 1).max(1) };
        let first = place.saturating_sub(count / 2).min(len - count);
        let height = len.clamp(1, lines) as f64 * line.height - 1.0;
        Self {
            site,
            shown: (first..first + count).map(|place| rows.element(row, Place(place))).collect(),
            hidden: len - count,
            followed: followed.filter(|_| !subject.medium.omits.path),
            line_height: line.height,
            rect: Rect::around(centre, line.width, height).round(),
        }
    }

    fn line(&self, line: usize) -> Rect {
        let top = self.rect.y0 + line as f64 * self.line_height;
        Rect::at(self.rect.x0, top, self.rect.width(), self.line_height - 1.0)
    }

    pub fn cells(&self) -> impl Iterator<Item = (SeenIndex, Rect)> {
        self.shown.iter().enumerate().map(|(line, &element)| (element, self.line(line)))
    }

    /// The followed value and its cell, or else the first.
    pub fn chief_cell(&self) -> Option<(SeenIndex, Rect)> {
        self.cells().find(|&(element, _)| Some(element) == self.followed).or(self.cells().next())
    }

    pub fn lettering(&self, subject: &Subject) -> Lettering {
        let values = self.shown.iter().filter_map(|&element| self.site.value(element));
        Lettering::fit(subject.medium, values, self.line(0).size())
    }

    /// Writes each value's label, if it has one, in the room between `left` and the column.
    pub fn draw_labels(&self, builder: &mut SceneBuilder, left: f64) {
        let theme = builder.theme;
        for (element, cell) in self.cells() {
            let Some(label) = self.site.label(element) else { continue };
            let quiet = theme.quiet(TextSize::LABEL).at_end();
            let is_followed = Some(element) == self.followed;
            let style = if is_followed { quiet.bold().coloured(theme.followed) } else { quiet };
            let room = Rect::new(left, cell.y0, (cell.x0 - Space::TIGHT).max(left), cell.y1);
            builder.label(room, &[words::word(label)], style);
        }
    }

    /// Its name may be as wide as `name_room`. Returns whether any value is drawn rounded.
    pub fn draw(&self, builder: &mut SceneBuilder, subject: &Subject, name_room: f64) -> bool {
        let theme = builder.theme;
        let now = if subject.medium.marks_step { subject.whole_step } else { StepNumber::NEVER };
        let made_at = self.site.made_at();
        let style = theme.text(TextSize::BODY).bold().centred();
        let style = if made_at <= now { style } else { style.coloured(theme.muted) };
        let name = site_name(self.site);
        let size = if style.width(&name) > name_room { TextSize::SMALL } else { style.size };
        let at = (self.rect.center().x, self.rect.y0 - NAME / 2.0 - 1.0);
        let style = TextStyle { size, ..style };
        builder.text_within(at, name_room, &name, style);

        let lettering = self.lettering(subject);
        for (element, rect) in self.cells() {
            let is_followed = Some(element) == self.followed;
            builder.push(empty_cell(rect, if is_followed { theme.followed } else { theme.line }));
            let value = self.site.value(element).filter(|_| made_at <= now);
            let fill = if is_followed { theme.followed } else { theme.held };
            let shapes = lettering.cell(rect, fill, value);
            if made_at == now && made_at != StepNumber::START {
                builder.fade(shapes, 0.25..0.5, Opacity::APPEARS);
            } else if made_at <= now {
                builder.extend(shapes);
            }
            let hit = Hit::new(rect, element_words(self.site, element, value));
            builder.add_hit(hit.picking(Pick::Jump(element_jump(self.site, element))));
        }
        let rest = self.line(self.shown.len());
        if self.hidden > 0 && rest.y1 <= self.rect.y1 + 1.0 {
            let style = theme.quiet(TextSize::SMALL).centred();
            builder.label(rest.inflate(Space::HAIR, 0.0), &words::more(self.hidden), style);
        }
        made_at <= now && lettering.has_rounded()
    }
}

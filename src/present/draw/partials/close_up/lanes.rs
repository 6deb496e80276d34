//! What frames the close-up's values: the workers' lanes, the senders' names, and the way on.

use super::Card;
use super::excerpt::Shown;
use super::layout::{LINE, Lane, Table};
use super::wording;
use crate::core::funnel::Destination;
use crate::core::ipu::{Tile, WORKERS};
use crate::core::study::Selection;
use crate::core::words::{count, plural};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::partials::pointing::COLUMN;
use crate::present::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::present::draw::{Groups, Hit, Pick, Shape};
use crate::present::explain::Jump;
use itertools::Itertools;
use kurbo::{BezPath, Point, Rect};

impl Card<'_> {
    pub(super) fn lanes(&self, sheet: &mut SceneBuilder) {
        for lane in &self.layout.lanes {
            self.lane(sheet, lane);
        }
        if self.layout.has_second_pass {
            self.second_pass(sheet);
        }
    }

    fn lane(&self, sheet: &mut SceneBuilder, lane: &Lane) {
        let theme = sheet.theme;
        let quiet = sheet.quiet(TextSize::SMALL).centred();
        let is_folding = |table: &Table| {
            table.columns.iter().any(|column| column.shown.strand.made.step == self.moment.step)
        };
        let edge = if lane.tables.iter().any(is_folding) { theme.compute } else { theme.line };
        let fill = (lane.strands > 0).then_some(theme.paper);
        sheet.boxed(lane.rect, Radius::CELL, fill, edge.stroke(Weight::THIN));

        let inner = lane.rect.inflate(-Space::HAIR, -Space::TIGHT);
        let style = if lane.tables.is_empty() { quiet } else { quiet.coloured(theme.ink).bold() };
        let names = lane_names(lane);
        sheet.label(inner.with_height(LINE), &names, style);
        if lane.tables.is_empty() {
            let state = if lane.strands == 0 { "idle" } else { "busy" };
            sheet.label(inner, &[state, if lane.strands == 0 { "" } else { "…" }], quiet);
            sheet.add_hit(Hit::new(lane.rect, format!("{}: {state}", names[0])));
        }
        for table in &lane.tables {
            self.table(sheet, table);
        }
        for &gap in &lane.gaps {
            sheet.label(gap, &["…"], quiet);
            sheet.label(
                Rect::at(gap.x0, lane.rect.y1 - Space::SECTION, gap.width(), LINE),
                &["…"],
                quiet,
            );
        }
    }

    fn table(&self, sheet: &mut SceneBuilder, table: &Table) {
        let quiet = sheet.quiet(TextSize::SMALL).centred();
        let (Some(first), Some(last)) = (table.columns.first(), table.columns.last()) else {
            return;
        };
        // Headings are all in one form, which is the longest that they all have room for.
        let outputs = table.columns.iter().map(|column| column.shown.strand.output);
        let widest = outputs.max().unwrap_or_default();
        let fits = |prefix: &&str| {
            quiet.width(&format!("{prefix}{widest}")) <= first.heading.width() - Space::SMALL
        };
        let prefix = ["output ", "out "].into_iter().find(fits).unwrap_or_default();
        for column in &table.columns {
            let strand = column.shown.strand;
            sheet.label(column.heading, &[format!("{prefix}{}", strand.output)], quiet);
            let select = Pick::Jump(Jump::select(Selection::Output(strand.output)));
            let hit = Hit::new(column.heading, format!("output {}", strand.output)).picking(select);
            sheet.add_hit(hit.lighting(COLUMN.one(strand.column)));
            sheet.highlight(
                COLUMN.one(strand.column),
                sheet.ring_shapes(column.heading.shrunk(Space::HAIR)),
            );
        }
        let across = first.heading.union(last.heading);
        let rule = first.made.y0 - Space::HAIR - Weight::HAIR;
        sheet.line(
            &[Point::new(across.x0, rule), Point::new(across.x1, rule)],
            sheet.theme.muted.stroke(Weight::THIN),
        );

        let is_arriving = self.moment.step + 1 == first.shown.strand.made.step;
        for (line, row) in first.shown.rows.iter().enumerate() {
            match (row, table.names) {
                (Shown::Gap(rows), _) => {
                    let forms = [
                        format!("{} more rows", count(rows)),
                        format!("{} more", count(rows)),
                        "…".into(),
                    ];

                    sheet.label(self.layout.cell(across, line), &forms, quiet);
                }
                (Shown::Item(operand), Some(names)) => self.sender(
                    sheet,
                    operand.origin.tile,
                    is_arriving,
                    self.layout.cell(names, line),
                ),
                (Shown::Item(_), None) => {}
            }
        }
        if let Some(names) = table.names {
            let has_arrived = self.moment.step + 1 >= first.shown.strand.made.step;
            let room = names.with_width(names.width() - Space::TIGHT);
            sheet.label(room, &[if has_arrived { "from" } else { "still on" }], quiet.at_end());
            let beside_result = Rect { y0: first.made.y0, y1: first.made.y1, ..room };
            let name = wording::result_name(first.shown.strand.made.kernel);
            sheet.label(beside_result, &[name], quiet.at_end().bold());
        }
    }

    fn sender(&self, sheet: &mut SceneBuilder, tile: Tile, is_sending: bool, room: Rect) {
        let theme = sheet.theme;
        let plate = room.shrunk(Weight::THIN);
        let room = room.with_width(room.width() - Space::TIGHT);
        if tile == self.moment.piece().tile {
            sheet.label(room, &["this tile"], sheet.quiet(TextSize::SMALL).at_end());
            return;
        }
        if is_sending {
            sheet.boxed(plate, Radius::CELL, Some(theme.exchange.mix(theme.paper, 0.7)), None);
        }
        sheet.label(room, &[tile.to_string()], sheet.style(TextSize::SMALL).at_end());
        let select = Pick::Jump(Jump::select(Selection::Tile(tile)));
        sheet.add_hit(Hit::new(plate, "").picking(select).lighting(Groups::tile(tile)));
        let stroke = theme.selection.stroke(Weight::THIN);
        sheet.highlight(
            Groups::tile(tile),
            [Shape::Box { rect: plate, radius: Radius::CELL, fill: None, stroke }],
        );
    }

    /// Lines from what each worker makes to the result that it goes into.
    fn second_pass(&self, sheet: &mut SceneBuilder) {
        let theme = sheet.theme;
        for column in self.layout.columns() {
            let strand = column.shown.strand;
            let Some(result) =
                self.layout.results.iter().find(|result| result.strand.result == strand.result)
            else {
                continue;
            };
            let from = Point::new(column.made.center().x, column.made.y1);
            let to = Point::new(result.rect.center().x, result.rect.y0);
            let bend = from.y.midpoint(to.y) + Space::HAIR;
            let mut path = BezPath::new();
            path.move_to(from);
            path.curve_to((from.x, bend + Space::TIGHT), (to.x, bend - Space::TIGHT), to.into());
            let colour =
                if strand.result.step == self.moment.step { theme.compute } else { theme.sync };
            sheet.path(path, colour.stroke(Weight::THIN));
        }
        let combined = self
            .layout
            .columns()
            .map(|column| column.shown.strand)
            .filter(|strand| strand.made != strand.result);
        let results = combined.map(|strand| strand.result).collect_vec();
        let (Some(first), Some(last)) = (self.layout.results.first(), self.layout.results.last())
        else {
            return;
        };
        let whole = self.layout.destinations;
        let before = Rect { x0: whole.x0, x1: first.rect.x0 - Space::SMALL, ..first.rect };
        let after = Rect { x0: last.rect.x1 + Space::SMALL, x1: whole.x1, ..first.rect };
        let style = sheet.quiet(TextSize::SMALL);
        if before.width() > after.width() {
            sheet.label(before, &wording::second_pass(&results), style.at_end());
        } else {
            sheet.label(after, &wording::second_pass(&results), style);
        }
    }

    /// Under the results, where they go next. Neighbours that go the same way share a label.
    pub(super) fn destinations(&self, sheet: &mut SceneBuilder) {
        let strip = self.layout.destinations;
        if strip.height() < LINE {
            return;
        }
        let ways = self
            .layout
            .results
            .iter()
            .map(|result| (self.close_up.destination(&result.strand), result.rect));
        let runs = ways.coalesce(|(way, rect), next| {
            if way == next.0 { Ok((way, rect.union(next.1))) } else { Err(((way, rect), next)) }
        });
        let runs = runs.collect_vec();
        for (index, &(way, rect)) in runs.iter().enumerate() {
            let left = if index == 0 { strip.x0 } else { runs[index - 1].1.x1.midpoint(rect.x0) };
            let right = runs.get(index + 1).map_or(strip.x1, |(_, next)| rect.x1.midpoint(next.x0));
            let style = sheet.style(TextSize::SMALL).centred();
            let forms = wording::destination(way, self.moment.step);
            let Some(form) = style.first_fitting(right - left - Space::TIGHT, &forms) else {
                continue;
            };
            let half = (style.width(form) + Space::TIGHT) / 2.0;
            let middle = rect.center().x.min(right - half).max(left + half);
            let bounds = sheet.text((middle, strip.center().y), form, style);
            self.brace(sheet, rect, bounds);
            if let Destination::Fetched { tile, step } | Destination::Delivered { tile, step } = way
            {
                let follow = Pick::Jump(Jump::to(step, Selection::Tile(tile)));
                sheet.add_hit(Hit::new(bounds, "").picking(follow).lighting(Groups::tile(tile)));
            }
        }
    }

    /// Arms from a label out to the ends of the results that it is about.
    fn brace(&self, sheet: &mut SceneBuilder, results: Rect, label: Rect) {
        let y = label.center().y;
        let stroke = sheet.theme.sync.stroke(Weight::THIN);
        let label = label.inflate(Space::TIGHT, 0.0);
        let results = results.inflate(-Space::SMALL, 0.0);
        if results.x0 + Space::SMALL < label.x0 && label.x1 + Space::SMALL < results.x1 {
            for (end, near) in [(results.x0, label.x0), (results.x1, label.x1)] {
                sheet.line(
                    &[Point::new(end, y - Space::TIGHT), Point::new(end, y), Point::new(near, y)],
                    stroke,
                );
            }
        }
    }
}

/// From the fullest form to the shortest.
fn lane_names(lane: &Lane) -> Vec<String> {
    let mut names = match lane.worker {
        Some(worker) => vec![format!("worker {worker}"), format!("w{worker}"), worker.to_string()],
        None => vec![format!("all {WORKERS} workers together"), format!("all {WORKERS} workers")],
    };
    if !lane.gaps.is_empty() {
        let columns = plural(lane.strands, "column");
        names.insert(0, format!("{}: {columns}", names[0]));
        names.insert(1, format!("{}: {} cols", names[1], count(lane.strands)));
    }
    names
}

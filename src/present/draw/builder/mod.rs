//! A scene being drawn: its layers and panes, and what answers the pointer.

mod marks;
mod text;

use super::geometry::RectExt;
use super::sizes::{Radius, Space, Weight};
use super::theme::Theme;
use super::{
    Actor, CellRegion, Groups, Half, Highlight, Hit, Medium, Pane, PaneId, Pick, Scene, SceneLayer,
    Shape, StepRow, ViewState,
};
use crate::present::explain::Jump;
use kurbo::{Point, Rect, Size, Vec2};

pub struct SceneBuilder<'a> {
    pub state: &'a ViewState,
    pub theme: Theme,
    /// On screen, rather than in a figure that stands alone.
    pub is_live: bool,
    pub clock: Option<StepRow>,
    /// Whether a part of the picture was left out for lack of room.
    pub is_cramped: bool,
    /// The layer being drawn on.
    pub layer: SceneLayer,
    finished: Vec<SceneLayer>,
}

impl<'a> SceneBuilder<'a> {
    pub fn new(state: &'a ViewState, medium: Medium) -> Self {
        let Medium { theme, is_live, .. } = medium;
        Self {
            state,
            theme,
            is_live,
            clock: None,
            is_cramped: false,
            layer: SceneLayer::default(),
            finished: Vec::new(),
        }
    }

    pub fn finish(mut self, size: Size) -> Scene {
        self.finished.push(self.layer);
        Scene {
            size,
            background: self.theme.paper,
            selection: self.theme.followed,
            layers: self.finished,
            clock: self.clock,
            is_cramped: self.is_cramped,
            ..Scene::default()
        }
    }

    /// What is drawn from now on is of this one of two compared plans.
    pub fn begin_half(&mut self, half: Half) {
        self.begin_layer(None);
        self.layer.half = half;
    }

    /// Names what is drawn from now on, for whoever edits an exported figure.
    pub fn begin_part(&mut self, name: &str) {
        if !self.is_live {
            self.begin_layer(self.layer.pane);
            self.layer.part = name.into();
        }
    }

    /// Draws a named part, and goes back to the one that it lies within.
    pub fn within_part(&mut self, name: &str, draw: impl FnOnce(&mut Self)) {
        let outer = self.layer.part.clone();
        self.begin_part(name);
        draw(self);
        self.begin_part(&outer);
    }

    /// Draws with nothing in motion: all is as it would be once the step has played.
    pub fn at_rest(&mut self, draw: impl FnOnce(&mut Self)) {
        self.begin_layer(None);
        let first = self.finished.len();
        draw(self);
        self.begin_layer(None);
        for actor in self.finished[first..].iter_mut().flat_map(|layer| &mut layer.actors) {
            actor.freeze_at(1.0);
        }
    }

    fn begin_layer(&mut self, pane: Option<Pane>) {
        let part = self.layer.part.clone();
        let next = SceneLayer { pane, half: self.layer.half, part, ..SceneLayer::default() };
        self.finished.push(std::mem::replace(&mut self.layer, next));
    }

    /// A pane under the reader's camera. `most_zoom` is how far each axis can be magnified.
    pub fn pane(&self, id: PaneId, rect: Rect, most_zoom: impl Into<Vec2>) -> Pane {
        let Vec2 { x, y } = most_zoom.into();
        let bounded = |zoom: f64| if zoom > 1.0 { zoom.min(1e9) } else { 1.0 };
        let camera = self.state.cameras.of(id);
        Pane { id, rect, camera, asked: camera, most_zoom: Vec2::new(bounded(x), bounded(y)) }
    }

    /// The pane with a point of its content in the middle, unless the reader has steered at this step.
    pub fn following(&self, pane: Pane, content: Point) -> Pane {
        if self.state.steered_at == self.state.step {
            return pane;
        }
        Pane { camera: pane.showing(content, pane.rect.center(), 1.0), ..pane }
    }

    /// Draws on a layer that zooms and pans. While it is zoomed, a small map shows where the view is.
    pub fn in_pane<T>(&mut self, pane: Pane, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.begin_layer(Some(pane));
        let drawn = draw(self);
        self.begin_layer(None);
        if pane.is_zoomed() {
            self.overview(pane);
        }
        drawn
    }

    fn overview(&mut self, pane: Pane) {
        const MAP: Size = Size::new(56.0, 42.0);
        if pane.rect.height() < 2.0 * MAP.height {
            return;
        }
        let map = pane.rect.shrunk(Space::SMALL).cut_right(MAP.width).cut_bottom(MAP.height);
        let Theme { paper, muted, .. } = self.theme;
        self.boxed(map, Radius::CELL, Some(paper.faded(0.9)), muted.stroke(Weight::THIN));
        let view = pane.view();
        let marker = Rect::at(
            map.x0 + view.x0 * map.width(),
            map.y0 + view.y0 * map.height(),
            (view.width() * map.width()).max(Weight::BOLD),
            (view.height() * map.height()).max(Weight::BOLD),
        );
        self.fill(marker, muted);
    }

    /// Makes zooming in from the keyboard head for a point on the screen, in the pane being drawn.
    pub fn aim_at(&mut self, screen: impl Into<Point>) {
        if let Some(pane) = self.layer.pane {
            self.layer.aim = Some(pane.screen_to_content() * screen.into());
        }
    }

    pub fn push(&mut self, shape: Shape) {
        self.layer.shapes.push(shape);
    }

    pub fn extend(&mut self, shapes: impl IntoIterator<Item = Shape>) {
        self.layer.shapes.extend(shapes);
    }

    /// Adds shapes that move or fade while the step plays.
    pub fn act(&mut self, actor: Actor) {
        self.layer.actors.push(actor);
    }

    /// A place with a tip, which may lead somewhere. [`add_hit`](Self::add_hit) takes any other.
    pub fn hit(&mut self, rect: Rect, tip: String, jump: Option<Jump>) {
        self.add_hit(Hit { pick: jump.map(Pick::Jump), ..Hit::new(rect, tip) });
    }

    pub fn add_hit(&mut self, hit: Hit) {
        self.layer.hits.push(hit);
    }

    /// Makes each cell of a table a group: it can be pointed at and clicked, and is ringed when lit.
    pub fn region(&mut self, rect: Rect, columns: usize, cells: Groups) {
        self.layer.regions.push(CellRegion { rect, columns, cells });
    }

    /// Shapes to paint while any of some groups is lit.
    pub fn highlight(&mut self, of: Groups, shapes: impl IntoIterator<Item = Shape>) {
        self.layer.highlights.push(Highlight { of, shapes: shapes.into_iter().collect() });
    }
}

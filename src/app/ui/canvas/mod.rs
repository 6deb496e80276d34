//! The picture: a canvas for what is still, one above it for what moves, and the pointer over both.

mod brush;
mod painter;
mod pointers;
mod watchers;

pub use painter::png;

use super::browser;
use crate::app::engine::{Edit, Frame};
use crate::app::store::Mode;
use crate::core::index::StepNumber;
use crate::present::draw::{Pick, Pointed, Scene, ViewOption, ViewState};
use brush::Reach;
use gloo_render::AnimationFrame;
use kurbo::{Point, Rect};
use painter::Painter;
use pointers::{Pointer, Pointers};
use std::rc::Rc;
use watchers::Watchers;
use web_sys::{Element, HtmlCanvasElement};
use yew::prelude::*;

#[derive(Default)]
pub struct Canvas {
    stage: NodeRef,
    still: NodeRef,
    moving: NodeRef,
    /// The still canvas no longer shows the scene under the present cameras.
    is_stale: bool,
    /// The window's pixels to each of the scene's.
    magnification: f64,
    next_paint: Option<AnimationFrame>,
    pointers: Pointers,
    /// Where the mouse is, while it is over the picture and not pressed.
    hover: Option<Point>,
    pointed: Pointed,
    watchers: Option<Watchers>,
}

/// A step's animation, in the page's milliseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub step: StepNumber,
    pub began: f64,
    pub lasts: f64,
}

/// What the reader has done to the picture.
pub enum Gesture {
    Pick(Pick),
    ClickedNothing,
    Paint(Edit),
}

#[derive(Clone, Properties)]
pub struct Props {
    pub frame: Option<Rc<Frame>>,
    pub view: ViewState,
    pub mode: Mode,
    pub motion: Option<Motion>,
    /// The tile that a drag over a tensor paints.
    pub brush: Option<usize>,
    pub send: Callback<Gesture>,
}

impl Props {
    fn scene(&self) -> Option<&Scene> {
        self.frame.as_ref().map(|frame| &frame.scene)
    }

    fn shows_same(&self, other: &Self) -> bool {
        self.frame.as_ref().map(Rc::as_ptr) == other.frame.as_ref().map(Rc::as_ptr)
            && self.view.cameras == other.view.cameras
    }

    /// Whether a finger's drag is the picture's to use, rather than the page's to scroll with.
    fn takes_drags(&self) -> bool {
        let layers = self.scene().into_iter().flat_map(|scene| &scene.layers);
        let mut panes = layers.filter_map(|layer| layer.pane);
        self.brush.is_some() || panes.any(|pane| pane.under(&self.view.cameras).is_zoomed())
    }
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        self.shows_same(other)
            && self.mode == other.mode
            && self.motion == other.motion
            && self.brush == other.brush
    }
}

pub enum Event {
    Paint,
    Resized,
    Down(PointerEvent),
    Move(PointerEvent),
    Up(PointerEvent),
    Leave,
    Cancel,
    Wheel(WheelEvent),
}

impl Component for Canvas {
    type Message = Event;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self { is_stale: true, magnification: 1.0, ..Self::default() }
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        self.is_stale |= !context.props().shows_same(old);
        self.hover_at(self.hover, context);
        self.paint_soon(context);
        true
    }

    fn update(&mut self, context: &Context<Self>, event: Event) -> bool {
        match event {
            Event::Paint => self.paint(context),
            Event::Resized => {
                let room = self.bounds().size();
                self.magnification = context.props().mode.magnification(room);
                self.is_stale = true;
                self.paint_soon(context);
                let size = (room / self.magnification).floor();
                let option = ViewOption::Size([size.width as f32, size.height as f32]);
                context.props().send.emit(Gesture::Pick(Pick::Option(option)));
            }
            event => {
                if let Some(gesture) = self.gesture(event, context) {
                    context.props().send.emit(gesture);
                }
                return true;
            }
        }
        false
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let props = context.props();
        let link = context.link();
        let touch_action = if props.takes_drags() { "none" } else { "pan-y" };
        let is_clickable = self.pointed.pick.is_some() && props.brush.is_none();
        let label = match props.mode {
            Mode::Workbench => {
                "The picture of this step. Details gives the same as text and tables."
            }
            _ => "The picture of this step, which its caption describes.",
        };
        let cursor = if is_clickable { ";cursor:pointer" } else { "" };
        html! {
            <div
                ref={&self.stage}
                class={classes!("stage", props.brush.map(|_| "brush"))}
                style={format!("touch-action:{touch_action}{cursor}")}
                onpointerdown={link.callback(Event::Down)}
                onpointermove={link.callback(Event::Move)}
                onpointerup={link.callback(Event::Up)}
                onpointerleave={link.callback(|_| Event::Leave)}
                onpointercancel={link.callback(|_| Event::Cancel)}
            >
                <canvas ref={&self.still} role="img" aria-label={label} aria-describedby="about-picture" />
                <canvas ref={&self.moving} />
                if let (Some(at), Some(text)) = (self.hover, &self.pointed.tip) {
                    <div class="tip" style={tip_style(self.on_stage(at), self.bounds().width())}>{text}</div>
                }
                if let Some(block) = self.pointers.painting {
                    <div class="painting" style={block_style(block)} />
                }
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        if is_first && let Some(stage) = self.stage.cast::<Element>() {
            self.watchers = Some(Watchers::new(&stage, context.link().callback(|event| event)));
            context.link().send_message(Event::Resized);
            self.paint_soon(context);
        }
    }
}

impl Canvas {
    /// The stage's place in the window.
    fn bounds(&self) -> Rect {
        let Some(stage) = self.stage.cast::<Element>() else { return Rect::ZERO };
        let bounds = stage.get_bounding_client_rect();
        Rect::new(bounds.left(), bounds.top(), bounds.right(), bounds.bottom())
    }

    fn place_of(&self, event: &MouseEvent) -> Point {
        let in_window = Point::new(event.client_x().into(), event.client_y().into());
        ((in_window - self.bounds().origin()) / self.magnification).to_point()
    }

    /// Where a point of the scene is on the stage.
    fn on_stage(&self, point: Point) -> Point {
        (point.to_vec2() * self.magnification).to_point()
    }

    /// Within someone else's page, the wheel scrolls that page unless the picture has been clicked.
    fn takes_wheel(&self, mode: Mode) -> bool {
        let has_focus = |stage: Element| matches!(stage.closest("#picture:focus"), Ok(Some(_)));
        mode != Mode::Embedded || self.stage.cast().is_some_and(has_focus)
    }

    fn pointer(&self, event: &PointerEvent) -> Pointer {
        let reach = if event.shift_key() { Reach::WholeLines } else { Reach::Block };
        Pointer { id: event.pointer_id(), at: self.place_of(event), reach }
    }

    fn gesture(&mut self, event: Event, context: &Context<Self>) -> Option<Gesture> {
        const MAIN_BUTTON: i16 = 0;
        const LINE_PIXELS: f64 = 30.0;
        let props = context.props();
        let scene = props.scene()?;
        let mut hover = None;
        let gesture = match event {
            Event::Down(event) if event.button() == MAIN_BUTTON => {
                self.stage.cast::<Element>()?.set_pointer_capture(event.pointer_id()).ok();
                self.pointers.down(self.pointer(&event), scene, props);
                None
            }
            Event::Move(event) if self.pointers.any_down() => {
                self.pointers.moved(self.pointer(&event), scene, props)
            }
            Event::Move(event) => {
                hover = Some(self.place_of(&event));
                None
            }
            Event::Up(event) => self.pointers.up(self.pointer(&event), scene, props),
            Event::Cancel => {
                self.pointers = Pointers::default();
                None
            }
            Event::Wheel(event) if self.takes_wheel(props.mode) => {
                let is_in_pixels = event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL;
                let pixels = event.delta_y() * if is_in_pixels { 1.0 } else { LINE_PIXELS };
                let zoom = pointers::wheel(self.place_of(&event), pixels, scene, props);
                if zoom.is_some() {
                    event.prevent_default();
                }
                zoom
            }
            _ => None,
        };
        self.hover_at(hover, context);
        gesture
    }

    fn hover_at(&mut self, hover: Option<Point>, context: &Context<Self>) {
        let pointed = match (hover, context.props().scene()) {
            (Some(point), Some(scene)) => scene.pointed(point),
            _ => Pointed::default(),
        };
        if pointed.lit != self.pointed.lit {
            self.paint_soon(context);
        }
        self.hover = hover;
        self.pointed = pointed;
    }

    fn paint_soon(&mut self, context: &Context<Self>) {
        let link = context.link().clone();
        self.next_paint.get_or_insert_with(|| {
            gloo_render::request_animation_frame(move |_| link.send_message(Event::Paint))
        });
    }

    fn paint(&mut self, context: &Context<Self>) {
        self.next_paint = None;
        let props = context.props();
        let Some(scene) = props.scene() else { return };
        let Some(still) = self.still.cast::<HtmlCanvasElement>() else { return };
        let Some(moving) = self.moving.cast::<HtmlCanvasElement>() else { return };
        let density = browser::window().device_pixel_ratio() * self.magnification;
        let painter = |canvas| Painter::new(canvas, scene, density).under(props.view.cameras);
        if std::mem::take(&mut self.is_stale) {
            painter(&still).still();
            let size = scene.size * self.magnification;
            let style = format!("width:{}px;height:{}px", size.width, size.height);
            still.set_attribute("style", &style).ok();
            moving.set_attribute("style", &style).ok();
        }
        let time = match props.motion {
            Some(motion) => ((browser::now() - motion.began) / motion.lasts).min(1.0),
            None => 1.0,
        };
        let mut over = painter(&moving);
        over.actors(time);
        over.lit(&self.pointed.lit);
        if time < 1.0 && scene.layers.iter().any(|layer| !layer.actors.is_empty()) {
            self.paint_soon(context);
        }
    }
}

/// Puts a tip beside the pointer, on the side that has more room.
fn tip_style(pointer: Point, stage_width: f64) -> String {
    const BESIDE: f64 = 12.0;
    const ABOVE: f64 = 40.0;
    const BELOW: f64 = 20.0;
    let top = if pointer.y > ABOVE { pointer.y - ABOVE } else { pointer.y + BELOW };
    if pointer.x > stage_width / 2.0 {
        format!("right:{}px;top:{top}px", stage_width - pointer.x + BESIDE)
    } else {
        format!("left:{}px;top:{top}px", pointer.x + BESIDE)
    }
}

fn block_style(block: Rect) -> String {
    let Rect { x0: left, y0: top, .. } = block;
    format!("left:{left}px;top:{top}px;width:{}px;height:{}px", block.width(), block.height())
}

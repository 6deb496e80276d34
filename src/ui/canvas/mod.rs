//! The picture: a canvas for what is still, one above it for what moves, and the pointer over both.

mod painter;
mod pointing;

pub use painter::png;

use super::browser;
use crate::draw::{Pane, Pick, Point, Rect, Scene, ViewOption, ViewState};
use crate::engine::Edit;
use crate::engine::Frame;
use crate::index::StepNumber;
use gloo_events::{EventListener, EventListenerOptions};
use gloo_render::AnimationFrame;
use painter::Painter;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlCanvasElement, ResizeObserver};
use yew::prelude::*;

/// A press that moves less than this many pixels is a click.
const CLICK_SLACK: f32 = 4.0;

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
    pub motion: Option<Motion>,
    pub brush: Option<usize>,
    pub send: Callback<Gesture>,
}

impl Props {
    fn shows_same(&self, other: &Self) -> bool {
        self.frame.as_ref().map(Rc::as_ptr) == other.frame.as_ref().map(Rc::as_ptr)
            && self.view.cameras == other.view.cameras
    }
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        self.shows_same(other) && (self.motion, self.brush) == (other.motion, other.brush)
    }
}

pub enum Event {
    Tick,
    Resized,
    Down(PointerEvent),
    Move(PointerEvent),
    Up(PointerEvent),
    Leave,
    Wheel(WheelEvent),
}

struct Drag {
    from: Point,
    /// The pane under it, as it was when pressed.
    pane: Option<Pane>,
    has_moved: bool,
}

#[derive(Default)]
pub struct Canvas {
    nodes: [NodeRef; 3],
    is_stale: bool,
    tick: Option<AnimationFrame>,
    drag: Option<Drag>,
    painting: Option<Rect>,
    tip: Option<(Point, String)>,
    _watchers: Option<Watchers>,
}

struct Watchers {
    observer: ResizeObserver,
    _on_resize: Closure<dyn Fn()>,
    _on_wheel: EventListener,
}

impl Drop for Watchers {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

impl Component for Canvas {
    type Message = Event;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        self.is_stale |= !context.props().shows_same(old);
        self.paint_soon(context);
        let outdated_tip = old.frame.as_ref().map(|frame| frame.step)
            != context.props().frame.as_ref().map(|frame| frame.step);
        self.tip.take_if(|_| outdated_tip).is_some() || old.brush != context.props().brush
    }

    fn update(&mut self, context: &Context<Self>, event: Event) -> bool {
        let props = context.props();
        match (event, props.frame.as_ref().map(|frame| &frame.scene)) {
            (Event::Resized, _) => {
                let size = self
                    .bounds()
                    .map(|bounds| [bounds.w.floor(), bounds.h.floor()])
                    .unwrap_or_default();
                props.send.emit(Gesture::Pick(Pick::Option(ViewOption::Size(size))));
                false
            }
            (Event::Tick, scene) => {
                self.tick = None;
                scene.into_iter().for_each(|scene| self.paint(context, scene));
                false
            }
            (event, Some(scene)) => self.point(event, scene, props),
            (_, None) => false,
        }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (link, size) = (context.link(), self.bounds().unwrap_or_default());
        let tip = self.tip.as_ref().map(|([x, y], text)| {
            let across = if *x > size.w / 2.0 { format!("right:{}px", size.w - x + 10.0) } else { format!("left:{}px", x + 14.0) };
            html! { <div class="tip" style={format!("{across};top:{}px", if *y > 48.0 { y - 40.0 } else { y + 20.0 })}>{text}</div> }
        });
        let painting = self.painting.map(|Rect { x, y, w, h }| {
            html! { <div class="painting" style={format!("left:{x}px;top:{y}px;width:{w}px;height:{h}px")} /> }
        });
        html! {
            <div class={classes!("stage", context.props().brush.map(|_| "brush"))} ref={&self.nodes[0]}
                onpointerdown={link.callback(Event::Down)} onpointermove={link.callback(Event::Move)} onpointerup={link.callback(Event::Up)}
                onpointerleave={link.callback(|_| Event::Leave)} onpointercancel={link.callback(|_| Event::Leave)}>
                <canvas ref={&self.nodes[1]} role="img" aria-label="The picture of this step. The panels beside it give the same as text and tables." />
                <canvas ref={&self.nodes[2]} />
                {tip.unwrap_or_default()}{painting.unwrap_or_default()}
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, first: bool) {
        let Some(stage) = self.nodes[0].cast::<Element>().filter(|_| first) else { return };
        let (resized, wheeled) = (context.link().clone(), context.link().clone());
        let on_resize = Closure::<dyn Fn()>::new(move || resized.send_message(Event::Resized));
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(&stage);
        let on_wheel = EventListener::new_with_options(
            &stage,
            "wheel",
            EventListenerOptions::enable_prevent_default(),
            move |event| {
                wheeled.send_message(Event::Wheel(event.clone().unchecked_into()));
            },
        );
        self._watchers = Some(Watchers { observer, _on_resize: on_resize, _on_wheel: on_wheel });
        context.link().send_message(Event::Resized);
    }
}

impl Canvas {
    fn bounds(&self) -> Option<Rect> {
        let bounds = self.nodes[0].cast::<Element>()?.get_bounding_client_rect();
        Some(Rect::new(
            bounds.x() as f32,
            bounds.y() as f32,
            bounds.width() as f32,
            bounds.height() as f32,
        ))
    }

    fn paint_soon(&mut self, context: &Context<Self>) {
        let link = context.link().clone();
        self.tick.get_or_insert_with(|| {
            gloo_render::request_animation_frame(move |_| link.send_message(Event::Tick))
        });
    }

    fn paint(&mut self, context: &Context<Self>, scene: &Scene) {
        let (props, density) = (context.props(), browser::window().device_pixel_ratio());
        let [Some(still), Some(moving)] =
            [1, 2].map(|at| self.nodes[at].cast::<HtmlCanvasElement>())
        else {
            return;
        };
        if std::mem::take(&mut self.is_stale) {
            Painter::new(&still, scene, density).still(scene, Some(&props.view.cameras));
            let style = format!("width:{}px;height:{}px", scene.size[0], scene.size[1]);
            [&still, &moving]
                .into_iter()
                .for_each(|canvas| drop(canvas.set_attribute("style", &style)));
        }
        let time = props
            .motion
            .map_or(1.0, |motion| ((browser::now() - motion.began) / motion.lasts).min(1.0));
        Painter::new(&moving, scene, density).actors(scene, Some(&props.view.cameras), time as f32);
        if time < 1.0 && scene.layers.iter().any(|layer| !layer.actors.is_empty()) {
            self.paint_soon(context);
        }
    }

    fn point(&mut self, event: Event, scene: &Scene, props: &Props) -> bool {
        let bounds = self.bounds().unwrap_or_default();
        let place = |event: &MouseEvent| {
            [event.client_x() as f32 - bounds.x, event.client_y() as f32 - bounds.y]
        };
        let pane_at = |point| {
            pointing::pane_at(scene, point)
                .map(|(pane, _)| Pane { camera: props.view.cameras[pane.id as usize], ..pane })
        };
        let aim = |pane: Pane, camera| {
            props.send.emit(Gesture::Pick(Pick::Option(ViewOption::Camera(pane.id, camera))))
        };
        let stroke = |from, event: &MouseEvent| {
            pointing::stroke(scene, [from, place(event)], props.brush?, event.shift_key())
        };
        (self.tip, self.painting) = (None, None);
        match (event, &mut self.drag) {
            (Event::Down(event), _) if event.button() == 0 => {
                self.nodes[0]
                    .cast::<Element>()
                    .map(|stage| stage.set_pointer_capture(event.pointer_id()));
                self.drag = Some(Drag {
                    from: place(&event),
                    pane: pane_at(place(&event)),
                    has_moved: false,
                });
            }
            (Event::Move(event), Some(drag)) => {
                let to = place(&event);
                drag.has_moved |=
                    (to[0] - drag.from[0]).abs() + (to[1] - drag.from[1]).abs() > CLICK_SLACK;
                self.painting = stroke(drag.from, &event).map(|(rect, _)| rect);
                if let Some(pane) = drag.pane.filter(|_| drag.has_moved && self.painting.is_none())
                {
                    aim(pane, pane.moved(drag.from, to, 1.0));
                }
            }
            (Event::Move(event), None) => {
                self.tip = pointing::tip_at(scene, place(&event)).map(|tip| (place(&event), tip))
            }
            (Event::Up(event), Some(drag)) => {
                let clicked = || {
                    pointing::pick_at(scene, drag.from)
                        .map_or(Gesture::ClickedNothing, Gesture::Pick)
                };
                let message = stroke(drag.from, &event)
                    .map(|(_, paint)| Gesture::Paint(paint))
                    .or_else(|| (!drag.has_moved).then(clicked));
                self.drag = None;
                message.into_iter().for_each(|message| props.send.emit(message));
            }
            (Event::Wheel(event), _) => {
                if let Some(pane) = pane_at(place(&event)) {
                    event.prevent_default();
                    let pixels = event.delta_y() * if event.delta_mode() == 0 { 1.0 } else { 30.0 };
                    aim(
                        pane,
                        pane.moved(
                            place(&event),
                            place(&event),
                            libm::exp(-pixels.clamp(-600.0, 600.0) / 300.0),
                        ),
                    );
                }
            }
            _ => self.drag = None,
        }
        true
    }
}

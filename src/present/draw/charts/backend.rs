//! Lets plotters draw into a scene.

use crate::present::draw::geometry::RectExt;
use crate::present::draw::{Anchor, Colour, Shape, TextStyle};
use kurbo::{Point, Rect, Vec2};
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};
use std::convert::Infallible;

pub struct Backend<'a> {
    pub area: Rect,
    pub shapes: &'a mut Vec<Shape>,
}

type Drawn<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

fn colour(BackendColor { rgb: (r, g, b), alpha }: BackendColor) -> Colour {
    Colour([r, g, b, 0]).faded(alpha)
}

fn text_style(style: &impl BackendTextStyle) -> TextStyle {
    let anchor = match style.anchor().h_pos {
        HPos::Left => Anchor::Start,
        HPos::Center => Anchor::Middle,
        HPos::Right => Anchor::End,
    };
    TextStyle { size: style.size(), colour: colour(style.color()), anchor, bold: false }
}

impl Backend<'_> {
    fn point(&self, (x, y): BackendCoord) -> Point {
        self.area.origin() + Vec2::new(x.into(), y.into())
    }

    fn add(&mut self, shape: Shape) -> Drawn {
        self.shapes.push(shape);
        Ok(())
    }
}

impl DrawingBackend for Backend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (self.area.width() as u32, self.area.height() as u32)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, at: BackendCoord, paint: BackendColor) -> Drawn {
        self.draw_rect(at, at, &paint, true)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        _filled: bool,
    ) -> Drawn {
        let corner = self.point(from);
        let extent = self.point(to) - corner;
        let rect = Rect::at(corner.x, corner.y, extent.x.max(1.0), extent.y.max(1.0));
        match self.shapes.last_mut() {
            Some(Shape::Rects { rects, fill }) if *fill == colour(style.color()) => {
                rects.push(rect)
            }
            _ => self.shapes.push(Shape::Rects { rects: vec![rect], fill: colour(style.color()) }),
        }
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        let points: Vec<_> = path.into_iter().map(|at| self.point(at)).collect();
        self.add(Shape::line(&points, colour(style.color()).stroke(style.stroke_width().into())))
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        centre: BackendCoord,
        radius: u32,
        style: &S,
        _filled: bool,
    ) -> Drawn {
        let (radius, fill) = (radius as f64, Some(colour(style.color())));
        self.add(Shape::Box {
            rect: Rect::around(self.point(centre), 2.0 * radius, 2.0 * radius),
            radius,
            fill,
            stroke: None,
        })
    }

    fn draw_text<S: BackendTextStyle>(
        &mut self,
        words: &str,
        style: &S,
        at: BackendCoord,
    ) -> Drawn {
        let (Point { x, y }, ours) = (self.point(at), text_style(style));
        let down = match style.anchor().v_pos {
            VPos::Top => 0.4,
            VPos::Center => 0.0,
            VPos::Bottom => -0.4,
        };
        self.add(Shape::text((x, y + down * ours.size), words, ours))
    }

    fn estimate_text_size<S: BackendTextStyle>(&self, words: &str, style: &S) -> Drawn<(u32, u32)> {
        Ok((text_style(style).width(words) as u32, style.size() as u32))
    }
}

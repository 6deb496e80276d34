//! Zooming and panning from the keyboard, which has no pointer to say where.

use super::{Scene, SceneLayer, ViewOption, ViewState};
use kurbo::Vec2;

impl ViewState {
    /// Pans the main pane of a scene by fractions of its width and height, and zooms it by a factor.
    /// Zooming in heads for the pane's aim, unless the reader has panned away from that.
    pub fn steer(&mut self, scene: &Scene, across: f32, down: f32, factor: f64) {
        let Some(SceneLayer { pane: Some(pane), aim, .. }) = main_layer(scene) else { return };
        let pane = pane.under(&self.cameras);
        let centre = pane.rect.center();
        let camera = match *aim {
            Some(aim) if factor > 1.0 && pane.view().contains(aim) => {
                pane.showing(aim, centre, factor)
            }
            _ => {
                let shift = Vec2::new(
                    f64::from(across) * pane.rect.width(),
                    f64::from(down) * pane.rect.height(),
                );
                pane.moved(centre, centre + shift, factor)
            }
        };
        self.set(ViewOption::Camera(pane.id, camera));
    }
}

/// The last layer that has an aim, or else the last that zooms.
fn main_layer(scene: &Scene) -> Option<&SceneLayer> {
    let zooming = || scene.layers.iter().filter(|layer| layer.pane.is_some());
    zooming().rfind(|layer| layer.aim.is_some()).or_else(|| zooming().next_back())
}

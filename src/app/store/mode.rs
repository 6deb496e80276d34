//! What the page is being used as, and what each use allows.

use super::{Effect, Message, Store};
use kurbo::Size;

/// A picture for a room is laid out at about this size, and magnified to fill the screen.
const SLIDE: Size = Size::new(1000.0, 520.0);
/// A lesson shows only one part of a view, which is magnified from about this size.
const LESSON_PANEL: Size = Size::new(760.0, 480.0);
/// An embedded picture shrinks a little, rather than be laid out lower than this.
const LEAST_EMBEDDED_HEIGHT: f64 = 450.0;
const LEAST_MAGNIFICATION: f64 = 0.8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// The whole page, with its editor and panels.
    #[default]
    Workbench,
    /// The work's picture and caption fill the screen, and give nothing away before its step.
    Presenting,
    /// One link's figure, within someone else's page.
    Embedded,
    /// A lesson's examples, shown in place of the work.
    Lesson,
}

impl Mode {
    /// Whether it holds the user's own work. If not, it stores nothing, and names no work in the
    /// browser's history.
    pub fn has_own_work(self) -> bool {
        matches!(self, Self::Workbench | Self::Presenting)
    }

    /// What is not the user's own can be looked at and played, but not edited.
    pub fn admits(self, message: &Message) -> bool {
        use Message::*;
        match message {
            Pick(_) | ClearSelection | SelectNext(_) | Steer { .. } | Escape => true,
            Go(_) | TogglePlay | DismissAlert => true,
            Heard { .. } | Died(_) | Cancel | Timer(_) => true,
            Arrive { .. } => self != Self::Lesson,
            Turn(_) => self == Self::Lesson,
            // A presenter cannot see the editor, so a key must not edit the work.
            Undo | Redo | PaintSelection | ShowTable => self == Self::Workbench,
            _ => self.has_own_work(),
        }
    }

    /// How many of the window's pixels each of the picture's takes, given the room that it has.
    pub fn magnification(self, room: Size) -> f64 {
        let filling =
            |size: Size| (room.width / size.width).min(room.height / size.height).max(1.0);
        match self {
            Self::Workbench => 1.0,
            Self::Lesson => filling(LESSON_PANEL),
            Self::Presenting => filling(SLIDE),
            Self::Embedded => (room.height / LEAST_EMBEDDED_HEIGHT).clamp(LEAST_MAGNIFICATION, 1.0),
        }
    }
}

impl Effect {
    fn uses_storage_or_history(&self) -> bool {
        matches!(
            self,
            Self::Keep { .. }
                | Self::KeepScreen { .. }
                | Self::Read(_)
                | Self::ListRecent
                | Self::NameEntry { .. }
                | Self::PushEntry(_)
        )
    }
}

impl Store {
    pub fn in_mode(prefix: impl Into<String>, mode: Mode) -> Self {
        Self { mode, ..Self::new(prefix) }
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub(super) fn present(&mut self, is_presenting: bool) {
        let mode = if is_presenting { Mode::Presenting } else { Mode::Workbench };
        if mode != self.mode {
            self.mode = mode;
            self.dialog = None;
            self.brush = None;
            self.effects.push(Effect::FillScreen(is_presenting));
        }
    }

    /// Those of the message in hand that the mode allows.
    pub(super) fn take_effects(&mut self) -> Vec<Effect> {
        let mut effects = std::mem::take(&mut self.effects);
        effects.retain(|effect| self.mode.has_own_work() || !effect.uses_storage_or_history());
        effects
    }
}

//! The reader's moves: between views, topics and dialogs, and from one selection to another.

use super::{Dialog, Direction, Effect, Go, LessonMove, Mode, OperationKind, ShownPicture, Store};
use crate::app::engine::SideTab;
use crate::core::index::{GroupIndex, OperationIndex, SeenIndex, StepNumber};
use crate::core::ipu::Tile;
use crate::core::scenario::examples;
use crate::core::study::Selection;
use crate::present::draw::{Pick, ViewKind, ViewOption};
use crate::present::explain::Jump;
use std::ops::Range;

impl Store {
    /// The views that the document has, with their labels.
    pub fn view_tabs(&self) -> Vec<(ViewKind, &'static str)> {
        // In a chain, Partials and Network both show whichever call is running.
        let is_network = match self.screen.view.view {
            ViewKind::Network => true,
            ViewKind::Partials => false,
            _ => self.document().operation() == OperationKind::TopK,
        };
        let mut own = ViewKind::tabs(is_network);
        if self.screen.view.view != ViewKind::Chip
            && !ViewKind::has_chip_tab(&self.document().workload)
        {
            own.retain(|&(kind, _)| kind != ViewKind::Chip);
        }
        let label = if self.document().has_reduce_many() { "Groups" } else { "Calls" };
        let is_chain = self.document().workload.is_chain();
        let layer = is_chain.then_some((ViewKind::Layer, "Layer"));
        // The Layer view shows a chain's calls, but not how a `reduceMany` groups its reductions.
        let has_groups =
            self.document().has_several() && (!is_chain || self.document().has_reduce_many());
        let groups = has_groups.then_some((ViewKind::Groups, label));
        layer.into_iter().chain(groups).chain(own).collect()
    }

    pub(super) fn show_nth_view(&mut self, index: usize) {
        if let Some(&(kind, _)) = self.view_tabs().get(index) {
            self.screen.view.view = kind;
        }
    }

    /// Whether the work is the first example, unedited, as a newcomer finds it.
    pub fn is_first_example(&self) -> bool {
        let is_untouched = !self.work.is_edited && self.mode == Mode::Workbench;
        is_untouched && self.document().title() == Some(examples::ALL[0].title)
    }

    pub(super) fn suit_view_to_operation(&mut self) {
        let is_network = self.document().operation() == OperationKind::TopK;
        let shown = self.screen.view.view;
        let has_it = |is_network| ViewKind::tabs(is_network).iter().any(|(kind, _)| *kind == shown);
        let has_no_groups = shown == ViewKind::Groups && !self.document().has_several();
        let is_chain = self.document().workload.is_chain();
        let is_of_other_kind = !is_chain && has_it(!is_network) && !has_it(is_network);
        if has_no_groups || is_of_other_kind || shown == ViewKind::Layer && !is_chain {
            self.screen.view.view = self.first_view_of_operation();
        }
    }

    /// Opens a tab, because what it tells of has just been chosen.
    pub(super) fn reveal(&mut self, tab: SideTab) {
        self.screen.tab = Some(tab);
    }

    /// Folds the panel away if it shows a tab that has nothing left to tell.
    pub(super) fn close(&mut self, tab: SideTab) {
        self.screen.tab.take_if(|open| *open == tab);
    }

    pub(super) fn show_dialog(&mut self, dialog: Option<Dialog>) {
        if dialog == Some(Dialog::Examples) {
            self.keep_if_changed();
            self.effects.push(Effect::ListRecent);
        }
        self.dialog = dialog;
    }

    /// Lets go of one thing at a time, from the most passing.
    pub(super) fn escape(&mut self) {
        if self.dialog.is_some() {
            self.dialog = None;
        } else if self.brush.is_some() {
            self.brush = None;
        } else if self.mode == Mode::Presenting && self.screen.view.selection.is_none() {
            self.present(false);
        } else if self.mode == Mode::Lesson && self.screen.view.selection.is_none() {
            self.turn(LessonMove::Leave);
        } else if self.mode == Mode::Workbench
            && self.is_long_list()
            && self.screen.view.selection.is_none()
        {
            self.show_table();
        } else {
            self.clear_selection();
        }
    }

    pub(super) fn pick(&mut self, pick: Pick) {
        match pick {
            Pick::Jump(jump) => self.jump(jump),
            Pick::SweptValue(value) => self.open_swept(value),
            Pick::Open { view, step } => {
                self.screen.view.set(ViewOption::Kind(view));
                self.go(Go::To(step));
            }
            Pick::Option(option) => self.screen.view.set(option),
        }
    }

    fn jump(&mut self, jump: Jump) {
        let Jump { step, selection, operation, .. } = jump;
        let group = self.group_of(jump);
        let is_from_table = std::mem::take(&mut self.screen.shows_table);
        if let Some(operation) = operation {
            self.choose(operation);
        }
        if is_from_table && self.screen.view.view == ViewKind::Groups {
            self.screen.view.view = self.first_view_of_operation();
        }
        if let Some(step) = step.or_else(|| self.step_that_shows(operation?, is_from_table)) {
            self.go(Go::To(step));
        }
        let Some(selection) = selection else { return };
        let is_in_same_group = std::mem::replace(&mut self.screen.view.group, group) == group;
        let is_same = is_in_same_group || matches!(selection, Selection::Tile(_));
        match selection {
            Selection::Tile(tile) if self.brush.is_some() => self.brush = Some(tile),
            _ if step.is_none() && is_same && self.screen.view.selection == Some(selection) => {
                self.clear_selection();
            }
            _ => self.select(selection),
        }
    }

    /// In a chain, a view of one call shows the call that is running. So to show another operation
    /// it must go to one of that operation's steps. So must any view that is opened from the table.
    fn step_that_shows(
        &self,
        operation: OperationIndex,
        is_from_table: bool,
    ) -> Option<StepNumber> {
        let ShownPicture { outline, frame, .. } = self.picture.as_ref()?;
        let steps = outline.operation_steps.get(operation.0)?;
        let view = &self.screen.view;
        let must_move = is_from_table || frame.group.is_some() && view.view.shows_one_group();
        (must_move && !steps.contains(&view.step)).then_some(steps.start)
    }

    /// The group of a chain that a jump's selection belongs to. Unless the jump names a group or an
    /// operation, that is the group in the picture.
    fn group_of(&self, jump: Jump) -> Option<GroupIndex> {
        let shown = self.picture.as_ref()?.frame.group?;
        jump.within(shown).group
    }

    /// Shows what a link names in the picture, and leaves the drawer as it is.
    pub(super) fn follow(&mut self, jump: Jump) {
        self.jump(Jump { selection: None, ..jump });
        if jump.selection.is_some() {
            self.screen.view.selection = jump.selection;
            self.screen.view.group = self.group_of(jump);
        }
    }

    fn select(&mut self, selection: Selection) {
        self.screen.view.selection = Some(selection);
        self.reveal(SideTab::Selection);
    }

    pub(super) fn clear_selection(&mut self) {
        self.screen.view.selection = None;
        self.close(SideTab::Selection);
    }

    /// The selection stops at the first and the last of its kind.
    pub(super) fn select_next(&mut self, direction: Direction) {
        let Some(ShownPicture { outline, frame, .. }) = &self.picture else { return };
        let beside = |index: usize, all: &Range<usize>| match direction {
            Direction::Forward => index.saturating_add(1).min(all.end.saturating_sub(1)),
            Direction::Back => index.saturating_sub(1).max(all.start),
        };
        let next = match self.screen.view.selection {
            Some(Selection::Input(SeenIndex(index))) => {
                Selection::Input(SeenIndex(beside(index, &frame.inputs)))
            }
            Some(Selection::Output(SeenIndex(index))) => {
                Selection::Output(SeenIndex(beside(index, &frame.outputs)))
            }
            Some(Selection::Tile(tile)) => {
                Selection::Tile(Tile::new(beside(tile.index(), &(0..outline.tiles))))
            }
            _ => Selection::Tile(Tile::new(0)),
        };
        self.select(next);
    }

    pub(super) fn steer(&mut self, across: f32, down: f32, zoom: f64) {
        if let Some(picture) = &self.picture {
            self.screen.view.steer(&picture.frame.scene, across, down, zoom);
        }
    }
}

//! What needs saying above the picture.

use super::controls::{button, icon, jump_button, paragraph};
use super::text;
use crate::app::store::{Alert, Message, Mode, Notice, Proof, ShownPicture, Store};
use crate::app::ui::AppScope;
use crate::present::explain::JumpLink;
use yew::prelude::*;

pub fn notices(store: &Store, scope: &AppScope) -> Html {
    let notice = |notice: &Notice| {
        let undo = button("Undo this").class("link").sends(scope, Message::Undo);
        let is_data = matches!(notice, Notice::OpenedData { .. });
        let table = super::reading::link(store, true, scope).filter(|_| is_data);
        html! {
            <div class="notice">
                <p>{notice.to_string()}{" "}{table}{" "}if notice.is_undoable() { {undo} }</p>
                {dismiss(Message::DismissNotice, scope)}
            </div>
        }
    };
    html! {
        <div class="notices">
            <div>{alert(store, scope)}</div>
            <div aria-live="polite">{store.notice.as_ref().map(notice)}</div>
            <div>{for standing(store, scope)}</div>
        </div>
    }
}

/// Those that a figure must carry even when it stands alone.
pub fn warnings(store: &Store, scope: &AppScope) -> Html {
    html! { <div class="notices">{alert(store, scope)}{for standing(store, scope)}</div> }
}

fn dismiss(message: Message, scope: &AppScope) -> Html {
    icon("icon close", "Dismiss").sends(scope, message)
}

fn alert(store: &Store, scope: &AppScope) -> Option<Html> {
    let alert = store.alert.as_ref()?;
    let is_file = matches!(alert, Alert::CouldNotOpen { .. });
    let table = super::reading::link(store, false, scope).filter(|_| is_file);
    Some(html! {
        <div class="notice bad">
            <p role="alert">{alert.to_string()}{" "}{table}</p>{dismiss(Message::DismissAlert, scope)}
        </div>
    })
}

/// Those that stay for as long as they are true.
fn standing(store: &Store, scope: &AppScope) -> Vec<Html> {
    let mut notices = Vec::new();
    if let Proof::Failed(fault) = store.proof() {
        let text = format!(
            "This plan failed tilescope's own check, so do not rely on it. The fault is ours, not \
             yours; please report it with this scenario. The check found: {fault}."
        );
        notices.push(html! { <p class="notice bad" role="alert">{text}</p> });
    }
    let pinned = store.work.pinned.as_ref().map(|pinned| &*pinned.document);
    if pinned.into_iter().chain([store.document()]).any(|document| document.data_left_out) {
        let text = "This link's data was too large and was left out. The values shown are random; open the data file to see the real ones.";
        notices.push(paragraph("notice", text));
    }
    if store.were_values_stopped() {
        let text = "The simulation was stopped, so the plan is shown without values. Any edit runs \
                    it again.";
        notices.push(paragraph("notice", text));
    }
    // The editor names a mistake itself, where there is an editor.
    let has_editor = store.mode() == Mode::Workbench;
    if let Some(problem) = store.problem().filter(|_| !has_editor) {
        notices.push(html! { <p class="notice bad" role="alert">{problem.to_string()}</p> });
    }
    if let Some(ShownPicture { outline, frame, .. }) = &store.picture {
        let is_due = |link: &&JumpLink| {
            store.mode() != Mode::Presenting || link.jump.step <= Some(store.screen.view.step)
        };
        notices.extend(
            frame
                .overflow
                .iter()
                .filter(|_| !store.shows_table())
                .filter(is_due)
                .map(|link| jump_button(scope, "notice bad", link)),
        );
        for text in &outline.notices {
            notices.push(html! { <p class="notice">{text::text(text, scope)}</p> });
        }
    }
    notices
}

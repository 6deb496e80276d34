//! A sentence as markup, with a link for each tile, step or value that it names.

use super::controls::button;
use crate::app::ui::AppScope;
use crate::core::study::Selection;
use crate::present::explain::{Jump, Phrase, Text};
use yew::prelude::*;

pub fn text(text: &Text, scope: &AppScope) -> Html {
    linked(text, scope, |_| "link mention")
}

/// In a caption only the followed value is blue, as it is in the picture.
pub fn with_followed_value(text: &Text, scope: &AppScope) -> Html {
    linked(text, scope, |jump| match jump.selection {
        Some(Selection::Tile(_)) | None => "link mention quiet",
        Some(_) => "link mention followed",
    })
}

fn linked(text: &Text, scope: &AppScope, class: fn(Jump) -> &'static str) -> Html {
    let phrase = |Phrase { words, jump }| match jump {
        Some(jump) => button(words.to_owned()).class(class(jump)).jumps(scope, jump),
        None => words.into(),
    };
    text.phrases().into_iter().map(phrase).collect()
}

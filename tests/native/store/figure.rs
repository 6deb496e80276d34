//! The export dialog.

use super::browser::Tab;
use tilescope::internals::store::{Dialog, FigureEdit, FigureField, Message, WorkerRole};

const OPEN: Message = Message::OpenFigure { is_animation: false };

fn width(text: &str) -> Message {
    Message::EditFigure(FigureEdit::Type(FigureField::Width, text.into()))
}

fn previewed_width(tab: &Tab) -> String {
    tab.store.figure.preview.as_ref().unwrap().width.to_string()
}

#[test]
fn the_preview_ends_on_the_last_setting_and_outlasts_a_mistake() {
    let mut tab = Tab::new();
    tab.act(OPEN);
    for text in ["8", "85", "85m", "85mm"] {
        tab.send(width(text));
    }
    tab.settle();
    assert_eq!((previewed_width(&tab).as_str(), tab.store.figure_problem()), ("85mm", None));
    for wrong in ["wide", "1mm"] {
        tab.act(width(wrong));
        tab.act(Message::SaveFigure);
        assert_eq!(tab.store.figure_problem().unwrap().place, "width");
        assert_eq!((previewed_width(&tab).as_str(), tab.downloads.len()), ("85mm", 0));
    }
}

#[test]
fn a_figure_is_never_of_an_earlier_scenario() {
    let mut tab = Tab::new();
    tab.act(OPEN);
    tab.act(Message::Dialog(None));
    tab.send(super::browser::set("target.tiles", 3));
    tab.send(OPEN);
    tab.act(Message::SaveFigure);
    assert!(String::from_utf8_lossy(&tab.downloads[0]).contains("on 3 tiles"));
    assert_eq!(tab.store.dialog, None);

    tab.type_in("tensor.shape", "8, many");
    tab.act(OPEN);
    assert_eq!(tab.store.dialog, None);
    assert!(tab.alert().contains("Shape"), "{}", tab.alert());
}

#[test]
fn cancelling_a_figure_keeps_its_settings_and_writes_nothing() {
    let mut tab = Tab::new();
    tab.act(OPEN);
    tab.act(width("4in"));
    tab.send(Message::SaveFigure);
    assert!(tab.store.is_saving_figure() && tab.store.job(WorkerRole::Picture).is_some());
    tab.send(Message::Cancel);
    tab.answer_late();
    tab.settle();
    assert!(tab.downloads.is_empty() && !tab.store.is_saving_figure());
    assert_eq!((&tab.store.dialog, previewed_width(&tab).as_str()), (&Some(Dialog::Figure), "4in"));
}

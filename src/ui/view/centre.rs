//! The summary, the choice of view, and the picture.

use super::{Link, advice, button, labelled, paragraph, progress, select};
use crate::draw::{Colouring, Pick, ViewKind};
use crate::engine::Panel;
use crate::explain;
use crate::index::BatchRow;
use crate::ui::canvas::{Canvas, Gesture};
use crate::ui::update::Msg;
use crate::ui::{App, browser};
use yew::prelude::*;

pub fn centre(app: &App, link: &Link) -> Html {
    let busy = app.feed.is_slow.then(|| {
        progress("Working", app.feed.progress, button("Cancel").sends(link, || Msg::Cancel))
    });
    html! {
        <main aria-busy={(app.feed.is_busy() || app.frame.is_none()).to_string()}>
            {summary(app, link)}
            {toolbar(app, link)}
            <div class="notices">{notices(app, link)}</div>
            <div class="frame">
                <Canvas frame={app.frame.clone()} view={app.look.clone()} motion={app.playback.motion} brush={app.brush} send={link.callback(|gesture| match gesture { Gesture::Pick(pick) => Msg::Pick(pick), Gesture::ClickedNothing => Msg::look(|look| look.selection = None), Gesture::Paint(paint) => Msg::Edit(paint) })} />
                <div>{busy}</div>
                if matches!(app.look.view, ViewKind::Chip | ViewKind::Network | ViewKind::Timeline) { {zoom(app, link)} }
            </div>
        </main>
    }
}

fn jump_button(
    link: &Link,
    class: &'static str,
    explain::JumpLink { label, jump }: &explain::JumpLink,
) -> Html {
    let jump = *jump;
    button(label.clone()).class(class).sends(link, move || Msg::Pick(Pick::Jump(jump)))
}

fn summary(app: &App, link: &Link) -> Html {
    let Some(outline) = &app.outline else {
        return html! { <div class="summary">{paragraph("description", "\u{a0}")}{paragraph("headline", "Planning…")}</div> };
    };
    let title =
        app.feed.last_good.as_ref().and_then(|document| document.scenario["title"].as_str());
    html! {
        <div class="summary">
            <p class="description" title={outline.description.clone()}>{title.map(|title| html! { <b>{title}{" · "}</b> })}{&outline.description}</p>
            {paragraph("headline", outline.headline.clone())}
            <span title={outline.memory_detail.clone()}>{jump_button(link, if outline.fits { "link fits" } else { "link unfit" }, &outline.memory)}{" "}<span class="note">{"· vertex code and the rest of your program are not counted"}</span></span>
        </div>
    }
}

fn toolbar(app: &App, link: &Link) -> Html {
    let view = app.look.view;
    let is_chart = (ViewKind::Charts..=ViewKind::Messages).contains(&view);
    let tabs = app.tabs().map(|(tab, name)| {
        button(name)
            .pressed(view == tab || tab == ViewKind::Charts && is_chart)
            .sends(link, move || Msg::look(move |look| look.view = tab))
    });
    let (brush, axis) = (app.brush, app.advisor.axis.unwrap_or(crate::advise::Axis::Tiles));
    let sweep = move || {
        if view == ViewKind::Sweep {
            Msg::look(|look| look.view = ViewKind::Chip)
        } else {
            Msg::Sweep(axis)
        }
    };
    html! {
        <div class="toolbar">
            <div class="tabs" role="group" aria-label="View">{for tabs}</div>
            {view_options(app, link, is_chart)}
            <span class="spacer" />
            <div class="tools" role="group" aria-label="Explore">
                {button("Paint").pressed(brush.is_some()).sends(link, move || Msg::Brush(brush.xor(Some(0))))}
                {button("Compare").pressed(app.pinned.is_some()).sends(link, || Msg::TogglePin)}
                {button("Sweep").pressed(view == ViewKind::Sweep).sends(link, sweep)}
                {button("Advice").pressed(app.panels.contains(&Panel::Findings)).sends(link, || Msg::TogglePanel(Panel::Findings))}
            </div>
        </div>
    }
}

/// A field for a whole number below `end`.
fn number(
    id: &'static str,
    label: &str,
    value: usize,
    end: usize,
    on_number: Callback<usize>,
) -> Html {
    let oninput = Callback::from(move |event: InputEvent| {
        browser::value(&event)
            .parse()
            .into_iter()
            .for_each(|number: usize| on_number.emit(number.min(end - 1)));
    });
    labelled(
        id,
        label,
        html! { <input {id} type="number" min="0" max={(end - 1).to_string()} value={value.to_string()} {oninput} /> },
    )
}

fn zoom(app: &App, link: &Link) -> Html {
    let zoom = [("−", "Zoom out", 0.5), ("+", "Zoom in", 2.0)].map(|(sign, name, factor)| {
        button(sign).class("icon").named(name).sends(link, move || Msg::Steer([0.0; 2], factor))
    });
    let fit = button("Fit")
        .disabled(app.look.cameras.iter().all(|camera| camera.level == 0.0))
        .sends(link, || Msg::look(|look| look.cameras = Default::default()));
    html! { <div class="tools zoom">{for zoom}{fit}</div> }
}

fn view_options(app: &App, link: &Link, is_chart: bool) -> Html {
    let options = |pairs: &[(&str, &str)]| {
        pairs.iter().map(|&(value, label)| (value.into(), label.into())).collect()
    };
    let batch = app.outline.as_ref().map_or(1, |outline| outline.batch);
    match app.look.view {
        ViewKind::Chip => {
            let labels = ["this step", "memory", "cycles", "bytes sent", "bytes received"];
            let pairs: Vec<_> = Colouring::NAMES.iter().copied().zip(labels).collect();
            let choose = link.callback(|name: String| {
                Msg::look(move |look| look.colouring = name.parse().unwrap_or_default())
            });
            labelled(
                "colouring",
                "Colour by",
                select("colouring", options(&pairs), app.look.colouring.name(), choose),
            )
        }
        ViewKind::Network if batch > 1 => {
            let choose = link.callback(|row| {
                Msg::look(move |look| (look.row, look.selection) = (BatchRow(row), None))
            });
            number("row", "Batch row", app.look.row.0.min(batch - 1), batch, choose)
        }
        ViewKind::Sweep => advice::sweep_options(app, link),
        view if is_chart => {
            let charts = [
                ("charts", "all"),
                ("memory", "memory by tile"),
                ("cycles", "cycles by stage"),
                ("traffic", "traffic"),
                ("messages", "messages a tile"),
            ];
            let is_conv =
                app.document.as_ref().is_some_and(|document| document.operation() == "conv_reduce");
            let choose = link.callback(|name: String| {
                Msg::look(move |look| look.view = name.parse().unwrap_or_default())
            });
            labelled(
                "chart",
                "Show",
                select("chart", options(&charts[..4 + usize::from(is_conv)]), view.name(), choose),
            )
        }
        _ => Html::default(),
    }
}

fn notices(app: &App, link: &Link) -> Html {
    let dismissible = |class, role, text: &str, dismiss: fn() -> Msg| {
        html! { <div {class}><p {role}>{text}</p>{button("×").class("icon").named("Dismiss").sends(link, dismiss)}</div> }
    };
    let mut notices = Vec::new();
    notices.extend(
        app.alert
            .as_ref()
            .map(|alert| dismissible("notice bad", Some("alert"), alert, || Msg::Alert(None))),
    );
    notices.extend(
        app.notice
            .as_ref()
            .map(|notice| dismissible("notice", None, notice, || Msg::DismissNotice)),
    );
    if app.document.as_ref().is_some_and(|document| document.data_left_out) {
        notices.push(paragraph("notice", "This link's data was too large and was left out. The values shown are seeded stand-ins; open the data file to see the real ones."));
    }
    if app.feed.lacks_values() {
        notices.push(paragraph(
            "notice",
            "The simulation was stopped, so the plan is shown without values. Any edit runs it again.",
        ));
    }
    if let Some(outline) = &app.outline {
        notices.extend(
            outline.overflow.as_ref().map(|overflow| jump_button(link, "notice bad", overflow)),
        );
        notices.extend(outline.notices.iter().map(|notice| paragraph("notice", notice.clone())));
        notices.extend(app.brush.map(|tile| {
            let brush = number("brush", "Paint for tile", tile, outline.tiles, link.callback(|tile| Msg::Brush(Some(tile))));
            html! { <div class="notice plain">{brush}<p>{"Drag over the input or the output; hold Shift for whole rows or columns. Click a tile to paint for it."}</p></div> }
        }));
    }
    notices.into_iter().collect()
}

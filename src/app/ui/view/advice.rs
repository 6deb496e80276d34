//! Findings, and the search for a faster call or mapping.

use super::controls::{button, paragraph, progress};
use super::cpp::Changes;
use super::text;
use crate::app::store::{Message, Store, WorkerRole};
use crate::app::ui::AppScope;
use crate::present::advise::{Advice, Finding, Freedom, Suggestion};
use yew::prelude::*;

pub fn advice(store: &Store, findings: &[Finding], scope: &AppScope) -> Html {
    let finding = |Finding { text, cycles, culprit, .. }: &Finding| {
        let stake =
            cycles.map_or("Needs attention".into(), |cycles| format!("A fix could save ≈{cycles}"));
        let stake = button(stake).class("link").sends(scope, Message::Follow(*culprit));
        html! { <li>{stake}<p>{text::text(text, scope)}</p></li> }
    };
    let can_compare = store.has_new_layout() && store.work.pinned.is_none();
    html! {
        <>
            <section>
                <h2>{"A faster call or mapping"}</h2>
                <div class="actions">
                    if can_compare {
                        {button("Show before and after").sends(scope, Message::ToggleComparison)}
                    }
                    {search(store, scope)}
                </div>
                {freedoms(store, scope)}
                if let Some(advice) = &store.advisor.advice { {suggestions(store, advice, scope)} }
            </section>
            <section>
                <h2>{"Where the cycles go"}</h2>
                if findings.is_empty() { {paragraph("", "Nothing stands out in this plan.")} }
                <ol class="findings">{for findings.iter().map(finding)}</ol>
            </section>
        </>
    }
}

pub fn working(store: &Store, label: &'static str, scope: &AppScope) -> Option<Html> {
    let job = store.job(WorkerRole::Advice)?;
    let cancel = button("Cancel").sends(scope, Message::CancelAdvice);
    Some(progress(label, job.progress.or(Some(0.0)), cancel))
}

fn search(store: &Store, scope: &AppScope) -> Html {
    if store.is_searching() {
        return working(store, "Searching", scope).unwrap_or_default();
    }
    let find = button("Find a better mapping").class("primary").disabled(store.problem().is_some());
    html! { if !store.has_advice_for_chosen() { {find.sends(scope, Message::Search)} } }
}

fn freedoms(store: &Store, scope: &AppScope) -> Html {
    let freedom = store.advisor.freedom;
    let checkbox = |label: &'static str, title: &'static str, checked: bool, toggled: Freedom| {
        let onchange = scope.callback(move |_| Message::SetFreedom(toggled));
        html! { <label class="freedom" {title}><input type="checkbox" {checked} {onchange} />{label}</label> }
    };
    let different_result = checkbox(
        "Allow a different result",
        "Also suggest changes that lose accuracy, or change the order of a top-k's results",
        freedom.may_change_result,
        Freedom { may_change_result: !freedom.may_change_result, ..freedom },
    );
    let independent = checkbox(
        "The calls are independent",
        "Assume that no call depends on an earlier one, so calls on different tensors may be fused",
        freedom.are_calls_independent,
        Freedom { are_calls_independent: !freedom.are_calls_independent, ..freedom },
    );
    let has_several_calls = store.document().workload.calls.len() > 1;
    html! { <>{different_result} if has_several_calls { {independent} }</> }
}

fn suggestions(store: &Store, advice: &Advice, scope: &AppScope) -> Html {
    let item = |(index, suggestion): (usize, &Suggestion)| {
        let apply = button("Apply").sends(scope, Message::ApplyOffer(index));
        let gain = advice.gain_in_words(suggestion);
        let shares = suggestion.shares.iter().map(|share| html! { <li>{share.to_string()}</li> });
        let document = store.work.edition.document.clone();
        let changes = suggestion.changes.clone();
        let before_and_after = Callback::from(move |()| {
            let before = document.workload.clone();
            let after = changes.applied_to(&before);
            Some([before, after])
        });
        html! {
            <li key={suggestion.description()}>
                <p><b>{&suggestion.title}</b>{" "}{gain}</p>
                {apply}
                <ul class="shares">{for shares}</ul>
                <Changes {before_and_after} />
            </li>
        }
    };
    let if_none = if store.advisor.is_complete {
        "No change was found that fits in memory and is clearly faster."
    } else {
        "None so far."
    };
    let list = |title: &'static str, first: usize, suggestions: &[Suggestion]| {
        html! {
            <>
                <h3>{title}</h3>
                if suggestions.is_empty() { {paragraph("", if_none)} }
                <ol class="suggestions" aria-label={title}>
                    {for (first..).zip(suggestions).map(item)}
                </ol>
            </>
        }
    };
    html! {
        <>
            {list("Drop-in: the input stays where it is", 0, &advice.drop_in)}
            {list("Layouts to create the input in", advice.drop_in.len(), &advice.created)}
            {paragraph("note", advice.notes.join(" "))}
        </>
    }
}

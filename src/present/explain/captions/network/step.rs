//! The headline of each step of a top-k or a sort, and the line of why beneath it.

use super::labels::{key_name, result};
use crate::core::index::Place;
use crate::core::program::{NetworkJob, Phase};
use crate::core::sim::{Fate, Journey};
use crate::core::study::Selection;
use crate::core::wires::{Entrant, FollowedKey, Key, Meeting, RoundState, RowNetwork};
use crate::core::words::{capitalised, count, percent, plural};
use crate::present::explain::phrases::{finding, per_row, the_best};
use crate::present::explain::{Caption, Jump, JumpLink, Text, stage_reason, text};

/// `followed` is `None` in a figure that leaves the followed key out.
pub fn caption(network: &RowNetwork, followed: Option<&FollowedKey>) -> Caption {
    let (headline, mut why) = match network.study.routine.step(network.step) {
        None => start(network),
        Some(step) => match network.study.routine.stage(step.stage).phase {
            _ if network.step == network.study.routine.last_step() => end(network),
            Phase::Network(phase) if !phase.is_second_pass && network.discards() => {
                let (headline, why) = round(network, phase.job);
                (finding(&result(network), &headline), why)
            }
            Phase::Network(phase) if !phase.is_second_pass => round(network, phase.job),
            other => (aside(network, other), stage_reason(&network.study.routine, step.stage)),
        },
    };
    if let Some(traffic) = network.study.cost.step(network.step).map(|cost| &cost.traffic)
        && traffic.crossing.total().0 > 0
    {
        let share = percent(traffic.crossing.total().0, traffic.total.0);
        why += &format!(" Of the bytes, {share} cross between IPUs.");
    }
    let mut why = Text::from(why);
    if let Some(followed) = followed {
        if let Some(sentence) = followed.knocked_out.as_ref().and_then(|it| knock_out(network, it))
        {
            why = sentence.into();
        }
        why += text![" ", follow(network, followed)];
    }
    Caption { headline, why }
}

/// A headline and its reason.
type Words = (String, String);

fn keys(network: &RowNetwork, keys: usize) -> String {
    plural(keys, "key") + per_row(network.ranking.batch)
}

fn best(network: &RowNetwork) -> String {
    the_best(network.ranking.k, network.ranking.largest)
}

fn start(network: &RowNetwork) -> Words {
    let all = keys(network, network.ranking.n);
    let headline = match network.discards() {
        true => format!("Find {} of {all}", best(network)),
        false => format!("Sort {all}"),
    };
    let rounds = plural(network.rounds.len(), "round");
    (
        headline,
        format!("Tiles compare them in pairs and swap those that are out of order, for {rounds}."),
    )
}

fn end(network: &RowNetwork) -> Words {
    let all = keys(network, network.ranking.n);
    let headline = match network.ranking.k {
        _ if !network.discards() => format!("All {all} are sorted"),
        1 => format!("{} of {all} is found", capitalised(&best(network))),
        _ => format!("{} of {all} are found", capitalised(&best(network))),
    };
    (headline, format!("That took {}.", plural(network.rounds.len(), "round")))
}

/// The headline of a step that is not part of the first pass through the network.
fn aside(network: &RowNetwork, phase: Phase) -> String {
    match phase {
        Phase::Network(_) => format!("The {} are sorted again", keys(network, network.ranking.k)),
        Phase::Widen => "Each tile turns its halves into floats".into(),
        Phase::Narrow => "The results are turned back into halves".into(),
        _ => "The keys are copied into another layout".into(),
    }
}

fn round(network: &RowNetwork, job: NetworkJob) -> Words {
    let round = network.this_round();
    let live = round.pairing.live;
    let all = keys(network, network.ranking.n);
    let full_run = network.ranking.k.next_power_of_two();
    let run = count(full_run);
    let better = if network.ranking.largest { "larger" } else { "smaller" };
    match job {
        NetworkJob::Build { run: length } if length == network.ranking.n => (
            format!("{all} are merged into one sorted run"),
            "Each round compares keys that lie half as far apart.".into(),
        ),
        NetworkJob::Build { run: length } => (
            format!("{all} are sorted into runs of {}", count(length)),
            if network.discards() && network.ranking.n > full_run {
                format!(
                    "Once runs are {run} long, half of the keys can be dropped without losing {}.",
                    best(network)
                )
            } else {
                "Sorted runs double in length until one is left.".into()
            },
        ),
        NetworkJob::Merge => {
            let are = if network.now.has_compared() { "are" } else { "are about to be" };
            let why = match full_run {
                1 => format!("Only the {better} key of each pair is kept."),
                _ => format!("Runs of {run} meet in pairs, and only the {better} keys are kept."),
            };
            (format!("{} {are} cut to {}", keys(network, live), count(round.survivors())), why)
        }
        NetworkJob::Resort => {
            let why = if live > full_run {
                format!(
                    "They are sorted back into runs of {run}, so that half can be dropped again."
                )
            } else {
                format!("They are sorted once more, to leave {} in order.", best(network))
            };
            (format!("{all} are down to {}", count(network.keys_left())), why)
        }
    }
}

/// A key's name, which selects it.
fn link(key: Key) -> Text {
    JumpLink { label: key_name(key), jump: Jump::select(Selection::Input(key.index)) }.into()
}

fn name(entrant: Entrant) -> String {
    entrant.key.map_or_else(|| format!("the key at place {}", count(entrant.place)), key_name)
}

fn knock_out(network: &RowNetwork, journey: &Journey) -> Option<String> {
    let name_of = |element: Place| network.key(element).map(key_name);
    let rival = match journey.fate {
        Fate::KnockedOut { by: Some(by) } => format!(", after meeting {}", name_of(by)?),
        _ => String::new(),
    };
    let round = journey.places.len();
    Some(format!(
        "Your selection, {}, was dropped in round {round}{rival}.",
        name_of(journey.element)?
    ))
}

fn follow(network: &RowNetwork, followed: &FollowedKey) -> Text {
    let meeting = Meeting::at(network, followed.before);
    let (own, partner) = meeting.seen_from(followed.before);
    let tile = meeting.tile;
    let has_word = own.key.is_some_and(|key| key.word.is_some());
    let mut sentence = text![
        if has_word { "Follow the word " } else { "Follow " },
        own.key.map_or_else(|| name(own).into(), link)
    ];
    if followed.is_winner {
        sentence += format!(", {}", the_best(1, network.ranking.largest));
    }
    sentence += match (network.now.progress, partner) {
        (RoundState::Waiting, _) => text![", which is on ", own.sender],
        (RoundState::Finished, _) => text![", which ends on ", tile],
        (_, None) => text![", which has no partner in this round and waits on ", tile],
        (RoundState::Exchanging, Some(partner)) if own.sender == tile => {
            text![", which stays on ", tile, " to meet ", name(partner)]
        }
        (RoundState::Exchanging, Some(partner)) => {
            text![", which is sent to ", tile, " to meet ", name(partner)]
        }
        (RoundState::Comparing, Some(partner)) => {
            let is_dropped = own.is_dropped && own.key.is_some();
            let fate = if is_dropped { " and is dropped" } else { "" };
            text![", which ", verb(network, own, partner), " ", name(partner), " on ", tile, fate]
        }
    };
    text![sentence, "."]
}

fn verb(network: &RowNetwork, own: Entrant, partner: Entrant) -> &'static str {
    match own.key.zip(partner.key) {
        None => "meets",
        Some((own, other)) if own.value == other.value => "ties with",
        Some((own, other)) if (own.value > other.value) == network.ranking.largest => "beats",
        Some(_) => "loses to",
    }
}

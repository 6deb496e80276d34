//! Where on the chip the followed key meets its partner.

use super::row::ShownRow;
use crate::core::wires::{Meeting, RoundState};
use crate::present::draw::parts::{ChipMap, Fan, TileLabel};
use crate::present::draw::tiles::of_step;
use crate::present::explain::captions::network::labels;

pub fn map<'a>(row: &ShownRow<'a>) -> ChipMap<'a> {
    let mut map = of_step(&row.subject);
    if !row.is_marked() {
        return map;
    }
    let theme = row.subject.medium.theme;
    let progress = row.network.now.progress;
    let meeting = Meeting::at(&row.network, row.followed.before);
    let (own, _) = meeting.seen_from(row.followed.before);
    let tile = if progress == RoundState::Waiting { own.sender } else { meeting.tile };
    let words = tile.to_string();
    map.labels.push(TileLabel { tiles: vec![tile], words, colour: theme.followed });
    map.followed.push(tile);
    if progress != RoundState::Exchanging {
        return map;
    }

    let mut fan = Fan { messages: Vec::new(), followed: None };
    for entrant in meeting.entrants.iter().filter(|entrant| entrant.sender != tile) {
        let message = (entrant.sender, tile);
        let is_followed = entrant.place == own.place;
        let fill = &mut map.fills[entrant.sender.index()];
        if *fill != theme.danger {
            *fill = theme.exchange;
        }
        fan.messages.push(message);
        fan.followed = fan.followed.or(is_followed.then_some(message));
    }
    map.fan = Some(fan);
    map.cargo = own.key.map(labels::key_name);
    map
}

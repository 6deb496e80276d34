//! Colours that show who sends to whom, without a line for each message.

use super::painting::Painting;
use crate::core::ipu::{Target, Tile};
use crate::core::words::{count, plural};
use crate::present::draw::Colour;
use crate::present::draw::builder::Key;
use crate::present::draw::chip::routes::Routes;
use crate::present::draw::theme::Theme;
use itertools::Itertools;

/// Senders share a colour with the dots of the tiles that gather from them.
pub fn gathering(theme: Theme, routes: &Routes) -> Painting {
    let gatherings = routes.gatherings();
    let groups = gatherings.groups;
    let colour = |group: usize| group_ramp((group as f64 + 0.5) / groups as f64);
    // A softer ground lets a dot stand out, even on a sender of its own group.
    let ground = |group: usize| colour(group).mix(theme.paper, 0.42);
    let mostly = if gatherings.is_exact { "" } else { " mostly" };
    let remarks = vec![
        format!("each run of senders{mostly} feeds the dots of its hue"),
        format!("senders{mostly} feed dots of their hue"),
    ];
    let mut keys = Vec::new();
    if groups == 1 {
        keys.push(Key::Swatch(ground(0), "sends".into()));
    } else if groups > 1 {
        const MOST_SHADES: usize = 16;
        let shades = groups.min(MOST_SHADES);
        let colours = (0..shades).map(|shade| ground(shade * (groups - 1) / (shades - 1)));
        let high = format!("in {}", plural(groups, "group"));
        keys.push(Key::Ramp { low: "senders".into(), colours: colours.collect(), high });
    }
    let fan_in = routes.incoming.iter().map(|senders| senders.tiles).filter(|&tiles| tiles > 0);
    if let Some((least, most)) = fan_in.minmax().into_option() {
        let senders = match plural(most, "tile") {
            most_words if least == most => most_words,
            most_words => format!("{} to {most_words}", count(least)),
        };
        keys.push(Key::Remark(format!("• a receiver, which gathers from {senders}")));
    }
    Painting {
        fills: gatherings.sends_in.iter().map(|group| group.map(ground)).collect(),
        dots: gatherings.receives_in.iter().map(|group| group.map(colour)).collect(),
        joined: gatherings.sends_in,
        blank: "sends nothing",
        keys,
        remarks,
        has_tile_colours: false,
    }
}

/// Each tile shows how much of what it sends leaves its IPU.
pub fn leaving(theme: Theme, target: Target, routes: &Routes) -> Painting {
    const SHADES: u64 = 8;
    let mut sent = vec![0; target.tiles];
    let mut crossing = vec![0; target.tiles];
    for senders_own in routes.pairs.chunk_by(|a, b| a.from == b.from) {
        let sender = senders_own[0].from;
        let home = target.tiles_of(target.ipu_of(Tile::new(sender)));
        for pair in senders_own {
            sent[sender] += pair.bytes.0;
            if !home.contains(&pair.to) {
                crossing[sender] += pair.bytes.0;
            }
        }
    }
    let colour = |shade: u64| {
        let stays = theme.heat(theme.exchange, f64::EPSILON);
        stays.mix(theme.between_ipus, shade as f64 / SHADES as f64)
    };
    let fill = |(sent, crossing): (u64, u64)| {
        (sent > 0).then(|| colour((SHADES * crossing + sent / 2) / sent))
    };
    let fills = sent.into_iter().zip(crossing).map(fill).collect();
    let remarks = vec![
        "by how much of what each sends leaves its IPU".into(),
        "by what leaves the IPU".into(),
    ];
    let colours = (0..=SHADES).map(colour).collect();
    let keys = vec![Key::Ramp { low: "all stays".into(), colours, high: "all leaves".into() }];
    Painting { keys, ..Painting::plain(fills, "sends nothing", remarks) }
}

/// Groups of senders, from the first at 0 to the last at 1: purple, through coral, to amber.
fn group_ramp(fraction: f64) -> Colour {
    // Few shades let a painter fill many tiles at once.
    const SHADES: f64 = 127.0;
    let fraction = (fraction * SHADES).round() / SHADES;
    let colour = colorous::PLASMA.eval_continuous(0.22 + 0.7 * fraction);
    Colour([colour.r, colour.g, colour.b, u8::MAX])
}

/// Each tile of a network shows which way its main partner lies, and how far off. Tiles that trade
/// with each other then show as blocks of opposite colours.
pub fn trading(theme: Theme, routes: &Routes) -> Painting {
    let offsets = routes.outgoing.iter().enumerate();
    let offsets: Vec<_> =
        offsets.map(|(tile, receivers)| Some(receivers.main? as isize - tile as isize)).collect();
    let farthest = offsets.iter().flatten().map(|offset| offset.unsigned_abs()).max().unwrap_or(1);
    let colour = |offset: isize| {
        let hue = if offset > 0 { theme.exchange } else { theme.followed };
        theme.heat(hue, 0.7 * offset.unsigned_abs() as f64 / farthest as f64)
    };
    let mut keys = Vec::new();
    for (sign, way) in [(1, "later"), (-1, "earlier")] {
        let distances = offsets.iter().flatten().map(|offset| offset * sign);
        let distances = distances.filter(|&distance| distance > 0);
        let Some((least, most)) = distances.minmax().into_option() else { continue };
        let mut far = plural(most, "tile");
        if least < most {
            far = format!("{}–{far}", count(least));
        }
        keys.push(Key::Swatch(colour(sign * most), format!("sends to a partner {far} {way}")));
    }
    if !offsets.iter().flatten().map(|offset| offset.abs()).all_equal() {
        keys.push(Key::Remark("paler is nearer".into()));
    }
    let remarks = vec![
        "by where each sends the most keys, to meet their next partners".into(),
        "by where most keys go".into(),
    ];
    let fills = offsets.iter().map(|offset| offset.map(colour)).collect();
    Painting { keys, ..Painting::plain(fills, "sends nothing", remarks) }
}

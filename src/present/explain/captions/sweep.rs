//! The finding of a sweep, and the labels of its charts.

use super::Caption;
use crate::core::cost::Footprint;
use crate::core::ipu::{Bytes, Cycles};
use crate::core::words::{count, percent, plural};

/// One plan of a sweep.
#[derive(Clone, Copy)]
pub struct SweptPlan {
    pub value: usize,
    pub cycles: Cycles,
    pub exchanged: Bytes,
    pub fullest: Bytes,
}

pub const CYCLES: &str = "Cycles";
pub const EXCHANGED: &str = "Bytes exchanged";
pub const MEMORY: &str = "Memory on the fullest tile";
pub const TILES_PER_IPU: &str = "tiles per IPU";
pub const LOG_SCALE: &str = "on a log scale";

pub fn waiting() -> Caption {
    let why = "Each of its values is then planned and costed.".into();
    Caption { headline: "Choose a setting to vary".into(), why }
}

/// `setting` now has the value `present`, and `refused` of its other values have no plan.
pub fn caption(
    setting: &str,
    present: usize,
    plans: &[SweptPlan],
    refused: usize,
    footprint: &Footprint,
) -> Caption {
    let fits = |plan: &&SweptPlan| plan.fullest <= footprint.available();
    let own = plans.iter().find(|plan| plan.value == present);
    let fastest = plans.iter().filter(fits).min_by_key(|plan| (plan.cycles, plan.value != present));
    let headline = match fastest {
        Some(best) => format!("The fastest of these has {setting} = {}", count(best.value)),
        None => "None of these fits in memory".into(),
    };
    let mut why = match fastest.zip(own) {
        Some((best, own)) if best.cycles < own.cycles => {
            let saved = percent(own.cycles.beyond(best.cycles).0, own.cycles.0);
            format!("It takes ≈{}, an estimated {saved} fewer than now. ", best.cycles)
        }
        _ => String::new(),
    };
    why += &format!("The blue line is the present value, {}.", count(present));
    if !plans.iter().all(|plan| fits(&plan)) {
        why += " Plans in red do not fit.";
    }
    if refused > 0 {
        why += &format!(" {} could not be planned.", plural(refused, "value"));
    }
    Caption { headline, why: why.into() }
}

pub fn axis(setting: &str, is_live: bool) -> String {
    format!("{setting}, {LOG_SCALE}{}", if is_live { "; click a point to open it" } else { "" })
}

pub fn tip(setting: &str, plan: SweptPlan) -> String {
    let SweptPlan { value, cycles, exchanged, fullest } = plan;
    let [exchanged, fullest] = [exchanged, fullest].map(Bytes::short);
    format!(
        "{setting} {}: ≈{cycles}, {exchanged} exchanged, ≈{fullest} on the fullest tile",
        count(value)
    )
}

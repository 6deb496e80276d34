//! `tilescope sweep`: a plan for each value of some keys, as CSV.

use super::failure::CommandResult;
use super::input::InputArgs;
use super::{files, progress};
use crate::app::store::{Assignment, Document};
use crate::core::plan::USUAL_ALLOWANCE;
use crate::core::problem::{Problem, Result, refuse};
use crate::core::words::{count, excerpt, plural};
use crate::present::advise::plan_each;
use crate::present::export::{SweptRow, sweep_csv};
use itertools::Itertools;
use std::path::Path;

const MOST_PLANS: usize = 10_000;

/// One `--vary`.
#[derive(Clone)]
pub struct Varied {
    key: String,
    values: Vec<String>,
}

impl std::str::FromStr for Varied {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let (key, list) =
            text.split_once('=').ok_or("write KEY=VALUES, as in target.tiles=1,2,4")?;
        let mut values = Vec::new();
        for item in items(list) {
            let ends = item.split_once("..").map(|(from, to)| (from.parse::<u32>(), to.parse()));
            match ends {
                Some((Ok(from), Ok(to))) if from <= to => {
                    values.extend((from..=to).take(MOST_PLANS + 1).map(|value| value.to_string()));
                }
                Some(_) => {
                    return Err(format!("\"{}\" is not a range such as 1..8", excerpt(item)));
                }
                None => values.push(item.to_owned()),
            }
        }
        if values.is_empty() {
            return Err("there are no values".into());
        }
        Ok(Self { key: key.trim().to_owned(), values })
    }
}

/// Splits a list at the commas that no bracket encloses.
fn items(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let ends_item = |character| {
        match character {
            '[' | '{' | '(' => depth += 1,
            ']' | '}' | ')' => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0
    };
    list.split(ends_item).map(str::trim).filter(|item| !item.is_empty()).collect()
}

pub fn sweep(input: &InputArgs, varied: &[Varied], output: &Path) -> CommandResult {
    require_few(varied)?;
    files::check_ending(output, "csv")?;
    let document = input.document()?;
    require_distinct(&document, varied)?;
    let points = varied.iter().map(|it| &it.values).multi_cartesian_product().collect_vec();
    let workload_at = |values: &Vec<&String>| {
        let assignments =
            varied.iter().zip(values).map(|(it, &text)| Assignment::new(&it.key, text));
        Ok(document.edited(|next| next.assign(&assignments.collect_vec()))?.workload)
    };
    let outcomes = plan_each(&points, workload_at, USUAL_ALLOWANCE, &mut progress::reporter());
    let row = |(values, outcome): (Vec<&String>, _)| SweptRow {
        values: values.into_iter().cloned().collect(),
        outcome,
    };
    let rows = points.into_iter().zip(outcomes).map(row).collect_vec();

    let refusals = rows.iter().filter_map(|row| row.outcome.as_ref().err()).collect_vec();
    if refusals.len() == rows.len() {
        return Err(Problem::at("--vary", refusals[0].to_string()).into());
    }
    if !refusals.is_empty() {
        let refused = plural(refusals.len(), "row");
        files::note(format!("{refused} could not be planned; the column `problem` says why"));
    }
    let keys = varied.iter().map(|it| it.key.as_str()).collect_vec();
    input.write(output, &sweep_csv(&keys, &rows))
}

fn require_few(varied: &[Varied]) -> Result<()> {
    let plans = varied.iter().fold(1_usize, |plans, it| plans.saturating_mul(it.values.len()));
    if plans > MOST_PLANS {
        refuse!("--vary", "there are over {} plans to make, which is the limit", count(MOST_PLANS));
    }
    Ok(())
}

/// The later of two would overrule the earlier, whose column would then be false.
fn require_distinct(document: &Document, varied: &[Varied]) -> Result<()> {
    match varied.iter().duplicates_by(|it| document.keys(&it.key)).next() {
        Some(Varied { key, .. }) => refuse!("--vary", "{} is varied twice", excerpt(key)),
        None => Ok(()),
    }
}

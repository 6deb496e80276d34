//! Turns of phrase that several sentences need.

use crate::core::program::{Census, Spread};
use crate::core::words::{self, count, plural};

/// `1 tile sends`, `4 tiles send`.
pub fn tiles_do(tiles: usize, verb: &str) -> String {
    let ending = if tiles == 1 { "s" } else { "" };
    format!("{} {verb}{ending}", plural(tiles, "tile"))
}

/// `1 partial`, `4 partials`, `2–3 partials`.
pub fn spread(Spread { least, most }: Spread, noun: &str) -> String {
    if least == most {
        plural(most, noun)
    } else {
        format!("{}–{}", count(least), plural(most, noun))
    }
}

/// `368 partials per output`. A mean has enough digits to show which side of the limit it is on.
pub fn partials_per_output(Census { partials, columns, limit, .. }: Census) -> String {
    const DIGITS: usize = 3;
    if partials.is_multiple_of(columns) {
        return format!("{} per output", plural(partials / columns, "partial"));
    }
    let mean = partials as f64 / columns as f64;
    let gap = (mean - limit as f64).abs();
    let leading_zeros = (-libm::log10(gap)).floor().max(0.0) as usize;
    format!("≈{} partials per output", words::value(mean, DIGITS + leading_zeros))
}

/// `Finding the mean: each tile adds up its own values`.
pub fn finding(noun: &str, headline: &str) -> String {
    let mut rest = headline.chars();
    let first = rest.next().into_iter().flat_map(char::to_lowercase);
    format!("Finding the {noun}: {}", first.chain(rest).collect::<String>())
}

/// Where a row has company, a count must say that it is of one row.
pub fn per_row(batch: usize) -> &'static str {
    if batch > 1 { " per row" } else { "" }
}

/// `the largest`, `the smallest 3`.
pub fn the_best(k: usize, largest: bool) -> String {
    let end = if largest { "largest" } else { "smallest" };
    if k == 1 { format!("the {end}") } else { format!("the {end} {}", count(k)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_just_past_the_limit_is_not_rounded_onto_it() {
        let mean = |partials| {
            let columns = 1000;
            partials_per_output(Census {
                partials,
                columns,
                deepest: 65,
                tiles_with_partials: 65,
                tiles: 100,
                tiles_per_ipu: 100,
                limit: 64,
            })
        };
        assert_eq!(mean(64_000), "64 partials per output");
        assert_eq!(mean(64_002), "≈64.002 partials per output");
        assert_eq!(mean(63_970), "≈63.97 partials per output");
        assert_eq!(mean(2_346), "≈2.35 partials per output");
    }
}

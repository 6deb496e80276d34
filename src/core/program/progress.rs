//! Telling the caller how far planning has come, once it has taken long enough to matter.

const ENTRIES_BETWEEN_REPORTS: usize = 1_000_000;

pub struct Progress<'a> {
    report: &'a mut dyn FnMut(f32),
    unreported_entries: usize,
    /// The fraction that was left when this pass over the tiles began. How many passes there will
    /// be is not known, so each takes half of what is left.
    left_before_pass: f32,
    fraction_of_pass: f32,
}

impl<'a> Progress<'a> {
    pub fn new(report: &'a mut dyn FnMut(f32)) -> Self {
        Self { report, unreported_entries: 0, left_before_pass: 1.0, fraction_of_pass: 0.0 }
    }

    /// Notes a tile that has taken this many entries, when `done` of `all` in its pass came before.
    pub fn note(&mut self, entries: usize, done: usize, all: usize) {
        self.unreported_entries += entries;
        if self.unreported_entries <= ENTRIES_BETWEEN_REPORTS {
            return;
        }
        self.unreported_entries = 0;
        let fraction = done as f32 / all as f32;
        let is_new_pass = fraction < self.fraction_of_pass;
        if is_new_pass {
            self.left_before_pass /= 2.0;
        }
        self.fraction_of_pass = fraction;
        let left = self.left_before_pass * (1.0 - fraction / 2.0);
        (self.report)(1.0 - left);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pass_takes_half_of_what_is_left() {
        let mut reports = Vec::new();
        let mut report = |fraction| reports.push(fraction);
        let mut progress = Progress::new(&mut report);
        progress.note(10, 1, 4);
        for done in [2, 3, 0, 2] {
            progress.note(ENTRIES_BETWEEN_REPORTS + 1, done, 4);
        }
        assert_eq!(reports, [0.25, 0.375, 0.5, 0.625]);
    }
}

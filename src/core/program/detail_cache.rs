//! Deciding which tiles keep their detail, and which work it out again when asked.

/// The room that is left for tiles' layouts, vertices and moves, in entries.
#[derive(Clone, Copy, Debug)]
pub(super) struct DetailCache {
    room: usize,
}

impl DetailCache {
    pub fn new(room: usize) -> Self {
        Self { room }
    }

    /// Takes room for this many entries, if there is enough.
    pub fn admit(&mut self, entries: usize) -> bool {
        let fits = entries <= self.room;
        if fits {
            self.room -= entries;
        }
        fits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_turned_away_leaves_room_for_something_smaller() {
        let mut cache = DetailCache::new(10);
        let admitted = [6, 5, 4, 1].map(|entries| cache.admit(entries));
        assert_eq!(admitted, [true, false, true, false]);
    }
}

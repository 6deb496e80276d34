/// Tells the caller how far planning has come, once it has taken long enough to matter.
pub struct Progress<'a> {
    tell: &'a mut dyn FnMut(f32),
    untold_pieces: usize,
    /// How many passes over the tiles there will be is not known, so each takes half of what is left.
    left: f32,
    fraction_of_pass: f32,
}

impl<'a> Progress<'a> {
    pub fn new(tell: &'a mut dyn FnMut(f32)) -> Self {
        Self { tell, untold_pieces: 0, left: 1.0, fraction_of_pass: 0.0 }
    }

    /// Tile `done` of the `all` in a pass has taken this many pieces.
    pub fn note(&mut self, pieces: usize, done: usize, all: usize) {
        const PIECES_BETWEEN_NEWS: usize = 1_000_000;
        self.untold_pieces += pieces;
        if self.untold_pieces > PIECES_BETWEEN_NEWS {
            let fraction = done as f32 / all as f32;
            if fraction < self.fraction_of_pass {
                self.left /= 2.0;
            }
            (self.untold_pieces, self.fraction_of_pass) = (0, fraction);
            (self.tell)(1.0 - self.left * (1.0 - fraction / 2.0));
        }
    }
}

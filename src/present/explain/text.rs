//! Sentences that remember which of their words name a tile or a step.

use super::{Jump, JumpLink};
use crate::core::index::StepNumber;
use crate::core::ipu::Tile;
use crate::core::study::Selection;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::{AddAssign, Deref, Range};

/// The links are recorded as the sentence is put together, so nothing has to search it for them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Text {
    words: String,
    links: Vec<Mention>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Mention {
    bytes: Range<usize>,
    jump: Jump,
}

/// A stretch of a text, and where it leads if it is a link.
#[derive(Debug, PartialEq)]
pub struct Phrase<'a> {
    pub words: &'a str,
    pub jump: Option<Jump>,
}

/// Joins words, tiles, steps and links into a [`Text`].
macro_rules! text {
    ($($part:expr),+ $(,)?) => {{
        let mut text = $crate::present::explain::Text::default();
        $(text += $part;)+
        text
    }};
}
pub(crate) use text;

impl Text {
    /// A tile's name, which leads to that tile at a step.
    pub fn tile_at(tile: Tile, step: StepNumber) -> Self {
        JumpLink { label: tile.to_string(), jump: Jump::to(step, Selection::Tile(tile)) }.into()
    }

    pub(super) fn jumps_mut(&mut self) -> impl Iterator<Item = &mut Jump> {
        self.links.iter_mut().map(|link| &mut link.jump)
    }

    pub fn phrases(&self) -> Vec<Phrase<'_>> {
        let mut phrases = Vec::new();
        let mut done = 0;
        for Mention { bytes, jump } in &self.links {
            phrases.push(Phrase { words: &self.words[done..bytes.start], jump: None });
            phrases.push(Phrase { words: &self.words[bytes.clone()], jump: Some(*jump) });
            done = bytes.end;
        }
        phrases.push(Phrase { words: &self.words[done..], jump: None });
        phrases.retain(|phrase| !phrase.words.is_empty());
        phrases
    }
}

impl<T: Into<Self>> AddAssign<T> for Text {
    fn add_assign(&mut self, more: T) {
        let more = more.into();
        let shift = self.words.len();
        self.words += &more.words;
        for Mention { bytes, jump } in more.links {
            self.links.push(Mention { bytes: bytes.start + shift..bytes.end + shift, jump });
        }
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        Self { words, links: Vec::new() }
    }
}

impl From<&str> for Text {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<JumpLink> for Text {
    fn from(JumpLink { label, jump }: JumpLink) -> Self {
        Self { links: vec![Mention { bytes: 0..label.len(), jump }], words: label }
    }
}

impl From<Tile> for Text {
    fn from(tile: Tile) -> Self {
        JumpLink { label: tile.to_string(), jump: Jump::select(Selection::Tile(tile)) }.into()
    }
}

impl From<StepNumber> for Text {
    fn from(step: StepNumber) -> Self {
        JumpLink { label: format!("step {step}"), jump: Jump::step(step) }.into()
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.words
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_keep_their_places_when_texts_are_joined() {
        let (tile, step) = (Tile::new(589), StepNumber(3));
        let joined = text!["≈9 cycles in ", text![step, " on ", tile], ", not tile 4."];
        let phrase = |words, jump| Phrase { words, jump };
        let expected = [
            phrase("≈9 cycles in ", None),
            phrase("step 3", Some(Jump::step(step))),
            phrase(" on ", None),
            phrase("tile 589", Some(Jump::select(Selection::Tile(tile)))),
            phrase(", not tile 4.", None),
        ];
        assert_eq!(joined.phrases(), expected);
    }
}

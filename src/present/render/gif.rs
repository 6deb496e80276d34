//! A GIF that holds only what changes from one frame to the next.

use super::{Pixels, failed};
use crate::core::problem::{Result, refuse};
use color_quant::NeuQuant;
use gif::{Encoder, Frame, Repeat};
use itertools::Itertools;
use resvg::tiny_skia::Pixmap;
use std::collections::HashMap;
use std::ops::Range;
use std::time::Duration;

/// A GIF counts time in these.
const TICK: Duration = Duration::from_millis(10);
/// The palette's last entry shows the frame before.
const UNCHANGED: u8 = u8::MAX;
const MOST_BYTES: usize = 256 << 20;

type Rgba = [u8; 4];

pub struct Recorder {
    pub size: Pixels,
    encoder: Encoder<Vec<u8>>,
    last_picture: Option<Pixmap>,
    /// The last frame waits to be written, as it lasts longer if the next is the same.
    waiting: Option<Frame<'static>>,
}

impl Recorder {
    pub fn new(size: Pixels) -> Result<Self> {
        let width = size.width.try_into().map_err(failed)?;
        let height = size.height.try_into().map_err(failed)?;
        let mut encoder = Encoder::new(Vec::new(), width, height, &[]).map_err(failed)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
        Ok(Self { size, encoder, last_picture: None, waiting: None })
    }

    pub fn add(&mut self, picture: Pixmap, lasts: Duration) -> Result<()> {
        if let Some(frame) = FrameDifference::new(self.last_picture.as_ref(), &picture).frame() {
            self.write_waiting()?;
            self.waiting = Some(frame);
        }
        if let Some(frame) = &mut self.waiting {
            frame.delay = frame.delay.saturating_add(lasts.div_duration_f64(TICK).round() as u16);
        }
        self.last_picture = Some(picture);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        self.write_waiting()?;
        self.encoder.into_inner().map_err(failed)
    }

    fn write_waiting(&mut self) -> Result<()> {
        if let Some(frame) = self.waiting.take() {
            self.encoder.write_frame(&frame).map_err(failed)?;
        }
        if self.encoder.get_ref().len() > MOST_BYTES {
            let most = MOST_BYTES >> 20;
            refuse!("steps", "the animation is over {most} MiB; take fewer, or make it narrower");
        }
        Ok(())
    }
}

/// A picture, and the one that it follows.
struct FrameDifference<'a> {
    before: Option<&'a [Rgba]>,
    after: &'a [Rgba],
    width: usize,
}

impl<'a> FrameDifference<'a> {
    fn new(before: Option<&'a Pixmap>, after: &'a Pixmap) -> Self {
        let pixels = |picture: &'a Pixmap| picture.data().as_chunks().0;
        Self { before: before.map(pixels), after: pixels(after), width: after.width() as usize }
    }

    /// A pixel's new colour, if it has one.
    fn at(&self, row: usize, column: usize) -> Option<Rgba> {
        let index = row * self.width + column;
        let colour = self.after[index];
        self.before.is_none_or(|before| before[index] != colour).then_some(colour)
    }

    /// The rows and the columns within which anything has changed.
    fn bounds(&self) -> Option<(Range<usize>, Range<usize>)> {
        let differs = |&row: &usize| {
            let pixels = row * self.width..(row + 1) * self.width;
            self.before.is_none_or(|before| before[pixels.clone()] != self.after[pixels])
        };
        let rows = (0..self.after.len() / self.width).filter(differs).collect_vec();
        let is_changed = |&column: &usize| rows.iter().any(|&row| self.at(row, column).is_some());
        let left = (0..self.width).find(is_changed)?;
        let right = (0..self.width).rfind(is_changed)?;
        Some((*rows.first()?..rows.last()? + 1, left..right + 1))
    }

    /// Each row's pixels within some columns, as runs of one new colour or of no change.
    fn runs(&self, rows: Range<usize>, columns: Range<usize>) -> Vec<Run> {
        let mut runs = Vec::<Run>::new();
        for row in rows {
            let (mut index, end) =
                (row * self.width + columns.start, row * self.width + columns.end);
            while index < end {
                let after = &self.after[index..end];
                let before = self.before.map_or(&[][..], |before| &before[index..end]);
                let run = match before.iter().zip(after).take_while(|(a, b)| a == b).count() {
                    0 => {
                        let len = after.iter().take_while(|&&colour| colour == after[0]).count();
                        Run { colour: Some(after[0]), len }
                    }
                    len => Run { colour: None, len },
                };
                index += run.len;
                runs.push(run);
            }
        }
        runs
    }

    fn frame(&self) -> Option<Frame<'static>> {
        let (rows, columns) = self.bounds()?;
        let runs = self.runs(rows.clone(), columns.clone());
        let palette = Palette::of(&runs);
        let mut buffer = Vec::with_capacity(rows.len() * columns.len());
        for Run { colour, len } in runs {
            let entry = colour.map_or(UNCHANGED, |colour| palette.entries[&colour]);
            buffer.resize(buffer.len() + len, entry);
        }
        Some(Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            transparent: Some(UNCHANGED),
            palette: Some(palette.rgb),
            buffer: buffer.into(),
            ..Frame::default()
        })
    }
}

/// Neighbouring pixels of one colour. It is `None` for pixels that have not changed.
struct Run {
    colour: Option<Rgba>,
    len: usize,
}

struct Palette {
    rgb: Vec<u8>,
    entries: HashMap<Rgba, u8>,
}

impl Palette {
    /// The commonest colours are kept exactly, or a ground that is repainted would show as a patch.
    /// The rest, which are mostly at the edges of shapes, share the other entries.
    fn of(runs: &[Run]) -> Self {
        const EXACT: usize = 127;
        const SHARED: usize = UNCHANGED as usize - EXACT;
        /// The quantiser learns from about this many pixels.
        const LESSONS: usize = 2_000;

        let mut counts = HashMap::<Rgba, usize>::new();
        for run in runs {
            if let Some(colour) = run.colour {
                *counts.entry(colour).or_default() += run.len;
            }
        }
        let commonest_first = |&(colour, count): &(Rgba, usize)| (usize::MAX - count, colour);
        let colours = counts.into_iter().sorted_by_key(commonest_first).map(|(colour, _)| colour);
        let colours = colours.collect_vec();
        let fits = colours.len() <= EXACT + SHARED;
        let (exact, rest) = colours.split_at(if fits { colours.len() } else { EXACT });

        let mut rgb = exact.iter().flat_map(|colour| &colour[..3]).copied().collect_vec();
        let mut entries: HashMap<_, _> = exact.iter().copied().zip(0..).collect();
        if !rest.is_empty() {
            let lessons = rest.repeat(LESSONS.div_ceil(rest.len()));
            let quantiser = NeuQuant::new(1, SHARED, lessons.as_flattened());
            rgb.extend(quantiser.color_map_rgb());
            entries.extend(rest.iter().map(|it| (*it, (EXACT + quantiser.index_of(it)) as u8)));
        }
        rgb.resize(3 * (usize::from(UNCHANGED) + 1), 0);
        Self { rgb, entries }
    }
}

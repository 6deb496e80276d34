//! Turns SVG into PNG, PDF and GIF.
//!
//! Its crates are large, so in the page it is a module of its own, and the engine sends it jobs.

mod gif;

use crate::core::problem::{Problem, Result, refuse};
use crate::present::draw::{Unit, font};
use resvg::tiny_skia::{BYTES_PER_PIXEL, Pixmap, Transform};
use resvg::usvg::{Options, Tree, fontdb};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::time::Duration;

/// Whatever does a job: a [`Renderer`], or a way to reach one. It returns any file that is finished.
pub type Render<'a> = dyn FnMut(RenderJob) -> Result<Vec<u8>> + 'a;

#[derive(Serialize, Deserialize)]
pub enum RenderJob {
    Png {
        svg: String,
        size: Pixels,
        dpi: u32,
    },
    Pdf {
        svg: String,
    },
    BeginGif(Pixels),
    /// A frame for each overlay, which is painted over the picture that stays still.
    AddToGif {
        still: String,
        /// The rows of pixels that are taken from `still`. The others stay as the last job left them.
        changed_rows: Vec<bool>,
        overlays: Vec<Overlay>,
    },
    FinishGif,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pixels {
    pub width: u32,
    pub height: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Overlay {
    pub svg: String,
    pub lasts: Duration,
}

pub struct Renderer {
    options: Options<'static>,
    /// The letters that are known to have a font.
    letters: BTreeSet<char>,
    has_system_fonts: bool,
    gif: Option<Animation>,
}

/// A GIF that is being recorded.
struct Animation {
    recorder: gif::Recorder,
    /// The present step without what moves.
    still: Pixmap,
}

impl Animation {
    fn update_still(&mut self, painted: &Pixmap, changed_rows: &[bool]) {
        let row_bytes = painted.width() as usize * BYTES_PER_PIXEL;
        let rows =
            self.still.data_mut().chunks_mut(row_bytes).zip(painted.data().chunks(row_bytes));
        for ((old, new), _) in rows.zip(changed_rows).filter(|&(_, &is_changed)| is_changed) {
            old.copy_from_slice(new);
        }
    }
}

impl Default for Renderer {
    fn default() -> Self {
        let mut options = Options::default();
        for font in [font::REGULAR, font::BOLD] {
            options.fontdb_mut().load_font_data(font.to_vec());
        }
        Self { options, letters: BTreeSet::new(), has_system_fonts: false, gif: None }
    }
}

impl Renderer {
    pub fn render(&mut self, job: RenderJob) -> Result<Vec<u8>> {
        match job {
            RenderJob::Png { svg, size, dpi } => png(&self.painted(&svg, blank(size)?)?, dpi),
            RenderJob::Pdf { svg } => pdf(&self.tree(&svg)?),
            RenderJob::BeginGif(size) => {
                self.gif =
                    Some(Animation { recorder: gif::Recorder::new(size)?, still: blank(size)? });
                Ok(Vec::new())
            }
            RenderJob::AddToGif { still, changed_rows, overlays } => {
                let mut gif = self.take_gif()?;
                gif.update_still(&self.painted(&still, blank(gif.recorder.size)?)?, &changed_rows);
                for Overlay { svg, lasts } in overlays {
                    gif.recorder.add(self.painted(&svg, gif.still.clone())?, lasts)?;
                }
                self.gif = Some(gif);
                Ok(Vec::new())
            }
            RenderJob::FinishGif => self.take_gif()?.recorder.finish(),
        }
    }

    fn take_gif(&mut self) -> Result<Animation> {
        self.gif.take().ok_or_else(|| failed("no animation was begun"))
    }

    /// The pixels with a picture stretched over them.
    fn painted(&mut self, svg: &str, mut pixels: Pixmap) -> Result<Pixmap> {
        let tree = self.tree(svg)?;
        let across = pixels.width() as f32 / tree.size().width();
        let down = pixels.height() as f32 / tree.size().height();
        resvg::render(&tree, Transform::from_scale(across, down), &mut pixels.as_mut());
        Ok(pixels)
    }

    fn tree(&mut self, svg: &str) -> Result<Tree> {
        for letter in svg.chars().filter(|letter| !letter.is_ascii()) {
            if !self.letters.contains(&letter) {
                self.find_font(letter)?;
                self.letters.insert(letter);
            }
        }
        Tree::from_str(svg, &self.options).map_err(failed)
    }

    /// The system's fonts are read only for a letter that ours lack, so that a figure is otherwise
    /// the same on every machine. A page cannot read them at all.
    fn find_font(&mut self, letter: char) -> Result<()> {
        if !self.has_system_fonts && !has_letter(&self.options.fontdb, letter) {
            self.options.fontdb_mut().load_system_fonts();
            self.has_system_fonts = true;
        }
        if !has_letter(&self.options.fontdb, letter) {
            refuse!(
                "",
                "no font here has the letter \"{letter}\", which a title or a name uses. Export SVG, \
                 which leaves fonts to its reader, or make the figure bare"
            );
        }
        Ok(())
    }
}

fn has_letter(fonts: &fontdb::Database, letter: char) -> bool {
    let glyph = |font: &[u8], index| ttf_parser::Face::parse(font, index).ok()?.glyph_index(letter);
    fonts.faces().any(|face| fonts.with_face_data(face.id, glyph).flatten().is_some())
}

fn blank(size: Pixels) -> Result<Pixmap> {
    Pixmap::new(size.width, size.height).ok_or_else(|| failed("the picture has no size"))
}

fn pdf(tree: &Tree) -> Result<Vec<u8>> {
    /// Some LaTeX templates refuse a later version. The converter always declares 1.7, though a
    /// figure's paths, transparency and embedded fonts need nothing past 1.4.
    const HEADER: &[u8] = b"%PDF-1.5";
    let page = svg2pdf::PageOptions { dpi: Unit::Pixel.per_inch() as f32 };
    let mut file = svg2pdf::to_pdf(tree, Default::default(), page).map_err(failed)?;
    file[..HEADER.len()].copy_from_slice(HEADER);
    Ok(file)
}

/// With its resolution, so that it is placed at the size that it was laid out for.
fn png(pixels: &Pixmap, dpi: u32) -> Result<Vec<u8>> {
    let per_metre = (f64::from(dpi) * 1000.0 / Unit::Millimetre.per_inch()).round() as u32;
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Default);
    let unit = png::Unit::Meter;
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit }));
    let mut writer = encoder.write_header().map_err(failed)?;
    writer.write_image_data(pixels.data()).and_then(|()| writer.finish()).map_err(failed)?;
    Ok(file)
}

fn failed(cause: impl Display) -> Problem {
    Problem::our_fault(format!("the picture could not be rendered: {cause}"))
}

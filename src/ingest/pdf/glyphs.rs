//! The glyphs of each page, in the order in which they are drawn.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pdf_extract::{Document, MediaBox, OutputDev, OutputError, Transform};
use unicode_normalization::UnicodeNormalization;

use super::document::take_streams;

/// A page with fewer letters of its own may be just a publisher's stamp on a form that holds the real page.
const SPARSE: usize = 500;
/// Text that climbs more steeply than this is a stamp, a watermark or an axis label; a crooked scan climbs less.
const MAX_SLOPE: f64 = 0.1;
/// No real glyph is this many ems wide: its font counts in pixels, and its stated size means nothing.
const MAX_WIDTH: f64 = 4.0;
/// The size given to such fonts, in points: the usual one of running text.
const USUAL_SIZE: f64 = 10.0;

/// Lengths are in points, and `y` is the baseline and grows downwards.
pub struct Glyph {
    pub text: String,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub size: f64,
    /// The width in thousandths of an em, which is all that the reader tells of the font.
    pub metric: u16,
}

#[derive(Default)]
pub struct Page {
    pub number: u32,
    pub left: f64,
    pub right: f64,
    pub glyphs: Vec<Glyph>,
    /// Text that is not upright, such as arXiv's stamp.
    pub turned: String,
    /// Whether the page was read to its end.
    pub is_whole: bool,
    /// Where the last turned glyph ended.
    pen: (f64, f64),
}

impl Page {
    pub fn letters(&self) -> usize {
        self.glyphs.iter().map(|glyph| super::letters(&glyph.text)).sum()
    }
}

pub fn read(mut document: Document) -> Vec<Page> {
    // The reader draws forms in the wrong place, over the text. Most are figures, but some files wrap whole pages.
    let forms = take_streams(&mut document, b"Form");
    let mut pages: Vec<_> = document.get_pages().into_keys().map(|number| read_page(&document, number)).collect();
    if !forms.is_empty() {
        document.objects.extend(forms);
        for page in pages.iter_mut().filter(|page| page.letters() < SPARSE) {
            let with_forms = read_page(&document, page.number);
            if with_forms.letters() > page.letters() {
                *page = with_forms;
            }
        }
    }
    pages
}

fn read_page(document: &Document, number: u32) -> Page {
    let mut page = Page { number, ..Page::default() };
    // The reader panics on fonts and colours that it does not know. What it drew until then is still good.
    let outcome = catch_unwind(AssertUnwindSafe(|| pdf_extract::output_doc_page(document, &mut page, number)));
    page.is_whole = matches!(outcome, Ok(Ok(())));
    page
}

type Outcome = Result<(), OutputError>;

impl OutputDev for Page {
    fn begin_page(&mut self, _: u32, media: &MediaBox, _: Option<(f64, f64, f64, f64)>) -> Outcome {
        (self.left, self.right) = (media.llx, media.urx);
        Ok(())
    }

    fn output_character(&mut self, matrix: &Transform, ems: f64, _: f64, font_size: f64, text: &str) -> Outcome {
        let (x, y) = (matrix.m31, -matrix.m32);
        let (dx, dy) = (matrix.m11 * font_size, -matrix.m12 * font_size);
        let size = (matrix.m21.hypot(matrix.m22) * font_size).abs();
        let size = if ems > MAX_WIDTH { USUAL_SIZE } else { size };
        if !(x + y + dx * ems + size).is_finite() || size == 0.0 {
            return Ok(());
        }
        if dy.abs() < MAX_SLOPE * dx {
            self.glyphs.push(Glyph { text: spell(text), x, y, width: dx * ems, size, metric: (ems * 1000.0) as u16 });
        } else {
            if (x - self.pen.0).hypot(y - self.pen.1) > super::runs::WORD_GAP * size {
                self.turned.push(' ');
            }
            self.turned.push_str(&spell(text));
            self.pen = (x + dx * ems, y + dy * ems);
        }
        Ok(())
    }

    fn end_page(&mut self) -> Outcome {
        Ok(())
    }

    fn begin_word(&mut self) -> Outcome {
        Ok(())
    }

    fn end_word(&mut self) -> Outcome {
        Ok(())
    }

    fn end_line(&mut self) -> Outcome {
        Ok(())
    }
}

/// A glyph in ordinary letters. Not all of NFKC, which would turn "10²" into "102" and an accent into a space.
fn spell(glyph: &str) -> String {
    let mut text = String::new();
    for c in glyph.chars() {
        match c {
            'ﬀ'..='ﬆ' | '𝐀'..='𝟿' => text.extend([c].into_iter().nfkc()),
            // Perhaps ligatures, which only their neighbours can tell.
            '\x0b'..='\x0f' => text.push(c),
            // Adobe's private codes for old-style figures and small capitals.
            '\u{f730}'..='\u{f739}' | '\u{f761}'..='\u{f77a}' => text.push(char::from(c as u8).to_ascii_uppercase()),
            '\u{ad}' | '‐' | '‑' => text.push('-'),
            c if c.is_whitespace() => text.push(' '),
            c if c.is_control() || matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{fffd}' | '\u{200b}') => {}
            c => text.push(c),
        }
    }
    text
}

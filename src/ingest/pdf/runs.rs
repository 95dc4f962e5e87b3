//! Runs: stretches of words on one baseline, with spaces found and accents put on their letters.

use std::collections::HashMap;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::glyphs::{Glyph, Page};
use super::mode;
use crate::text::{regex, squeeze};

/// In ems: wider than kerning, narrower than the tightest space.
pub const WORD_GAP: f64 = 0.13;
/// In ems: the same before a stop, where an italic letter is given some room.
const STOP_GAP: f64 = 0.16;
/// In ems: just under the narrowest gutter in use, so that no run reaches from one column into the next.
const RUN_GAP: f64 = 0.85;
/// In ems: how far a superscript or a subscript may be from its line.
const SCRIPT_SHIFT: f64 = 0.6;
/// In ems: a superscript is raised by more than this.
const RAISED: f64 = 0.2;
/// A superscript is smaller than this share of its line's size.
const SCRIPT_SIZE: f64 = 0.85;
/// Up to one glyph in this many may be larger than its line, as a bracket or an initial is.
const OUTSIZED: usize = 8;

pub struct Run {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub y: f64,
    pub size: f64,
    /// How many of its letters are not in the running text's font.
    pub foreign: usize,
}

/// A page as runs, from top to bottom.
pub struct Sheet {
    pub number: u32,
    pub left: f64,
    pub right: f64,
    pub runs: Vec<Run>,
    /// Text around the page's content.
    pub margin: Vec<String>,
}

impl Sheet {
    pub fn new(page: Page, face: &Face) -> Self {
        let glyphs = accented(page.glyphs);
        let mut runs = Vec::new();
        let mut rest = glyphs.as_slice();
        while !rest.is_empty() {
            let (run, tail) = rest.split_at(run_length(rest));
            runs.extend(spell(run, face));
            rest = tail;
        }
        runs.sort_by(|a, b| a.y.total_cmp(&b.y));
        Self { number: page.number, left: page.left, right: page.right, runs, margin: vec![squeeze(&page.turned)] }
    }
}

/// The running text's font, known by the width of each letter: bold and italic letters have other widths.
pub struct Face(HashMap<char, u16>);

impl Face {
    pub fn commonest(pages: &[Page]) -> Self {
        let glyphs = pages.iter().flat_map(|page| &page.glyphs);
        let counts = glyphs.filter_map(|glyph| Some((letter(glyph)?, glyph.metric))).counts();
        // The commonest width of a letter comes last, and so replaces the others.
        Self(counts.into_iter().sorted_by_key(|&(key, count)| (count, key)).map(|(key, _)| key).collect())
    }

    fn lacks(&self, glyph: &Glyph) -> bool {
        letter(glyph).and_then(|c| self.0.get(&c)).is_some_and(|metric| metric.abs_diff(glyph.metric) > 1)
    }
}

fn letter(glyph: &Glyph) -> Option<char> {
    glyph.text.chars().next().filter(|c| c.is_alphabetic())
}

/// Merges each accent that is drawn on its own with the letter, just before or after it, that it lies on.
fn accented(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let mut merged: Vec<Glyph> = Vec::with_capacity(glyphs.len());
    for glyph in glyphs {
        match merged.last_mut() {
            Some(last) if let Some(text) = combine(&glyph, last) => *last = Glyph { text, ..glyph },
            Some(last) if let Some(text) = combine(last, &glyph) => last.text = text,
            _ => merged.push(glyph),
        }
    }
    merged
}

fn combine(base: &Glyph, accent: &Glyph) -> Option<String> {
    let mark = match accent.text.as_str() {
        "`" => '\u{300}',
        "ˆ" | "^" => '\u{302}',
        "~" => '\u{303}',
        "ˇ" => '\u{30c}',
        "´" | "¨" | "˜" | "¯" | "˘" | "˙" | "˚" | "˝" | "¸" | "˛" => accent.text.nfkd().last()?,
        _ => return None,
    };
    let middle = accent.x + accent.width / 2.0;
    let lies_on = (base.x..base.x + base.width).contains(&middle) && (base.y - accent.y).abs() < base.size;
    (letter(base).is_some() && lies_on).then(|| base.text.replace('ı', "i").chars().chain([mark]).nfc().collect())
}

fn run_length(glyphs: &[Glyph]) -> usize {
    let mut largest = &glyphs[0];
    let mut right = largest.x + largest.width;
    for (index, glyph) in glyphs.iter().enumerate().skip(1).filter(|(_, glyph)| glyph.text != " ") {
        let em = largest.size.max(glyph.size);
        if (glyph.y - largest.y).abs() > SCRIPT_SHIFT * em || !(-2.0 * em..RUN_GAP * em).contains(&(glyph.x - right)) {
            return index;
        }
        right = glyph.x + glyph.width;
        if glyph.size > largest.size {
            largest = glyph;
        }
    }
    glyphs.len()
}

fn spell(glyphs: &[Glyph], face: &Face) -> Option<Run> {
    let inked = || glyphs.iter().filter(|glyph| !matches!(glyph.text.as_str(), "" | " "));
    let (first, last) = (inked().next()?, inked().next_back()?);
    let y = mode(inked().map(|glyph| (glyph.y, 1)), 0.1)?;
    // Not the commonest size: small capitals and typewriter words can outnumber the rest of a line.
    let sizes = inked().map(|glyph| glyph.size).sorted_by(|a, b| b.total_cmp(a)).collect_vec();
    let is_capitals = !inked().any(|glyph| glyph.text.contains(char::is_lowercase));
    let size = sizes[if is_capitals { 0 } else { sizes.len() / OUTSIZED }];
    let mut text = String::new();
    let mut right = first.x;
    let mut in_mark = false;
    for glyph in glyphs {
        let gap = if matches!(glyph.text.as_str(), "." | "," | ")") { STOP_GAP } else { WORD_GAP };
        if glyph.x - right > gap * size {
            text.push(' ');
        }
        right = glyph.x + glyph.width;
        // A footnote's mark would spoil its word, or hide the end of its sentence. An exponent follows a short word.
        let is_raised = glyph.size < SCRIPT_SIZE * size && y - glyph.y > RAISED * size;
        in_mark = is_raised
            && regex!(r"^[\d,–∗*†‡-]$").is_match(&glyph.text)
            && (in_mark || regex!(r"(^|\p{L}{3}|[.,;:?!”’])$").is_match(&text));
        if !in_mark {
            text.push_str(&glyph.text);
        }
    }
    let foreign = glyphs.iter().filter(|glyph| face.lacks(glyph)).count();
    Some(Run { text: tidy(&text), left: first.x, right: last.x + last.width, y, size, foreign })
}

fn tidy(text: &str) -> String {
    // TeX's codes for ligatures show through a font that does not name its glyphs. Outside a word they are symbols.
    let ligature = |c: char| ["ff", "fi", "fl", "ffi", "ffl"].get((c as usize).wrapping_sub(0x0b)).copied();
    let text = regex!(r"[a-zA-Z]*[\x0b-\x0f][a-zA-Z\x0b-\x0f]*").replace_all(text, |word: &regex::Captures| {
        let is_word = word[0].contains(char::is_lowercase);
        let spell = |c| ligature(c).map_or(c.to_string(), |letters| if is_word { letters } else { "" }.to_owned());
        word[0].chars().map(spell).collect::<String>()
    });
    // Spaced dots would each end a sentence.
    squeeze(&text).replace(". . .", "…")
}

/// The runs that share each baseline, of runs that go from top to bottom.
pub fn rows(runs: Vec<Run>) -> Vec<Vec<Run>> {
    let mut rows: Vec<Vec<Run>> = Vec::new();
    let (mut y, mut size) = (0.0, 0.0);
    for run in runs {
        match rows.last_mut() {
            Some(row) if run.y - y < SCRIPT_SHIFT * run.size.min(size) => row.push(run),
            _ => {
                (y, size) = (run.y, run.size);
                rows.push(vec![run]);
            }
        }
    }
    for row in &mut rows {
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
    }
    rows
}

//! Blocks: lines of one size that follow each other closely in one column.

use itertools::Itertools;

use super::columns::Line;
use super::roles::{is_caption, is_keywords, is_reference_heading, summary_label};
use super::{letters, mode};
use crate::text::regex;

/// Sizes within this share of each other are the same: font expansion makes them waver, and 10 and 11 points differ.
const SIZE_TOLERANCE: f64 = 0.06;
/// A step this many times the usual one from line to line is a space between blocks.
const BLOCK_GAP: f64 = 1.3;
/// In ems: a line that stops this far before its neighbour does was ended on purpose.
const SHORTFALL: f64 = 2.0;
/// In ems: justified lines end this close to each other, even where punctuation hangs into the margin.
const FLUSH: f64 = 0.3;
/// A justified line is this share of the measure at least, allowing for an indent.
const FULL: f64 = 0.9;

/// How the running text is set.
pub struct Body {
    pub size: f64,
    /// The length of a full line.
    pub measure: f64,
    /// From baseline to baseline, in ems.
    pitch: f64,
}

impl Body {
    pub fn of(lines: &[Line]) -> Self {
        // A short paper can have more small print in its references than it has text.
        let end = lines.iter().rposition(|line| is_reference_heading(&line.text)).filter(|&end| end > lines.len() / 5);
        let lines = &lines[..end.unwrap_or(lines.len())];
        let size = mode(lines.iter().map(|line| (line.size, letters(&line.text))), 0.1).unwrap_or_default();
        let running = || lines.iter().filter(|line| same_size(line.size, size));
        let measure = mode(running().map(|line| (line.right - line.left, letters(&line.text))), 10.0);
        let steps = running().tuple_windows().map(|(above, line)| ((line.y - above.y) / size, letters(&above.text)));
        let pitch = mode(steps.filter(|&(step, _)| step > 0.0), 0.05);
        Self { size, measure: measure.unwrap_or_default(), pitch: pitch.unwrap_or(1.0) }
    }
}

/// Never empty.
pub type Block<'a> = &'a [Line];

pub fn group<'a>(lines: &'a [Line], body: &Body) -> Vec<Block<'a>> {
    let close = lines.chunk_by(|above, line| follows(above, line, body));
    close.flat_map(split_off_heading).filter(|block| !block.is_empty()).collect()
}

pub fn text(block: Block) -> String {
    block.iter().map(|line| &line.text).join(" ")
}

pub fn same_size(a: f64, b: f64) -> bool {
    (a - b).abs() <= SIZE_TOLERANCE * a.max(b)
}

pub fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '\'', '”', '’', ')', ']']).ends_with(['.', '?', '!', '。'])
}

pub fn is_item(text: &str) -> bool {
    text.starts_with(['•', '◦', '▪', '●'])
}

fn follows(above: &Line, line: &Line, body: &Body) -> bool {
    let is_close = above.page == line.page
        && (0.0..BLOCK_GAP * body.pitch * line.size).contains(&(line.y - above.y))
        && line.left < above.right
        && above.left < line.right;
    // A gap in a justified line is an unreadable symbol or loose setting, not a table.
    let is_flush = (above.right - line.right).abs() < FLUSH * line.size && line.right - line.left > FULL * body.measure;
    let is_list_heading = |line: &Line| !line.text.ends_with('.') && is_reference_heading(&line.text);
    let opens = is_item(&line.text)
        || (is_keywords(&line.text) && ends_sentence(&above.text))
        || summary_label(&line.text).is_some()
        || regex!(r"^\[1\] \p{Lu}").is_match(&line.text)
        || (is_caption(&line.text) && line.text.contains(':'));
    is_close
        && same_size(above.size, line.size)
        && (above.is_tabular == line.is_tabular || is_flush)
        && !(opens || is_list_heading(above) || is_list_heading(line))
}

/// A heading of the text's own size may have no space under it.
fn split_off_heading(block: Block) -> [Block; 2] {
    let has_heading = matches!(block, [first, next, ..] if first.is_emphasised
        && !next.is_emphasised
        && !next.text.starts_with(char::is_lowercase)
        && first.right < next.right - SHORTFALL * next.size);
    block.split_at(usize::from(has_heading)).into()
}

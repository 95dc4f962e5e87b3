//! The reference list: where it is, and where each reference starts.

use std::ops::Range;

use itertools::Itertools;

use super::blocks::{self, Block, Body, same_size};
use super::columns::Line;
use super::prose::Spelling;
use super::roles::{Role, is_caption, is_customary, is_reference_heading, role};
use crate::text::regex;

/// In lines: a list shows itself by a year, or by its next numbers, within this reach of its start.
const REACH: usize = 20;
/// In ems: the least and the most by which a reference's later lines hang.
const HANG: Range<f64> = 0.4..5.0;

/// The length of the reference list that these blocks start with, if they do.
pub fn extent(blocks: &[Block], body: &Body) -> Option<usize> {
    let first = &blocks[0][0];
    let ahead = || blocks.iter().copied().flatten().take(REACH);
    // A table's column or a line of the contents may be called "References" too.
    let has_heading = blocks[0].len() == 1
        && is_reference_heading(&first.text)
        && (first.text.to_lowercase() != "reference" || first.size > body.size)
        && ahead().any(|line| regex!(r"\b(1[6-9]|20)\d\d|^\[1\]").is_match(&line.text));
    // Physics journals print no heading.
    let is_numbered =
        regex!(r"^\[1\] \p{Lu}").is_match(&first.text) && ahead().any(|line| line.text.starts_with("[2] "));
    if !has_heading && !is_numbered {
        return None;
    }
    let ends_list = |block: &Block| {
        let Role::Heading(name) = role(block, body) else { return false };
        let size = block[0].size;
        // The italic title of a book, or a name in capitals, can pass for a minor heading.
        let is_major = size > body.size && !same_size(size, body.size);
        let is_lettered = regex!(r"^(?i:appendix)|^[A-H](\.\d)?\.? \p{Lu}[^.,]+$").is_match(&blocks::text(block));
        is_major || is_lettered || is_customary(&name)
    };
    Some(1 + blocks[1..].iter().take_while(|block| !ends_list(block)).count())
}

pub fn split(blocks: &[Block], spelling: &Spelling) -> Vec<String> {
    let blocks = blocks.iter().filter(|block| !is_reference_heading(&block[0].text) && !is_caption(&block[0].text));
    let (lines, opens_block): (Vec<&Line>, Vec<bool>) =
        blocks.flat_map(|block| block.iter().enumerate().map(|(index, line)| (line, index == 0))).unzip();
    let starts = by_label(&lines).or_else(|| by_indent(&lines)).unwrap_or(opens_block);
    let mut references: Vec<String> = Vec::new();
    for (line, is_start) in lines.iter().zip(starts) {
        match references.last_mut() {
            Some(reference) if !is_start => spelling.append(reference, &line.text),
            _ => references.push(line.text.clone()),
        }
    }
    references
}

/// Which lines start a reference, in a list labelled "[1]", "[Val19]" or "1.".
fn by_label(lines: &[&Line]) -> Option<Vec<bool>> {
    let mut next = 1;
    let starts = lines.iter().map(|line| {
        let number = regex!(r"^(\d+)[.)]? ").captures(&line.text);
        let is_next = number.is_some_and(|number| number[1].parse() == Ok(next));
        next += u32::from(is_next);
        is_next || regex!(r"^\[[^\]]*\d[a-z]?\]").is_match(&line.text)
    });
    Some(starts.collect_vec()).filter(|starts| starts.first() == Some(&true))
}

/// The same for a list whose first lines stand out from the others, to the left or to the right.
fn by_indent(lines: &[&Line]) -> Option<Vec<bool>> {
    let shift = |above: &Line, line: &Line| (line.left - above.left) / line.size;
    let columns = || lines.chunk_by(|above, line| above.page == line.page && shift(above, line).abs() < HANG.end);
    let mut steps = columns().flat_map(|column| column.windows(2)).map(|pair| shift(pair[0], pair[1]));
    let hangs = steps.find(|step| HANG.contains(&step.abs()))? > 0.0;
    let starts = columns().flat_map(|column| {
        let edge = column.iter().map(|line| line.left).fold(f64::MAX, f64::min);
        let is_outer = move |line: &&Line| line.left - edge < HANG.start * line.size;
        // The end of a reference, alone in the last column, has no first line to be compared with.
        let is_tail = column.iter().all(is_outer) && column[0].text.starts_with(|c: char| !c.is_uppercase());
        column.iter().map(move |line| is_outer(line) == hangs && !is_tail)
    });
    Some(starts.collect())
}

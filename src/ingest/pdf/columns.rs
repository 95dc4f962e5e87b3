//! The lines of a page in reading order, whether it has one column or two.

use std::mem::take;

use itertools::Itertools;

use super::runs::{Run, Sheet, rows};
use super::{letters, mode};
use crate::text::regex;

/// The gutter is sought within this many hundredths of the page's width from its middle.
const GUTTER_REACH: i32 = 15;
/// A run with this many letters is a line of a column rather than a cell or a label.
const LONG_RUN: usize = 20;
/// In ems: a line that juts this little over the gutter is only overfull.
const OVERHANG: f64 = 1.5;
/// In ems: a wider gap than justification makes, unless after a stop.
const CELL_GAP: f64 = 1.6;
/// In characters: a section number or an item's label, after which a wide gap means nothing.
const MAX_LABEL: usize = 6;
/// Bold and italic faces share some widths with the roman, so this share of other widths is enough.
const EMPHASIS: f64 = 0.25;

pub struct Line {
    pub text: String,
    pub page: u32,
    pub left: f64,
    pub right: f64,
    pub y: f64,
    pub size: f64,
    /// Whether it is set in another face than the running text.
    pub is_emphasised: bool,
    /// Whether it has gaps like those between a table's cells.
    pub is_tabular: bool,
}

pub fn lines(sheet: Sheet) -> Vec<Line> {
    let mut parts = Vec::new();
    if let Some(gutter) = gutter(&sheet) {
        let mut columns = [Vec::new(), Vec::new()];
        let masthead = masthead_end(&sheet, gutter);
        for row in rows(sheet.runs) {
            let spans = |run: &Run| (gutter - run.left).min(run.right - gutter) > OVERHANG * run.size;
            // What spans the page ends both columns above it.
            if row[0].y < masthead || row.iter().any(spans) {
                parts.extend(columns.iter_mut().map(take));
                parts.push(row);
            } else {
                for run in row {
                    columns[usize::from(run.left + run.right > 2.0 * gutter)].push(run);
                }
            }
        }
        parts.extend(columns);
    } else {
        parts.push(sheet.runs);
    }
    for part in &mut parts {
        part.sort_by(|a, b| a.y.total_cmp(&b.y));
    }
    parts.into_iter().flat_map(rows).filter_map(|row| line(&row, sheet.number)).collect()
}

/// The place near the middle that the fewest runs cross, if there are lines on both sides of it.
fn gutter(sheet: &Sheet) -> Option<f64> {
    let places = (-2 * GUTTER_REACH..=2 * GUTTER_REACH).sorted_by_key(|step| step.abs());
    let places = places.map(|step| sheet.left + (sheet.right - sheet.left) * (0.5 + f64::from(step) / 200.0));
    let crossing = |x: f64| sheet.runs.iter().filter(|run| run.left < x && x < run.right).count();
    let x = places.min_by_key(|&x| crossing(x))?;
    let long = sheet.runs.iter().filter(|run| letters(&run.text) >= LONG_RUN).collect_vec();
    let before = long.iter().filter(|run| run.right <= x).count();
    let after = long.iter().filter(|run| run.left >= x).count();
    (before + after > 0 && (before.min(after) > 2 || before + after > crossing(x))).then_some(x)
}

/// Authors side by side look like two columns, but nothing above the abstract belongs to one.
fn masthead_end(sheet: &Sheet, gutter: f64) -> f64 {
    let is_label =
        |run: &&Run| sheet.number == 1 && run.right < gutter && regex!(r"^(?i)abstract\b").is_match(&run.text);
    sheet.runs.iter().find(is_label).map_or(f64::MIN, |label| label.y - 2.0 * label.size)
}

fn line(row: &[Run], page: u32) -> Option<Line> {
    let text = row.iter().map(|run| &run.text).filter(|text| !text.is_empty()).join(" ");
    let longest = row.iter().max_by_key(|run| run.text.len()).filter(|_| !text.is_empty())?;
    let size = mode(row.iter().map(|run| (run.size, run.text.len())), 0.1)?;
    let is_tabular = row.iter().tuple_windows().enumerate().any(|(index, (run, next))| {
        let is_label = index == 0 && run.text.chars().count() <= MAX_LABEL;
        let allowance = if is_label || run.text.ends_with(['.', ':', '?', '!', ';', ',']) { 2.0 } else { 1.0 };
        next.left - run.right > allowance * CELL_GAP * size
    });
    let foreign: usize = row.iter().map(|run| run.foreign).sum();
    let is_emphasised = foreign as f64 > EMPHASIS * letters(&text) as f64;
    let right = row.iter().map(|run| run.right).fold(f64::MIN, f64::max);
    Some(Line { text, page, left: row[0].left, right, y: longest.y, size, is_emphasised, is_tabular })
}

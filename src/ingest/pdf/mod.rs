//! A paper's title, abstract, sections and references, from where its PDF draws each glyph.
//!
//! In order: `document` opens the file, `glyphs` reads a page, `runs` spells its words,
//! `margins` drops running heads, `columns` orders the lines, `blocks` groups them, `roles` says what each group is,
//! and `outline` puts the paper together with the help of `prose` and `references`.

mod blocks;
mod columns;
mod document;
mod glyphs;
mod margins;
mod outline;
mod prose;
mod references;
mod roles;
mod runs;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

/// With fewer letters on its fullest page, a file's only text is a stamp or a page number on top of pictures.
const MIN_LETTERS: usize = 100;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Extracted {
    pub title: String,
    /// The first page's text before the abstract, its margins and its footnotes: where a DOI, an arXiv stamp and the
    /// authors are. Never text of the reference list, whose identifiers are those of other papers.
    pub front: String,
    /// The abstract.
    pub summary: Vec<Sentence>,
    pub sections: Vec<Section>,
    /// One string per reference, where they can be told apart.
    pub references: Vec<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Section {
    /// The heading without its number; empty for text before any heading.
    pub name: String,
    /// The running text, and after it the section's captions and footnotes.
    pub sentences: Vec<Sentence>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Sentence {
    pub text: String,
    /// The page where it starts, from 1.
    pub page: u32,
}

/// Reads a paper. An error is a short reason with the word "scanned", "encrypted" or "broken" in it.
///
/// A malformed file can make the PDF parser panic or loop, so call this in a process that can be stopped.
pub fn extract(bytes: &[u8]) -> Result<Extracted> {
    let pages = glyphs::read(document::open(bytes)?);
    if pages.iter().all(|page| page.letters() < MIN_LETTERS) {
        ensure!(pages.iter().any(|page| page.is_whole), "broken: no page can be read");
        bail!("scanned: there is no text layer");
    }
    let face = runs::Face::commonest(&pages);
    let mut sheets: Vec<_> = pages.into_iter().map(|page| runs::Sheet::new(page, &face)).collect();
    margins::strip(&mut sheets);
    let margin = sheets.first().map(|sheet| sheet.margin.clone()).unwrap_or_default();
    let lines: Vec<_> = sheets.into_iter().flat_map(columns::lines).collect();
    let body = blocks::Body::of(&lines);
    Ok(outline::assemble(&blocks::group(&lines, &body), &body, margin))
}

/// The value with the most weight, to the nearest multiple of `step`.
fn mode(values: impl Iterator<Item = (f64, usize)>, step: f64) -> Option<f64> {
    let mut weights = BTreeMap::<i64, usize>::new();
    for (value, weight) in values {
        *weights.entry((value / step).round() as i64).or_default() += weight;
    }
    weights.into_iter().max_by_key(|&(_, weight)| weight).map(|(steps, _)| steps as f64 * step)
}

fn letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphabetic()).count()
}

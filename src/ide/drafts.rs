//! "Draft abstract": where it is offered, and where its draft goes.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::snapshot::{Cursor, Snapshot};
use crate::drafting::{Draft, DraftSentence, Method, Recipe};
use crate::jobs::Cancellation;
use crate::manuscript::Placement;
use crate::text::Span;
use crate::workspace::{Analysis, File};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Choice {
    #[serde(default)]
    pub mode: Mode,
    /// Whether CGSum writes freely, and is not held to the manuscript's sentences.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub free: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Fails if there is an abstract.
    #[default]
    Insert,
    Replace,
    Comment,
}

pub struct Offer {
    /// Whether the cursor is in the abstract or at the title.
    pub is_at_hand: bool,
    /// Each with its title.
    pub choices: Vec<(String, Choice)>,
}

/// A draft that has no place yet, since the author may have gone on typing while it was made.
pub struct Unplaced {
    pub draft: Arc<Draft>,
    mode: Mode,
    /// The abstract as it was.
    existing: Option<String>,
}

/// `None` outside a manuscript's text.
pub fn offer(snapshot: &Snapshot, Cursor { file, offset }: &Cursor) -> Result<Option<Offer>> {
    let is_a_paper = |analysis: &Arc<Analysis>| analysis.is_checkable() || analysis.manuscript.is_a_paper();
    let Some(analysis) = snapshot.analysis(file)?.filter(|analysis| file.format.is_some() && is_a_paper(analysis))
    else {
        return Ok(None);
    };
    let modes: &[_] = match analysis.manuscript.slot().existing() {
        None => &[("", Mode::Insert)],
        Some(_) => &[(": replace the current one", Mode::Replace), (": add it as a comment", Mode::Comment)],
    };
    let freely = snapshot.engine.drafter.writes_well_freely().then_some((" in CGSum's own words", true));
    let choice = |((how, free), &(placed, mode))| (format!("Draft abstract{how}{placed}"), Choice { mode, free });
    let choices = [("", false)].into_iter().chain(freely).cartesian_product(modes).map(choice).collect();
    Ok(Some(Offer { is_at_hand: analysis.manuscript.is_front_matter(&file.path, *offset), choices }))
}

/// The other choices for the sentence at the cursor, if the abstract has that from the draft. Each is a whole edit.
pub fn alternatives(snapshot: &Snapshot, cursor: &Cursor, draft: &Draft) -> Result<Vec<(String, (Span, String))>> {
    let analysis = snapshot.analysis(&cursor.file)?;
    let written = analysis.as_ref().filter(|it| it.manuscript.is_front_matter(&cursor.file.path, cursor.offset));
    let Some(written) = written.and_then(|analysis| analysis.manuscript.slot().existing()) else {
        return Ok(Vec::new());
    };
    let here = |choice: &DraftSentence| {
        place_of(&choice.text, written).filter(|it| it.touches(&cursor.file.path, cursor.offset))
    };
    let offers = draft.sentences.iter().find_map(|sentence| {
        let choices = || [sentence].into_iter().chain(&sentence.alternatives);
        let place = choices().find_map(here)?;
        let offer = |other: &DraftSentence| {
            let line = other.span.as_ref().map(|span| format!(" (from {})", span.name_and_line())).unwrap_or_default();
            (format!("Say instead: {}{line}", other.text), (place.clone(), other.text.clone()))
        };
        Some(choices().filter(|other| place_of(&other.text, written).is_none()).map(offer).collect())
    });
    Ok(offers.unwrap_or_default())
}

/// Where the abstract has this sentence, however it is wrapped.
fn place_of(sentence: &str, written: &Span) -> Option<Span> {
    let words = Regex::new(&sentence.split_whitespace().map(regex::escape).join(r"\s+")).ok()?;
    let (found, start) = (words.find(written.text())?, written.range.start);
    Some(written.source.span(start + found.start()..start + found.end()))
}

/// This is slow, and belongs in the queue.
pub fn draft(snapshot: &Snapshot, file: &File, choice: Choice, cancellation: &Cancellation) -> Result<Unplaced> {
    let (analysis, existing) = with_abstract(snapshot, file)?;
    ensure!(choice.mode != Mode::Insert || existing.is_none(), "the manuscript has an abstract already");
    let recipe = Recipe { model: if choice.free { Method::Cgsum } else { Method::Default }, hops: None };
    Ok(Unplaced {
        draft: snapshot.engine.draft(&analysis, recipe, None, cancellation)?.into(),
        mode: choice.mode,
        existing,
    })
}

/// The edit that puts the draft into the text as it is now.
pub fn place(
    snapshot: &Snapshot,
    file: &File,
    Unplaced { draft, mode, existing }: &Unplaced,
) -> Result<(Span, String)> {
    let (analysis, now) = with_abstract(snapshot, file)?;
    ensure!(
        *mode == Mode::Comment || now == *existing,
        "the abstract changed while the draft was being made, and was left as it is"
    );
    let placement = if *mode == Mode::Comment && now.is_some() { Placement::Comment } else { Placement::Replace };
    Ok(analysis.manuscript.slot().edit(&draft.with_roles(), placement))
}

fn with_abstract(snapshot: &Snapshot, file: &File) -> Result<(Arc<Analysis>, Option<String>)> {
    let analysis = snapshot.analysis(file)?.context("this file belongs to no manuscript")?;
    let existing = analysis.manuscript.slot().existing().map(|span| span.text().to_owned());
    Ok((analysis, existing))
}

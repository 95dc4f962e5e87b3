//! Completes a key from any words of its key, title, authors or year, or from the sentence that it is for.

use anyhow::Result;
use itertools::Itertools;

use super::markup;
use super::probe::Probe;
use super::snapshot::{Cursor, Snapshot};
use crate::bibliography::{Bibliography, Found};
use crate::discovery::{self, Suggestion};
use crate::graph::PaperId;
use crate::manuscript::{Citance, as_written};
use crate::text::markdown::escape;
use crate::text::{Span, content_stems};
use crate::workspace::Analysis;

const MAX_ITEMS: usize = 100;

pub struct Completions {
    pub replaced: Span,
    /// The best first.
    pub items: Vec<Completion>,
}

pub struct Completion {
    pub key: String,
    /// The key as it must be written there.
    pub inserted: String,
    pub title: String,
    /// Who and when.
    pub byline: String,
    /// In Markdown.
    pub preview: String,
    /// It has been matched already. This gets it through an editor's own filter too.
    pub filter: String,
    /// The paper whose entry must be added for the key to be defined.
    pub lacking: Option<PaperId>,
}

pub fn complete(snapshot: &Snapshot, cursor: &Cursor) -> Result<Option<Completions>> {
    let Some(probe) = Probe::typed(snapshot, cursor)? else { return Ok(None) };
    let (Analysis { manuscript, bibliography, .. }, typed) = (&*probe.analysis, &probe.replaced);
    let query = &typed.source.text()[typed.range.start..cursor.offset];
    let citance = manuscript.citance(&probe.citation);
    let items = match citance.filter(|it| query.trim().is_empty() && !content_stems(&it.words).is_empty()) {
        Some(citance) => for_sentence(snapshot, &probe, &citance),
        None => bibliography
            .search(query, MAX_ITEMS)
            .into_iter()
            .map(|it| of_entry(bibliography, it, typed, query))
            .collect(),
    };
    Ok(Some(Completions { items, replaced: probe.replaced }))
}

/// The likeliest entries, and then papers that have none yet. Until the entries have been indexed, titles decide.
fn for_sentence(snapshot: &Snapshot, probe: &Probe, citance: &Citance) -> Vec<Completion> {
    let Analysis { manuscript, bibliography, .. } = &*probe.analysis;
    let found = snapshot.engine.sources(&probe.analysis, &probe.citation, &snapshot.demand);
    let (suggestions, keys) = found.unwrap_or_default();
    let suggested = suggestions.iter().filter_map(|it| it.key.as_ref());
    let ranked = suggested.chain(&keys).filter_map(|key| bibliography.find(key));
    let entries = ranked.chain(discovery::shortlist(manuscript, bibliography, citance, "")).unique_by(|it| it.key());
    let explained = |mut item: Completion, suggestion: Option<&Suggestion>| {
        item.byline.extend(suggestion.and_then(Suggestion::remark).map(|remark| format!(" · {remark}")));
        let quoted =
            suggestion.and_then(|it| it.spans.first()).map(|span| markup::quotation(&span.text, &citance.words));
        Completion { preview: [item.preview].into_iter().chain(quoted).join("\n\n"), ..item }
    };
    let own = entries.take(MAX_ITEMS).map(|entry| {
        let suggestion = suggestions.iter().find(|it| it.key.as_deref() == Some(entry.key()));
        explained(of_entry(bibliography, entry, &probe.replaced, ""), suggestion)
    });
    let can_add = bibliography.destination(manuscript).is_ok();
    let others = suggestions.iter().filter(|it| it.key.is_none() && can_add);
    own.chain(others.map(|it| explained(of_paper(bibliography, it, &probe.replaced), Some(it))))
        .unique_by(|it| it.key.clone())
        .collect()
}

fn of_entry(bibliography: &Bibliography, found: Found, typed: &Span, query: &str) -> Completion {
    let (key, entry) = (found.key(), bibliography.read(found));
    Completion {
        key: key.into(),
        inserted: as_written(key, typed),
        byline: entry.byline_and_year(),
        preview: markup::heading(&entry, []),
        title: entry.title,
        filter: format!("{} {}", if key.starts_with(query) { key } else { query }, bibliography.search_text(found)),
        lacking: None,
    }
}

fn of_paper(bibliography: &Bibliography, Suggestion { paper, id, .. }: &Suggestion, typed: &Span) -> Completion {
    let key = bibliography.new_key(&paper.description());
    Completion {
        inserted: as_written(&key, typed),
        byline: format!("{} · adds an entry", paper.byline()),
        preview: format!("**{}**  \n{}", escape(&paper.title), escape(&paper.byline())),
        title: paper.title.clone(),
        filter: format!("{key} {}", paper.title),
        lacking: id.clone(),
        key,
    }
}

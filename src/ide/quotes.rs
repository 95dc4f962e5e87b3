//! The work that a key cites, and its evidence with the places that the links lead to.

use anyhow::Result;

use super::key::Key;
use super::snapshot::Snapshot;
use crate::evidence::{Evidence, ReferenceSpan};
use crate::jobs::Pending;
use crate::library::{CitedWork, PdfPlace};
use crate::manuscript::Citance;
use crate::text::Span;

pub struct Reading {
    pub evidence: Evidence,
    /// Of each span.
    pub places: Vec<QuotePlaces>,
    /// Why the reading model has not answered.
    pub no_verdict: Option<anyhow::Error>,
}

pub struct QuotePlaces {
    /// In the paper's Markdown copy, if that could be written.
    pub copy: Option<Span>,
    pub pdf: Option<PdfPlace>,
}

pub fn cited_work(snapshot: &Snapshot, key: &Key) -> Result<Option<CitedWork>> {
    let Snapshot { engine, demand, .. } = snapshot;
    key.analysis.config.require_valid()?;
    Ok(engine.library.work(&key.analysis.config.library, &key.analysis.bibliography, &key.name, demand))
}

/// `None` if there is no text. While the verdict is pending, the quotes are those of a quicker look.
pub fn reading(snapshot: &Snapshot, work: &CitedWork, citance: &Citance) -> Result<Option<Reading>> {
    let Snapshot { engine, demand, .. } = snapshot;
    let Some(quick) = engine.reviewer.skim(&work.text, citance, demand)? else {
        return if work.is_pending { Err(Pending.into()) } else { Ok(None) };
    };
    let read = match work.is_pending {
        true => Err(Pending.into()),
        false => engine.reviewer.read(&work.text, citance, quick.clone(), demand),
    };
    let (evidence, no_verdict) = read.map_or_else(|error| (quick, Some(error)), |read| (read, None));
    let copy = engine.library.copies.of(&work.paper.id, &work.text);
    let copy = copy.inspect_err(|error| tracing::warn!("the quotes have no links: {error:#}")).ok();
    let places = |ReferenceSpan { passages, .. }: &_| QuotePlaces {
        copy: copy.as_ref().map(|copy| copy.span(passages)),
        pdf: work.place_in_pdf(passages),
    };
    let places = evidence.spans.iter().map(places).collect();
    Ok(Some(Reading { evidence, places, no_verdict }))
}

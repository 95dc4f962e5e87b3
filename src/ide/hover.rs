//! On a citation, the verdict and the sentences that decide it. On an entry, where it is cited. In the abstract, the body.

use std::iter::zip;
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use url::Url;

use super::key::Key;
use super::quotes::{QuotePlaces, Reading, cited_work, reading};
use super::snapshot::{Cursor, Snapshot};
use super::{links, markup, summary};
use crate::discovery::Matcher;
use crate::evidence::{Evidence, Verdict};
use crate::graph::{Query, Saying};
use crate::jobs::Pending;
use crate::library::{Basis, CitedWork};
use crate::manuscript::Citance;
use crate::text::markdown::{escape, link};
use crate::text::{Span, web_url};

const MAX_LISTED_CITATIONS: usize = 20;
const MAX_SAYINGS: usize = 2;
const STILL_READING: &str = "Still reading this work; hover again in a moment.";
const NO_TEXT: &str = "There is no text of this work. For quotes, point Citance at your PDFs or your Zotero \
                       library (`citance library add`), or run the source action “Fetch cited papers”.";

pub struct Hover {
    pub span: Span,
    pub markdown: String,
}

/// The URL by which the editor knows a file.
pub type Addresses<'a> = &'a dyn Fn(&Path) -> Option<Url>;

pub fn hover(snapshot: &Snapshot, cursor: &Cursor, addresses: Addresses) -> Result<Option<Hover>> {
    let Some(key) = Key::at(snapshot, cursor)? else {
        let behind = summary::behind(snapshot, cursor, |place| source_link(place, addresses))?;
        return Ok(behind.map(|(span, paragraphs)| Hover { span, markdown: paragraphs.join("\n\n") }));
    };
    let Some(entry) = key.analysis.entry(&key.name) else { return Ok(None) };
    let work = cited_work(snapshot, &key);
    let paper = work.as_ref().ok().and_then(|work| Some(&work.as_ref()?.paper));
    let page = entry.link().into_iter().chain(paper.and_then(|paper| paper.url.clone())).find_map(|url| web_url(&url));
    let links =
        [("paper", page), ("PDF", links::pdf(&entry))].into_iter().filter_map(|(label, url)| Some(link(label, &url?)));

    let body = match (key.citance(), &work) {
        _ if key.citation.is_none() => citations(snapshot, &key, addresses),
        (Some(citance), Ok(Some(work))) => {
            [evidence(snapshot, &key, work, &citance, addresses), others(work, &citance)].concat()
        }
        (Some(_), Err(error)) => vec![no_quotes(error)],
        _ => Vec::new(),
    };
    let retracted = paper.filter(|paper| paper.is_retracted()).map(|_| "**This work has been retracted.**".to_owned());
    let markdown = [markup::heading(&entry, links)].into_iter().chain(retracted).chain(body).join("\n\n");
    Ok(Some(Hover { span: key.span, markdown }))
}

fn no_quotes(error: &anyhow::Error) -> String {
    if error.is::<Pending>() { STILL_READING.into() } else { format!("No quotes: {}.", escape(&format!("{error:#}"))) }
}

fn evidence(snapshot: &Snapshot, key: &Key, work: &CitedWork, citance: &Citance, addresses: Addresses) -> Vec<String> {
    let failure = work.graph_failure.iter().map(|failure| format!("The graph was not asked: {failure}."));
    let remarks = work.remarks.iter().cloned().chain(failure).map(|remark| escape(&remark));
    let is_marked = key.citation.as_ref().is_some_and(|citation| key.analysis.is_marked(citation));
    let marked = is_marked.then(|| "**You have marked this as checked.**".to_owned());
    let reading = match reading(snapshot, work, citance) {
        Ok(Some(reading)) => reading,
        Ok(None) => {
            let advice = work.graph_failure.is_none().then(|| NO_TEXT.into());
            return marked.into_iter().chain(remarks).chain(advice).collect();
        }
        Err(error) => return vec![no_quotes(&error)],
    };
    let quoted = zip(&reading.evidence.spans, &reading.places).map(|(span, QuotePlaces { copy, pdf })| {
        let linked = copy.as_ref().and_then(|place| line_link(&span.place(), place, addresses));
        let in_pdf = pdf.as_ref().map(|pdf| link("in the PDF", &pdf.url()));
        let place = [linked.unwrap_or_else(|| escape(&span.place()))].into_iter().chain(in_pdf).join(" · ");
        format!("{}\n\n{place}", markup::quotation(&span.text, &citance.words))
    });
    let download = snapshot.engine.missing_megabytes().filter(|_| reading.evidence.lacks_verdict() && !is_marked);
    let download = download.map(|size| format!("For a verdict, run `citance models fetch` ({size} MB)."));
    let note = note(work, &reading.evidence).map(String::from);
    marked.or_else(|| verdict(&reading)).into_iter().chain(quoted).chain(remarks).chain(download).chain(note).collect()
}

/// What other papers say of the work. They can be wrong too, so no verdict rests on it.
fn others(work: &CitedWork, citance: &Citance) -> Vec<String> {
    let heading = match work.basis() {
        Basis::None => "**Second-hand evidence**, from papers that cite it:",
        _ => "What others say:",
    };
    let said = |Saying { sentence, source }: &Saying| format!("- {} (*{}*)", escape(sentence), escape(source));
    let sayings =
        Matcher::new(&Query::like(&citance.clause)).closest(&work.sayings).take(MAX_SAYINGS).map(said).join("\n");
    if sayings.is_empty() { Vec::new() } else { vec![heading.into(), sayings] }
}

fn verdict(Reading { evidence, no_verdict, .. }: &Reading) -> Option<String> {
    match no_verdict {
        Some(error) if error.is::<Pending>() => Some("Still reading for a verdict…".into()),
        Some(error) => Some(format!("No verdict: {}.", escape(&format!("{error:#}")))),
        None => evidence.in_words().map(|verdict| format!("**{}**", escape(&verdict))),
    }
}

/// How much there was to read.
fn note(work: &CitedWork, evidence: &Evidence) -> Option<&'static str> {
    match (work.basis(), evidence.verdict) {
        _ if work.is_pending => None,
        (Basis::Abstract, _) if evidence.spans.is_empty() => {
            Some("No close passage in the abstract, which is all the text that there is. The paper itself may say it.")
        }
        (Basis::Abstract, Verdict::Unclear) => {
            Some("From the abstract, which is all the text that there is. The paper itself may say it.")
        }
        (Basis::Abstract, _) => Some("From the abstract, which is all the text that there is."),
        _ => evidence.spans.is_empty().then_some("No close passage."),
    }
}

fn citations(snapshot: &Snapshot, key: &Key, addresses: Addresses) -> Vec<String> {
    let sharers = key.sharers(snapshot);
    let all = sharers.iter().flat_map(|analysis| key.citations_in(analysis).map(move |citation| (analysis, citation)));
    let all = all.unique_by(|(_, citation)| citation.span.place()).collect_vec();
    let items = all.iter().take(MAX_LISTED_CITATIONS).filter_map(|(analysis, citation)| {
        let sentence =
            analysis.manuscript.citance(citation).map(|citance| escape(&citance.sentence)).unwrap_or_default();
        Some(format!("- {} {sentence}", source_link(&citation.span, addresses)?))
    });
    let more = (all.len() > MAX_LISTED_CITATIONS).then(|| format!("- and {} more", all.len() - MAX_LISTED_CITATIONS));
    match all.len() {
        0 => vec!["Not cited.".into()],
        1 => vec!["Cited once:".into(), items.collect()],
        times => vec![format!("Cited {times} times:"), items.chain(more).join("\n")],
    }
}

fn source_link(place: &Span, addresses: Addresses) -> Option<String> {
    line_link(&place.name_and_line(), place, addresses)
}

fn line_link(label: &str, place: &Span, addresses: Addresses) -> Option<String> {
    let mut target = addresses(place.path())?;
    target.set_fragment(Some(&format!("L{}", place.line_column().0)));
    Some(link(label, &target))
}

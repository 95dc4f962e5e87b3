//! On a citation, the sentences that stand behind it. On an entry, where it is cited.

use anyhow::Result;
use itertools::Itertools;
use tower_lsp::lsp_types::{Hover, HoverContents, Location, TextDocumentPositionParams};

use super::context::{Context, Key};
use super::links;
use super::markup::{self, escape, link, web_url};
use crate::evidence::Basis;

use crate::manuscript::Citance;
use crate::workspace::Cited;

const MAX_LISTED_CITATIONS: usize = 20;

pub fn hover(context: &Context, at: &TextDocumentPositionParams) -> Result<Option<Hover>> {
    let Some(key) = context.key_at(at)? else { return Ok(None) };
    let Some(entry) = key.analysis.entry(&key.name) else { return Ok(None) };
    let cited = context.cited(&key);
    let paper = cited.as_ref().ok().and_then(|cited| Some(&cited.as_ref()?.paper));
    let page = entry.link().into_iter().chain(paper.and_then(|paper| paper.url.clone())).find_map(|url| web_url(&url));
    let links =
        [("paper", page), ("PDF", links::pdf(&entry))].into_iter().filter_map(|(label, url)| Some(link(label, &url?)));

    let body = match (key.citance(), &cited) {
        _ if key.citation.is_none() => citations(context, &key),
        (Some(citance), Ok(Some(cited))) => {
            evidence(context, cited, &citance).unwrap_or_else(|error| vec![unavailable(&error)])
        }
        (Some(_), Err(error)) => vec![unavailable(error)],
        _ => Vec::new(),
    };
    let retracted = paper.filter(|paper| paper.is_retracted()).map(|_| "**This work has been retracted.**".to_owned());
    let contents = markup::markdown([markup::heading(&entry, links)].into_iter().chain(retracted).chain(body));
    Ok(Some(Hover { contents: HoverContents::Markup(contents), range: Some(context.session.range(&key.span)) }))
}

fn unavailable(error: &anyhow::Error) -> String {
    format!("No quotes: {}.", escape(&format!("{error:#}")))
}

fn evidence(context: &Context, cited: &Cited, citance: &Citance) -> Result<Vec<String>> {
    let quotes = context.quotes(&cited.paper, citance)?;
    let note = match quotes.basis {
        Basis::None => Some(
            "There is no text of this work. For quotes, run the source action “Fetch cited papers”, or `citance graph add` on its PDF.",
        ),
        Basis::Abstract if quotes.spans.is_empty() => {
            Some("No close passage in the abstract, which is all the text that there is.")
        }
        Basis::Abstract => Some("From the abstract, which is all the text that there is."),
        Basis::FullText => quotes.spans.is_empty().then_some("No close passage."),
    };
    let quoted = quotes.spans.iter().map(|(location, span)| {
        let place =
            location.as_ref().map_or_else(|| escape(&span.place()), |location| line_link(&span.place(), location));
        format!("{}\n\n{place}", markup::quotation(&span.text, &citance.words))
    });
    Ok(quoted.chain(cited.remarks.iter().map(|remark| escape(remark))).chain(note.map(String::from)).collect())
}

fn citations(context: &Context, key: &Key) -> Vec<String> {
    let sharers = context.sharers(key);
    let all = sharers.iter().flat_map(|analysis| key.citations_in(analysis).map(move |citation| (analysis, citation)));
    let all = all.unique_by(|(_, citation)| citation.span.place()).collect_vec();
    let items = all.iter().take(MAX_LISTED_CITATIONS).filter_map(|(analysis, citation)| {
        let location = context.session.location(&citation.span)?;
        let label = format!("{}:{}", citation.span.path().file_name()?.display(), location.range.start.line + 1);
        let sentence =
            analysis.manuscript.citance(citation).map(|citance| escape(&citance.sentence)).unwrap_or_default();
        Some(format!("- {} {sentence}", line_link(&label, &location)))
    });
    let more = (all.len() > MAX_LISTED_CITATIONS).then(|| format!("- and {} more", all.len() - MAX_LISTED_CITATIONS));
    match all.len() {
        0 => vec!["Not cited.".into()],
        1 => vec!["Cited once:".into(), items.collect()],
        times => vec![format!("Cited {times} times:"), items.chain(more).join("\n")],
    }
}

fn line_link(label: &str, location: &Location) -> String {
    let mut target = location.uri.clone();
    target.set_fragment(Some(&format!("L{}", location.range.start.line + 1)));
    link(label, &target)
}

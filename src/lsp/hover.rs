//! On a citation, the sentences that stand behind it. On an entry, where it is cited.

use anyhow::Result;
use itertools::Itertools;
use tower_lsp::lsp_types::{Hover, HoverContents, Location, TextDocumentPositionParams};

use super::context::{Context, Key};
use super::links;
use super::markup::{self, escape, link, web_url};
use crate::evidence::Basis;
use crate::graph::{Paper, Resolution};
use crate::manuscript::Citance;

const MAX_LISTED_CITATIONS: usize = 20;

pub fn hover(context: &Context, at: &TextDocumentPositionParams) -> Result<Option<Hover>> {
    let Some(key) = context.key_at(at)? else { return Ok(None) };
    let Some(entry) = key.analysis.entry(&key.name) else { return Ok(None) };
    let resolution = context.resolve(&key);
    let paper = resolution.as_ref().ok().and_then(Resolution::paper);
    let page = entry.link().into_iter().chain(paper.and_then(|paper| paper.url.clone())).find_map(|url| web_url(&url));
    let links =
        [("paper", page), ("PDF", links::pdf(&entry))].into_iter().filter_map(|(label, url)| Some(link(label, &url?)));

    let body = match (key.citance(), &resolution) {
        _ if key.citation.is_none() => citations(context, &key),
        (None, _) => Vec::new(),
        (Some(citance), Ok(Resolution::Found(paper))) => {
            evidence(context, paper, &citance).unwrap_or_else(|error| vec![unavailable(&error)])
        }
        (_, Ok(Resolution::Doubtful(why))) => {
            vec![format!(
                "No quotes, because the match is doubtful: {}. If it is this work, pin it under `[pins]` in `citance.toml`.",
                escape(why)
            )]
        }
        (_, Ok(Resolution::Absent)) => {
            vec!["This work is not in your graph. For quotes, add it with `citance graph import`.".into()]
        }
        (_, Err(error)) => vec![unavailable(error)],
    };
    let contents = markup::markdown([markup::heading(&entry, links)].into_iter().chain(body));
    Ok(Some(Hover { contents: HoverContents::Markup(contents), range: Some(context.session.range(&key.span)) }))
}

fn unavailable(error: &anyhow::Error) -> String {
    format!("No quotes: {}.", escape(&format!("{error:#}")))
}

fn evidence(context: &Context, paper: &Paper, citance: &Citance) -> Result<Vec<String>> {
    let quotes = context.quotes(paper, citance)?;
    let note = match quotes.basis {
        Basis::None => Some("The graph has no text of this paper. For quotes, add it with `citance graph import`."),
        Basis::Abstract if quotes.spans.is_empty() => {
            Some("No close passage in the abstract, which is all that the graph has.")
        }
        Basis::Abstract => Some("From the abstract, which is all that the graph has."),
        Basis::FullText => quotes.spans.is_empty().then_some("No close passage."),
    };
    let quoted = quotes.spans.iter().map(|(span, location)| {
        let section = match span.section.trim() {
            "" => "Body".into(),
            numbered if numbered.starts_with(|c: char| c.is_ascii_digit()) => format!("§{numbered}"),
            named => named.into(),
        };
        format!("{}\n\n{}", markup::quotation(&span.text, &citance.words), line_link(&section, location))
    });
    Ok(quoted.chain(note.map(String::from)).collect())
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

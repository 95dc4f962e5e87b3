//! Markdown for hovers and previews, in which users' text stays text.

use std::collections::HashSet;

use itertools::Itertools;
use tower_lsp::lsp_types::{MarkupContent, MarkupKind, Url};

use crate::bibliography::Entry;
use crate::text::{content_stems, regex, squeeze};

pub fn markdown(paragraphs: impl IntoIterator<Item = String>) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value: paragraphs.into_iter().join("\n\n") }
}

pub fn escape(text: &str) -> String {
    let inline = escape_inline(&squeeze(text));
    regex!(r"^(\d*)([#+.)=-](?:\s|$|[#=-]))").replace(&inline, r"$1\$2").into_owned()
}

fn escape_inline(text: &str) -> String {
    regex!(r"[\\`*_\[\]<>~$|]|&#?\w+;").replace_all(text, r"\$0").into_owned()
}

pub fn link(label: &str, target: &Url) -> String {
    format!(
        "[{}]({})",
        escape(label),
        target.as_str().replace('(', "%28").replace(')', "%29").replace(' ', "%20").replace('\\', "%5C")
    )
}

/// A link from a bibliography or the graph, if it leads to the web. A `command:` link could run something.
pub fn web_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// The title, and under it who, when and where, with these links.
pub fn heading(entry: &Entry, links: impl IntoIterator<Item = String>) -> String {
    let title = if entry.title.is_empty() { entry.key.text() } else { &entry.title };
    let facts = [entry.byline(), entry.year.map(|year| year.to_string()), entry.venue.clone()];
    format!("**{}**  \n{}", escape(title), facts.iter().flatten().map(|fact| escape(fact)).chain(links).join(" · "))
}

/// A block quotation, with the words that it shares with the citance in bold.
pub fn quotation(text: &str, citance: &str) -> String {
    let wanted: HashSet<_> = content_stems(citance).into_iter().collect();
    let text = escape(text);
    let is_shared = |word: &regex::Match| content_stems(word.as_str()).iter().any(|stem| wanted.contains(stem));
    let words = regex!(r"[\p{L}\p{N}\p{M}]+").find_iter(&text).filter(is_shared).map(|word| word.range());
    let phrases = words
        .coalesce(|a, b| if matches!(&text[a.end..b.start], " " | "-") { Ok(a.start..b.end) } else { Err((a, b)) });
    let (mut quoted, mut from) = (String::from("> "), 0);
    for phrase in phrases {
        quoted.extend([&text[from..phrase.start], "**", &text[phrase.clone()], "**"]);
        from = phrase.end;
    }
    quoted + &text[from..]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Parser, Tag, TagEnd};

    use super::*;

    #[test]
    fn shared_words_are_bold() {
        assert_eq!(
            quotation("Roof moss dries (in the sun).", "The sun dried the roof mosses"),
            "> **Roof moss dries** (in the **sun**)."
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Default::default() })]

        #[test]
        fn a_quotation_renders_as_its_text(text in r"(moss|dry|1|amp;|[ -/:-@\[-`{-~]){1,12}") {
            let mut rendered = String::new();
            for event in Parser::new(&quotation(&text, "moss")) {
                match event {
                    Event::Text(text) => rendered.push_str(&text),
                    Event::Start(Tag::BlockQuote(_) | Tag::Paragraph | Tag::Strong) | Event::End(TagEnd::BlockQuote(_) | TagEnd::Paragraph | TagEnd::Strong) => {}
                    other => prop_assert!(false, "{other:?}"),
                }
            }
            prop_assert_eq!(rendered, squeeze(&text));
        }
    }
}

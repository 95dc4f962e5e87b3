//! The parts that hovers and previews share.

use std::collections::HashSet;

use itertools::Itertools;

use crate::bibliography::Entry;
use crate::text::markdown::escape;
use crate::text::{Figure, content_stems, figures, regex};

/// The title, and under it who, when and where, with these links.
pub fn heading(entry: &Entry, links: impl IntoIterator<Item = String>) -> String {
    let title = if entry.title.is_empty() { entry.key.text() } else { &entry.title };
    let facts = [entry.byline(), entry.year.map(|year| year.to_string()), entry.venue.clone()];
    format!("**{}**  \n{}", escape(title), facts.iter().flatten().map(|fact| escape(fact)).chain(links).join(" · "))
}

/// A block quotation, with the words and figures that it shares with the citance in bold.
pub fn quotation(text: &str, citance: &str) -> String {
    let wanted: HashSet<_> = content_stems(citance).into_iter().collect();
    let claimed = figures(citance).map(|figure| (figure.value, figure.unit)).collect_vec();
    let text = escape(text);
    // The digits of "BM25" belong to the word.
    let figures =
        figures(&text).filter(|figure| !text[..figure.range.start].ends_with(char::is_alphanumeric)).collect_vec();
    let is_in_a_figure = |at: usize| figures.iter().any(|figure| figure.range.contains(&at));
    let is_shared = |word: &regex::Match| {
        !is_in_a_figure(word.start()) && content_stems(word.as_str()).iter().any(|stem| wanted.contains(stem))
    };
    let words = regex!(r"\p{L}[\p{L}\p{N}\p{M}]*").find_iter(&text).filter(is_shared).map(|word| word.range());
    // Markdown does not close bold between a sign and a letter.
    let is_equal = |figure: &&Figure| {
        claimed.contains(&(figure.value, figure.unit)) && !text[figure.range.end..].starts_with(char::is_alphanumeric)
    };
    let shared = words.chain(figures.iter().filter(is_equal).map(|figure| figure.range.clone()));
    let phrases = shared.sorted_by_key(|range| range.start).coalesce(|a, b| match text.get(a.end..b.start) {
        None | Some("" | " " | "-") => Ok(a.start..b.end.max(a.end)),
        _ => Err((a, b)),
    });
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
    use crate::text::squeeze;

    #[test]
    fn shared_words_are_bold() {
        assert_eq!(
            quotation("Roof moss dries (in the sun).", "The sun dried the roof mosses"),
            "> **Roof moss dries** (in the **sun**)."
        );
    }

    #[test]
    fn a_figure_is_bold_whole_and_only_if_it_is_equal() {
        assert_eq!(
            quotation("BM25 got 81.4%, not 81.9% or 4, on 1,240 of 240.", "With BM25, 81.4 percent of 1240"),
            "> **BM25** got **81.4%**, not 81.9% or 4, on **1,240** of 240."
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Default::default() })]

        #[test]
        fn a_quotation_renders_as_its_text(text in r"(moss|dry|1|amp;|[ -/:-@\[-`{-~]){1,12}") {
            let mut rendered = String::new();
            for event in Parser::new(&quotation(&text, "moss 1, 1% or .1")) {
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

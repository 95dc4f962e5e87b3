//! The citing commands of natbib, biblatex, csquotes, apacite, harvard, chicago and the ACL styles.

use itertools::Itertools;

use super::commands::{self, Command};
use super::input::{Token, Tokens, extent, spelling};
use super::lexer::Kind;
use super::reader::Reader;
use crate::manuscript::Citation;
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Citing {
    /// The signature of the arguments before each group of keys.
    before: &'static str,
    after: &'static str,
    /// Takes any number of groups, as `\cites` does.
    repeats: bool,
    prints: Prints,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Prints {
    Nothing,
    Mark,
    Words,
}

const MARKS: &str = "cite citep citealp citeyearpar parencite footcite footcitetext smartcite supercite autocite footfullcite notecite pnotecite \
    fnotecite citeNP shortciteNP fullciteNP maskcite maskcitep maskciteNP maskshortcite maskfullcite citepalias mcite mparencite mautocite mfootcite msupercite upcite citenum";
const WORDS: &str = "citet citealt citeauthor citefullauthor citeyear citetalias textcite citetitle citedate citeurl fullcite bibentry newcite \
    shortcite namecite citeposs citepos posscite possessivecite citeasnoun citeA citeN citeANP citeauthorNP citeyearNP citeauthort citeauthorp \
    shortciteA shortciteN shortciteANP shortciteauthor shortciteauthorNP fullciteA fullciteauthor fullciteauthorNP maskciteA maskcitet \
    maskciteauthor maskciteyear nptextcite citeonline onlinecite citen inlinecite ocite yrcite gentextcite mtextcite";
const MULTIPLE: &str = "cites parencites footcites footcitetexts smartcites supercites autocites textcites";

impl Citing {
    pub const PLAIN: Self = Self { before: "oo", after: "", repeats: false, prints: Prints::Mark };
    pub const SILENT: Self = Self { prints: Prints::Nothing, ..Self::PLAIN };
    pub const MULTIPLE: Self = Self { repeats: true, ..Self::PLAIN };

    pub fn of(name: &str) -> Option<Self> {
        if !(name.contains("ite") || name.contains("cquote") || name == "bibentry") {
            return None;
        }
        // Most have a capitalised twin for the start of a sentence.
        let (first, rest) = name.split_at_checked(1)?;
        let name = first.to_lowercase() + rest;
        let name = name.as_str();
        let is_in = |list: &str| list.split_whitespace().contains(name);
        let prints = if is_in(WORDS) || matches!(name, "textcites" | "tvolcite" | "tvolcites") {
            Prints::Words
        } else {
            Prints::Mark
        };
        let volume = name
            .trim_end_matches('s')
            .strip_suffix("volcite")
            .is_some_and(|style| ["", "p", "f", "ft", "s", "t", "a"].contains(&style));
        let plain = Self { prints, ..Self::PLAIN };
        Some(match name {
            _ if is_in(MARKS) || is_in(WORDS) => plain,
            _ if is_in(MULTIPLE) => Self { repeats: true, ..plain },
            _ if volume => Self { before: "omo", repeats: name.ends_with('s'), ..plain },
            "nocite" | "nocitemeta" | "masknocite" => Self { prints: Prints::Nothing, ..plain },
            "citefield" | "citelist" | "citename" => Self { after: "og", prints: Prints::Words, ..plain },
            "citeaffixed" => Self { after: "g", ..plain },
            "textcquote" | "blockcquote" => Self { after: "o", prints: Prints::Words, ..plain },
            "foreigntextcquote" | "foreignblockcquote" | "hyphentextcquote" | "hyphenblockcquote"
            | "hybridblockcquote" => Self { before: "moo", after: "o", prints: Prints::Words, ..plain },
            _ => return None,
        })
    }
}

impl<'a> Reader<'a, '_> {
    pub fn cite(&mut self, command: Token<'a>, citing: Citing) {
        self.input.skip(if citing.repeats { "spp" } else { "s" });
        // apacite puts the text before a citation in angle brackets.
        self.input.between("<", ">");
        let (mut keys, mut is_empty) = (Vec::new(), false);
        while let Some(group) = self.key_group(citing, keys.is_empty()) {
            is_empty = keys.is_empty() && group.iter().all(|token| token.kind == Kind::Space || token.is(","));
            keys.extend(self.keys(group));
            if !citing.repeats || keys.is_empty() {
                break;
            }
        }
        if self.input.top.is_package {
            return;
        }
        self.manuscript.may_cite_more |= keys.iter().any(|(key, _)| key == "*");
        keys.retain(|(key, _)| key != "*");
        let mark = (citing.prints != Prints::Nothing && self.in_document).then(|| {
            self.manuscript.prose.cite(keys.iter().map(|(key, _)| key).join(", "), citing.prints == Prints::Words)
        });
        self.leave_behind(command);
        let is_conditional = self.is_conditional();
        if is_empty && mark.is_some() && !is_conditional {
            self.manuscript.empty_citations.push(self.since(self.site));
        }
        for (key, span) in keys {
            // A wrapper such as `\citeauthor{#1}'s \citeyear{#1}` cites its argument once.
            if self.cited_at_site.insert((key.clone(), span.range.start)) {
                self.manuscript.citations.push(Citation { key, span, is_conditional, mark });
            }
        }
    }

    fn key_group(&mut self, citing: Citing, is_first: bool) -> Option<Tokens<'a>> {
        if !is_first && !self.has_another_group() {
            return None;
        }
        self.input.skip(citing.before);
        self.input.take_if(|token| token.is_command("expandafter"));
        // While a key is being typed its brace is not yet closed, and must not swallow the next citation.
        let is_foreign = |token: &Token| {
            token.kind == Kind::Par
                || (token.kind == Kind::Command && matches!(commands::lookup(token.text), Some(Command::Cite(_))))
        };
        let group = self.input.group_unless(is_foreign)?;
        for argument in citing.after.chars() {
            let next = self.input.ahead().next().map(|token| token.kind);
            match (argument, next) {
                ('g', Some(Kind::Open)) => drop(self.input.group()),
                ('o', Some(Kind::Symbol)) => drop(self.input.optional()),
                _ => {}
            }
        }
        Some(group)
    }

    /// Whether a multicite command goes on. A group of formatted text after it is not meant as a key.
    fn has_another_group(&self) -> bool {
        let mut ahead = self.input.ahead().skip_while(|token| token.kind == Kind::Space);
        match ahead.next() {
            Some(token) if token.kind == Kind::Open => {
                ahead.next().is_some_and(|first| first.kind != Kind::Command || self.is_macro(first.text))
            }
            token => token.is_some_and(|token| token.is("[")),
        }
    }

    fn keys(&mut self, group: Tokens<'a>) -> Vec<(String, Span)> {
        let expanded = self.expand_fully(group);
        let mut keys = Vec::<(String, Span)>::new();
        let mut was_starred = true;
        for tokens in without_notes(expanded).split(|token| token.is(",")) {
            if tokens.iter().any(|token| token.kind == Kind::Command || token.is("#")) {
                self.manuscript.may_cite_more |= !self.input.top.is_package && self.in_document;
                continue;
            }
            // A star before a key merges its reference with the one before. In biblatex, that one names the set.
            let star = tokens
                .iter()
                .position(|token| token.kind != Kind::Space)
                .filter(|&at| tokens[at].is("*") && spelling(tokens) != "*");
            if let Some((key, span)) = keys.last().filter(|_| self.uses_biblatex && star.is_some() && !was_starred) {
                self.add_set(key.clone(), span.clone());
            }
            was_starred = star.is_some();
            let tokens = tokens[star.map_or(0, |at| at + 1)..]
                .iter()
                .filter(|token| !matches!(token.kind, Kind::Open | Kind::Close))
                .copied()
                .collect_vec();
            keys.extend(extent(&tokens).map(|span| (spelling(&tokens), span)).filter(|(key, _)| !key.is_empty()));
        }
        keys
    }
}

/// REVTeX lets a key have notes in brackets before it.
fn without_notes(tokens: Tokens) -> Tokens {
    let (mut in_note, mut in_key) = (false, false);
    let kept = tokens.into_iter().filter(|token| {
        let is_of_note = in_note || (!in_key && token.is("["));
        in_note = is_of_note && !token.is("]");
        in_key = !is_of_note && !token.is(",") && (in_key || token.kind == Kind::Word);
        !is_of_note
    });
    kept.collect()
}

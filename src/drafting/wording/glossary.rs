//! The terms that a manuscript defines: its acronyms, and its names for what it presents.

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;

use super::acronyms::{acronyms, in_number, is_explained, long_form, replacement, singular};
use crate::text::regex;

#[derive(Default)]
pub struct Glossary {
    /// From the first place that says "long form (LF)".
    acronyms: HashMap<String, Definition>,
    names: Vec<String>,
}

struct Definition {
    long: String,
    is_plural: bool,
}

/// An acronym in a sentence's markup.
pub struct Mention {
    /// Without a plural's "s".
    pub short: String,
    /// What to replace, and with what, to define it here. The sentence may do that itself.
    pub defining: Option<(Range<usize>, String)>,
    /// What to replace, and with what, if an earlier sentence has defined it.
    pub shortening: Option<(Range<usize>, String)>,
}

impl Glossary {
    pub fn of<'a>(sentences: impl IntoIterator<Item = &'a str>) -> Self {
        let mut glossary = Self::default();
        for sentence in sentences {
            glossary.names.extend(names_given(sentence).map(String::from));
            for found in sentence.contains('(').then(|| acronyms(sentence)).into_iter().flatten() {
                let (short, is_plural) = singular(found.as_str());
                if let Some(start) = long_form(sentence, &found) {
                    let long = sentence[start..found.start() - " (".len()].to_owned();
                    // Its capital may be the sentence's.
                    let is_common = start == 0 && regex!(r"^\p{Lu}\P{Lu}*$").is_match(&long);
                    let long = if is_common { long.to_lowercase() } else { long };
                    glossary.acronyms.entry(short.to_owned()).or_insert(Definition { long, is_plural });
                }
            }
        }
        glossary
    }

    /// The first mention in the markup of each acronym that has a definition.
    pub fn mentions(&self, markup: &str) -> Vec<Mention> {
        let mention = |found: regex::Match| {
            let (short, is_plural) = singular(found.as_str());
            let definition = self.acronyms.get(short)?;
            let (defining, shortening) = match long_form(markup, &found) {
                Some(start) => (None, Some(replacement(markup, start..found.end() + ")".len(), found.as_str()))),
                None if is_explained(markup, &found) => (None, None),
                None => {
                    let defined = format!(
                        "{} ({})",
                        in_number(&definition.long, definition.is_plural, is_plural),
                        found.as_str()
                    );
                    (Some(replacement(markup, found.range(), &defined)), None)
                }
            };
            Some(Mention { short: short.to_owned(), defining, shortening })
        };
        acronyms(markup).filter_map(mention).unique_by(|mention| mention.short.clone()).collect()
    }

    /// The names in a sentence, each with whether that sentence gives it. An acronym can be defined instead.
    pub fn names_in(&self, text: &str) -> Vec<(String, bool)> {
        let used = self.names.iter().filter(|&name| text.contains(name) && !self.acronyms.contains_key(name));
        used.map(|name| (name.clone(), names_given(text).contains(name.as_str()))).collect()
    }

    /// The acronyms of a draft that neither it nor the manuscript spells out.
    pub fn undefined<'a>(&self, markup: &'a str) -> Vec<&'a str> {
        let first_uses = acronyms(markup).unique_by(|found| singular(found.as_str()).0);
        let bare = first_uses.filter(|found| !is_explained(markup, found)).map(|found| singular(found.as_str()).0);
        // With a digit or many small letters it is more likely a name.
        bare.filter(|short| !self.acronyms.contains_key(*short) && regex!(r"^[A-Z]{2,6}$").is_match(short)).collect()
    }
}

/// The names that the sentence gives to something of the authors' own: "We present Mossy, a valve."
fn names_given(text: &str) -> impl Iterator<Item = &str> {
    let naming = regex!(
        r"(?x) (?-u:\b)(?:(?:system|method|model|algorithm|approach|framework|tool|package),?\s(?:called|named|dubbed|termed)
                        | (?:[Ww]e|I)\s(?:call(?:\sit)?|(?:have\s)?(?:present|propose|introduce|describe|develop)(?:e?d)?))
                 (?:\sthe)?\s[“‘]?([A-Z][\w-]+)[”’]?(?:[,.:]|\s(?:system|toolkit|package|for|that|which|to)\s)"
    );
    naming.captures_iter(text).map(|found| found.extract::<1>().1[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glossary() -> Glossary {
        Glossary::of(["Soil moisture sensors (SMSs) fail.", "We use an irrigation policy (IP) on a big roof (UK)."])
    }

    #[track_caller]
    fn check(markup: &str, edit: fn(Mention) -> Option<(Range<usize>, String)>, expected: &str) {
        let mut edited = markup.to_owned();
        for (place, words) in glossary().mentions(markup).into_iter().filter_map(edit).rev() {
            edited.replace_range(place, &words);
        }
        assert_eq!(edited, expected);
    }

    #[test]
    fn a_definition_takes_the_number_the_article_and_the_case_of_its_place() {
        let define = |markup, expected| check(markup, |mention| mention.defining, expected);
        define(
            "IPs need an SMS, and the SMS fails.",
            "Irrigation policies (IPs) need a soil moisture sensor (SMS), and the SMS fails.",
        );
        for markup in [r"We set $IP$ by \IP{} and `IP` in the UK.", "One irrigation policy (IP) wins."] {
            define(markup, markup);
        }
    }

    #[test]
    fn a_second_definition_is_shortened() {
        check("We test a soil moisture sensor (SMS).", |mention| mention.shortening, "We test an SMS.");
    }

    #[test]
    fn a_name_is_explained_where_it_is_given() {
        let giving = "We present Mossy, a valve.";
        let glossary = Glossary::of([giving, "We present Bayesian valves."]);
        assert_eq!(glossary.names_in(giving), [("Mossy".into(), true)]);
        assert_eq!(glossary.names_in("Mossy beats Bayesian valves."), [("Mossy".into(), false)]);
    }

    #[test]
    fn what_the_manuscript_never_defines_is_named() {
        assert_eq!(glossary().undefined("An SMS on a wet roof (WR) beats PVC and WRs in H2O."), ["PVC"]);
    }
}

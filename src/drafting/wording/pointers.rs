//! What ties a sentence to the text around it.

use super::stance::WORK;
use crate::text::{content_stems, regex};

/// Whether this is a whole sentence that points at nothing outside an abstract.
pub fn stands_alone(text: &str) -> bool {
    let is_whole = text.starts_with(char::is_alphabetic) && text.trim_end_matches(['"', '”', '’', ')']).ends_with('.');
    let is_balanced = [('(', ')'), ('“', '”')].iter().all(|&(a, b)| text.matches(a).count() == text.matches(b).count());
    // Text that is all in lower case, as SSN's is, has no capital to start with.
    let starts_mid_sentence = regex!(r"^\p{Ll}+\b").is_match(text) && text.contains(char::is_uppercase);
    is_whole
        && is_balanced
        && !starts_mid_sentence
        && !points_away(text)
        && !cites(text)
        && !promises_more(text)
        && !is_housekeeping(text)
}

fn points_away(text: &str) -> bool {
    regex!(&format!(
        r"(?xi)
          \b(?:(?:sub)?sections?|secs?|appendix|tables?|fig(?:ures?|s)?|theorems?|lemma|corollary|proposition|equations?|eqs?|eqn|algorithm
              |example|part|definition|assumption|footnote|step)
            \.?\s*\(?(?-i:S?\d|[A-Z]\b|[IVX]+\b)
        | \b(?:this|next|previous|following|last|first|second|third|final|these|preceding|later)\s(?:sub)?(?:sections?|figure|table)\b
        | \b(?:rest|remainder|outline|structure|organi[sz]ation|end)\sof\s(?:this|the)\s{WORK}
        | \b(?:chapters?|appendix|supplement(?:ary|al)\s(?:materials?|files?|information)|the\ssupplement|aforementioned)\b
        | ^\w+(?:\s\w+){{0,3}}:\s(?-i:[A-Z]) | [§⟨•] | https?: | \bwww\.
        | \bas\sfollows\b | \bthe\sfollowing\b | \bin\swhat\sfollows\b | \bin\sthe\ssequel\b | ^(?:below|above)\b | \b(?:above|below)\s?[,.)]
        | \b(?:the|described|discussed|mentioned|shown|given|see|noted|defined|listed|outlined|presented)\s(?:above|below|earlier|later)\b
        | \b(?:figs?|sec|eqn?|tab)\.$ | \b(?:of|in|from|to|by|see)\s\(\d{{1,2}}\)"
    ))
    .is_match(text)
}

/// Whether it guides the reader, sets up notation or thanks someone.
fn is_housekeeping(text: &str) -> bool {
    regex!(
        r"(?xi) ^(?:let|consider|suppose|assume|note|notice|recall|observe|contrast|compare|see|throughout|limitations|we\scall|given\sthat)\s
              | \b(?:denote[sd]?|(?:we|I)\s(?:start|begin|end|close|conclude)\s(?:by|with)|(?:we|I)\s(?:briefly|thank|now\sturn)|the\sreader)\b
              | \b(?:funded|sponsored)\sby\b | \bsupported\sby\s(?:the\s|a\s)?(?-i:[A-Z])  | \s[∗†]\s?(?-i:[A-Z])"
    )
    .is_match(text)
}

/// Whether it names other authors, or has a citation that was typed by hand.
fn cites(text: &str) -> bool {
    regex!(r"\b(?:et al|and co(?:lleagues|-?workers)|[Tt]he authors?)\b|\p{Lu}\p{Ll}+,? [(\[](?:19|20)\d\d|\p{Ll}, (?:19|20)\d\d[a-z]?[);\]]|\s\[[1-9]\d*(?:[,–-] ?\d+)*\]")
        .is_match(text)
}

/// Whether it opens a list that later sentences go on with, or speaks of work that is not in the paper.
fn promises_more(text: &str) -> bool {
    let list = regex!(
        r"(?xi) \b(?:two|three|four|five|several|some|following)\s(?:\w+\s){0,2}
                  (?:contributions|steps|ways|reasons|advantages|questions|parts|stages|aspects|directions|challenges|limitations
                    |drawbacks|goals|aims|respects|components|observations|issues|problems)\b[^:,;—]*$
              | \b(?:two|three|four)-?\s?fold\s?\.$"
    );
    let future = regex!(
        r"(?i)\bfuture (?:work|research|direction)|\bextensions (?:to|of) (?:this|our) work|\b(?:we|I) (?:\w+ )?(?:plan|intend|would like) to\b"
    );
    let has = |items: [&str; 2]| items.iter().any(|item| text.contains(item));
    let is_half_a_list =
        has(["1) ", "(i) "]) != has(["2) ", "(ii) "]) && regex!(r"(?:\s|\s\()(?:[12]|ii?)\) ").is_match(text);
    list.is_match(text) || future.is_match(text) || is_half_a_list
}

/// Whether the sentence needs the one before it.
pub fn leans_on_previous(text: &str) -> bool {
    let opening = regex!(
        r"(?xi) ^(?: those|that|he|she|his|her|both|either|neither|another|others?|similar|but|yet|however|further|and|or|so|instead|still|rather|again
                   | (?:in|by)\s(?:contrast|comparison|other\swords|doing\sso|so\sdoing|turn|that\s(?:case|work|study)|both\scases|each\scase|addition\sto\sthat)
                   | to\sdo\s(?:so|that) | for\s(?:example|instance) | on\sthe\s(?:other|one)\shand | on\sthe\scontrary | at\sthe\ssame\stime
                   | conversely|otherwise|alternatively|meanwhile|subsequently|afterwards|namely|since\sthen|along\sthe\sway|as\ssuch
                   | the\s(?:reason|idea|key\sidea|rest|remaining|same|other|two|three|resulting|result\sis)
                   | as\sa\s(?:consequence|corollary|by-?product) )\b
              | ^(?:(?:in|for|as|at|on)\s)?(?:the|our|a)\s(?:first|second|third|last|final|next|other)\b
              | \bthe\s(?:latter|former)\b | ^[^;:]{1,60},\s(?:however|for\sexample|for\sinstance|in\sturn|on\sthe\sother\shand),"
    );
    let pronoun =
        regex!(r"(?i)^(?:\S+ ){0,4}(?:they|them)\b|^(?:\S+ ){0,2}(?:it|its|their)\b|^[^,]{0,30}, (?:it|they)\b");
    let empty_it = regex!(
        r"(?xi) \bit\s(?:is|was|has|remains|becomes|seems|appears|can|may|would|turns)\s(?:\S+\s){0,4}?(?:that|to|whether|how|if|why|what)\b"
    );
    opening.is_match(text) || pronoun.is_match(&empty_it.replace_all(text, "so")) || has_open_demonstrative(text)
}

/// The words after an opening "The", unless the sentence goes on to say which: "The control group slept."
pub fn subject_taken_as_known(text: &str) -> Option<&str> {
    let says_which =
        regex!(r"^The (?:\S+ ){1,4}(?:of|for|between|that|which|in|to|on|from|with) |^The (?:\S+ )?\p{Lu}");
    Some(regex!(r"^The (\S+ \S+)").captures(text).filter(|_| !says_which.is_match(text))?.get(1)?.as_str())
}

/// Whether a "this", "these" or "such" has nothing in its own sentence to stand for.
fn has_open_demonstrative(text: &str) -> bool {
    let harmless = regex!(&format!(r"(?i)^(?:this (?:\S+ ){{0,3}}?{WORK}\b|such (?:as|that)\b)"));
    let whole_clause = regex!(r"^(?:\S+ ){7,}\S*(?:[;:]|, (?:and|but|yet)) ");
    regex!(r"(?i)\b(?:this|these|such)\b").find_iter(text).any(|found| {
        let (before, phrase) = text.split_at(found.start());
        let is_repeated = || {
            let said = content_stems(before);
            phrase.split(' ').skip(1).take(2).flat_map(content_stems).any(|noun| said.contains(&noun))
        };
        !harmless.is_match(phrase) && !whole_clause.is_match(before) && !is_repeated()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pointers_promises_and_fragments_do_not_stand_alone() {
        for text in [
            "Table 3 has the rates.",
            "The rates are in ⟨ref⟩.",
            "The rates are in Fig.",
            "We proceed as follows.",
            "Vale et al. agree.",
            "Vale and colleagues agree.",
            "Moss dries (Vale, 2019).",
            "We make three main contributions.",
            "We ask (1) whether moss dries.",
            "We plan to dry ferns.",
            "We start by defining dryness.",
            "Let m be a mat of moss.",
            "and so Moss dries.",
            "It has (a gap.",
            "Why?",
        ] {
            assert!(!stands_alone(text), "{text}");
        }
        for text in [
            "We give an algorithm a table to fill.",
            "mRNA decays above 40 degrees.",
            "We take two steps: (1) drying and (2) weighing.",
            "we dry moss .",
        ] {
            assert!(stands_alone(text), "{text}");
        }
    }

    #[test]
    fn a_bare_definite_subject_is_taken_as_known() {
        assert_eq!(subject_taken_as_known("The control roofs stayed dry."), Some("control roofs"));
        assert_eq!(subject_taken_as_known("The weight of a roof matters."), None);
    }

    #[test]
    fn a_pronoun_needs_its_antecedent() {
        for text in [
            "These rates vary.",
            "For example, moss dries.",
            "By applying the valve to both of these roofs, we save water.",
            "In the second stage of the pipeline, we weigh the moss.",
            "In dry summers, it fails.",
        ] {
            assert!(leans_on_previous(text), "{text}");
        }
        for text in [
            "In this randomised trial we dry moss.",
            "Thistles dry.",
            "We give the first valve for moss.",
            "It is hard to dry plants such as moss.",
            "We build valves and test these valves.",
        ] {
            assert!(!leans_on_previous(text), "{text}");
        }
    }
}

//! Which sentences read well out of their place, and the few deletions that help them to.

use crate::text::{capitalise, regex};

/// Whether this is a whole sentence that points at nothing outside an abstract.
pub fn stands_alone(text: &str) -> bool {
    let pointer = regex!(
        r"(?xi)
          \b(?:sections?|chapters?|appendix|tables?|fig(?:ures?|s)?|theorems?|lemma|corollary|proposition|equations?|eqs?|algorithm|example|part)
            \.?\s*\(?(?-i:\d|[A-Z]\b|[IVX]+\b)
        | \b(?:this|next|previous|following|last|first|second|third|final|these|preceding)\s(?:sub)?(?:sections?|chapters?|figure|table)\b
        | \b(?:rest|remainder|outline|structure)\sof\s(?:this|the)\s(?:paper|article|thesis|dissertation)
        | \bchapters?\b | ^\w+(?:\s\w+){0,3}:\s(?-i:[A-Z]) | \bas\sfollows\b | \bthe\sfollowing\b | \baforementioned\b | \bet\sal\b | § | https?: | \bwww\.
        | \b(?:the|described|discussed|mentioned|shown|given|see|noted|defined|listed)\s(?:above|below|earlier|later)\b"
    );
    let is_whole = text.starts_with(char::is_alphabetic) && text.trim_end_matches(['"', '”', '’', ')']).ends_with('.');
    let is_balanced = text.matches('(').count() == text.matches(')').count();
    // Text that is all in lower case, as SSN's is, has no capital to start with.
    let starts_mid_sentence = regex!(r"^\p{Ll}+\b").is_match(text) && text.contains(char::is_uppercase);
    is_whole && is_balanced && !starts_mid_sentence && !pointer.is_match(text)
}

/// Whether the sentence opens by referring to the one before it.
pub fn leans_on_previous(text: &str) -> bool {
    let back = regex!(
        r"(?xi) ^(?: this|these|those|that|it|its|they|their|he|she|such|both|another|the\s(?:latter|former|other)|but|yet|instead
                   | (?:in|for|with|using|to|by|from|under)\s(?:this|these|such|that|contrast|other\swords|doing\sso)
                   | for\s(?:example|instance) | on\sthe\sother\shand | conversely | otherwise | second(?:ly)? | third(?:ly)? )\b"
    );
    let own_work = regex!(
        r"(?xi) ^(?:(?:in|for|with)\s)? (?: this\s(?:\w+\s)?(?:paper|work|study|article|thesis|dissertation|trial|report|note|review)
                                          | it\s(?:is|has\sbeen|remains)\s(?:well\s)?(?:known|unclear|unknown|shown)\b )"
    );
    let text = without_connective(text);
    let of_others = regex!(r"(?i)^(?:\S+\s){0,5}(?:they|the\sauthors)\b");
    (back.is_match(&text) && !own_work.is_match(&text)) || of_others.is_match(&text)
}

/// The sentence without an opening word that only links it to the one before. Negations and hedges are never such words.
pub fn without_connective(text: &str) -> String {
    let connective = regex!(
        r"(?x) ^(?: (?: However|Moreover|Furthermore|Further|Additionally|In\saddition|Also|Besides|Thus|Therefore|Hence|Consequently
                      | Accordingly|As\sa\sresult|Finally|Lastly|First(?:ly)?|Next|Then|Specifically|More\s(?:specifically|precisely)
                      | In\sparticular|Indeed|In\sfact|Nevertheless|Nonetheless|Similarly|Likewise|To\sthis\send
                      | In\s(?:conclusion|summary)|To\s(?:conclude|summari[sz]e) ) ,
                  | Thus|Therefore|Hence|Moreover|Furthermore ) \s+"
    );
    match connective.find(text).map(|found| &text[found.end()..]) {
        // "mRNA" keeps its case.
        Some(rest) if regex!(r"^\p{Ll}+\b").is_match(rest) => capitalise(rest),
        Some(rest) => rest.to_owned(),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pointers_and_fragments_do_not_stand_alone() {
        for text in [
            "Table 3 has the rates.",
            "We proceed as follows.",
            "Vale et al. agree.",
            "and so Moss dries.",
            "It has (a gap.",
            "Why?",
        ] {
            assert!(!stands_alone(text), "{text}");
        }
        for text in ["We give an algorithm a table to fill.", "mRNA decays above 40 degrees.", "we dry moss ."] {
            assert!(stands_alone(text), "{text}");
        }
    }

    #[test]
    fn a_pronoun_needs_its_antecedent() {
        assert!(leans_on_previous("However, these rates vary.") && leans_on_previous("For example, moss dries."));
        assert!(!leans_on_previous("In this thesis we dry moss.") && !leans_on_previous("Thistles dry."));
    }

    #[test]
    fn only_a_linking_word_is_dropped() {
        assert_eq!(without_connective("However, moss does not dry."), "Moss does not dry.");
        assert_eq!(without_connective("Thus mRNA decays."), "mRNA decays.");
        assert_eq!(without_connective("However fast it dries, it lives."), "However fast it dries, it lives.");
    }
}

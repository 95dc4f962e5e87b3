//! SSN's text, which can be tokenised and has placeholders, as a person would read it.

use super::{capitalise, regex};

/// Only spaces, placeholders and the first letter change, so the words are still the paper's own.
pub fn readable(sentence: &str, is_tokenised: bool) -> String {
    let text =
        regex!(r"@ ?(?:inline|display)form\d*|@xmath\d*|(?:INLINE|DISPLAY)FORM\d+").replace_all(sentence, "⟨formula⟩");
    let text = regex!(r"@xcite|@cite\d*|BIBREF\d+").replace_all(&text, "⟨citation⟩");
    if !is_tokenised {
        return text.into_owned();
    }
    let signs =
        [("-lrb-", "("), ("-rrb-", ")"), ("-lsb-", "["), ("-rsb-", "]"), ("`` ", "“"), (" ''", "”"), (" - ", "-")];
    let text = signs.iter().fold(text.into_owned(), |text, (token, sign)| text.replace(token, sign));
    capitalise(&regex!(r" ([.,;:?!%)\]]|n't\b|'(?:s|re|ve|ll|d)\b)|([(\[]) ").replace_all(&text, "$1$2"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_are_joined_and_placeholders_named() {
        let tokenised = "moss does n't dry ( at @inlineform1 , 5 % ) on roof - tops @xcite .";
        assert_eq!(readable(tokenised, true), "Moss doesn't dry (at ⟨formula⟩, 5%) on roof-tops ⟨citation⟩.");
        assert_eq!(readable("a gap , as printed .", false), "a gap , as printed .");
    }
}

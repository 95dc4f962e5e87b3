//! How text is cut into the tokens that a set of weights was trained on.

use crate::text::{self, regex};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tokeniser {
    /// [`text::tokens`], for the built-in weights.
    Own,
    /// SSN's text was cut by spaCy, which can be set to split "rain-fed" or to keep it. The vocabulary shows which.
    Ssn { keeps_hyphens: bool },
}

impl Tokeniser {
    pub fn of_ssn(vocabulary: &[String]) -> Self {
        let compounds = vocabulary.iter().filter(|word| regex!(r"^\p{L}+-\p{L}").is_match(word)).count();
        Self::Ssn { keeps_hyphens: 200 * compounds > vocabulary.len() }
    }

    pub fn tokens(self, text: &str) -> Vec<String> {
        let Self::Ssn { keeps_hyphens } = self else { return text::tokens(text) };
        let is_tokenised = !text.contains(char::is_uppercase) && regex!(r" [.,](?: |$)").is_match(text);
        let token = match (is_tokenised, keeps_hyphens) {
            (true, _) => return text.split_whitespace().map(String::from).collect(),
            (_, true) => regex!(r"\d+(?:[.,]\d+)+|(?:\p{L}\.){2,}|n't|'s\b|@?\w+(?:-\w+)*|\S"),
            (_, false) => regex!(r"\d+(?:[.,]\d+)+|(?:\p{L}\.){2,}|n't|'s\b|\p{L}+-\d+\b|@?\w+|\S"),
        };
        let text = text.to_lowercase().replace('’', "'").replace("n't", " n't");
        token.find_iter(&text).map(|token| token.as_str().to_owned()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(vocabulary: [&str; 2], text: &str) -> String {
        Tokeniser::of_ssn(&vocabulary.map(String::from)).tokens(text).join("|")
    }

    #[test]
    fn the_vocabulary_decides_about_hyphens() {
        let text = "Rain-fed moss, e.g. Vale's M-2, doesn’t dry.";
        assert_eq!(cut(["moss", "well-known"], text), "rain-fed|moss|,|e.g.|vale|'s|m-2|,|does|n't|dry|.");
        assert_eq!(cut(["moss", "-"], text), "rain|-|fed|moss|,|e.g.|vale|'s|m-2|,|does|n't|dry|.");
    }

    #[test]
    fn ssns_own_text_is_cut_at_spaces_alone() {
        assert_eq!(cut(["moss", "-"], "rain-fed -lrb- @inlineform1 w/o ."), "rain-fed|-lrb-|@inlineform1|w/o|.");
    }
}

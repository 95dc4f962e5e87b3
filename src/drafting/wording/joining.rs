//! Two short sentences with one subject, as one.

use crate::text::regex;

const MOST_WORDS: usize = 32;

/// "We dry moss. We also weigh it." as "We dry moss, and also weigh it."
///
/// The first must be one plain clause, so that the second's verb cannot be read as part of anything else in it.
pub fn joined(first: &str, second: &str) -> Option<String> {
    let [clause, subject] = regex!(r"^((We|I) [^,;:]+)\.$").captures(first)?.extract().1;
    let rest = second.strip_prefix(subject)?.strip_prefix(' ')?;
    let has_inner_clause =
        regex!(r"\b(?:and|but|that|which|who|when|where|whether|if|how|not|no|never|cannot)\b|n['’]t").is_match(clause);
    let whole = format!("{clause}, and {rest}");
    (!has_inner_clause && !rest.contains(", and ") && whole.split(' ').count() <= MOST_WORDS).then_some(whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_clauses_of_one_subject_are_joined() {
        assert_eq!(joined("We dry moss.", "We also weigh it.").unwrap(), "We dry moss, and also weigh it.");
        for (first, second) in [
            ("We show that ferns dry moss.", "We weigh it."),
            ("We do not dry moss.", "We weigh it."),
            ("We dry moss.", "Wet moss is heavy."),
            ("We dry moss.", "I weigh it."),
        ] {
            assert_eq!(joined(first, second), None);
        }
    }
}

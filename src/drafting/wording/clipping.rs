//! The parts of a sentence that only add to it, which a draft can leave out to make room.

use crate::text::regex;

/// A shorter rest says too little, and may be no clause.
const FEWEST_WORDS: usize = 9;

/// The sentence without its remarks in brackets and its last clause, but for those that limit it, or give a figure or a name.
pub fn clipped(sentence: &str) -> Option<String> {
    let remark = regex!(r" \(\p{Ll}[\p{L}\s,./-]{5,}\)");
    let last_clause = regex!(
        r"(?x) (?: ,\s (?: which | such\sas | including | e\.g\.,? | i\.e\.,? | namely | especially | thus | thereby | and\swe
                         | (?:allow|enabl|lead|mak|result|provid|yield|suggest|indicat|show|demonstrat|achiev)ing )
                 | ; )
               \s [^,;(){}$*_]+ \.$"
    );
    let matters = regex!(
        r"(?i)\d\.\d|%|\b(?:not?|only|but|however|although|yet|if|unless|except|when|under|assum\w+|may|might|call(?:ed)?|refer\w*|named?|dub)\b"
    );
    let kept = |part: &regex::Captures, end: &str| if matters.is_match(&part[0]) { &part[0] } else { end }.to_owned();
    let bare = remark.replace_all(sentence, |part: &regex::Captures| kept(part, ""));
    let rest = last_clause.replace(&bare, |part: &regex::Captures| kept(part, "."));
    let is_a_list = [";", ", which"].iter().any(|joint| bare.matches(joint).count() > 1);
    (rest != sentence && !is_a_list && rest.split(' ').count() >= FEWEST_WORDS).then(|| rest.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLAUSE: &str = "A saturated mat of moss dries in three days of sun";

    #[test]
    fn what_only_adds_can_go() {
        for more in [", which saves water", ", thus making room for rain", "; ferns wilt", " (a common case)"] {
            assert_eq!(clipped(&format!("{CLAUSE}{more}.")), Some(format!("{CLAUSE}.")), "{more}");
        }
    }

    #[test]
    fn limits_figures_names_and_lists_stay() {
        for more in [
            ", which is not significant",
            "; however that is rare",
            " (only in July)",
            ", achieving 62% retention",
            ", which we call crisping",
            ", where $d$ is the day",
            "; ferns in four; grass in five",
            ", which is quick, and in nine of shade, which is slow",
        ] {
            assert_eq!(clipped(&format!("{CLAUSE}{more}.")), None, "{more}");
        }
        assert_eq!(clipped("We dry moss, which saves water."), None);
    }
}

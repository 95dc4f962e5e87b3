//! The deletions that free a sentence from its place. Each takes a fixed phrase, so never a negation or a hedge.
//!
//! They read plain text and markup alike. In both, a cross-reference stands as `⟨ref⟩`.

use regex::Regex;

use super::clipping::clipped;
use crate::text::{capitalise, regex};

/// "Table 2", "Figs. 1B and S3", "⟨ref⟩".
const LABEL: &str = r"(?x:
    (?: (?:(?:supplementary|online)\s)?
        (?:(?:sub)?sections?|secs?|chapters?|appendix|tables?|fig(?:ure)?s?|theorems?|lemma|corollary|proposition|equations?|eqs?|algorithm|§)
        \.?[\s~]* (?:⟨ref⟩|(?-i:S?\d+(?:\.\d+)*[A-Za-z]?|[A-Z](?:\.\d+)*|[IVX]+)\b)
      | ⟨ref⟩ )
    (?: (?:[,;–-]|,?[\s~]and)[\s~]* (?:⟨ref⟩|(?-i:S?\d+(?:\.\d+)*[A-Za-z]?|[A-Z])\b) )* )";

#[derive(Debug, PartialEq, Eq)]
pub struct Trimmed {
    /// The sentence as it can stand after any other.
    pub alone: String,
    /// With its "However," or "Thus,", as it can stand after the sentence that it followed.
    pub linked: Option<String>,
}

impl Trimmed {
    pub fn of(sentence: &str) -> Self {
        let whole = in_the_present(&without(sentence, &[aside(), examples(), bullet(), sequence(), signpost()]));
        let is_of_time = regex!(r"(?i)^thus far").is_match(&whole);
        let links = [link(), inner_link(), motive()];
        if is_of_time || !links.iter().any(|link| link.is_match(&whole)) {
            return Self { alone: whole, linked: None };
        }
        Self { alone: without(&without(&whole, &links), &[signpost()]), linked: Some(whole) }
    }

    /// `None` if it has nothing to spare.
    pub fn clipped(&self) -> Option<Self> {
        Some(Self { alone: clipped(&self.alone)?, linked: self.linked.as_deref().and_then(clipped) })
    }
}

/// A conclusion's "We have presented" as an abstract's "We present", unless another verb depends on that tense.
fn in_the_present(sentence: &str) -> String {
    let looks_back = regex!(r"\b([Ww]e|I) (?:have )?(?:(present|develop)ed|(propose|introduce|describe)d|(show)n)\b");
    let tells_what_was_done = regex!(r"\b(?:[Ww]e|I) (?:developed|introduced)\b|\b(?:19|20)\d\d\b");
    let goes_on =
        regex!(r"(?:,|\b(?:and|but|then)) (?:\w+ly |also |have )?(?:\w+ed|shown|found|made|given|built|gave)\b");
    let is_of_other_work = regex!(r"(?i)\b(?:previous|earlier|prior|recent|elsewhere|already)");
    match looks_back.find(sentence).filter(|_| !tells_what_was_done.is_match(sentence)) {
        Some(verb) if !goes_on.is_match(&sentence[verb.end()..]) && !is_of_other_work.is_match(sentence) => {
            looks_back.replace(sentence, "$1 $2$3$4").into()
        }
        _ => sentence.into(),
    }
}

/// Deletes what each pattern matches, but for its groups. The rest opens with a capital if the sentence did.
pub(super) fn without(sentence: &str, patterns: &[&Regex]) -> String {
    let rest = patterns.iter().fold(sentence.to_owned(), |rest, pattern| pattern.replace_all(&rest, "$1$2$3").into());
    // "mRNA" and "p53" keep their case.
    let needs_capital = regex!(r"^(?:a|\p{Ll}{2,})\b").is_match(&rest) && !sentence.starts_with(char::is_lowercase);
    if needs_capital { capitalise(&rest) } else { rest }
}

/// A bracket or a phrase that only points, or the number of a list's next item.
fn aside() -> &'static Regex {
    regex!(&format!(
        r"(?xi) [\s~]* \( (?: (?:see|also|cf\.|e\.g\.|in|and|[\s~,;])* {LABEL} )+ (?:\sfor\s(?:more\s|further\s)?details)? \)
              | ,?\sas\s(?:shown|seen|described|discussed|illustrated)\sin\s{LABEL} (\.$)
              | (\bresult),\s{LABEL}, | (\p{{Ll}}\.)\s\d\.$"
    ))
}

/// A bracket that gives examples, with no bracket inside it.
fn examples() -> &'static Regex {
    regex!(
        r"(?x) [\s~]+ \( (?:\\\w+\{|[*_])? (?:e\.g|\\eg|for\sexample|for\sinstance|such\sas)\b (?:[^()$]|\$[^$()]*\$)* \)"
    )
}

/// What opens an item of a list.
fn bullet() -> &'static Regex {
    regex!(
        r"(?x) ^(?:(?:Our|The)\s(?:\w+\s){0,2}contributions\s[\w\s-]{1,50}:\s)? (?:(?:•|\(?(?:\d|i{1,3})\))\s)? (\p{Lu})"
    )
}

/// "Finally,"
fn sequence() -> &'static Regex {
    regex!(
        r"(?xi) ^(?: (?:first|second|third|fourth|last)(?:ly)? | finally | next | then | also | besides | further | indeed | in\sfact
                   | in\s(?:conclusion|summary|short|sum) | to\s(?:conclude|summari[sz]e|sum\sup) ) \s?,\s"
    )
}

/// "In Section 3,"
fn signpost() -> &'static Regex {
    regex!(&format!(
        r"(?xi) ^(?: (?:in|as\s(?:shown|seen|described|discussed|illustrated)\sin) \s (?:{LABEL}|this\s(?:(?:sub)?section|chapter))
                     (?:\s?,\s|\s(we\s|I\s))
                   | {LABEL} \sshows?\sthat\s
                   | as\s(?:mentioned|noted|discussed|described)\s(?:above|earlier|before),\s )"
    ))
}

/// "However,"
fn link() -> &'static Regex {
    regex!(
        r"(?xi) ^(?: (?: however | nevertheless | nonetheless | unfortunately | additionally | in\saddition | similarly | likewise
                       | consequently | accordingly | as\sa\sresult | to\sthis\send | (?:more\s)?(?:specifically|precisely)
                       | in\sparticular ) \s?,
                   | (?:thus|therefore|hence|moreover|furthermore) (?:\s?,)? ) \s"
    )
}

/// "To address this issue,". Only before the authors' own step, which is as true without its motive.
fn motive() -> &'static Regex {
    regex!(
        r"(?xi) ^(?: (?: to\s(?:address|overcome|tackle|solve|resolve|fill|bridge|close|answer|remedy|mitigate|alleviate|achieve|test|do)
                       | (?:motivated|inspired)\sby | (?:building|based)\s(?:up)?on | in\s(?:light|view)\sof | towards? )
                     \s(?:this|these|so)(?:\s[\w-]+){0,3}
                   | for\sthis\s(?:purpose|reason) | with\sthis\sin\smind | instead | in\scontrast ) ,?\s ((?:we|I|here|(?:in\s)?this\s(?:paper|work|study))\b)"
    )
}

/// "In summer, however, moss", "Moss can, however, dry", "We therefore".
fn inner_link() -> &'static Regex {
    regex!(
        r"(?x) ^((?:In|On|At|For|With|When|If|To)\s[^,;]{1,80},)\s(?:however|therefore),
             | ^([^,;]{1,80}),\s(?:however|therefore), | ^((?:Here,?\sw|W)e)\s(?:therefore|thus)\b"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_and_signposts_go() {
        for (sentence, alone) in [
            ("However, moss does not dry.", "Moss does not dry."),
            ("Thus mRNA decays.", "mRNA decays."),
            ("Finally, in Section~⟨ref⟩ we dry moss.", "We dry moss."),
            ("Table 2 shows that moss may dry.", "Moss may dry."),
            ("Moss dries (see Figs. 1B and S3; ⟨ref⟩) in days~(⟨ref⟩).", "Moss dries in days."),
            ("To address this issue, we dry moss, as shown in Fig. 2.", "We dry moss."),
            ("Our contributions are as follows: • We dry moss. 2.", "We dry moss."),
            ("Our main result, Theorem 2, is tight.", "Our main result is tight."),
            ("Plants (e.g., moss) dry.", "Plants dry."),
            (r"Rates~(\emph{e.g.} $r_1$) vary.", "Rates vary."),
            ("We have presented a valve.", "We present a valve."),
            ("Moss can, however, dry.", "Moss can dry."),
            ("In summer, however, moss dries.", "In summer, moss dries."),
            ("however , moss dries .", "moss dries ."),
        ] {
            assert_eq!(Trimmed::of(sentence).alone, alone);
        }
        assert_eq!(Trimmed::of("However, it lives (Table 1).").linked.unwrap(), "However, it lives.");
    }

    #[test]
    fn hedges_and_negations_stay() {
        for sentence in [
            "However fast it dries, it lives.",
            "Thus far, no moss has died.",
            "Table 2 suggests that moss dries.",
            "Moss dries faster (not significant; Table 2).",
            "Perhaps, moss dries.",
            "In 2011 we presented a valve.",
            "We introduced a delay of twelve hours.",
            "Rates (e.g. those in $[0, 1)$) vary.",
            "We have presented a valve and shown its use.",
            "In earlier work we proposed a valve.",
            "With these settings, we dry moss.",
            "In Table 2 and in no other, moss dries.",
        ] {
            assert_eq!(Trimmed::of(sentence), Trimmed { alone: sentence.into(), linked: None });
        }
    }
}

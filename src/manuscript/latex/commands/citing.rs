//! The citing commands of natbib, biblatex and its styles, and of the other packages for references.

use std::sync::LazyLock;

use fnv::FnvHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Citing {
    /// The signature of the arguments before each group of keys.
    pub before: &'static str,
    pub after: &'static str,
    /// The most groups of keys that it takes. `\cites` takes any number.
    pub groups: usize,
    pub prints: Prints,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prints {
    Nothing,
    Mark,
    Words,
}

const MARKS: &str = "cite citep citealp citeyearpar parencite footcite footcitetext smartcite supercite autocite footfullcite notecite pnotecite \
    fnotecite citeNP shortciteNP fullciteNP maskcite maskcitep maskciteNP maskshortcite maskfullcite citepalias mcite mparencite mautocite mfootcite msupercite upcite citenum \
    ycite ycites footciteref cfcite footcitep footcitet footcitealp footcitealt footciteauthor footciteyear footcitetitle footcitetitleonly \
    citenotitle footcitenotitle shortcitep shortcitealp citepns parenfullcite headlessparencite inparencite idemcite footidemcite \
    foottextcite pagescite yearpagescite mfootcitetext citesuper supcite parcite";
const WORDS: &str = "citet citealt citeauthor citefullauthor citeyear citetalias textcite citetitle citedate citeurl fullcite bibentry newcite \
    shortcite namecite citeposs citepos posscite possessivecite citeasnoun citeA citeN citeANP citeauthorNP citeyearNP citeauthort citeauthorp \
    shortciteA shortciteN shortciteANP shortciteauthor shortciteauthorNP fullciteA fullciteauthor fullciteauthorNP maskciteA maskcitet \
    maskciteauthor maskciteyear nptextcite citeonline onlinecite citen inlinecite ocite yrcite gentextcite mtextcite \
    citeauthoronline citeauthory ocites fullocite citetitleonly shortcitet shortcitealt citetns citealn posscitet posscitealt possciteauthor \
    possciteA yearcite authornumcite headlesscite headlessfullcite surnamecite shorthandcite shortrefcite shorthandrefcite shortformcite \
    citejournal citeincite citeincitef fullciteincite citetitleyear citeauthoryearpar textciteauthor maskciteauthorNP maskciteyearNP";
const MULTIPLE: &str = "cites parencites footcites footcitetexts smartcites supercites autocites textcites \
    gentextcites nptextcites posscites headlesscites headlessfullcites surnamecites idemcites foottextcites shortformcites";

#[derive(Clone, Copy, PartialEq)]
enum Listed {
    Mark,
    Words,
    Multiple,
}

static LISTED: LazyLock<FnvHashMap<&str, Listed>> = LazyLock::new(|| {
    let lists = [(MARKS, Listed::Mark), (WORDS, Listed::Words), (MULTIPLE, Listed::Multiple)];
    lists.into_iter().flat_map(|(names, list)| names.split_whitespace().map(move |name| (name, list))).collect()
});

impl Citing {
    pub const PLAIN: Self = Self { before: "oo", after: "", groups: 1, prints: Prints::Mark };
    pub const SILENT: Self = Self { prints: Prints::Nothing, ..Self::PLAIN };
    pub const MULTIPLE: Self = Self { groups: usize::MAX, ..Self::PLAIN };

    pub fn of(name: &str) -> Option<Self> {
        if !(name.contains("ite") || name.contains("cquote") || name.contains("pud") || name == "bibentry") {
            return None;
        }
        // Most have a capitalised twin for the start of a sentence.
        let (first, rest) = name.split_at_checked(1)?;
        let name = first.to_lowercase() + rest;
        let name = name.as_str();
        let listed = LISTED.get(name);
        let prints = if listed == Some(&Listed::Words) || matches!(name, "textcites" | "tvolcite" | "tvolcites") {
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
            _ if listed == Some(&Listed::Multiple) => Self { groups: usize::MAX, ..plain },
            _ if listed.is_some() => plain,
            _ if volume => Self { before: "omo", groups: if name.ends_with('s') { usize::MAX } else { 1 }, ..plain },
            "nocite" | "nocitemeta" | "masknocite" | "othercites" | "bstctlcite" => {
                Self { prints: Prints::Nothing, ..plain }
            }
            "citefield" | "citelist" | "citename" => Self { after: "og", prints: Prints::Words, ..plain },
            "apud" => Self { groups: 2, ..plain },
            "apudonline" | "textapud" => Self { groups: 2, prints: Prints::Words, ..plain },
            "pgcitep" | "seccitep" | "citeaffixed" => Self { after: "g", ..plain },
            "pgcitet" | "pgcitealt" | "pgposscitet" | "seccitet" | "seccitealt" | "secposscitet" => {
                Self { after: "g", prints: Prints::Words, ..plain }
            }
            "textcquote" | "blockcquote" => Self { after: "o", prints: Prints::Words, ..plain },
            "foreigntextcquote" | "foreignblockcquote" | "hyphentextcquote" | "hyphenblockcquote"
            | "hybridblockcquote" => Self { before: "moo", after: "o", prints: Prints::Words, ..plain },
            _ => return None,
        })
    }
}

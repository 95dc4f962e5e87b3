//! From what an entry says of a work to the paper that it means.

use std::cmp::Reverse;
use std::collections::HashSet;

use anyhow::Result;
use itertools::Itertools;

use super::{Graph, OtherWork, Paper, PaperId, without_stamp};
use crate::bibliography::{Entry, Identifier, spelling, without_initials};
use crate::text::{content_stems, fold, fold_unspaced, regex};

/// A preprint and its published version can be this many years apart.
const PREPRINT_YEARS: i32 = 2;
/// A shorter title ("Deep learning") may be that of many works.
const DISTINCTIVE_WORDS: usize = 3;

/// What is known of a cited work.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Work {
    pub identifiers: Vec<Identifier>,
    pub title: String,
    pub family_names: Vec<String>,
    pub year: Option<i32>,
}

#[derive(Debug)]
pub enum Resolution {
    Found(Box<Paper>),
    Doubtful(Doubt),
    Absent,
}

/// A paper comes close, but may be another work.
#[derive(Debug)]
pub struct Doubt {
    pub why: String,
    /// The paper that has the work's title, without its text.
    pub namesake: Option<Box<Paper>>,
}

impl From<String> for Doubt {
    fn from(why: String) -> Self {
        Self { why, namesake: None }
    }
}

impl Resolution {
    pub fn paper(&self) -> Option<&Paper> {
        match self {
            Self::Found(paper) => Some(paper),
            _ => None,
        }
    }
}

/// What is left of a title without case, accents, punctuation and spaces. The store keeps it.
fn title_key(title: &str) -> Option<String> {
    let title = without_stamp(title).unwrap_or(title);
    // "C++" is not "C".
    let letters = fold_unspaced(&title.replace("++", "plusplus").replace('#', "sharp"));
    (!letters.is_empty()).then(|| format!("title:{letters}"))
}

impl Work {
    pub fn of_entry(entry: &Entry) -> Self {
        let family_names = entry.authors.iter().map(|name| name.family.clone()).collect();
        Self { identifiers: entry.identifiers.clone(), title: entry.title.clone(), family_names, year: entry.year }
    }

    pub fn of_paper(paper: &Paper) -> Self {
        let family =
            |name: &String| without_initials(name.split(',').next()?).split_whitespace().next_back().map(String::from);
        let family_names = paper.authors.iter().filter_map(family).collect();
        Self { identifiers: paper.identifiers(), title: paper.title.clone(), family_names, year: paper.year }
    }

    /// What the store finds it by: its identifiers and its title.
    pub fn names(&self) -> Vec<String> {
        self.identifiers.iter().map(ToString::to_string).chain(title_key(&self.title)).collect()
    }

    pub(super) fn is_by_authors_of(&self, paper: &Paper) -> bool {
        authors_agree(self, paper) == Some(true)
    }

    /// Whether a paper that has one of its identifiers is the work. A mistyped DOI is another work's.
    pub fn accepts_by_identifier(&self, paper: &Paper) -> bool {
        let numbers = |title: &str| {
            fold(title)
                .split(' ')
                .filter(|word| regex!(r"^(?:\d+|[ivx]+)$").is_match(word))
                .map(String::from)
                .collect::<HashSet<_>>()
        };
        let (ours, theirs) = (numbers(&self.title), numbers(&paper.title));
        let is_another_part = !ours.is_empty() && !theirs.is_empty() && ours.is_disjoint(&theirs);
        let their_words = content_stems(&paper.title);
        let shares_a_word = content_stems(&self.title).iter().any(|word| their_words.contains(word));
        let is_retitled =
            shares_a_word && same_first_author(self, paper) && years_apart(self, paper).is_none_or(|years| years <= 1);
        let is_alike = titles_overlap(self, paper) != Some(false) && authors_agree(self, paper) != Some(false);
        same_title(self, paper) || (!is_another_part && (is_alike || is_retitled))
    }

    pub fn has_other_doi(&self, paper: &Paper) -> bool {
        other_doi(self, paper).is_some()
    }

    /// Whether a paper that a search gave is the work.
    pub fn accepts_by_title(&self, paper: &Paper) -> bool {
        same_title(self, paper) && objection(self, paper).is_none()
    }
}

impl Graph {
    /// Finds the work by an identifier, or else by its exact title: one a word away is another paper.
    pub fn resolve(&self, work: &Work) -> Result<Resolution> {
        let (identified, other_works) = self.identified(work)?;
        let mut doubt = other_works.first().map(|OtherWork { identifier, title }| {
            Doubt::from(format!("{identifier} belongs to a paper whose title is “{title}”"))
        });
        let mut titled = Vec::new();
        for paper in title_key(&work.title).map_or(Ok(Vec::new()), |key| self.named(&key))? {
            match objection(work, &paper) {
                Some(objection) => {
                    let why = format!("{} has this title, but {objection}", paper.id);
                    doubt = Some(Doubt { why, namesake: Some(paper.without_text().into()) });
                }
                None => titled.push(paper),
            }
        }
        let distance = |paper: &&Paper| {
            (years_apart(work, paper).unwrap_or(1), !same_first_author(work, paper), Reverse(paper.quality()))
        };
        let closest = match identified.iter().min_by_key(|paper| Reverse(paper.quality())) {
            Some(paper) => vec![paper],
            None => without_copies(work, titled.iter().min_set_by_key(distance)),
        };
        Ok(match closest[..] {
            [] => doubt.map_or(Resolution::Absent, Resolution::Doubtful),
            [paper] => Resolution::Found(with_best_text(paper, &titled).into()),
            _ => Resolution::Doubtful(
                format!("{} have the same title", closest.iter().map(|paper| &paper.id).join(" and ")).into(),
            ),
        })
    }

    /// The papers that have one of the work's identifiers: those that are the work, and those that are not.
    pub(super) fn identified(&self, work: &Work) -> Result<(Vec<Paper>, Vec<OtherWork>)> {
        let (mut own, mut others) = (Vec::new(), Vec::new());
        for identifier in &work.identifiers {
            for paper in self.named(&identifier.to_string())? {
                if work.accepts_by_identifier(&paper) {
                    own.push(paper);
                } else {
                    others.push(OtherWork { identifier: identifier.clone(), title: paper.title });
                }
            }
        }
        Ok((own, others))
    }

    /// The paper that a printed reference means, by an identifier in it or by a part of it that is a title.
    pub fn resolve_reference(&self, reference: &str) -> Result<Option<PaperId>> {
        let parts =
            regex!(r#"[.?] |[“”"]"#).split(reference).filter(|part| content_stems(part).len() >= DISTINCTIVE_WORDS);
        for name in Identifier::find_in(reference).iter().map(ToString::to_string).chain(parts.filter_map(title_key)) {
            if let [paper] = &self.named(&name)?[..] {
                return Ok(Some(paper.id.clone()));
            }
        }
        Ok(None)
    }
}

/// Papers that fit equally well, less those that are plainly a second record of another of them.
fn without_copies<'a>(work: &Work, mut tied: Vec<&'a Paper>) -> Vec<&'a Paper> {
    tied.sort_by_key(|paper| paper.has_id_by_content());
    let Some(&first) = tied.first() else { return tied };
    let agrees = |other: &Paper| {
        same_first_author(work, other) && other.year == first.year && !Work::of_paper(first).has_other_doi(other)
    };
    tied.retain(|other| other.id == first.id || !(other.has_id_by_content() || agrees(other)));
    tied
}

/// The paper with the text of another record of its title, if that is better and is surely of the same work.
fn with_best_text(paper: &Paper, titled: &[Paper]) -> Paper {
    let is_same_work = |other: &&Paper| {
        other.id != paper.id
            && !Work::of_paper(paper).has_other_doi(other)
            && other.year.zip(paper.year).is_none_or(|(a, b)| a == b)
    };
    let mut best = paper.clone();
    if let Ok(other) = titled.iter().filter(is_same_work).exactly_one() {
        best.absorb(other.clone());
    }
    best
}

/// Why a paper with the work's title may still be another work.
fn objection(work: &Work, paper: &Paper) -> Option<String> {
    let authors = authors_agree(work, paper);
    let years = years_apart(work, paper);
    let is_short = content_stems(&work.title).len() < DISTINCTIVE_WORDS;
    if authors == Some(false) {
        Some(format!("it is by {}", paper.authors.join(", ")))
    } else if years > Some(if authors.is_some() { PREPRINT_YEARS } else { 1 }) {
        paper.year.map(|year| format!("it is from {year}"))
    } else if let Some(doi) =
        other_doi(work, paper).filter(|_| !(same_first_author(work, paper) && years == Some(0) && !is_short))
    {
        Some(format!("it has the DOI {doi}"))
    } else if authors.is_some() && is_short && !same_first_author(work, paper) {
        Some(format!("the title is short and it is by {}", paper.authors.join(", ")))
    } else if authors.is_none() && content_stems(&work.title).len() < DISTINCTIVE_WORDS - usize::from(years == Some(0))
    {
        Some("the title is short and there are no authors to compare".into())
    } else {
        None
    }
}

/// The paper's DOI, if the work has a different one. A preprint's DOI differs from its paper's as a matter of course.
fn other_doi(work: &Work, paper: &Paper) -> Option<String> {
    let published = |identifiers: &[Identifier]| {
        let doi = |identifier: &Identifier| match identifier {
            Identifier::Doi(doi) if !identifier.is_of_preprint() => Some(doi.clone()),
            _ => None,
        };
        identifiers.iter().filter_map(doi).collect_vec()
    };
    let (ours, theirs) = (published(&work.identifiers), published(&paper.identifiers()));
    theirs.first().filter(|_| !ours.is_empty() && !ours.iter().any(|doi| theirs.contains(doi))).cloned()
}

fn same_title(work: &Work, paper: &Paper) -> bool {
    title_key(&work.title).is_some_and(|key| Some(key) == title_key(&paper.title))
}

fn years_apart(work: &Work, paper: &Paper) -> Option<i32> {
    Some((work.year? - paper.year?).abs())
}

/// Whether half of the shorter list of authors is in the other, if both are known.
fn authors_agree(work: &Work, paper: &Paper) -> Option<bool> {
    let shorter = work.family_names.len().min(paper.authors.len());
    let shared = work.family_names.iter().filter(|family| paper.authors.iter().any(|name| is_named(name, family)));
    (shorter > 0).then(|| 2 * shared.count() >= shorter)
}

fn same_first_author(work: &Work, paper: &Paper) -> bool {
    paper.authors.first().zip(work.family_names.first()).is_some_and(|(name, family)| is_named(name, family))
}

fn is_named(full_name: &str, family: &str) -> bool {
    let (before_comma, has_comma) =
        (spelling(full_name.split(',').next().unwrap_or_default()), full_name.contains(','));
    // The first word is a given name, as in "Li Chen", unless it is all there is, or a comma or initials follow.
    let given = usize::from(!has_comma && without_initials(full_name) == full_name && full_name.trim().contains(' '));
    spelling(family).rsplit(' ').next().is_some_and(|family| before_comma.split(' ').skip(given).contains(family))
}

/// Whether the titles share half of the shorter one's words, if both are known.
fn titles_overlap(work: &Work, paper: &Paper) -> Option<bool> {
    let [ours, theirs] =
        [&work.title, &paper.title].map(|title| content_stems(title).into_iter().collect::<HashSet<_>>());
    let shorter = ours.len().min(theirs.len());
    (shorter > 0).then(|| 2 * ours.intersection(&theirs).count() >= shorter)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Resolves against invented papers.
    fn resolve(title: &str, family: &str, year: i32, doi: &str) -> String {
        let graph = Graph::of([
            json!({"paper_id": "moss", "title": "Drying Rates of Roof-Top Moss.", "authors": ["Ina Müller"], "year": 2019, "doi": "10.5555/moss"}),
            json!({"paper_id": "short", "title": "Lichens"}),
            json!({"paper_id": "talk", "title": "Counting spores by sound", "year": 2010}),
            json!({"paper_id": "journal", "title": "Counting Spores by Sound", "year": 2012}),
        ]);
        let family_names = family.split_terminator(',').map(String::from).collect();
        match graph
            .resolve(&Work {
                identifiers: Identifier::find_in(doi),
                title: title.into(),
                family_names,
                year: Some(year),
            })
            .unwrap()
        {
            Resolution::Found(paper) => paper.id.0,
            Resolution::Doubtful(doubt) => format!("doubtful: {}", doubt.why),
            Resolution::Absent => "absent".into(),
        }
    }

    #[test]
    fn an_identifier_decides_unless_it_is_plainly_of_another_work() {
        assert_eq!(resolve("Moss drying", "", 1990, "https://doi.org/10.5555/MOSS"), "moss");
        assert!(
            resolve("Tidal power", "Vale", 2019, "10.5555/moss")
                .starts_with("doubtful: doi:10.5555/moss belongs to a paper")
        );
    }

    #[test]
    fn a_title_is_checked_against_authors_and_year() {
        let title = "Drying rates of rooftop moss";
        assert_eq!(resolve(title, "Mueller", 2018, ""), "moss");
        assert_eq!(resolve(title, "Vale", 2019, ""), "doubtful: moss has this title, but it is by Ina Müller");
        assert_eq!(resolve(title, "Müller", 2009, ""), "doubtful: moss has this title, but it is from 2019");
        assert_eq!(resolve("Drying rates of rooftop lichen", "Müller", 2019, ""), "absent");
        assert!(resolve("Lichens", "Vale", 2019, "").starts_with("doubtful"));
    }

    #[test]
    fn near_misses_are_doubtful() {
        let graph = Graph::of([
            json!({"paper_id": "part", "title": "A theory of moss, part I", "authors": ["Ann Bee"], "year": 2019, "doi": "10.5555/one"}),
            json!({"paper_id": "survey", "title": "A survey of roof gardens", "authors": ["Li Chen"], "year": 2019}),
            json!({"paper_id": "note", "title": "Editorial", "authors": ["Ann Bee"], "year": 2019, "doi": "10.5555/two"}),
            json!({"paper_id": "c", "title": "Gardening robots in C", "authors": ["Ann Bee"], "year": 2019}),
        ]);
        for (title, family, year, doi) in [
            ("A theory of moss, part II", "Bee", 2020, "10.5555/one"),
            ("Tidal power", "Bee", 2019, "10.5555/one"),
            ("A theory of roofs", "Vale", 2019, "10.5555/one"),
            ("A survey of roof gardens", "Li", 2019, ""),
            ("Editorial", "Bee", 2019, "10.5555/three"),
            ("Gardening robots in C++", "Bee", 2019, ""),
        ] {
            let work = Work {
                identifiers: Identifier::find_in(doi),
                title: title.into(),
                family_names: vec![family.into()],
                year: Some(year),
            };
            assert!(graph.resolve(&work).unwrap().paper().is_none(), "{title}");
        }
    }

    #[test]
    fn the_year_chooses_between_papers_of_one_title() {
        assert_eq!(resolve("Counting spores by sound", "Vale", 2012, ""), "journal");
        assert_eq!(
            resolve("Counting spores by sound", "Vale", 2011, ""),
            "doubtful: journal and talk have the same title"
        );
    }
}

//! From what an entry says of a work to the paper that it means.

use std::collections::HashSet;

use anyhow::Result;
use itertools::Itertools;

use super::{Graph, Paper};
use crate::bibliography::Identifier;
use crate::text::{content_stems, fold};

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
    /// A paper comes close, but may be another work. The text says why.
    Doubtful(String),
    Absent,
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
pub(super) fn title_key(title: &str) -> Option<String> {
    let letters = fold(title).replace(' ', "");
    (!letters.is_empty()).then(|| format!("title:{letters}"))
}

impl Graph {
    /// Finds the work by an identifier, or else by its exact title: one a word away is another paper.
    pub fn resolve(&self, work: &Work) -> Result<Resolution> {
        let mut doubt = None;
        for identifier in &work.identifiers {
            for paper in self.named(&identifier.to_string())? {
                if titles_overlap(work, &paper) != Some(false) || same_first_author(work, &paper) {
                    return Ok(Resolution::Found(paper.into()));
                }
                doubt = Some(format!("{identifier} belongs to {}, whose title is “{}”", paper.id, paper.title));
            }
        }
        let mut fitting = Vec::new();
        for paper in title_key(&work.title).map_or(Ok(Vec::new()), |key| self.named(&key))? {
            match objection(work, &paper) {
                Some(objection) => doubt = Some(format!("{} has this title, but {objection}", paper.id)),
                None => fitting.push(paper),
            }
        }
        let closest = fitting
            .into_iter()
            .min_set_by_key(|paper| (years_apart(work, paper).unwrap_or(1), !same_first_author(work, paper)));
        Ok(match <[Paper; 1]>::try_from(closest) {
            Ok([paper]) => Resolution::Found(paper.into()),
            Err(none) if none.is_empty() => doubt.map_or(Resolution::Absent, Resolution::Doubtful),
            Err(several) => Resolution::Doubtful(format!(
                "{} have the same title",
                several.iter().map(|paper| &paper.id).join(" and ")
            )),
        })
    }
}

/// Why a paper with the work's title may still be another work.
fn objection(work: &Work, paper: &Paper) -> Option<String> {
    let authors = authors_agree(work, paper);
    let years = years_apart(work, paper);
    if authors == Some(false) {
        Some(format!("it is by {}", paper.authors.join(", ")))
    } else if years > Some(if authors.is_some() { PREPRINT_YEARS } else { 1 }) {
        paper.year.map(|year| format!("it is from {year}"))
    } else if authors.is_none() && content_stems(&work.title).len() < DISTINCTIVE_WORDS - usize::from(years == Some(0))
    {
        Some("the title is short and there are no authors to compare".into())
    } else {
        None
    }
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
    // "Müller" is also written "Mueller".
    let spelling = |name| fold(name).replace("ue", "u").replace("oe", "o").replace("ae", "a");
    spelling(family).rsplit(' ').next().is_some_and(|family| spelling(full_name).split(' ').contains(family))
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
            Resolution::Doubtful(why) => format!("doubtful: {why}"),
            Resolution::Absent => "absent".into(),
        }
    }

    #[test]
    fn an_identifier_decides_unless_it_is_plainly_of_another_work() {
        assert_eq!(resolve("Moss drying", "", 1990, "https://doi.org/10.5555/MOSS"), "moss");
        assert!(
            resolve("Tidal power", "Vale", 2019, "10.5555/moss")
                .starts_with("doubtful: doi:10.5555/moss belongs to moss")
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
    fn the_year_chooses_between_papers_of_one_title() {
        assert_eq!(resolve("Counting spores by sound", "Vale", 2012, ""), "journal");
        assert_eq!(
            resolve("Counting spores by sound", "Vale", 2011, ""),
            "doubtful: journal and talk have the same title"
        );
    }
}

//! An entry's year, authors, title or venue are at odds with its paper's, or its DOI is another work's.
//!
//! The paper is the one that the graph has for the entry, so this needs a sync or a snapshot. Check against the paper
//! itself before you change the entry: services make mistakes too.
//!
//! These are not mismatches: accents, initials, `and others`, a subtitle left out, an abbreviated venue, a preprint's
//! earlier year or other title, and one year between publication online and in print. Of a `\bibitem`, whose fields
//! are guessed, only the identifiers are checked.

use itertools::Itertools;

use crate::bibliography::{Entry, Identifier, Kind, is_preprint_server};
use crate::checks::likeness::{is_name_of, titles_differ, venues_differ};
use crate::checks::subject::Cited;
use crate::checks::{Fault, Fix, Known, Subject};
use crate::graph::{Doubt, OtherWork, Paper, Resolution};
use crate::text::{content_stems, regex};

/// A preprint can be this many years older than its paper.
const PREPRINT_YEARS: i32 = 3;
/// A title with this many content words is hardly that of two works.
const UNIQUE_TITLE: usize = 4;
/// A longer list of authors is often cut short without saying so.
const FEW_AUTHORS: usize = 5;

pub fn check(subject: &Subject) -> Vec<Fault> {
    subject.known().filter_map(|(cited, known)| misidentified(cited, known).or_else(|| at_odds(cited, known))).collect()
}

fn misidentified(cited: &Cited, known: &Known) -> Option<Fault> {
    let OtherWork { identifier, title } = known.lookup.other_works.first()?;
    Some(cited.fault(format!("has the identifier {identifier}, which is that of another work: “{title}”")))
}

fn at_odds(cited: &Cited, known: &Known) -> Option<Fault> {
    let entry = &cited.entry;
    let paper = match &known.resolution {
        Resolution::Found(paper) => paper,
        // With other authors and another year too, it is another work of the same title.
        Resolution::Doubtful(Doubt { namesake: Some(paper), .. })
            if content_stems(&entry.title).len() >= UNIQUE_TITLE
                && (year(entry, paper).is_none()
                    || (authors(entry, paper).is_none() && venue(entry, paper).is_none())) =>
        {
            paper
        }
        _ => return None,
    };
    let differences = [year, authors, title, venue].iter().filter_map(|field| field(entry, paper)).join("; ");
    let fix = year(entry, paper).and_then(|_| with_year(cited, paper.year?));
    (!differences.is_empty() && !cited.found.is_item()).then(|| cited.fault(differences).fixed_by(fix))
}

fn year(entry: &Entry, paper: &Paper) -> Option<String> {
    let (ours, theirs) = entry.year.zip(paper.year)?;
    let is_certain = paper.identifiers().iter().any(|identifier| matches!(identifier, Identifier::Anthology(_)));
    let slack = |is_preprint| if is_preprint { PREPRINT_YEARS } else { i32::from(!is_certain) };
    let allowed = theirs - slack(entry.is_preprint())..=theirs + slack(paper.was_a_preprint() && !is_certain);
    // A book has editions.
    (!allowed.contains(&ours) && entry.kind != Kind::Book)
        .then(|| format!("gives the year {ours}, and the paper is from {theirs}"))
}

fn authors(entry: &Entry, paper: &Paper) -> Option<String> {
    let is_a_body =
        |name: &str| name.split(' ').count() > 4 || regex!(r"(?i)consorti|collaborat|group|team").is_match(name);
    let ours = entry.authors.iter().map(|name| name.family.as_str()).collect_vec();
    let has_people = entry.authors.iter().any(|name| name.has_given_name);
    if !has_people || ours.iter().copied().chain(paper.authors.iter().map(String::as_str)).any(is_a_body) {
        return None;
    }
    let (first, theirs) = (paper.authors.first()?, &paper.authors);
    let stranger = ours.iter().find(|family| !theirs.iter().any(|name| is_name_of(family, name)));
    // Authors join between a preprint and its paper, and a service's list can be cut short.
    let is_settled = !entry.is_preprint() && !paper.was_a_preprint();
    let left_out = theirs.iter().find(|name| !ours.iter().any(|family| is_name_of(family, name)));
    match (stranger, left_out) {
        (Some(stranger), Some(_)) => Some(format!("names {stranger}, and the paper is by {}", listed(theirs))),
        (Some(stranger), None) if is_settled && (2..=FEW_AUTHORS).contains(&theirs.len()) => {
            Some(format!("adds the author {stranger}, and the paper is by {}", listed(theirs)))
        }
        (None, _) if !is_name_of(ours[0], first) && is_settled => {
            Some(format!("names {} first, and the paper's first author is {first}", ours[0]))
        }
        (None, Some(name)) if is_settled && !entry.has_more_authors && ours.len() <= FEW_AUTHORS => {
            Some(format!("leaves out the author {name}"))
        }
        _ => None,
    }
}

fn listed(authors: &[String]) -> String {
    authors.iter().take(FEW_AUTHORS).join(", ") + if authors.len() > FEW_AUTHORS { " and others" } else { "" }
}

fn title(entry: &Entry, paper: &Paper) -> Option<String> {
    let may_be_retitled = entry.is_preprint() != paper.is_preprint();
    (!may_be_retitled && titles_differ(&entry.title, &paper.title))
        .then(|| format!("has another title than the paper's, “{}”", paper.title))
}

fn venue(entry: &Entry, paper: &Paper) -> Option<String> {
    let (ours, theirs) = entry.venue.as_ref().zip(paper.venue.as_ref())?;
    let is_comparable = matches!(entry.kind, Kind::Article | Kind::ConferencePaper)
        && ["journal", "journaltitle", "booktitle"].into_iter().any(|field| entry.has(field))
        && !is_preprint_server(ours)
        && !is_preprint_server(theirs);
    (is_comparable && venues_differ(ours, theirs))
        .then(|| format!("gives the venue {ours}, and the paper is in {theirs}"))
}

fn with_year(cited: &Cited, year: i32) -> Option<Fix> {
    let entry = cited.found.span();
    let written = regex!(r#"(?i)[\s,](?:year|date)\s*=\s*[{"]*(\d{4})"#).captures(entry.text())?.get(1)?;
    let place = entry.source.span(entry.range.start + written.start()..entry.range.start + written.end());
    Some(Fix { title: format!("Change the year to {year}"), edits: vec![(place, year.to_string())], is_safe: false })
}

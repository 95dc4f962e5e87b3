//! Crossref, which has the publishers' own metadata and their notices.

use anyhow::Result;
use itertools::Itertools;
use serde_json::Value;

use super::http::{Endpoint, Profile};
use super::service::{Hit, Service, items, required, sentences, text, verbatim, year};
use crate::bibliography::Identifier;
use crate::graph::{Notice, Paper, Work};

pub struct Crossref;

impl Service for Crossref {
    fn profile(&self) -> &'static Profile {
        &Profile { name: "Crossref", setting: "CROSSREF", url: "https://api.crossref.org", pace: 1.0, key_header: None }
    }

    fn batch(&self) -> usize {
        20
    }

    fn spell(&self, identifier: &Identifier) -> Option<String> {
        match identifier {
            // arXiv registers its DOIs elsewhere, and a comma would end the filter.
            Identifier::Doi(doi) if !doi.starts_with("10.48550/") && !doi.contains(',') => Some(format!("doi:{doi}")),
            _ => None,
        }
    }

    fn look_up(&self, endpoint: &Endpoint, identifiers: &[&Identifier]) -> Result<Vec<Hit>> {
        let filter = identifiers.iter().filter_map(|identifier| self.spell(identifier)).join(",");
        works(endpoint, ("filter", &filter), self.batch())
    }

    fn search(&self, endpoint: &Endpoint, work: &Work) -> Result<Vec<Hit>> {
        let reference = work
            .family_names
            .iter()
            .take(3)
            .chain([&work.title])
            .cloned()
            .chain(work.year.map(|year| year.to_string()))
            .join(", ");
        works(endpoint, ("query.bibliographic", &reference), 2)
    }
}

fn works(endpoint: &Endpoint, question: (&str, &str), rows: usize) -> Result<Vec<Hit>> {
    let reply = endpoint.get("/works", &[question, ("rows", &rows.to_string())])?.json()?;
    Ok(required(&reply["message"]["items"])?.iter().map(hit).collect())
}

fn hit(work: &Value) -> Hit {
    let name = |author: &Value| ["given", "family", "name"].iter().filter_map(|part| text(&author[part])).join(" ");
    let notice = |update: &Value| {
        let date = verbatim(&update["updated"]["date-time"]).and_then(|time| Some(time.split_once('T')?.0.to_owned()));
        Some(Notice { kind: verbatim(&update["type"])?, doi: verbatim(&update["DOI"]), date })
    };
    let paper = Paper {
        title: [&work["title"][0], &work["subtitle"][0]].into_iter().filter_map(text).join(": "),
        summary: sentences(&work["abstract"]),
        authors: items(&work["author"]).map(name).collect(),
        year: year(&work["issued"]["date-parts"][0][0]),
        venue: text(&work["container-title"][0]),
        doi: verbatim(&work["DOI"]),
        // One event can be listed twice, by the publisher and by Retraction Watch.
        notices: items(&work["updated-by"])
            .filter_map(notice)
            .unique_by(|it| (it.kind.clone(), it.doi.clone()))
            .collect(),
        ..Paper::default()
    };
    let reference = |cited: &Value| {
        ["article-title", "unstructured", "DOI"].iter().filter_map(|field| verbatim(&cited[field])).join(". ")
    };
    Hit::new(paper, items(&work["reference"]).map(reference).collect(), None)
}

//! Open full text: Europe PMC's JATS if there is any, and otherwise a PDF.

use anyhow::{Result, ensure};
use reqwest::StatusCode;

use super::http::{Endpoint, Profile};
use super::jats;
use super::service::{required, verbatim};
use crate::bibliography::Identifier;
use crate::graph::Work;
use crate::ingest::library::Document;
use crate::ingest::{Incoming, isolated};
use crate::text::{capitalise, regex};

pub const EUROPE_PMC: Profile = Profile {
    name: "Europe PMC",
    setting: "EUROPE_PMC",
    url: "https://www.ebi.ac.uk/europepmc/webservices/rest",
    pace: 0.25,
    key_header: None,
};
pub const ANTHOLOGY: Profile = Profile {
    name: "the ACL Anthology",
    setting: "ANTHOLOGY",
    url: "https://aclanthology.org",
    pace: 1.0,
    key_header: None,
};
/// Wherever a service says that an open copy is.
pub const OPEN_COPY: Profile =
    Profile { name: "the host of an open copy", setting: "OPEN_COPY", url: "", pace: 1.0, key_header: None };

/// The text, or why this source has none that can be used.
pub type Text = Result<Incoming, String>;

/// The Anthology's old ids have a capital letter.
pub fn anthology_id(id: &str) -> String {
    capitalise(id)
}

/// The query that finds a work in Europe PMC, if it may be there.
pub fn europe_pmc_query(identifiers: &[Identifier]) -> Option<String> {
    let is_elsewhere = |doi: &str| regex!(r"^10\.(?:48550|18653|3115)/").is_match(doi);
    identifiers.iter().find_map(|identifier| match identifier {
        Identifier::Doi(doi) if !is_elsewhere(doi) => Some(format!("DOI:\"{}\"", doi.replace(['"', '\\'], ""))),
        Identifier::PubMed(id) if id.parse::<u64>().is_ok() => Some(format!("EXT_ID:{id} AND SRC:MED")),
        _ => None,
    })
}

pub fn from_europe_pmc(endpoint: &Endpoint, query: &str) -> Result<Text> {
    let found = endpoint.get("/search", &[("query", query), ("format", "json")])?.json()?;
    let open = required(&found["resultList"]["result"])?.iter().filter(|result| result["isOpenAccess"] == "Y");
    let Some(id) = open.filter_map(|result| verbatim(&result["pmcid"])).find(|id| regex!(r"^PMC\d+$").is_match(id))
    else {
        return Ok(Err(String::new()));
    };
    let reply = endpoint.get(&format!("/{id}/fullTextXML"), &[])?;
    if reply.status == StatusCode::NOT_FOUND {
        return Ok(Err(String::new()));
    }
    let article = jats::read(reply.success()?)?;
    Ok(if article.paper.text.is_empty() { Err(String::new()) } else { Ok(article) })
}

pub fn from_pdf(endpoint: &Endpoint, url: &str, work: &Work) -> Result<Text> {
    let reply = endpoint.download(url, isolated::MAX_BYTES / 4)?;
    if matches!(reply.status, StatusCode::NOT_FOUND | StatusCode::GONE) {
        return Ok(Err(String::new()));
    }
    let bytes = reply.success()?;
    ensure!(bytes.trim_ascii_start().starts_with(b"%PDF"), "it sent a web page and not a PDF");
    let document = Document::of_bytes(bytes).and_then(|document| document.of_work(work));
    Ok(document
        .map(|document| document.into_incoming(None))
        .map_err(|error| format!("its open PDF was not used: {error:#}")))
}

//! The Semantic Scholar Graph API. Its search of passages would send the author's sentence, and is not used.

use anyhow::{Result, ensure};
use itertools::Itertools;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use reqwest::StatusCode;
use serde_json::{Value, json};

use super::http::{Endpoint, Profile};
use super::service::{Hit, Service, items, required, sentences, text, verbatim, year};
use crate::bibliography::Identifier;
use crate::graph::{Paper, Work};

const FIELDS: &str = "title,abstract,authors,year,venue,externalIds,openAccessPdf";
const PAGE: u64 = 1000;
/// The service refuses to page past this.
const LAST_ROW: u64 = 9_999;
const NOT_IN_A_PATH: &AsciiSet = &CONTROLS.add(b'#').add(b'?').add(b'%').add(b' ');

pub struct SemanticScholar;

impl Service for SemanticScholar {
    fn profile(&self) -> &'static Profile {
        &Profile {
            name: "Semantic Scholar",
            setting: "SEMANTIC_SCHOLAR",
            url: "https://api.semanticscholar.org/graph/v1",
            pace: 1.0,
            key_header: Some(("x-api-key", "")),
        }
    }

    fn batch(&self) -> usize {
        500
    }

    fn spell(&self, identifier: &Identifier) -> Option<String> {
        Some(match identifier {
            Identifier::Doi(doi) => format!("DOI:{doi}"),
            Identifier::Arxiv(id) => format!("ARXIV:{id}"),
            Identifier::Anthology(id) => format!("ACL:{}", super::full_text::anthology_id(id)),
            Identifier::PubMed(id) => format!("PMID:{id}"),
        })
    }

    fn look_up(&self, endpoint: &Endpoint, identifiers: &[&Identifier]) -> Result<Vec<Hit>> {
        let ids = identifiers.iter().filter_map(|identifier| self.spell(identifier)).collect_vec();
        let reply = endpoint.post("/paper/batch", &[("fields", FIELDS)], &json!({"ids": ids}))?;
        if reply.says(StatusCode::BAD_REQUEST, "No valid paper ids given") {
            return Ok(Vec::new());
        }
        let reply = reply.json()?;
        ensure!(required(&reply)?.len() == ids.len(), "the reply has not one row for each id");
        let found = items(&reply).zip(identifiers).filter(|(paper, _)| !paper.is_null());
        Ok(found.map(|(paper, &identifier)| hit(paper, Some(identifier))).collect())
    }

    fn search(&self, endpoint: &Endpoint, work: &Work) -> Result<Vec<Hit>> {
        let reply =
            endpoint.get("/paper/search/match", &[("query", &work.title.replace('-', " ")), ("fields", FIELDS)])?;
        if reply.says(StatusCode::NOT_FOUND, "Title match not found") {
            return Ok(Vec::new());
        }
        Ok(required(&reply.json()?["data"])?.iter().map(|paper| hit(paper, None)).collect())
    }
}

impl SemanticScholar {
    /// The title and the DOI of each work that a paper cites. A list that its publisher withholds is empty.
    pub fn references(&self, endpoint: &Endpoint, identifier: &Identifier) -> Result<Vec<String>> {
        let id = self.spell(identifier).unwrap_or_default();
        let path = format!("/paper/{}/references", utf8_percent_encode(&id, NOT_IN_A_PATH));
        let (mut references, mut next) = (Vec::new(), Some(0));
        while let Some(offset) = next.filter(|&offset| offset < LAST_ROW) {
            let limit = PAGE.min(LAST_ROW - offset).to_string();
            let page = endpoint
                .get(&path, &[("fields", "title,externalIds"), ("offset", &offset.to_string()), ("limit", &limit)])?
                .json()?;
            let describe = |cited: &Value| {
                [&cited["title"], &cited["externalIds"]["DOI"]].into_iter().filter_map(verbatim).join(". ")
            };
            references.extend(items(&page["data"]).map(|row| describe(&row["citedPaper"])));
            next = page["next"].as_u64().filter(|&next| next > offset);
        }
        Ok(references)
    }
}

fn hit(found: &Value, asked: Option<&Identifier>) -> Hit {
    let ids = &found["externalIds"];
    let others = [("arxiv", "ArXiv"), ("acl", "ACL"), ("pmid", "PubMed")].into_iter();
    let others =
        others.filter_map(|(scheme, name)| Identifier::try_from(format!("{scheme}:{}", ids[name].as_str()?)).ok());
    let paper = Paper {
        title: text(&found["title"]).unwrap_or_default(),
        summary: sentences(&found["abstract"]),
        authors: items(&found["authors"]).filter_map(|author| text(&author["name"])).collect(),
        year: year(&found["year"]),
        venue: text(&found["venue"]),
        doi: verbatim(&ids["DOI"]),
        other_identifiers: others.chain(asked.cloned()).collect(),
        ..Paper::default()
    };
    Hit::new(paper, Vec::new(), verbatim(&found["openAccessPdf"]["url"]))
}

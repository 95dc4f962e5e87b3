//! The identifiers by which a work is known.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::regex;

/// An identifier in the one spelling in which it is compared.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Identifier {
    Doi(String),
    Arxiv(String),
    Anthology(String),
    PubMed(String),
}

impl Identifier {
    /// Whether it is from arXiv, bioRxiv, SSRN, Research Square or OSF.
    pub fn is_of_preprint(&self) -> bool {
        match self {
            Self::Doi(doi) => regex!(r"^10\.(?:48550/|1101/\d|2139/|21203/|31234/|31219/)").is_match(doi),
            other => matches!(other, Self::Arxiv(_)),
        }
    }

    /// The identifiers in a DOI, a URL or a note such as "arXiv:2104.03057".
    pub fn find_in(text: &str) -> Vec<Self> {
        let text = text.to_lowercase().replace(['\\', '{', '}'], "").replace("%2f", "/");
        let first = |pattern: &regex::Regex| pattern.captures(&text).map(|found| found[1].to_owned());
        let doi = regex!(r#"\b(10\.\d{4,9}/[^\s"?]*[^\s"?.,;/])"#);
        let arxiv = regex!(r"(?:arxiv(?:\.org/(?:abs|pdf)/|[:. ]\s*)|^abs/)(\d{4}\.\d{4,5}|[a-z-]+/\d{7})");
        let anthology = regex!(
            r"(?:aclanthology\.\w+/|aclweb\.org/anthology(?:-new)?/|10\.(?:18653|3115)/v1/)(?:\w+/)*([a-z]\d\d-\d{4}|\d{4}\.[a-z0-9-]+\.\d+)"
        );
        let pubmed = regex!(r"(?:pubmed\.ncbi\.nlm\.nih\.gov/|nih\.gov/pubmed/|pmid:?\s*)(\d+)");
        [
            first(doi).map(Self::Doi),
            first(arxiv).map(Self::Arxiv),
            first(anthology).map(Self::Anthology),
            first(pubmed).map(Self::PubMed),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

/// The form that the store keeps, so changing it needs a migration.
impl fmt::Display for Identifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Doi(id) => write!(f, "doi:{id}"),
            Self::Arxiv(id) => write!(f, "arxiv:{id}"),
            Self::Anthology(id) => write!(f, "acl:{id}"),
            Self::PubMed(id) => write!(f, "pmid:{id}"),
        }
    }
}

impl From<Identifier> for String {
    fn from(identifier: Identifier) -> Self {
        identifier.to_string()
    }
}

impl TryFrom<String> for Identifier {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.split_once(':').map(|(scheme, id)| (scheme, id.to_lowercase())) {
            Some(("doi", id)) => Ok(Self::Doi(id)),
            Some(("arxiv", id)) => Ok(Self::Arxiv(id)),
            Some(("acl", id)) => Ok(Self::Anthology(id)),
            Some(("pmid", id)) => Ok(Self::PubMed(id)),
            _ => Err(format!("`{text}` does not start with doi:, arxiv:, acl: or pmid:")),
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn spellings_of_one_identifier_agree() {
        for (text, expected) in [
            ("https://doi.org/10.5555/Moss\\_12.", "doi:10.5555/moss_12"),
            ("10.18653/v1/X99-1234", "doi:10.18653/v1/x99-1234 acl:x99-1234"),
            ("http://www.aclweb.org/anthology/X/X99/X99-1234.pdf", "acl:x99-1234"),
            ("https://aclanthology.org/2099.moss-1.7/", "acl:2099.moss-1.7"),
            ("arXiv preprint arXiv:9912.01234v3", "arxiv:9912.01234"),
            ("abs/9912.01234", "arxiv:9912.01234"),
            ("PMID: 123", "pmid:123"),
            ("pages 10.5 to 11", ""),
        ] {
            assert_eq!(Identifier::find_in(text).iter().join(" "), expected);
        }
    }
}

//! The identifiers by which a work is known.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::doi;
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
    /// Where it leads on the web.
    pub fn link(&self) -> Option<String> {
        match self {
            Self::Doi(doi) => Some(format!("https://doi.org/{}", doi.replace('#', "%23").replace('?', "%3F"))),
            Self::Arxiv(id) => Some(format!("https://arxiv.org/abs/{id}")),
            _ => None,
        }
    }

    /// Whether it is from arXiv, bioRxiv, medRxiv, ChemRxiv, TechRxiv, SSRN, Research Square, Preprints.org or OSF.
    pub fn is_of_preprint(&self) -> bool {
        match self {
            Self::Doi(doi) => {
                regex!(r"^10\.(?:48550/|1101/\d|64898/|26434/|36227/|2139/|21203/|20944/|3123[45]/|31219/)")
                    .is_match(doi)
            }
            other => matches!(other, Self::Arxiv(_)),
        }
    }

    /// As `find_in`, for a text that is given as an identifier, and may therefore be a bare arXiv id.
    pub fn typed(text: &str) -> Vec<Self> {
        let is_bare = regex!(r"^(?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Za-z-]+)?/\d{7})(?:v\d+)?$").is_match(text);
        Self::find_in(&format!("{}{text}", if is_bare { "arxiv:" } else { "" }))
    }

    /// The identifiers in a DOI, a URL or a note such as "arXiv:2104.03057".
    pub fn find_in(text: &str) -> Vec<Self> {
        let text = verbatim(text).to_lowercase().replace("%2f", "/");
        let first = |pattern: &regex::Regex| pattern.captures(&text).map(|found| found[1].to_owned());
        // The subject class of an old id, as in math.GT/0309136, is no part of it.
        let arxiv = regex!(
            r"(?:arxiv(?:\.org/(?:abs|pdf|html)/|(?: preprint| e-prints?,?)?[:. ~]\s*)|^abs/)(?:(\d{4}\.\d{4,5})|([a-z-]+)(?:\.[a-z-]+)?(/\d{7}))"
        );
        let anthology = regex!(
            r"(?:aclanthology\.\w+/|aclweb\.org/anthology(?:-new)?/|10\.(?:18653|3115)/v1/)(?:\w+/)*([a-z]\d\d-\d{4}|\d{4}\.[a-z0-9-]+\.\d+)"
        );
        let pubmed = regex!(r"(?:pubmed\.ncbi\.nlm\.nih\.gov/|nih\.gov/pubmed/|pmid:?\s*)(\d+)");
        [
            doi::find(&text).map(Self::Doi),
            arxiv
                .captures(&text)
                .map(|found| Self::Arxiv(found.iter().skip(1).flatten().map(|part| part.as_str()).collect())),
            first(anthology).map(Self::Anthology),
            first(pubmed).map(Self::PubMed),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

/// A DOI or an address without the escapes that exports add for TeX, and without the commands around it.
pub fn verbatim(tex: &str) -> String {
    if !tex.contains(['\\', '{', '}', '$']) {
        return tex.to_owned();
    }
    let text = regex!(r"\\href\s*\{((?:[^{}]|\{[^{}]*\})*)\}").replace_all(tex, " $1 ");
    let text = regex!(r"\\([a-zA-Z]+)\s*").replace_all(&text, |command: &regex::Captures| match &command[1] {
        "textunderscore" => "_",
        "textless" => "<",
        "textgreater" => ">",
        "textasciitilde" => "~",
        "slash" => "/",
        "allowbreak" | "linebreak" => "",
        _ => " ",
    });
    regex!(r"\$([<>])\$|\\-|[\\{}]").replace_all(&text, "$1").into_owned()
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
            // Earlier releases kept what an address has after a DOI.
            Some(("doi", id)) => Ok(Self::Doi(doi::cleaned(&id))),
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
            (r"10.5555/m\textunderscore 4{\textunderscore}5{\_}6\textunderscore{}7", "doi:10.5555/m_4_5_6_7"),
            (r"10.5555/(S)1$<$2::A{\textgreater}3.0.CO;2-\#", "doi:10.5555/(s)1<2::a>3.0.co;2-#"),
            (r"\href{https://doi.org/10.5555/{M}1}{the paper}", "doi:10.5555/m1"),
            (r"In press (\doi{10.5555/m(1)}), see there", "doi:10.5555/m(1)"),
            ("https://doi.org/10.5555%2Fm%2899%291#part", "doi:10.5555/m(99)1"),
            ("https://example.org/articles/10.5555/m.1/full?x=1", "doi:10.5555/m.1"),
            ("https://example.org/content/pdf/10.5555/m-1.pdf", "doi:10.5555/m-1"),
            ("https://example.org/article?id=10.5555/m.1&type=printable", "doi:10.5555/m.1"),
            ("https://academic.oup.com/m/article/doi/10.5555/m/abc1/123456", "doi:10.5555/m/abc1"),
            ("https://example.org/content/10.1101/2099.01.02.123456v2.full.pdf", "doi:10.1101/2099.01.02.123456"),
            ("10.5555/full", "doi:10.5555/full"),
            ("arXiv:math.GT/9913136v2", "arxiv:math/9913136"),
            ("arXiv preprint cond-mat.stat-mech/9913136", "arxiv:cond-mat/9913136"),
        ] {
            assert_eq!(Identifier::find_in(text).iter().join(" "), expected);
        }
    }

    #[test]
    fn a_spelling_that_an_earlier_release_stored_is_the_same_identifier() {
        let stored = Identifier::try_from("doi:10.5555/m%281%29/full".to_owned());
        assert_eq!(stored, Ok(Identifier::Doi("10.5555/m(1)".into())));
    }

    #[test]
    fn a_preprint_server_is_known_by_its_prefix() {
        let is_of_preprint = |doi: &str| Identifier::Doi(doi.into()).is_of_preprint();
        assert!(["10.64898/2099.1", "10.26434/m", "10.36227/m"].into_iter().all(is_of_preprint));
        assert!(!is_of_preprint("10.1101/gr.1"));
    }
}

//! A node of the graph: an SSN record, with the fields that we add to it.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

use crate::bibliography::Identifier;
use crate::text::{self, regex};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct PaperId(pub String);

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Paper {
    #[serde(rename = "paper_id")]
    pub id: PaperId,
    #[serde(default, deserialize_with = "or_default")]
    pub title: String,
    /// The abstract's sentences.
    #[serde(default, rename = "abstract", deserialize_with = "sentences")]
    pub summary: Vec<String>,
    /// The body, as sections of sentences.
    #[serde(default, deserialize_with = "or_default")]
    pub text: Vec<Vec<String>>,
    #[serde(default, deserialize_with = "or_default")]
    pub section_names: Vec<Option<String>>,
    /// The opening of the body, which is all of it that SSN's splits have.
    #[serde(default, deserialize_with = "sentences")]
    pub introduction: Vec<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub references: Vec<PaperId>,
    #[serde(default, deserialize_with = "or_default")]
    pub authors: Vec<String>,
    #[serde(default, deserialize_with = "year")]
    pub year: Option<i32>,
    pub venue: Option<String>,
    pub url: Option<String>,
    pub doi: Option<String>,
    #[serde(default, deserialize_with = "scalar")]
    pub pmid: Option<String>,
}

impl Paper {
    /// The heading and the sentences of each section of the body. A reference list is not one of them.
    pub fn sections(&self) -> Vec<(&str, &[String])> {
        if self.text.is_empty() && !self.introduction.is_empty() {
            return vec![("Introduction", &self.introduction)];
        }
        let reference_list =
            regex!(r"(?i)^[\W\d]*(references?( list| cited| and notes)?|bibliography|(literature|works) cited)\W*$");
        let name = |at| self.section_names.get(at).and_then(Option::as_deref).unwrap_or_default();
        let sections = self.text.iter().enumerate().map(|(at, sentences)| (name(at), sentences.as_slice()));
        sections.filter(|(name, sentences)| !sentences.is_empty() && !reference_list.is_match(name)).collect()
    }

    pub fn identifiers(&self) -> Vec<Identifier> {
        let written = [&self.doi, &self.url].into_iter().flatten().flat_map(|text| Identifier::find_in(text));
        written.chain(self.pmid.clone().map(Identifier::PubMed)).collect()
    }
}

impl fmt::Display for PaperId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'de> Deserialize<'de> for PaperId {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let id = scalar(input)?.filter(|id| !id.trim().is_empty());
        id.map(Self).ok_or_else(|| serde::de::Error::custom("a `paper_id` is missing or empty"))
    }
}

fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(input: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(input)?.unwrap_or_default())
}

fn scalar<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a whole number")]
    enum Scalar {
        Text(String),
        Number(i64),
    }
    Ok(Option::deserialize(input)?.map(|scalar| match scalar {
        Scalar::Text(text) => text,
        Scalar::Number(number) => number.to_string(),
    }))
}

fn year<'de, D: Deserializer<'de>>(input: D) -> Result<Option<i32>, D::Error> {
    Ok(scalar(input)?.and_then(|year| year.get(..4)?.parse().ok()))
}

fn sentences<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of sentences")]
    enum Passage {
        Whole(String),
        Split(Vec<String>),
    }
    Ok(match Option::deserialize(input)? {
        Some(Passage::Whole(whole)) => {
            text::sentences(&whole).into_iter().map(|range| whole[range].to_owned()).collect()
        }
        Some(Passage::Split(sentences)) => sentences,
        None => Vec::new(),
    })
}

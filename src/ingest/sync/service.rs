//! What a service of metadata can be asked, and helpers for reading its replies.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::http::{Endpoint, Profile};
use crate::bibliography::Identifier;
use crate::graph::{Paper, Work};
use crate::ingest::{Incoming, library};
use crate::text::{regex, split_sentences, squeeze};

/// What one service says of one work.
#[derive(Clone, Serialize, Deserialize)]
pub struct Hit {
    pub incoming: Incoming,
    pub open_pdf: Option<String>,
}

/// An error from a method means that the service could not be asked. It never means that the work is not there.
pub trait Service {
    fn profile(&self) -> &'static Profile;

    /// How many identifiers go in one request.
    fn batch(&self) -> usize;

    /// The identifier as this service writes it, if it knows that kind.
    fn spell(&self, identifier: &Identifier) -> Option<String>;

    /// The works that it has of these, in any order. Each must carry the identifier that it was found by.
    fn look_up(&self, endpoint: &Endpoint, identifiers: &[&Identifier]) -> Result<Vec<Hit>>;

    /// Candidates for a work that has no identifier. A service that is not searched has none.
    fn search(&self, _: &Endpoint, _: &Work) -> Result<Vec<Hit>> {
        Ok(Vec::new())
    }
}

impl Hit {
    pub fn new(paper: Paper, references: Vec<String>, open_pdf: Option<String>) -> Self {
        // Publishers put this before the title of what they have retracted.
        let title =
            regex!(r"^(?:RETRACTED(?: ARTICLE)?|WITHDRAWN|Retracted):\s*").replace(&paper.title, "").into_owned();
        Self {
            incoming: Incoming { paper: Paper { id: library::placeholder().id, title, ..paper }, references },
            open_pdf,
        }
    }
}

/// A string that says something, without the markup that titles can have.
pub fn text(value: &Value) -> Option<String> {
    Some(without_markup(value.as_str()?)).filter(|text| !text.is_empty())
}

/// A string that is an address or an identifier.
pub fn verbatim(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(String::from)
}

pub fn sentences(value: &Value) -> Vec<String> {
    let without_headings =
        regex!(r"(?s)<(?:jats:)?title>.*?</(?:jats:)?title>").replace_all(value.as_str().unwrap_or_default(), " ");
    split_sentences(&without_markup(&without_headings))
}

pub fn year(value: &Value) -> Option<i32> {
    value.as_i64()?.try_into().ok()
}

/// The items of a list that may be absent.
pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The items of a list without which the reply is not one that we understand.
pub fn required(value: &Value) -> Result<&Vec<Value>> {
    value.as_array().context("the reply is not of the expected shape")
}

fn without_markup(text: &str) -> String {
    let spaced = regex!(r"</(?:jats:)?(?:p|sec)>").replace_all(text, " ");
    let bare = regex!(r"</?[a-zA-Z][\w:-]*(?:\s+[\w:-]+=[^<>]*)?/?>").replace_all(&spaced, "");
    squeeze(&html_escape::decode_html_entities(&bare))
}

//! The Retraction Watch database, as the CSV file that Crossref publishes.

use std::io::Read;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

use crate::graph::{Notice, Packed, Paper, PaperId};
use crate::text::{fold, regex};

pub const NOT_AS_PUBLISHED: &str = "a table must be Retraction Watch's file as it is published: it starts with `Record ID,`, \
                                    has commas between its fields, and ends its lines in LF or CRLF";

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Row {
    #[serde(rename = "Record ID")]
    id: String,
    title: String,
    author: String,
    original_paper_date: String,
    #[serde(rename = "OriginalPaperDOI")]
    doi: String,
    #[serde(rename = "OriginalPaperPubMedID")]
    pmid: String,
    #[serde(rename = "RetractionDOI")]
    notice_doi: String,
    retraction_date: String,
    retraction_nature: String,
}

/// Whether a file that starts so is one.
pub fn is_start(start: &[u8]) -> bool {
    regex!(r#"^"?Record ID"?,"#).is_match(&String::from_utf8_lossy(start))
}

/// A note for each row.
pub fn notes(input: impl Read, name: &str) -> Result<impl Iterator<Item = Result<Packed>>> {
    let mut reader = csv::ReaderBuilder::new()
        .flexible(true)
        .terminator(csv::Terminator::Any(b'\n'))
        .trim(csv::Trim::All)
        .from_reader(input);
    let columns = reader.headers()?.clone();
    ensure!(!columns.iter().any(|name| name.contains('\r')), NOT_AS_PUBLISHED);
    Ok(reader.into_byte_records().map(move |row| {
        let row = row?;
        let line = row.position().map_or(0, csv::Position::line);
        let read = || {
            let row: Row = csv::StringRecord::from_byte_record_lossy(row)
                .deserialize(Some(&columns.iter().filter(|name| !name.is_empty()).collect()))
                .map_err(|_| anyhow!("this row lacks some of the columns"))?;
            Packed::try_from(row.into_note().record())
        };
        read().with_context(|| format!("{name}:{line}"))
    }))
}

impl Row {
    fn into_note(self) -> Paper {
        // One that is missing is empty, `unavailable` or `0`.
        let doi = |text: String| text.starts_with("10.").then_some(text);
        let date = regex!(r"^(\d\d?)/(\d\d?)/(\d{4})").captures(&self.retraction_date).map(|date| {
            let (_, [month, day, year]) = date.extract();
            format!("{year}-{month:0>2}-{day:0>2}")
        });
        Paper {
            id: PaperId::of_note(&format!("retraction-watch:{}", self.id)),
            title: self.title,
            authors: self.author.split(';').map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect(),
            year: regex!(r"\d{4}").find(&self.original_paper_date).and_then(|year| year.as_str().parse().ok()),
            doi: doi(self.doi),
            pmid: Some(self.pmid).filter(|pmid| pmid.parse().is_ok_and(|number: u64| number > 0)),
            notices: vec![Notice {
                kind: fold(&self.retraction_nature).replace(' ', "_"),
                doi: doi(self.notice_doi),
                date,
            }],
            ..Paper::default()
        }
    }
}

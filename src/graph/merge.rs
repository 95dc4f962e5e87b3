//! One paper from several records of it.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Paper, Quality, Record};

/// These describe one copy of the text, and are never mixed with another's.
pub const BODY_FIELDS: [&str; 5] = ["text", "section_names", "sentence_pages", "text_source", "introduction"];

/// Gives `record` the fields of `other` that it leaves empty, its notices, and its text if that is better.
pub(super) fn fill(record: &mut Record, other: Record) {
    let [own, theirs] = [&*record, &other].map(|record| Paper::deserialize(record).unwrap_or_default());
    let takes_text = theirs.quality() > own.quality().max(Quality::Abstract);
    if takes_text {
        let takes_abstract = own.is_tokenised() && !theirs.summary.is_empty();
        let is_replaced = |field: &str| if field == "abstract" { takes_abstract } else { BODY_FIELDS.contains(&field) };
        record.retain(|field, _| field == "introduction" || !is_replaced(field));
    }
    let has_text = has(record, "text");
    for (field, value) in other {
        let is_of_other_text = has_text && field != "introduction" && BODY_FIELDS.contains(&field.as_str());
        if !is_of_other_text && !has(record, &field) {
            record.insert(field, value);
        }
    }
    if !theirs.notices.is_empty() {
        record.insert("notices".into(), json!(own.notices.iter().chain(&theirs.notices).unique().collect_vec()));
    }
}

fn has(record: &Record, field: &str) -> bool {
    record.get(field).is_some_and(|value| !is_empty(value))
}

pub(super) fn is_empty(value: &Value) -> bool {
    value.is_null() || value.as_str() == Some("") || value.as_array().is_some_and(Vec::is_empty)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::{Graph, PaperId};

    #[test]
    fn a_later_record_erases_neither_better_text_nor_a_notice() {
        let graph = Graph::of([
            json!({"paper_id": "a", "abstract": "It dries.", "text": [["It is dry."]], "text_source": "pdf", "notices": [{"kind": "retraction"}]}),
            json!({"paper_id": "a", "abstract": ["it dries ."], "text": [["it is dry ."]], "notices": [{"kind": "correction"}]}),
        ]);
        let paper = graph.paper(&PaperId("a".into())).unwrap().unwrap();
        assert_eq!(
            (paper.summary.concat(), paper.text.concat().concat(), paper.notices.len()),
            ("It dries.".into(), "It is dry.".into(), 2)
        );
    }
}

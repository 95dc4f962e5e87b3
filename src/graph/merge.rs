//! One paper from several records of it.

use serde_json::Value;

use super::Record;

/// These describe one copy of the text, and are never mixed with another's.
pub const BODY_FIELDS: [&str; 5] = ["text", "section_names", "sentence_pages", "text_source", "introduction"];

/// Gives `record` the fields of `other` that it leaves empty.
pub(super) fn fill(record: &mut Record, other: Record) {
    let has_text = has(record, "text");
    for (field, value) in other {
        let is_of_other_text = has_text && field != "introduction" && BODY_FIELDS.contains(&field.as_str());
        if !is_of_other_text && !has(record, &field) {
            record.insert(field, value);
        }
    }
}

pub(super) fn has(record: &Record, field: &str) -> bool {
    record.get(field).is_some_and(|value| !is_empty(value))
}

pub(super) fn is_empty(value: &Value) -> bool {
    value.is_null() || value.as_str() == Some("") || value.as_array().is_some_and(Vec::is_empty)
}

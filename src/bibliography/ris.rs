//! RIS, which Pandoc and biber also read.

use std::sync::Arc;

use itertools::Itertools;

use super::entry::{Fields, TYPE};
use super::index::Index;
use crate::text::regex;

pub fn scan(index: &mut Index) {
    let source = Arc::clone(&index.source);
    for entry in regex!(r"(?msR)^TY  -.*?^ER  -").find_iter(source.text()) {
        let lines = regex!(r"(?mR)^([A-Z][A-Z0-9])  - +(.*\S)").captures_iter(entry.as_str()).collect_vec();
        let values = |tags: &'static str| {
            lines.iter().filter(move |line| tags.split(' ').contains(&line[1])).filter_map(|line| line.get(2))
        };
        let mut fields = Fields::default();
        for (tags, name) in [
            ("TY", TYPE),
            ("PB", "publisher"),
            ("TI T1", "title"),
            ("JO JF T2", "journal"),
            ("PY Y1 DA", "year"),
            ("DO", "doi"),
            ("UR", "url"),
            ("AB N2", "abstract"),
        ] {
            values(tags).for_each(|value| fields.add_text(name, value.as_str()));
        }
        fields.add_text("author", &values("AU A1").map(|name| name.as_str()).join(" and "));
        match values("ID").next() {
            Some(key) => {
                index.add(entry.start() + key.start()..entry.start() + key.end(), entry.range(), fields);
            }
            // Pandoc makes up a key, by a rule that it does not document.
            None => index.is_partial = true,
        }
    }
}

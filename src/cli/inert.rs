//! Keeps a stranger's title, quote or file name from steering the terminal or the CI runner that it is printed to.

use std::borrow::Cow;
use std::io::{self, Write};

use regex::Captures;

use crate::text::regex;

/// Without control characters and directives.
pub fn text(text: &str) -> String {
    without_directives(&text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "")).into_owned()
}

/// GitHub obeys `::` at the start of a line. It, Azure and TeamCity obey `##[`, `##vso[` and `##teamcity[` anywhere.
pub fn without_directives(text: &str) -> Cow<'_, str> {
    regex!(r"(?m)(^[^\S\n]*:)(:)|(##(?:vso|teamcity)?)(\[)").replace_all(text, "$1$3 $2$4")
}

/// The same value, with escapes for what serde leaves as it is.
pub fn json(json: &str) -> Cow<'_, str> {
    regex!(r"([\x7f-\x9f])|(#)(#(?:vso|teamcity)?\[)").replace_all(json, |found: &Captures| {
        let first = found[0].chars().next().map_or(0, u32::from);
        format!("\\u{first:04x}{}", found.get(3).map_or("", |rest| rest.as_str()))
    })
}

/// For the log, which writes a whole line at a time.
pub struct Writer<W>(pub W);

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.0.write_all(text(&String::from_utf8_lossy(line)).as_bytes()).map(|()| line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directives_and_escapes_are_broken_and_other_text_stays() {
        assert_eq!(text("a\n \u{1b}::error::b ###[c] ##vso[d] std::e"), "a\n : :error::b ### [c] ##vso [d] std::e");
    }

    #[test]
    fn json_keeps_its_value() {
        let value = "\u{9b}2J ###[error] #[a]";
        let written = json(&serde_json::to_string(value).unwrap()).into_owned();
        assert!(written.is_ascii() && !written.contains("##["), "{written}");
        assert_eq!(serde_json::from_str::<String>(&written).unwrap(), value);
    }
}

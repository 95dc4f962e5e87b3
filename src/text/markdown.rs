//! Markdown in which users' text stays text.

use super::{regex, squeeze};

pub fn escape(text: &str) -> String {
    let inline = escape_inline(&squeeze(text));
    regex!(r"^(\d*)([#+.)=-](?:\s|$|[#=-]))").replace(&inline, r"$1\$2").into_owned()
}

/// For a part of a line that is not its start.
pub fn escape_inline(text: &str) -> String {
    regex!(r"[\\`*_\[\]<>~$|]|&#?\w+;").replace_all(text, r"\$0").into_owned()
}

pub fn link(label: &str, target: &impl AsRef<str>) -> String {
    let target = target.as_ref().replace('(', "%28").replace(')', "%29").replace(' ', "%20").replace('\\', "%5C");
    format!("[{}]({target})", escape(label))
}

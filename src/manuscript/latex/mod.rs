//! LaTeX, read as TeX reads it: in order, with macros expanded and conditionals decided.
//!
//! No syntax tree can say which keys a document cites, because that depends on definitions in other files.

mod citing;
mod commands;
mod conditionals;
mod definitions;
mod includes;
mod input;
mod items;
mod lexer;
mod locality;
mod macros;
mod new_place;
mod outline;
mod reader;
mod structure;
mod symbols;
#[cfg(test)]
mod tests;
mod writing;

pub(super) use outline::slot;
pub use symbols::plain_text;
pub(super) use writing::whole_markup;

use regex::{Captures, Regex};

use super::files::MAX_INCLUDE_DEPTH;
use super::{Files, Manuscript, Root};
use crate::text::regex;

pub(super) fn read(root: &Root, files: &dyn Files, manuscript: &mut Manuscript) {
    reader::Reader::new(root, files, &typed_arena::Arena::new(), manuscript).run();
}

/// Whether the text has a preamble or a body of its own.
pub(super) fn may_be_root(text: &str) -> bool {
    uncommented(regex!(r"\\(?:document(?:class|style)(?-u:\b)|(?:begin|end)\s*\{document\})"), text).is_some()
}

/// Whether the text opens as a whole document does, of a class that is not for parts of others.
pub(super) fn is_document(text: &str) -> bool {
    let first = regex!(
        r"\\(?:documentclass\s*(?:\[[^\]]*\])?\s*\{\s*([^}]*)\}|chapter|section|begin\s*\{[vV]erbatim|begin\s*\{lstlisting|verb)"
    );
    let class = uncommented(first, text).and_then(|found| found.get(1));
    class.is_some_and(|class| !["subfiles", "standalone"].contains(&class.as_str().trim()))
        && text.contains("{document}")
}

/// The first match that has no `%` before it on its line.
fn uncommented<'a>(pattern: &Regex, text: &'a str) -> Option<Captures<'a>> {
    let mut from = 0;
    loop {
        let found = pattern.captures_at(text, from)?;
        let start = found.get_match().start();
        if memchr::memrchr2(b'%', b'\n', &text.as_bytes()[..start]).is_none_or(|at| text.as_bytes()[at] == b'\n') {
            return Some(found);
        }
        from = start + text[start..].find('\n')?;
    }
}

/// The root that a magic comment or the subfiles class names, directly or through other files.
pub(super) fn named_root(file: &Root, files: &dyn Files) -> Option<Root> {
    let naming = regex!(
        r#"(?mix) ^\u{feff}?[\ \t]*%+\s*!\s*tex\s+root\s*=[\ \t]*([^\r\n]+)
                | ^%+\s*TeX-master:\s*"([^"]+)"
                | ^[^%\n]*\\documentclass\s*\[([^\]]+)\]\s*\{subfiles\}"#
    );
    let parent = |file: &Root| {
        let name = naming
            .captures(file.source.text())?
            .iter()
            .skip(1)
            .flatten()
            .next()?
            .as_str()
            .trim()
            .trim_matches('"')
            .replace('\\', "/");
        let named = [format!("{name}.tex"), name].into_iter().find_map(|name| Root::at(&file.folder.join(name), files));
        named.filter(|named| named.source.path() != file.source.path())
    };
    std::iter::successors(parent(file), parent).take(MAX_INCLUDE_DEPTH).last()
}

//! A file's text, and places in it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};
use ropey::Rope;

use super::charset::Charset;
use super::derived::Derived;

/// Columns up to this one are counted. For those beyond it a rope is made, which is a second copy of the text.
const COUNTED_COLUMNS: usize = 4096;

/// One version of a file. It never changes: an edit makes a new one.
#[derive(Default)]
pub struct Source {
    path: PathBuf,
    text: String,
    charset: Charset,
    rope: OnceLock<Rope>,
    line_starts: OnceLock<Vec<usize>>,
    derived: Derived,
}

/// The unit that columns are counted in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Chars,
}

/// A line and a column, both counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text: text.into(), ..Self::default() })
    }

    /// Reads a file in whichever of the usual encodings it was saved.
    pub fn read(path: &Path, max_bytes: u64) -> Result<Arc<Self>> {
        let metadata = path.metadata()?;
        ensure!(metadata.is_file(), "it is not a regular file");
        ensure!(metadata.len() <= max_bytes, "it is over the limit of {} MB", max_bytes >> 20);
        let (text, charset) = Charset::decode(std::fs::read(path)?);
        ensure!(!text.bytes().take(2).any(|byte| byte == 0), "its encoding is not known; save it as UTF-8");
        Ok(Arc::new(Self { path: path.into(), text, charset, ..Self::default() }))
    }

    /// A text as this file would have it on disk.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>> {
        self.charset.encode(text)
    }

    /// Where a file that is otherwise UTF-8 first has a byte that is not.
    pub fn stray_byte(self: &Arc<Self>) -> Option<Span> {
        self.charset.stray_byte.map(|at| self.span(at..self.text.ceil_char_boundary(at + 1)))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// A value that depends on the text alone, made when its type is first asked for. It must not hold this source.
    pub fn derived<T: std::any::Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        self.derived.get_or_make(make)
    }

    /// The file name's extension, in lower case.
    pub fn extension(&self) -> String {
        self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    pub fn line_ending(&self) -> &'static str {
        match self.text.find('\n') {
            Some(end) if self.text[..end].ends_with('\r') => "\r\n",
            _ => "\n",
        }
    }

    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        Span { source: Arc::clone(self), range }
    }

    pub fn whole(self: &Arc<Self>) -> Span {
        self.span(0..self.text.len())
    }

    /// The version that has `replacement` in place of the bytes in `range`.
    pub fn edit(&self, range: Range<usize>, replacement: &str) -> Arc<Self> {
        Self::new(&self.path, [&self.text[..range.start], replacement, &self.text[range.end..]].concat())
    }

    /// The version after an editor's changes, each made to the result of the one before. No range means all the text.
    pub fn edited(
        &self,
        changes: impl IntoIterator<Item = (Option<Range<Position>>, String)>,
        encoding: Encoding,
    ) -> Arc<Self> {
        let mut rope = self.rope().clone();
        for (range, text) in changes {
            let ends =
                range.map(|range| [range.start, range.end].map(|position| character_at(&rope, position, encoding)));
            let [start, end] = ends.unwrap_or([0, rope.len_chars()]);
            rope.remove(start.min(end)..start.max(end));
            rope.insert(start.min(end), &text);
        }
        Arc::new(Self { path: self.path.clone(), text: rope.to_string(), rope: rope.into(), ..Self::default() })
    }

    pub fn position(&self, offset: usize, encoding: Encoding) -> Position {
        let line = self.line_starts().partition_point(|&start| start <= offset) - 1;
        let before = self.line_starts()[line]..self.text.floor_char_boundary(offset);
        let column = match (encoding, before.len() <= COUNTED_COLUMNS) {
            (Encoding::Utf8, _) => before.len(),
            (Encoding::Utf16, true) => self.text[before].encode_utf16().count(),
            (Encoding::Chars, true) => self.text[before].chars().count(),
            (Encoding::Utf16, false) => self.rope().byte_slice(before).len_utf16_cu(),
            (Encoding::Chars, false) => self.rope().byte_slice(before).len_chars(),
        };
        Position { line, column }
    }

    /// The byte offset of a position.
    pub fn offset(&self, position: Position, encoding: Encoding) -> usize {
        self.rope().char_to_byte(character_at(self.rope(), position, encoding))
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|end| end + 1)).collect()
        })
    }

    fn rope(&self) -> &Rope {
        self.rope.get_or_init(|| Rope::from_str(&self.text))
    }
}

/// The number of the character at a position. One past the end of its line, or of the text, means that end.
fn character_at(rope: &Rope, Position { line, column }: Position, encoding: Encoding) -> usize {
    let Some(text) = rope.get_line(line) else { return rope.len_chars() };
    let line_end = text.chars_at(text.len_chars()).reversed().take_while(|c| matches!(c, '\r' | '\n')).count();
    let character = match encoding {
        Encoding::Utf8 => text.byte_to_char(column.min(text.len_bytes())),
        Encoding::Utf16 => text.utf16_cu_to_char(column.min(text.len_utf16_cu())),
        Encoding::Chars => column,
    };
    rope.line_to_char(line) + character.min(text.len_chars() - line_end)
}

/// A range of bytes in one version of a file.
#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn path(&self) -> &Path {
        self.source.path()
    }

    pub fn text(&self) -> &str {
        &self.source.text()[self.range.clone()]
    }

    /// The line and column of the first character, counted from 1 and in characters.
    pub fn line_column(&self) -> (usize, usize) {
        let Position { line, column } = self.source.position(self.range.start, Encoding::Chars);
        (line + 1, column + 1)
    }

    /// "intro.tex:14"
    pub fn name_and_line(&self) -> String {
        format!("{}:{}", self.path().file_name().unwrap_or_default().display(), self.line_column().0)
    }

    /// The empty span at its end.
    pub fn end(&self) -> Self {
        self.source.span(self.range.end..self.range.end)
    }

    /// Whether a cursor at this place is in the span or at its end.
    pub fn touches(&self, path: &Path, offset: usize) -> bool {
        (self.range.start..=self.range.end).contains(&offset) && self.path() == path
    }

    /// From the start of this span to the end of a later one in the same file.
    pub fn through(&self, last: &Self) -> Option<Self> {
        (Arc::ptr_eq(&self.source, &last.source) && self.range.start <= last.range.start)
            .then(|| self.source.span(self.range.start..last.range.end))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source)
            && self.range.start < other.range.end
            && other.range.start < self.range.end
    }

    /// What identifies the place, whichever copy of the file it was found in.
    pub fn place(&self) -> (&Path, usize) {
        (self.path(), self.range.start)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.line_column();
        write!(f, "{}:{line}:{column}", self.path().display())
    }
}

/// Something that a parser could not make sense of and stepped over.
#[derive(Clone, Debug)]
pub struct Problem {
    pub span: Span,
    pub message: String,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_follow_the_encoding() {
        let source = Source::new("a", "one\r\né𝛼 key\rlast");
        let key = source.text().find("key").unwrap();
        for (encoding, column) in [(Encoding::Utf8, 7), (Encoding::Utf16, 4), (Encoding::Chars, 3)] {
            assert_eq!(source.position(key, encoding), Position { line: 1, column });
            assert_eq!(source.offset(Position { line: 1, column }, encoding), key);
        }
    }

    #[test]
    fn a_long_line_has_the_same_columns() {
        let source = Source::new("a", format!("\n{}key", "𝛼".repeat(COUNTED_COLUMNS)));
        let column = |encoding| source.position(source.text().find("key").unwrap(), encoding).column / COUNTED_COLUMNS;
        assert_eq!([Encoding::Utf8, Encoding::Utf16, Encoding::Chars].map(column), [4, 2, 1]);
    }

    #[test]
    fn positions_out_of_range_are_clamped() {
        let source = Source::new("a", "one\r\n𝛼");
        let offset = |line, column| source.offset(Position { line, column }, Encoding::Utf16);
        assert_eq!([offset(0, 99), offset(1, 1), offset(9, 0)], [3, 5, 9]);
    }
}

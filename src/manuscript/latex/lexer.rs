//! TeX's eyes: characters to tokens, under the usual category codes. `@` is always a letter.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Its text is the name, without the backslash.
    Command,
    /// A run of letters and digits.
    Word,
    Symbol,
    Space,
    /// A blank line.
    Par,
    Open,
    Close,
    /// What an optional argument is when it was not given.
    Absent,
}

pub struct Lexer<'a> {
    text: &'a str,
    pub position: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, position: usize) -> Self {
        Self { text, position }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !keep(c)).unwrap_or(rest.len())];
        self.position += taken.len();
        taken
    }

    /// Skips the space that TeX does not see after a command or a comment, but not a blank line.
    fn skip_space(&mut self) {
        let start = self.position;
        if is_blank_line(self.take_while(is_space)) {
            self.position = start;
        }
    }
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

fn is_blank_line(space: &str) -> bool {
    space.len() > 1 && (space.matches('\n').nth(1).is_some() || space.contains("\r\r"))
}

/// The length of the words that the text starts with, each after one blank.
pub fn further_words(text: &str) -> usize {
    let mut rest = text;
    while let Some(word) = rest.strip_prefix(' ').filter(|word| word.starts_with(char::is_alphanumeric)) {
        rest = word.trim_start_matches(char::is_alphanumeric);
    }
    text.len() - rest.len()
}

impl<'a> Iterator for Lexer<'a> {
    /// The kind, the text, and the offset at which the token starts.
    type Item = (Kind, &'a str, usize);

    fn next(&mut self) -> Option<Self::Item> {
        while self.rest().starts_with('%') {
            self.take_while(|c| c != '\n' && c != '\r');
            self.skip_space();
        }
        let start = self.position;
        let first = self.rest().chars().next()?;
        if is_space(first) {
            let kind = if is_blank_line(self.take_while(is_space)) { Kind::Par } else { Kind::Space };
            return Some((kind, " ", start));
        }
        if first.is_alphanumeric() {
            return Some((Kind::Word, self.take_while(char::is_alphanumeric), start));
        }
        self.position += first.len_utf8();
        let kind = match first {
            '{' => Kind::Open,
            '}' => Kind::Close,
            '\\' => {
                let name = self.take_while(|c| c.is_ascii_alphabetic() || c == '@');
                if name.is_empty() {
                    self.position += self.rest().chars().next().map_or(0, char::len_utf8);
                    return Some((Kind::Command, &self.text[start + 1..self.position], start));
                }
                // `\@` ends a sentence, and the space after it counts.
                if name != "@" {
                    self.skip_space();
                }
                return Some((Kind::Command, name, start));
            }
            _ => Kind::Symbol,
        };
        Some((kind, &self.text[start..self.position], start))
    }
}

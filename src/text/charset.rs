//! From a file's bytes to its text, and back in the same encoding.

use anyhow::{Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The detector is slow, so it sees only this much after the first byte that is not ASCII.
const SAMPLE_BYTES: usize = 8 << 10;
/// The detector takes its hint as a domain. This one has it settle a doubt for Latin-1.
const WESTERN: &[u8] = b"fr";

/// How a file is saved.
#[derive(Clone, Copy)]
pub struct Charset {
    encoding: &'static Encoding,
    has_mark: bool,
    /// Where in the text a file that is otherwise UTF-8 first has a byte that is not.
    pub stray_byte: Option<usize>,
}

impl Default for Charset {
    fn default() -> Self {
        Self { encoding: UTF_8, has_mark: false, stray_byte: None }
    }
}

impl Charset {
    pub fn decode(bytes: Vec<u8>) -> (String, Self) {
        match String::from_utf8(bytes) {
            Ok(text) if !text.starts_with('\u{feff}') => (text, Self::default()),
            Ok(marked) => Self::transcode(marked.as_bytes()),
            Err(other) => Self::transcode(other.as_bytes()),
        }
    }

    fn transcode(bytes: &[u8]) -> (String, Self) {
        let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(sample, sample.len() == bytes.len());
        let (text, encoding, is_lossy) = detector.guess(Some(WESTERN), Utf8Detection::Allow).decode(bytes);

        let stray_byte = match encoding == UTF_8 {
            true => is_lossy.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten(),
            false => stray_in_utf8(bytes).map(|at| text.floor_char_boundary(encoding.decode(&bytes[..at]).0.len())),
        };
        (text.into_owned(), Self { encoding, has_mark: Encoding::for_bom(bytes).is_some(), stray_byte })
    }

    pub fn encode(self, text: &str) -> Result<Vec<u8>> {
        let text = if self.has_mark { &format!("\u{feff}{text}") } else { text };
        // `encoding_rs` reads UTF-16 and does not write it.
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Ok(text.encode_utf16().flat_map(bytes).collect());
        }
        let (bytes, _, is_lossy) = self.encoding.encode(text);
        ensure!(!is_lossy, "the new text has characters that {} lacks; save the file as UTF-8", self.encoding.name());
        Ok(bytes.into_owned())
    }
}

/// The first byte that is not UTF-8, if too much else is for that to be chance.
fn stray_in_utf8(bytes: &[u8]) -> Option<usize> {
    let (mut sound, mut stray) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        stray += usize::from(!chunk.invalid().is_empty());
    }
    (2 * sound >= stray && Encoding::for_bom(bytes).is_none()).then(|| Encoding::utf8_valid_up_to(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_reads_the_same_and_is_written_back_as_it_was() {
        let late = format!("{}Søren", "% padding\n".repeat(SAMPLE_BYTES));
        for text in ["Müller écrit \\cite{peña}.\n", "é", "$$\\{^_^\\}$$ {{{ü}}} %%%% &&&& ####", "@a{ß,}", "", &late]
        {
            let marked = format!("\u{feff}{text}");
            for bytes in [
                Vec::from(text),
                Vec::from(&*marked),
                text.chars().map(|c| c as u8).collect(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            ] {
                let (read, charset) = Charset::decode(bytes.clone());
                assert_eq!((&*read, charset.stray_byte), (text, None));
                assert_eq!(charset.encode(text).unwrap(), bytes);
            }
        }
    }

    #[test]
    fn a_character_that_the_encoding_lacks_is_refused() {
        assert!(Charset::decode(b"M\xfcller".into()).1.encode("Łukasz").is_err());
    }

    #[test]
    fn a_stray_byte_is_placed_wherever_it_is() {
        for padding in [0, 2 * SAMPLE_BYTES] {
            let (text, charset) =
                Charset::decode(["Müller".as_bytes(), &vec![b' '; padding], b"\ncaf\xe9 noir"].concat());
            assert!(text[..charset.stray_byte.unwrap()].ends_with("\ncaf"));
        }
    }
}

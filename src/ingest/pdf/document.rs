//! Opens a PDF, and rewrites in memory the parts that `pdf_extract` would misread.

use std::mem::replace;

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;
use pdf_extract::content::{Content, Operation};
use pdf_extract::{Dictionary, Document, Error, Object, ObjectId, Stream};

use crate::text::regex;

const ENCRYPTED: &str = "encrypted: it needs a password";

pub fn open(bytes: &[u8]) -> Result<Document> {
    let mut document = Document::load_mem(bytes).map_err(|error| match error {
        Error::Decryption(_) | Error::InvalidPassword | Error::UnsupportedSecurityHandler(_) => anyhow!(ENCRYPTED),
        _ => anyhow!("broken: not a readable pdf"),
    })?;
    // Loading tries the empty password, and removes this entry if that works.
    ensure!(!document.trailer.has(b"Encrypt"), ENCRYPTED);
    // The reader would inflate each picture and parse its pixels as drawing operators.
    take_streams(&mut document, b"Image");
    scale_type3_widths(&mut document);
    substitute_fonts(&mut document);
    for page in document.get_pages().into_values() {
        spell_out_quote_operators(&mut document, page);
    }
    Ok(document)
}

fn has_subtype(dictionary: &Dictionary, subtype: &[u8]) -> bool {
    dictionary.get(b"Subtype").and_then(Object::as_name).is_ok_and(|name| name == subtype)
}

/// Takes out the streams of one subtype, and leaves empty ones in their place.
pub fn take_streams(document: &mut Document, subtype: &[u8]) -> Vec<(ObjectId, Object)> {
    let is_wanted = |object: &Object| object.as_stream().is_ok_and(|stream| has_subtype(&stream.dict, subtype));
    let wanted = document.objects.iter_mut().filter(|(_, object)| is_wanted(object));
    wanted.map(|(&id, object)| (id, replace(object, Stream::new(Dictionary::new(), Vec::new()).into()))).collect()
}

/// The reader takes all widths as thousandths of an em, but a Type 3 font (TeX's bitmap fonts) has a unit of its own.
fn scale_type3_widths(document: &mut Document) {
    let scaled = |font: &Dictionary| -> Option<Vec<Object>> {
        let array = |key: &[u8]| font.get_deref(key, document).and_then(Object::as_array).ok();
        let unit = array(b"FontMatrix")?.first()?.as_float().ok()?;
        Some(array(b"Widths")?.iter().map(|width| (width.as_float().unwrap_or(0.0) * unit * 1000.0).into()).collect())
    };
    let fonts = document.objects.iter().filter_map(|(&id, object)| Some((id, object.as_dict().ok()?)));
    let widths: Vec<_> = fonts
        .filter(|(_, font)| has_subtype(font, b"Type3"))
        .filter_map(|(id, font)| Some((id, scaled(font)?)))
        .collect();
    for (id, widths) in widths {
        if let Ok(font) = document.get_dictionary_mut(id) {
            font.set("Widths", widths);
        }
    }
}

/// The reader knows the standard fonts' widths only by their exact names, and OCR programs write "Arial" and the like.
fn substitute_fonts(document: &mut Document) {
    for font in document.objects.values_mut().filter_map(|object| object.as_dict_mut().ok()) {
        if font.has(b"Widths") || !(has_subtype(font, b"Type1") || has_subtype(font, b"TrueType")) {
            continue;
        }
        let name = String::from_utf8_lossy(font.get(b"BaseFont").and_then(Object::as_name).unwrap_or_default());
        let standard = match (name.contains("Arial") || name.contains("Helvetica"), name.contains("Bold")) {
            _ if regex!(r"^(Times|Helvetica)-|Symbol|Dingbats").is_match(&name) => continue,
            _ if name.contains("Courier") => "Courier",
            (true, true) => "Helvetica-Bold",
            (true, false) => "Helvetica",
            (false, true) => "Times-Bold",
            (false, false) => "Times-Roman",
        };
        font.set("BaseFont", standard);
    }
}

/// The reader skips `'` and `"` (show text on the next line), with which Ghostscript writes whole lines.
fn spell_out_quote_operators(document: &mut Document, page: ObjectId) -> Option<()> {
    let bytes = document.get_page_content(page).ok()?;
    // Parsing is the slow part, so look first for a quote after the end of a string.
    let marks = bytes.iter().filter(|byte| !byte.is_ascii_whitespace());
    marks.tuple_windows().find(|pair| matches!(pair, (b')' | b'>', b'\'' | b'"')))?;
    let mut operations = Vec::new();
    for operation in Content::decode(&bytes).ok()?.operations {
        let steps = match (operation.operator.as_str(), operation.operands.as_slice()) {
            ("'", [text]) => vec![("T*", None), ("Tj", Some(text))],
            ("\"", [word, letter, text]) => {
                vec![("Tw", Some(word)), ("Tc", Some(letter)), ("T*", None), ("Tj", Some(text))]
            }
            // An inline image has no text, and does not survive being written back.
            ("BI", _) => Vec::new(),
            _ => {
                operations.push(operation);
                continue;
            }
        };
        operations
            .extend(steps.into_iter().map(|(name, value)| Operation::new(name, value.into_iter().cloned().collect())));
    }
    let content = document.add_object(Stream::new(Dictionary::new(), Content { operations }.encode().ok()?));
    document.get_dictionary_mut(page).ok()?.set("Contents", content);
    Some(())
}

//! The `file` field, which each reference manager writes in its own way.

use crate::text::regex;

/// The paths of the PDFs among the attachments.
pub fn pdfs(field: &str) -> Vec<String> {
    // Mendeley writes a backslash as mathematics, and TeX's specials in braces.
    let field = field.replace("$\\backslash$", "\\");
    let field = regex!(r"\{\\([_&%#~])\}|\\([_&%#])").replace_all(&field, "$1$2");
    regex!(r"(?:\\.|[^;\\])+").find_iter(&field).filter_map(|attachment| path(attachment.as_str().trim())).collect()
}

/// An attachment is a bare path, or "description:path:type" with colons in the path escaped or, in a drive, not.
fn path(attachment: &str) -> Option<String> {
    let described = regex!(r"(?i)^(?:\\.|[^:\\])*:(.+\.pdf):(?:application/)?pdf(?::.*)?$").captures(attachment);
    let path = match &described {
        Some(parts) => &parts[1],
        None => Some(attachment).filter(|path| path.to_lowercase().ends_with(".pdf"))?,
    };
    let is_escaped = described.is_some() || path.contains("\\:") || path.contains("\\;");
    let path = if is_escaped { regex!(r"\\([:;\\${}])").replace_all(path, "$1") } else { path.into() };
    Some(path.strip_prefix("file://").or_else(|| path.strip_prefix(':')).unwrap_or(&path).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_managers_form_gives_the_path() {
        for (field, expected) in [
            (r"Snapshot:/z/a.html:text/html;Full Text:C\:\\z\\Vale\; 2019.pdf:application/pdf", r"C:\z\Vale; 2019.pdf"),
            (r":C$\backslash$:/papers/moss{\_}1.pdf:pdf", "C:/papers/moss_1.pdf"),
            (":papers/moss.pdf:PDF", "papers/moss.pdf"),
            (r"Paper:C:\z\moss.pdf:PDF:https\://example.org/moss.pdf", r"C:\z\moss.pdf"),
            (r"C\:\\z\\moss.pdf;C\:\\z\\moss.html", r"C:\z\moss.pdf"),
            ("/z/a.html;/z/Möss b.pdf", "/z/Möss b.pdf"),
            (r"C:\z\moss.pdf", r"C:\z\moss.pdf"),
        ] {
            assert_eq!(pdfs(field), [expected]);
        }
        assert!(pdfs("Snapshot:/z/a.html:text/html").is_empty());
    }
}

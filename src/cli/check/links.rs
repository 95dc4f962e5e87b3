//! Links from a report to the lines of the manuscript.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::{Position, Url};

use crate::cli::output::portable;
use crate::text::{Span, web_url};

const UNSAFE_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');

#[derive(clap::Args)]
pub struct SourceLinks {
    /// Where this folder is on the web, for the links to its lines in `html` and `markdown` [default: relative links]
    #[arg(long, value_name = "URL", value_parser = |text: &str| web_url(text).ok_or("it must start with https://"))]
    source_url: Option<Url>,
}

impl SourceLinks {
    pub fn to(&self, span: &Span) -> String {
        let folder = self.source_url.as_ref().map_or(".", |url| url[..Position::AfterPath].trim_end_matches('/'));
        let path = utf8_percent_encode(&portable(span.path()), UNSAFE_IN_A_PATH).to_string();
        // Otherwise GitHub shows Markdown rendered, without its lines.
        format!("{folder}/{path}{}#L{}", if self.source_url.is_some() { "?plain=1" } else { "" }, span.line_column().0)
    }
}

//! Addresses that are safe to link to.

use url::Url;

/// A link from a bibliography or the graph, if it leads to the web. A `command:` link could run something.
pub fn web_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

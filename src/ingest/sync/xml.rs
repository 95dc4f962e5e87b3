//! The little that Atom and JATS need of XML.

use anyhow::{Result, anyhow};
use roxmltree::{Document, Node, ParsingOptions};

use crate::text::squeeze;

pub fn parse(bytes: &[u8]) -> Result<Document<'_>> {
    // JATS names its DTD. Nothing is fetched for it.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = std::str::from_utf8(bytes).ok().and_then(|text| Document::parse_with_options(text, options).ok());
    document.ok_or_else(|| anyhow!("the reply is not XML"))
}

pub fn children<'a, 'i>(node: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

pub fn text(node: Node) -> String {
    squeeze(&node.descendants().filter(Node::is_text).filter_map(|text| text.text()).collect::<String>())
}

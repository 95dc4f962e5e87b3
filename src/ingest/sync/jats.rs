//! An article in JATS, the XML of PubMed Central.

use anyhow::{Result, ensure};
use itertools::Itertools;
use roxmltree::Node;

use super::xml;
use crate::graph::{Paper, TextSource};
use crate::ingest::{Incoming, library};
use crate::text::{split_sentences, squeeze};

/// What can be inside a paragraph and is not its running text.
const SET_APART: [&str; 8] =
    ["fig", "table-wrap", "fn", "ref-list", "supplementary-material", "media", "object-id", "label"];
const FORMULAS: [&str; 2] = ["disp-formula", "inline-formula"];

pub fn read(bytes: &[u8]) -> Result<Incoming> {
    let document = xml::parse(bytes)?;
    let article = document.root_element();
    ensure!(article.has_tag_name("article"), "the reply is not an article");
    let find = |name| article.descendants().filter(move |node| node.has_tag_name(name));
    let mut paper = Paper { text_source: Some(TextSource::Jats), ..library::placeholder() };
    // Other kinds of abstract are teasers and summaries for lay readers.
    let summary = find("abstract").find_or_first(|summary| !summary.has_attribute("abstract-type"));
    paper.summary = summary.into_iter().flat_map(paragraphs).flat_map(sentences).collect();
    for (section, paragraphs) in &xml::children(article, "body")
        .flat_map(paragraphs)
        .chunk_by(|paragraph| paragraph.ancestors().find(|node| node.has_tag_name("sec")))
    {
        let heading = section
            .into_iter()
            .flat_map(|section| xml::children(section, "label").chain(xml::children(section, "title")));
        paper.section_names.push(Some(heading.map(xml::text).join(" ")));
        paper.text.push(paragraphs.flat_map(sentences).collect());
    }
    let describe = |reference: Node| {
        reference
            .descendants()
            .filter(|part| part.has_tag_name("article-title") || part.has_tag_name("pub-id"))
            .map(xml::text)
            .join(". ")
    };
    Ok(Incoming { paper, references: find("ref").map(describe).collect() })
}

fn is_among(node: Node, names: &[&str]) -> bool {
    names.contains(&node.tag_name().name())
}

/// The outermost paragraphs of running text.
fn paragraphs<'a, 'i>(within: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    let is_running =
        |node: &Node| !node.ancestors().skip(1).any(|above| above.has_tag_name("p") || is_among(above, &SET_APART));
    within.descendants().filter(|node| node.has_tag_name("p")).filter(is_running)
}

fn sentences(paragraph: Node) -> Vec<String> {
    let is_shown =
        |node: &Node| !node.ancestors().skip(1).any(|above| is_among(above, &SET_APART) || is_among(above, &FORMULAS));
    let pieces = paragraph.descendants().filter(is_shown).map(|node| match node {
        _ if is_among(node, &FORMULAS) => "⟨formula⟩",
        _ if node.has_tag_name("p") => " ",
        _ if node.is_text() => node.text().unwrap_or_default(),
        _ => "",
    });
    split_sentences(&squeeze(&pieces.collect::<String>()))
}

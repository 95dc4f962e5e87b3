//! Training examples, made by the code that runs the trained models.

use anyhow::Result;
use serde_json::{Value, json};

use super::{Document, Drafter, Input, selector, shortlist, source_of};
use crate::graph::{Graph, Paper};
use crate::text::tokens;

/// As many as any configuration keeps; the trainer cuts them down to its own.
const NEIGHBOURS: usize = 32;

pub fn selector_example(paper: &Paper) -> Value {
    let document = Document::from(paper);
    json!({"features": selector::features(&document), "targets": selector::targets(&document, &paper.summary.join(" "))})
}

impl Drafter {
    pub fn cgsum_example(&self, paper: &Paper, graph: &Graph, source_tokens: usize) -> Result<Value> {
        let document = Document::from(paper);
        let source = source_of(&shortlist::shortlist(&self.candidates(&document)?, source_tokens));
        let input = Input::new(source, &document.neighbourhood(graph, 1, NEIGHBOURS)?);
        Ok(json!({"input": input, "target": tokens(&paper.summary.join(" "))}))
    }
}

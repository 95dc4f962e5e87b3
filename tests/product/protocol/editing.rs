//! Any sequence of edits leaves the same result as opening the final text.

use std::cell::{Cell, RefCell};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use super::with;
use crate::client::{Client, position};
use crate::project::{Project, document};

const PIECES: &[&str] = &[
    "\\cite{a}",
    "\\cite{ghost}",
    "\\cite{",
    "\\c{b}",
    "\\def\\c#1{\\cite{#1}}",
    "\\iffalse ",
    "\\fi ",
    "\\verb|",
    "\\footnote{",
    "\\input{part}",
    "\\begin{abstract}",
    "\\end{abstract}",
    "\\section{",
    "[@a]",
    "@ghost ",
    "[@b; ",
    "^[",
    "```",
    "---",
    "<!--",
    "-->",
    "# ",
    "> ",
    "@misc{ghost,}",
    "title = {",
    "{",
    "}",
    "[",
    "]",
    "$",
    "%",
    "`",
    "*",
    "\\",
    "@",
    "\"",
    ",",
    ". ",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "é",
    "𝛼",
    "Moss dries",
    "",
];

/// Where it starts, how many characters it removes, what it inserts, and whether it ends its message.
type Edit = (Index, usize, &'static str, bool);

/// The diagnostics, and the answers wherever a key could start.
fn observe(client: &mut Client, name: &str, text: &str, version: usize) -> Vec<Value> {
    let mut seen = vec![client.diagnostics_of_version(name, version)];
    for (offset, _) in text.match_indices(['{', '@']) {
        let at = json!({"textDocument": {"uri": client.uri(name)}, "position": position(text, offset + 1)});
        seen.push(client.request("textDocument/definition", at.clone()));
        seen.push(client.request("textDocument/completion", at));
    }
    // Lists the citances of `a`, and finds the abstract's place.
    let entry = json!({"textDocument": {"uri": client.uri("refs.bib")}, "position": {"line": 0, "character": 6}});
    seen.push(client.request("textDocument/hover", entry.clone()));
    seen.push(client.request(
        "textDocument/codeAction",
        super::actions_at(&with(entry, "textDocument", json!({"uri": client.uri(name)})), json!({})),
    ));
    seen
}

fn check(name: &str, seed: u64) {
    let project = Project::new(&format!(
        "//- main.tex\n{}//- part.tex\n\\cite{{b}}\n//- paper.md\n---\nbibliography: refs.bib\n---\n\nMoss [@a] dries.\n//- refs.bib\n@misc{{a, title = {{A}}}}\n@misc{{b}}\n",
        document("Moss \\cite{a} dries.")
    ));
    let (edited, last_version) = (RefCell::new(Client::start(&project)), Cell::new(0));
    let edits = prop::collection::vec(
        (any::<Index>(), prop_oneof![4 => Just(0), 1 => 0..12_usize], select(PIECES), any::<bool>()),
        1..25,
    );
    let config = Config {
        cases: 40,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_iters: 60,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&edits, |edits: Vec<Edit>| {
        let (mut client, mut text, mut changes) = (edited.borrow_mut(), project.read(name), Vec::new());
        let next_version = || last_version.replace(last_version.get() + 1) + 1;
        client.open_with(name, &text, next_version());
        for (start, removed, inserted, ends_message) in edits {
            // No editor puts its cursor inside a character or a line end.
            let places: Vec<_> = (0..=text.len()).filter(|&at| text.is_char_boundary(at) && !text[..at].ends_with('\r')).collect();
            let first = start.index(places.len());
            let range = places[first]..places[(first + removed).min(places.len() - 1)];
            changes.push(json!({"range": {"start": position(&text, range.start), "end": position(&text, range.end)}, "text": inserted}));
            text.replace_range(range, inserted);
            if ends_message {
                client.change(name, next_version(), &std::mem::take(&mut changes));
            }
        }
        client.change(name, next_version(), &changes);
        let mut fresh = Client::start(&project);
        fresh.open_with(name, &text, 1);
        prop_assert_eq!(observe(&mut client, name, &text, last_version.get()), observe(&mut fresh, name, &text, 1), "{:?}", text);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn of_latex() {
    check("main.tex", 1);
}

#[test]
fn of_markdown() {
    check("paper.md", 2);
}

#[test]
fn of_a_bibliography() {
    check("refs.bib", 3);
}

use serde_json::{Value, json};

use super::{PAPER, actions_at, with};
use crate::client::{Client, position};
use crate::project::{Project, column, document, items};

/// The completions where `|` stands in a text that has not been saved.
fn complete(client: &mut Client, name: &str, marked: &str) -> Value {
    let text = match name {
        PAPER => document(marked).replace("{refs}", "{../references}"),
        _ => format!("---\nbibliography: ../references.bib\n---\n{marked}"),
    };
    client.open_with(name, &text.replace('|', ""), 1);
    let at = json!({"textDocument": {"uri": client.uri(name)}, "position": position(&text, text.find('|').unwrap())});
    client.request("textDocument/completion", at)["items"].take()
}

#[test]
fn completion_finds_an_entry_by_key_title_author_or_year() {
    let project = Project::example();
    let mut client = Client::start(&project);
    for typed in [
        "\\cite{OKO|}",
        "\\citep[p.~2]{vale2019, colour photo|",
        "\\newcommand{\\c}[1]{\\cite{#1}}\\c{hegedus|}",
        "\\cites{a}{2021|}",
    ] {
        assert_eq!(column(&complete(&mut client, PAPER, typed), "label"), ["okoro2021"], "{typed}");
    }
    for typed in ["See [@vale2019; @Hegedűs|", "{cite:p}`oko|"] {
        assert_eq!(column(&complete(&mut client, "markdown/paper.md", typed), "label"), ["okoro2021"], "{typed}");
    }
    assert_eq!(items(&complete(&mut client, PAPER, "\\cite{|}")).len(), 5);
    let item = &complete(&mut client, PAPER, "\\cite{a, oko|xx}")[0];
    assert_eq!(
        item["textEdit"],
        json!({"newText": "okoro2021", "range": {"start": {"line": 2, "character": 9}, "end": {"line": 2, "character": 14}}})
    );
    let in_prose = &complete(&mut client, PAPER, "\\footnote{See \\cite{oko|~and more.}")[0];
    assert_eq!(in_prose["textEdit"]["range"]["end"]["character"], 23, "the words after an open citation must stay");
    assert!(item["documentation"]["value"].as_str().unwrap().contains("photographs**  \nOkoro et al. · 2021"));
}

#[test]
fn completion_keeps_out_of_what_is_no_citation() {
    let project = Project::example();
    let mut client = Client::start(&project);
    for (name, typed) in [
        (PAPER, "\\ref{oko|}"),
        (PAPER, "% \\cite{|}"),
        (PAPER, "\\volcite{|}{a}"),
        ("markdown/paper.md", "me@oko|"),
        ("markdown/paper.md", "`@oko|`"),
    ] {
        assert_eq!(complete(&mut client, name, typed), Value::Null, "{typed}");
    }
}

#[test]
fn definition_and_references_join_an_entry_and_its_citations() {
    let project = Project::example();
    let mut client = Client::start(&project);
    let definition = &client.request("textDocument/definition", client.at(PAPER, "|vale2019"))[0];
    assert_eq!(
        (definition["uri"].clone(), client.text_at(definition)),
        (client.uri("references.bib").into(), "vale2019".into())
    );
    for (name, with_entry, count) in [(PAPER, true, 5), ("references.bib", false, 4)] {
        let found = client.request(
            "textDocument/references",
            with(client.at(name, "|vale2019"), "context", json!({"includeDeclaration": with_entry})),
        );
        assert_eq!(
            items(&found).iter().map(|place| client.text_at(place)).collect::<Vec<_>>(),
            vec!["vale2019"; count]
        );
    }
}

#[test]
fn rename_reaches_every_file_that_names_the_key() {
    let project = Project::example();
    project.write("references.bib", project.read("references.bib") + "@misc{part, crossref = {vale2019}}");
    project.write(PAPER, project.read(PAPER).replacen("vale2019", "Vale2019", 1));
    let before =
        [PAPER, "references.bib", "markdown/paper.md"].map(|name| project.read(name).replace("Vale2019", "vale2019"));
    let mut client = Client::start(&project);
    let at = client.at(PAPER, "|vale2019");
    assert_eq!(client.request("textDocument/prepareRename", at.clone())["start"], at["position"]);
    assert!(
        client.refusal("textDocument/rename", with(at.clone(), "newName", "amsel2018")).contains("already has the key")
    );
    assert!(client.refusal("textDocument/rename", with(at.clone(), "newName", "a b")).contains("a space"));
    let edit = client.request("textDocument/rename", with(at, "newName", "o'vale"));
    client.apply(&edit);
    assert_eq!(project.read(PAPER), before[0].replace("vale2019", "o'vale"));
    assert_eq!(project.read("references.bib"), before[1].replace("vale2019", "o'vale"));
    assert_eq!(project.read("markdown/paper.md"), before[2].replace("vale2019", "{o'vale}"));
}

#[test]
fn rename_reaches_far_documents_aliases_and_pins() {
    let paper = document("\\defcitealias{a}{I}\\citetalias{a}").replace("{refs}", "{../../refs}");
    let project = Project::new(&format!(
        "//- talks/2020/main.tex\n{paper}//- refs.bib\n@misc{{a}}\n//- citance.toml\n[pins]\na = 'a'"
    ));
    let mut client = Client::start(&project);
    let edit = client.request("textDocument/rename", with(client.at("refs.bib", "{|a"), "newName", "x:1"));
    client.apply(&edit);
    assert_eq!(project.read("talks/2020/main.tex"), paper.replace("{a}", "{x:1}"));
    assert_eq!(project.read("citance.toml"), "[pins]\n\"x:1\" = 'a'");
}

#[test]
fn rename_refuses_a_key_that_a_macro_builds() {
    let project = Project::new(&format!(
        "//- a.tex\n{}//- refs.bib\n@misc{{vale19}}",
        document("\\def\\v#1{\\cite{vale#1}}\\v{19}")
    ));
    let mut client = Client::start(&project);
    assert!(
        client
            .refusal("textDocument/rename", with(client.at("refs.bib", "|vale19"), "newName", "x"))
            .contains("a macro puts this key together")
    );
}

#[test]
fn a_bibliography_links_to_dois_urls_and_pdfs_that_exist() {
    let project = Project::new(
        "//- refs.bib\n@misc{a, doi = {10.5555/a\\_1}, url = \"https://example.org/a\",\n file = {:pdf/a b.pdf:PDF}}\n@misc{b, file = {gone.pdf}}\n//- pdf/a b.pdf\n",
    );
    let mut client = Client::start(&project);
    let links = client.request("textDocument/documentLink", json!({"textDocument": {"uri": client.uri("refs.bib")}}));
    assert_eq!(
        column(&links, "target"),
        ["https://doi.org/10.5555/a_1", "https://example.org/a", &client.uri("pdf/a b.pdf")]
    );
    assert_eq!(client.text_at(&with(links[1].clone(), "uri", client.uri("refs.bib"))), "https://example.org/a");
}

#[test]
fn keys_in_the_text_are_links_unless_switched_off() {
    let project = Project::example();
    let mut client = Client::start(&project);
    let paper = json!({"textDocument": {"uri": client.uri(PAPER)}});
    let links = client.request("textDocument/documentLink", paper.clone());
    assert_eq!(column(&links, "target").last(), Some(&"https://example.org/handbook"));
    client.notify(
        "workspace/didChangeConfiguration",
        json!({"settings": {"citance": {"features": {"keyLinks": false}}}}),
    );
    assert_eq!(client.request("textDocument/documentLink", paper), json!([]));
}

#[test]
fn a_quick_fix_puts_in_the_nearest_key() {
    let project = Project::example();
    let right = project.read(PAPER);
    project.write(PAPER, right.replace("okoro2021", "okoor2021"));
    let mut client = Client::start(&project);
    let actions = client
        .request("textDocument/codeAction", actions_at(&client.at(PAPER, "oko|or"), json!({"only": ["quickfix"]})));
    assert_eq!(column(&actions, "title"), ["Change to okoro2021"]);
    client.apply(&actions[0]["edit"]);
    assert_eq!(project.read(PAPER), right);
}

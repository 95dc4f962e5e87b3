//! `citance abstract --write` and its results, and drafts with other weights.

use std::process::Command;

use serde_json::json;

use crate::client::Client;
use crate::project::{Outcome, Project, REPOSITORY, column};

const LATEX: &str = "latex/paper.tex";

/// Writes a draft, and returns one of its sentences that has no markup.
fn write(project: &Project, paper: &str) -> String {
    let draft = project.json(&["abstract", paper, "--write", "--words", "220"]);
    assert!(draft["text"].as_str().unwrap().contains('%'), "the draft should have markup to get right: {draft}");
    column(&draft["sentences"], "text")[0].to_owned()
}

fn build(project: &Project, folder: &str, command: &[&str]) -> String {
    let built =
        Outcome::from(Command::new(command[0]).args(&command[1..]).current_dir(project.path(folder)).output().unwrap());
    assert_eq!(built.status, 0, "{built:?}");
    built.out.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
#[ignore = "needs pdflatex; .ci/run runs it"]
fn a_written_draft_builds_with_pdflatex_in_each_kind_of_class() {
    for class in ["article", "report", "book", "amsart"] {
        let project = Project::example();
        project.write(LATEX, project.read(LATEX).replace("{article}", &format!("{{{class}}}")));
        write(&project, LATEX);
        let log = build(&project, "latex", &["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]);
        assert!(log.contains("Output written") && !log.contains("Abstract should precede"), "{log}");
    }
}

#[test]
#[ignore = "needs Pandoc; .ci/run runs it"]
fn pandoc_takes_a_written_draft_for_the_abstract() {
    let project = Project::example();
    let sentence = write(&project, "markdown/paper.md");
    project.write("markdown/abstract.txt", "$abstract$");
    let options = ["--citeproc", "--fail-if-warnings", "--to=plain", "--template=abstract.txt"];
    assert!(build(&project, "markdown", &[&["pandoc", "paper.md"], &options[..]].concat()).starts_with(&sentence));
}

#[cfg(unix)]
#[test]
fn writing_goes_through_a_link_and_keeps_the_files_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::example();
    let (link, file) = (project.path(LATEX), project.path("latex/real.tex"));
    std::fs::rename(&link, &file).unwrap();
    symlink(&file, &link).unwrap();
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o440)).unwrap();
    project.run(&["abstract", LATEX, "--write"]).assert_refused("read-only");
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    write(&project, LATEX);
    assert!(link.is_symlink() && project.read("latex/real.tex").contains("\\begin{abstract}"));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(project.path("latex").read_dir().unwrap().count(), 2, "no temporary file is left");
}

#[test]
fn with_weights_for_ssn_the_editor_offers_the_free_draft_too() {
    let mut project = Project::example();
    for file in ["encoder.onnx", "decoder.onnx", "vocab", "config.json"] {
        project
            .write(&format!("other/cgsum/{file}"), std::fs::read(format!("{REPOSITORY}/models/cgsum/{file}")).unwrap());
    }
    let config = "other/cgsum/config.json";
    project.write(config, project.read(config).replace("\"reads_shortlist\": true", "\"reads_shortlist\": false"));
    project.options = vec!["--models=other".into()];

    let mut client = Client::start(&project);
    let at = client.at(LATEX, "Watering| Moss");
    let range = json!({"start": at["position"], "end": at["position"]});
    let params =
        json!({"textDocument": at["textDocument"], "range": range, "context": {"diagnostics": [], "triggerKind": 2}});
    let actions = client.request("textDocument/codeAction", params);
    assert_eq!(column(&actions, "title"), ["Draft abstract", "Draft abstract in CGSum's own words"]);
    client.request("workspace/executeCommand", actions[1]["command"].clone());
    let edit = client.message(|message| message["method"] == "workspace/applyEdit")["params"]["edit"].take();
    client.apply(&edit);
    let free = project.run(&["abstract", LATEX, "--model", "cgsum"]).out;
    assert!(free.len() > 100 && project.read(LATEX).replace('\n', " ").contains(free.trim()));
}

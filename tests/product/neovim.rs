//! Runs the scripts of `tests/editors` in a real Neovim.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::library;
use crate::project::{Outcome, Project, REPOSITORY, document};

/// The script gets the server's command, the repository's path and what else it is given in `../test.json`.
pub fn run(project: &Project, script: &str, paper: &Value) {
    project.run(&["doctor"]);
    let server = project.command();
    let command = [server.get_program()].into_iter().chain(server.get_args()).map(|part| part.to_str().unwrap());
    let command = Vec::from_iter(command.chain(["--offline", "lsp"]));
    project.write("../test.json", json!({"command": command, "repository": REPOSITORY, "paper": paper}).to_string());
    let mut editor = Command::new("nvim");
    editor.args(["--headless", "--clean", "-n", "-l"]).arg(Path::new(REPOSITORY).join("tests/editors").join(script));
    editor.current_dir(&project.folder).envs(server.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let outcome = Outcome::from(editor.output().unwrap());
    assert!(outcome.status == 0 && outcome.out.contains("all held"), "{outcome:?}");
}

#[test]
#[ignore = "needs Neovim; .ci/run runs it"]
fn the_plugin_works() {
    run(&Project::example(), "plugin.lua", &Value::Null);
}

#[test]
#[ignore = "needs Neovim; .ci/run runs it"]
fn a_quote_opens_the_pdf_at_its_page() {
    let project = library::citing("file = {my copy.pdf}");
    project.write("my copy.pdf", library::pdf(library::TITLE));
    run(&project, "pdf.lua", &Value::Null);
}

#[test]
#[ignore = "needs Neovim; .ci/run runs it"]
fn pdfs_are_found_and_citations_reviewed_by_keyboard_in_light_and_dark() {
    for background in ["light", "dark"] {
        let project = library::citing("").with_own_home();
        let other = "@misc{b, title = {Tidal Power in Estuaries}, author = {Reid, Bo}, year = 2001}";
        project.write("refs.bib", project.read("refs.bib") + other);
        let text = "A saturated mat dries in three days of sun \\cite{a}.\n\n\
                    Reid et al. \\cite{a} found that a saturated mat dries in the sun.\n\n\
                    Vale \\cite{b} found that a saturated mat dries within days.";
        project.write("main.tex", document(text));
        project.write("my pdfs/1.pdf", library::pdf(library::TITLE));
        project.write("tides.pdf", library::pdf("Tidal Power in Estuaries"));
        run(&project, "review.lua", &json!({"background": background}));
    }
}

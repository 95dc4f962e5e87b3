use super::*;

const WRONG_YEAR: Edit = (BIB, "2019", "2016");
const WRONG_FIGURE: Edit = (TEX, "62", "72");

#[test]
fn a_comment_silences_its_line_or_the_next() {
    is_quiet(&[WRONG_FIGURE, (TEX, "{vale}.", "{vale}. % citance: ignore")]);
    is_quiet(&[WRONG_FIGURE, (TEX, "Moss mats", "  % citance: ignore[retracted, number-mismatch]\r\nMoss mats")]);
    fires(&[WRONG_FIGURE, (TEX, "{vale}.", "{vale}. % citance: ignore[retracted]")], "hint number-mismatch");
    fires(&[WRONG_FIGURE, (TEX, "{Introduction}", "{Introduction} % citance: ignore")], "hint number-mismatch");
}

#[test]
fn a_loosely_written_comment_silences_only_what_it_names() {
    for comment in ["ignore retracted", "ignore(retracted)", "ignore[number-mismach]"] {
        fires(&[WRONG_FIGURE, (TEX, "{vale}.", &format!("{{vale}}. % citance: {comment}"))], "hint number-mismatch");
    }
    is_quiet(&[
        WRONG_FIGURE,
        (TEX, "Moss mats", "% citance: ignore number-mismatch\n% It is a later figure.\nMoss mats"),
    ]);
}

#[test]
fn a_comment_on_an_entry_silences_its_key_everywhere() {
    is_quiet(&[WRONG_YEAR, WRONG_FIGURE, (BIB, "@article", "% citance: ignore\n@article")]);
    is_quiet(&[WRONG_YEAR, (BIB, "doi =", "comment = {citance: ignore[metadata-mismatch]}, doi =")]);
    fires(&[WRONG_YEAR, (BIB, "@inproceedings", "% citance: ignore\n@inproceedings")], "warning metadata-mismatch");
}

#[test]
fn the_settings_silence_a_rule_for_some_keys() {
    is_quiet(&[WRONG_YEAR, (CONFIG, "", "ignore.metadata-mismatch = ['vale']")]);
    fires(&[WRONG_YEAR, (CONFIG, "", "ignore.metadata-mismatch = ['lind']")], "warning metadata-mismatch");
    edited(&[(CONFIG, "", "ignore.retractd = []")]).run(&["check"]).assert_refused("did you mean `retracted`");
}

#[test]
fn markdown_has_its_own_comments() {
    let text =
        "---\nbibliography: refs.bib\n---\nSo [@absent]. <!-- citance: ignore[undefined-key] -->\nAnd [@TODO].\n";
    let project = Project::new(&format!("//- paper.md\n{text}//- refs.bib\n"));
    assert_eq!(findings(&project), ["warning placeholder: `TODO` stands in for a key"]);
}

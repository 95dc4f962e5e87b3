//! `citance explain`

use anyhow::Result;
use itertools::Itertools;

use super::Status;
use super::output::say;
use crate::checks::Rule;

#[derive(clap::Args)]
pub struct Args {
    /// Without one, every rule is explained
    #[arg(value_enum)]
    rule: Option<Rule>,
}

pub fn run(args: &Args) -> Result<Status> {
    match args.rule {
        Some(rule) => say!("{}", rule.page())?,
        None => say!("{}", manual())?,
    }
    Ok(Status::Fine)
}

/// What `docs/rules.md` holds.
fn manual() -> String {
    let rows = Rule::ALL
        .iter()
        .map(|rule| format!("| [{rule}](#{rule}) | {} | {} |", rule.default_severity(), rule.summary()));
    let pages = Rule::ALL.iter().map(|rule| rule.page()).join("\n\n");
    format!(
        "# Rules\n\n`citance explain` prints this page.\n\n| Rule | Default | Finds |\n| --- | --- | --- |\n{}\n\n{pages}",
        { rows }.join("\n")
    )
}

#[test]
fn the_manual_is_current() {
    let saved = include_str!("../../docs/rules.md").lines();
    assert!(saved.eq(manual().lines()), "run `cargo run -- explain > docs/rules.md`");
}

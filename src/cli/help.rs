//! `citance completions` and `citance manual`

use std::io::stdout;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::output::say;
use super::{Cli, Status};

pub fn completions(shell: Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "citance", &mut script);
    say!("{}", String::from_utf8(script)?).map(|()| Status::Fine)
}

pub fn manual() -> Result<Status> {
    clap_mangen::Man::new(Cli::command()).render(&mut stdout())?;
    Ok(Status::Fine)
}

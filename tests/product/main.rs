//! Tests of the built program, used as an author or an editor would. Those in `real` are run by `.ci/run`.

mod abstracts;
mod adding;
mod authors_copy;
mod cases;
mod check;
mod client;
mod commands;
#[cfg(unix)]
mod faults;
mod finding;
mod graph;
mod layers;
mod libraries;
mod library;
mod mock;
mod neovim;
mod project;
mod protocol;
mod real;
mod reported;
mod services;
mod sync;
mod upgrade;
mod verdicts;

//! Citance shows the sentences behind each citation of a LaTeX or Markdown paper, drafts its abstract and checks its
//! references.
//!
//! Its interface is the `citance` command and the language server that it runs. `docs/architecture.md` maps the code.

mod bibliography;
mod checks;
mod cli;
mod drafting;
mod evidence;
mod graph;
mod inference;
mod ingest;
mod lsp;
mod manuscript;
mod text;
mod workspace;

pub use cli::run;

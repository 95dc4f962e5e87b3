//! What fills the graph.

pub mod json_lines;
pub mod ssn;

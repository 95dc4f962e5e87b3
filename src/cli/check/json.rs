//! `--format json`

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;

use super::Report;
use crate::checks::Finding;
use crate::cli::output::{Place, print_json};

pub fn print(report: &Report) -> Result<()> {
    let findings = report.findings.iter().map(|Finding { rule, severity, span, key, message, .. }| {
        let Place { file, line, column } = Place::of(span);
        json!({"rule": rule, "severity": severity, "file": file, "line": line, "column": column, "key": key, "message": message})
    });
    print_json(&json!({"findings": findings.collect_vec(), "checked": report.coverage()}))
}

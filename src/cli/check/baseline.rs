//! `--baseline`: the findings of an earlier check, which a later one need not repeat.

use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::Deserialize;

use crate::checks::Finding;
use crate::cli::output::portable;
use crate::text::{Source, regex};

const MAX_BYTES: u64 = 200 << 20;

/// What `--format json` printed.
#[derive(Deserialize)]
pub struct Baseline {
    findings: Vec<Identity>,
}

/// A finding, wherever in its file it has moved to.
#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
struct Identity {
    rule: String,
    file: String,
    key: Option<String>,
    message: String,
}

impl Identity {
    fn of(Finding { rule, span, key, message, .. }: &Finding) -> Self {
        Self { rule: rule.to_string(), file: portable(span.path()), key: key.clone(), message: message.clone() }
            .settled()
    }

    /// Without what differs between two checkouts of one text: the lines that it names, and the system's slashes.
    fn settled(self) -> Self {
        let message = regex!(r"(\.\w+):\d+").replace_all(&self.message, "$1").into();
        Self { message, file: self.file.replace('\\', "/"), ..self }
    }
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || anyhow::Ok(serde_json::from_str(Source::read(path, MAX_BYTES)?.text())?);
        read().with_context(|| format!("cannot read {} as the output of `check --format json`", path.display()))
    }

    /// Takes out those that it has too. Of a kind that has become more frequent all stay, since any may be the new one.
    pub fn subtract_from(&self, findings: &mut Vec<Finding>) {
        let (before, now) =
            (self.findings.iter().cloned().counts_by(Identity::settled), findings.iter().counts_by(Identity::of));
        findings.retain(|finding| {
            let identity = Identity::of(finding);
            before.get(&identity) < now.get(&identity)
        });
    }
}

//! Kills each command that writes, 50 times. Half of the kills come at a random time. As the writing is over in a moment,
//! the others come at a random byte of it, from the system's limit on a file's size.

use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::Instant;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::{filler, under};
use crate::mock::Mock;
use crate::project::{Project, document};
use crate::sync;

const KILLS: usize = 50;

/// `reset` comes before each run and `verify` after each kill. `bytes` is about as much as the command writes.
fn kill(project: &Project, arguments: &[&str], bytes: usize, reset: impl Fn(), verify: impl Fn()) {
    project.run(&["doctor"]);
    reset();
    let started = Instant::now();
    assert_eq!(project.run(arguments).status, 0);
    let (whole, mut random, mut kills) = (started.elapsed(), TestRunner::deterministic(), 0);
    for _ in 0..20 * KILLS {
        reset();
        let (share, is_timed) = ((0.0..1.0_f64).new_tree(&mut random).unwrap().current(), kills % 2 == 0);
        let limit = if is_timed { "unlimited".into() } else { ((share * bytes as f64) as usize / 512).to_string() };
        let mut command = under(&format!("ulimit -c 0; ulimit -f {limit}"), project, arguments);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        if is_timed {
            std::thread::sleep(whole.mul_f64(share));
            child.kill().unwrap();
        }
        kills += usize::from(child.wait().unwrap().signal().is_some());
        verify();
        if kills == KILLS {
            return;
        }
    }
    panic!("only {kills} runs were killed");
}

fn remove_store(project: &Project) {
    for ending in ["", "-wal", "-shm", "-journal"] {
        std::fs::remove_file(project.outer.path().join(format!("graph.sqlite{ending}"))).ok();
    }
}

fn file_is_old_or_new(project: &Project, name: &str, arguments: &[&str]) {
    let old = project.read(name) + &"% A comment that makes the file longer.\n".repeat(500);
    project.write(name, &old);
    project.run(arguments);
    let new = project.read(name);
    assert_ne!(old, new);
    let verify = || assert!([&old, &new].contains(&&project.read(name)));
    kill(project, arguments, new.len(), || project.write(name, &old), verify);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn an_import_leaves_whole_batches() {
    let project = Project::new(&format!("//- papers.jsonl\n{}", filler(2100)));
    let verify = || {
        let papers = project.json(&["graph", "stats"])["papers"].as_u64().unwrap();
        assert!([0, 2000, 2100].contains(&papers), "{papers}");
    };
    kill(&project, &["graph", "import", "papers.jsonl"], 1 << 20, || remove_store(&project), verify);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_sync_can_be_run_again() {
    let mut project = sync::project();
    let _mock = Mock::serve(&mut project, sync::healthy);
    let arguments = ["graph", "sync", "main.tex"];
    let verify = || {
        assert_eq!(project.run(&arguments).status, 0);
        assert_eq!(project.json(&["graph", "stats"]), serde_json::json!({"papers": 3, "edges": 1}));
    };
    project.run(&arguments);
    kill(&project, &arguments, 100_000, || remove_store(&project), verify);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_draft_is_written_whole_or_not_at_all() {
    let project = Project::example();
    project.write("citance.toml", "");
    file_is_old_or_new(&project, "latex/paper.tex", &["abstract", "latex/paper.tex", "--write", "--model=selector"]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_fix_is_written_whole_or_not_at_all() {
    let text = document("\\cite{vale} and \\cite{Vale}");
    let project = Project::new(&format!("//- a.tex\n{text}//- refs.bib\n@misc{{vale, title = {{Moss}}}}"));
    file_is_old_or_new(&project, "a.tex", &["check", "a.tex", "--fix"]);
}

//! Kills each command that writes, 50 times. Half of the kills come at a random time. As the writing is over in a moment,
//! the others come at a random byte of it, from the system's limit on a file's size.

use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Arc, mpsc};
use std::time::Instant;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use tiny_http::{Response, Server, StatusCode};

use super::{filler, under};
use crate::mock::Mock;
use crate::project::{Project, column, document, items};
use crate::{sync, upgrade};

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
fn an_import_leaves_whole_batches_and_an_index_of_just_those() {
    let project = Project::new(&format!("//- papers.jsonl\n{}", filler(2100)));
    let verify = || {
        let papers = project.json(&["graph", "stats"])["papers"].as_u64().unwrap();
        assert!([0, 2000, 2100].contains(&papers), "{papers}");
        for id in [1999, 2099] {
            let found = project.json(&["search", "--limit=1", &format!("filler {id}")])["results"][0]["paper"].clone();
            assert_eq!(found.as_str() == Some(&id.to_string()), id < papers, "{found} of {papers}");
        }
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

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_cache_that_was_being_written_gives_the_same_evidence() {
    let project = Project::example().with_own_home();
    project.write("graph.jsonl", project.read("graph.jsonl") + &filler(400));
    let arguments = ["evidence", "latex/paper.tex"];
    let whole = project.run(&arguments).out;
    assert!(whole.contains("62%"));
    let reset = || drop(std::fs::remove_dir_all(project.path("../home/citance/cache")));
    kill(&project, &arguments, 1 << 20, reset, || assert_eq!(project.run(&arguments).out, whole));
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_released_store_is_migrated_whole_or_not_at_all() {
    let project = upgrade::released();
    let store = project.outer.path().join("graph.sqlite");
    let released = std::fs::read(&store).unwrap();
    let reset = || {
        remove_store(&project);
        std::fs::write(&store, &released).unwrap();
    };
    let verify = || {
        assert_eq!(project.run(&["graph", "export", "--full-text"]).out, project.read("records.jsonl"));
        assert_eq!(column(&project.json(&["search", "valves"])["results"], "paper"), ["doi:10.5555/tanks"]);
    };
    kill(&project, &["graph", "stats"], 150_000, reset, verify);
}

#[test]
#[ignore = "needs the pretrained weights; .ci/run runs it"]
fn a_download_that_is_killed_is_never_taken_for_the_model_and_is_resumed() {
    let fetched = Project::example().with_weights().json(&["models", "list"])["models"].take();
    let folder = items(&fetched).iter().find(|model| model["name"] == "deberta").unwrap()["origin"].as_str().unwrap();
    let hub = Arc::new(Server::http("127.0.0.1:0").unwrap());
    let (server, files, (asked, starts)) = (Arc::clone(&hub), PathBuf::from(folder), mpsc::channel());
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let range = request.headers().iter().find(|header| header.field.equiv("range"));
            let start = range.map_or(0, |range| range.value.as_str()[6..].trim_end_matches('-').parse().unwrap());
            let mut file = File::open(files.join(request.url().rsplit('/').next().unwrap())).unwrap();
            file.seek(SeekFrom::Start(start)).unwrap();
            asked.send(start).unwrap();
            request
                .respond(Response::new(StatusCode(if start > 0 { 206 } else { 200 }), vec![], file, None, None))
                .ok();
        }
    });
    let mut project = Project::example();
    let settings = [("HF_ENDPOINT", format!("http://{}", hub.server_addr())), ("NO_PROXY", "127.0.0.1".into())];
    project.environment.extend(settings.map(|(name, value)| (name.into(), value)));
    let is_here = || !project.run(&["models", "list"]).out.contains("not here");
    for blocks in [1, 9_000, 200_000, 720_000] {
        let killed =
            under(&format!("ulimit -c 0; ulimit -f {blocks}"), &project, &["models", "fetch"]).output().unwrap();
        assert!(killed.status.signal().is_some() && !is_here(), "{killed:?}");
    }
    assert!(project.run(&["models", "fetch"]).status == 0 && is_here());
    assert_eq!(starts.try_iter().last(), Some(720_000 * 512));
    hub.unblock();
}

//! Disks that are full, folders that cannot be written to, damaged files, and a store that is shared.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::json;

use super::{filler, under};
use crate::client::Client;
use crate::mock::Mock;
use crate::project::{Outcome, Project};
use crate::sync;

/// With the signal ignored, a write past the limit fails as it does on a full disk.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 1";

fn store(project: &Project) -> PathBuf {
    project.outer.path().join("graph.sqlite")
}

/// The example with a graph file that is large enough to be cached, and a home of its own.
fn with_home(home: &str) -> Project {
    let mut project = Project::example();
    project.write("graph.jsonl", project.read("graph.jsonl") + &filler(400));
    let runtime = project.json(&["doctor"])["runtime"].as_str().unwrap().to_owned();
    let home = project.path(home).display().to_string();
    project.environment.extend([("ORT_DYLIB_PATH".into(), runtime), ("CITANCE_HOME".into(), home)]);
    project
}

#[test]
fn a_full_disk_loses_nothing_and_stops_no_reading() {
    let project = Project::example();
    project.write("citance.toml", "");
    project.write("more.jsonl", filler(100));
    project.run(&["graph", "import", "graph.jsonl"]);
    project.run(&["doctor"]);
    let run = |arguments: &[&str]| Outcome::from(under(FULL_DISK, &project, arguments).output().unwrap());
    let before = project.read("latex/paper.tex");
    assert_eq!(run(&["abstract", "latex/paper.tex", "--write"]).status, 2);
    assert_eq!(project.read("latex/paper.tex"), before);
    run(&["graph", "import", "more.jsonl"]).assert_refused("graph.sqlite");
    assert!(run(&["evidence", "latex/paper.tex"]).out.contains("62%"));
    assert_eq!(project.json(&["graph", "stats"])["papers"], 4);
}

#[test]
fn a_home_that_cannot_be_written_to_costs_only_the_links() {
    // No folder can be made below a file, whoever runs the test.
    let project = with_home("references.bib/home");
    let shown = Client::start(&project).hover("latex/paper.tex", "|vale2019");
    assert!(shown.contains("62%") && !shown.contains("file://"), "{shown}");
}

#[test]
fn a_damaged_cache_is_made_again() {
    let project = with_home("../home");
    let shown = || Client::start(&project).hover("latex/paper.tex", "|vale2019");
    let before = shown();
    assert!(before.contains("62%"));
    for kept in [0, 5000] {
        let files = walkdir::WalkDir::new(project.path("../home")).into_iter().flatten();
        let files = Vec::from_iter(files.filter(|entry| entry.file_type().is_file()));
        assert!(files.len() >= 2, "{files:?}");
        for file in files {
            let mut bytes = fs::read(file.path()).unwrap();
            bytes.iter_mut().skip(kept).for_each(|byte| *byte = 0xaa);
            fs::remove_file(file.path()).and_then(|()| fs::write(file.path(), bytes)).unwrap();
        }
        assert_eq!(shown(), before);
    }
}

#[test]
fn a_damaged_or_newer_store_is_left_as_it_is_with_advice() {
    let project = Project::example();
    project.run(&["graph", "import", "graph.jsonl"]);
    let sound = fs::read(store(&project)).unwrap();
    // The file's header, its later pages, and the header's field for the schema's version.
    for (damage, advice) in [(0..100, "move it away"), (4096..sound.len(), "move it away"), (63..64, "upgrade")] {
        let mut bytes = sound.clone();
        bytes[damage].fill(99);
        fs::write(store(&project), &bytes).unwrap();
        let checked = project.run(&["check", "latex/paper.tex"]);
        assert!(
            checked.status == 2 && checked.log.contains(advice) && checked.out.contains("abstract-missing"),
            "{checked:?}"
        );
        project.run(&["graph", "import", "graph.jsonl"]).assert_refused(advice);
        assert!(Client::start(&project).hover("latex/paper.tex", "|vale2019").contains(advice));
        assert!(fs::read(store(&project)).unwrap() == bytes);
    }
}

#[test]
fn two_editors_a_check_a_sync_and_imports_share_a_store_from_its_first_moment() {
    let mut project = sync::project();
    let _mock = Mock::serve(&mut project, sync::healthy);
    project.write("more.jsonl", filler(100));
    let mut editors = [Client::start(&project), Client::start(&project)];
    let import = ["graph", "import", "more.jsonl"];
    let start = |arguments| project.command().args(arguments).stdout(Stdio::null()).spawn().unwrap();
    for mut writer in [["graph", "sync", "main.tex"], import, import, import].map(start) {
        while writer.try_wait().unwrap().is_none() {
            for shown in editors.iter_mut().map(|editor| editor.hover("main.tex", "|tanks")) {
                assert!(!shown.contains("No quotes") && !shown.contains("not asked"), "{shown}");
            }
            let checked = project.run(&["check", "main.tex"]);
            assert!(checked.status < 2 && !checked.log.contains("ERROR"), "{checked:?}");
        }
        assert!(writer.wait().unwrap().success());
    }
    assert!(editors.iter_mut().all(|editor| editor.hover("main.tex", "|tanks").contains("retracted")));
    assert_eq!(project.json(&["graph", "stats"]), json!({"papers": 103, "edges": 1}));
}

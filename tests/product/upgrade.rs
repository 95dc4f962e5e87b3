//! A store that a released version wrote.

use std::path::Path;

use serde_json::json;

use crate::project::{Project, REPOSITORY, column, items};
use crate::services::{crossref, europe_pmc, serve};

pub fn released() -> Project {
    let project = Project::copy_of(&Path::new(REPOSITORY).join("tests/stores/0.1.0"));
    std::fs::rename(project.path("graph.sqlite"), project.outer.path().join("graph.sqlite")).unwrap();
    project
}

#[test]
fn every_record_edge_and_look_up_comes_back() {
    let project = released();
    assert_eq!(project.run(&["graph", "export", "--full-text"]).out, project.read("records.jsonl"));
    assert_eq!(project.json(&["graph", "stats"]), json!({"papers": 4, "edges": 4}));
    let citations = project.json(&["evidence", "main.tex"])["citations"].take();
    let papers = Vec::from_iter(items(&citations).iter().map(|citation| citation["paper"].as_str().unwrap_or("-")));
    assert_eq!(papers, ["1", "work:6be592864834a7a3", "doi:10.5555/tanks", "-", "-", "-"]);
    assert_eq!(column(&citations, "basis")[..3], ["abstract", "full-text", "full-text"]);
    let findings = project.json(&["check", "main.tex"])["findings"].take();
    let found = Vec::from_iter(column(&findings, "rule").into_iter().zip(column(&findings, "key")));
    for expected in [
        ("retracted", "watched"),
        ("retracted", "synced"),
        ("not-found", "invented"),
        ("metadata-mismatch", "mistyped"),
    ] {
        assert!(found.contains(&expected), "{expected:?} is not among {found:?}");
    }
}

#[test]
fn its_papers_are_indexed_and_it_still_opens_where_it_cannot_be_written() {
    let project = released();
    let store = project.outer.path().join("graph.sqlite");
    let writable = store.metadata().unwrap().permissions();
    let mut frozen = writable.clone();
    frozen.set_readonly(true);
    std::fs::set_permissions(&store, frozen).unwrap();
    assert_eq!(project.run(&["graph", "export", "--full-text"]).out, project.read("records.jsonl"));
    assert_eq!(project.run(&["evidence", "main.tex"]).status, 0);
    project.run(&["search", "valves"]).assert_refused("must be writable once");
    std::fs::set_permissions(&store, writable).unwrap();
    assert_eq!(column(&project.json(&["search", "valves"])["results"], "paper"), ["doi:10.5555/tanks"]);
}

#[test]
fn a_sync_replaces_text_whose_powers_were_lost() {
    let mut project = released();
    let work = json!({
        "DOI": "10.5555/tanks", "title": ["Valves for rain tanks"], "author": [{"family": "Lind"}],
        "abstract": "<jats:p>We drain 10<jats:sup>3</jats:sup> tanks.</jats:p>",
    });
    let article = europe_pmc("<article><body><p>A tank holds 10<sup>6</sup> spores.</p></body></article>");
    let _mock = serve(&mut project, [&[("CROSSREF filter", crossref(work))], &article[..]].concat());
    assert_eq!(project.run(&["graph", "sync", "main.tex"]).status, 0);
    let paper = project.json(&["graph", "show", "doi:10.5555/tanks"]);
    assert_eq!([&paper["abstract"][0], &paper["text"][0][0]], ["We drain 10³ tanks.", "A tank holds 10⁶ spores."]);
    assert_eq!(project.json(&["graph", "stats"]), json!({"papers": 4, "edges": 4}));
}

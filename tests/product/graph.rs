//! `citance graph`

use std::io::Write;

use serde_json::json;

use crate::project::Project;

const FIRST: &str = r#"{"paper_id": 1, "title": "Mousse", "abstract": ["Sèche."], "references": ["2", "absent"], "domain": ["Botany"]}"#;
const SECOND: &str = r#"{"paper_id": "2", "title": null, "abstract": "One. Two."}"#;

#[test]
fn a_bad_line_is_named_and_the_rest_is_imported() {
    let project = Project::new("");
    project.write(
        "a.jsonl",
        [format!("\u{feff}{FIRST}\r\n{{\"title\": \"x\"}}\n\n{{oops\n").as_bytes(), b"\"\xe9\"\n", SECOND.as_bytes()]
            .concat(),
    );
    let import = project.run(&["graph", "import", "a.jsonl"]);
    assert!(import.status == 1 && import.out.contains("2 papers imported, 3 bad lines skipped"), "{import:?}");
    assert!(
        ["a.jsonl:2: skipped: a `paper_id` is missing", "a.jsonl:4:", "a.jsonl:5:"]
            .iter()
            .all(|place| import.log.contains(place)),
        "{import:?}"
    );
    assert_eq!(project.json(&["graph", "stats"]), json!({"papers": 2, "edges": 1}));
    assert_eq!(project.json(&["graph", "show", "1"]), serde_json::from_str::<serde_json::Value>(FIRST).unwrap());
    project.run(&["graph", "show", "3"]).assert_refused("no paper 3");
}

#[test]
fn gzip_is_read_and_importing_again_changes_nothing() {
    let project = Project::new("");
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    write!(packed, "{FIRST}\n{SECOND}").unwrap();
    project.write("a.gz", packed.finish().unwrap());
    for _ in 0..2 {
        assert_eq!(project.run(&["graph", "import", "a.gz"]).status, 0);
        assert_eq!(project.json(&["graph", "stats"]), json!({"papers": 2, "edges": 1}));
    }
    project.run(&["graph", "import", "absent"]).assert_refused("cannot read absent");
}

#[test]
fn the_store_and_the_projects_files_are_one_graph() {
    let project =
        Project::new(&format!("//- a.jsonl\n{FIRST}\n//- b.jsonl\n{SECOND}\n//- citance.toml\ngraph = ['b.jsonl']"));
    project.run(&["graph", "import", "a.jsonl"]);
    assert_eq!(project.json(&["graph", "stats"]), json!({"papers": 2, "edges": 1}));
}

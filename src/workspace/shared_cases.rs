//! The `fields` of the shared cases, which no command prints all of. `tests/real` checks the rest of each case.

use std::path::Path;

use serde_json::Value;

use super::{File, Workspace};

#[test]
#[ignore = "needs ../shared; .ci/run runs it"]
fn entries_have_the_expected_fields() {
    let mut checked = 0;
    for case in Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared/cases")
        .read_dir()
        .unwrap()
        .map(|case| case.unwrap().path())
        .filter(|case| case.is_dir())
    {
        let expected: Value = serde_json::from_slice(&std::fs::read(case.join("expected.json")).unwrap()).unwrap();
        let analysis = Workspace::default()
            .analyse(&File::at(&case.join(expected["root"].as_str().unwrap())))
            .unwrap()
            .analysis
            .unwrap();
        for (key, fields) in expected["fields"].as_object().into_iter().flatten() {
            for (name, value) in fields.as_object().unwrap() {
                let entry = analysis.entry(key).unwrap();
                let found = match name.as_str() {
                    "title" => Some(entry.title),
                    "booktitle" => entry.venue,
                    "year" => entry.year.map(|year| year.to_string()),
                    "doi" => entry.doi,
                    "first_author_family" => entry.authors.first().map(|name| name.family.clone()),
                    "pdf" => entry.pdfs.first().cloned(),
                    other => panic!("{other} is a field that this test does not know"),
                };
                assert_eq!(found.as_deref(), value.as_str(), "{name} of {key} in {}", case.display());
                checked += 1;
            }
        }
    }
    assert!(checked > 0);
}

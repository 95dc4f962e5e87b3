use itertools::Itertools;

use super::*;
use crate::project::document;
use crate::real::shared;

#[test]
#[ignore = "needs ../shared"]
fn few_of_hallmarks_valid_entries_are_flagged() {
    let file = std::fs::File::open(shared("data/hallmark/dev.jsonl.gz")).unwrap();
    let rows = serde_json::Deserializer::from_reader(flate2::read::GzDecoder::new(file)).into_iter::<Value>();
    let valid = rows.map(Result::unwrap).filter(|row| row["label"] == "VALID").collect_vec();
    let entry = |row: &Value| {
        let [kind, key] = ["bibtex_type", "bibtex_key"].map(|name| row[name].as_str().unwrap());
        let fields = row["fields"].as_object().unwrap().iter();
        format!(
            "@{kind}{{{key},\n{}}}\n",
            fields.map(|(name, value)| format!("{name} = {{{}}},\n", value.as_str().unwrap())).join("")
        )
    };
    let keys = valid.iter().map(|row| row["bibtex_key"].as_str().unwrap()).join(",");
    let project = Project::new(&format!("//- main.tex\n{}", document(&format!(r"\cite{{{keys}}}"))));
    project.write(BIB, valid.iter().map(entry).join(""));
    let found = findings(&project);
    println!("{} findings on {} valid entries: {found:#?}", found.len(), valid.len());
    assert!(valid.len() > 500 && 50 * found.len() <= valid.len());
}

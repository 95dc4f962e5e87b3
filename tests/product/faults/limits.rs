//! Input past a limit is refused by name, in 2 GB of memory.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::under;
use crate::project::{Outcome, Project, document};

#[track_caller]
fn assert_names(project: &Project, arguments: &[&str], limit: &str) {
    let outcome = Outcome::from(under("ulimit -d 2000000", project, arguments).output().unwrap());
    assert!(format!("{}{}", outcome.out, outcome.log).contains(limit), "{outcome:?}");
}

fn manuscript(body: &str, library: &str) -> Project {
    Project::new(&format!("//- a.tex\n{}//- refs.bib\n{library}", document(body)))
}

#[test]
fn a_huge_file() {
    let project = manuscript("\\cite{a}", "");
    std::fs::File::create(project.path("refs.bib")).unwrap().set_len(5 << 30).unwrap();
    assert_names(&project, &["check", "a.tex"], "limit of 200 MB");
    std::fs::File::create(project.path("a.tex")).unwrap().set_len(33 << 20).unwrap();
    assert_names(&project, &["check", "a.tex"], "limit of 32 MB");
}

#[test]
#[ignore = "slow without optimisation; .ci/run runs it"]
fn a_long_file_included_again_and_again() {
    let project = manuscript(&"\\input{b}".repeat(1000), "");
    project.write("b.tex", "%".repeat(17 << 20));
    assert_names(&project, &["check", "a.tex"], "limit of 20000000 tokens");
    project.write("a.qmd", format!("---\nbibliography: refs.bib\n---\n{}", "{{< include b.qmd >}}\n\n".repeat(1000)));
    project.write("b.qmd", "a".repeat(17 << 20));
    assert_names(&project, &["check", "a.qmd"], "limit of 32 MB of included text");
}

#[test]
fn files_within_files() {
    for (copies, depth, limit) in [(1, 40, "32"), (10, 8, "20000")] {
        let project = manuscript("\\input{0}", "");
        for level in 0..depth {
            project.write(&format!("{level}.tex"), format!("\\input{{{}}}", level + 1).repeat(copies));
        }
        project.write(&format!("{depth}.tex"), "");
        assert_names(&project, &["check", "a.tex"], limit);
    }
}

#[test]
#[ignore = "slow without optimisation; .ci/run runs it"]
fn macros_that_multiply() {
    let project = manuscript(&format!("\\def\\a{{x.\\a\\a}}{}", "\\a ".repeat(1000)), "");
    assert_names(&project, &["check", "a.tex"], "limit of 20000000 tokens");
}

#[test]
fn strings_that_multiply() {
    let doubling = (0..60).map(|n| format!("@string{{s{} = s{n} # s{n}}}\n", n + 1)).collect::<String>();
    let long = format!("@string{{s0 = {{{}}}}}\n@string{{s60 = s0{}}}", "moss ".repeat(100_000), " # s0".repeat(200));
    for strings in [doubling, long] {
        let project = manuscript("\\cite{a}", &format!("{strings}\n@misc{{a, title = {{Moss}}, keywords = s60}}"));
        assert_names(&project, &["check", "a.tex"], "`keywords` was cut at the limit of 256 strings or 1 MB");
    }
}

#[test]
fn deep_nesting_costs_nothing_else() {
    let nested = |open: &str, close: &str| open.repeat(50_000) + &close.repeat(50_000);
    let body =
        format!("\\begin{{abstract}}{}\\end{{abstract}}{} \\cite{{a,lost}}", nested("{", "}"), nested("\\emph{", "}"));
    let project = manuscript(&body, &format!("@misc{{a, title = {}}}", nested("{", "}")));
    assert_names(&project, &["check", "a.tex"], "no entry has the key `lost`");
    project.write(
        "a.md",
        format!("---\nbibliography: refs.bib\n---\n{} x\n\n{} [@lost]", ">".repeat(50_000), nested("[", "]")),
    );
    assert_names(&project, &["check", "a.md"], "no entry has the key `lost`");
    project.write("a.jsonl", format!("{{\"paper_id\": 1, \"more\": {}}}", nested("[", "]")));
    assert_names(&project, &["graph", "import", "a.jsonl"], "recursion limit");
}

#[test]
fn archives_that_unpack_to_too_much() {
    let (project, blank) = (Project::new(""), (" ".repeat(9999) + "\n").repeat(3000));
    let mut packed = GzEncoder::new(Vec::new(), Compression::default());
    packed.write_all(blank.as_bytes()).unwrap();
    project.write("a.gz", packed.finish().unwrap());
    let mut archive = zip::ZipWriter::new(std::fs::File::create(project.path("a.zip")).unwrap());
    archive.start_file("a.jsonl", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(blank.as_bytes()).unwrap();
    archive.finish().unwrap();
    for name in ["a.gz", "a.zip"] {
        assert_names(&project, &["graph", "import", name], "limit of unpacking to 200 times its size");
    }
}

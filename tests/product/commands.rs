//! `cites`, `evidence`, `abstract`, `check`, `doctor` and `eval`.

use serde_json::{Value, json};

use crate::project::{Outcome, Project, column, document, items};

const PAPERS: [&str; 2] = ["latex/paper.tex", "markdown/paper.md"];

fn findings(report: &Value) -> Vec<String> {
    let describe = |finding: &Value| {
        ["severity", "rule", "file", "line", "column"]
            .map(|field| finding[field].to_string().replace('"', ""))
            .join(" ")
    };
    items(&report["findings"]).iter().map(describe).collect()
}

#[test]
fn cites_gives_places_in_characters_and_papers() {
    let project = Project::example();
    project.write(
        "latex/paper.tex",
        document("é𝛼 \\cite{vale2019, ghost}\\nocite{handbook2015}").replace("{refs}", "{../references}"),
    );
    let citation = |key, column, defined, paper: Option<&str>| json!({"key": key, "file": "latex/paper.tex", "line": 3, "column": column, "defined": defined, "paper": paper});
    let citations = [
        citation("vale2019", 10, true, Some("invented-vale-2019")),
        citation("ghost", 20, false, None),
        citation("handbook2015", 34, true, None),
    ];
    assert_eq!(project.json(&["cites", PAPERS[0]]), json!({"root": PAPERS[0], "citations": citations}));
}

#[test]
fn evidence_quotes_the_sentence_that_each_citance_rests_on() {
    let project = Project::example();
    for paper in PAPERS {
        let citations = &project.json(&["evidence", paper])["citations"];
        assert_eq!(
            column(citations, "basis"),
            ["full-text", "full-text", "full-text", "full-text", "abstract", "none"]
        );
        let quotes = |at: usize| column(&citations[at]["spans"], "text");
        assert_eq!(quotes(0)[0], "The moss mats retained 62% of summer rainfall, against 4% for bare bitumen.");
        assert!(quotes(1)[0].starts_with("A saturated mat weighed 11 kg"));
        assert!(quotes(5).is_empty());
        assert_eq!(citations[2]["sentence"], "[okoro2021] showed that the hue of a moss predicts its water content.");
    }
    project.run(&["evidence", PAPERS[0], "--key", "nobody"]).assert_refused("does not cite `nobody`");
}

#[test]
fn a_doubtful_match_has_no_evidence_until_it_is_pinned() {
    let project = Project::example();
    project.write("references.bib", project.read("references.bib").replace("Lindqvist, Per", "Other, Ann"));
    let evidence = || project.run(&["evidence", PAPERS[0], "--key", "lindqvist2020"]).out;
    assert!(
        evidence().contains("doubtful: invented-lindqvist-2020 has this title, but it is by Per Lindqvist")
            && !evidence().contains('>')
    );
    project.write("citance.toml", "graph = 'graph.jsonl'\n[pins]\nlindqvist2020 = 'invented-lindqvist-2020'");
    assert!(evidence().contains("> We empty tanks ahead of forecast storms"));
}

#[test]
fn a_draft_is_the_manuscripts_own_sentences_at_the_length_asked_for() {
    let project = Project::example();
    let marks = regex::Regex::new(r"~\\citep\{\w+\}|\s\[@\w+\]").unwrap();
    for (paper, model) in [(PAPERS[0], "default"), (PAPERS[1], "default"), (PAPERS[0], "selector")] {
        let draft = project.json(&["abstract", paper, "--words", "80", "--model", model]);
        assert!((72..=88).contains(&draft["text"].as_str().unwrap().split_whitespace().count()), "{draft}");
        let source = marks.replace_all(&project.read(paper), "").replace("We have shown", "We show");
        for sentence in items(&draft["sentences"]) {
            let from_its_line = source
                .lines()
                .skip(sentence["line"].as_u64().unwrap() as usize - 2)
                .take(5)
                .collect::<Vec<_>>()
                .join(" ");
            assert!(from_its_line.contains(sentence["text"].as_str().unwrap()), "{sentence}");
        }
    }
    assert!(
        project.run(&["abstract", PAPERS[0], "--model", "cgsum", "--words", "30"]).out.split_whitespace().count() >= 15
    );
}

#[test]
fn writing_keeps_the_files_bytes_and_replaces_only_by_force() {
    let project = Project::example();
    let text = project.read(PAPERS[0]).replace("An Invented Author", "Zoé").replace('\n', "\r\n");
    project.write(PAPERS[0], text.chars().map(|c| c as u8).collect::<Vec<_>>());
    let saved = || std::fs::read(project.path(PAPERS[0])).unwrap().into_iter().map(char::from).collect::<String>();
    assert_eq!(project.run(&["abstract", PAPERS[0], "--write"]).status, 0);
    let written = saved();
    let inserted = regex::Regex::new(r"\r\n\r\n\\begin\{abstract\}\r\n(?:[^\r\n]+\r\n)+\\end\{abstract\}").unwrap();
    assert!(written != text && inserted.replace(&written, "") == text, "{written}");
    project.run(&["abstract", PAPERS[0], "--write"]).assert_refused("add --force");
    assert_eq!(project.run(&["abstract", PAPERS[0], "--write", "--force"]).status, 0);
    assert_eq!(saved(), written, "the abstract must be no input to the next draft");
}

#[test]
fn too_little_prose_is_said_plainly() {
    Project::new(&format!("//- a.tex\n{}", document("Hello.")))
        .run(&["abstract", "a.tex"])
        .assert_refused("too little prose");
}

#[test]
fn check_reports_each_rule_at_its_place() {
    let project = Project::new(&format!(
        "//- main.tex\n{}//- refs.bib\n@misc{{vale2019, title={{A}}}}\n@misc{{vale2019}}\n@misc{{spare, title}}\n//- README.md\nBy @someone.",
        document("\\cite{vale2019,vale2091}\\input{gone}")
    ));
    let expected = [
        "error undefined-key main.tex 3 16",
        "error missing-file main.tex 3 32",
        "error duplicate-key refs.bib 2 7",
        "error broken-entry refs.bib 3 14",
    ];
    assert_eq!(findings(&project.json(&["check"])), expected);
    let text = project.run(&["check", "main.tex"]);
    assert!(
        text.status == 1 && text.out.contains("--> main.tex:3:16") && text.out.contains("did you mean `vale2019`?"),
        "{text:?}"
    );
}

#[test]
fn severities_decide_the_exit_status() {
    let project = Project::new(&format!(
        "//- main.tex\n{}//- refs.bib\n@misc{{spare}}\n//- citance.toml\nrules.undefined-key = 'warning'",
        document("\\cite{ghost}")
    ));
    assert_eq!(
        findings(&project.json(&["check"])),
        ["warning undefined-key main.tex 3 7", "hint unused-entry refs.bib 1 7"]
    );
    assert_eq!([project.run(&["check"]).status, project.run(&["check", "--strict"]).status], [0, 1]);
    project.write("citance.toml", "\n[rules]\nundefined-keys = 'off'");
    project
        .run(&["check"])
        .assert_refused("citance.toml:3:1: `undefined-keys` is not known; did you mean `undefined-key`?");
}

#[test]
fn no_key_is_undefined_while_its_bibliography_is_missing() {
    let project = Project::new(&format!("//- main.tex\n{}", document("\\cite{a,b}")));
    assert_eq!(findings(&project.json(&["check"])), ["error missing-file main.tex 4 15"]);
    project.write("main.bbl", "\\begin{thebibliography}{1}\\bibitem{a} A.\\end{thebibliography}");
    assert_eq!(findings(&project.json(&["check"])), ["error undefined-key main.tex 3 9"]);
}

#[test]
fn unused_entries_are_those_that_no_document_uses_in_a_small_file() {
    let (one, two) = (document("\\cite{a}"), document("\\cite{b}"));
    let project = Project::new(&format!(
        "//- one.tex\n{one}//- two.tex\n{two}//- refs.bib\n@misc{{a, note={{A}}, crossref={{p}}}}\n@misc{{b, note={{B}}}}\n@misc{{c}}\n@misc{{p}}\n"
    ));
    assert_eq!(findings(&project.json(&["check"])), ["hint unused-entry refs.bib 3 7"]);
    project.write(
        "refs.bib",
        (0..200).map(|n| format!("@misc{{k{n}}}\n")).collect::<String>() + "@misc{a, note={A}}@misc{b, note={B}}",
    );
    assert!(findings(&project.json(&["check"])).is_empty());
}

#[test]
fn a_check_of_nothing_does_not_pass() {
    let project = Project::new("//- notes.md\nSee [@a].\n//- refs.bib\n@misc{a, title={A}}");
    project.run(&["check"]).assert_refused("no manuscript was found");
    project.run(&["check", "notes.md"]).assert_refused("names no bibliography");
    project.run(&["check", "absent.tex"]).assert_refused("no such file");
    project.write("citance.toml", "bibliography = ['refs.bib']");
    assert_eq!(
        project.json(&["check"]),
        json!({"findings": [], "checked": {"manuscripts": ["notes.md"], "citations": 1, "full_text": 0, "abstract": 0, "none": 1,
            "backed": 0, "doubtful": 0, "marked": 0, "without_text": 1}})
    );
}

#[test]
fn files_are_found_on_texs_search_paths() {
    let project = Project::new(&format!(
        "//- main.tex\n{}//- latexmkrc\nensure_path('TEXINPUTS', './styles//');\n//- styles/deep/mine.tex\n\\cite{{a}}\n//- ../inputs/far.tex\n\\cite{{b}}\n\
         //- ../bibs/refs.bib\n@misc{{a, title={{A}}}}\n//- ../texmf/bibtex/bib/x/library.bib\n@misc{{b, title={{B}}}}",
        document("\\input{mine}\\input{far}").replace("{refs}", "{refs,library}")
    ));
    let outside = ["inputs", "bibs", "texmf"].map(|name| project.outer.path().join(name));
    let mut command = project.command();
    command.envs(["TEXINPUTS", "BIBINPUTS", "TEXMFHOME"].into_iter().zip(outside)).args(["check", "--format", "json"]);
    assert_eq!(
        Outcome::from(command.output().unwrap()).json(),
        json!({"findings": [], "checked": {"manuscripts": ["main.tex"], "citations": 2, "full_text": 0, "abstract": 0, "none": 2,
            "backed": 0, "doubtful": 0, "marked": 0, "without_text": 2}})
    );
}

#[cfg(unix)]
#[test]
fn a_linked_root_is_built_where_the_link_is() {
    let project = Project::new(&format!(
        "//- ../store/text.tex\n{}//- ../store/all.bib\n@misc{{a, title={{A}}}}",
        document("\\cite{a}")
    ));
    for (target, link) in [("../store/text.tex", "main.tex"), ("../store/all.bib", "refs.bib"), (".", "loop")] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    assert!(findings(&project.json(&["check", "main.tex"])).is_empty());
    assert_eq!(project.json(&["check"])["checked"]["citations"], 1);
}

#[test]
fn without_a_runtime_keys_are_checked_and_models_say_what_is_missing() {
    let project = Project::example();
    let run = |arguments: &[&str]| {
        let mut command = project.command();
        command.env("CITANCE_HOME", project.outer.path()).env("PATH", "").env_remove("ORT_DYLIB_PATH");
        Outcome::from(command.args(arguments).output().unwrap())
    };
    assert_eq!([run(&["check"]).status, run(&["cites", PAPERS[0]]).status], [0, 0]);
    run(&["evidence", PAPERS[0]]).assert_refused("ONNX Runtime was not found, and there is no Python");
    run(&["abstract", PAPERS[0], "--offline"]).assert_refused("--offline forbids installing it");
    assert_eq!(run(&["doctor", "--format", "json"]).json()["provider"], Value::Null);
}

#[test]
fn the_cpu_package_falls_back_from_cuda_unless_cuda_is_demanded() {
    let project = Project::example();
    let report = project.json(&["doctor"]);
    assert_eq!(
        (&report["provider"], &report["problems"], &report["graph"]["papers"]),
        (&json!("cpu"), &json!([]), &json!(4))
    );
    project.run(&["evidence", PAPERS[0], "--device", "cuda"]).assert_refused("--device cuda needs");
}

#[test]
fn models_can_be_replaced_and_a_bad_one_is_named() {
    let project = Project::example();
    project.write("other/spans/model.onnx", "not a model");
    project.run(&["evidence", PAPERS[0], "--models", "other"]).assert_refused("cannot load the model spans/model.onnx");
    assert_eq!(project.run(&["abstract", PAPERS[0], "--models", "other"]).status, 0);
}

#[test]
fn eval_needs_no_gold_fields() {
    let sentences = ["Tanks overflow in storms.", "Moss holds most of the summer rain.", "Cameras are cheap."];
    let paper = json!({"id": "p", "sentences": sentences.iter().zip([4, 7, 9]).map(|(text, sid)| json!({"sid": sid, "text": text})).collect::<Vec<_>>()});
    let project = Project::example();
    project.write("papers", paper.to_string());
    project.write(
        "citances",
        json!({"topic": "p", "citance": 1, "text": "Summer rain is held by moss (Vale, 2019)."}).to_string(),
    );
    let prediction = project.run(&["eval", "spans", "--papers", "papers", "--citances", "citances"]).json();
    assert_eq!((&prediction["citance"], &prediction["sids"][0]), (&json!(1), &json!(7)));

    let mut record: Value = serde_json::from_str(project.read("graph.jsonl").lines().next().unwrap()).unwrap();
    let draft = |record: &Value| {
        project.write("papers", record.to_string());
        project.run(&["eval", "abstracts", "--papers", "papers", "--graph-file", "graph.jsonl", "--words", "40"]).json()
    };
    let with_gold = draft(&record);
    record["abstract"].take();
    assert!(with_gold["summary"].as_str().unwrap().len() > 100 && draft(&record) == with_gold);
}

#[test]
fn a_ris_files_lines_may_end_in_a_bare_carriage_return() {
    let project = Project::new("");
    project.write("a.md", "---\nbibliography: refs.ris\n---\nMoss [@a].\n");
    project.write("refs.ris", "TY  - JOUR\rID  - a\rTI  - Moss\rER  - \r");
    let citations = &project.json(&["cites", "a.md"])["citations"];
    assert!(column(citations, "key") == ["a"] && citations[0]["defined"] == true, "{citations}");
}

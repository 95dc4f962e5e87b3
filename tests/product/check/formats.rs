use super::*;
use crate::project::column;

#[test]
fn the_summary_says_how_much_was_checked() {
    let project = clean();
    let checked = json!({"manuscripts": [TEX], "citations": 3, "full_text": 1, "abstract": 1, "none": 1,
        "backed": 0, "doubtful": 0, "marked": 0, "without_text": 1});
    assert_eq!(project.json(&["check"])["checked"], checked);
    assert!(project.run(&["check"]).out.contains("1 with full text, 1 with an abstract, 1 not at all"));
}

#[test]
fn without_the_runtime_the_other_rules_still_run_and_it_says_so() {
    let mut project = edited(FAULTS);
    project.environment.push(("ORT_DYLIB_PATH".into(), "absent".into()));
    let outcome = project.run(&["check", "--format", "json"]);
    assert!(
        outcome.status == 1 && outcome.log.contains("no citation was checked against its work's text"),
        "{outcome:?}"
    );
    assert!(column(&outcome.json()["findings"], "rule").contains(&"retracted"));
    assert_eq!(outcome.json()["checked"]["full_text"], 0);
}

#[test]
fn sarif_has_each_finding_with_its_place() {
    let project = edited(FAULTS);
    std::fs::rename(project.path(TEX), project.path("ma thèse.tex")).unwrap();
    let (sarif, json) = (project.run(&["check", "--format", "sarif"]), project.json(&["check"]));
    let results = &sarif.json()["runs"][0]["results"];
    assert_eq!((sarif.status, column(results, "ruleId")), (1, column(&json["findings"], "rule")));
    let rules = sarif.json()["runs"][0]["tool"]["driver"]["rules"].take();
    let lengths =
        crate::project::items(&rules).iter().map(|rule| rule["fullDescription"]["text"].as_str().unwrap().len());
    assert!(lengths.min() > Some(20));
    let place = &results[0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "ma%20th%C3%A8se.tex");
    assert_eq!(place["region"], json!({"startLine": 9, "startColumn": 50, "endLine": 9, "endColumn": 54}));
}

#[test]
fn a_title_cannot_give_github_a_command() {
    let project = edited(&[(GRAPH, "Rooftop Moss Mats", r"Sedum 5% Mats\n::stop-commands::x ##[group]")]);
    let printed = project.run(&["check", "--format", "github"]).out;
    let commands: Vec<_> = printed.lines().filter(|line| line.starts_with("::") || line.contains("##[")).collect();
    let start = "::warning file=refs.bib,line=1,col=10,title=citance (metadata-mismatch)::`vale` has another title";
    assert!(
        matches!(commands[..], [only] if only.starts_with(start) && only.contains("5%25 Mats%0A::stop") && only.ends_with(" (refs.bib:1:10)")),
        "{printed}"
    );
}

#[test]
fn init_writes_settings_that_work_and_never_overwrites() {
    let project = clean();
    project.run(&["init"]).assert_refused("already");
    std::fs::remove_file(project.path(CONFIG)).unwrap();
    assert_eq!(project.run(&["init"]).status, 0);
    assert!(project.read(CONFIG).contains("\nroot = \"main.tex\"\n"));
    project.write("citance.jsonl", "");
    project.write("references.bib", "");
    let lines = project.read(CONFIG);
    let all_set = lines.lines().map(|line| line.strip_prefix("# ").filter(|line| line.contains(" = ")).unwrap_or(line));
    project.write(CONFIG, Vec::from_iter(all_set).join("\n").replace("vale2019", "vale"));
    assert_eq!(findings(&project), [""; 0]);
}

#[test]
fn explain_prints_a_rules_page() {
    let project = clean();
    assert!(project.run(&["explain", "not-found"]).out.contains("Default: warning.\n\nA sync asked"));
    project.run(&["explain", "retractd"]).assert_refused("retracted");
}

#[test]
fn a_baseline_leaves_out_its_findings_wherever_they_have_moved() {
    let project = edited(FAULTS);
    project.write("before.json", project.run(&["check", "--format=json"]).out);
    let check = || project.run(&["check", "--baseline=before.json", "--format=json"]);
    project.write(TEX, format!("\n\n{}", project.read(TEX)));
    assert_eq!((check().status, &check().json()["findings"]), (0, &json!([])));
    project.write(TEX, project.read(TEX).replace("\\bibliography{", "\\nocite{brandnew}\\bibliography{"));
    assert_eq!((check().status, column(&check().json()["findings"], "key")), (1, vec!["brandnew"]));
    project.run(&["check", "--baseline", TEX]).assert_refused("output of `check --format json`");
}

#[test]
fn a_title_stays_text_in_a_jobs_summary() {
    let project = edited(&[(GRAPH, "Rooftop Moss Mats", r"Sedum | <img src=x> [a](b)\n# `Mats")]);
    let printed = project.run(&["check", "--format=markdown", "--source-url=https://example.org/a/?b=c"]).out;
    let row = printed.lines().find(|line| line.contains("metadata-mismatch")).unwrap();
    assert!(row.contains("[refs.bib:1](https://example.org/a/refs.bib?plain=1#L1)"), "{row}");
    assert!(row.contains(r"Sedum \| \<img src=x\> \[a\](b) # \`Mats") && row.ends_with(" |"), "{row}");
}

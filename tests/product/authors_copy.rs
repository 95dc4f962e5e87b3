//! The author's PDF beside other texts of the same work. Every paper here is invented.

use serde_json::{Value, json};

use crate::client::Client;
use crate::library::{FINDING, TITLE, citing, pdf};
use crate::project::Project;

const PUBLISHED: &str = "A saturated mat dries within three days of full summer sun on a flat roof [4].";

fn import(project: &Project, mut record: Value) {
    let described = [("paper_id", json!("moss")), ("title", json!(TITLE)), ("authors", json!(["Ina Vale"]))];
    described.into_iter().for_each(|(field, value)| record[field] = value);
    project.write("known.jsonl", record.to_string());
    assert_eq!(project.run(&["graph", "import", "known.jsonl"]).status, 0);
}

fn top_quote(project: &Project) -> Value {
    let span = project.json(&["evidence", "main.tex"])["citations"][0]["spans"][0].take();
    json!([span["text"], span["page"]])
}

#[test]
fn the_fuller_cleaner_text_is_quoted_and_the_page_is_always_the_pdfs() {
    let body = |others: usize| {
        let filler = std::iter::repeat_n("We stood by the scales at the depot all through July.", others);
        json!([Vec::from_iter([PUBLISHED].into_iter().chain(filler))])
    };
    for (record, quoted) in [
        (json!({"text": body(6)}), FINDING),
        (json!({"text": body(40)}), PUBLISHED),
        (json!({"text": body(6), "text_source": "jats"}), PUBLISHED),
        (json!({"text": body(0), "text_source": "jats"}), FINDING),
    ] {
        let project = citing("file = {a.pdf}");
        project.write("a.pdf", pdf(TITLE));
        import(&project, record.clone());
        assert_eq!(top_quote(&project), json!([quoted, 2]), "{record}");
    }
}

#[test]
fn an_added_pdf_is_linked_at_its_sentence_and_its_path_is_not_exported() {
    let project = citing("");
    project.write("my copy.pdf", pdf(TITLE));
    project.run(&["graph", "add", "my copy.pdf"]);
    let mut client = Client::start(&project);
    let link = format!("{}#page=2", client.uri("my copy.pdf"));
    assert!(client.hover("main.tex", "\\cite{|a").contains(&format!(" · [in the PDF]({link})")));
    assert!(project.run(&["check", "--format=html"]).out.contains(&format!("href=\"{link}\"")));
    let quotes = client.request("citance/quotes", client.at("main.tex", "\\cite{|a"));
    let [[page, left, top, right, bottom]]: [[f64; 5]; 1] =
        serde_json::from_value(quotes[0]["pdf"]["areas"].clone()).unwrap();
    // The fixture prints it from x = 72, on the baseline y = 677, of a page of 612 by 792.
    assert!(page == 2.0 && (612.0 * left - 72.0).abs() < 2.0 && right > left + 0.3, "{quotes}");
    assert!((top..bottom).contains(&(1.0 - 679.0 / 792.0)) && bottom - top < 0.02, "{quotes}");
    assert!(!project.run(&["graph", "export", "--full-text"]).out.contains("copy.pdf"));
}

#[test]
fn what_the_first_release_read_is_read_again_while_its_file_is_there_and_kept_when_not() {
    let (mut project, misread) =
        (citing(""), "A saturated mat dries within three days of full summer sun on a at roof.");
    let runtime = project.json(&["doctor"])["runtime"].as_str().unwrap().to_owned();
    let home = project.path("home").display().to_string();
    project.environment.extend([("ORT_DYLIB_PATH".into(), runtime), ("CITANCE_HOME".into(), home)]);
    import(&project, json!({"text": [[misread]], "sentence_pages": [[2]], "text_source": "pdf"}));
    let key = format!("0.1.0 {} 1234 SystemTime {{ tv_sec: 1, tv_nsec: 0 }}", project.path("a b.pdf").display());
    let read = json!({"Ok": {"sections": [{"name": "Results", "sentences": [{"text": misread, "page": 2}]}]}});
    project.write("home/cache/pdfs/0123456789abcdef.json", json!([key, read]).to_string());
    assert_eq!(top_quote(&project), json!([misread, 2]));
    project.write("a b.pdf", pdf(TITLE));
    assert_eq!(top_quote(&project), json!([FINDING, 2]));
    project.write("a b.pdf", pdf("Tidal Power in Estuaries"));
    assert_eq!(top_quote(&project), json!([misread, 2]));
}

#[test]
fn the_places_of_quotes_are_waited_for() {
    let project = citing("file = {copy.pdf}");
    project.write("copy.pdf", pdf(TITLE));
    let mut client = Client::start(&project);
    let quotes = client.request("citance/quotes", client.at("main.tex", "\\cite{|a"));
    assert_eq!(quotes[0]["pdf"]["page"], 2, "{quotes}");
}

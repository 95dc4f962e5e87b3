use serde_json::{Value, json};

use super::{PAPER, actions_at};
use crate::client::{Client, position};
use crate::project::{Project, column, items};

const COMMAND: &str = "workspace/executeCommand";

fn draft(client: &Client, mode: &str) -> Value {
    json!({"command": "citance.draftAbstract", "arguments": [{"uri": client.uri(PAPER), "mode": mode}]})
}

fn is_edit(message: &Value) -> bool {
    message["method"] == "workspace/applyEdit"
}

fn run(client: &mut Client, action: &Value) {
    client.received.clear();
    client.request(COMMAND, action["command"].clone());
    let edit = client.message(is_edit)["params"]["edit"].take();
    assert_eq!(edit["changes"][client.uri(PAPER)].as_array().unwrap().len(), 1);
    client.apply(&edit);
}

#[test]
fn a_draft_is_one_edit_and_replacing_is_a_named_choice() {
    let project = Project::example();
    let mut client = Client::with(&project, json!({"window": {"workDoneProgress": true}}));
    let actions = client
        .request("textDocument/codeAction", actions_at(&client.at(PAPER, "Watering| Moss"), json!({"triggerKind": 2})));
    assert_eq!(
        (column(&actions, "title"), column(&actions, "kind")),
        (vec!["Draft abstract"], vec!["refactor.rewrite"])
    );
    run(&mut client, &actions[0]);
    let progress = client
        .received
        .iter()
        .filter(|message| message["method"] == "$/progress")
        .map(|message| &message["params"]["value"]["kind"]);
    assert_eq!(progress.take(1).collect::<Vec<_>>(), ["begin"]);
    client.message(|message| message["params"]["value"]["kind"] == "end");
    let drafted = project.run(&["abstract", PAPER]).out;
    assert!(
        project
            .read(PAPER)
            .replace('\n', " ")
            .contains(&format!("\\begin{{abstract}} {} \\end{{abstract}}", drafted.trim()))
    );

    assert!(client.refusal(COMMAND, draft(&client, "insert")).contains("has an abstract already"));
    let actions = client.request(
        "textDocument/codeAction",
        actions_at(&client.at(PAPER, "\\begin{abstract}\n|"), json!({"triggerKind": 2})),
    );
    assert_eq!(
        column(&actions, "title")[..2],
        ["Draft abstract: replace the current one", "Draft abstract: add it as a comment"]
    );
    let before = project.read(PAPER);
    run(&mut client, &actions[1]);
    let uncommented = |text: &str| text.lines().filter(|line| !line.starts_with('%')).collect::<String>();
    assert!(project.read(PAPER).len() > before.len() && uncommented(&project.read(PAPER)) == uncommented(&before));
}

#[test]
fn away_from_the_title_it_is_a_source_action() {
    let project = Project::example();
    let mut client = Client::start(&project);
    let at = client.at(PAPER, "A camera| photographs");
    assert_eq!(client.request("textDocument/codeAction", actions_at(&at, json!({"triggerKind": 2}))), json!([]));
    assert_eq!(
        column(&client.request("textDocument/codeAction", actions_at(&at, json!({"only": ["source"]}))), "kind"),
        ["source.draftAbstract", "source.fetchPapers", "source.fetchModel"]
    );
}

#[test]
fn a_cancelled_draft_makes_no_edit() {
    let project = Project::example();
    let mut client = Client::with(&project, json!({"window": {"workDoneProgress": true}}));
    // The draft waits for this answer, so the cancellation surely comes while it runs.
    client.held_method = "window/workDoneProgress/create";
    let id = client.begin(COMMAND, draft(&client, "insert"));
    let create = client.message(|message| message["method"] == "window/workDoneProgress/create");
    client.notify("$/cancelRequest", json!({"id": id}));
    assert_eq!(client.response(id)["error"]["code"], -32800);
    client.send(json!({"id": create["id"], "result": null}));
    client.message(|message| message["params"]["value"]["kind"] == "end");
    assert!(!client.received.iter().any(is_edit));
}

#[test]
fn the_progress_bars_own_button_cancels_too() {
    let project = Project::example();
    // The draft waits for the store, which is let go after the cancellation has come.
    let store = rusqlite::Connection::open(project.outer.path().join("graph.sqlite")).unwrap();
    store.execute_batch("PRAGMA user_version = 0; BEGIN EXCLUSIVE").unwrap();
    let mut client = Client::start(&project);
    let id = client.begin(COMMAND, super::with(draft(&client, "insert"), "workDoneToken", "mine"));
    client.message(|message| message["params"]["value"]["kind"] == "begin");
    client.notify("window/workDoneProgress/cancel", json!({"token": "mine"}));
    client.request("textDocument/definition", client.at(PAPER, "|vale2019"));
    drop(store);
    assert_eq!(client.response(id)["error"]["code"], -32800);
    assert!(!client.received.iter().any(is_edit));
}

#[test]
fn a_drafted_sentence_offers_its_alternatives_and_the_way_back() {
    let project = Project::example();
    let mut client = Client::start(&project);
    let sentences = project.json(&["abstract", PAPER])["sentences"].take();
    let drafted = items(&sentences).iter().find(|it| !items(&it["alternatives"]).is_empty()).unwrap();
    let command = json!({"command": draft(&client, "insert")});
    run(&mut client, &command);
    let original = project.read(PAPER).replace('\n', " ");
    for (from, to) in [(drafted, &drafted["alternatives"][0]), (&drafted["alternatives"][0], drafted)] {
        let [from, to] = [from, to].map(|sentence| sentence["text"].as_str().unwrap());
        let (text, start) = (project.read(PAPER), project.read(PAPER).replace('\n', " ").find(from).unwrap());
        let at = json!({"textDocument": {"uri": client.uri(PAPER)}, "position": position(&text, start + 1)});
        let actions = client.request("textDocument/codeAction", actions_at(&at, json!({"triggerKind": 2})));
        let title = format!("Say instead: {to} (from paper.tex:");
        client.apply(
            &items(&actions).iter().find(|it| it["title"].as_str().unwrap().starts_with(&title)).unwrap()["edit"],
        );
    }
    assert_eq!(project.read(PAPER).replace('\n', " "), original);
}

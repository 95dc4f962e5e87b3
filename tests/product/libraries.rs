//! Folders of PDFs and Zotero's library. Every paper here is invented, and the database is in Zotero's layout.

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::client::Client;
use crate::library::{FINDING, TITLE, citing, pdf};
use crate::project::{Project, column, document};

const ZOTERO: &str = "
    CREATE TABLE items (itemID INTEGER PRIMARY KEY, key TEXT);
    CREATE TABLE itemAttachments (itemID INTEGER PRIMARY KEY, parentItemID INT, contentType TEXT, path TEXT);
    CREATE TABLE deletedItems (itemID INTEGER PRIMARY KEY);
    CREATE TABLE fields (fieldID INTEGER PRIMARY KEY, fieldName TEXT);
    CREATE TABLE itemDataValues (valueID INTEGER PRIMARY KEY, value UNIQUE);
    CREATE TABLE itemData (itemID INT, fieldID INT, valueID, PRIMARY KEY (itemID, fieldID));
    CREATE TABLE creators (creatorID INTEGER PRIMARY KEY, firstName TEXT, lastName TEXT);
    CREATE TABLE itemCreators (itemID INT, creatorID INT, orderIndex INT);
    INSERT INTO items VALUES (1, 'PARENT11'), (2, 'BINNED22'), (3, 'KEPT3333');
    INSERT INTO itemAttachments VALUES
        (2, 1, 'application/pdf', 'storage:old.pdf'), (3, 1, 'application/pdf', 'storage:Vale é.pdf');
    INSERT INTO deletedItems VALUES (2);
    INSERT INTO fields VALUES (1, 'title'), (6, 'date');
    INSERT INTO itemDataValues VALUES (1, 'Drying rates of <i>rooftop</i> moss'), (2, '2019-00-00 2019');
    INSERT INTO itemData VALUES (1, 1, 1), (1, 6, 2);
    INSERT INTO creators VALUES (1, 'Ina', 'Vale');
    INSERT INTO itemCreators VALUES (1, 1, 0);";

impl Project {
    /// Gives it the user's folders and settings to itself.
    pub fn with_own_home(mut self) -> Self {
        let runtime = self.json(&["doctor"])["runtime"].as_str().unwrap().to_owned();
        let [home, own] = ["../home", "../home/citance"].map(|name| self.path(name).display().to_string());
        self.environment.extend([
            ("ORT_DYLIB_PATH".into(), runtime),
            ("HOME".into(), home),
            ("CITANCE_HOME".into(), own),
        ]);
        self
    }
}

fn quote(project: &Project) -> Value {
    project.json(&["evidence", "main.tex"])["citations"][0]["spans"][0]["text"].clone()
}

#[test]
fn a_pdf_in_a_library_is_found_by_its_title_and_author_and_no_other_is_taken() {
    let project = citing("").with_own_home();
    project.write("../my papers/scan.pdf", "%PDF-1.5 and no more");
    project.write("../my papers/longer.pdf", pdf(&format!("{TITLE} in Winter")));
    let namesake = regex::bytes::Regex::new("Ina Vale").unwrap().replace(&pdf(TITLE), b"Bo Reids").into_owned();
    project.write("../my papers/namesake.pdf", namesake);
    assert!(project.run(&["library", "add", "../my papers"]).out.contains("3 PDFs in all"));
    assert!(quote(&project).is_null());
    project.write("../my papers/deep/1234.PDF", pdf(TITLE));
    assert_eq!(quote(&project), FINDING);
    assert_eq!(project.run(&["library", "remove", "../my papers/"]).status, 0);
    assert!(quote(&project).is_null());
}

#[test]
#[cfg(unix)]
fn zotero_is_read_unasked_while_it_runs_and_is_left_as_it_is() {
    for journal in ["DELETE", "WAL"] {
        let project = citing("").with_own_home();
        project.write("../home/Zotero/storage/KEPT3333/Vale é.pdf", pdf(TITLE));
        project.write("../home/Zotero/storage/BINNED22/old.pdf", pdf(TITLE));
        let folder = project.path("../home/Zotero");
        let zotero = Connection::open(folder.join("zotero.sqlite")).unwrap();
        zotero
            .execute_batch(&format!("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = {journal}; {ZOTERO}"))
            .unwrap();
        let state = || {
            let files = folder.read_dir().unwrap().map(Result::unwrap);
            Vec::from_iter(files.map(|file| (file.path(), file.metadata().unwrap().modified().unwrap())))
        };
        let before = state();
        assert_eq!(quote(&project), FINDING);
        let listed = project.json(&["library", "list"]);
        assert_eq!((column(&listed["libraries"], "kind"), &listed["pdfs"]), (vec!["zotero"], &json!(1)));
        assert_eq!(state(), before);
    }
}

#[test]
fn settings_keep_their_comments_and_a_bad_library_costs_only_itself() {
    let (project, settings) = (citing("").with_own_home(), "../home/citance/settings.toml");
    project.write(settings, "\u{feff}# Mine.\r\nlibraries = ['gone', 'broken'] # Both.\r\n");
    project.write("../home/citance/broken/zotero.sqlite", "not a database");
    project.write("pdfs/a.pdf", pdf(TITLE));
    let added = project.run(&["library", "add", "pdfs"]);
    assert!(added.log.contains("gone is not there") && added.log.contains("the Zotero library"), "{added:?}");
    assert!(project.read(settings).starts_with("# Mine.\r\n") && project.read(settings).ends_with("# Both.\r\n"));
    assert_eq!(quote(&project), FINDING);
    project.write(settings, "librarys = []");
    project.run(&["library", "add", "pdfs"]).assert_refused("librarys");
    assert_eq!(project.read(settings), "librarys = []");
}

#[test]
fn works_without_text_are_listed_most_cited_first_until_a_pdf_is_attached() {
    let project = citing("doi = {10.5555/moss}");
    project.write("refs.bib", project.read("refs.bib") + "@book{b, title = {Ferns & Roofs}}");
    project.write(
        "main.tex",
        document("Ferns wilt \\cite{b}. A mat dries in three days \\cite{a}. Moss dries \\cite{a}."),
    );
    let missing = || project.json(&["library", "missing", "main.tex"])["missing"].take();
    let links = ["https://doi.org/10.5555/moss", "https://scholar.google.com/scholar?q=Ferns+%26+Roofs"];
    assert_eq!((column(&missing(), "key"), column(&missing(), "link")), (vec!["a", "b"], links.into()));
    project.write("1.pdf", pdf(TITLE));
    project.run(&["library", "attach", "main.tex", "--key=b", "1.pdf"]).assert_refused("another work");
    project.run(&["library", "attach", "main.tex", "--key=c", "1.pdf"]).assert_refused("no entry has the key `c`");
    assert_eq!(project.run(&["library", "attach", "main.tex", "--key=a", "1.pdf"]).status, 0);
    assert_eq!(column(&missing(), "key"), ["b"]);
}

#[test]
fn comments_in_the_list_stay_and_a_folder_that_is_gone_can_be_removed() {
    let project = citing("").with_own_home();
    let settings = project.json(&["library", "list"])["settings"].as_str().unwrap().to_owned();
    project.write(&settings, "libraries = [\n  # \"/mnt/nas\",\n]\n");
    for folder in ["../gone", "../here"] {
        project.write(&format!("{folder}/1.pdf"), pdf(TITLE));
        assert_eq!(project.run(&["library", "add", folder]).status, 0);
        std::fs::remove_dir_all(project.path("../gone")).ok();
    }
    assert_eq!(project.run(&["library", "remove", "../gone"]).status, 0);
    assert_eq!(project.json(&["library", "list"])["libraries"].as_array().unwrap().len(), 1);
    assert!(project.read(&settings).contains("# \"/mnt/nas\","));
}

#[test]
fn an_entry_with_no_title_gets_a_search_and_no_pdf_and_an_undefined_key_is_named() {
    let project = citing("").with_own_home();
    project.write("refs.bib", "@article{a, author = {Vale, Ina}, journal = {Roofs}, year = 2019}");
    project.write("1.pdf", pdf(TITLE));
    assert!(project.run(&["library", "missing", "main.tex"]).out.contains("Vale+Roofs+2019"));
    assert!(project.run(&["library", "attach", "main.tex", "--key=a", "1.pdf"]).log.contains("`file` field"));
    assert_eq!(project.json(&["graph", "stats"])["papers"], 0);
    project.write("refs.bib", "");
    let said = project.run(&["library", "missing", "main.tex"]).out;
    assert_eq!(said, "Not looked up, for lack of an entry: a.\nNo cited work was found.\n");
}

#[test]
fn a_hover_follows_an_attached_pdf_as_it_goes_and_comes_back() {
    let project = citing("").with_own_home();
    project.write("1.pdf", pdf(TITLE));
    assert_eq!(project.run(&["library", "attach", "main.tex", "--key=a", "1.pdf"]).status, 0);
    let mut client = Client::start(&project);
    assert!(client.hover("main.tex", "cite{|a").contains("in the PDF"));
    std::fs::remove_file(project.path("1.pdf")).unwrap();
    assert!(!client.hover("main.tex", "cite{|a").contains("in the PDF"));
    project.write("1.pdf", pdf(TITLE));
    assert!(client.hover("main.tex", "cite{|a").contains("in the PDF"));
}

#[test]
fn the_server_names_each_next_step_and_sees_a_pdf_that_is_saved_later() {
    let project = citing("").with_own_home();
    project.write("pdfs/other.pdf", pdf("Tidal Power in Estuaries"));
    let mut client = Client::with(&project, json!({"window": {"workDoneProgress": true}}));
    client.open("main.tex");
    let reaches = |client: &mut Client, step: &str| {
        client.until(|client| {
            Some(client.request("citance/works", json!({"uri": client.uri("main.tex")})))
                .filter(|it| it["next"] == step)
        })
    };
    let first = reaches(&mut client, "library");
    assert_eq!(
        (&first["withText"], &first["citations"], column(&first["missing"], "key")),
        (&json!(0), &json!(1), vec!["a"])
    );
    let add = json!({"command": "citance.addLibrary", "arguments": [{"folder": client.uri("pdfs")}]});
    assert_eq!(client.request("workspace/executeCommand", add), json!({"pdfs": 1}));
    client.message(|message| message["params"]["value"]["title"] == "Looking through your PDFs");
    reaches(&mut client, "sync");
    project.write("pdfs/new.pdf", pdf(TITLE));
    client.notify("textDocument/didSave", json!({"textDocument": {"uri": client.uri("main.tex")}}));
    assert_eq!(reaches(&mut client, "model")["withText"], 1);
}

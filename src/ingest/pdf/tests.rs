//! Papers drawn line by line, with invented text.

use pdf_extract::{Document, EncryptionState, EncryptionVersion, Object, Permissions, Stream, dictionary};

use super::*;

const LEFT: u32 = 72;
const RIGHT: u32 = 320;

/// Lines of one size from a height downwards. `~` is the "fi" ligature, and a line after `*` is bold.
fn draw(x: u32, top: u32, size: u32, lines: &str) -> String {
    let draw_line = |(line, index): (&str, u32)| {
        let (font, line) = line.strip_prefix('*').map_or(("Roman", line), |line| ("Bold", line));
        format!("BT /{font} {size} Tf {x} {} Td ({}) Tj ET\n", top - index * (size + 2), line.replace('~', "\\256"))
    };
    lines.lines().map(str::trim).zip(0..).map(draw_line).collect()
}

fn document(pages: &[String]) -> Document {
    let mut document = Document::with_version("1.5");
    let mut font = |name: &str| {
        let differences = vec![174.into(), "fi".into(), "acute".into()];
        let encoding = dictionary! { "BaseEncoding" => "WinAnsiEncoding", "Differences" => differences };
        let widths = vec![Object::from(if name == "Times-Bold" { 550 } else { 500 }); 256];
        document.add_object(dictionary! {
            "Type" => "Font", "Subtype" => "Type1", "BaseFont" => name, "Encoding" => encoding,
            "FirstChar" => 0, "LastChar" => 255, "Widths" => widths,
        })
    };
    let fonts = dictionary! { "Roman" => font("Times-Roman"), "Bold" => font("Times-Bold") };
    let tree = document.new_object_id();
    let mut kids = Vec::<Object>::new();
    for page in pages {
        let content = document.add_object(Stream::new(dictionary! {}, page.clone().into_bytes()));
        kids.push(
            document.add_object(dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content }).into(),
        );
    }
    let root = dictionary! {
        "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids,
        "Resources" => dictionary! { "Font" => fonts }, "MediaBox" => [0, 0, 612, 792].map(Object::from).to_vec(),
    };
    document.objects.insert(tree, root.into());
    let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    document.trailer.set("Root", catalog);
    document.trailer.set("ID", vec![Object::string_literal("sixteen byte id."); 2]);
    document
}

fn read(mut document: Document) -> Result<Extracted> {
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    extract(&bytes)
}

/// Three pages in two columns. The right column is drawn first, so the order of drawing is of no help.
fn pages() -> Vec<String> {
    let furniture =
        |number: u32| draw(LEFT, 760, 9, "Journal of Invented Rivers") + &draw(300, 40, 10, &number.to_string());
    let first = [
        draw(
            RIGHT,
            620,
            10,
            "than the sand around it, and so the bars\nof a well-fed river grow in every ~eld\n\
             that we have seen, whether it is a well-",
        ),
        draw(150, 710, 18, "Gravel Bars and the\nRivers That Move Them"),
        draw(200, 660, 11, "Ana Vale and Bo Lind"),
        draw(LEFT, 620, 12, "*Abstract"),
        draw(LEFT, 600, 10, "We measure how gravel travels downstream\nin spring. It travels slowly."),
        draw(LEFT, 560, 12, "*1 Introduction"),
        draw(LEFT, 540, 10, "Rivers carry a large and varied load of sedi-\nment. Gravel is known to move more slowly"),
        draw(LEFT, 90, 8, "Published as doi:10.1000/bars by the invented press."),
        "BT /Roman 20 Tf 0 1 -1 0 30 300 Tm (arXiv:2101.00001v1) Tj ET\n".to_owned(),
        furniture(41),
    ];
    let second = [
        draw(LEFT, 710, 9, "Site\nUpper") + &draw(200, 710, 9, "Load\n14.5"),
        draw(LEFT, 680, 10, "Table 1: Loads at the upper site in spring."),
        draw(LEFT, 650, 10, "fed one or not. The banks matter as well."),
        draw(LEFT, 620, 10, "*2 Field Work"),
        "BT /Roman 10 Tf 72 600 Td [(We camped for a month beside the Ren\\257) 500 (e river.)] TJ\n".to_owned(),
        "12 TL (It rained on each and every day we spent.) ' ET\n".to_owned(),
        furniture(42),
    ];
    let third = [
        draw(LEFT, 710, 12, "*References"),
        draw(LEFT, 690, 10, "Cy Okoro. 2001. Sand in the lower reaches")
            + &draw(LEFT + 10, 678, 10, "of rivers. doi:10.1000/sand."),
        draw(LEFT, 666, 10, "Di Moss. 1999. Mud and how to measure it."),
        draw(LEFT, 630, 12, "*A Gauges"),
        draw(LEFT, 610, 10, "Each gauge was read twice a day by hand."),
        furniture(43),
    ];
    vec![first.concat(), second.concat(), third.concat()]
}

fn outline(paper: &Extracted) -> Vec<String> {
    let sentences = paper.sections.iter().flat_map(|section| section.sentences.iter().map(move |s| (&section.name, s)));
    sentences.map(|(name, sentence)| format!("{name}, {}: {}", sentence.page, sentence.text)).collect()
}

#[test]
fn the_first_page_gives_the_title_the_abstract_and_the_identifiers() {
    let paper = read(document(&pages())).unwrap();
    assert_eq!(paper.title, "Gravel Bars and the Rivers That Move Them");
    let summary: Vec<_> = paper.summary.iter().map(|sentence| sentence.text.as_str()).collect();
    assert_eq!(summary, ["We measure how gravel travels downstream in spring.", "It travels slowly."]);
    for text in ["Ana Vale", "doi:10.1000/bars", "arXiv:2101.00001v1", "Journal of Invented Rivers"] {
        assert!(paper.front.contains(text), "{text} is not in {}", paper.front);
    }
}

#[test]
fn sentences_are_whole_across_lines_columns_and_pages() {
    let expected = [
        "Introduction, 1: Rivers carry a large and varied load of sediment.",
        "Introduction, 1: Gravel is known to move more slowly than the sand around it, and so the bars of a well-fed \
         river grow in every field that we have seen, whether it is a well-fed one or not.",
        "Introduction, 2: The banks matter as well.",
        "Introduction, 2: Table 1: Loads at the upper site in spring.",
        "Field Work, 2: We camped for a month beside the René river.",
        "Field Work, 2: It rained on each and every day we spent.",
        "Gauges, 3: Each gauge was read twice a day by hand.",
    ];
    assert_eq!(outline(&read(document(&pages())).unwrap()), expected);
}

#[test]
fn references_are_told_apart_by_their_indent() {
    let expected = [
        "Cy Okoro. 2001. Sand in the lower reaches of rivers. doi:10.1000/sand.",
        "Di Moss. 1999. Mud and how to measure it.",
    ];
    assert_eq!(read(document(&pages())).unwrap().references, expected);
}

#[test]
fn a_numbered_list_without_a_heading_stays_out_of_the_front_and_the_text() {
    let page = [
        draw(LEFT, 710, 18, "A Note on Mud"),
        draw(LEFT, 670, 12, "*Introduction"),
        draw(LEFT, 650, 10, "Mud settles wherever the water slows down,\nand there it stays until the next flood."),
        draw(LEFT, 600, 8, "[1] C. Okoro, Sand, 2001,\ndoi:10.1000/sand.\n[2] D. Moss, Mud, 1999."),
    ];
    let paper = read(document(&[page.concat()])).unwrap();
    assert_eq!(paper.references, ["[1] C. Okoro, Sand, 2001, doi:10.1000/sand.", "[2] D. Moss, Mud, 1999."]);
    assert_eq!((paper.front.as_str(), outline(&paper).len()), ("A Note on Mud", 1));
}

#[test]
fn an_unreadable_page_costs_only_itself() {
    let mut pages = pages();
    pages[1] = "BT /Missing 10 Tf (lost) Tj ET".to_owned();
    assert_eq!(read(document(&pages)).unwrap().references.len(), 2);
}

#[test]
fn only_an_empty_password_opens_an_encrypted_file() {
    let locked = |user_password| {
        let mut document = document(&pages());
        let permissions = Permissions::default();
        let version =
            EncryptionVersion::V1 { document: &document, owner_password: "owner", user_password, permissions };
        document.encrypt(&EncryptionState::try_from(version).unwrap()).unwrap();
        read(document)
    };
    assert_eq!(locked("").unwrap().references.len(), 2);
    assert!(locked("secret").unwrap_err().to_string().contains("encrypted"));
}

#[test]
fn pages_without_text_are_scanned() {
    let error = read(document(&["0 0 612 792 re f".to_owned(), draw(300, 40, 10, "2")])).unwrap_err();
    assert!(error.to_string().contains("scanned"));
}

#[test]
fn garbage_is_broken() {
    for bytes in [&b""[..], b"<html>Not found</html>", b"%PDF-1.5\n1 0 obj\n<<"] {
        assert!(extract(bytes).unwrap_err().to_string().contains("broken"));
    }
}

//! Every work here is invented.

use std::sync::Arc;

use itertools::Itertools;

use super::{Bibliography, Index};
use crate::manuscript::{Backend, Database, Syntax, fixture};
use crate::text::Source;

fn parse(syntax: Syntax, text: &str) -> Bibliography {
    Bibliography::new(
        vec![Arc::new(Index::new(&Database::file(&Source::new("refs", text), syntax)))],
        &[],
        Backend::Biber,
    )
}

fn describe(bibliography: &Bibliography, key: &str) -> String {
    let entry = bibliography.read(bibliography.find(key).unwrap());
    let facts = [entry.byline(), entry.year.map(|year| year.to_string()), Some(entry.title), entry.venue];
    facts.into_iter().flatten().chain(entry.identifiers.iter().map(ToString::to_string)).join(" | ")
}

fn keys_and_fault_lines(bibliography: &Bibliography) -> (String, Vec<usize>) {
    (
        bibliography.all().map(|found| found.key()).join(" "),
        bibliography.problems().map(|(problem, _)| problem.span.line_column().0).collect(),
    )
}

#[test]
fn strings_and_parents_fill_an_entry() {
    let bibliography = parse(
        Syntax::Bibtex,
        r#"@STRING(w = "Work" # "shop") @string{loop = loop # loop}
           @inproceedings{a, Author = "M{\"u}ller, I.", title = {Moss}, subtitle = "A {S}tudy", crossref = {p}, xdata = {x}, note = loop}
           @proceedings{p, title = W # { on Roofs}, doi = {10.5555/whole}}
           @xdata{x, xdata = {x}, date = {2019-05}, eprint = {9912.01234}}"#,
    );
    assert_eq!(describe(&bibliography, "a"), "Müller | 2019 | Moss: A Study | Workshop on Roofs | arxiv:9912.01234");
}

#[test]
fn a_broken_entry_costs_only_itself() {
    let text = "@misc{a, title = {Open,\n}\n@misc{b title = {B}}\n@misc{c, title = \"Open}\n@misc{,}\n@misc{d, year = }\n@misc{e, title = {Whole}}\n@misc{f, title = {{";
    let bibliography = parse(Syntax::Bibtex, text);
    assert_eq!(keys_and_fault_lines(&bibliography), ("a b c d e f".into(), vec![1, 3, 4, 5, 6, 8]));
    assert_eq!(describe(&bibliography, "e"), "Whole");
}

#[test]
fn csl_is_read_item_by_item() {
    let json = "[\n {\"id\": \"a\", \"title\": \"<i>Moss</i> & R_2\", \"author\": [{\"family\": \"Berg\", \"non-dropping-particle\": \"van\"}], \"issued\": {\"date-parts\": [[2019]]}},\n \
                {\"id\": \"b\", \"title\": },\n {\"id\": 7, \"DOI\": \"10.5555/x_1\"}\n]";
    let bibliography = parse(Syntax::CslJson, json);
    assert_eq!(keys_and_fault_lines(&bibliography), ("a b 7".into(), vec![3]));
    assert_eq!(describe(&bibliography, "a"), "van Berg | 2019 | Moss & R_2");
    assert_eq!(describe(&bibliography, "7"), " | doi:10.5555/x_1");

    let yaml = "---\nreferences:\n- id: a\n  title: Moss\n  author:\n  - literal: Roof Guild\n  issued: 2019-05-01\n- id: 'b'\n  title: x: y\n- {id: c}\n...\n";
    let bibliography = parse(Syntax::CslYaml, yaml);
    assert_eq!(keys_and_fault_lines(&bibliography), ("a b c".into(), vec![8]));
    assert_eq!(describe(&bibliography, "a"), "Roof Guild | 2019 | Moss");
}

#[test]
fn ris_and_bibers_bbl_are_read() {
    let ris = parse(Syntax::Ris, "TY  - JOUR\r\nID  - a\r\nAU  - Vale, Ina\r\nTI  - Moss\r\nPY  - 2019\r\nER  - \r\n");
    assert_eq!(describe(&ris, "a"), "Vale | 2019 | Moss");
    let bbl = "\\entry{a}{article}{}\n\\name{author}{1}{}{%\n family={Vale},\n}\n\\field{title}{{M}oss}\n\\field{year}{2019}\n\\verb{doi}\n\\verb 10.5555/m\n\\endverb\n\\endentry\n\\keyalias{old}{a}";
    assert_eq!(describe(&parse(Syntax::Bbl, bbl), "old"), "Vale | 2019 | Moss | doi:10.5555/m");
}

#[test]
fn a_bibitem_gives_its_fields_away_by_its_layout() {
    let manuscript = fixture::latex(
        r"\begin{thebibliography}{9}
          \bibitem[{Vale et~al.(2019)}]{a} Ina Vale, Jo Lind, and B.~Okoro. \newblock 2019a. \newblock Moss on roofs. \newblock In {\em Roof Days}, pages 1--9.
          \bibitem{b} I.~Vale and J.~Lind, ``Dry moss,'' \emph{Roof Letters}, 2020.
          \bibitem{c} Vale, I. (2021). Wet moss. Roof Press.
          \bibitem{d} Vale I, Lind J. Cold moss. Roof Lett. 2022;4:1-9.
          \end{thebibliography} Not a reference.",
    );
    let bibliography = Bibliography::new(Vec::new(), &manuscript.references.items, Backend::Bibtex);
    assert_eq!(describe(&bibliography, "a"), "Vale et al. | 2019 | Moss on roofs | Roof Days");
    assert_eq!(describe(&bibliography, "b"), "Vale and Lind | 2020 | Dry moss | Roof Letters");
    assert_eq!(describe(&bibliography, "c"), "Vale | 2021 | Wet moss | Roof Press");
    assert!(describe(&bibliography, "d").starts_with("Vale and Lind | 2022 | Cold moss"));
    assert!(bibliography.find("A").is_none());
}

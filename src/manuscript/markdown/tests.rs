//! Pandoc's own syntax is tested in `tests/cases`, where Pandoc confirms it. This is about the rest.

use crate::manuscript::Placement;
use crate::manuscript::fixture::{markdown, read};

#[test]
fn markup_does_not_garble_a_citance() {
    let manuscript = markdown(
        "First. *Moss*[^n] dries^[Not [ferns]. No.] at $t_1$ in [roof plots](u){.x} [see @a, p. 2]. @b et al. agree.\n\n[^n]: Says @c.",
    );
    assert_eq!(manuscript.citances(), ["Moss dries at t1 in roof plots.", "[b] et al. agree.", "Says [c]."]);
}

#[test]
fn a_lifted_sentence_keeps_its_markup_and_loses_its_marks() {
    let manuscript = read(
        "//- a.qmd\n# A\n\n*Moss* dries [@a] in\n$x$ days. It is **green.** See @fig-x. @b agree. It is `r n` m.\n\n> Quoted text.",
    );
    assert_eq!(manuscript.movable(), ["*Moss* dries in $x$ days.", "It is **green.**", "See ⟨ref⟩."]);
}

#[test]
fn addresses_and_cross_references_are_not_citations() {
    assert_eq!(markdown("See https://example.org/@a, (www.example.org/@b) and @fig:map or @sec-one.\n\n# One {#sec-one}\n\n[@sec-filing]").keys(), "sec-filing");
    assert_eq!(
        read("//- a.Rmd\nFigure \\@ref(fig:a) [@a].\n\n```{r x, fig.cap=\"From @b.\"}\nobject@slot; @c\n```\n").keys(),
        "a b"
    );
    assert_eq!(
        read("//- a.qmd\n@Fig-a, [@tbl-b; @a].\n\n```{r}\n#| fig-cap: From @b\n#' @param x\n```\n").keys(),
        "a b"
    );
}

#[test]
fn myst_has_roles_directives_and_labels() {
    let manuscript = read(
        "//- a.md\n(intro)=\n# A\n{cite:p}`{see}a{p. 1}, b` @intro @10.5555/x\n% @dead\n\n\
         ````{note}\n:class: @no\n{cite:t}`c`\n```python\n{cite}`no`\n```\n````\n\n```{include} part.md\n```\n\n[@e]\n\
         //- part.md\n[@d]\n//- myst.yml\nversion: 1\n//- refs.bib\n",
    );
    assert_eq!(manuscript.keys(), "a b c d e");
    assert_eq!(manuscript.references.databases.len(), 1);
}

#[test]
fn a_book_is_read_whole_from_any_chapter() {
    let quarto = read(
        "//- two.qmd\n@b\n//- index.qmd\n@a\n//- _quarto.yml\nbook:\n  chapters: [index.qmd, {part: P, chapters: [two.qmd]}]\nbibliography: r.bib\n//- r.bib\n",
    );
    assert_eq!((quarto.keys().as_str(), quarto.references.are_complete), ("a b", true));
    let bookdown = read(
        "//- 02.Rmd\n@b\n\n```{r, child='_c.Rmd'}\n```\n//- _c.Rmd\n@c\n//- index.Rmd\n---\nsite: bookdown::bookdown_site\nbibliography: [r.bib]\n---\n@a\n//- r.bib\n",
    );
    assert_eq!((bookdown.keys().as_str(), bookdown.references.are_complete), ("a b c", true));
}

#[test]
fn an_included_file_leads_to_its_root() {
    let manuscript = read(
        "//- _part.qmd\n@b\n//- paper.qmd\n@a\n\n{{< include _part.qmd >}}\n\n```\n{{< include _no.qmd >}}\n```\n\n@c",
    );
    assert_eq!((manuscript.keys().as_str(), manuscript.missing.len()), ("a b c", 0));
}

#[test]
fn a_readme_does_not_get_its_projects_bibliography() {
    assert!(
        !read("//- README.md\nThanks, @someone.\n//- _quarto.yml\nbibliography: r.bib\n//- r.bib\n")
            .references
            .are_complete
    );
}

#[test]
fn broken_front_matter_is_reported_at_its_place() {
    let manuscript = markdown("---\ntitle: A: B\nbibliography: [r.bib\n---\n[@a]");
    assert_eq!((manuscript.keys().as_str(), manuscript.missing[0].problem.span.line_column().0), ("a", 3));
}

#[test]
fn a_draft_goes_where_the_abstract_lives() {
    for (before, after) in [
        (
            "---\nabstract: >\n  Old\n\n  text.\ntitle: T\n---\nBody.",
            "---\nabstract: |\n  A draft.\ntitle: T\n---\nBody.",
        ),
        ("---\r\nabstract:\r\ntitle: T\r\n---\r\n", "---\r\nabstract: |\r\n  A draft.\r\ntitle: T\r\n---\r\n"),
        ("---\ntitle: T\n---\nBody.", "---\ntitle: T\nabstract: |\n  A draft.\n---\nBody."),
        (
            "# One\n\nText.\n\n## Summary\n\nIt is kept.",
            "---\nabstract: |\n  A draft.\n---\n\n# One\n\nText.\n\n## Summary\n\nIt is kept.",
        ),
        (
            "# Summary\n\nOld text.\n\n![A map.](a.png)\n\nMore of it.",
            "# Summary\n\nA draft.\n\n![A map.](a.png)\n\nMore of it.",
        ),
        ("Body.", "---\nabstract: |\n  A draft.\n---\n\nBody."),
        ("# Summary\n\nOld *text.* [@a]\n\n# Need\n\nBody.", "# Summary\n\nA draft.\n\n# Need\n\nBody."),
        ("# Abstract\n\n# One\n\n# Summary\n\nKept.", "# Abstract\n\nA draft.\n\n# One\n\n# Summary\n\nKept."),
    ] {
        assert_eq!(markdown(before).drafted(Placement::Replace), after);
    }
    assert_eq!(
        markdown("---\nabstract: Old.\n---\n").drafted(Placement::Comment),
        "---\n# A draft.\nabstract: Old.\n---\n"
    );
}

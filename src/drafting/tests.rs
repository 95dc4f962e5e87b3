//! Whole drafts, by the built-in models, of invented papers.

use super::*;
use crate::manuscript::fixture::latex;

const PAPER: &str = r"\title{Watering Moss Roofs}
\section{Introduction}
Green roofs keep storm water out of city sewers. However, most green roofs are too heavy for old buildings.
Owners place a soil moisture sensor (SMS) in each moss mat~\cite{a}. These devices corrode within one summer.
To address this problem, we present a controller that waters a moss roof from a camera and needs no SMS.
The rest of this paper is organised as follows.
\section{Results}
Roofs with the controller retained 58\% of the rain at $w < 0.15$ (Table~\ref{t}).
Figure~\ref{f} plots the water that each moss roof retained. Tanks retain more rain than any moss roof~\cite{b}.
\section{Conclusion}
Our results suggest that light moss roofs may not need tap water to relieve old sewers.";

fn drafter() -> Drafter {
    let runtime = Arc::new(Runtime::for_tests(None));
    Drafter::new(Arc::clone(&runtime), Judge::new(runtime).into())
}

fn draft(body: &str, words: usize) -> Result<Draft> {
    drafter().draft(&Document::of(&latex(body), Vec::new()), &Graph::of([]), Recipe::default(), words, &|| Ok(()))
}

#[test]
fn a_sentence_is_trimmed_or_joined_only_if_the_result_is_entailed() {
    let body = r"\section{Introduction} Old buildings cannot carry heavy green roofs.
        Finally, we build a light valve for moss roofs. We also test the device on eight tram depots.";
    let (drafter, document, glossary) = (drafter(), Document::of(&latex(body), Vec::new()), Glossary::default());
    let endings = |entails: Entails| {
        let reading = drafter.read(&document, &glossary).unwrap();
        let sentences = drafter.lifted(&reading, None, 100, Some(entails), &|| Ok(())).unwrap();
        Vec::from_iter(sentences.into_iter().skip(1).map(|sentence| sentence.text))
    };
    let (trimmed, second) = ("We build a light valve for moss roofs.", "We also test the device on eight tram depots.");
    let joined = "We build a light valve for moss roofs, and also test the device on eight tram depots.";
    assert_eq!(endings(&|_, _| Ok(true)), [joined]);
    assert_eq!(endings(&|sources, _| Ok(sources.len() == 1)), [trimmed, second]);
    assert_eq!(endings(&|_, _| Ok(false)), [second]);
}

#[test]
fn the_turn_to_the_work_gets_the_authors_own_frame_and_a_clause_goes_to_make_room() {
    let body = r"\section{Introduction} Old buildings cannot carry heavy green roofs, and their sewers overflow in every storm.
        We present a light valve for the moss roofs of old buildings, which my uncle once sketched on a napkin at lunch.
        \section{Related work} Here, we list other valves.";
    let last = |words| draft(body, words).unwrap().sentences.pop().unwrap().text;
    assert_eq!(last(26), "Here, we present a light valve for the moss roofs of old buildings.");
    assert!(last(37).ends_with("at lunch."));
}

#[test]
fn a_finding_is_never_clipped() {
    let body = r"\section{Results} We found that the valve significantly improved the retention of old moss roofs,
        which failed to replicate on seven other tram depots during a much wetter summer.";
    assert!((14..32).filter_map(|words| draft(body, words).ok()).all(|it| it.texts()[0].contains("failed to")));
    assert!(draft(body, 30).is_ok());
}

#[test]
fn with_room_for_all_it_takes_what_can_stand_in_an_abstract() {
    let draft = draft(PAPER, 200).unwrap();
    let expected = [
        "Green roofs keep storm water out of city sewers.",
        "However, most green roofs are too heavy for old buildings.",
        "Owners place a soil moisture sensor (SMS) in each moss mat.",
        "These devices corrode within one summer.",
        "To address this problem, we present a controller that waters a moss roof from a camera and needs no SMS.",
        r"Roofs with the controller retained 58\% of the rain at $w < 0.15$.",
        "Our results suggest that light moss roofs may not need tap water to relieve old sewers.",
    ];
    assert_eq!(draft.texts(), expected);
    assert!(draft.remarks[0].contains("not 200") && draft.remarks[1].contains("no neighbours"));
}

#[test]
fn at_any_length_a_sentence_has_what_it_refers_to() {
    for words in (30..=80).step_by(10) {
        let text = draft(PAPER, words).unwrap().text();
        assert!(10 * text.split(' ').count().abs_diff(words) <= words, "{text}");
        for (sentence, before) in [("However", "sewers. "), ("These", "mat. "), ("To address", "summer. ")] {
            assert!(text.find(sentence).is_none_or(|at| text[..at].ends_with(before)), "{text}");
        }
        assert!(text.find("SMS").is_none_or(|at| text[..at].ends_with("soil moisture sensor (")), "{text}");
    }
}

#[test]
fn the_order_is_an_abstracts_and_not_the_papers() {
    let text = draft(
        r"\section{Introduction} Old buildings cannot carry heavy green roofs. We find that watered moss retains half of the rain.
          \section{Conclusion} In this paper, we present a light controller for roof valves.",
        30,
    );
    let openings: Vec<_> = text.unwrap().sentences.into_iter().map(|sentence| sentence.text[..7].to_owned()).collect();
    assert_eq!(openings, ["Old bui", "In this", "We find"]);
}

#[test]
fn nothing_is_said_twice() {
    let text = draft(
        r"\section{Introduction} In this paper, we present a controller that waters moss roofs.
          In this paper, we compare eight buildings over one summer.
          \section{Conclusion} We have presented a controller for watering moss roofs.",
        100,
    );
    let text = text.unwrap().text();
    assert_eq!((text.matches("controller").count(), text.matches("In this paper").count()), (1, 1), "{text}");
}

#[test]
fn another_language_is_refused_by_name() {
    let german = "Begrünte Dächer halten das Regenwasser von der Kanalisation fern, aber die meisten sind für alte Gebäude \
                  zu schwer. Wir stellen eine Steuerung vor, die das Moos nur dann bewässert, wenn es trocken ist.";
    assert!(draft(german, 30).err().unwrap().to_string().contains("seems to be German"));
}

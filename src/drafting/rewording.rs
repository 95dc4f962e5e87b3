//! What a draft does to the manuscript's sentences, put to the reading model: it must find each result entailed.

use std::iter::zip;

use anyhow::Result;
use itertools::Itertools;

use super::candidate::Reading;
use super::draft::DraftSentence;
use super::lines::Line;
use super::plan::Plan;
use super::search::longest;
use super::wording::{joined, names_the_work, usual_frame, with_frame};
use crate::manuscript::Role;

/// Whether some sentences say all that another does.
pub type Entails<'a> = &'a dyn Fn(&[&str], &str) -> Result<bool>;

/// The numbers of the sentences that the plan rewords into something that does not follow from them.
pub fn unfounded(plan: &Plan, reading: &Reading, entails: Entails) -> Result<Vec<usize>> {
    let mut unfounded = Vec::new();
    for (line, reworded) in zip(&plan.lines.0, plan.in_plain_text(reading)) {
        let own = source(line, reading);
        let defined = line.candidate.acronyms.iter().map(|short| format!("({short}"));
        let definitions = defined
            .filter(|bracket| reworded.contains(bracket) && !own.contains(bracket))
            .filter_map(|bracket| reading.document.texts().find(|sentence| sentence.contains(&bracket)));
        if reworded != own && !entails(&[own].into_iter().chain(definitions).collect_vec(), &reworded)? {
            unfounded.push(line.candidate.sentence);
        }
    }
    Ok(unfounded)
}

/// The plan's sentences, with two short steps of the authors' told in one wherever that follows from both.
pub fn with_joins(
    sentences: Vec<DraftSentence>,
    plan: &Plan,
    reading: &Reading,
    entails: Entails,
) -> Result<Vec<DraftSentence>> {
    let mut rest = itertools::izip!(sentences, &plan.lines.0, plan.in_plain_text(reading)).peekable();
    let mut written = Vec::new();
    while let Some((mut sentence, line, plain)) = rest.next() {
        if let Some((next, next_line, next_plain)) = rest.peek().filter(|(next, ..)| next.role == sentence.role)
            && let Some((text, plain)) = joined(&sentence.text, &next.text).zip(joined(&plain, next_plain))
            && entails(&[source(line, reading), source(next_line, reading)], &plain)?
        {
            sentence.text = text;
            rest.next();
        }
        written.push(sentence);
    }
    Ok(written)
}

/// Opens the first sentence of the approach with "In this paper,", if none has such words and there is room.
///
/// They claim nothing, so the reading model is not asked.
pub fn bring_in_the_work(sentences: &mut [DraftSentence], reading: &Reading, words: usize) -> Option<()> {
    let frame = usual_frame(reading.document.texts())?;
    let texts = || sentences.iter().map(|sentence| sentence.text.as_str());
    let has_room = texts().chain([&*frame]).flat_map(|text| text.split(' ')).count() <= longest(words);
    let is_wanted = has_room && !texts().any(names_the_work);
    let first = sentences.iter_mut().find(|sentence| is_wanted && sentence.role == Some(Role::Approach))?;
    first.text = with_frame(&frame, &first.text)?;
    Some(())
}

fn source<'a>(line: &Line, reading: &Reading<'a>) -> &'a str {
    &reading.document.sentences[line.candidate.sentence].written.text
}

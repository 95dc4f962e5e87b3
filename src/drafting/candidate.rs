//! One sentence that could stand in an abstract, and all that a plan needs to know of it.

use fnv::FnvHashSet;

use super::document::{Document, Part};
use super::genre::Genre;
use super::selector::{Forecast, Gram};
use super::wording::{
    Glossary, Stance, Trimmed, count_measures, draws_a_conclusion, is_out_of_time, leans_on_previous, stands_alone,
    states_a_gap, states_a_result, subject_taken_as_known,
};
use crate::manuscript::Role;
use crate::text::{Term, content_stems, term};

const WORDS: std::ops::RangeInclusive<usize> = 6..=60;
/// Places in an abstract, from 0 to 1: where its opening ends, its middle, and where its closing starts.
const OPENING: f32 = 0.25;
const MIDDLE: f32 = 0.5;
const CLOSING: f32 = 0.75;

pub struct Candidate {
    /// Its number in the document.
    pub sentence: usize,
    pub plain: Trimmed,
    pub markup: Trimmed,
    /// It lacks a remark or a clause, which the next sentence may refer to.
    pub is_clipped: bool,
    pub words: usize,
    pub score: f32,
    pub grams: Vec<Gram>,
    pub role: Role,
    /// It says what the work is, and so goes before the other sentences of the approach.
    pub is_announcement: bool,
    /// How many percentages and decimals it has, if it is a result.
    pub measures: usize,
    pub place: f32,
    pub stance: Stance,
    pub leans_on_previous: bool,
    pub is_out_of_time: bool,
    /// It says what is wrong or missing, which is what makes a problem of a background.
    pub states_a_gap: bool,
    /// The acronyms in it that the manuscript defines.
    pub acronyms: Vec<String>,
    /// The authors' own names for things that it uses, each with whether it says what that is.
    pub names: Vec<(String, bool)>,
    /// An earlier sentence should have one of these topics, if there are any.
    pub presumes: Vec<Term>,
    pub topics: FnvHashSet<Term>,
}

/// A document, with what has been learnt of it as a whole.
pub struct Reading<'a> {
    pub document: &'a Document,
    pub forecast: Forecast<'a>,
    pub glossary: &'a Glossary,
    pub genre: Genre,
    /// The sentence at which the introduction turns from the field to the work.
    turn: Option<usize>,
}

impl<'a> Reading<'a> {
    pub fn new(document: &'a Document, forecast: Forecast<'a>, glossary: &'a Glossary) -> Self {
        let turn = (document.sentences.iter()).position(|sentence| {
            sentence.part == Part::Introduction && Stance::of(&sentence.written.text) == Stance::Announces
        });
        Self { document, forecast, glossary, genre: Genre::of(document), turn }
    }

    /// The document's sentence of this number, unless it cannot stand in an abstract.
    pub fn candidate(&self, number: usize) -> Option<Candidate> {
        let sentence = &self.document.sentences[number].written;
        let source = sentence.markup.as_ref()?;
        let (plain, markup) = (Trimmed::of(&sentence.text), Trimmed::of(source));
        // Markup can hide from a deletion what the plain text lost.
        let agree = !markup.alone.contains('⟨') && (plain.alone == sentence.text) == (markup.alone == *source);
        self.written_as(number, plain, markup).filter(|_| agree)
    }

    /// The same without what only adds to it, if there is any such and it then still does the same job.
    ///
    /// A finding stays whole: what follows it can take it back, and the rest would be entailed all the same.
    pub fn clipped(&self, whole: &Candidate) -> Option<Candidate> {
        if whole.role >= Role::Result || whole.stance == Stance::Finds || states_a_result(&whole.plain.alone) {
            return None;
        }
        let clipped = self.written_as(whole.sentence, whole.plain.clipped()?, whole.markup.clipped()?)?;
        (clipped.role == whole.role && clipped.stance == whole.stance)
            .then_some(Candidate { is_clipped: true, ..clipped })
    }

    fn written_as(&self, number: usize, plain: Trimmed, markup: Trimmed) -> Option<Candidate> {
        let sentence = &self.document.sentences[number].written;
        let (text, words) = (plain.alone.clone(), markup.alone.split(' ').count());
        if !WORDS.contains(&words) || !stands_alone(&text) {
            return None;
        }
        let stance = Stance::of(&text);
        let role = self.role(number, &text, stance)?;
        let topics = |text: &str| content_stems(text).into_iter().map(|stem| term([stem]));
        Some(Candidate {
            sentence: number,
            words,
            score: self.forecast.score(number),
            grams: self.forecast.grams(&text),
            role,
            is_announcement: role == Role::Approach && self.announces(number, stance),
            measures: if role == Role::Result { count_measures(&text) } else { 0 },
            place: self.forecast.place(number),
            stance,
            leans_on_previous: leans_on_previous(&text),
            is_out_of_time: is_out_of_time(&text),
            states_a_gap: role == Role::Problem && states_a_gap(&sentence.text),
            acronyms: self.glossary.mentions(&markup.alone).into_iter().map(|mention| mention.short).collect(),
            names: self.glossary.names_in(&text),
            presumes: subject_taken_as_known(&text).into_iter().flat_map(topics).collect(),
            topics: topics(&text).collect(),
            plain,
            markup,
            is_clipped: false,
        })
    }

    fn announces(&self, number: usize, stance: Stance) -> bool {
        let place = self.forecast.place(number);
        match stance {
            Stance::Announces => place < MIDDLE || self.turn.is_none_or(|turn| turn == number),
            Stance::Reports => place < OPENING,
            _ => false,
        }
    }

    fn role(&self, number: usize, text: &str, stance: Stance) -> Option<Role> {
        let (sentence, place) = (&self.document.sentences[number], self.forecast.place(number));
        let is_opening = sentence.part == Part::Introduction;
        let is_before_turn = is_opening && self.turn.is_none_or(|turn| number < turn);
        let is_closing = matches!(sentence.part, Part::Discussion | Part::Conclusion);
        let is_measured = count_measures(text) > 0;
        let is_observed = stance == Stance::Impersonal && place > MIDDLE;
        let is_a_result = sentence.part != Part::Methods && states_a_result(text);
        Some(match stance {
            Stance::Impersonal if is_before_turn || (is_opening && sentence.written.cites) => Role::Problem,
            // Without its citation and among the authors' findings, another's would pass for theirs.
            Stance::Impersonal if sentence.written.cites => (place < OPENING).then_some(Role::Problem)?,
            _ if sentence.part == Part::Methods => Role::Approach,
            Stance::Impersonal if place < OPENING => Role::Problem,
            Stance::Announces if self.announces(number, stance) => Role::Approach,
            _ if is_closing && !is_measured && place > MIDDLE && draws_a_conclusion(text) => Role::Conclusion,
            _ if is_a_result || (sentence.part == Part::Results && (is_measured || is_observed)) => Role::Result,
            _ if is_closing && place > CLOSING && stance != Stance::Announces => Role::Conclusion,
            _ => Role::Approach,
        })
    }
}

impl Candidate {
    /// The share of the shorter sentence's topics that the other has too.
    pub fn overlap(&self, other: &Self) -> f32 {
        self.topics.intersection(&other.topics).count() as f32 / self.topics.len().min(other.topics.len()).max(1) as f32
    }
}

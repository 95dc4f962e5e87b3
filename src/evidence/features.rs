//! Lexical and surface features of a citance and one sentence of the cited paper.

use itertools::Itertools;

use super::Passage;
use crate::manuscript::Citance;
use crate::text::{self, Idf, Term, Vector, content_stems, has_citation_mark, regex, term, without_citation_marks};

pub type Features = [f32; 31];

/// The kinds of term, as places in an array of vectors.
const WORDS: usize = 0;
const PAIRS: usize = 1;
const LETTERS: usize = 2;
/// How many sentences on each side count as a sentence's surroundings.
const NEARBY: usize = 4;
/// BM25's usual constants.
const SATURATION: f32 = 1.2;
const LENGTH_WEIGHT: f32 = 0.75;

/// A citance without its citation marks.
pub struct Query {
    sentence: Terms,
    clause: Terms,
    context: Terms,
}

/// One text, as three kinds of term.
struct Terms {
    words: Vec<Term>,
    pairs: Vec<Term>,
    letters: Vec<Term>,
}

/// What can be worked out about a paper before any citance is known.
pub struct Prepared {
    /// For words, pairs of words and runs of four letters.
    idf: [Idf; 3],
    sentences: Vec<Sentence>,
    mean_length: f32,
}

struct Sentence {
    /// Sorted.
    words: Vec<Term>,
    pairs: Vec<Term>,
    vectors: [Vector; 3],
    surface: [f32; 20],
}

impl Terms {
    fn of(text: &str) -> Self {
        let stems = content_stems(text);
        let letters = |stem: &String| {
            format!("<{stem}>")
                .chars()
                .tuple_windows()
                .map(|run: (_, _, _, _)| term([String::from_iter(<[char; 4]>::from(run))]))
                .collect_vec()
        };
        Self {
            words: stems.iter().map(|stem| term([stem])).collect(),
            pairs: stems.windows(2).map(term).collect(),
            letters: stems.iter().flat_map(letters).collect(),
        }
    }

    fn vectors(&self, [words, pairs, letters]: &[Idf; 3]) -> [Vector; 3] {
        [words.vector(&self.words), pairs.vector(&self.pairs), letters.vector(&self.letters)]
    }
}

impl From<&Citance> for Query {
    fn from(citance: &Citance) -> Self {
        Self {
            sentence: Terms::of(&citance.words),
            clause: Terms::of(&citance.clause),
            context: Terms::of(&citance.context),
        }
    }
}

impl Query {
    /// A citance as it was published, in which `marker` is the text that stands for the cited paper.
    pub fn published(sentence: &str, marker: Option<&str>, context: &str) -> Self {
        let marks = text::citation_marks(sentence);
        let names = marker.map(content_stems).unwrap_or_default();
        let is_near = |mark: &std::ops::Range<usize>, reach: usize| {
            let around =
                content_stems(&sentence[sentence.floor_char_boundary(mark.start.saturating_sub(reach))..mark.end]);
            !names.is_empty() && names.iter().all(|name| around.contains(name))
        };
        // The authors' names are in the mark, or else before it as the subject.
        let own = [(0, false), (40, true)]
            .into_iter()
            .find_map(|(reach, is_subject)| Some((marks.iter().position(|mark| is_near(mark, reach))?, is_subject)));
        let clause = own.map_or(sentence, |(own, is_subject)| text::clause(sentence, &marks, own, is_subject));
        let terms = |text: &str| {
            Terms::of(&without_citation_marks(
                &regex!(r"\p{Lu}\w+(?: et al\.?| and \p{Lu}\w+)?,? ?\((?:19|20)\d\d\w?\)").replace_all(text, ""),
            ))
        };
        Self { sentence: terms(sentence), clause: terms(clause), context: terms(context) }
    }
}

impl Prepared {
    pub fn new(title: &str, passages: &[Passage]) -> Self {
        let terms = passages.iter().map(|passage| Terms::of(&without_citation_marks(&passage.text))).collect_vec();
        let idf_of =
            |kind: fn(&Terms) -> &Vec<Term>| Idf::new(&terms.iter().map(|terms| kind(terms).clone()).collect_vec());
        let idf = [idf_of(|terms| &terms.words), idf_of(|terms| &terms.pairs), idf_of(|terms| &terms.letters)];
        let vectors = terms.iter().map(|terms| terms.vectors(&idf)).collect_vec();
        let title = idf[WORDS].vector(&Terms::of(title).words);
        let in_abstract =
            passages.iter().zip(&vectors).filter(|(passage, _)| passage.section.eq_ignore_ascii_case("abstract"));
        let (summary, whole) = (
            Vector::centroid(in_abstract.map(|(_, vectors)| &vectors[WORDS])),
            Vector::centroid(vectors.iter().map(|vectors| &vectors[WORDS])),
        );
        let mean_length = terms.iter().map(|terms| terms.words.len() as f32).sum::<f32>() / terms.len().max(1) as f32;
        let sentences = terms.into_iter().zip(vectors).enumerate().map(|(at, (terms, vectors))| Sentence {
            surface: surface(passages, at, [&title, &summary, &whole].map(|other| vectors[WORDS].cosine(other))),
            words: terms.words.into_iter().sorted_unstable().collect(),
            pairs: terms.pairs,
            vectors,
        });
        Self { sentences: sentences.collect(), idf, mean_length }
    }

    pub(super) fn shares_a_word(&self, sentence: usize, query: &Query) -> bool {
        query.sentence.words.iter().any(|word| self.sentences[sentence].words.binary_search(word).is_ok())
    }

    /// One row for each sentence.
    pub fn features(&self, query: &Query) -> Vec<Features> {
        let [own, context] = [&query.sentence, &query.context].map(|terms| terms.vectors(&self.idf));
        let each = |feature: &dyn Fn(&Sentence) -> f32| self.sentences.iter().map(feature).collect_vec();
        let cosines =
            |vectors: &[Vector; 3], kind: usize| each(&|sentence| sentence.vectors[kind].cosine(&vectors[kind]));
        let words = cosines(&own, WORDS);
        let beside = |at: Option<usize>| at.and_then(|at| words.get(at)).copied().unwrap_or(0.0);
        let nearby = |at: usize| &words[at.saturating_sub(NEARBY)..words.len().min(at + NEARBY + 1)];
        let pairs = query.sentence.pairs.iter().unique().collect_vec();
        let rarest_shared = |sentence: &Sentence| {
            let shared = query.sentence.words.iter().filter(|word| sentence.words.binary_search(word).is_ok());
            shared.map(|&word| self.idf[WORDS].of(word)).fold(0.0, f32::max)
        };
        let columns = [
            relative(self.bm25(&query.sentence.words)),
            relative(self.bm25(&query.clause.words)),
            relative(cosines(&own, LETTERS)),
            cosines(&own, PAIRS),
            cosines(&context, WORDS),
            (0..words.len()).map(|at| beside(at.checked_sub(1)).max(beside(Some(at + 1)))).collect(),
            (0..words.len()).map(|at| nearby(at).iter().sum::<f32>() / (2 * NEARBY + 1) as f32).collect(),
            self.coverage(&query.sentence.words),
            self.coverage(&query.clause.words),
            each(&|sentence| (pairs.iter().filter(|pair| sentence.pairs.contains(pair)).count() as f32).ln_1p()),
            each(&rarest_shared),
        ];
        let row = |(at, sentence): (usize, &Sentence)| {
            std::array::from_fn(|n| {
                columns.get(n).map_or_else(|| sentence.surface[n - columns.len()], |column| column[at])
            })
        };
        self.sentences.iter().enumerate().map(row).collect()
    }

    /// The share of the words that each sentence has. Unlike BM25 it does not discount the paper's own topic.
    fn coverage(&self, query: &[Term]) -> Vec<f32> {
        let distinct = query.iter().unique().collect_vec();
        let shared =
            |sentence: &Sentence| distinct.iter().filter(|word| sentence.words.binary_search(word).is_ok()).count();
        self.sentences.iter().map(|sentence| shared(sentence) as f32 / (distinct.len() + 2) as f32).collect()
    }

    fn bm25(&self, query: &[Term]) -> Vec<f32> {
        let weighted = query.iter().unique().map(|&word| (word, self.idf[WORDS].of(word))).collect_vec();
        let score = |Sentence { words, .. }: &Sentence| {
            let norm =
                SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * words.len() as f32 / self.mean_length.max(1.0));
            let count = |word| {
                (words.partition_point(|&other| other <= word) - words.partition_point(|&other| other < word)) as f32
            };
            weighted.iter().map(|&(word, idf)| idf * count(word) * (SATURATION + 1.0) / (count(word) + norm)).sum()
        };
        self.sentences.iter().map(score).collect()
    }
}

/// Each value as a share of the largest, which makes short and long citances alike.
fn relative(values: Vec<f32>) -> Vec<f32> {
    let largest = values.iter().copied().fold(f32::EPSILON, f32::max);
    values.into_iter().map(|value| value / largest).collect()
}

/// What a sentence's place and form say of it, and its cosines with the title, the abstract and the whole paper.
fn surface(passages: &[Passage], at: usize, [title, summary, whole]: [f32; 3]) -> [f32; 20] {
    let Passage { section, text, .. } = &passages[at];
    let (section, words) = (section.to_lowercase(), text.split_whitespace().count() as f32);
    let in_section =
        passages[..at].iter().rev().take(10).take_while(|other| other.section == passages[at].section).count();
    let letters = text.chars().filter(|c| c.is_alphabetic() || c.is_whitespace()).count() as f32
        / text.chars().count().max(1) as f32;
    let flag = |is_set: bool| f32::from(u8::from(is_set));
    [
        title,
        summary,
        whole,
        at as f32 / passages.len() as f32,
        1.0 / (1.0 + at as f32).sqrt(),
        1.0 / (1.0 + in_section as f32),
        words.clamp(1.0, 60.0).ln(),
        letters,
        flag(words < 8.0),
        flag(words > 60.0),
        flag(section == "title"),
        flag(section == "abstract"),
        flag(section.contains("introduc")),
        flag(regex!("conclu|summary|discussion").is_match(&section)),
        flag(regex!("related|previous|background|acknowledg").is_match(&section)),
        flag(regex!(r"(?i)\b(?:we|our)\b").is_match(text)),
        flag(regex!(r"(?i)\bthis (?:paper|work|article|study)|\bwe (?:\w+ )?(?:present|propos|describ|introduc|develop|show|report|demonstrat)").is_match(text)),
        flag(has_citation_mark(text)),
        flag(regex!(r"(?i)\b(?:section|table|figure|fig\.) ?\d").is_match(text)),
        flag(regex!(r"\d ?%|\d\.\d").is_match(text)),
    ]
}

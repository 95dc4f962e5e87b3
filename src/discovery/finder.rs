//! The works that match a query or suit a sentence: the bibliography's first, and then the graph's.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::entries::key_of;
use super::habits::{self, last_words};
use super::matching::Matcher;
use super::shelf::Shelf;
use crate::bibliography::Bibliography;
use crate::evidence::{ReferenceSpan, Reviewer, Verdict};
use crate::graph::{Paper, PaperId, Query, Saying, Work};
use crate::jobs::Demand;
use crate::library::{Catalogue, Text};
use crate::manuscript::{Citance, Citation, Manuscript};

/// For a sentence: so many entries, and so many of the graph's other papers.
const SUGGESTED: usize = 5;
/// Each costs a run of the reading model.
const MOST_READ: usize = 3;
/// Of the works that the index gives, so many are opened for each that is wanted.
const TRIED_FOR_EACH: usize = 2;
/// What a search counts for: for the last words before a citation, its clause, its sentence and the neighbouring ones.
const BY_NEARNESS: [f32; 4] = [2.4, 1.5, 0.6, 0.3];

pub struct Finder {
    pub catalogue: Catalogue,
    pub shelf: Arc<Shelf>,
}

/// A work that was found, and why.
pub struct Suggestion {
    /// If the bibliography has it.
    pub key: Option<String>,
    /// If the graph has it.
    pub id: Option<PaperId>,
    /// Without its body.
    pub paper: Paper,
    pub text: Arc<Text>,
    pub spans: Vec<ReferenceSpan>,
    /// What another paper says of it, if that has the query's words.
    pub saying: Option<Saying>,
    pub verdict: Verdict,
}

impl Finder {
    pub fn search(&self, bibliography: &Bibliography, query: &Query, limit: usize) -> Result<Vec<Suggestion>> {
        let matcher = Matcher::new(query);
        let keys = self.shelf.search(query)?.into_iter().take(TRIED_FOR_EACH.saturating_mul(limit));
        // One word in common does not put an entry before all that the graph has.
        let own = keys.filter_map(|(key, _)| self.entry(bibliography, key, &matcher)).filter(|it| it.fits(&matcher));
        let mut found = own.unique_by(|it| it.paper.id.clone()).take(limit).collect_vec();
        if found.len() < limit {
            found.extend(self.others(bibliography, query, &found, limit - found.len())?);
        }
        found.sort_by_key(|suggestion| suggestion.key.is_none());
        Ok(found)
    }

    /// The keys that could stand in the citation's place, the likeliest first. Its own key is not looked at.
    pub fn keys_for(
        &self,
        manuscript: &Manuscript,
        bibliography: &Bibliography,
        citation: &Citation,
    ) -> Result<Vec<String>> {
        let Some(citance) = manuscript.citance(citation) else { return Ok(Vec::new()) };
        let mut scores = habits::scores(manuscript, bibliography, &citance);
        let last = last_words(&citance);
        for (text, weight) in [&last, &citance.clause, &citance.words, &citance.context].into_iter().zip(BY_NEARNESS) {
            scores.extend(self.shelf.search(&Query::like(text))?.into_iter().map(|(key, score)| (key, weight * score)));
        }
        let beside = manuscript.citations.iter().filter(|other| other.is_beside(citation) && other.key != citation.key);
        let beside = beside.filter_map(|other| Some(bibliography.find(&other.key)?.key())).collect_vec();
        let totals = scores.into_iter().filter(|(key, _)| !beside.contains(&key.as_str())).into_grouping_map().sum();
        Ok(totals
            .into_iter()
            .sorted_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0)))
            .map(|it| it.0)
            .collect())
    }

    /// The first of the keys that `keys_for` gave, and then the graph's best papers that have no entry.
    pub fn sources(&self, bibliography: &Bibliography, citance: &Citance, keys: &[String]) -> Result<Vec<Suggestion>> {
        let query = Query::like(&citance.words);
        let matcher = Matcher::new(&query);
        // Twins go first, so that their PDFs are not read.
        let distinct = keys.iter().unique_by(|key| self.catalogue.skim(bibliography, key).map(|work| work.paper.id));
        let own = distinct.filter_map(|key| self.entry(bibliography, key.clone(), &matcher));
        let own = own.filter(|it| !it.paper.is_retracted()).take(SUGGESTED);
        let others = self.others(bibliography, &query, &[], TRIED_FOR_EACH * SUGGESTED)?.into_iter();
        let others = others.filter(|it| it.key.is_none() && it.fits(&matcher) && !it.paper.is_retracted());
        Ok(own.chain(others.take(SUGGESTED)).collect())
    }

    fn entry(&self, bibliography: &Bibliography, key: String, matcher: &Matcher) -> Option<Suggestion> {
        let work = self.catalogue.work(bibliography, &key)?;
        let id = work.id().cloned();
        Some(Suggestion { key: Some(key), id, ..Suggestion::of(work.paper, work.text, &work.sayings, matcher) })
    }

    /// The graph's best, without those that are `known` and without a second version of any.
    fn others(
        &self,
        bibliography: &Bibliography,
        query: &Query,
        known: &[Suggestion],
        limit: usize,
    ) -> Result<Vec<Suggestion>> {
        let (graph, matcher, mut found) = (&self.catalogue.graph, Matcher::new(query), Vec::<Suggestion>::new());
        for (id, _) in graph.search(query)? {
            if found.len() == limit {
                break;
            }
            let Some(paper) = graph.paper(&id)? else { continue };
            let key = self.shelf.key_of(&id).or_else(|| key_of(bibliography, &paper));
            let work = Work::of_paper(&paper);
            if !known.iter().chain(&found).any(|it| (key.is_some() && it.key == key) || work.is(&it.paper)) {
                let (text, mut described) = (Text::of(&paper).into(), paper.without_text());
                described.notices.extend(graph.notices(&work)?);
                let suggestion = Suggestion::of(described, text, &graph.sayings(&id)?, &matcher);
                found.push(Suggestion { key, id: Some(id), ..suggestion });
            }
        }
        Ok(found)
    }
}

impl Suggestion {
    fn of(paper: Paper, text: Arc<Text>, sayings: &[Saying], matcher: &Matcher) -> Self {
        let saying = matcher.closest(sayings).next().filter(|saying| matcher.accepts([&*saying.sentence])).cloned();
        Self { key: None, id: None, paper, spans: matcher.spans(&text), text, saying, verdict: Verdict::Unchecked }
    }

    /// Whether what is shown of it has enough of the words that were asked for.
    fn fits(&self, matcher: &Matcher) -> bool {
        let quoted = self.spans.iter().map(|span| &span.text).chain(self.saying.iter().map(|it| &it.sentence));
        let year = self.paper.year.iter().join("");
        matcher.accepts(quoted.chain([&self.paper.title, &year]).chain(&self.paper.authors).map(String::as_str))
    }

    /// What the author must know before citing it, in words.
    pub fn remark(&self) -> Option<&'static str> {
        match self.verdict {
            _ if self.paper.is_retracted() => Some("retracted"),
            Verdict::Supported => Some("backs this sentence"),
            Verdict::Contradicted => Some("seems to say otherwise"),
            Verdict::Unclear | Verdict::Unchecked => None,
        }
    }
}

/// Has the first few that have text read. One that says otherwise goes behind the others of its kind.
pub fn check(suggestions: &mut [Suggestion], citance: &Citance, reviewer: &Reviewer, demand: &Demand) {
    for suggestion in suggestions.iter_mut().filter(|it| !it.text.passages.is_empty()).take(MOST_READ) {
        // With no model, or none ready yet, a suggestion stands as the index gave it.
        let Ok(Some(quick)) = reviewer.skim(&suggestion.text, citance, demand) else { continue };
        let Ok(read) = reviewer.read(&suggestion.text, citance, quick, demand) else { continue };
        if matches!(read.verdict, Verdict::Supported | Verdict::Contradicted) {
            suggestion.spans = read.spans;
        }
        suggestion.verdict = read.verdict;
    }
    suggestions.sort_by_key(|it| (it.key.is_none(), it.verdict == Verdict::Contradicted));
}

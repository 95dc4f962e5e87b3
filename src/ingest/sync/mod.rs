//! Fetches what a manuscript cites from open services.
//!
//! This module is given only identifiers, titles, authors and years, so nothing of the manuscript can be sent.
//! Every answer is cached as it comes, which is what lets a sync that was stopped go on.

mod arxiv;
mod crossref;
mod full_text;
mod http;
mod jats;
mod openalex;
mod report;
mod semantic_scholar;
mod service;
mod xml;

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;

use http::Endpoint;
pub use report::{Report, Row};
use semantic_scholar::SemanticScholar;
use service::{Hit, Service};

use super::{Cache, Incoming, Intake, library};
use crate::bibliography::Identifier;
use crate::graph::{Lookup, OtherWork, Paper, Quality, Work};

/// The publishers' metadata comes first, and so wins where services differ.
const SERVICES: [&dyn Service; 4] = [&crossref::Crossref, &arxiv::Arxiv, &SemanticScholar, &openalex::OpenAlex];
const CROSSREF: usize = 0;
const ARXIV: usize = 1;
const SEMANTIC_SCHOLAR: usize = 2;
const OPENALEX: usize = 3;
/// OpenAlex is searched last, because its searches are rationed.
const SEARCH_ORDER: [usize; 3] = [SEMANTIC_SCHOLAR, CROSSREF, OPENALEX];
/// An answer older than this is asked for again, so that a retraction is not missed for long.
const FRESH_FOR: Duration = Duration::from_secs(7 * 86_400);

/// A cited work, and how good the text is that the author has of it already.
pub struct Wanted {
    pub key: String,
    pub work: Work,
    pub quality: Quality,
}

/// How far the look-up of one work has come.
struct Quest {
    wanted: Wanted,
    /// The entry's own, and those that services have added.
    identifiers: Vec<Identifier>,
    hits: Vec<(usize, Hit)>,
    /// The service and the identifier of each question that has been put.
    asked: HashSet<(usize, Identifier)>,
    unasked: BTreeSet<String>,
    remarks: BTreeSet<String>,
    other_works: Vec<OtherWork>,
}

pub struct Sync<'a> {
    services: Vec<Endpoint<'a>>,
    europe_pmc: Endpoint<'a>,
    anthology: Endpoint<'a>,
    open_copy: Endpoint<'a>,
    cache: &'a Cache,
    max_age: Duration,
    proceed: &'a dyn Fn() -> Result<()>,
}

impl<'a> Sync<'a> {
    /// `proceed` is called now and then, and its error ends the sync.
    pub fn new(cache: &'a Cache, is_offline: bool, proceed: &'a dyn Fn() -> Result<()>) -> Result<Self> {
        let endpoint = |profile| Endpoint::new(profile, is_offline, proceed);
        Ok(Self {
            services: SERVICES.iter().map(|service| endpoint(service.profile())).try_collect()?,
            europe_pmc: endpoint(&full_text::EUROPE_PMC)?,
            anthology: endpoint(&full_text::ANTHOLOGY)?,
            open_copy: endpoint(&full_text::OPEN_COPY)?,
            cache,
            max_age: if is_offline { Duration::MAX } else { FRESH_FOR },
            proceed,
        })
    }

    /// `advance` is told what is being worked on.
    pub fn run(&self, wanted: Vec<Wanted>, mut intake: Intake, advance: &dyn Fn(&str)) -> Result<Report> {
        let mut quests = wanted.into_iter().map(Quest::new).collect_vec();
        let total = quests.len();
        advance("looking up identifiers");
        self.look_up(&mut quests);
        for (number, quest) in quests.iter_mut().enumerate().filter(|(_, quest)| quest.hits.is_empty()) {
            advance(&format!("searching for {} ({}/{total})", quest.wanted.key, number + 1));
            self.search(quest);
        }
        // What one service found by title, the others can now be asked for by identifier.
        self.look_up(&mut quests);

        let mut rows = Vec::new();
        for (number, mut quest) in quests.into_iter().enumerate() {
            advance(&format!("fetching {} ({}/{total})", quest.wanted.key, number + 1));
            let incoming = self.gather(&mut quest);
            (self.proceed)()?;
            let paper = incoming.map(|incoming| intake.add(&quest.wanted.work, incoming)).transpose()?;
            let row = Row::new(&quest.wanted, paper.as_ref(), &quest.unasked, quest.remarks);
            // A look-up that failed says nothing, and so leaves what an earlier one said.
            if quest.unasked.is_empty() || !quest.other_works.is_empty() {
                intake.note(
                    &quest.wanted.work,
                    &Lookup { not_found: row.is_not_found(), other_works: quest.other_works },
                )?;
            }
            rows.push(row);
        }
        intake.finish()?;
        Ok(Report { rows })
    }

    fn look_up(&self, quests: &mut [Quest]) {
        for (number, (service, endpoint)) in SERVICES.iter().zip(&self.services).enumerate() {
            let key = |identifier: &Identifier| format!("{} {identifier}", endpoint.base);
            let mut questions = Vec::new();
            for quest in quests.iter_mut().filter(|quest| quest.hits.iter().all(|(from, _)| *from != number)) {
                let new = quest
                    .identifiers
                    .iter()
                    .find(|id| service.spell(id).is_some() && quest.asked.insert((number, (*id).clone())));
                match new
                    .cloned()
                    .map(|identifier| (self.cache.get::<Option<Hit>>(&key(&identifier), self.max_age), identifier))
                {
                    Some((Some(answer), identifier)) => quest.take_identified(number, &identifier, answer),
                    Some((None, identifier)) => questions.push((quest, identifier)),
                    None => {}
                }
            }
            for batch in questions.chunks_mut(service.batch()) {
                let hits =
                    service.look_up(endpoint, &batch.iter().map(|(_, identifier)| identifier).unique().collect_vec());
                for (quest, identifier) in batch {
                    if let Some(hits) = quest.unless_unasked(endpoint, hits.as_ref()) {
                        let answer =
                            hits.iter().find(|hit| hit.incoming.paper.identifiers().contains(identifier)).cloned();
                        self.cache.put(&key(identifier), &answer);
                        quest.take_identified(number, identifier, answer);
                    }
                }
            }
        }
    }

    fn search(&self, quest: &mut Quest) {
        let work = quest.wanted.work.clone();
        for number in SEARCH_ORDER.into_iter().filter(|_| !work.title.is_empty()) {
            let endpoint = &self.services[number];
            let question = format!("{} {:?} {:?}", work.title, work.family_names, work.year);
            let hits = self.ask(quest, endpoint, &question, || SERVICES[number].search(endpoint, &work));
            // A hit is only a candidate: the top one is often another paper.
            if let Some(hit) = hits.into_iter().flatten().find(|hit| work.accepts_by_title(&hit.incoming.paper)) {
                return quest.take(number, hit);
            }
        }
    }

    /// All that the services have of the work, as one paper.
    fn gather(&self, quest: &mut Quest) -> Option<Incoming> {
        // A record with the entry's own title comes first, so that the entry finds the paper by it afterwards.
        quest.hits.sort_by_key(|(number, hit)| (!quest.wanted.work.accepts_by_title(&hit.incoming.paper), *number));
        let text = (quest.wanted.quality < Quality::Extracted).then(|| self.full_text(quest)).flatten();
        // Edges are written last. If a sync was stopped before that, the text is not fetched again, so its list is kept.
        let kept = format!("references in the text of {:?}", quest.wanted.work);
        text.iter().for_each(|text| self.cache.put(&kept, &text.references));
        let text = text.or_else(|| {
            let references = self.cache.get(&kept, Duration::MAX).filter(|_| !quest.hits.is_empty())?;
            Some(Incoming { paper: library::placeholder(), references })
        });
        let is_in_semantic_scholar = quest.hits.iter().any(|(number, _)| *number == SEMANTIC_SCHOLAR);
        let mut parts = quest.hits.drain(..).map(|(_, hit)| hit.incoming).chain(text).peekable();
        parts.peek()?;
        let mut whole = Incoming { paper: library::placeholder(), references: Vec::new() };
        for part in parts {
            whole.paper.absorb(part.paper);
            whole.references.extend(part.references);
        }
        // It must be found again by what the entry says, even where a PDF's own first page says little.
        whole.paper.absorb(Paper { other_identifiers: quest.identifiers.clone(), ..Paper::default() });
        if let Some(identifier) =
            quest.identifiers.first().cloned().filter(|_| is_in_semantic_scholar && whole.references.is_empty())
        {
            let endpoint = &self.services[SEMANTIC_SCHOLAR];
            let ask = || SemanticScholar.references(endpoint, &identifier);
            whole.references = self.ask(quest, endpoint, &format!("references {identifier}"), ask).unwrap_or_default();
        }
        Some(whole)
    }

    fn full_text(&self, quest: &mut Quest) -> Option<Incoming> {
        // An identifier that no service has confirmed may be a slip, and JATS is taken on trust.
        let query = full_text::europe_pmc_query(&quest.identifiers).filter(|_| !quest.hits.is_empty());
        let structured = query.and_then(|query| {
            self.ask(quest, &self.europe_pmc, &query, || full_text::from_europe_pmc(&self.europe_pmc, &query))
        });
        if let Some(Ok(article)) = structured {
            return Some(article);
        }
        let arxiv = &self.services[ARXIV];
        let official = quest.identifiers.iter().filter_map(|identifier| match identifier {
            Identifier::Anthology(id) => {
                Some((0, &self.anthology, format!("{}/{}.pdf", self.anthology.base, full_text::anthology_id(id))))
            }
            Identifier::Arxiv(id) => Some((1, arxiv, format!("{}/pdf/{id}", arxiv.base))),
            _ => None,
        });
        let open = quest.hits.iter().filter_map(|(_, hit)| Some((2, &self.open_copy, hit.open_pdf.clone()?)));
        let work = quest.wanted.work.clone();
        for (_, endpoint, url) in
            official.chain(open).sorted_by_key(|&(rank, ..)| rank).unique_by(|(.., url)| url.clone()).collect_vec()
        {
            match self
                .ask(quest, endpoint, &format!("{url} {}", work.title), || full_text::from_pdf(endpoint, &url, &work))
            {
                Some(Ok(article)) => return Some(article),
                Some(Err(remark)) if !remark.is_empty() => drop(quest.remarks.insert(remark)),
                _ => {}
            }
        }
        None
    }

    /// The cached answer, or a new one. `None` means that the service could not be asked, which is never cached.
    fn ask<T: Serialize + DeserializeOwned>(
        &self,
        quest: &mut Quest,
        endpoint: &Endpoint,
        question: &str,
        ask: impl FnOnce() -> Result<T>,
    ) -> Option<T> {
        let key = format!("{} {question}", endpoint.base);
        self.cache
            .get(&key, self.max_age)
            .or_else(|| quest.unless_unasked(endpoint, ask()).inspect(|answer| self.cache.put(&key, answer)))
    }
}

impl Quest {
    fn new(wanted: Wanted) -> Self {
        let (hits, asked, unasked, remarks, other_works) = Default::default();
        Self { identifiers: wanted.work.identifiers.clone(), wanted, hits, asked, unasked, remarks, other_works }
    }

    fn unless_unasked<T>(&mut self, endpoint: &Endpoint, answer: Result<T, impl std::fmt::Display>) -> Option<T> {
        answer.map_err(|error| self.unasked.insert(format!("{} ({error})", endpoint.profile.name))).ok()
    }

    fn take_identified(&mut self, service: usize, identifier: &Identifier, answer: Option<Hit>) {
        match answer {
            Some(hit) if self.wanted.work.accepts_by_identifier(&hit.incoming.paper) => self.take(service, hit),
            Some(other) => {
                let title = other.incoming.paper.title;
                self.remarks.insert(format!("{identifier} is another work's, “{title}”"));
                if self.wanted.work.identifiers.contains(identifier) {
                    self.other_works.push(OtherWork { identifier: identifier.clone(), title });
                }
                self.identifiers.retain(|known| known != identifier);
            }
            None => {}
        }
    }

    fn take(&mut self, service: usize, hit: Hit) {
        self.identifiers = self.identifiers.drain(..).chain(hit.incoming.paper.identifiers()).unique().collect();
        self.hits.push((service, hit));
    }
}

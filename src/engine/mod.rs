//! Joins a manuscript's analysis to the library and the models. Both front ends get their slow work done here.

mod home;
mod round;

use std::fs::File;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use crate::checks::{Rule, Severity};
use crate::discovery::{self, Addition, Candidate, Finder, Related, Shelf, Suggestion};
use crate::drafting::{self, Document, Draft, Drafter, Recipe};
use crate::evidence::{Backings, Judge, Proofreader, Review, Reviewer, Reviews};
use crate::graph::{Paper, Store, Work};
use crate::inference::{Device, MODELS, ModelFiles, Row, Runtime};
use crate::ingest::sync::{Report, Sync, Wanted};
use crate::jobs::{Cache, Cancellation, Demand, Digest, Memo, Priority, Queue};
use crate::library::{Body, Catalogue, CitedWork, Holdings, Library, version_of};
use crate::manuscript::{Citance, Citation};
use crate::workspace::{Analysis, real_path};
use home::Home;
pub use round::Round;

const EVIDENCE_CACHE_BYTES: u64 = 200 << 20;
const KEPT_RANKINGS: NonZero<usize> = NonZero::new(100).unwrap();
/// A shorter body is still an outline, and cannot be expected to bear out its abstract.
const WRITTEN_SENTENCES: usize = 15;
const KEPT_SHELVES: NonZero<usize> = NonZero::new(4).unwrap();

#[derive(Default)]
pub struct Options {
    /// The graph's store, if not the usual one.
    pub store: Option<PathBuf>,
    /// A folder of models that replace the built-in ones.
    pub models: Option<PathBuf>,
    pub device: Device,
    pub is_offline: bool,
    /// How many cores the queue leaves free.
    pub spare_cores: usize,
}

pub struct Engine {
    pub queue: Queue,
    pub library: Library,
    pub runtime: Arc<Runtime>,
    pub judge: Arc<Judge>,
    pub reviewer: Reviewer,
    pub proofreader: Proofreader,
    pub drafter: Drafter,
    rankings: Memo<Vec<Candidate>>,
    shelves: Memo<Arc<Shelf>>,
    /// What the models have said.
    evidence: Cache,
    /// A file that is there once the weights have been offered.
    offered: PathBuf,
    is_offline: bool,
}

impl Engine {
    pub fn new(Options { store, models, device, is_offline, spare_cores }: Options) -> Result<Arc<Self>> {
        let home = Home::find()?;
        let runtime = Arc::new(Runtime::new(ModelFiles::new(models)?, device, &home.cache, is_offline));
        let judge = Arc::new(Judge::new(Arc::clone(&runtime)));
        let evidence = Cache::new(home.cache.join("evidence"), EVIDENCE_CACHE_BYTES);
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Ok(Arc::new(Self {
            queue: Queue::new(cores.saturating_sub(spare_cores).max(1)),
            library: Library::new(store.unwrap_or_else(|| home.data.join("graph.sqlite")), home.settings, &home.cache),
            reviewer: Reviewer::new(Arc::clone(&judge), runtime.digest(), evidence.clone()),
            proofreader: Proofreader::new(Arc::clone(&judge), runtime.digest(), evidence.clone()),
            drafter: Drafter::new(Arc::clone(&runtime), Arc::clone(&judge)),
            rankings: Memo::new(KEPT_RANKINGS),
            shelves: Memo::new(KEPT_SHELVES),
            evidence,
            offered: home.data.join("model-offered"),
            runtime,
            judge,
            is_offline,
        }))
    }

    pub fn catalogue(&self, analysis: &Analysis, demand: &Demand) -> Catalogue {
        self.library.catalogue(&analysis.config.library, demand)
    }

    /// Waits for the reviews of these keys. `advance` is told how many are done, and of how many.
    pub fn reviews<'a>(
        self: &Arc<Self>,
        analysis: &Arc<Analysis>,
        keys: impl IntoIterator<Item = &'a str>,
        advance: impl Fn(usize, usize),
    ) -> Result<Reviews> {
        let (sender, reported) = mpsc::channel();
        let report = move |key, review: Review| drop(sender.send((key, Arc::new(review))));
        let keys = keys.into_iter().map(|key| (key, Priority::Rest));
        let total = Round::start(self, analysis, keys, &Cancellation::default(), report);
        let mut reviews = Reviews::default();
        for (key, review) in reported.into_iter().filter(|(_, review)| review.is_finished) {
            reviews.works.insert(key, review);
            advance(reviews.works.len(), total);
        }
        ensure!(reviews.works.len() == total, "Citance failed on a cited work");
        Ok(reviews)
    }

    /// The cited works, with no evidence. It needs no model.
    pub fn look_up(&self, analysis: &Analysis) -> Result<Reviews> {
        let (catalogue, unstopped) = (self.catalogue(analysis, &Demand::Wait), Cancellation::default());
        let works =
            cited_works(analysis, &catalogue, &unstopped).map_ok(|(key, it)| (key.into(), Review::of(it).into()));
        Ok(Reviews { works: works.try_collect()?, own: Backings::new() })
    }

    /// What the body says of each sentence of the abstract, if that is asked for and the body is all there.
    pub fn proofread(&self, analysis: &Analysis, cancellation: &Cancellation) -> Result<Backings> {
        let (manuscript, severity) = (&analysis.manuscript, analysis.config.checks.severity(Rule::AbstractUnsupported));
        let is_wanted = severity != Severity::Off && manuscript.missing.iter().all(|gap| gap.is_bibliography);
        let sentences = if is_wanted { manuscript.abstract_sentences() } else { Vec::new() };
        let body = (!sentences.is_empty()).then(|| Body::of(manuscript).text);
        let Some(body) = body.filter(|body| body.passages.len() >= WRITTEN_SENTENCES) else {
            return Ok(Backings::new());
        };
        let backed = sentences.into_iter().map(|(sentence, _)| {
            cancellation.check()?;
            self.proofreader.backing(&body, &sentence, &Demand::Wait).map(|backing| (sentence, backing))
        });
        backed.collect()
    }

    /// The entries that would best support a sentence, the best first.
    pub fn candidates(
        self: &Arc<Self>,
        analysis: &Arc<Analysis>,
        citance: &Citance,
        demand: &Demand,
    ) -> Result<Vec<Candidate>> {
        let Analysis { manuscript, bibliography, config, .. } = &**analysis;
        let entries = discovery::shortlist(manuscript, bibliography, citance, "");
        let written = entries.iter().map(|&entry| version_of(bibliography, entry)).collect_vec();
        let settings = config.file.as_ref().map(|file| file.text());
        let (graphs, models) = (self.library.version(&config.library), self.runtime.digest());
        let key = Digest::of(&(citance, written, settings, graphs, models));
        let keys = entries.iter().map(|entry| entry.key().to_owned()).collect_vec();
        let (engine, analysis, citance) = (Arc::clone(self), Arc::clone(analysis), citance.clone());
        self.rankings.get_cached(key, &self.evidence, demand, move || {
            let catalogue = engine.catalogue(&analysis, &Demand::Wait);
            discovery::rank(&keys, &analysis.bibliography, &citance, &catalogue, &engine.judge)
        })
    }

    /// What searches the manuscript's own works and the graph.
    pub fn finder(self: &Arc<Self>, analysis: &Arc<Analysis>, demand: &Demand) -> Result<Finder> {
        let Analysis { manuscript, bibliography, config, .. } = &**analysis;
        config.require_valid()?;
        let (settings, graphs) = (config.file.as_ref(), self.library.version(&config.library));
        let key = Digest::of(&(Shelf::version(manuscript, bibliography), settings.map(|file| file.text()), graphs));
        let (engine, owned) = (Arc::clone(self), Arc::clone(analysis));
        let shelf = self.shelves.get(key, demand, move || {
            let catalogue = engine.catalogue(&owned, &Demand::Wait);
            catalogue.require_graph()?;
            Shelf::of(&owned.manuscript, &owned.bibliography, &catalogue).map(Arc::new)
        })?;
        Ok(Finder { catalogue: self.catalogue(analysis, demand), shelf })
    }

    /// The best works for a citation's place, with the verdicts of the first few, and all the keys in their order.
    pub fn sources(
        self: &Arc<Self>,
        analysis: &Arc<Analysis>,
        citation: &Citation,
        demand: &Demand,
    ) -> Result<(Vec<Suggestion>, Vec<String>)> {
        let (finder, Analysis { manuscript, bibliography, .. }) = (self.finder(analysis, demand)?, &**analysis);
        let (keys, citance) = (finder.keys_for(manuscript, bibliography, citation)?, manuscript.citance(citation));
        let citance = citance.unwrap_or_default();
        let mut suggestions = finder.sources(bibliography, &citance, &keys)?;
        discovery::check(&mut suggestions, &citance, &self.reviewer, demand);
        Ok((suggestions, keys))
    }

    pub fn related(&self, analysis: &Analysis, limit: usize) -> Result<Vec<Related>> {
        let catalogue = self.catalogue(analysis, &Demand::Wait);
        discovery::related_to_manuscript(&analysis.manuscript, &analysis.bibliography, &catalogue, limit)
    }

    /// The entry of a work. The services are asked only for an identifier that neither it nor the graph has.
    pub fn addition(&self, analysis: &Analysis, id: &str, cancellation: &Cancellation) -> Result<Addition> {
        let ask = |identifier: &_| {
            // Nothing is sent for an entry that could not be written.
            analysis.bibliography.destination(&analysis.manuscript)?;
            let (proceed, intake) = (|| cancellation.check(), self.library.graphs.intake()?);
            Sync::new(&self.library.replies, self.is_offline, &proceed)?.one(identifier, intake)
        };
        let catalogue = self.catalogue(analysis, &Demand::Wait);
        discovery::addition(id, &analysis.manuscript, &analysis.bibliography, &catalogue, ask)
    }

    pub fn draft(
        &self,
        analysis: &Analysis,
        recipe: Recipe,
        words: Option<usize>,
        cancellation: &Cancellation,
    ) -> Result<Draft> {
        let catalogue = self.catalogue(analysis, &Demand::Wait);
        // The neighbourhood has room for only so many, so the most cited come first. An entry's abstract serves too.
        let (mut references, abstracts) = (Vec::new(), Store::temporary()?);
        for cited in cited_works(analysis, &catalogue, cancellation) {
            let (_, CitedWork { resolution, paper: Paper { id, summary, .. }, .. }) = cited?;
            if resolution.paper().is_some() || !summary.is_empty() {
                abstracts.add([Paper { id: id.clone(), summary, ..Paper::default() }.record().try_into()?])?;
                references.push(id);
            }
        }
        let graph = catalogue.graph.with(Arc::new(abstracts));
        let words = words.or(analysis.config.checks.words).unwrap_or(drafting::DEFAULT_WORDS);
        let document = Document::of(&analysis.manuscript, references);
        self.drafter.draft(&document, &graph, recipe, words, &|| cancellation.check())
    }

    /// `advance` is told what is being worked on.
    pub fn sync(&self, analysis: &Analysis, cancellation: &Cancellation, advance: &dyn Fn(&str)) -> Result<Report> {
        let catalogue = self.catalogue(analysis, &Demand::Wait);
        let wanted = cited_works(analysis, &catalogue, cancellation)
            .map_ok(|(key, work)| Wanted { key: key.into(), work: work.description(), quality: work.quality })
            .try_collect()?;
        let intake = self.library.graphs.intake()?;
        Sync::new(&self.library.replies, self.is_offline, &|| cancellation.check())?.run(wanted, intake, advance)
    }

    /// Looks for the PDFs in the author's libraries. `advance` is told how many new ones are read, and of how many.
    pub fn survey(&self, cancellation: &Cancellation, advance: &dyn Fn(usize, usize)) -> Arc<Holdings> {
        self.library.pdfs.surveyor.survey(&self.queue, cancellation, advance)
    }

    /// Makes the PDF the author's copy of a key's work. The store keeps that, and the bibliography is left as it is.
    pub fn attach(&self, analysis: &Analysis, key: &str, pdf: &Path) -> Result<()> {
        let work = || self.catalogue(analysis, &Demand::Wait).work(&analysis.bibliography, key);
        let cited = work().with_context(|| format!("no entry has the key `{key}`"))?;
        let (path, described) = (real_path(pdf), Work::of_entry(&cited.entry));
        ensure!(
            !described.names().is_empty(),
            "`{key}` has no title or identifier to keep a PDF by; give it one, or name the PDF in its `file` field"
        );
        let document = self.library.pdfs.read(&path, &Demand::Wait).and_then(|it| it.attached_to(&described));
        let document = document.with_context(|| format!("{} was not attached", pdf.display()))?;
        let (mut intake, mut incoming) = (self.library.graphs.intake()?, document.into_incoming(Some(&cited.entry)));
        incoming.paper.pdf_file = path.to_str().map(String::from);
        intake.add(&described, incoming)?;
        intake.finish()?;
        let now = work().context("its entry is gone")?;
        let why = match &now.pdf {
            Some(own) if real_path(own) == path => return Ok(()),
            Some(other) => format!("its entry names {}", other.display()),
            None => "it is pinned or matched to another paper".into(),
        };
        bail!("{} is in the graph, but `{key}` is not quoted from it: {why}", pdf.display())
    }

    /// The size of the download that verdicts need, the first time that this user could be offered it.
    pub fn take_offer_of_weights(&self) -> Option<u64> {
        let is_first = || {
            self.offered.parent().map(std::fs::create_dir_all);
            File::create_new(&self.offered).is_ok()
        };
        self.missing_megabytes().filter(|_| !self.is_offline && is_first())
    }

    /// `None` if verdicts need no download.
    pub fn missing_megabytes(&self) -> Option<u64> {
        let pretrained = MODELS.iter().filter(|model| model.pinned().is_some());
        (!self.judge.can_read()).then(|| pretrained.map(Row::size).sum::<u64>().div_ceil(1_000_000))
    }
}

/// Each work that the manuscript cites, the most cited first.
fn cited_works<'a>(
    analysis: &'a Analysis,
    catalogue: &Catalogue,
    cancellation: &Cancellation,
) -> impl Iterator<Item = Result<(&'a str, CitedWork)>> {
    let counts = analysis.manuscript.citations.iter().counts_by(|citation| citation.key.as_str());
    let keys = analysis.cited_keys().sorted_by_key(|key| std::cmp::Reverse(counts[key]));
    let works = keys.filter_map(|key| Some((key, catalogue.work(&analysis.bibliography, key)?)));
    works.map(|(key, work)| cancellation.check().and(work.require_graph()).map(|work| (key, work)))
}

//! ONNX Runtime: its library, its execution providers and the model files. No other module knows `ort`.

mod checksum;
mod cuda;
mod files;
mod hub;
mod library;
mod manifest;
mod model;
mod provider;
mod tensor;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use once_cell::sync::OnceCell;
use ort::environment::Environment;
use ort::ep::{CPU, CUDA, ExecutionProvider};
use ort::session::Session;
use ort::session::builder::SessionBuilder;

pub use files::ModelFiles;
use hub::Hub;
pub use manifest::{MODELS, Row};
pub use model::{Input, Model, Resident};
use provider::Choice;
pub use provider::{Device, Provider};
pub use tensor::Tensor;

use crate::jobs::Digest;

/// More than this many threads gain little on one sentence pair.
const MOST_THREADS: usize = 8;

/// The way to the models. ONNX Runtime is loaded when the first is needed.
pub struct Runtime {
    pub files: ModelFiles,
    hub: Hub,
    device: Device,
    cache: PathBuf,
    offline: bool,
    loaded: OnceCell<Loaded>,
    announce: OnceCell<Announce>,
}

type Announce = Box<dyn Fn(String) + Send + Sync>;

pub struct Loaded {
    environment: Environment,
    pub library: PathBuf,
    pub choice: Choice,
}

/// Where a model's files are.
pub enum Origin {
    BuiltIn,
    /// In the user's `--models`.
    Named(PathBuf),
    Fetched(PathBuf),
    NotFetched,
}

impl Runtime {
    pub fn new(files: ModelFiles, device: Device, cache: &Path, offline: bool) -> Self {
        Self {
            files,
            hub: Hub::new(cache),
            device,
            cache: cache.to_owned(),
            offline,
            loaded: OnceCell::new(),
            announce: OnceCell::new(),
        }
    }

    /// A failure is not remembered: the user may install the runtime while a server runs.
    pub fn load(&self) -> Result<&Loaded> {
        self.loaded.get_or_try_init(|| self.start())
    }

    /// `None` until it has been loaded.
    pub fn provider(&self) -> Option<Provider> {
        self.loaded.get().map(|loaded| loaded.choice.provider())
    }

    /// Sets where to say that the runtime is being installed, besides the log.
    pub fn announce_with(&self, announce: impl Fn(String) + Send + Sync + 'static) {
        self.announce.get_or_init(|| Box::new(announce));
    }

    /// Names what the user has chosen that a model's result depends on. It loads nothing.
    pub fn digest(&self) -> Digest {
        let library = std::env::var_os("ORT_DYLIB_PATH").unwrap_or_default();
        Digest::of(&(self.files.digest(), self.device as u8, library.to_string_lossy()))
    }

    pub fn insists_on_cuda(&self) -> bool {
        self.device == Device::Cuda
    }

    pub fn origin(&self, row: &Row) -> Origin {
        match (self.files.folder(row.name), row.pinned()) {
            (Some(folder), _) => Origin::Named(folder),
            (None, None) => Origin::BuiltIn,
            (None, Some(pinned)) if self.hub.has(pinned) => Origin::Fetched(self.hub.folder(pinned)),
            (None, Some(_)) => Origin::NotFetched,
        }
    }

    /// How many bytes of pretrained weights `fetch` has yet to bring.
    pub fn download_size(&self) -> u64 {
        MODELS.iter().filter(|row| matches!(self.origin(row), Origin::NotFetched)).map(Row::size).sum()
    }

    /// Fetches the pretrained weights that are missing or damaged. It blocks.
    ///
    /// `progress` is told how many bytes are there, of how many. An error from it stops the download, and a later
    /// call resumes it.
    pub fn fetch(&self, progress: &dyn Fn(u64, u64) -> Result<()>) -> Result<()> {
        let ours_to_fetch =
            || MODELS.iter().filter(|row| row.pinned().is_some() && self.files.folder(row.name).is_none());
        let (mut done, total) = (0, ours_to_fetch().map(Row::size).sum());
        for (pinned, size) in ours_to_fetch().filter_map(|row| Some((row.pinned()?, row.size()))) {
            self.hub.fetch(pinned, self.offline, &|bytes| progress(done + bytes, total))?;
            done += size;
        }
        Ok(())
    }

    /// Installs the runtime's package for CUDA, and fails unless its provider then registers.
    pub fn set_up_cuda(&self) -> Result<&Loaded> {
        if !self.offline {
            let installed = library::install(&self.cache, library::FOR_CUDA, &|message| tracing::info!("{message}"));
            installed.context("the GPU runtime was not installed")?;
        }
        self.load()
    }

    /// The folder that has a pretrained model's pinned files.
    pub fn pretrained(&self, model: &str) -> Result<PathBuf> {
        let row = Row::named(model);
        match (self.origin(row), row.pinned()) {
            (Origin::Fetched(folder), _) => Ok(folder),
            // Our graphs point at bytes of these files, and would read any other without complaint.
            (Origin::Named(folder), Some(pinned)) => {
                for file in pinned.files {
                    let (path, repository, revision) = (folder.join(file.name), pinned.repository, pinned.revision);
                    ensure!(file.is_at(&path)?, "{} is not that of {repository} at {revision}", path.display());
                }
                Ok(folder)
            }
            _ => Err(anyhow!("the model {model} is not here; run `citance models fetch`")),
        }
    }

    /// Loads one ONNX file of a model that is too small to gain from a GPU.
    pub fn model(&self, model: &str, file: &str) -> Result<Model> {
        self.model_on(Provider::Cpu, model, file)
    }

    pub fn model_on(&self, provider: Provider, model: &str, file: &str) -> Result<Model> {
        self.open(provider, model, file, Ok)
    }

    /// Loads a graph of ours whose other weights are in a folder from `pretrained`.
    ///
    /// A session runs one input at a time, and a second would be a second copy of the weights. So this one spreads
    /// each input over the cores, by rows and columns, which leaves the order of each sum as it is.
    pub fn model_over(&self, pretrained: &Path, provider: Provider, model: &str, file: &str) -> Result<Model> {
        let folder = pretrained.to_str().with_context(|| format!("{} is not Unicode", pretrained.display()))?;
        let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
        self.open(provider, model, file, |builder| {
            let builder = builder.with_intra_threads(threads).map_err(plain)?;
            let builder = builder.with_intra_op_spinning(false).map_err(plain)?;
            builder.with_config_entry("session.model_external_initializers_file_folder_path", folder).map_err(plain)
        })
    }

    fn open(
        &self,
        provider: Provider,
        model: &str,
        file: &str,
        configure: impl FnOnce(SessionBuilder) -> Result<SessionBuilder>,
    ) -> Result<Model> {
        let (environment, bytes) = (&self.load()?.environment, self.files.read(model, file)?);
        let builder = builder(environment, provider).and_then(configure);
        let session = builder.and_then(|mut builder| Ok(builder.commit_from_memory(&bytes)?));
        let session = provider.blame(session).with_context(|| format!("cannot load the model {model}/{file}"))?;
        Ok(Model::new(session, provider))
    }

    fn start(&self) -> Result<Loaded> {
        let (library, environment) = library::load(&self.cache, self.offline, &|message| {
            tracing::info!("{message}");
            if let Some(announce) = self.announce.get() {
                announce(message);
            }
        })?;
        let choice = Choice::new(self.device, || builder(&environment, Provider::Cuda).map(drop))?;
        Ok(Loaded { environment, library, choice })
    }
}

fn builder(environment: &Environment, provider: Provider) -> Result<SessionBuilder> {
    // Most models are too small to gain from more threads, and one thread gives the same sums on any machine.
    let builder = Session::builder(environment)?.with_intra_threads(1).map_err(plain)?;
    // Each input has another size, and the runtime's own pools would keep memory for every one.
    let mut builder = builder.with_memory_pattern(false).map_err(plain)?;
    match provider {
        Provider::Cuda => CUDA::default().register(&mut builder)?,
        Provider::Cpu => CPU::default().with_arena_allocator(false).register(&mut builder)?,
    }
    Ok(builder)
}

/// The error without the builder that it holds, which cannot be sent to another thread.
fn plain(error: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("{error}")
}

#[cfg(test)]
impl Runtime {
    /// Shares the integration tests' copy of ONNX Runtime, and has no pretrained weights.
    pub fn for_tests(models: Option<PathBuf>) -> Self {
        let cache = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/test-home/cache");
        let runtime = Self::new(ModelFiles::new(models).unwrap(), Device::Cpu, &cache, false);
        Self { hub: Hub::empty(), ..runtime }
    }
}

//! ONNX Runtime: its library, its execution providers and the model files. No other module knows `ort`.

mod files;
mod library;
mod model;
mod provider;
mod tensor;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use once_cell::sync::OnceCell;
use ort::environment::Environment;
use ort::ep::{CPU, CUDA, ExecutionProvider};
use ort::session::Session;
use ort::session::builder::SessionBuilder;

pub use files::ModelFiles;
pub use model::{Input, Model, Resident};
use provider::Choice;
pub use provider::{Device, Provider};
pub use tensor::Tensor;

/// The way to the models. ONNX Runtime is loaded when the first is needed.
pub struct Runtime {
    pub files: ModelFiles,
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

impl Runtime {
    pub fn new(files: ModelFiles, device: Device, cache: &Path, offline: bool) -> Self {
        Self { files, device, cache: cache.to_owned(), offline, loaded: OnceCell::new(), announce: OnceCell::new() }
    }

    /// A failure is not remembered: the user may install the runtime while a server runs.
    pub fn load(&self) -> Result<&Loaded> {
        self.loaded.get_or_try_init(|| self.start())
    }

    /// `None` until it has been loaded.
    pub fn provider(&self) -> Option<Provider> {
        self.loaded.get().map(|loaded| loaded.choice.provider())
    }

    /// Whether it can be loaded without being installed first.
    pub fn is_at_hand(&self) -> bool {
        library::load(&self.cache, true, &drop).is_ok()
    }

    /// Sets where to say that the runtime is being installed, besides the log.
    pub fn announce_with(&self, announce: impl Fn(String) + Send + Sync + 'static) {
        self.announce.get_or_init(|| Box::new(announce));
    }

    pub fn insists_on_cuda(&self) -> bool {
        self.device == Device::Cuda
    }

    /// Loads one ONNX file of a model that is too small to gain from a GPU.
    pub fn model(&self, model: &str, file: &str) -> Result<Model> {
        self.model_on(Provider::Cpu, model, file)
    }

    pub fn model_on(&self, provider: Provider, model: &str, file: &str) -> Result<Model> {
        let (environment, bytes) = (&self.load()?.environment, self.files.read(model, file)?);
        let session = builder(environment, provider).and_then(|mut builder| Ok(builder.commit_from_memory(&bytes)?));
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
    // The models are too small to gain from more threads, and one thread gives the same sums on any machine.
    let builder = Session::builder(environment)?.with_intra_threads(1).map_err(|error| anyhow!("{error}"))?;
    // Each input has another size, and the runtime's own pools would keep memory for every one.
    let mut builder = builder.with_memory_pattern(false).map_err(|error| anyhow!("{error}"))?;
    match provider {
        Provider::Cuda => CUDA::default().register(&mut builder)?,
        Provider::Cpu => CPU::default().with_arena_allocator(false).register(&mut builder)?,
    }
    Ok(builder)
}

#[cfg(test)]
impl Runtime {
    /// Shares the integration tests' copy of ONNX Runtime.
    pub fn for_tests(models: Option<PathBuf>) -> Self {
        let cache = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/test-home/cache");
        Self::new(ModelFiles::new(models).unwrap(), Device::Cpu, &cache, false)
    }
}

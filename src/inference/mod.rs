//! ONNX Runtime: its library, its execution providers and the model files. No other module knows `ort`.

mod files;
mod library;
mod model;
mod tensor;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use once_cell::sync::OnceCell;
use ort::environment::Environment;
use ort::ep::{CUDA, ExecutionProvider};
use ort::session::Session;
use ort::session::builder::SessionBuilder;
use serde::Serialize;

pub use files::ModelFiles;
pub use model::Model;
pub use tensor::Tensor;

/// Where the user wants models to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Device {
    /// CUDA if it works, and otherwise the CPU
    #[default]
    Auto,
    Cpu,
    /// CUDA, or fail
    Cuda,
}

/// Where they do run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    Cpu,
    Cuda,
}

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
    pub provider: Provider,
    /// Why it is this provider.
    pub reason: String,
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
        self.loaded.get().map(|loaded| loaded.provider)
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

    /// Loads one ONNX file of the named model.
    pub fn model(&self, model: &str, file: &str) -> Result<Model> {
        let loaded = self.load()?;
        let bytes = self.files.read(model, file)?;
        let session = builder(&loaded.environment, loaded.provider)?.commit_from_memory(&bytes);
        Ok(Model::new(session.with_context(|| format!("cannot load the model {model}/{file}"))?))
    }

    fn start(&self) -> Result<Loaded> {
        let (library, environment) = library::load(&self.cache, self.offline, &|message| {
            tracing::info!("{message}");
            if let Some(announce) = self.announce.get() {
                announce(message);
            }
        })?;
        let (provider, reason) = match self.device {
            Device::Cpu => (Provider::Cpu, "--device cpu was given".into()),
            device => match builder(&environment, Provider::Cuda) {
                Ok(_) => (Provider::Cuda, "the CUDA provider registered".into()),
                Err(error) if device == Device::Cuda => {
                    bail!(
                        "--device cuda needs the onnxruntime-gpu package, CUDA and cuDNN, and the provider did not register: {error}"
                    )
                }
                Err(error) => (Provider::Cpu, format!("the CUDA provider did not register: {error}")),
            },
        };
        Ok(Loaded { environment, library, provider, reason })
    }
}

fn builder(environment: &Environment, provider: Provider) -> Result<SessionBuilder> {
    // The models are too small to gain from more threads, and one thread gives the same sums on any machine.
    let mut builder = Session::builder(environment)?.with_intra_threads(1).map_err(|error| anyhow!("{error}"))?;
    if provider == Provider::Cuda {
        CUDA::default().register(&mut builder)?;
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

//! Where models run, and the way back to the CPU when CUDA fails.

use std::fmt;

use anyhow::{Context, Result};
use once_cell::sync::OnceCell;
use serde::Serialize;

use super::cuda;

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

/// Marks an error as one that the CPU might not have had.
#[derive(Debug)]
struct CudaFailed;

/// Whether CUDA is in use. Once it has been given up, it is not tried again.
pub struct Choice {
    device: Device,
    given_up: OnceCell<String>,
}

impl Provider {
    pub(super) fn blame<T>(self, outcome: Result<T>) -> Result<T> {
        if self == Self::Cuda { outcome.context(CudaFailed) } else { outcome }
    }
}

impl Choice {
    /// `register` tries the CUDA provider.
    pub(super) fn new(device: Device, register: impl FnOnce() -> Result<()>) -> Result<Self> {
        let given_up = match device {
            Device::Cpu => Some("--device cpu was given".to_owned()),
            Device::Auto => register().err().map(|error| format!("the CUDA provider did not register: {error}")),
            Device::Cuda => register()
                .map(|()| None)
                .with_context(|| format!("--device cuda needs {}. The provider did not register", cuda::advice()))?,
        };
        Ok(Self { device, given_up: given_up.map_or_else(OnceCell::new, OnceCell::with_value) })
    }

    pub fn provider(&self) -> Provider {
        if self.given_up.get().is_some() { Provider::Cpu } else { Provider::Cuda }
    }

    /// Why it is this provider.
    pub fn reason(&self) -> &str {
        self.given_up.get().map_or("the CUDA provider registered", String::as_str)
    }

    /// Does the work on the provider, and again from its start on the CPU if CUDA fails under it.
    pub fn run<T>(&self, work: impl Fn(Provider) -> Result<T>) -> Result<T> {
        match work(self.provider()) {
            Err(error) if error.is::<CudaFailed>() && self.device == Device::Auto => {
                self.given_up.get_or_init(|| {
                    tracing::warn!("{error:#}; using the CPU from now on");
                    format!("{error:#}")
                });
                work(Provider::Cpu)
            }
            outcome => outcome,
        }
    }
}

impl fmt::Display for CudaFailed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the CUDA provider failed")
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use anyhow::anyhow;

    use super::*;

    #[test]
    fn a_failure_on_cuda_falls_back_once_unless_cuda_was_demanded() {
        let tried = RefCell::new(Vec::new());
        let work = |provider: Provider| {
            tried.borrow_mut().push(provider);
            provider.blame(if provider == Provider::Cuda { Err(anyhow!("out of memory")) } else { Ok(()) })
        };
        let choice = Choice::new(Device::Auto, || Ok(())).unwrap();
        assert!(choice.run(work).is_ok() && choice.run(work).is_ok());
        assert_eq!(tried.take(), [Provider::Cuda, Provider::Cpu, Provider::Cpu]);
        assert_eq!(choice.reason(), "the CUDA provider failed: out of memory");
        assert!(Choice::new(Device::Cuda, || Ok(())).unwrap().run(work).is_err());
    }

    #[test]
    fn a_cancelled_run_says_nothing_of_cuda() {
        let choice = Choice::new(Device::Auto, || Ok(())).unwrap();
        assert!(choice.run::<()>(|_| Err(anyhow!("cancelled"))).is_err());
        assert_eq!(choice.provider(), Provider::Cuda);
    }
}

//! One loaded ONNX graph.

use anyhow::{Context, Result};
use itertools::Itertools;
use ort::memory::{AllocationDevice, AllocatorType, MemoryInfo, MemoryType};
use ort::session::Session;
use ort::value::DynValue;
use parking_lot::Mutex;

use super::{Provider, Tensor};

pub struct Model {
    session: Mutex<Session>,
    provider: Provider,
}

/// An output that has stayed on its model's device, to be the input of a later run.
pub struct Resident(DynValue);

pub enum Input<'a> {
    Reals(&'a Tensor<f32>),
    Integers(&'a Tensor<i64>),
    Resident(&'a Resident),
}

impl Model {
    pub(super) fn new(session: Session, provider: Provider) -> Self {
        Self { session: session.into(), provider }
    }

    /// Runs the graph and returns the named outputs, which must all be real.
    pub fn run<const N: usize>(&self, inputs: &[(&str, Input)], outputs: [&str; N]) -> Result<[Tensor; N]> {
        Ok(self.run_keeping(inputs, outputs, [])?.0)
    }

    /// As `run`, with further outputs that stay on the device.
    pub fn run_keeping<const N: usize, const K: usize>(
        &self,
        inputs: &[(&str, Input)],
        outputs: [&str; N],
        kept: [&str; K],
    ) -> Result<([Tensor; N], [Resident; K])> {
        let run = || {
            let mut session = self.session.lock();
            let mut binding = session.create_binding()?;
            for &(name, ref input) in inputs {
                match *input {
                    Input::Reals(tensor) => binding.bind_input(name, &tensor.to_value()?)?,
                    Input::Integers(tensor) => binding.bind_input(name, &tensor.to_value()?)?,
                    Input::Resident(Resident(value)) => binding.bind_input(name, value)?,
                }
            }
            for (names, provider) in [(&outputs[..], Provider::Cpu), (&kept[..], self.provider)] {
                let memory = memory_of(provider)?;
                names.iter().try_for_each(|&name| binding.bind_output_to_device(name, &memory))?;
            }
            let mut results = session.run_binding(&binding)?;
            let mut take = |name| results.remove(name).with_context(|| format!("the model has no output `{name}`"));
            let outputs: Vec<_> = outputs.into_iter().map(|name| Resident(take(name)?).to_tensor()).try_collect()?;
            let kept: Vec<_> = kept.into_iter().map(|name| take(name).map(Resident)).try_collect()?;
            outputs.into_iter().collect_array().zip(kept.into_iter().collect_array()).context("an output is missing")
        };
        self.provider.blame(run())
    }
}

fn memory_of(provider: Provider) -> ort::Result<MemoryInfo<'static>> {
    let device = if provider == Provider::Cuda { AllocationDevice::CUDA } else { AllocationDevice::CPU };
    MemoryInfo::new(device, 0, AllocatorType::Device, MemoryType::Default)
}

impl Resident {
    /// It must be on the CPU.
    pub fn to_tensor(&self) -> Result<Tensor> {
        let (shape, values) = self.0.try_extract_tensor()?;
        Ok(Tensor { shape: shape.iter().map(|&size| size as usize).collect(), values: values.to_vec() })
    }
}

impl<T: ort::value::PrimitiveTensorElementType + Clone + std::fmt::Debug + 'static> Tensor<T> {
    fn to_value(&self) -> ort::Result<ort::value::Tensor<T>> {
        ort::value::Tensor::from_array((self.shape.clone(), self.values.clone()))
    }
}

impl<'a> From<&'a Tensor<f32>> for Input<'a> {
    fn from(tensor: &'a Tensor<f32>) -> Self {
        Self::Reals(tensor)
    }
}

impl<'a> From<&'a Tensor<i64>> for Input<'a> {
    fn from(tensor: &'a Tensor<i64>) -> Self {
        Self::Integers(tensor)
    }
}

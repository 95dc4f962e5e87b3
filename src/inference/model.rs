//! One loaded ONNX graph.

use anyhow::{Context, Result};
use ort::session::{Session, SessionInputValue};
use ort::value::TensorRef;
use parking_lot::Mutex;

use super::Tensor;

pub struct Model(Mutex<Session>);

pub enum Input<'a> {
    Reals(&'a Tensor<f32>),
    Integers(&'a Tensor<i64>),
}

impl Model {
    pub(super) fn new(session: Session) -> Self {
        Self(Mutex::new(session))
    }

    /// Runs the graph and returns the named outputs, which must all be real.
    pub fn run<const N: usize>(&self, inputs: &[(&str, Input)], outputs: [&str; N]) -> Result<[Tensor; N]> {
        let inputs = inputs.iter().map(|(name, input)| Ok((*name, input.view()?))).collect::<Result<Vec<_>>>()?;
        let mut session = self.0.lock();
        let results = session.run(inputs)?;
        let mut tensors = outputs.map(|_| Tensor::default());
        for (tensor, name) in tensors.iter_mut().zip(outputs) {
            let (shape, values) =
                results.get(name).with_context(|| format!("the model has no output `{name}`"))?.try_extract_tensor()?;
            *tensor = Tensor { shape: shape.iter().map(|&size| size as usize).collect(), values: values.to_vec() };
        }
        Ok(tensors)
    }
}

impl<'a> Input<'a> {
    fn view(&self) -> Result<SessionInputValue<'a>> {
        Ok(match *self {
            Self::Reals(tensor) => TensorRef::from_array_view((tensor.shape.clone(), tensor.values.as_slice()))?.into(),
            Self::Integers(tensor) => {
                TensorRef::from_array_view((tensor.shape.clone(), tensor.values.as_slice()))?.into()
            }
        })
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

//! The arrays that go into and come out of a model.

/// Values in row-major order.
#[derive(Clone, Debug, Default)]
pub struct Tensor<T = f32> {
    pub shape: Vec<usize>,
    pub values: Vec<T>,
}

impl<T: Copy + Default> Tensor<T> {
    pub fn vector(values: impl IntoIterator<Item = T>) -> Self {
        let values = Vec::from_iter(values);
        Self { shape: vec![values.len()], values }
    }

    /// Rows as long as the longest, filled up with zeros.
    pub fn matrix<R: AsRef<[T]>>(rows: impl IntoIterator<Item = R>) -> Self {
        let rows = Vec::from_iter(rows);
        let width = rows.iter().map(|row| row.as_ref().len()).max().unwrap_or(0);
        let mut values = Vec::with_capacity(rows.len() * width);
        for (at, row) in rows.iter().enumerate() {
            values.extend_from_slice(row.as_ref());
            values.resize((at + 1) * width, T::default());
        }
        Self { shape: vec![rows.len(), width], values }
    }

    pub fn row(&self, at: usize) -> &[T] {
        let width = self.values.len() / self.shape[0];
        &self.values[at * width..][..width]
    }
}

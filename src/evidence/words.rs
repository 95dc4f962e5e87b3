//! Word vectors, which let a citance match a sentence that says the same in other words.

use anyhow::{Context, Result};
use fnv::FnvHashMap;
use ndarray::{Array2, Axis};

use crate::inference::{Model, Runtime, Tensor};
use crate::text::{Term, term};

/// Added to each count of uses, since the corpora are of a few fields only.
const UNSEEN_USES: f32 = 50.0;

/// A vector for each stem that `text::content_stems` can give. A text's meaning is the sum of its words'.
pub struct WordVectors {
    ids: FnvHashMap<Term, i64>,
    /// By id: its uses in ten million content words, in the field that uses it most.
    uses: Vec<f32>,
    table: Model,
}

/// The meanings of some words or texts, one to a row.
pub struct Meanings {
    vectors: Array2<f32>,
    lengths: Vec<f32>,
}

impl WordVectors {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        let stems = runtime.files.read("words", "stems")?;
        let line = |(id, line): (i64, &str)| {
            let (stem, uses) = line.split_once(' ')?;
            Some(((term([stem]), id), uses.parse::<f32>().ok()?))
        };
        let lines = (0..).zip(str::from_utf8(&stems)?.lines()).map(line).collect::<Option<_>>();
        let (ids, uses) = lines.context("each line of words/stems must be a stem and a number")?;
        Ok(Self { ids, uses, table: runtime.model("words", "vectors.onnx")? })
    }

    /// The chance that a content word of some paper is this stem.
    pub fn frequency(&self, stem: Term) -> f32 {
        (self.ids.get(&stem).map_or(0.0, |&id| self.uses[id as usize]) + UNSEEN_USES) / 1e7
    }

    /// The meaning of each stem, given as `term([stem])`. One that has no vector is like nothing, not even itself.
    pub fn look_up(&self, stems: &[Term]) -> Result<Meanings> {
        let ids = Tensor::vector(stems.iter().map(|stem| self.ids.get(stem).copied().unwrap_or(0)));
        let [found] = self.table.run(&[("ids", (&ids).into())], ["vectors"])?;
        let mut vectors = Array2::from_shape_vec((stems.len(), found.shape[1]), found.values)?;
        for (mut vector, _) in vectors.outer_iter_mut().zip(stems).filter(|(_, stem)| !self.ids.contains_key(stem)) {
            vector.fill(0.0);
        }
        Ok(Meanings::new(vectors))
    }
}

impl Meanings {
    fn new(vectors: Array2<f32>) -> Self {
        Self { lengths: vectors.outer_iter().map(|vector| vector.dot(&vector).sqrt()).collect(), vectors }
    }

    /// How much a word says: about 1 for a term or an unknown word, and near 0 for one that any paper could use.
    pub fn weight(&self, row: usize) -> f32 {
        if self.lengths[row] == 0.0 { 1.0 } else { self.lengths[row] }
    }

    /// The meaning of each text, given as the rows of its words.
    pub fn sums<'a>(&self, texts: impl IntoIterator<Item = &'a [usize], IntoIter: ExactSizeIterator>) -> Self {
        let texts = texts.into_iter();
        let mut sums = Array2::zeros((texts.len(), self.vectors.ncols()));
        for (mut sum, words) in sums.outer_iter_mut().zip(texts) {
            words.iter().for_each(|&word| sum += &self.vectors.row(word));
        }
        Self::new(sums)
    }

    /// Each of ours, down the rows, with each of the others, along the columns.
    pub fn cosines(&self, others: &Self) -> Array2<f32> {
        let mut products = self.vectors.dot(&others.vectors.t());
        for (mut row, own) in products.axis_iter_mut(Axis(0)).zip(&self.lengths) {
            row.iter_mut().zip(&others.lengths).for_each(|(value, other)| *value /= (own * other).max(f32::EPSILON));
        }
        products
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::content_stems;

    fn meanings(text: &str) -> Meanings {
        let stems: Vec<_> = content_stems(text).iter().map(|stem| term([stem])).collect();
        WordVectors::load(&Runtime::for_tests(None)).unwrap().look_up(&stems).unwrap()
    }

    #[test]
    fn related_words_are_nearer_than_others() {
        let cosines = meanings("tumour").cosines(&meanings("cancer parser"));
        assert!(cosines[[0, 0]] > 0.5 && cosines[[0, 1]] < 0.3, "{cosines}");
    }

    #[test]
    fn a_term_weighs_more_than_a_common_word_and_an_unknown_one_is_like_nothing() {
        let words = meanings("ribosome using zzyzxq");
        assert!(words.weight(0) > 2.0 * words.weight(1));
        assert_eq!((words.weight(2), words.cosines(&words)[[2, 0]]), (1.0, 0.0));
    }

    #[test]
    fn no_words_have_no_meaning() {
        let words = meanings("");
        assert_eq!(words.sums([&[][..]]).cosines(&meanings("moss"))[[0, 0]], 0.0);
    }
}

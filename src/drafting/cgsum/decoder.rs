//! Runs the encoder once, and then the decoder step as often as a search asks.

use std::cmp::Reverse;

use anyhow::Result;
use itertools::Itertools;

use super::vocabulary::{Id, PAD, SourceText};
use super::{CgSum, Input};
use crate::inference::Tensor;

/// The model, with one source and its neighbourhood encoded.
pub struct Decoder<'a> {
    pub(super) model: &'a CgSum,
    pub(super) source: SourceText,
    /// The ids of each neighbour that the salience gate kept, in the order that the ROUGE credit indexes.
    pub(super) references: Vec<Vec<Id>>,
    memory: Tensor,
    keys: Tensor,
    nodes: Tensor,
    pub start: State,
}

/// Where one hypothesis stands.
#[derive(Clone)]
pub struct State {
    pub(super) h: Vec<f32>,
    pub(super) c: Vec<f32>,
    context: Vec<f32>,
    pub(super) coverage: Vec<f32>,
    /// The token that the next step reads.
    previous: Id,
    steps: usize,
}

/// What the model expects next.
pub struct Step {
    pub(super) state: State,
    pub(super) p_gen: f32,
    vocabulary: Vec<f32>,
    pub(super) attention: Vec<f32>,
    pub(super) graph_attention: Vec<f32>,
}

impl Step {
    /// The state after writing `id`.
    pub fn after(&self, id: Id) -> State {
        State { previous: id, ..self.state.clone() }
    }
}

impl CgSum {
    pub fn read(&self, input: &Input) -> Result<Decoder<'_>> {
        let outputs = ["memory", "keys", "nodes", "h", "c", "coverage", "selected", "salience"];
        let [memory, keys, nodes, h, c, coverage, selected, salience] = self.encode(input, outputs)?;
        let mut kept = selected.values[1..].iter().map(|&node| node as usize).collect_vec();
        if kept.len() < input.neighbours.len() {
            // As in the authors' code, although the credit then looks a neighbour up by its place in node order.
            kept.sort_by_key(|&node| Reverse(salience.values[node].to_bits()));
        }
        let context = vec![0.0; memory.shape[1]];
        Ok(Decoder {
            model: self,
            source: self.vocabulary.source(&input.source),
            references: kept.iter().map(|node| self.neighbour_ids(&input.neighbours[node - 1])).collect(),
            start: State {
                h: h.values,
                c: c.values,
                context,
                coverage: coverage.values,
                previous: self.vocabulary.start(),
                steps: 0,
            },
            memory,
            keys,
            nodes,
        })
    }

    pub(super) fn encode<const N: usize>(&self, input: &Input, outputs: [&str; N]) -> Result<[Tensor; N]> {
        // The source gets an empty row, so that the batch of neighbours is never empty.
        let rows = || [&[] as &[String]].into_iter().chain(input.neighbours.iter().map(Vec::as_slice));
        let source = Tensor::vector(input.source.iter().map(|word| self.vocabulary.id(word)));
        let neighbours = Tensor::matrix(rows().map(|words| self.neighbour_ids(words)));
        let lengths = Tensor::vector(rows().map(|words| words.len().clamp(1, self.config.max_graph_enc_steps) as i64));
        let edges = Tensor::matrix(&input.edges);
        let inputs = [
            ("source", (&source).into()),
            ("neighbours", (&neighbours).into()),
            ("lengths", (&lengths).into()),
            ("edges", (&edges).into()),
        ];
        self.encoder.run(&inputs, outputs)
    }

    pub(super) fn neighbour_ids(&self, words: &[String]) -> Vec<Id> {
        let ids = words.iter().map(|word| self.vocabulary.id(word));
        ids.chain(std::iter::repeat(PAD)).take(self.config.max_graph_enc_steps).collect()
    }
}

impl Decoder<'_> {
    /// A word's id, which is an extended one if only the source has the word.
    pub fn id(&self, word: &str) -> Id {
        let vocabulary = &self.model.vocabulary;
        let extended = self.source.unknown_words.iter().position(|unknown| unknown == word);
        extended.map_or_else(|| vocabulary.id(word), |at| vocabulary.size() + at as Id)
    }

    /// Advances all the states by one step, as one batch.
    pub fn step(&self, states: &[&State]) -> Result<Vec<Step>> {
        let batch = |part: fn(&State) -> &Vec<f32>| Tensor::matrix(states.iter().map(|state| part(state)));
        let (h, c, context, coverage) =
            (batch(|s| &s.h), batch(|s| &s.c), batch(|s| &s.context), batch(|s| &s.coverage));
        let previous = Tensor::vector(states.iter().map(|state| self.model.vocabulary.embeddable(state.previous)));
        let inputs = [
            ("previous", (&previous).into()),
            ("h", (&h).into()),
            ("c", (&c).into()),
            ("context", (&context).into()),
            ("coverage", (&coverage).into()),
            ("memory", (&self.memory).into()),
            ("keys", (&self.keys).into()),
            ("nodes", (&self.nodes).into()),
        ];
        let outputs = ["next_h", "next_c", "next_context", "attention", "graph_attention", "p_gen", "vocabulary"];
        let [h, c, context, attention, graph_attention, p_gen, vocabulary] =
            self.model.decoder.run(&inputs, outputs)?;
        let step = |(row, before): (usize, &&State)| {
            let mut coverage = before.coverage.clone();
            // The encoder's own pass of attention stands in for that of the first step.
            if before.steps > 0 {
                coverage.iter_mut().zip(attention.row(row)).for_each(|(covered, attended)| *covered += attended);
            }
            let [h, c, context, vocabulary, attention, graph_attention] =
                [&h, &c, &context, &vocabulary, &attention, &graph_attention].map(|tensor| tensor.row(row).to_vec());
            let state = State { h, c, context, coverage, previous: PAD, steps: before.steps + 1 };
            Step { state, p_gen: p_gen.values[row], vocabulary, attention, graph_attention }
        };
        Ok(states.iter().enumerate().map(step).collect())
    }

    /// The probability of generating or copying one id.
    pub fn probability(&self, step: &Step, id: Id) -> f32 {
        let copied: f32 =
            self.source.ids.iter().zip(&step.attention).filter(|&(&at, _)| at == id).map(|(_, weight)| weight).sum();
        step.p_gen * step.vocabulary.get(id as usize).unwrap_or(&0.0) + (1.0 - step.p_gen) * copied
    }

    /// The probability of every id of the extended vocabulary.
    pub(super) fn distribution(&self, step: &Step) -> Vec<f32> {
        let mut distribution = step.vocabulary.iter().map(|generated| step.p_gen * generated).collect_vec();
        distribution.resize(distribution.len() + self.source.unknown_words.len(), 0.0);
        for (&id, weight) in self.source.ids.iter().zip(&step.attention) {
            distribution[id as usize] += (1.0 - step.p_gen) * weight;
        }
        distribution
    }
}

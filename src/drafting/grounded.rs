//! CGSum's part in the default draft. It reads the shortlist and the cited papers, and is then held to the best plans:
//! it writes each of them word by word, and how likely it finds a plan is added to that plan's worth.

use anyhow::Result;
use itertools::Itertools;

use super::candidate::Candidate;
use super::cgsum::{CgSum, Decoder, Id, Input};
use super::plan::Plan;
use crate::graph::Neighbourhood;

/// How many plans CGSum chooses among.
const FINALISTS: usize = 4;
/// The points of worth for each unit of CGSum's mean log-probability.
const FLUENCY: f32 = 3.0;

pub fn choose<'p, 'a>(
    model: &CgSum,
    plans: &'p [Plan<'a>],
    shortlist: &'a [Candidate],
    neighbourhood: &Neighbourhood,
    proceed: &dyn Fn() -> Result<()>,
) -> Result<&'p Plan<'a>> {
    let finalists = &plans[..plans.len().min(FINALISTS)];
    let needed = finalists.iter().flat_map(|plan| plan.lines.said());
    let tokens = |text: &str| model.tokeniser.tokens(text);
    let source = source(needed, shortlist, model.config.max_enc_steps, tokens);
    let decoder = model.read(&Input::new(source, neighbourhood, model.tokeniser))?;
    let ids = |plan: &Plan| {
        plan.lines.said().flat_map(|said| tokens(&said.plain.alone)).map(|word| decoder.id(&word)).collect()
    };
    let likelihoods = likelihoods(&decoder, &finalists.iter().map(ids).collect_vec(), proceed)?;
    let worth = |at: usize| finalists[at].worth() + FLUENCY * likelihoods[at];
    Ok(&finalists[(0..finalists.len()).min_by(|&a, &b| worth(b).total_cmp(&worth(a))).unwrap_or(0)])
}

/// What CGSum reads: the needed sentences, and the best of the others up to a number of tokens, in the document's order.
pub fn source<'a>(
    needed: impl IntoIterator<Item = &'a Candidate>,
    shortlist: &'a [Candidate],
    limit: usize,
    tokens: impl Fn(&str) -> Vec<String>,
) -> Vec<String> {
    let needed = needed.into_iter().map(|candidate| (candidate, true));
    let others = shortlist.iter().sorted_by(|a, b| b.score.total_cmp(&a.score)).map(|candidate| (candidate, false));
    let (mut read, mut used) = (Vec::new(), 0);
    for (candidate, is_needed) in needed.chain(others).unique_by(|(candidate, _)| candidate.sentence) {
        let tokens = tokens(&candidate.plain.alone);
        if is_needed || used + tokens.len() <= limit {
            used += tokens.len();
            read.push((candidate.sentence, tokens));
        }
    }
    read.into_iter().sorted().flat_map(|(_, tokens)| tokens).collect()
}

/// The mean log-probability of each text's tokens. Texts that have been the same so far share a step.
fn likelihoods(decoder: &Decoder, texts: &[Vec<Id>], proceed: &dyn Fn() -> Result<()>) -> Result<Vec<f32>> {
    let mut likelihoods = vec![0.0; texts.len()];
    let (mut step, mut branches) = (decoder.first_step()?, vec![(0..texts.len()).collect_vec()]);
    for t in 0.. {
        proceed()?;
        let mut moves = Vec::new();
        for (row, sharing) in std::mem::take(&mut branches).into_iter().enumerate() {
            let by_next = sharing.into_iter().filter_map(|text| Some((*texts[text].get(t)?, text))).into_group_map();
            for (id, sharing) in by_next.into_iter().sorted() {
                let likelihood = decoder.probability(&step, row, id).max(f32::MIN_POSITIVE).ln();
                sharing.iter().for_each(|&text| likelihoods[text] += likelihood / texts[text].len() as f32);
                moves.push((row, id));
                branches.push(sharing);
            }
        }
        if moves.is_empty() {
            break;
        }
        step = decoder.step(&step, &moves)?;
    }
    Ok(likelihoods)
}

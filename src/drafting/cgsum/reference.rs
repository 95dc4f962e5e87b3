//! Checks the whole Rust path against numbers that the authors' own code produced.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{CgSum, Input};
use crate::graph::{Graph, PaperId};
use crate::inference::{Provider, Runtime};

fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(|| vec![value.as_f64().unwrap()], |items| items.iter().flat_map(numbers).collect())
}

#[track_caller]
fn assert_close(found: &[f32], expected: &Value) {
    let expected = numbers(expected);
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!((f64::from(*found) - expected).abs() < 1e-4, "{found} is not {expected}");
    }
}

/// A matrix of edge counts as the sorted list of its edges.
fn edge_list(counts: &[f32]) -> Value {
    let nodes = counts.len().isqrt();
    counts.iter().enumerate().flat_map(|(at, &count)| vec![json!([at / nodes, at % nodes]); count as usize]).collect()
}

fn input_of(model: &CgSum, case: &Value) -> Input {
    let given = &case["input"];
    let record = |paper: &Value| json!({"paper_id": paper["id"], "abstract": paper["abstract"], "references": paper["references"]});
    let graph = Graph::of(given["papers"].as_array().unwrap().iter().map(record));
    let source = graph.paper(&PaperId::deserialize(&given["source_id"]).unwrap()).unwrap().unwrap();
    let hops = usize::deserialize(&case["n_hop"]).unwrap();
    let neighbourhood = graph.neighbourhood(source, hops, model.config.max_neighbor_num).unwrap();
    let found = neighbourhood.neighbours().map(|paper| json!(paper.id)).collect_vec();
    assert_eq!(found, case["expected"]["nodes"].as_array().unwrap()[1..]);
    let words = given["source_text"].as_str().unwrap().split_whitespace().take(model.config.max_enc_steps);
    Input::new(words.map(String::from).collect(), &neighbourhood, model.tokeniser)
}

fn check_encoder(model: &CgSum, input: &Input, expected: &Value) {
    assert_eq!(
        json!(input.neighbours.iter().map(|words| model.neighbour_ids(words)).collect_vec()),
        expected["neighbour_ids"]
    );
    assert_eq!(edge_list(&input.edges.concat()), expected["edges"]);
    let outputs = ["pooled", "salience", "selected", "selected_edges", "gat_input", "nodes"];
    let ([pooled, salience, selected, edges, gat_input, gat_output], []) = model.encode(input, outputs, []).unwrap();
    assert_close(&pooled.values, &expected["pooled"]);
    assert_close(&salience.values[1..], &expected["salience"]);
    assert_close(&selected.values, &expected["selected_nodes"]);
    assert_eq!(edge_list(&edges.values), expected["selected_edges"]);
    assert_close(&gat_input.values, &expected["gat_input"]);
    assert_close(&gat_output.values, &expected["gat_output"]);
}

fn check_decoder(model: &CgSum, input: &Input, expected: &Value, settings: &Value) {
    let decoder = model.read(input).unwrap();
    assert_eq!(json!(decoder.source.ids), expected["source_extended_ids"]);
    assert_eq!(json!(decoder.source.unknown_words), expected["oov_words"]);
    let [h, c, ..] = decoder.start.each_ref().map(|part| part.to_tensor().unwrap().values);
    assert_close(&h, &expected["initial_h"]);
    assert_close(&c, &expected["initial_c"]);

    let mut step = decoder.first_step().unwrap();
    for (t, forced) in expected["forced_steps"].as_array().unwrap().iter().enumerate() {
        assert_close(&decoder.distribution(&step, 0), &forced["final_dist"]);
        let ids = 0..numbers(&forced["final_dist"]).len() as i64;
        assert_close(&ids.map(|id| decoder.probability(&step, 0, id)).collect_vec(), &forced["final_dist"]);
        assert_close(&step.attention.values, &forced["source_attention"]);
        assert_close(&step.graph_attention.values, &forced["graph_attention"]);
        assert_close(&step.p_gen, &forced["p_gen"]);
        assert_close(&step.state[3].to_tensor().unwrap().values, &forced["coverage_after"]);
        step = decoder.step(&step, &[(0, expected["forced_inputs"][t + 1].as_i64().unwrap_or_default())]).unwrap();
    }

    for (name, setting) in settings.as_object().unwrap() {
        let mut search = model.config.search.clone();
        search.trigram_blocking = setting["trigram_blocking"].as_bool().unwrap();
        search.constant_weight = setting["constant_weight"].as_f64().unwrap();
        let best = decoder.search(&search, &|| Ok(())).unwrap();
        assert_eq!(json!(best.ids), expected["beam"][name]["ids"], "{name}");
        assert_close(&[best.score() as f32], &expected["beam"][name]["score"]);
    }
}

#[test]
#[ignore = "needs the reference vectors and their checkpoint, converted; .ci/run sets them up"]
fn every_case_matches_the_authors_implementation() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let cases = std::fs::read(root.join("../shared/data/cgsum-reference/cases.json")).unwrap();
    let cases: Value = serde_json::from_slice(&cases).unwrap();
    let model = CgSum::load(&Runtime::for_tests(Some(root.join("target/reference-models"))), Provider::Cpu).unwrap();
    assert_eq!(cases["cases"].as_array().unwrap().len(), 7);
    for case in cases["cases"].as_array().unwrap() {
        println!("{}", case["name"]);
        let input = input_of(&model, case);
        check_encoder(&model, &input, &case["expected"]);
        check_decoder(&model, &input, &case["expected"], &cases["settings"]);
    }
}

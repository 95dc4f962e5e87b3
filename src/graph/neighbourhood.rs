//! The papers that one paper cites, and those that they cite (An et al. 2021, Algorithm 1).

use std::collections::{HashMap, VecDeque};

use anyhow::Result;
use itertools::Itertools;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::{Graph, Paper};

/// Node 0 is the source and the others are in the order found. An edge points at the cited paper.
pub struct Neighbourhood(DiGraph<Paper, ()>);

impl Neighbourhood {
    pub fn neighbours(&self) -> impl Iterator<Item = &Paper> {
        self.0.node_weights().skip(1)
    }

    /// Each citation, as the numbers of the citing and the cited node.
    pub fn citations(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.edge_references().map(|edge| (edge.source().index(), edge.target().index()))
    }
}

impl Graph {
    /// Searches breadth-first along references, for `hops` steps or until `limit` neighbours are found.
    ///
    /// Papers that cite the source are not reached: they did not exist when it was written.
    pub fn neighbourhood(&self, source: Paper, hops: usize, limit: usize) -> Result<Neighbourhood> {
        let mut nodes = HashMap::from([(source.id.clone(), NodeIndex::new(0))]);
        let mut found = DiGraph::<Paper, ()>::new();
        let mut queue = VecDeque::from([(found.add_node(source), 0)]);
        while let Some((citing, depth)) = queue.pop_front() {
            for id in found[citing].references.clone().into_iter().unique() {
                if depth < hops
                    && found.node_count() <= limit
                    && !nodes.contains_key(&id)
                    && let Some(paper) = self.paper(&id)?
                {
                    let node = found.add_node(paper);
                    nodes.insert(id.clone(), node);
                    queue.push_back((node, depth + 1));
                }
                if let Some(&cited) = nodes.get(&id) {
                    found.add_edge(citing, cited, ());
                }
            }
        }
        Ok(Neighbourhood(found))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::graph::PaperId;

    fn around(hops: usize, limit: usize) -> (String, Vec<(usize, usize)>) {
        let paper = |id, references: &[&str]| json!({"paper_id": id, "references": references});
        let graph = Graph::of([
            paper("s", &["b", "absent", "a", "b"]),
            paper("a", &["b", "c"]),
            paper("b", &[]),
            paper("c", &["d"]),
            paper("d", &[]),
            paper("later", &["s"]),
        ]);
        let source = graph.paper(&PaperId("s".into())).unwrap().unwrap();
        let found = graph.neighbourhood(source, hops, limit).unwrap();
        (found.neighbours().map(|paper| &paper.id).join(" "), found.citations().collect())
    }

    #[test]
    fn hops_and_the_limit_bound_the_search() {
        assert_eq!(around(1, 9), ("b a".into(), vec![(0, 1), (0, 2), (2, 1)]));
        assert_eq!(around(2, 9), ("b a c".into(), vec![(0, 1), (0, 2), (2, 1), (2, 3)]));
        assert_eq!(around(2, 1), ("b".into(), vec![(0, 1)]));
    }
}

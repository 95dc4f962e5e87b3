//! The citation map: a row for each of the most cited works, the oldest first, and an arc where one cites another.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;

use crate::library::CitedWork;
use crate::workspace::{Assessed, Assessment};

/// More arcs than these works have could not be followed by eye.
const MOST_WORKS: usize = 40;

pub struct Map<'a> {
    pub rows: Vec<Row<'a>>,
    pub arcs: Vec<Arc>,
    /// How many works the manuscript cites in all.
    pub works: usize,
    /// How often the most cited one is.
    pub most: usize,
}

pub struct Row<'a> {
    pub key: &'a str,
    pub work: &'a CitedWork,
    /// How many of its citations stand in each way.
    pub tally: Vec<(Assessment, usize)>,
}

/// Between the rows of these numbers.
pub struct Arc {
    pub citing: usize,
    pub cited: usize,
}

impl<'a> Map<'a> {
    pub fn of(citations: &[Assessed<'a>]) -> Self {
        let by_key = citations.iter().into_group_map_by(|it| it.citation.key.as_str());
        let (works, most) = (by_key.len(), by_key.values().map(Vec::len).max().unwrap_or(0));
        let ranked = by_key.into_iter().sorted_by_key(|(key, all)| (Reverse(all.len()), *key)).take(MOST_WORKS);
        let rows = ranked.filter_map(|(key, all)| Some(Row { key, work: all[0].work?, tally: tally(all) }));
        let rows = rows.sorted_by_key(|row| row.work.entry.year.unwrap_or(i32::MAX)).collect_vec();

        let papers = || rows.iter().enumerate().filter_map(|(at, row)| Some((at, row.work.matched()?)));
        let places: HashMap<_, _> = papers().map(|(at, paper)| (&paper.id, at)).collect();
        let edges = papers().flat_map(|(at, paper)| paper.references.iter().map(move |cited| (at, cited)));
        let arcs = edges.filter_map(|(citing, cited)| Some(Arc { citing, cited: *places.get(cited)? })).collect();
        Self { rows, arcs, works, most }
    }

    /// An SVG path, in a picture that is one unit wide and one unit high for each row. A longer arc bends further out.
    pub fn path(&self, Arc { citing, cited }: &Arc) -> String {
        let bend = 1.0 - 1.3 * (citing.abs_diff(*cited) as f32 / self.rows.len() as f32).sqrt();
        format!("M1 {citing}.5 C{bend:.2} {citing}.5 {bend:.2} {cited}.5 1 {cited}.5")
    }
}

pub fn tally<'a>(citations: impl IntoIterator<Item = &'a Assessed<'a>>) -> Vec<(Assessment, usize)> {
    citations.into_iter().counts_by(|it| it.assessment).into_iter().sorted().collect()
}

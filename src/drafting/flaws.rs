//! What makes a row of good sentences a poor abstract, and how many points of expected ROUGE it is worth to avoid each.

use super::candidate::Candidate;
use super::genre::Genre;
use super::lines::Lines;
use super::wording::Stance;
use crate::manuscript::Role;

/// So many figures make a result concrete.
const ENOUGH_MEASURES: usize = 4;
/// More than any one sentence is worth, so that a result is stated wherever there is one.
const NO_RESULT: f32 = 6.0;

/// The price of going on with this sentence, whose greatest overlap with an earlier one is given.
pub fn of_next(lines: &Lines, next: &Candidate, overlap: f32) -> f32 {
    let (is_first, is_linked) = (lines.0.is_empty(), lines.leads_to(next));
    let announcements =
        || lines.said().filter(|said| said.stance == Stance::Announces && next.stance == Stance::Announces);
    let is_named = |name: &String| lines.said().flat_map(|said| &said.names).any(|(said, _)| said == name);
    let has_subject = || lines.said().any(|said| next.presumes.iter().any(|topic| said.topics.contains(topic)));

    let work_is_unknown = next.stance == Stance::Continues && !lines.has_own_work();
    let name_is_unknown = next.names.iter().any(|(name, is_explained)| !is_explained && !is_named(name));
    let subject_is_unknown = !next.presumes.is_empty() && !is_linked && !has_subject();
    let restates_the_work = announcements().any(|said| said.is_out_of_time != next.is_out_of_time);
    let is_past_the_problem = next.role > Role::Problem && lines.said().all(|said| said.role == Role::Problem);
    let states_no_gap = is_past_the_problem && !lines.said().any(|said| said.states_a_gap);
    let reached = lines.said().last().map(|said| said.role);
    let skips = |role| reached < Some(role) && role < next.role;
    let is_unannounced = is_past_the_problem && !next.is_announcement;
    let measures = lines.said().map(|said| said.measures).sum::<usize>();
    let new_measures = next.measures.min(ENOUGH_MEASURES.saturating_sub(measures));
    let opens_with_a_link = is_first && next.markup.linked.is_some();
    let opens_in_the_middle = if is_first { beyond(next.place, 0.1) } else { 0.0 };
    total([
        (work_is_unknown.into(), 3.0),
        (name_is_unknown.into(), 2.0),
        (skips(Role::Problem).into(), 1.5),
        (states_no_gap.into(), 0.5),
        (is_unannounced.into(), 1.0),
        (skips(Role::Approach).into(), 1.0),
        (skips(Role::Result).into(), NO_RESULT),
        (new_measures as f32, -0.2),
        (subject_is_unknown.into(), 1.5),
        (restates_the_work.into(), 2.0),
        (announcements().count() as f32, 0.4),
        (next.is_out_of_time.into(), if lines.has_own_work() { 0.3 } else { 0.8 }),
        (opens_with_a_link.into(), 1.0),
        (opens_in_the_middle, 5.0),
        (beyond(overlap, 0.3), 2.0),
        ((!is_linked).into(), 0.2),
    ])
}

/// The price of stopping here.
pub fn of_whole(lines: &Lines, genre: Genre, words: usize, wanted_words: usize) -> f32 {
    let share =
        |role| lines.said().filter(|it| it.role == role).map(|it| it.words).sum::<usize>() as f32 / words as f32;
    let stops_before = |role| lines.said().all(|said| said.role < role);
    total([
        (stops_before(Role::Approach).into(), 3.0),
        (stops_before(Role::Result).into(), NO_RESULT),
        (stops_before(Role::Conclusion).into(), 0.5),
        (beyond(share(Role::Problem), genre.most_problem()), 5.0),
        (beyond(genre.least_result(), share(Role::Result)), 1.0),
        (words.abs_diff(wanted_words) as f32 / wanted_words as f32, 5.0),
    ])
}

fn beyond(value: f32, harmless: f32) -> f32 {
    (value - harmless).max(0.0)
}

/// Each flaw is how much of it there is, and its price.
fn total(flaws: impl IntoIterator<Item = (f32, f32)>) -> f32 {
    flaws.into_iter().map(|(amount, price)| amount * price).sum()
}

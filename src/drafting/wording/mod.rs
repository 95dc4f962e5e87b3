//! What English says about a sentence that is taken out of its place.

mod acronyms;
mod clipping;
mod frame;
mod glossary;
mod joining;
mod pointers;
mod results;
mod stance;
mod trimming;

pub use frame::{names_the_work, usual_frame, with_frame, without_frame};
pub use glossary::Glossary;
pub use joining::joined;
pub use pointers::{leans_on_previous, stands_alone, subject_taken_as_known};
pub use results::{count_measures, draws_a_conclusion, states_a_result};
pub use stance::{Stance, is_out_of_time, states_a_gap};
pub use trimming::Trimmed;

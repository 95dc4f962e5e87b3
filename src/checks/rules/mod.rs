//! Each has a `check`, and a comment at its head that is its page in the manual.

pub(super) mod abstract_length;
pub(super) mod abstract_missing;
pub(super) mod abstract_number;
pub(super) mod broken_entry;
pub(super) mod duplicate_key;
pub(super) mod duplicate_work;
pub(super) mod incomplete_entry;
pub(super) mod metadata_mismatch;
pub(super) mod missing_file;
pub(super) mod not_found;
pub(super) mod number_mismatch;
pub(super) mod placeholder;
pub(super) mod preprint_published;
pub(super) mod retracted;
pub(super) mod undefined_key;
pub(super) mod unused_entry;
pub(super) mod weak_support;

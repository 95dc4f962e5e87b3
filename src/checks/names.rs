//! When two ways of writing an author plainly mean different people. In doubt, they do not.

use itertools::Itertools;

use crate::bibliography::{Name, spelling};
use crate::text::{fold, fold_unspaced, regex};

/// The Jaro likeness from which two family names are spellings of one.
const SAME_FAMILY_NAME: f64 = 0.88;
/// Given names are shortened and transliterated more freely.
const SAME_GIVEN_NAME: f64 = 0.65;
/// Forms of one name that neither start alike nor look alike.
const NICKNAMES: [&str; 22] = [
    "william bill billy liam",
    "robert bob bobby",
    "richard dick",
    "edward ted ned",
    "theodore ted teddy",
    "anthony antonio tony toni",
    "andrew drew",
    "james jim jimmy",
    "john jack",
    "thomas tom tommy",
    "henry harry hank",
    "margaret peggy meg greta",
    "elizabeth elisabeth beth betty liz lisa",
    "catherine katherine kathryn cathy kathy kate katie",
    "alexander aleksandr alexandra oleksandr sasha sandy",
    "rebecca becky",
    "eugene evgeny yevgeny gene",
    "yuri yury iurii juri",
    "christopher chris kit",
    "francisco paco",
    "jose giuseppe pepe beppe",
    "ioannis yannis giannis john",
];

/// Whether some part of the family name is some part of the full name.
pub fn is_name_of(family: &str, full_name: &str) -> bool {
    // Nearly always it is written the same, and that is seen at each keystroke.
    if full_name.strip_suffix(family).is_some_and(|given| given.ends_with(' ')) {
        return true;
    }
    let (parts, letters) = (spelling(full_name), fold_unspaced(full_name));
    let is_in_it = |part: &str| {
        parts.split(' ').any(|own| own == part || strsim::jaro(own, part) >= SAME_FAMILY_NAME)
            || (part.len() > 3 && letters.contains(part))
    };
    !letters.is_ascii() || !fold(family).is_ascii() || spelling(family).split(' ').any(is_in_it)
}

/// Whether a full name that has the family name is that of someone else.
pub fn given_names_differ(name: &Name, full_name: &str) -> bool {
    let family = spelling(&name.family);
    let theirs = given_names(full_name).into_iter().filter(|part| !family.split(' ').contains(&*spelling(part)));
    let (ours, theirs) = (given_names(&name.given), theirs.collect_vec());
    let is_comparable = |names: &[String]| !names.is_empty() && names.iter().all(|name| name.is_ascii());
    is_comparable(&ours)
        && is_comparable(&theirs)
        && !ours.iter().cartesian_product(&theirs).any(|(a, b)| may_be_one_given_name(a, b))
}

/// The folded words of a name, with PubMed's "MT" as two initials.
fn given_names(written: &str) -> Vec<String> {
    let spaced = regex!(r"\b(\p{Lu})(\p{Lu})(\p{Lu})?\b").replace_all(written, "$1 $2 $3");
    fold(&spaced).split_whitespace().filter(|word| word.starts_with(char::is_alphabetic)).map(String::from).collect()
}

fn may_be_one_given_name(a: &str, b: &str) -> bool {
    let is_form = |form: &str, name: &str| form == name || (name.len() == 1 && form.starts_with(name));
    let are_nicknames = |forms: &str| {
        a.len().max(b.len()) > 1 && [a, b].iter().all(|name| forms.split(' ').any(|form| is_form(form, name)))
    };
    let has = |long: &str, short: &str| {
        long.starts_with(&short[..short.len().min(2)]) || (short.len() > 2 && long.contains(short))
    };
    has(a, b)
        || has(b, a)
        || (a.len().min(b.len()) > 1 && strsim::jaro(a, b) >= SAME_GIVEN_NAME)
        || NICKNAMES.into_iter().any(are_nicknames)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_survives_accents_particles_and_order() {
        for (family, full) in [
            ("Mueller", "Ina Müller"),
            ("van der Berg", "Berg, I."),
            ("Okoro-Lind", "B. Okoro"),
            ("Li", "Li Chen"),
            ("Jaeger", "Ina Jäger"),
            ("Jørgensen", "P. Joergensen"),
        ] {
            assert!(is_name_of(family, full), "{family}");
        }
        assert!(!is_name_of("Vale", "Ina Müller") && !is_name_of("Li", "Jo Lind"));
    }

    #[test]
    fn a_given_name_survives_initials_nicknames_and_order() {
        let differ = |given: &str, full| given_names_differ(&Name { family: "Vale".into(), given: given.into() }, full);
        for (given, full) in [
            ("I.", "Ina Vale"),
            ("Ina", "Vale IM"),
            ("J. Robert", "Robert Vale"),
            ("Bill", "William T. Vale"),
            ("W.", "Bill Vale"),
            ("Mike", "Vale, Michael"),
            ("Xiao-Ming", "Xiaoming Vale"),
            ("Émile", "Emil Vale"),
            ("Ina", "Vale"),
            ("Ina", "Ина Vale"),
        ] {
            assert!(!differ(given, full), "{given}");
        }
        for (given, full) in [("Bisi", "Ina Vale"), ("B.", "I. M. Vale"), ("Igor", "Isabel Vale"), ("V.", "Ina Vale")] {
            assert!(differ(given, full), "{given}");
        }
    }
}

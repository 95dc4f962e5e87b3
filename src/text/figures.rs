//! The numbers in a text, and the values that each can stand for.

use std::ops::{Range, RangeInclusive};

use super::regex;

/// How far "about 40%" can be from what it stands for, as a share of it.
const ROUGHLY: f64 = 0.15;

pub struct Figure {
    /// Where it is written, with its percent sign or its "million".
    pub range: Range<usize>,
    pub value: f64,
    pub is_percentage: bool,
    /// A year, or part of a name such as "IL-6", "Table 2" or "95% CI", or of a power of ten. Alone it measures nothing.
    pub is_label: bool,
    /// The values that would be written this way.
    bounds: RangeInclusive<f64>,
}

impl Figure {
    /// Whether this may be the other, rounded. A rate is written as 0.31 or as 31%.
    pub fn may_stand_for(&self, other: &Self) -> bool {
        let scales: &[f64] = if self.is_percentage == other.is_percentage { &[1.0] } else { &[1.0, 100.0, 0.01] };
        scales.iter().any(|scale| self.bounds.contains(&(other.value * scale)))
    }
}

pub fn figures(text: &str) -> impl Iterator<Item = Figure> {
    let figure = regex!(
        r"(?x) (?: (?: [0-9]{1,3} (?:(?:[,\ \u{a0}\u{2009}\u{202f}]|\\,|\{,\})[0-9]{3})+ (?-u:\b) | [0-9]+ ) (?:[.·][0-9]+)?
                 | (?-u:\B) \.[0-9]+ )
               (?: \ ?(?:%|per\ ?cent) | \ ?(?:thousand|million|billion) | [kKMB](?-u:\b) )?"
    );
    figure.find_iter(text).filter_map(|found| read(text, found.range()))
}

fn read(text: &str, range: Range<usize>) -> Option<Figure> {
    /// Enough bytes for any word that qualifies a figure.
    const REACH: usize = 24;
    let (before, written) =
        (&text[text.floor_char_boundary(range.start.saturating_sub(REACH))..range.start], &text[range.clone()]);
    let number = written.trim_end_matches(|c: char| !c.is_ascii_digit());
    let digits = number.replace(|c: char| !c.is_ascii_digit() && !matches!(c, '.' | '·'), "");
    let (whole, decimals) = digits.split_once(['.', '·']).unwrap_or((&digits, ""));
    let suffix = written[number.len()..].trim();
    let scale = match suffix {
        "k" | "K" | "thousand" => 1e3,
        "M" | "million" => 1e6,
        "B" | "billion" => 1e9,
        _ => 1.0,
    };
    let value = format!("{whole}.{decimals}0").parse::<f64>().ok()? * scale;
    // "1,200" may be rounded to hundreds, and "3.1" may be 3.19 cut short.
    let zeros = if whole.len() > 2 { whole.len() - whole.trim_end_matches('0').len() } else { 0 };
    let step = scale * 10_f64.powi(if decimals.is_empty() { zeros as i32 } else { -(decimals.len() as i32) });
    let is_rough =
        regex!(r"(?i)(?:about|around|approx\S*|roughly|nearly|almost|some|circa|close to|[~≈∼]) ?$").is_match(before);
    let is_floor =
        regex!(r"(?i)(?:over|above|exceed\w*|(?:more|greater|higher) than|at least|[>≥]) ?$").is_match(before);
    let is_ceiling = regex!(r"(?i)(?:under|below|within|(?:less|fewer|lower) than|at most|[<≤]) ?$").is_match(before);
    let slack = if is_rough { (ROUGHLY * value).max(step) } else { 0.501 * step };
    let low = if is_ceiling { value / 2.0 } else { value - slack };
    let high = if is_floor { value * 2.0 } else { value + slack.max(0.99 * step) };
    let name = regex!(r"(?i)(?:\p{L}-?|\d\.|\b(?:section|table|fig(?:ure|\.)?|chapter|version|type|phase|day|week) )$");
    let is_a_level = regex!(r"^ ?(?:CI|[Cc]onfidence)").is_match(&text[range.end..]);
    let is_in_a_power = regex!(r"^ ?[×x*] ?10").is_match(&text[range.end..])
        || regex!(r"\d ?[×x*] ?(?:10\^?\{?[-−]?)?$").is_match(before);
    let is_label =
        name.is_match(before) || is_a_level || is_in_a_power || regex!(r"^(?:1[89]|20)\d\d$").is_match(written);
    Some(Figure { range, value, is_percentage: suffix.starts_with(['%', 'p']), is_label, bounds: low..=high })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_stands_for_what_rounds_to_it() {
        let stands_for = |a, b| figures(a).next().unwrap().may_stand_for(&figures(b).next().unwrap());
        for (a, b) in [
            ("81%", "81.4"),
            ("81.4%", "0.814"),
            ("1.2 million", "1,240,000"),
            ("2,000", "2000"),
            ("about 40", "43"),
            ("10 500", r"10\,500"),
            ("0.03", "p = .03"),
        ] {
            assert!(stands_for(a, b), "{a}");
        }
        for (a, b) in [("81.4%", "81%"), ("40", "43"), ("over 40", "39"), ("0.27", "0.72")] {
            assert!(!stands_for(a, b), "{a}");
        }
    }

    #[test]
    fn years_and_names_measure_nothing() {
        let measures =
            figures("In 2019 IL-6 rose 3.5% to 3.25 × 10^6 in Table 2 (95% CI).").filter(|figure| !figure.is_label);
        assert_eq!(Vec::from_iter(measures.map(|figure| figure.value)), [3.5]);
    }
}

//! Reads a single cell: as a target, a rank or a heading.

use skillcensus_verify::model::{Target, TargetError};

const TARGET_WORDS: [&str; 16] = [
    "domain", "domains", "host", "hosts", "hostname", "fqdn", "origin", "url", "urls", "site", "sites", "website",
    "websites", "homepage", "endpoint", "target",
];
const RANK_HEADINGS: [&str; 5] = ["rank", "globalrank", "ranking", "position", "rang"];

/// The cell without a trailing comment, and without the quotes, brackets and invisible marks that come with pasting.
fn bare(cell: &str) -> &str {
    let comment = cell.match_indices('#').map(|(at, _)| at).find(|&at| cell[..at].ends_with(char::is_whitespace));
    let is_wrapping = |c: char| c.is_whitespace() || "\"'`‘’“”<>\u{200b}\u{200e}\u{200f}\u{feff}".contains(c);
    cell[..comment.unwrap_or(cell.len())].trim_start_matches('=').trim_matches(is_wrapping)
}

pub(super) fn target(cell: &str) -> Result<Target, TargetError> {
    let text = bare(cell);
    let target = Target::parse(text)?;
    // To a URL parser `10.00` and `1.2.2026` are addresses too. In a sheet they are numbers and dates.
    let is_spelled_out = || text.split(['/', ':']).any(|part| part == target.host()) || text.contains('[');
    if target.is_address() && !is_spelled_out() { Err(TargetError::NotAHost) } else { Ok(target) }
}

/// A whole number as sheets write one: `1000`, `1,000`, `1.000`, `1 000`, `1000.00`, `1000.` or `1e+03`.
pub(super) fn rank(cell: &str) -> Option<i32> {
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse::<i32>().ok())?;
    if let Some(rank) = digits(cell) {
        return Some(rank);
    }
    let text = bare(cell);
    if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        let exponent = digits(exponent.trim_start_matches('+'))?.unsigned_abs();
        return match mantissa.split_once(['.', ',']) {
            // A sheet rounds 1234567 to 1.23E+06, so every digit must be there.
            Some((whole, rest)) if rest.len() == exponent as usize => digits(&[whole, rest].concat()),
            Some(_) => None,
            None => digits(mantissa)?.checked_mul(10_i32.checked_pow(exponent)?),
        };
    }
    let whole = match text.rsplit_once(['.', ',']) {
        Some((whole, zeros)) if zeros.len() != 3 && zeros.bytes().all(|byte| byte == b'0') => whole,
        _ => text,
    };
    let groups: Vec<&str> = whole.split(|c: char| c.is_whitespace() || ",.'’".contains(c)).collect();
    let is_grouped = match &groups[..] {
        [first, middle @ .., last] => {
            let is_middle = |group: &&str| matches!(group.len(), 2 | 3);
            (1..=3).contains(&first.len()) && !first.starts_with('0') && middle.iter().all(is_middle) && last.len() == 3
        }
        _ => true,
    };
    digits(&groups.concat()).filter(|_| is_grouped)
}

/// Whether the cell is empty, or holds a mark that spreadsheets and data frames write for a missing value.
pub(super) fn is_missing(cell: &str) -> bool {
    ["", "-", "–", "n/a", "#n/a", "na", "nan", "null", "none"].iter().any(|mark| cell.eq_ignore_ascii_case(mark))
}

/// A line that starts with `#` is a comment, unless it starts with a spreadsheet's error, such as `#N/A` or `#REF!`.
pub(super) fn is_comment(line: &[u8]) -> bool {
    let Some(rest) = line.strip_prefix(b"#") else { return false };
    let word = rest.iter().take_while(|byte| matches!(byte, b'A'..=b'Z' | b'/' | b'0')).count();
    !(rest.starts_with(b"N/A") || word > 1 && matches!(rest.get(word), Some(b'!' | b'?')))
}

fn words(heading: &str) -> Vec<String> {
    heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// Whether two headings are the same but for letter case, spacing and punctuation.
pub(super) fn same_heading(one: &str, other: &str) -> bool {
    let one = words(one).concat();
    !one.is_empty() && one == words(other).concat()
}

pub(super) fn heads_targets(heading: &str) -> bool {
    let words = words(heading);
    let is_named = words.iter().any(|word| TARGET_WORDS.contains(&&**word)) || words.concat() == "domainname";
    // Majestic repeats each name under IDN_Domain.
    is_named && words[0] != "idn" && target(heading).is_err()
}

pub(super) fn heads_ranks(heading: &str) -> bool {
    RANK_HEADINGS.contains(&&*words(heading).concat())
}

/// Matches headings such as `Tranco rank`. It skips a page rank (a score), and a rank within a top-level domain.
pub(super) fn mentions_rank(heading: &str) -> bool {
    let words = words(heading);
    words.iter().any(|word| word == "rank") && !words.iter().any(|word| word == "page" || word == "tld")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_are_whole_numbers_however_written() {
        for text in [
            "1000",
            "1,000",
            "1.000",
            "1\u{202f}000",
            "1'000",
            "1000.0",
            "1.000,00",
            "1000.",
            "1E+03",
            "1.000E+03",
            "01000",
        ] {
            assert_eq!(rank(text), Some(1000), "{text}");
        }
        for text in ["", "-1", "9.87", "1,5", "0.125", "1.23E+06", "1.2.2026", "99999999999", "1e99", "first"] {
            assert_eq!(rank(text), None, "{text}");
        }
    }

    #[test]
    fn numbers_and_dates_are_not_addresses() {
        for text in ["1", "10.00", "1.2.2026", "1.000.000", "12:30"] {
            assert!(target(text).is_err(), "{text}");
        }
        assert_eq!(target("https://127.0.0.1:8443/").unwrap().as_str(), "127.0.0.1:8443");
    }
}

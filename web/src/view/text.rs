//! Numbers, dates and fetched text as readers see them.

use std::fmt::{Display, Write};

use askama::filters::{Html, Safe, escape};
use chrono::{DateTime, Utc};
use skillcensus_crawler::statistics::Rate;
use skillcensus_verify::model::mark_hidden;

/// Methods rather than functions, because templates hold values behind any number of references.
pub(crate) trait Number: Copy + TryInto<i64> {
    fn wide(self) -> i64 {
        self.try_into().unwrap_or(i64::MAX)
    }

    /// `1,234,567`
    fn grouped(self) -> String {
        let digits = self.wide().unsigned_abs().to_string();
        let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        format!("{}{}", if self.wide() < 0 { "−" } else { "" }, groups.join(","))
    }

    /// `1 skill`, `2 skills`. It is only for nouns whose plural adds an s.
    fn counted(self, noun: &str) -> String {
        format!("{} {noun}{}", self.grouped(), if self.wide() == 1 { "" } else { "s" })
    }

    /// `+3`, `−3`, `±0`
    fn signed(self) -> String {
        format!("{}{}", ["", "±", "+"][(self.wide().signum() + 1) as usize], self.grouped())
    }

    fn in_bytes(self) -> String {
        match self.wide() {
            size @ ..1024 => format!("{size} B"),
            size @ 1024..1_048_576 => format!("{:.1} KiB", size as f64 / 1024.0),
            size => format!("{:.1} MiB", size as f64 / 1_048_576.0),
        }
    }
}

impl<T: Copy + TryInto<i64>> Number for T {}

pub(crate) trait Time {
    fn as_day(&self) -> String;
    fn as_minute(&self) -> String;
}

impl Time for DateTime<Utc> {
    fn as_day(&self) -> String {
        self.format("%-d %b %Y").to_string()
    }

    fn as_minute(&self) -> String {
        self.format("%-d %b %Y, %H:%M UTC").to_string()
    }
}

/// A fraction as a percentage with at least two significant digits. It is never rounded up to 100% or down to 0%.
pub(crate) fn percent(fraction: f64) -> String {
    match fraction * 100.0 {
        whole @ (0.0 | 100.0) => format!("{whole}%"),
        nearly if nearly > 99.9 => ">99.9%".to_owned(),
        value => format!("{value:.*}%", (1.0 - value.log10().floor()).clamp(1.0, 6.0) as usize),
    }
}

pub(crate) fn fraction(part: u32, whole: u32) -> f64 {
    if whole > 0 { f64::from(part) / f64::from(whole) } else { 0.0 }
}

/// What stands beside every rate of adoption.
pub(crate) fn refusals(refused: &Rate) -> String {
    format!("{} of the list refused us", percent(refused.share))
}

pub(crate) fn interval(rate: &Rate) -> String {
    format!("{}–{}", percent(rate.low).trim_end_matches('%'), percent(rate.high))
}

/// `well-formed` as `Well-formed`.
pub(crate) fn capitalised(word: impl Display) -> String {
    let word = word.to_string();
    word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
}

/// A fault of ours is worded as its cause, a colon, and what the operator should do. Readers get only the cause.
pub(crate) fn without_advice(fault: &str) -> &str {
    fault.split(": ").next().unwrap_or(fault).trim_end_matches('.')
}

/// A message names the flag that sets one of our limits, which only the command line's user can pass.
fn without_flags(message: &str) -> String {
    let mut parts = message.split(" (--");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| match part.split_once(')') {
        Some((flag, rest)) if flag.starts_with("max-") && !flag.contains(' ') => text + rest,
        _ => format!("{text} (--{part}"),
    })
}

/// Escaped text in which `backticks` mark code, as they do in findings and rules. Those within double quotes are
/// part of what a site wrote, and stay as they are.
pub(crate) fn prose(text: impl Display) -> Safe<String> {
    let (text, mut is_quoted, mut is_escaped) = (without_flags(&text.to_string()), false, false);
    let is_mark = |character| {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        character == '`' && !is_quoted
    };
    let pieces: Vec<_> = text.split(is_mark).collect();
    let marked = pieces.iter().enumerate().map(|(at, piece)| {
        let Ok(piece) = escape(piece, Html);
        match at % 2 {
            0 => piece.to_string(),
            _ if at + 1 == pieces.len() => format!("`{piece}"),
            _ => format!("<code>{piece}</code>"),
        }
    });
    Safe(marked.collect())
}

/// Writes control, invisible and direction-changing characters as their code points, so that fetched text can
/// neither hide from a reader nor reorder the page around it. XML forbids most of them outright. Those that an
/// emoji or a script needs stay as they are.
pub(crate) fn reveal(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for (character, is_hidden) in mark_hidden(text) {
        if is_hidden && !matches!(character, '\n' | '\r' | '\t') {
            let _ = write!(shown, "‹U+{:04X}›", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_signed() {
        assert_eq!([0, 999, 1000, -1_234_567].map(i32::grouped), ["0", "999", "1,000", "−1,234,567"]);
        assert_eq!([-2, 0, 2].map(i32::signed), ["−2", "±0", "+2"]);
        assert_eq!([1_u32.counted("skill"), 2_u32.counted("skill")], ["1 skill", "2 skills"]);
    }

    #[test]
    fn rounding_never_says_all_or_none() {
        let shown = [0.0, 0.000_001, 0.004, 0.125, 0.999_99, 1.0].map(percent);
        assert_eq!(shown[..1], ["0%"]);
        assert!(shown[1].starts_with("0.0001"));
        assert_eq!(shown[2..], ["0.40%", "12.5%", ">99.9%", "100%"]);
    }

    #[test]
    fn backticks_mark_code_and_nothing_else_is_markup() {
        assert_eq!(prose("<b> `<i>` and ` alone").0, "&#60;b&#62; <code>&#60;i&#62;</code> and ` alone");
        assert_eq!(prose(r#"`a` is "\"`b`""#).0, r"<code>a</code> is &#34;\&#34;`b`&#34;");
    }

    #[test]
    fn hidden_characters_become_visible() {
        assert_eq!(reveal("é\0\u{202e}\u{e0041}\n"), "é‹U+0000›‹U+202E›‹U+E0041›\n");
    }
}

//! Keyset paging: a cursor names the last row seen, so rows that arrive meanwhile shift nothing.

use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde::{Serialize, Serializer};
use utoipa::ToSchema;

/// A page of large rows ends early once it holds this much.
pub(super) const PAGE_BYTES: usize = 8 << 20;

/// The sort key of a row: a number, and for some orders a text. Written `12`, or `12.` and the text in URL-safe
/// Base64. A cursor into the `latest` scan ends with `~` and that scan's id.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    pub(super) number: i64,
    pub(super) text: String,
    pub scan: Option<i32>,
}

#[derive(Debug, thiserror::Error)]
#[error("not a cursor; pass on the `next` of the page before")]
pub struct BadCursor;

impl Cursor {
    pub(super) fn new(number: impl Into<i64>, text: &str) -> Self {
        Self { number: number.into(), text: text.to_owned(), scan: None }
    }

    pub(super) fn at(number: impl Into<i64>) -> Self {
        Self::new(number, "")
    }
}

impl FromStr for Cursor {
    type Err = BadCursor;

    fn from_str(text: &str) -> Result<Self, BadCursor> {
        let (text, scan) = match text.split_once('~') {
            Some((text, scan)) => (text, Some(scan.parse().map_err(|_| BadCursor)?)),
            None => (text, None),
        };
        let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let text = match rest.split_at_checked(1) {
            Some((".", encoded)) => {
                BASE64_URL_SAFE_NO_PAD.decode(encoded).ok().and_then(|it| String::from_utf8(it).ok())
            }
            _ => rest.is_empty().then(String::new),
        };
        let number = digits.parse().ok().filter(|_| digits.len() <= 18);
        number
            .zip(text.filter(|text| !text.contains('\0')))
            .map(|(number, text)| Self { number, text, scan })
            .ok_or(BadCursor)
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.text.is_empty() { "" } else { "." };
        write!(f, "{}{separator}{}", self.number, BASE64_URL_SAFE_NO_PAD.encode(&self.text))?;
        self.scan.map_or(Ok(()), |scan| write!(f, "~{scan}"))
    }
}

impl Serialize for Cursor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Which page is wanted.
#[derive(Clone, Debug)]
pub struct Window {
    pub(super) limit: usize,
    pub(super) after: Option<Cursor>,
}

impl Window {
    pub fn new(limit: usize, after: Option<Cursor>) -> Self {
        Self { limit: limit.max(1), after }
    }

    pub fn first(limit: usize) -> Self {
        Self::new(limit, None)
    }

    pub fn with_limit(&self, limit: usize) -> Self {
        Self::new(limit, self.after.clone())
    }

    /// The scan that the cursor was made for, if it names one.
    pub fn scan(&self) -> Option<i32> {
        self.after.as_ref()?.scan
    }

    /// One more than the page holds, to learn whether another page follows.
    pub(super) fn rows(&self) -> i64 {
        self.limit as i64 + 1
    }

    pub(super) fn above(&self) -> i64 {
        self.after.as_ref().map_or(-1, |cursor| cursor.number)
    }

    pub(super) fn below(&self) -> i64 {
        self.after.as_ref().map_or(i64::MAX, |cursor| cursor.number)
    }

    pub(super) fn text(&self) -> String {
        self.after.as_ref().map(|cursor| cursor.text.clone()).unwrap_or_default()
    }

    pub(super) fn page<T>(&self, rows: Vec<T>, key: impl Fn(&T) -> Cursor) -> Page<T> {
        Page { data: rows, next: None }.cut(self.limit, key)
    }
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Page<T> {
    pub data: Vec<T>,
    /// The `cursor` of the next page; null on the last.
    #[schema(value_type = Option<String>, required)]
    pub next: Option<Cursor>,
}

impl<T> Page<T> {
    /// A short list that never changes, paged by position.
    pub fn of(all: impl IntoIterator<Item = T>, window: &Window) -> Self {
        let numbered = (0_i64..).zip(all).filter(|(at, _)| *at > window.above()).collect();
        window.page(numbered, |(at, _)| Cursor::at(*at)).map(|(_, row)| row)
    }

    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Page<U> {
        Page { data: self.data.into_iter().map(convert).collect(), next: self.next }
    }

    /// Ends the page after `length` rows, if it has more.
    pub(super) fn cut(mut self, length: usize, key: impl Fn(&T) -> Cursor) -> Self {
        if self.data.len() > length {
            self.data.truncate(length);
            self.next = self.data.last().map(key);
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_digits_open_a_cursor() {
        for text in ["", "-1", "+1", "x", ":a", "1.5", "1.AA", "9999999999999999999"] {
            assert!(text.parse::<Cursor>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_cursor_reads_back_as_it_was_written(number in 0..1_000_000_000_000_i64, text in "[^\\x00]*", scan: Option<i32>) {
            let cursor = Cursor { scan, ..Cursor::new(number, &text) };
            prop_assert_eq!(cursor.to_string().parse::<Cursor>().unwrap(), cursor.clone());
            prop_assert!(cursor.to_string().bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_~".contains(&byte)));
        }

        #[test]
        fn pages_hold_each_row_once(length in 0..40_usize, limit in 1..12_usize) {
            let mut page = Page::of(0..length, &Window::first(limit));
            let mut seen = page.data;
            while page.next.is_some() {
                page = Page::of(0..length, &Window::new(limit, page.next));
                prop_assert!(!page.data.is_empty());
                seen.extend(page.data);
            }
            prop_assert_eq!(seen, Vec::from_iter(0..length));
        }
    }
}

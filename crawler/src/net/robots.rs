//! robots.txt, by RFC 9309.

use std::borrow::Cow;
use std::fmt::Write;

const TOKEN: &str = "skillcensus";

#[derive(Debug, Default)]
pub(super) struct Robots {
    /// `None` if no group names us; a group that names us and has no rules allows everything.
    ours: Option<Vec<RobotsRule>>,
    everyones: Vec<RobotsRule>,
}

#[derive(Debug)]
struct RobotsRule {
    allows: bool,
    pattern: String,
}

impl Robots {
    pub(super) fn parse(file: &[u8]) -> Self {
        let mut robots = Self::default();
        let (mut is_ours, mut is_everyones, mut has_rules) = (false, false, false);
        for line in String::from_utf8_lossy(file).trim_start_matches('\u{feff}').split(['\r', '\n']) {
            let Some((key, value)) = line.split('#').next().and_then(|line| line.split_once(':')) else { continue };
            let (key, value) = (key.trim().to_ascii_lowercase(), value.trim());
            if key == "user-agent" {
                if std::mem::take(&mut has_rules) {
                    (is_ours, is_everyones) = (false, false);
                }
                let token = value.split(|c: char| !(c.is_ascii_alphabetic() || c == '-' || c == '_')).next();
                if token.is_some_and(|token| token.eq_ignore_ascii_case(TOKEN)) {
                    is_ours = true;
                    robots.ours.get_or_insert_default();
                }
                is_everyones |= value.split_whitespace().next() == Some("*");
            } else if key == "allow" || key == "disallow" {
                has_rules = true;
                let groups = [robots.ours.as_mut().filter(|_| is_ours), is_everyones.then_some(&mut robots.everyones)];
                for group in groups.into_iter().flatten().filter(|_| !value.is_empty()) {
                    group.push(RobotsRule { allows: key == "allow", pattern: normalise(value).into_owned() });
                }
            }
        }
        robots
    }

    /// The `Disallow` pattern that forbids `path`. With `only_if_named`, the group for `*` does not count.
    pub(super) fn forbidding(&self, path: &str, only_if_named: bool) -> Option<&str> {
        let rules = self.ours.as_ref().or((!only_if_named).then_some(&self.everyones))?;
        if rules.is_empty() {
            return None;
        }
        let path = normalise(path);
        let matching = rules.iter().filter(|line| matches(&line.pattern, &path));
        let decisive = matching.max_by_key(|line| (line.pattern.len(), line.allows))?;
        (!decisive.allows).then_some(&decisive.pattern)
    }
}

/// One spelling for each octet: unreserved characters plain, escapes in upper case, and no raw non-ASCII.
fn normalise(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'%') {
        return text.into();
    }
    let mut normal = String::with_capacity(text.len());
    let mut at = 0;
    while let Some(&byte) = text.as_bytes().get(at) {
        let digits = text.get(at + 1..at + 3).filter(|hex| byte == b'%' && !hex.starts_with('+'));
        let escaped = digits.and_then(|hex| u8::from_str_radix(hex, 16).ok());
        let is_plain = match escaped {
            Some(octet) => octet.is_ascii_alphanumeric() || b"-._~".contains(&octet),
            None => byte.is_ascii_graphic(),
        };
        let octet = escaped.unwrap_or(byte);
        let _ = if is_plain { normal.write_char(octet.into()) } else { write!(normal, "%{octet:02X}") };
        at += if escaped.is_some() { 3 } else { 1 };
    }
    normal.into()
}

/// Takes each literal piece at its first place, which never needs to backtrack.
fn matches(pattern: &str, path: &str) -> bool {
    let (pattern, is_anchored) = pattern.strip_suffix('$').map_or((pattern, false), |pattern| (pattern, true));
    let mut pieces = pattern.split('*');
    let Some(rest) = path.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    let Some(last) = pieces.next_back() else { return !is_anchored || rest.is_empty() };
    let rest = pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1));
    rest.is_some_and(|rest| if is_anchored { rest.ends_with(last) } else { rest.contains(last) })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn groups_and_precedence_follow_the_rfc() {
        for (file, path, is_allowed) in [
            ("User-agent: *\nDisallow:", "/a", true),
            ("\u{feff}user-AGENT : * # all\rDISALLOW:/", "/a", false),
            ("Disallow: /\nUser-agent: other\nDisallow: /", "/a", true),
            ("User-agent: *\nDisallow: /\nUser-agent: SkillCensus/1.0\n", "/a", true),
            ("User-agent: skillcensus-pro\nDisallow: /", "/a", true),
            ("User-agent: skillcensus\n\nSitemap: /s\nUser-agent: other\nDisallow: /", "/a", false),
            ("User-agent: skillcensus\nDisallow: /x\nUser-agent: skillcensus\nDisallow: /a", "/a", false),
            ("User-agent: *\nDisallow: /a\nAllow: /a", "/a", true),
            ("User-agent: *\nAllow: /a\nDisallow: /a/b", "/a/b", false),
            ("User-agent: *\nDisallow: /*.md$", "/a.md?raw", true),
            ("User-agent: *\nDisallow: /%2ewell-known", "/.well-known/x", false),
            ("User-agent: *\nDisallow: /é", "/%c3%a9", false),
            ("User-agent: *\nDisallow: /a%2Fb", "/a/b", true),
        ] {
            assert_eq!(Robots::parse(file.as_bytes()).forbidding(path, false).is_none(), is_allowed, "{file:?}");
        }
    }

    #[test]
    fn a_listed_origin_must_name_us() {
        assert_eq!(Robots::parse(b"User-agent: *\nDisallow: /").forbidding("/a", true), None);
        assert_eq!(Robots::parse(b"User-agent: skillcensus\nDisallow: /").forbidding("/a", true), Some("/"));
    }

    fn matches_by_backtracking(pattern: &[u8], path: &[u8]) -> bool {
        match pattern {
            [] => true,
            [b'$'] => path.is_empty(),
            [b'*', rest @ ..] => (0..=path.len()).any(|skipped| matches_by_backtracking(rest, &path[skipped..])),
            [first, rest @ ..] => path.first() == Some(first) && matches_by_backtracking(rest, &path[1..]),
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn matching_agrees_with_the_definition(pattern in "[ab*]{0,6}\\$?", path in "[ab]{0,7}") {
            prop_assert_eq!(matches(&pattern, &path), matches_by_backtracking(pattern.as_bytes(), path.as_bytes()));
        }

        #[test]
        fn normalising_gives_printable_ascii(text in "[%a-fF0-9é +]{0,12}") {
            prop_assert!(normalise(&text).bytes().all(|byte| byte.is_ascii_graphic()));
        }
    }
}

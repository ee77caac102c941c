//! Reads the YAML at the top of SKILL.md.

use std::borrow::Cow;
use std::rc::Rc;

use serde_json::{Map, Value};

use crate::model::Body;
use crate::rules::cache::FileCache;
use crate::rules::yaml::{self, YamlFault};

#[derive(Clone, Debug)]
pub(crate) struct Frontmatter {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) fields: Map<String, Value>,
}

impl Frontmatter {
    /// About the bytes that it holds, which aliases can make far more than were written.
    pub(crate) fn weight(&self) -> u64 {
        fn of_members(members: &Map<String, Value>) -> usize {
            members.iter().map(|(key, value)| size_of::<String>() + key.len() + of_value(value)).sum()
        }
        fn of_value(value: &Value) -> usize {
            let inside = match value {
                Value::String(text) => text.len(),
                Value::Array(items) => items.iter().map(of_value).sum(),
                Value::Object(members) => of_members(members),
                _ => 0,
            };
            size_of::<Value>() + inside
        }
        (self.name.len() + self.description.len() + of_members(&self.fields)) as u64
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FrontmatterError {
    Missing,
    Utf16,
    Unclosed,
    Yaml {
        fault: YamlFault,
        line: u32,
    },
    /// It parses, but this key is absent, empty or no text.
    Lacks(&'static str),
}

/// As [`read`], but once for the same bytes.
pub(crate) fn read_cached(skill_md: &Body, cache: &FileCache) -> Rc<Result<Frontmatter, FrontmatterError>> {
    let size = |read: &Result<Frontmatter, _>| read.as_ref().map_or(0, |frontmatter| frontmatter.weight() as usize);
    cache.get_large(skill_md.sha256, "", || read(&skill_md.bytes), size)
}

pub(crate) fn read(skill_md: &[u8]) -> Result<Frontmatter, FrontmatterError> {
    // Without a byte order mark, UTF-16 shows by the zero beside each dash.
    if [&b"\xff\xfe"[..], b"\xfe\xff", b"-\0-\0", b"\0-\0-"].iter().any(|start| skill_md.starts_with(start)) {
        return Err(FrontmatterError::Utf16);
    }
    let fields = fields_of(between_fences(&text_of(skill_md))?.0)?;
    let text_of = |key| {
        let text = fields.get(key).and_then(Value::as_str).filter(|text| !text.trim().is_empty());
        text.map(str::to_owned).ok_or(FrontmatterError::Lacks(key))
    };
    Ok(Frontmatter { name: text_of("name")?, description: text_of("description")?, fields })
}

/// As clients decode it: without a byte order mark, and with U+FFFD for what is not UTF-8.
pub(crate) fn text_of(skill_md: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(skill_md.strip_prefix(b"\xef\xbb\xbf").unwrap_or(skill_md))
}

pub(crate) fn fields_of(yaml: &str) -> Result<Map<String, Value>, FrontmatterError> {
    // The parser counts lines from after the opening fence.
    let value = yaml::parse(yaml).map_err(|(fault, line)| FrontmatterError::Yaml { fault, line: line + 1 })?;
    Ok(if let Value::Object(fields) = value { fields } else { Map::new() })
}

pub(super) fn is_fence(line: &str) -> bool {
    line.trim_end() == "---"
}

/// The YAML, and all that follows it. Fences are whole lines, so that `---` inside a value closes nothing.
pub(crate) fn between_fences(text: &str) -> Result<(&str, &str), FrontmatterError> {
    let (_, rest) = text.split_once('\n').filter(|(first, _)| is_fence(first)).ok_or(FrontmatterError::Missing)?;
    let length: usize = rest.split_inclusive('\n').take_while(|line| !is_fence(line)).map(str::len).sum();
    if length == rest.len() { Err(FrontmatterError::Unclosed) } else { Ok(rest.split_at(length)) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn description(yaml: &str) -> Result<String, FrontmatterError> {
        read(format!("---\nname: a\n{yaml}\n---\nBody: with: colons\n---\n").as_bytes()).map(|read| read.description)
    }

    #[test]
    fn yaml_is_read_as_clients_read_it() {
        for (yaml, text) in [
            ("description: no", "no"),
            ("description: 2026-01-01", "2026-01-01"),
            ("description: a --- b", "a --- b"),
            ("description: >-\n  one\n  two", "one two"),
            ("description: |\n  ---\n  x", "---\nx\n"),
            ("x: &a shared\ndescription: *a", "shared"),
            ("description: d\nmetadata: {1: .inf, tags: [a, b], none: ~}", "d"),
        ] {
            assert_eq!(description(yaml).as_deref(), Ok(text), "{yaml}");
        }
    }

    #[test]
    fn a_yaml_error_is_placed_on_its_line_of_the_file() {
        assert!(matches!(description("description: Use when: asked"), Err(FrontmatterError::Yaml { line: 3, .. })));
        assert!(matches!(description("description: d\nname: b"), Err(FrontmatterError::Yaml { line: 4, .. })));
    }

    #[test]
    fn aliases_may_not_run_away() {
        let levels = (1..30).map(|level| format!("k{level}: &k{level} [*k{0}, *k{0}, *k{0}]\n", level - 1));
        let yaml = format!("description: d\nk0: &k0 x\n{}", levels.collect::<String>());
        assert!(matches!(description(&yaml), Err(FrontmatterError::Yaml { .. })));
        let wide = format!("description: &d {}\nk: [{}]", "d".repeat(1000), "*d, ".repeat(2000));
        assert!(matches!(description(&wide), Err(FrontmatterError::Yaml { .. })));
    }

    #[test]
    fn each_way_of_lacking_frontmatter_is_told_apart() {
        let problem = |text: &str| read(text.as_bytes()).unwrap_err();
        assert_eq!(problem("# Title\n"), FrontmatterError::Missing);
        assert_eq!(problem("\n---\nname: a\n---\n"), FrontmatterError::Missing);
        assert_eq!(problem("---\nname: a\n"), FrontmatterError::Unclosed);
        assert_eq!(read(b"\xff\xfe-\0-\0-\0").unwrap_err(), FrontmatterError::Utf16);
        assert_eq!(problem("---\n---\n"), FrontmatterError::Lacks("name"));
        assert_eq!(problem("---\r\nname: a\r\ndescription: 12\r\n---"), FrontmatterError::Lacks("description"));
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn any_quoted_description_comes_back(text in "[a-z][a-z:#'\"\\\\é🦀\n -]{0,30}") {
            prop_assert_eq!(description(&format!("description: {}", Value::from(&*text))), Ok(text));
        }
    }
}

//! Reads the YAML at the top of SKILL.md.

use serde_json::{Map, Value};

use super::registry::{FRONTMATTER_INVALID, FRONTMATTER_MISSING};
use super::wording::{clip, quote};
use super::yaml;
use crate::model::Finding;

#[derive(Clone, Debug)]
pub(crate) struct Frontmatter {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) fields: Map<String, Value>,
}

impl Frontmatter {
    /// About the bytes that it holds, which aliases can make far more than were written.
    pub(super) fn weight(&self) -> u64 {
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

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Unusable {
    /// With the first line that has text.
    Missing(String),
    Utf16,
    Unclosed,
    Yaml {
        reason: String,
        line: u32,
    },
    /// It parses, but this key is absent, empty or no text.
    Lacks(&'static str),
}

pub(super) fn read(skill_md: &[u8]) -> Result<Frontmatter, Unusable> {
    if skill_md.starts_with(b"\xff\xfe") || skill_md.starts_with(b"\xfe\xff") {
        return Err(Unusable::Utf16);
    }
    let text = String::from_utf8_lossy(skill_md);
    let value = yaml::parse(between_fences(text.strip_prefix('\u{feff}').unwrap_or(&text))?).map_err(|error| {
        let message = error.to_string();
        // The parser counts lines from after the opening fence, so its own position would mislead.
        let reason = clip(message.split(" at line ").next().unwrap_or_default(), 200);
        Unusable::Yaml { reason, line: error.location().map_or(1, |location| location.line() as u32 + 1) }
    })?;
    let fields = if let Value::Object(fields) = value { fields } else { Map::new() };
    let text_of = |key| {
        let text = fields.get(key).and_then(Value::as_str).filter(|text| !text.trim().is_empty());
        text.map(str::to_owned).ok_or(Unusable::Lacks(key))
    };
    Ok(Frontmatter { name: text_of("name")?, description: text_of("description")?, fields })
}

/// Fences are whole lines, so that `---` inside a value closes nothing.
fn between_fences(text: &str) -> Result<&str, Unusable> {
    let is_fence = |line: &str| line.trim_end() == "---";
    let (_, rest) = text.split_once('\n').filter(|(first, _)| is_fence(first)).ok_or_else(|| {
        Unusable::Missing(text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default().to_owned())
    })?;
    let length: usize = rest.split_inclusive('\n').take_while(|line| !is_fence(line)).map(str::len).sum();
    if length == rest.len() { Err(Unusable::Unclosed) } else { Ok(&rest[..length]) }
}

impl Unusable {
    /// `name` and `description` are the listing's, from which the fix is written.
    pub(super) fn finding(&self, name: &str, description: &str) -> Finding {
        let description = Value::from(clip(description, 1024));
        let name = clip(name, 64);
        let is_text_unquoted = yaml::parse(&name).is_ok_and(|read| read == *name);
        let name = if is_text_unquoted { name } else { Value::from(name).to_string() };
        let lines = format!("name: {name}\ndescription: {description}");
        match self {
            Self::Utf16 => FRONTMATTER_MISSING
                .finding("SKILL.md is saved as UTF-16, so clients find no frontmatter in it.")
                .on_line(1)
                .with_fix("Save it as UTF-8, then update its digest, if it has one."),
            Self::Missing(first) if first == "---" => {
                FRONTMATTER_MISSING.finding("Something stands before the opening --- of SKILL.md.").on_line(1).with_fix(
                    "Remove the blank lines or spaces, so that the file starts with ---. Then update its digest, if it has one.",
                )
            }
            Self::Missing(first) => FRONTMATTER_MISSING
                .finding(format!("SKILL.md must start with a --- line, but starts with {}.", quote(first)))
                .expecting("---")
                .but_found(first)
                .on_line(1)
                .with_fix(format!("Start the file with these lines, then update its digest, if it has one:\n---\n{lines}\n---")),
            Self::Unclosed => FRONTMATTER_INVALID
                .finding("The frontmatter of SKILL.md is never closed.")
                .on_line(1)
                .with_fix("Add a line with only --- after the last key."),
            Self::Yaml { reason, line } => {
                FRONTMATTER_INVALID.finding(format!("SKILL.md has invalid YAML on line {line}: {reason}.")).on_line(*line)
            }
            Self::Lacks(key) => FRONTMATTER_INVALID
                .finding(format!("The frontmatter of SKILL.md has no `{key}` that is text."))
                .expecting(key)
                .on_line(1)
                .with_fix(format!("Give it both keys, then update its digest, if it has one:\n{lines}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn description(yaml: &str) -> Result<String, Unusable> {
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
        assert!(matches!(description("description: Use when: asked"), Err(Unusable::Yaml { line: 3, .. })));
        assert!(matches!(description("description: d\nname: b"), Err(Unusable::Yaml { line: 4, .. })));
    }

    #[test]
    fn aliases_may_not_run_away() {
        let levels = (1..30).map(|level| format!("k{level}: &k{level} [*k{0}, *k{0}, *k{0}]\n", level - 1));
        let yaml = format!("description: d\nk0: &k0 x\n{}", levels.collect::<String>());
        assert!(matches!(description(&yaml), Err(Unusable::Yaml { .. })));
        let wide = format!("description: &d {}\nk: [{}]", "d".repeat(1000), "*d, ".repeat(2000));
        assert!(matches!(description(&wide), Err(Unusable::Yaml { .. })));
    }

    #[test]
    fn each_way_of_lacking_frontmatter_is_told_apart() {
        let problem = |text: &str| read(text.as_bytes()).unwrap_err();
        assert_eq!(problem("# Title\n"), Unusable::Missing("# Title".into()));
        assert_eq!(problem("\n---\nname: a\n---\n"), Unusable::Missing("---".into()));
        assert_eq!(problem("---\nname: a\n"), Unusable::Unclosed);
        assert_eq!(read(b"\xff\xfe-\0-\0-\0").unwrap_err(), Unusable::Utf16);
        assert_eq!(problem("---\n---\n"), Unusable::Lacks("name"));
        assert_eq!(problem("---\r\nname: a\r\ndescription: 12\r\n---"), Unusable::Lacks("description"));
    }

    #[test]
    fn the_frontmatter_in_a_fix_can_be_pasted() {
        for name in ["knots", "2048", "null"] {
            let fix = Unusable::Missing("# Title".into()).finding(name, "Use when: asked").fix;
            assert_eq!(read(fix.split_once('\n').unwrap().1.as_bytes()).unwrap().name, name);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn any_quoted_description_comes_back(text in "[a-z][a-z:#'\"\\\\é🦀\n -]{0,30}") {
            prop_assert_eq!(description(&format!("description: {}", Value::from(&*text))), Ok(text));
        }
    }
}

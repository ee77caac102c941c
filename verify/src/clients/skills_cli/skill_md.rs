//! How it reads frontmatter, which is stricter than the format in some ways and looser in others.

use serde_json::Value;

use crate::clients::model::{Verdict, rejects, uncertain};
use crate::model::Body;
use crate::rules::cache::FileCache;
use crate::rules::frontmatter::{plain_word, text_of};
use crate::rules::yaml::{self, YamlFault};

/// Its YAML library gives up at about this many uses of one anchor, by a count that we do not copy.
const MAX_ALIASES: usize = 100;

/// `None` if it takes this SKILL.md.
pub(super) fn objection(skill_md: &Body, cache: &FileCache) -> Option<Verdict> {
    cache.get(skill_md.sha256, "skills-cli", || find_objection(&skill_md.bytes))
}

fn find_objection(skill_md: &[u8]) -> Option<Verdict> {
    let text = text_of(skill_md);
    // It drops one byte order mark when it decodes the file, and allows another.
    let Some(yaml) = between_fences(text.strip_prefix('\u{feff}').unwrap_or(&text)) else {
        let fix = "Remove the spaces after the --- on line 1 of SKILL.md.";
        return Some(
            rejects("It finds no frontmatter unless the first line is exactly ---, and another follows.").with_fix(fix),
        );
    };
    let fields = match parse(yaml) {
        Ok(fields) => fields,
        Err((YamlFault::Runaway, _)) => {
            return Some(rejects("It refuses frontmatter whose aliases expand without bound."));
        }
        Err(_) if yaml.contains("!!") => return Some(uncertain("It lets some tags pass that do not fit their value.")),
        Err((_, line)) => {
            let reason = format!("It needs strictly valid YAML, which line {} of SKILL.md is not.", line + 1);
            return Some(
                rejects(reason).with_fix("Put the value on one line, or indent every line that continues it."),
            );
        }
    };
    if let Some(key) = ["name", "description"].into_iter().find(|key| !is_text(&fields[key], plain_word(yaml, key))) {
        let fix = format!(
            "Write `{key}` at the top level of the frontmatter, in quotes, before any line that starts with ---."
        );
        return Some(rejects(format!("It finds no `{key}` that is text in the frontmatter.")).with_fix(fix));
    }
    if fields["metadata"]["internal"] == Value::Bool(true) {
        let fix = "Remove `internal: true` from `metadata`, unless the skill is meant to be hidden.";
        return Some(rejects("It hides a skill with metadata.internal: true.").with_fix(fix));
    }
    let aliases = yaml.split(|c: char| c.is_whitespace() || "[{,".contains(c)).filter(|word| word.starts_with('*'));
    (yaml.contains('&') && aliases.count() >= MAX_ALIASES / 5)
        .then(|| uncertain("It limits how often an anchor is used, and this frontmatter has many aliases."))
}

/// It allows two things that YAML does not: control characters, and a closing bracket that is not indented.
fn parse(yaml: &str) -> Result<Value, (YamlFault, u32)> {
    let is_odd = |c: char| c.is_control() && !matches!(c, '\t' | '\n') || c == '\u{feff}';
    let yaml = yaml.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace(is_odd, "\u{fffd}");
    yaml::parse_strictly(&yaml).or_else(|error| {
        let indent = |line: &str| {
            if matches!(line.split_whitespace().next(), Some("]" | "}")) { format!(" {line}") } else { line.to_owned() }
        };
        yaml::parse_strictly(&String::from_iter(yaml.split_inclusive('\n').map(indent))).map_err(|_| error)
    })
}

/// Its numbers are those of YAML 1.2's core schema, and our parser's differ a little. `word` is the value as written.
fn is_text(value: &Value, word: Option<&str>) -> bool {
    let unsigned = word.unwrap_or_default().trim_start_matches(['+', '-']);
    match value {
        Value::String(_) => {
            ![".inf", ".Inf", ".INF"].contains(&unsigned) && !matches!(word, Some(".nan" | ".NaN" | ".NAN"))
        }
        Value::Number(_) => {
            let has_base = unsigned.starts_with('0') && unsigned[1..].starts_with(['b', 'B', 'o', 'O', 'x', 'X']);
            has_base && !word.is_some_and(|word| word.starts_with("0o") || word.starts_with("0x"))
        }
        _ => false,
    }
}

/// The opening fence is a whole line, but any line that starts with `---` closes the frontmatter.
fn between_fences(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("---\n").or_else(|| text.strip_prefix("---\r\n"))?;
    let (yaml, _) = rest.split_once("\n---")?;
    Some(yaml.strip_suffix('\r').unwrap_or(yaml))
}

//! The skill format's own rules for each field.

use serde_json::Value;

use super::read::Frontmatter;
use super::written::{KeyValue, pairs, quoted, top_level};
use crate::model::Finding;
use crate::rules::name::{MAX_DESCRIPTION, description_problem, name_problem, nearest_name};
use crate::rules::registry::FRONTMATTER_RULE;
use crate::rules::wording::{quote, some_of};

const MAX_COMPATIBILITY: usize = 500;

/// What is wrong with a field, and the fix.
type Violation = Option<(String, String)>;

/// One finding for each field that breaks a rule. `yaml` is the text that `frontmatter` was read from.
pub(crate) fn broken_rules(frontmatter: &Frontmatter, yaml: &str, listed_name: &str) -> Vec<Finding> {
    let pairs = pairs(yaml);
    let pair = |key| top_level(&pairs, key);
    let field = |key| frontmatter.fields.get(key);
    let breaches = [
        ("name", name(&frontmatter.name, listed_name, pair("name"))),
        ("description", description(&frontmatter.description)),
        ("compatibility", field("compatibility").and_then(|value| compatibility(value, pair("compatibility")))),
        ("metadata", field("metadata").and_then(|value| metadata(value, &pairs))),
        ("allowed-tools", field("allowed-tools").and_then(|value| allowed_tools(value, pair("allowed-tools")))),
    ];
    let finding = |(key, breach): (&'static str, Violation)| {
        let (problem, fix) = breach?;
        let finding = FRONTMATTER_RULE.finding(format!("The `{key}` in SKILL.md {problem}.")).but_found(key);
        Some(finding.on_line(pair(key).map_or(1, |pair| pair.line)).with_fix(fix))
    };
    breaches.into_iter().filter_map(finding).collect()
}

pub(super) fn kind_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "empty",
        Value::Bool(_) => "true or false",
        Value::Number(_) => "a number",
        Value::String(_) => "text",
        Value::Array(_) => "a list",
        Value::Object(_) => "a mapping",
    }
}

fn joined(items: &[Value], separator: &str) -> String {
    let plain = |item: &Value| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
    Vec::from_iter(items.iter().map(plain)).join(separator)
}

/// Advice to give `key` this text. A value that starts below its key has lines that `pair` may not count.
fn write_instead(key: &str, text: &str, pair: Option<&KeyValue>) -> String {
    match pair.filter(|pair| !pair.lines[0].trim().is_empty()) {
        Some(pair) => pair.replacement(&quoted(text)),
        None => {
            format!(
                "Replace the key and the lines under it with this:\n{key}: {}",
                quoted(&crate::rules::clip(text, 2000))
            )
        }
    }
}

fn name(name: &str, listed: &str, pair: Option<&KeyValue>) -> Violation {
    let problem = name_problem(name)?;
    let right = Some(listed.to_owned()).filter(|listed| name_problem(listed).is_none()).or_else(|| nearest_name(name));
    let fix = right.map_or("Give it a name of a-z, 0-9 and -.".to_owned(), |right| write_instead("name", &right, pair));
    Some((format!("is {}, which {problem}", quote(name)), fix))
}

fn description(description: &str) -> Violation {
    // The line break that ends a `>` or `|` block is not the author's.
    let problem = description_problem(description.trim())?;
    Some((problem, format!("Shorten it to {MAX_DESCRIPTION} characters, and move the rest into the body.")))
}

fn compatibility(value: &Value, pair: Option<&KeyValue>) -> Violation {
    let not_text = |text: &str| {
        Some((format!("must be text, but is {}", kind_of(value)), write_instead("compatibility", text, pair)))
    };
    let length = match value {
        Value::String(text) => text.trim().chars().count(),
        Value::Null => 0,
        Value::Array(items) => return not_text(&joined(items, ", ")),
        _ => return not_text(&pair.map_or_else(|| value.to_string(), KeyValue::literal)),
    };
    match length {
        0 => Some(("is empty".to_owned(), "Remove the key, or say what the skill needs.".to_owned())),
        1..=MAX_COMPATIBILITY => None,
        _ => Some((
            format!("has {length} characters, and may have {MAX_COMPATIBILITY}"),
            format!("Shorten it to {MAX_COMPATIBILITY} characters, and move the rest into the body."),
        )),
    }
}

fn metadata(value: &Value, pairs: &[KeyValue]) -> Violation {
    let members = match value {
        Value::Null => return None,
        Value::Object(members) => members,
        _ => {
            let fix = "Write it as indented `key: \"value\"` lines, or remove it.".to_owned();
            return Some((format!("must be a mapping, but is {}", kind_of(value)), fix));
        }
    };
    // npm `skills` hides a skill only for a bare `internal: true`, so quoting it would put the skill on show.
    let is_switch = |key: &str, value: &Value| key == "internal" && value.is_boolean();
    let wrong = Vec::from_iter(members.iter().filter(|(key, value)| !value.is_string() && !is_switch(key, value)));
    let described = Vec::from_iter(wrong.iter().map(|(key, value)| format!("{} is {}", quote(key), kind_of(value))));
    let below = pairs.split(|pair| pair.key == "metadata").nth(1).unwrap_or_default();
    let below = below.split(|pair| pair.indent.is_empty()).next().unwrap_or_default();
    let replacement = |(key, value): &(&String, &Value)| {
        let pair = top_level(below, key).filter(|pair| !pair.lines[0].trim().is_empty())?;
        let literal = pair.literal();
        let text = match value {
            Value::Array(items) => joined(items, ", "),
            _ => literal.split(" #").next()?.trim_end().to_owned(),
        };
        Some(pair.replacement(&quoted(&text)))
    };
    let replacements: Option<Vec<_>> = wrong.iter().take(10).rev().map(replacement).collect();
    let general = "Make each value one text in quotes. Join a list with commas, and give nested keys flat names.";
    let fix = replacements.map_or(general.to_owned(), |replacements| replacements.join("\n"));
    (!wrong.is_empty()).then(|| (format!("may hold only text, but {}", some_of(&described)), fix))
}

fn allowed_tools(value: &Value, pair: Option<&KeyValue>) -> Violation {
    let fix = match value {
        Value::String(_) | Value::Null => return None,
        Value::Array(tools) if tools.is_empty() => "Remove the key.".to_owned(),
        Value::Array(tools) => write_instead("allowed-tools", &joined(tools, " "), pair),
        _ => "Write the tools' names on one line, with spaces between them.".to_owned(),
    };
    Some((format!("must be one text with spaces between the tools, but is {}", kind_of(value)), fix))
}

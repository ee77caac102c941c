//! Values that are valid YAML, but not for what their author typed.

use serde_json::Value;

use super::written::{KeyValue, pairs, quoted};
use crate::model::Finding;
use crate::rules::registry::FRONTMATTER_MISREAD;
use crate::rules::wording::quote;
use crate::rules::yaml;

const MAX_FINDINGS: usize = 5;
/// No sentence ends in one of these, so a `#` after one starts no comment.
const UNFINISHED: [&str; 14] =
    ["a", "an", "the", "and", "or", "of", "by", "with", "to", "as", "for", "in", "per", "use"];

/// `listed` is the description that the index or listing gives, which may show what was meant.
pub(crate) fn misread_values(yaml: &str, listed: &str) -> Vec<Finding> {
    let finding = |pair: &KeyValue| {
        let how = misreading(pair, listed)?;
        let finding =
            FRONTMATTER_MISREAD.finding(format!("The `{}` in SKILL.md is not in quotes, so {how}.", pair.key));
        Some(finding.but_found(pair.key).on_line(pair.line).with_fix(pair.replacement(&quoted(&pair.literal()))))
    };
    pairs(yaml).iter().filter(|pair| pair.key.len() <= 100).filter_map(finding).take(MAX_FINDINGS).collect()
}

/// Whether `read` is `whole` up to a `#`, as YAML cuts a value that is not in quotes.
pub(crate) fn is_cut_at_hash(read: &str, whole: &str) -> bool {
    let rest = whole.trim().strip_prefix(read.trim());
    rest.is_some_and(|rest| rest.starts_with([' ', '\t']) && rest.trim_start().starts_with('#'))
}

fn misreading(pair: &KeyValue, listed: &str) -> Option<String> {
    let literal = pair.literal();
    let first = literal.chars().next().filter(|first| !"\"'|>".contains(*first))?;
    let read = yaml::parse(&pair.source()).ok()?.get_mut(pair.key)?.take();
    // The format has a rule for the type of these, which reports them.
    let has_rule = matches!(pair.key, "compatibility" | "allowed-tools") || !pair.indent.is_empty();
    match read {
        Value::String(read) if is_cut_at_hash(&read, &literal) && !is_comment(pair, &read, &literal, listed) => {
            Some(format!("YAML takes {} for a comment, and drops it", quote(literal[read.len()..].trim())))
        }
        Value::String(read) if pair.takes_text() && "&!".contains(first) && !literal.starts_with("!!") => {
            let word = literal.strip_suffix(read.as_str())?.trim();
            // One word after an anchor is a value to share, not a sentence that lost its start.
            (first == '!' || word.len() > 1 && read.contains(' ') && word[1..].starts_with(char::is_uppercase))
                .then(|| format!("YAML takes {} for a label, and drops it", quote(word)))
        }
        _ if has_rule => None,
        Value::Null if is_colour(&literal) => Some(format!("YAML takes {} for a comment", quote(&literal))),
        Value::Array(_) if pair.takes_text() && first == '[' => {
            Some(format!("YAML reads {} as a list", quote(&literal)))
        }
        Value::Object(_) if pair.takes_text() && first == '{' || literal.starts_with("{{") => {
            Some(format!("YAML reads {} as a mapping", quote(&literal)))
        }
        Value::Number(number) if pair.key == "version" && loses_a_zero(&literal) => {
            Some(format!("YAML reads {} as the number {number}", quote(&literal)))
        }
        _ => None,
    }
}

/// Whether what follows `read` was meant as a comment.
fn is_comment(pair: &KeyValue, read: &str, literal: &str, listed: &str) -> bool {
    let dropped = &literal[read.len()..];
    let last_word = read.rsplit(' ').next().unwrap_or_default().to_lowercase();
    let after_hash = &dropped.trim_start()[1..];
    if pair.key == "description" && is_cut_at_hash(read, listed) {
        return false;
    }
    let is_on_its_own_line = pair.lines.iter().skip(1).any(|line| line.trim() == dropped.trim());
    let is_prose = pair.key == "description" || read.contains(' ');
    let is_tag = after_hash.starts_with(char::is_alphanumeric) && !after_hash.starts_with("TODO");
    let is_number = after_hash.starts_with(|c: char| c.is_ascii_digit());
    pair.key == "name"
        || is_on_its_own_line
        || !(is_number || is_prose && (is_tag || UNFINISHED.contains(&&*last_word)))
}

fn is_colour(text: &str) -> bool {
    text.strip_prefix('#')
        .is_some_and(|hex| matches!(hex.len(), 3 | 6 | 8) && hex.bytes().all(|b| b.is_ascii_hexdigit()))
}

/// `1.10` becomes 1.1, which is another version. `1.0` stays the same one.
fn loses_a_zero(text: &str) -> bool {
    text.split_once('.')
        .is_some_and(|(_, minor)| minor.ends_with('0') && minor.parse::<u32>().is_ok_and(|minor| minor > 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_misread_only_where_its_author_plainly_meant_text() {
        for (yaml, is_misread) in [
            ("description: Tides for berth #4. Use before sailing.", true),
            ("description: Posts to #general.", true),
            ("description: Counts the # of tides.", true),
            ("description: !Urgent tides", true),
            ("metadata:\n  note: see issue #12", true),
            ("argument-hint: [port, date]", true),
            ("owner: {{ team }}", true),
            ("color: #0af", true),
            ("version: 1.10", true),
            ("description: Tides in C# and F#.", false),
            ("description: Tides. # Keep this short.", false),
            ("description: Tides.\n  #old: text", false),
            ("description: \"Berth #4\" # quoted", false),
            ("description: >\n  Berth #4", false),
            ("description: &text Shared words", false),
            ("name: tides #required", false),
            ("license: MIT #spdx", false),
            ("tags: [port, date]", false),
            ("metadata: # ours\n  a: b", false),
            ("version: 1.0", false),
        ] {
            assert_eq!(!misread_values(yaml, "").is_empty(), is_misread, "{yaml}");
        }
        assert_eq!(misread_values("description: Tides # and more", "Tides # and more").len(), 1);
    }
}

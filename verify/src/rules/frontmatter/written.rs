//! Frontmatter as its author typed it, line by line, whether or not it is valid YAML.

use serde_json::Value;

/// Keys whose value is text, whatever it looks like. The last few are not the format's, but agents read them.
const TEXT_KEYS: [&str; 9] = [
    "name",
    "description",
    "license",
    "compatibility",
    "argument-hint",
    "when_to_use",
    "when-to-use",
    "title",
    "summary",
];
/// Advice quotes a value whole, so a longer one gets general advice.
const MAX_QUOTED_BYTES: usize = 5000;
/// Advice is worked out for this many keys. Real frontmatter has a dozen.
const MAX_PAIRS: usize = 200;

/// One `key: value`, with the lines that continue it.
#[derive(Debug)]
pub(super) struct KeyValue<'a> {
    pub(super) indent: &'a str,
    pub(super) key: &'a str,
    /// What follows the colon, and then each further line.
    pub(super) lines: Vec<&'a str>,
    /// In SKILL.md, from 1.
    pub(super) line: u32,
}

pub(super) fn pairs(yaml: &str) -> Vec<KeyValue<'_>> {
    let mut pairs = Vec::new();
    let mut lines = yaml.lines().zip(2..).peekable();
    while let Some((text, line)) = lines.next().filter(|_| pairs.len() < MAX_PAIRS) {
        let Some(mut pair) = KeyValue::starting(text, line) else { continue };
        let is_deeper = |text: &str| text.trim().is_empty() || indent_of(text).len() > pair.indent.len();
        // Under any other key with nothing after its colon, deeper lines are pairs of their own.
        if pair.takes_text() || !pair.lines[0].trim_start().starts_with(['#', '&']) && !pair.lines[0].trim().is_empty()
        {
            while let Some((text, _)) = lines.next_if(|(text, _)| is_deeper(text)) {
                pair.lines.push(text);
            }
            pair.lines.truncate(pair.lines.iter().rposition(|text| !text.trim().is_empty()).unwrap_or(0) + 1);
        }
        pairs.push(pair);
    }
    pairs
}

pub(super) fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The pair of a top-level key.
pub(super) fn top_level<'p, 'a>(pairs: &'p [KeyValue<'a>], key: &str) -> Option<&'p KeyValue<'a>> {
    let top = pairs.first()?.indent;
    pairs.iter().find(|pair| pair.indent == top && pair.key == key)
}

/// A top-level key's value as it is written, if that is one word.
pub(crate) fn plain_word<'a>(yaml: &'a str, key: &str) -> Option<&'a str> {
    let pairs = pairs(yaml);
    let mut words = top_level(&pairs, key)?.lines.iter().flat_map(|line| line.split_whitespace());
    words.next().filter(|_| words.next().is_none_or(|next| next.starts_with('#')))
}

/// `text` as a YAML string that every parser reads back unchanged.
pub(super) fn quoted(text: &str) -> String {
    let escape = |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    Value::from(text).to_string().chars().map(escape).collect()
}

impl<'a> KeyValue<'a> {
    fn starting(text: &'a str, line: u32) -> Option<Self> {
        let indent = indent_of(text);
        let (key, value) = text[indent.len()..].split_once(':')?;
        let key = key.trim_end();
        let is_key = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
        let pair = Self { indent, key, lines: vec![value], line };
        // `name:tides` lacks its space, and `https://` is no key.
        (is_key && (pair.has_space() || pair.takes_text())).then_some(pair)
    }

    pub(super) fn takes_text(&self) -> bool {
        self.indent.is_empty() && TEXT_KEYS.contains(&self.key)
    }

    pub(super) fn has_space(&self) -> bool {
        self.lines[0].is_empty() || self.lines[0].starts_with([' ', '\t'])
    }

    /// The pair as a document of its own.
    pub(super) fn source(&self) -> String {
        format!("{}{}:{}\n", self.indent, self.key, self.lines.join("\n"))
    }

    /// The value on one line, with every character taken literally.
    pub(super) fn literal(&self) -> String {
        Vec::from_iter(self.lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty())).join(" ")
    }

    /// The text that the author most likely meant: without a `>` or `|` before it, or quotes around it.
    pub(super) fn meant(&self) -> String {
        let literal = self.literal();
        let marks = [">- ", "|- ", "> ", "| "];
        let text = marks.iter().find_map(|mark| literal.strip_prefix(mark)).unwrap_or(&literal);
        let Some(mark) = text.chars().next().filter(|c| matches!(c, '"' | '\'')) else { return text.to_owned() };
        let Some((first, after)) = text[1..].split_once(mark) else { return text[1..].to_owned() };
        // In `"high" or "low"` the first quote closes a word, so the outer two are no pair.
        let closes_a_word = !first.ends_with([' ', '(', '\\']) && after.starts_with([' ', ',', ':', '.']);
        match text[1..].strip_suffix(mark).filter(|_| !closes_a_word) {
            Some(inner) => inner.replace("\\\"", "\""),
            None => text.to_owned(),
        }
    }

    /// Advice to write `value` in place of this pair's. The new line stands alone, so that it can be copied.
    pub(super) fn replacement(&self, value: &str) -> String {
        let lines = match self.lines.len() as u32 {
            1 => format!("line {}", self.line),
            count => format!("lines {} to {}", self.line, self.line + count - 1),
        };
        if value.len() > MAX_QUOTED_BYTES {
            return format!("Put the value on {lines} in double quotes, with a \\ before each \" and \\ in it.");
        }
        format!("Replace {lines} of SKILL.md with this:\n{}{}: {value}", self.indent.replace('\t', "  "), self.key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_has_the_lines_that_continue_it() {
        let found = pairs("description:\n  Use when: asked\n\nmetadata:\n  a: |\n    b: c\n  d: e\nhttps://x.test\n");
        let found = Vec::from_iter(found.iter().map(|pair| format!("{} {}={}", pair.line, pair.key, pair.literal())));
        assert_eq!(found, ["2 description=Use when: asked", "5 metadata=", "6 a=| b: c", "8 d=e"]);
    }

    #[test]
    fn only_quotes_that_wrap_the_whole_value_are_dropped() {
        for (written, meant) in [
            (r#""Say "hi" first""#, r#"Say "hi" first"#),
            (r#""high" or "low""#, r#""high" or "low""#),
            ("'It's here'", "It's here"),
            (r#""Never closed"#, "Never closed"),
            (r#""C:\Users""#, r"C:\Users"),
            ("> On the same line", "On the same line"),
        ] {
            assert_eq!(pairs(&format!("description: {written}"))[0].meant(), meant);
        }
    }
}

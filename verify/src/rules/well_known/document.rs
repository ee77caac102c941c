//! Reads an index loosely, so that one report can list every fault.

use super::json::{Json, Object};
use super::recognition::{SCHEMA, is_gzipped_index, is_index, looks_like_an_index, misplaced_index};
use super::syntax::syntax_fault;
use crate::model::{Finding, Format, Source};
use crate::rules::registry::{INDEX_NOT_JSON, INDEX_SHAPE};
use crate::rules::wording::{clip, some_of};

pub(super) const OTHER_DIGEST_KEYS: [&str; 4] = ["sha256", "hash", "checksum", "integrity"];
/// What publishers write instead of each field.
const MISSPELLINGS: [(&str, &[&str]); 3] =
    [("digest", &OTHER_DIGEST_KEYS), ("url", &["href", "uri", "path", "location"]), ("name", &["id", "slug"])];

pub(crate) struct Entry<'a> {
    pub(super) json: Json<'a>,
    /// Empty if it is no object.
    pub(crate) fields: Object<'a>,
}

impl Entry<'_> {
    pub(crate) fn text(&self, key: &str) -> Option<String> {
        self.fields.get(key)?.text()
    }

    /// Whether it has this key, even with null for its value.
    pub(crate) fn has(&self, key: &str) -> bool {
        self.json.has(key)
    }

    /// `files`, if it is an array of nothing but strings.
    pub(crate) fn paths(&self) -> Option<Vec<String>> {
        self.fields.get("files")?.array()?.into_iter().map(Json::text).collect()
    }

    /// The field that seems to have been meant as `key`.
    pub(super) fn misspelling(&self, key: &str) -> Option<&str> {
        let known = MISSPELLINGS.iter().find(|(right, _)| *right == key).map_or(&[][..], |(_, wrong)| wrong);
        let is_meant = |other: &&str| *other != key && (other.eq_ignore_ascii_case(key) || known.contains(other));
        self.fields.keys().map(String::as_str).find(is_meant)
    }

    /// The text of `key`, or of the field that was meant as it.
    pub(super) fn text_meant_as(&self, key: &str) -> Option<String> {
        self.text(key).or_else(|| self.text(self.misspelling(key)?))
    }
}

pub(crate) struct Document<'a> {
    body: &'a [u8],
    line_breaks: Vec<usize>,
    pub(crate) top: Object<'a>,
    /// `top` leaves out a null, which not every client takes for no `$schema`.
    pub(crate) has_null_schema: bool,
    pub(crate) format: Format,
    /// Up to our limit.
    pub(crate) entries: Vec<Entry<'a>>,
    pub(super) listed: usize,
}

/// `None` for a page, or some other answer that a site gives at every path. The error is for what is meant as an
/// index, but has nothing to examine.
pub(super) fn read(body: &[u8], source: Source, max_entries: usize) -> Option<Result<Document<'_>, Box<Finding>>> {
    let body = body.strip_prefix(b"\xef\xbb\xbf").unwrap_or(body);
    let root = match serde_json::from_slice(body) {
        Ok(root) => Json(root),
        Err(error) if looks_like_an_index(body) => return Some(Err(not_json(body, &error).into())),
        Err(_) if is_gzipped_index(body) => {
            let finding =
                INDEX_NOT_JSON.finding("The index is gzipped, but comes with no Content-Encoding.").on_line(1);
            return Some(Err(finding.with_fix("Send `Content-Encoding: gzip`, or the plain file.").into()));
        }
        Err(_) => return None,
    };
    let misshapen = |message: String| Some(Err(INDEX_SHAPE.finding(message).on_line(1).into()));
    let Some(top) = root.object().filter(is_index) else {
        return misshapen(misplaced_index(root)?);
    };
    let Some(skills) = top.get("skills") else {
        return misshapen(format!("The index has no `skills`, only {}.", some_of(&Vec::from_iter(top.keys()))));
    };
    let Some(items) = skills.array() else {
        return misshapen(format!("`skills` must be an array, but is {}.", skills.kind()));
    };
    let entries = items.iter().take(max_entries).map(|&json| Entry { json, fields: json.object().unwrap_or_default() });
    let entries = Vec::from_iter(entries);
    let line_breaks = body.iter().enumerate().filter(|(_, byte)| **byte == b'\n').map(|(at, _)| at).collect();
    let format = format_of(&top, &entries, source);
    let has_null_schema = !top.contains_key("$schema") && root.has("$schema");
    Some(Ok(Document { body, line_breaks, top, has_null_schema, format, entries, listed: items.len() }))
}

/// The document gives the format, not the path.
fn format_of(top: &Object, entries: &[Entry], source: Source) -> Format {
    let any_has = |key| entries.iter().any(|entry| entry.fields.contains_key(key));
    let files = || entries.iter().filter_map(|entry| entry.fields.get("files")?.array()).flatten();
    match top.get("$schema").map(|schema| schema.shown()) {
        // With an unknown `$schema`, infer the format from the entries, or every field would be reported as wrong.
        Some(schema) if schema == SCHEMA || any_has("url") || !any_has("files") => Format::Current,
        _ if files().any(|file| file.source().starts_with('{')) => Format::FebruaryDraft,
        _ if source == Source::Skills || any_has("files") => Format::Legacy,
        _ => Format::Current,
    }
}

fn not_json(body: &[u8], error: &serde_json::Error) -> Finding {
    if body.starts_with(b"\xff\xfe") || body.starts_with(b"\xfe\xff") {
        return INDEX_NOT_JSON.finding("The index is saved as UTF-16, and JSON must be UTF-8.").on_line(1);
    }
    let line = body.split(|byte| *byte == b'\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let near = &line[error.column().saturating_sub(60).min(line.len())..];
    let (what, fix) = syntax_fault(body, error);
    INDEX_NOT_JSON
        .finding(format!("The index is not valid JSON: line {} {what}.", error.line()))
        .but_found(&clip(String::from_utf8_lossy(near).trim(), 100))
        .on_line(error.line() as u32)
        .with_fix(format!("{fix} Better, have a JSON serialiser write the file."))
}

impl Document<'_> {
    pub(super) fn line_of(&self, json: Json) -> u32 {
        let offset = json.source().as_ptr().addr() - self.body.as_ptr().addr();
        self.line_breaks.partition_point(|at| *at < offset) as u32 + 1
    }

    pub(crate) fn is_read_whole(&self) -> bool {
        self.listed == self.entries.len()
    }

    pub(crate) fn has_known_schema(&self) -> bool {
        self.top.get("$schema").and_then(|schema| schema.text()).as_deref() == Some(SCHEMA)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn outcome(body: impl AsRef<[u8]>, source: Source) -> String {
        match read(body.as_ref(), source, 10) {
            None => "no index".to_owned(),
            Some(Err(finding)) => format!("{} line {}", finding.code, finding.line.unwrap()),
            Some(Ok(document)) => document.format.to_string(),
        }
    }

    #[test]
    fn only_what_is_meant_as_an_index_can_be_a_broken_one() {
        for (body, expected) in [
            ("", "no index"),
            (r#"{"message": "no skills here"}"#, "no index"),
            (r#"[{"name": "Lamp", "url": "/lamp"}]"#, "no index"),
            (r#"{"protocolVersion": "0.3", "skills": [{"id": "a"}]}"#, "no index"),
            (r#"<script>{"skills": []}</script>"#, "no index"),
            (r#"{"protocol_version": "0.3", "skills": [{"id": "a", "description": "b"}]}"#, "no index"),
            (r#"{"name": "A portfolio", "skills": ["Rust", {"name": "SQL", "level": 4}]}"#, "no index"),
            (r#"{"name": "A portfolio", "skills": {"backend": ["Rust"]}}"#, "no index"),
            (r#"{"protocolVersion": "1", "skills": [{"name": "a", "digest": "b"}]}"#, "v0.2.0"),
            (r#"{"skills": ["knots"]}"#, "v0.2.0"),
            (r#"[{"type": "skill-md"}]"#, "index-shape line 1"),
            ("{not json}", "no index"),
            ("{\n\"skills\": [\n{},\n]}", "index-not-json line 4"),
            ("// generated\n{skills: []}", "index-not-json line 1"),
            (r#"[{"name": "a", "url": "a/SKILL.md"}]"#, "index-shape line 1"),
            (r#"{"$schema": "agentskills", "items": []}"#, "index-shape line 1"),
            (r#"{"skills": [{"description": "cut \ud83d", "n": 1e999}]}"#, "v0.2.0"),
        ] {
            assert_eq!(outcome(body, Source::AgentSkills), expected, "{body}");
        }
        let utf16 = Vec::from_iter("\u{feff}{\"skills\": []}".encode_utf16().flat_map(u16::to_le_bytes));
        assert_eq!(outcome(utf16, Source::AgentSkills), "index-not-json line 1");
    }

    #[test]
    fn an_index_is_recognised_under_what_a_build_put_around_it() {
        let index = format!(r#"{{"$schema": "{SCHEMA}", "skills": []}}"#);
        for (body, expected) in [
            (format!("<br />\n<b>Warning</b>: undefined index\n{index}").into_bytes(), "index-not-json line 1"),
            (format!("---\nlayout: null\n---\n{index}\n").into(), "index-not-json line 1"),
            (format!("<<<<<<< HEAD\n{index}\n=======\n>>>>>>> next").into(), "index-not-json line 1"),
            (testsite::archive::gzip(index.as_bytes()), "index-not-json line 1"),
            (serde_json::Value::from(&*index).to_string().into(), "index-shape line 1"),
            (format!(r#"{{"data": {index}}}"#).into(), "index-shape line 1"),
            (format!("<html><pre>{index}</pre></html>").into(), "no index"),
        ] {
            assert_eq!(outcome(&body, Source::AgentSkills), expected, "{}", String::from_utf8_lossy(&body));
        }
    }

    #[test]
    fn the_document_gives_the_format() {
        let known = format!(r#"{{"$schema": "{SCHEMA}", "skills": [{{"files": ["SKILL.md"]}}]}}"#);
        assert_eq!(outcome(known, Source::Skills), "v0.2.0");
        assert_eq!(outcome(r#"{"skills": [{"url": "a"}]}"#, Source::Skills), "v0.1.0");
        assert_eq!(outcome(r#"{"skills": [{"files": []}]}"#, Source::AgentSkills), "v0.1.0");
        assert_eq!(outcome(r#"{"skills": [{"files": [{}]}]}"#, Source::AgentSkills), "february-draft");
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn an_entry_knows_its_line(before in 0..5usize, between in 0..5usize, name in "\\PC{0,8}") {
            let (gap, name_json) = ("\r\n".repeat(between), serde_json::Value::from(&*name));
            let body = format!("\u{feff}{}{{\"skills\": [1,{gap}{{\"name\": {name_json}}}]}}", "\n".repeat(before));
            let Some(Ok(document)) = read(body.as_bytes(), Source::Skills, 10) else { panic!("{body}") };
            prop_assert_eq!(document.line_of(document.entries[1].json) as usize, 1 + before + between);
            prop_assert_eq!(document.entries[1].text("name"), Some(name));
        }

        #[test]
        fn a_cut_index_is_never_read_as_whole(length in 10..34usize) {
            let body = &"{\"skills\":\n[{\"name\": \"é\"},\n{}, 12]}".as_bytes()[..length];
            prop_assert!(outcome(body, Source::Skills).starts_with("index-not-json"));
        }
    }
}

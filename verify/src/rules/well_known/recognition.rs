//! Tells an index, however damaged, from whatever else a site may answer at every path.

use std::io::Read;

use super::json::{Json, Object};

pub(crate) const SCHEMA: &str = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";
/// Keys of an A2A agent card, which has `skills` too, and which some servers give for every well-known path.
const AGENT_CARD_KEYS: [&str; 3] = ["defaultinputmodes", "protocolversion", "supportedinterfaces"];

/// Whether bytes that are no JSON were meant as an index.
pub(super) fn looks_like_an_index(body: &[u8]) -> bool {
    // Without its zero bytes, UTF-16 reads as ASCII.
    let plain = Vec::from_iter(body.iter().copied().filter(|byte| (1..0xfe).contains(byte)));
    let text = String::from_utf8_lossy(&plain);
    let text = text.trim();
    let is_key =
        |(at, word): (usize, &str)| text[at + word.len()..].trim_start_matches(['"', '\'', ' ']).starts_with(':');
    if ["{", "[", "//", "/*", "<<<<<<<"].iter().any(|start| text.starts_with(start)) {
        text.match_indices("skills").any(is_key) || text.contains(SCHEMA)
    } else {
        // A script's warning or a template's header stands before the index. A page that quotes one goes on after it.
        text.ends_with('}') && text.contains(SCHEMA)
    }
}

pub(super) fn is_gzipped_index(body: &[u8]) -> bool {
    let mut start = Vec::new();
    flate2::read::GzDecoder::new(body).take(64 << 10).read_to_end(&mut start).is_ok() && looks_like_an_index(&start)
}

/// What is wrong with a document that is not the object of an index, but holds one or its entries.
pub(super) fn misplaced_index(root: Json) -> Option<String> {
    if let Some(text) = root.text() {
        return looks_like_an_index(text.as_bytes()).then(|| "The index is a string: it was encoded twice.".to_owned());
    }
    if let Some(items) = root.array() {
        return items.into_iter().any(has_marks_of_an_entry).then(|| "The index is a bare array.".to_owned());
    }
    let (key, _) =
        root.object()?.into_iter().find(|(_, inner)| inner.object().is_some_and(|inner| names_skills(&inner)))?;
    Some(format!("The index is wrapped in {}.", crate::rules::wording::quote(&key)))
}

/// Whether this object is meant as an index. Portfolios and agent cards have `skills` too.
pub(super) fn is_index(top: &Object) -> bool {
    let Some(skills) = top.get("skills").filter(|_| !names_skills(top)) else { return names_skills(top) };
    let items = skills.array().or_else(|| Some(skills.object()?.into_values().collect()));
    let any = |test: fn(Json) -> bool| items.iter().flatten().any(|item| test(*item));
    let is_agent_card = top.keys().any(|key| AGENT_CARD_KEYS.contains(&&*key.replace('_', "").to_lowercase()));
    let holds_nothing_else = top.keys().all(|key| matches!(&**key, "skills" | "version" | "$schema"));
    any(has_marks_of_an_entry)
        || !is_agent_card && (holds_nothing_else || any(is_described) || items.as_ref().is_some_and(Vec::is_empty))
}

fn names_skills(top: &Object) -> bool {
    top.get("$schema").is_some_and(|schema| schema.source().to_lowercase().contains("skill"))
}

fn has_marks_of_an_entry(item: Json) -> bool {
    let fields = item.object().unwrap_or_default();
    let has = |key: &&str| fields.contains_key(*key);
    has(&"name") && ["digest", "sha256", "files"].iter().any(has)
        || fields.get("type").is_some_and(|kind| kind.source() == "\"skill-md\"")
        || item.source().contains("SKILL.md")
}

fn is_described(item: Json) -> bool {
    item.object().is_some_and(|fields| fields.contains_key("description") || fields.contains_key("url"))
}

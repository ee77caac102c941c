//! Recognises indexes that a documentation platform generated, which are no decision of the site's owner.

use super::index::JudgedIndex;

pub(super) fn of(judged: &JudgedIndex) -> Option<&'static str> {
    let skills = || judged.entries.iter().map(|entry| &entry.examined);
    let mut metadata = skills().filter_map(|skill| skill.usable_frontmatter()?.fields.get("metadata"));
    // Other hosts send one of these two headers, so neither is enough alone.
    let has_both_headers = ["x-llms-txt", "link"].iter().all(|name| judged.index.response.header(name).is_some());
    if has_both_headers || metadata.any(|metadata| metadata.get("mintlify-proj").is_some()) {
        Some("mintlify")
    } else {
        (skills().map(|skill| &*skill.skill.name).eq(["read-the-docs"])).then_some("readme")
    }
}

//! Recognises documentation platforms. Hosting an index is one thing, and generating it without the site's owner another.

use super::index::JudgedIndex;

/// The domains of which a platform's customers make their hosts an alias.
const HOSTING_DOMAINS: [(&str, &str); 3] =
    [(".mintlify.builders", "mintlify"), (".mintlify-dns.com", "mintlify"), (".readmessl.com", "readme")];

pub(crate) fn hosting_platform(cname: &str) -> Option<&'static str> {
    HOSTING_DOMAINS.iter().find(|(domain, _)| cname.ends_with(domain)).map(|(_, platform)| *platform)
}

/// The platform that generated the index.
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

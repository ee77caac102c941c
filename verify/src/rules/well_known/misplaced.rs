//! A listed file that is missing at its address, and lies at one that its author may have meant.

use serde_json::Value;
use url::{Position, Url};

use super::artifacts::Artifacts;
use super::hosting::is_xml;
use super::listing::{ListedFile, Role};
use crate::model::{Body, Fetch, Finding, Sha256};
use crate::rules::contents::SKILL_MD;
use crate::rules::wording::clip;
use crate::rules::{Answer, answer, frontmatter};

/// Whether the host has no such file. An app shell answers with a web page, and an object store with 403.
pub(crate) fn is_absent(fetch: &Fetch) -> bool {
    match answer(fetch) {
        Answer::Missing(_) => true,
        Answer::Found(response) => response.page.is_some(),
        Answer::Unobserved(_) => fetch.response().is_some_and(|response| response.status == 403 && is_xml(response)),
    }
}

/// The other addresses of an entry's main file, the likeliest first. All are on the origin of `index`.
pub(crate) fn alternatives(file: &ListedFile, index: &Url) -> Vec<ListedFile> {
    let folder = &index.path()[..index.path().rfind('/').map_or(0, |at| at + 1)];
    let home = folder.split_once("/.well-known/").map_or("", |(home, _)| home);
    let (path, mut paths) = (file.url.path(), Vec::new());
    let (parent, name) = path.rsplit_once('/').unwrap_or_default();
    if name != SKILL_MD && name.eq_ignore_ascii_case(SKILL_MD) {
        paths.push(format!("{parent}/{SKILL_MD}"));
    }
    if file.has_own_url {
        match path.strip_prefix(folder) {
            // It was written as from the site's root, or from `.well-known`.
            Some(rest) if rest.starts_with("agent-skills/") => paths.push(format!("{home}/.well-known/{rest}")),
            Some(rest) => paths.push(format!("{home}/{rest}")),
            // Its leading slash drops the site's base path, or the index's folder.
            None => paths.extend([format!("{home}{path}"), format!("{folder}{}", &path[1..])]),
        }
    }
    let at = |path: &String| {
        let mut url = file.url.clone();
        url.set_path(path);
        let role = if file.role == Role::Archive { Role::Archive } else { Role::File(SKILL_MD.to_owned()) };
        ListedFile { url, role, ..file.clone() }
    };
    paths.iter().map(at).filter(|other| other.url != file.url && other.url.origin() == index.origin()).collect()
}

/// Where the missing `file` of the skill `name` really is. What lies there must meet the digest, or bear the name.
pub(super) fn find(
    file: &ListedFile,
    name: &str,
    index: &Url,
    Artifacts { fetched, cache, .. }: &Artifacts,
) -> Option<ListedFile> {
    let meets_digest = |body: &Body| file.digest == Some(body.sha256);
    let is_it = |body: &Body| {
        meets_digest(body) || matches!(&*frontmatter::read_cached(body, cache), Ok(own) if own.name == name)
    };
    fetched.get(file.url.as_str()).filter(|fetch| is_absent(fetch) && !fetch.body().is_some_and(meets_digest))?;
    alternatives(file, index).into_iter().find(|other| {
        matches!(fetched.get(other.url.as_str()).map(answer), Some(Answer::Found(found)) if found.body.as_ref().is_some_and(is_it))
    })
}

/// Replaces the advice of a finding that `listed` is missing. `digest` is that of the `real` file.
pub(super) fn explain(finding: Finding, listed: &ListedFile, real: &ListedFile, digest: Option<Sha256>) -> Finding {
    let why = match listed.url.as_str().eq_ignore_ascii_case(real.url.as_str()) {
        true => "paths differ by letter case",
        false => "a relative url resolves against the index's own folder, and one that starts with / against the host",
    };
    let fix = match listed.has_own_url {
        true => format!("Write \"url\": {}.", Value::from(clip(&real.url[Position::BeforePath..], 2000))),
        false => format!("List it as \"{SKILL_MD}\" in `files`."),
    };
    let new_digest = digest.filter(|served| listed.digest.is_some_and(|declared| declared != *served));
    let also = new_digest.map(|digest| format!(" If that file is the intended one, write \"digest\": \"{digest}\"."));
    let message = format!("{} The file is at {}: {why}.", finding.message, clip(real.url.as_str(), 300));
    Finding { message, ..finding.with_fix(fix + &also.unwrap_or_default()) }
}

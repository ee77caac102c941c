//! Verifies one skill that an MCP server lists.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::manifest::{MAX_BYTES, MAX_FILES, Resource, SkillManifest, decode};
use super::reply::{RpcReply, UNKNOWN_METHOD};
use crate::model::{Body, Conversation, DigestVerdict, FailureKind, Finding, Source};
use crate::rules::budget::Budget;
use crate::rules::cache::FileCache;
use crate::rules::contents::{Contents, SKILL_MD};
use crate::rules::examined::ExaminedSkill;
use crate::rules::mismatch::{Delivery, Mismatch, ServedDigest};
use crate::rules::registry::*;
use crate::rules::wording::{clip, some_of};
use crate::rules::yaml::is_same_but_for_type;
use crate::rules::{exposure, frontmatter, skill_checks};

/// "No such resource": in 2026-07-28, and before it.
const NOT_FOUND: [i64; 2] = [-32602, -32002];

pub(super) fn judge(
    manifest: &SkillManifest,
    conversation: &Conversation,
    earlier: &[ServedDigest],
    budget: &mut Budget,
) -> ExaminedSkill {
    let description = manifest.frontmatter.as_ref().and_then(|fields| fields.get("description")?.as_str());
    let mut examined = ExaminedSkill::new(Source::Mcp, Some(&manifest.name), description);
    examined.skill.url = Some(clip(&manifest.uri, 2000)).filter(|uri| !uri.is_empty());
    examined.skill.endpoint = Some(conversation.endpoint.clone());
    examined.skill.declared_digest = manifest.resources.first().and_then(|file| Some(file.digest?.to_string()));
    let mut findings = check_entry(manifest);

    let (mut contents, mut has_mismatch) = (Contents::default(), false);
    for resource in manifest.to_read() {
        let reply = conversation.latest("resources/read", &resource.uri);
        let body = reply.as_ref().and_then(|reply| reply.content(&resource.uri));
        if resource.path == SKILL_MD {
            examined.skill.actual_digest = body.as_ref().map(|body| body.sha256);
        }
        let problem = body.as_ref().map_or_else(
            || unread(resource, reply),
            |body| discrepancy(resource, body, manifest, earlier, &budget.cache),
        );
        let is_mismatch = problem.as_ref().is_some_and(|finding| finding.cause.is_some());
        has_mismatch |= is_mismatch;
        match &body {
            Some(body) => examined.served.files.push((resource.path.clone(), body.clone())),
            None => examined.served.is_partly_unseen |= !problem.as_ref().is_some_and(|it| it.is(&ARTIFACT_MISSING)),
        }
        body.filter(|_| !is_mismatch).inspect(|body| contents.add(&resource.path, body, &budget.cache));
        // One finding a code says enough about a skill of 512 files.
        findings.extend(
            problem.filter(|new| !findings.iter().any(|old| old.code == new.code)).map(|f| f.at(&resource.uri)),
        );
    }
    let is_all_read = !manifest.resources.is_empty() && contents.files.len() == manifest.resources.len();
    contents.is_complete = is_all_read && !manifest.is_dynamic;
    examined.skill.digest = match () {
        () if has_mismatch => DigestVerdict::Mismatch,
        () if manifest.resources.iter().all(|resource| resource.digest.is_none()) => DigestVerdict::None,
        () if is_all_read => DigestVerdict::Verified,
        () => DigestVerdict::Unchecked,
    };
    findings.into_iter().for_each(|finding| examined.report(finding.at(&manifest.uri)));

    examined.take(contents, &manifest.uri, budget);
    skill_checks::check(
        &mut examined,
        &manifest.uri,
        "List the files among the skill's resources, and serve them.",
        &budget.cache,
    );
    match (examined.usable_frontmatter().cloned(), &manifest.frontmatter) {
        (Some(own), Some(listed)) => {
            compare(listed, &own.fields).into_iter().for_each(|f| examined.report(f.at(&manifest.uri)))
        }
        (Some(own), None) => examined.skill.description = Some(clip(&own.description, 2000)),
        (None, Some(listed)) => examined.expose(exposure::of_frontmatter(listed, None)),
        (None, None) => {}
    }
    examined
}

/// Whether what was read disagrees with the manifest, so that both are worth fetching once more.
pub(crate) fn disagrees(manifest: &SkillManifest, resource: &Resource, body: Option<&Body>) -> bool {
    let Some(body) = body else { return true };
    let own = (resource.path == SKILL_MD).then(|| frontmatter::read(&body.bytes).ok()).flatten();
    let differences = manifest.frontmatter.as_ref().zip(own).map(|(listed, own)| compare(listed, &own.fields));
    discrepancy(resource, body, manifest, &[], &FileCache::default()).is_some()
        || differences.iter().flatten().any(|f| f.is(&MCP_FRONTMATTER_DIFFERS))
}

fn check_entry(manifest: &SkillManifest) -> Vec<Finding> {
    let mut findings = Vec::new();
    if !manifest.problems.is_empty() {
        let problems = Vec::from_iter(manifest.problems.iter().take(5).map(String::as_str));
        findings.push(MCP_ENTRY_INVALID.finding(format!("The entry {}.", problems.join("; and it "))));
    }
    if manifest.is_dynamic && manifest.frontmatter.is_some() {
        findings.push(MCP_DYNAMIC.finding(MCP_DYNAMIC.summary));
    }
    if manifest.is_over_limit() {
        let (files, bytes) = (manifest.resources.len(), manifest.size());
        let message =
            format!("It has {files} files and {bytes} bytes, and the limits are {MAX_FILES} and {MAX_BYTES}.");
        findings.push(MCP_OVER_LIMIT.finding(message));
    }
    findings
}

/// `None` if the server lacks the method, which is reported once for all its skills.
fn unread(resource: &Resource, reply: Option<RpcReply>) -> Option<Finding> {
    let what = clip(&resource.path, 120);
    let missing = |how: &str| {
        let finding = ARTIFACT_MISSING.finding(format!("The server lists {what}, but {how}."));
        finding.with_fix("Serve the file through resources/read, or take it out of the entry.")
    };
    Some(match reply {
        None => FailureKind::TooLarge.because("it is past our limit on one server (--max-mcp-reads)").finding(&what),
        Some(RpcReply::Result(result)) if result["contents"].as_array().is_some_and(Vec::is_empty) => {
            missing("gives no contents for it")
        }
        Some(reply) => match reply.error_code() {
            Some(UNKNOWN_METHOD) => return None,
            Some(code) if NOT_FOUND.contains(&code) => missing("says that it has no such resource"),
            _ => reply.failure().finding(&what),
        },
    })
}

fn discrepancy(
    resource: &Resource,
    body: &Body,
    manifest: &SkillManifest,
    earlier: &[ServedDigest],
    cache: &FileCache,
) -> Option<Finding> {
    let (what, size) = (clip(&resource.path, 120), body.bytes.len() as u64);
    if let Some(declared) = resource.digest.filter(|declared| *declared != body.sha256) {
        let mismatch = Mismatch {
            declared,
            body,
            response: None,
            is_siblings: manifest.resources.iter().any(|it| it.digest == Some(declared) && it.uri != resource.uri),
            was_served_earlier: earlier.contains(&(manifest.name.clone(), declared)),
            wrong_file: None,
            is_skill_md: resource.path == SKILL_MD,
            delivery: Delivery::default(),
            cache,
        };
        return Some(mismatch.finding(&what));
    }
    let declared = resource.size.filter(|declared| *declared != size)?;
    let finding = MCP_SIZE_MISMATCH.finding(format!("{what} is listed with {declared} bytes, but has {size}."));
    Some(
        finding
            .expecting(&declared.to_string())
            .but_found(&size.to_string())
            .with_fix(format!("Write \"size\": {size}.")),
    )
}

fn compare(listed: &Map<String, Value>, own: &Map<String, Value>) -> Vec<Finding> {
    let keys = own.keys().chain(listed.keys().filter(|key| !own.contains_key(*key)));
    let pair = |key: &str| [listed, own].map(|fields| fields.get(key).unwrap_or(&Value::Null));
    let unequal = keys.filter(|key| pair(key)[0] != pair(key)[1]);
    let (in_type, in_value): (Vec<_>, Vec<_>) =
        unequal.partition(|key| is_same_but_for_type(pair(key)[0], pair(key)[1]));
    let finding = |rule: &Rule, keys: &[&String], how: &str| {
        let [listed, own] = pair(keys.first()?).map(Value::to_string);
        let message = format!("The entry and SKILL.md differ {how} {}.", some_of(keys));
        Some(rule.finding(message).expecting(&own).but_found(&listed))
    };
    let findings = [
        finding(&MCP_FRONTMATTER_DIFFERS, &in_value, "in"),
        finding(&MCP_FRONTMATTER_TYPE, &in_type, "in the type of"),
    ];
    findings.into_iter().flatten().collect()
}

/// Only the folder of one skill is walked, so most skills have no such finding.
pub(super) fn unlisted_files(manifest: &SkillManifest, conversation: &Conversation) -> Option<Finding> {
    let root = manifest.root().filter(|_| !manifest.is_dynamic && manifest.problems.is_empty())?;
    conversation.calls_of("resources/directory/read").find(|call| call.uri.as_deref() == Some(root))?;
    let root = format!("{root}/");
    let children = conversation.items("resources/directory/read", "resources");
    let files = children.iter().filter(|child| child["mimeType"] != "inode/directory");
    let paths = files.filter_map(|file| Some(decode(file["uri"].as_str()?.strip_prefix(&root)?)));
    let listed = BTreeSet::from_iter(manifest.resources.iter().map(|file| file.path.clone()));
    // A folder that lacks its media type is no unlisted file. `0` is the character after `/`.
    let is_listed =
        |path: &String| listed.contains(path) || listed.range(format!("{path}/")..format!("{path}0")).next().is_some();
    let unlisted = Vec::from_iter(paths.filter(|path| path != "_manifest" && !is_listed(path)));
    (!unlisted.is_empty()).then(|| {
        MCP_FILE_UNLISTED.finding(format!("The manifest leaves out {}.", some_of(&unlisted))).at(&manifest.uri)
    })
}
